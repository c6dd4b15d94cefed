"""What is drawn over the base map, tried on a blank canvas."""

from dataclasses import replace
from itertools import combinations

import pytest
from PIL import ImageChops, ImageStat

from engine.briefing import Reach
from engine.decisions import Activity
from engine.forces import Side, UnitType
from engine.hexes import within
from pbem.maps.counters.counter import appearance_of, counter, counter_box
from pbem.maps.counters.stacks import chief, draw_stacks, stacks_of
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.framing import frame_around
from pbem.maps.drawing.geometry import CLOSE, WHOLE, WIDE
from pbem.maps.drawing.hex_numbers import number_box
from pbem.maps.drawing.unit_colours import colours_of
from pbem.maps.hotspots import fights
from pbem.maps.layers.arrows import draw_arrows
from pbem.maps.layers.fights import list_fights, number_fights
from pbem.maps.layers.place_names import draw_names
from pbem.maps.layers.plans import letter_destinations
from pbem.maps.layers.reach import list_covered
from pbem.maps.routes import routes
from tests.pbem.maps.positions import SCALES, colours_in, crowd, fired, moved, scenario, unit, view

at_every_scale = pytest.mark.parametrize("scale", SCALES, ids=lambda scale: str(scale.size))


class Recorder(Canvas):
    def __init__(self, scale, corners=(5026, 6018)):
        window = scale.extent(corners)
        super().__init__(palette.blank(window.size), scale, window, scenario().area)
        self.taken = []

    def put_on_top(self, sprite, at):
        self.put(sprite, at)

    def take(self, box):
        self.taken.append(box)
        super().take(box)


@at_every_scale
def test_counters_names_and_fights_never_cover_a_hex_number(scale):
    canvas = Recorder(scale)
    position, events = crowd()
    draw_stacks(canvas, position)
    draw_names(canvas, scenario().board)
    strips = [number_box(scale).moved(centre) for centre in canvas.hexes.values()]
    for strip in filter(canvas.window.encloses, strips):
        assert set(colours_in(canvas, strip)) == {palette.PAPER}
    canvas.taken.clear()
    number_fights(canvas, fights(events))
    assert len(canvas.taken) >= 10
    assert not any(box.overlaps(strip) for box in canvas.taken for strip in strips)
    assert not any(one.overlaps(other) for one, other in combinations(canvas.taken, 2))


def test_every_place_on_an_empty_map_is_named_and_no_names_collide():
    game = scenario()
    canvas = Recorder(WHOLE, game.area)
    draw_names(canvas, game.board)
    places = {name for hex_, name in game.board.place_at.items() if hex_ in game.area}
    assert len(canvas.taken) > len(places)
    assert not any(one.overlaps(other) for one, other in combinations(canvas.taken, 2))


@pytest.mark.parametrize(
    ("scale", "height", "spread"),
    [(WHOLE, 2, 1), (WIDE, 2, 0), (WIDE, 3, 1), (CLOSE, 3, 0), (CLOSE, 4, 1), (CLOSE, 9, 2)],
)
def test_a_stack_too_tall_for_its_hex_is_spread_out_below(scale, height, spread):
    ids = list(scenario().forces.counters)[:height]
    assert len(draw_stacks(Recorder(scale), view(*(unit(id_, 5522) for id_ in ids)))) == spread


def test_fights_on_one_hex_share_a_badge_and_those_out_of_view_are_only_listed():
    canvas, fought = Recorder(WHOLE), fights([fired(5522), fired(2602), fired(5522)])
    number_fights(canvas, fought)
    (badge,) = canvas.taken
    assert badge.left == number_box(WHOLE).moved(WHOLE.centre(5522)).right
    assert len(list_fights(canvas, fought)) == 1


@pytest.mark.parametrize("scale", [CLOSE, WHOLE], ids=["close", "whole"])
@pytest.mark.parametrize("way", [(5322, 5422, 5521, 5621), (5620, 5520, 5521, 5522, 5423, 5323)])
def test_an_arrow_passes_between_the_hex_numbers(scale, way):
    canvas = Recorder(scale)
    draw_arrows(canvas, routes([moved("55-1", *way)]), ())
    for hex_ in {other for each in way[:-1] for other in within(each, 1)} - within(way[-1], 1):
        digits = number_box(scale).moved(canvas.hexes[hex_]).grown(-2)
        assert set(colours_in(canvas, digits)) == {palette.PAPER}
    assert palette.MAROON in colours_in(canvas, counter_box(scale).moved(canvas.hexes[way[1]]))


def test_where_an_arrow_has_no_room_to_pass_the_numbers_are_printed_over_it():
    canvas = Recorder(WIDE)
    draw_arrows(canvas, routes([moved("55-1", 5322, 5422, 5521, 5621, 5720)]), ())
    canvas.finish()
    for hex_ in within(5422, 1):
        assert palette.MAROON not in colours_in(
            canvas, number_box(WIDE).moved(canvas.hexes[hex_]).grown(-2)
        )


@at_every_scale
def test_the_ends_of_planned_moves_are_lettered_and_leave_their_hexes_bare(scale):
    canvas, ends = Recorder(scale), sorted(within(5522, 1) - {5522})
    moves = [moved(f"35-{number}", 5522, hex_) for number, hex_ in enumerate([*ends, ends[0]], 1)]
    assert len(letter_destinations(canvas, moves, ())) == 7
    assert sorted(canvas.flagged) == ends
    middles = [counter_box(scale).grown(-5).moved(centre) for centre in canvas.hexes.values()]
    assert not any(box.overlaps(middle) for box in canvas.taken for middle in middles)


@at_every_scale
def test_a_name_that_a_counter_pushes_aside_keeps_off_the_next_town(scale):
    canvas = Recorder(scale, (6720, 6914))
    draw_stacks(canvas, view(unit("35-1", 6816), unit("55-1", 6815)))
    canvas.taken.clear()
    draw_names(canvas, scenario().board)
    houses = counter_box(scale).moved(scale.centre(6818))
    assert canvas.taken
    assert all(
        houses.left < box.middle.real < houses.right for box in canvas.taken if box.overlaps(houses)
    )


@pytest.mark.parametrize(
    ("steps", "drawn"),
    [
        ({"20g-e1": 1, "55-1": None}, "55-1"),
        ({"35-hq": 1, "35-e1": 1, "35-a1": 3}, "35-a1"),
        ({"35-a1": 3, "35-1": 1, "35-2": 4}, "35-2"),
        ({"35-1": 0, "35-hq": 1}, "35-hq"),
    ],
)
def test_a_pile_shows_its_strongest_combat_unit(steps, drawn):
    units = [unit(id_, 5522, count, of="31.2") for id_, count in steps.items()]
    assert chief(stacks_of(view(*units), [5522])[5522]).id == drawn
    one, other = Recorder(WHOLE), Recorder(WHOLE)
    draw_stacks(one, view(*units))
    draw_stacks(other, view(*reversed(units)))
    assert one.image.tobytes() == other.image.tobytes()


def test_the_cost_of_a_hex_with_a_counter_in_it_is_listed_below():
    position, costs = view(unit("35-1", 5522), unit("35-2", 5523)), {5521: 4, 5523: 4}
    reach = Reach(position, "35-1", {Activity.MARCH: tuple(costs)}, {Activity.MARCH: costs})
    assert len(list_covered(reach, frame_around(5522, scenario().area))) == 1


@at_every_scale
@pytest.mark.parametrize("id_", ["35-1", "2/3-1", "170-1", "220-1", "117-1"])
def test_a_used_counter_keeps_its_colour_and_differs_in_shade(scale, id_):
    shown = appearance_of(unit(id_, 5522, of="31.6"), view(of="31.6"))
    fresh, used = (
        counter(replace(shown, used=used), scale, counter_box(scale)).image
        for used in (False, True)
    )
    assert max(used.convert("RGB").getcolors(100_000))[1] == shown.colours.face
    striped = ImageChops.difference(fresh.convert("L"), used.convert("L")).histogram()[30:]
    assert sum(striped) > 0.05 * fresh.width * fresh.height


def test_each_type_of_unit_has_its_own_symbol():
    symbols = {symbol(type_, 20, 14, palette.WHITE).image.tobytes() for type_ in UnitType}
    assert len(symbols) == len(UnitType)


@pytest.mark.parametrize("of", ["20.1", "20.2", "20.4", "31.6"])
def test_the_sides_differ_in_shade_as_well_as_hue(of):
    forces = scenario(of).forces
    shades = {Side.NATO: [], Side.PACT: []}
    for id_, printed in forces.counters.items():
        for used in (False, True):
            shown = appearance_of(unit(id_, 5522, of=of, used=used), view(of=of))
            grey = counter(shown, WHOLE, counter_box(WHOLE)).image.convert("L")
            shades[printed.side].append(ImageStat.Stat(grey).median[0])
    assert max(shades[Side.PACT]) + 40 < min(shades[Side.NATO])


def test_each_pact_division_of_the_largest_scenario_has_its_own_colour():
    forces = scenario("31.6").forces
    pact = [each for each in forces.formations.values() if each.side is Side.PACT]
    assert (
        len({colours_of(each, forces).face for each in pact})
        == len({e.division for e in pact})
        == 5
    )
