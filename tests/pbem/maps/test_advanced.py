"""The Advanced Game's markers, units and events on the map."""

from dataclasses import replace

import pytest

from engine import events as ev
from engine.briefing import DryRun, Verdict
from engine.decisions import Decision, Topic
from engine.forces import UnitType
from engine.hexes import hexside, within
from engine.markers import FireStrike, GasZone, Interdiction, Marks, Minefield
from engine.public_state import Markers, Tracks
from engine.scenario import Stage, StageKind, Surprise, Zone
from engine.view import Sighting, Waiting
from pbem.maps.choosing_pictures import of_report
from pbem.maps.counters.counter import counter_box
from pbem.maps.counters.flags import Flag, flags_of
from pbem.maps.counters.stacks import draw_stacks
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing import palette
from pbem.maps.drawing.framing import frame_around
from pbem.maps.drawing.geometry import CLOSE, Box
from pbem.maps.drawing.hex_numbers import number_box
from pbem.maps.hotspots import due_by_air, entry_hexes, fights
from pbem.maps.layers.advanced_markers import draw_hex_markers, hex_markers
from pbem.maps.layers.fights import trace_fire
from pbem.maps.layers.gas import draw_gas
from pbem.maps.legend import terrain_key
from pbem.maps.routes import RouteKind, routes
from tests.pbem.maps import positions
from tests.pbem.maps.advanced import (
    NATO,
    PACT,
    aircraft,
    battle,
    flew,
    helicopter,
    launched,
    retyped,
    scenario,
    strike,
    tracks,
    view,
)
from tests.pbem.maps.positions import SCALES, colours_in, fired, map_of, shows, unit

BRIDGE = hexside(4019, 3918)
FOUL = Marks(jammed=2, disrupted=True, contaminated=True)


def blank(scale=CLOSE):
    return positions.blank(scale, scale.extent((3523, 4515)))


def touched(canvas, box):
    return set(colours_in(canvas, box)) != {palette.PAPER}


def all_differ(pngs):
    return len(set(map(map_of, pngs))) == len(pngs)


def frame_action(position, events):
    return of_report(position, events).frames[0]


def mined(**known):
    return Markers(mines={4019: Minefield(4019, **known)})


@pytest.mark.parametrize("units", [(), (unit("35-1", 4019),)], ids=["empty", "occupied"])
def test_every_marker_looks_different(painter, units):
    markers = [
        Markers(),
        mined(side=NATO, dummy=False),
        mined(side=NATO, dummy=True),
        Markers(obstacles={4019}),
        *(Markers(interdictions=[Interdiction(4019, PACT, value)]) for value in (None, 2, 3)),
        Markers(interdictions=[Interdiction(4019, NATO, 3)]),
        *(Markers(gas=[GasZone(4019, persistent)]) for persistent in (False, True)),
        *(Markers(sorties=[helicopter(4019, steps=steps)]) for steps in (2, 3)),
        Markers(sorties=[helicopter(4019, NATO)]),
        Markers(sorties=[aircraft(4019)]),
    ]
    assert all_differ([painter.around(view(*units, markers=each), 4019) for each in markers])


def test_an_unknown_minefield_is_drawn_exactly_like_a_real_one(painter):
    fields = [
        mined(side=PACT, dummy=None),
        mined(side=PACT, dummy=False, shown=True),
        mined(side=NATO, dummy=False),
    ]
    assert len({painter.around(view(markers=each), 4019) for each in fields}) == 1


@pytest.mark.parametrize("above", [(), (unit("35-2", 4019),)], ids=["alone", "stacked"])
def test_every_mark_on_a_unit_looks_different(painter, above):
    marks = [Marks(jammed=1), Marks(jammed=2), Marks(disrupted=True), Marks(contaminated=True)]
    hq = unit("35-hq", 4019)
    views = [
        *(view(*above, replace(hq, marks=each)) for each in (Marks(), *marks)),
        view(*above, hq, tracks=tracks(ew_used={"35-hq"})),
        view(*above, hq, tracks=tracks(ew_lost={"35-hq"})),
        view(*above, retyped(hq, airmobile=True)),
        *(view(*above, replace(hq, steps=None, last_seen=Sighting(n, 1))) for n in (0, 1)),
    ]
    assert all_differ([painter.around(each, 4019) for each in views])


def test_a_surprised_sides_ew_asset_is_not_ready():
    turns = tuple(replace(turn, surprise=Surprise(NATO)) for turn in scenario().turns)
    surprised = replace(view(), scenario=replace(scenario(), turns=turns))
    flags = [flags_of(unit(id_, 4019), surprised) for id_ in ("35-hq", "20g-hq")]
    assert flags == [(Flag.EW_USED,), (Flag.EW_READY,)]


def test_a_dummy_shown_by_acquisition_is_not_called_the_viewers_own():
    canvas = blank()
    draw_stacks(canvas, view(unit("55-1", 4019, None, last_seen=Sighting(0, 1))))
    assert set(canvas.key) == {"Pact, 3 steps", "a dummy when last seen"}


def test_airmobile_units_have_symbols_of_their_own():
    symbols = {
        symbol(type_, 20, 14, palette.WHITE, airmobile=airmobile).image.tobytes()
        for type_ in UnitType
        for airmobile in (False, True)
    }
    assert len(symbols) == 2 * len(UnitType)


def test_what_a_hex_has_no_room_for_is_spread_out_below():
    stack = [unit(f"35-{number}", 4019, marks=FOUL) for number in (1, 2, 3)]
    assert [len(draw_stacks(blank(), view(*stack[:count]))) for count in (1, 3)] == [0, 1]
    markers = replace(mined(side=NATO, dummy=False), obstacles={4019})
    assert not draw_hex_markers(blank(), view(stack[0], markers=markers), ())
    markers.interdictions.append(Interdiction(4019, PACT, None))
    assert len(draw_hex_markers(blank(), view(*stack, markers=markers), ())) == 1


@pytest.mark.parametrize("scale", SCALES, ids=lambda scale: str(scale.size))
def test_markers_and_marks_never_cover_a_hex_number(scale):
    canvas = blank(scale)
    canvas.put_on_top = canvas.put
    position, events = battle()
    draw_stacks(canvas, position)
    draw_hex_markers(canvas, position, events)
    canvas.set_feet()
    strips = [number_box(scale).moved(centre) for centre in canvas.hexes.values()]
    assert not any(touched(canvas, strip) for strip in filter(canvas.window.encloses, strips))


@pytest.mark.parametrize("persistent", [False, True])
def test_gas_covers_seven_hexes_and_lets_the_ground_show(persistent):
    canvas = blank()
    draw_gas(canvas, view(markers=Markers(gas=[GasZone(4019, persistent)])))
    middles = {hex_: Box.around([canvas.hexes[hex_]], 30) for hex_ in within(4019, 2)}
    assert {hex_ for hex_, box in middles.items() if touched(canvas, box)} == within(4019, 1)
    under = colours_in(canvas, counter_box(CLOSE).moved(canvas.hexes[4019]))
    assert under[palette.PAPER] > 0.75 * sum(under.values())


def test_each_stack_in_gas_is_marked():
    gassed = Markers(gas=[GasZone(4019, False)])
    assert set(hex_markers(view(unit("35-1", 4020), unit("35-2", 4021), markers=gassed), ())) == {
        4019,
        4020,
    }


def test_the_legend_leaves_out_what_lies_beyond_the_picture():
    far = Markers(obstacles={4019, 6930}, gas=[GasZone(6930, True)], sorties=[helicopter(6930)])
    frame = frame_around(4019, scenario().area)
    canvas = positions.blank(CLOSE, frame.window)
    position = view(unit("35-1", 4024, marks=FOUL), markers=far)
    draw_gas(canvas, position)
    draw_stacks(canvas, position)
    draw_hex_markers(canvas, position, ())
    assert set(canvas.key) == {"obstacles"}
    board = scenario().board
    assert 3 * terrain_key(board, [3920]).box.width < terrain_key(board, scenario().area).box.width


def test_every_kind_of_news_shows(painter):
    asked = view(decision=Decision(Topic.REACT, NATO, 4019))
    news = [
        [],
        [fired(4020, 3819)],
        [strike(4020, 3819)],
        [strike(4020, sortie=helicopter(3819))],
        [strike(4020, sortie=aircraft(4020))],
        [ev.StrikeOpened(PACT, 4020, (), None, 1)],
        [launched(helicopter(4020))],
        [launched(aircraft(4020))],
        [ev.MineAttack(PACT, ("55-1",), 4020, None, None, ())],
        [flew("55-1", 3919, 4020)],
        [flew("35-1", 3919, 4020, NATO)],
        [flew("55-1", None, 4020)],
        [flew("55-1", None, 4020), ev.TurnedBack(PACT, ("55-1",), None, "flak")],
        [ev.TurnedBack(PACT, ("55-1",), 4020, "flak")],
    ]
    assert all_differ([painter.action(asked, events) for events in news])


def test_numbers_are_printed_again_over_a_line_of_fire():
    canvas = blank()
    trace_fire(canvas, 4419, 3619)
    canvas.finish()
    for hex_ in (3819, 4019, 4219):
        colours = colours_in(canvas, number_box(CLOSE).moved(canvas.hexes[hex_]))
        assert palette.WHITE in colours and palette.ORANGE not in colours


def test_strikes_are_numbered_among_the_fights():
    events = [ev.StrikeOpened(PACT, 4020, (), None, 1), strike(4020), fired(4019, 3919)]
    assert [(each.number, each.fired.hex) for each in fights(events)] == [(1, 4020), (2, 4019)]


def test_a_flight_goes_back_only_if_it_had_left():
    def back(hex_):
        return ev.TurnedBack(PACT, ("55-1",), hex_, "flak")

    out = flew("55-1", 3019, 4019)
    assert [(each.way, each.hexes) for each in routes([out, back(3019)])] == [
        (RouteKind.FLIGHT, (3019, 4019)),
        (RouteKind.RETURN, (4019, 3019)),
    ]
    assert routes([back(3019)]) == []
    assert routes([out, back(4019)]) == routes([out])


WORKS = [
    ev.StrikeOpened(NATO, 6020, ("35-a1",), None, 0),
    ev.StrikeOpened(NATO, 6020, (), None, 1),
    ev.Interdicted(NATO, 6020, ("35-a1",), 3),
    ev.GasReleased(NATO, 6020, False),
    ev.GasReleased(NATO, 6020, True),
    ev.MinesLaid(NATO, 6020, None, False),
    ev.MinesLaid(NATO, 6020, None, True),
    ev.MinesLaid(NATO, 6020, "35-a1", False),
    ev.MinesLaid(NATO, 6020, "35-a1", True),
    ev.MinesRemoved(NATO, 6020, "35-1"),
    ev.ObstaclesChanged(NATO, 6020, "35-1", True),
    ev.ObstaclesChanged(NATO, 6020, "35-1", False),
    ev.PositionChanged(NATO, 6020, True, "35-1"),
    ev.Decontaminated(NATO, "35-hq", ("35-1",), 6020),
    ev.BridgeBuilt(NATO, hexside(6020, 6021), "35-1"),
    ev.BridgeAttacked(NATO, hexside(6020, 6021), "engineers", True, 5, "35-1"),
    launched(helicopter(6020, NATO)),
    flew("35-1", None, 6020, NATO),
]


def test_a_plan_shows_every_strike_flight_and_work(painter):
    position = view(unit("35-a1", 6220))
    assert all_differ([painter.plan(DryRun(Verdict(), position, (w,), (), ())) for w in WORKS])


@pytest.mark.parametrize("event", WORKS, ids=lambda event: event.kind)
def test_the_picture_goes_to_where_something_was_done(event):
    assert shows(frame_action(view(unit("35-1", 2602)), [event]), 6020)


@pytest.mark.parametrize(
    ("topic", "subject"),
    [
        (Topic.ENGINEER, retyped(unit("35-2", 6930), type=UnitType.ENGINEER)),
        (Topic.DECONTAMINATE, unit("35-2", 6930, marks=FOUL)),
        (Topic.JAM, unit("55-1", 6930, None)),
        (Topic.STRIKE, unit("55-1", 6930, None)),
    ],
)
def test_a_question_without_a_hex_shows_the_units_that_it_is_about(topic, subject):
    asked = view(
        unit("35-1", 2602), subject, decision=Decision(topic, NATO), tracks=tracks(active="20g")
    )
    assert shows(frame_action(asked, [fired(2602, 2603)]), 6930)


def test_a_strike_in_progress_shows_its_target_and_its_aircraft():
    under_way = view(
        tracks=tracks(strike=FireStrike(PACT, 6020)), markers=Markers(sorties=[aircraft(6025)])
    )
    assert shows(frame_action(under_way, [fired(2602, 2603)]), 6020, 6025)


def test_the_zone_for_mines_is_shown_to_the_side_that_lays_them(painter):
    zone = Zone("near Werneck", within(4019, 2))
    game = replace(scenario(), stages=(Stage(NATO, StageKind.LAY, count=2, zone=zone),))
    laying = replace(view(tracks=Tracks()), scenario=game)
    assert shows(frame_action(laying, []), *zone.hexes)
    assert all_differ([painter.around(replace(laying, side=side), 4019) for side in (NATO, PACT)])


def test_a_contingent_that_flies_in_is_named_and_has_no_entry_hex(painter):
    late = next(each for each in scenario().contingents if each.side is NATO and each.turn)
    flying = replace(late, by_air=True, zones=(Zone("by air", frozenset()),))
    contingents = tuple(flying if each is late else each for each in scenario().contingents)
    due = view(waiting=(Waiting(late.id, "4cmbg:ca-m113", 4),))
    due = replace(due, scenario=replace(scenario(), contingents=contingents))
    assert [each.id for each in due_by_air(due)] == ["4cmbg"]
    assert entry_hexes(due) == []
    assert painter.action(due, ()) != painter.action(replace(due, waiting=()), ())


def test_a_close_up_with_everything_in_it_is_small(painter):
    assert len(painter.action(*battle())) < 250_000
