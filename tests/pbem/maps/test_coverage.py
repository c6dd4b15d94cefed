"""Which pictures a mail gets, and what each of them holds."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.briefing import DryRun, Reach, Verdict
from engine.decisions import Activity, Decision, Topic
from engine.events import AttackOpened
from engine.forces import Side
from engine.hexes import column_of, row_of, within
from engine.public_state import Mission, Phase, Tracks
from engine.scenario import StageKind
from pbem.maps.choosing_pictures import Room, of_plan, of_reach, of_report, shrinking
from pbem.maps.drawing.framing import fits, frame_around, frame_close_up, overview_frame
from pbem.maps.drawing.geometry import CLOSE, WIDE, WIDTH
from pbem.maps.drawing.hex_numbers import is_numbered, number_box
from pbem.maps.hotspots import entry_hexes, setup_zones
from tests.pbem.maps.positions import fired, moved, scenario, setting_up, shows, unit, view

AREA = scenario().area
hexes = st.sampled_from(sorted(AREA))
seeded = settings(derandomize=True, max_examples=50, deadline=None)


def asked(topic, *units, at=None, **fields):
    return view(*units, decision=Decision(topic, Side.NATO, at), **fields)


def in_detail(coverage, *wanted):
    """Whether each of these hexes is in a close-up."""
    frames = [frame for frame in coverage.frames if not frame.scale.overview]
    return all(any(frame.shows([hex_]) for frame in frames) for hex_ in wanted)


def test_a_question_about_one_fight_gets_one_picture_at_the_closest_scale():
    (frame,) = of_report(asked(Topic.REACT, unit("35-1", 4220), at=4019), [fired(4019)]).frames
    assert frame.scale == CLOSE
    assert shows(frame, 4220, *within(4019, 1))


def test_a_question_gets_the_first_close_up_whatever_else_happened():
    position = asked(Topic.RETREAT, unit("35-1", 4019), at=4019)
    coverage = of_report(position, [fired(6011, 6111), moved("55-1", 2516, 2616)])
    (first,), second = coverage.close_ups, coverage.last
    assert shows(first.frame, *within(4019, 1))
    assert (first.place, first.fights, second.fights) == ("Werneck", (), (1,))


def test_an_old_fight_does_not_pull_a_question_away_from_the_units_that_could_help():
    position = asked(Topic.REACT, unit("35-1", 4019), unit("35-2", 4022), at=4019)
    assert shows(of_report(position, [fired(4016)]).frames[0], 4022, *within(4019, 2))


def test_an_attack_shows_its_objective_and_then_the_group_that_is_to_move():
    mission = Mission(Side.NATO, Activity.HASTY, objective=4019, units=["35-1"])
    objective, group, _ = of_report(
        asked(Topic.MOVE, unit("35-1", 4832), mission=mission), []
    ).frames
    assert shows(objective, 4019) and shows(group, 4832)


def test_close_ups_go_where_most_fights_are():
    coverage = of_report(view(), [fired(target) for target in (4019, 2703, 2804, 3519, 4120)])
    assert [each.fights for each in coverage.close_ups] == [(1, 4, 5), (2, 3)]


def test_a_player_who_is_to_move_sees_the_units_that_can_act_and_an_overview():
    units = unit("35-1", 4019), unit("35-2", 6930, used=True), unit("36-1", 2603, of="20.2")
    coverage = of_report(asked(Topic.ACTIVATE, *units, of="20.2"), [])
    assert coverage.overview and in_detail(coverage, 4019, 2603) and not in_detail(coverage, 6930)
    tracks = Tracks(turn=2, phase=Phase.MISSION, active="36", activated={"36"})
    coverage = of_report(asked(Topic.MISSION, *units, of="20.2", tracks=tracks), [])
    assert in_detail(coverage, 2603) and not in_detail(coverage, 4019)


def test_an_enemy_who_has_just_moved_up_gets_a_close_up_as_well_as_the_question():
    units = unit("35-1", 6222), unit("55-1", 6021), unit("60-1", 3003)
    events = [moved("55-1", 6020, 6021), moved("60-1", 3002, 3003)]
    coverage = of_report(asked(Topic.RETREAT, *units, at=4019), events)
    question, threat = coverage.frames
    assert shows(question, 4019) and shows(threat, 6021, 6222) and coverage.last.threat


def test_a_move_towards_a_city_threatens_only_the_side_that_holds_it():
    position, events = view(unit("55-1", 6021)), [fired(3010), moved("55-1", 6020, 6021)]
    assert [each.threat for each in of_report(position, events).close_ups] == [False, True]
    position.markers.pact_cities.update(scenario().board.city_hexes)
    assert [each.threat for each in of_report(position, events).close_ups] == [False]


def test_the_choices_for_a_report_shrink_to_its_first_close_up():
    position = view(*(unit(f"35-{number}", 2602 + 604 * number) for number in range(1, 8)))
    choices = [each.frames for each in shrinking(position, [fired(3010)], Room.AMPLE)]
    assert list(map(len, choices)) == [4, 3, 2, 1]
    assert all(shows(some[0], 3010) for some in choices)


def test_a_report_with_room_for_one_picture_shows_the_news():
    (frame,) = of_report(view(unit("35-1", 6222)), [fired(3010)], Room.ONE_PICTURE).frames
    assert shows(frame, *within(3010, 1)) and not frame.scale.overview


def test_a_set_up_zone_of_eleven_hexes_across_has_all_but_its_rim_in_a_close_up():
    deploying = setting_up(StageKind.DEPLOY, "20.3")
    assert [len(zone.hexes) for zone in setup_zones(deploying)] == [91, 91]
    assert in_detail(of_report(deploying, []), *within(5811, 4), *within(5622, 4))


def test_of_a_huge_zone_it_shows_the_part_that_faces_the_enemy():
    coverage = of_report(setting_up(StageKind.DEPLOY), [])
    assert coverage.overview and in_detail(coverage, 3613, 4106) and not in_detail(coverage, 7030)


def test_it_shows_the_bridges_on_offer_or_the_entry_hexes():
    assert in_detail(of_report(setting_up(StageKind.BLOW), []), 3002, 3515)
    planning = setting_up(StageKind.PLAN, side=Side.PACT)
    assert in_detail(of_report(planning, []), *entry_hexes(planning))


def test_an_empty_map_still_has_a_picture():
    assert of_report(view(), [], Room.ONE_PICTURE).frames == [overview_frame(AREA)]


def test_a_reach_or_a_plan_gets_the_overview_only_if_close_ups_cannot_show_it_all():
    position = view(unit("35-1", 4019))
    near, far = (
        of_reach(Reach(position, "35-1", {Activity.MARCH: tuple(within(4019, hexes) & AREA)}))
        for hexes in (2, 14)
    )
    assert len(near.frames) == 1 and in_detail(near, *within(4019, 2))
    assert far.overview and shows(far.frames[0], 4019)
    attack = AttackOpened(Side.NATO, Activity.HASTY, ("35-1",), 4008, None)
    plan = (attack, moved("35-1", *range(4019, 4008, -1), side=Side.NATO))
    first, *_, overview = of_plan(DryRun(Verdict(), position, plan, (), ())).frames
    assert shows(first, 4008, 4009) and overview.scale.overview


@seeded
@given(st.lists(hexes, min_size=1, max_size=12), st.lists(hexes, max_size=4), st.none() | hexes)
def test_a_report_has_few_pictures_and_begins_with_a_close_up(targets, held, at):
    units = (unit(f"35-{number}", hex_) for number, hex_ in enumerate(held, 1))
    position = asked(Topic.REACT, *units, at=at) if at else view(*units)
    chosen = of_report(position, list(map(fired, targets)), Room.ROUTINE).frames
    assert not chosen[0].scale.overview and len(chosen) <= 4
    assert any(chosen[0].shows([hex_]) for hex_ in ([at] if at else targets + held))
    assert {frame.window.width for frame in chosen} == {WIDTH}
    assert sum(frame.window.height for frame in chosen) <= 2300


@seeded
@given(hexes, st.data(), st.sampled_from([CLOSE, WIDE]))
def test_frames_hold_what_they_are_asked_to(middle, data, scale):
    wanted = data.draw(st.sets(st.sampled_from(sorted(within(middle, 5) & AREA)), min_size=1))
    assert not fits(wanted, scale) or shows(frame_close_up(wanted, AREA, scale), *wanted)
    assert shows(frame_around(middle, AREA), middle)


@pytest.mark.parametrize("scale", [CLOSE, WIDE], ids=["close", "wide"])
def test_a_hex_whose_middle_is_in_a_close_up_has_its_whole_number(scale):
    for wanted in ({4019}, {4019, 4120}, {4019, 4523}, {4119, 4322}):
        frame = frame_close_up(wanted, AREA, scale)
        inner = frame.window.grown(-1)
        centres = [at for hex_ in AREA if inner.holds(at := scale.centre(hex_))]
        assert all(frame.window.encloses(number_box(scale).moved(at)) for at in centres)


@pytest.mark.parametrize("columns", [12, 20, 34])
@pytest.mark.parametrize("id_", ["20.1", "31.2", "31.6"])
def test_every_hex_of_an_overview_can_be_counted_from_a_number_near_it(id_, columns):
    area = frozenset(hex_ for hex_ in scenario(id_).area if column_of(hex_) <= columns)
    position = replace(view(), scenario=replace(scenario(id_), area=area))
    frame = of_report(position, []).last
    assert frame.window.width == WIDTH and frame.shows(area)
    numbered = {hex_ for hex_ in area if is_numbered(frame.scale, hex_)}
    boxes = [number_box(frame.scale).moved(frame.scale.centre(hex_)) for hex_ in numbered]
    assert all(map(frame.window.encloses, boxes))
    for part in (row_of, column_of):
        printed = set(map(part, numbered))
        assert max(min(abs(n - each) for each in printed) for n in set(map(part, area))) <= 3
