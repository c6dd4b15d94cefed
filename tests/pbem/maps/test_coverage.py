"""Which pictures a mail gets, and what each of them holds."""

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.briefing import DryRun, Reach, Verdict
from engine.decisions import Activity, Decision, Topic
from engine.events import AttackOpened
from engine.forces import Side
from engine.hexes import within
from engine.public_state import Mission
from engine.scenario import StageKind
from pbem.maps.choosing_pictures import of_plan, of_reach, of_report, shrinking
from pbem.maps.drawing.framing import frame_all, frame_around
from pbem.maps.drawing.geometry import WHOLE
from pbem.maps.drawing.hex_numbers import number_box
from pbem.maps.hotspots import entry_hexes, setup_zones
from tests.pbem.maps.positions import fired, moved, scenario, setting_up, shows, unit, view

AREA = scenario().area
hexes = st.sampled_from(sorted(AREA))
seeded = settings(derandomize=True, max_examples=50, deadline=None)


def hexes_wide(frame):
    return frame.window.width / frame.scale.size


def frames(coverage):
    return [*(each.frame for each in coverage.close_ups), coverage.main]


def test_what_fits_in_one_close_up_gets_no_other_picture():
    (frame,) = frames(of_report(view(unit("35-1", 4220)), [fired(4019, 3919)]))
    assert hexes_wide(frame) == 7
    assert shows(frame, 4220, *within(4019, 1))


def test_a_question_gets_the_first_close_up_whatever_else_happened():
    asked = view(unit("35-1", 4019), decision=Decision(Topic.RETREAT, Side.NATO, 4019))
    first, second = of_report(asked, [fired(6011, 6111), moved("55-1", 2516, 2616)]).close_ups
    assert shows(first.frame, *within(4019, 1))
    assert (first.place, first.fights, second.fights) == ("Werneck", (), (1,))
    assert hexes_wide(first.frame) == hexes_wide(second.frame) == 7


def test_a_mission_shows_its_objective_and_its_group():
    mission = Mission(Side.NATO, Activity.HASTY, objective=4019, units=["35-1"])
    close_up, overview = frames(of_report(view(unit("35-1", 4827), mission=mission), []))
    assert shows(close_up, 4019) and shows(overview, 4019, 4827)


def test_close_ups_go_where_most_fights_are_in_the_order_of_the_story():
    targets = (4019, 3010, 3111, 3519, 4120, 4220)
    coverage = of_report(view(), [fired(target) for target in targets])
    assert [each.fights for each in coverage.close_ups] == [(1, 5, 6), (2, 3)]
    assert shows(coverage.main, *targets)
    assert not any(each.apart for each in coverage.close_ups)


def test_a_close_up_beyond_the_overview_needs_its_own_legend():
    coverage = of_report(view(), [fired(2602, 2603), fired(6930, 6931)])
    assert [(each.fights, each.apart) for each in coverage.close_ups] == [
        ((1,), False),
        ((2,), True),
    ]


def test_own_units_behind_a_fight_are_not_cut_off_for_the_sake_of_distant_moves():
    marches = [moved("55-1", row * 100 + 19, row * 100 + 119) for row in range(68, 30, -1)]
    assert shows(of_report(view(unit("35-hq", 2619)), [*marches, fired(3019)]).main, 2619, 3019)


def test_with_no_news_it_shows_the_front_and_then_own_units_and_the_nearest_enemy():
    units = unit("35-1", 4019), unit("35-2", 4720), unit("55-1", 3018), unit("55-2", 6902)
    front, overview = frames(of_report(view(*units), []))
    assert shows(front, 4019)
    assert shows(overview, 4019, 4720, 3018) and not shows(overview, 6902)


def test_a_distant_enemy_is_in_the_overview_if_there_is_room():
    position = view(unit("35-1", 6222), unit("55-1", 6420), unit("60-1", 7008))
    assert of_report(position, [fired(7021)]).left_out(position) == 0


def test_a_new_threat_gets_a_close_up_as_well_as_the_fight_or_the_question():
    units = unit("35-1", 6222), unit("55-1", 6021), unit("60-1", 3003)
    events = [fired(7021), fired(7008), moved("55-1", 6020, 6021), moved("60-1", 3002, 3003)]
    threat, fight = of_report(view(*units), events).close_ups
    assert shows(threat.frame, 6021, 6222) and threat.threat
    assert fight.fights and not fight.threat
    asked = view(*units, decision=Decision(Topic.RETREAT, Side.NATO, 7021))
    question, threat = of_report(asked, events).close_ups
    assert shows(question.frame, 7021) and shows(threat.frame, 6021, 6222)


def test_a_move_towards_a_city_threatens_only_the_side_that_holds_it():
    position, events = view(unit("55-1", 6021)), [fired(3010), moved("55-1", 6020, 6021)]
    assert [each.threat for each in of_report(position, events).close_ups] == [True, False]
    position.markers.pact_cities.update(scenario().board.city_hexes)
    assert [each.threat for each in of_report(position, events).close_ups] == [False]


def test_the_choices_for_a_report_shrink_to_one_close_up_of_the_question():
    units = (unit(f"35-{number}", 2602 + 604 * number) for number in range(1, 8))
    asked = view(*units, decision=Decision(Topic.RETREAT, Side.NATO, 4019))
    choices = [frames(each) for each in shrinking(asked, [fired(3010)])]
    pixels = [sum(each.window.width * each.window.height for each in some) for some in choices]
    assert pixels == sorted(set(pixels), reverse=True)
    assert len(choices[-1]) == 1 and all(shows(some[0], 4019) for some in choices)


def test_a_set_up_zone_that_fits_is_shown_whole():
    deploying = setting_up(StageKind.DEPLOY, "20.3")
    zones = setup_zones(deploying)
    assert shows(of_report(deploying, []).main, *(hex_ for zone in zones for hex_ in zone.hexes))


def test_of_a_huge_zone_it_shows_the_part_that_faces_the_enemy():
    (frame,) = frames(of_report(setting_up(StageKind.DEPLOY), []))
    assert shows(frame, 3613, 4106) and not shows(frame, 7030)


def test_it_shows_the_bridges_on_offer_or_the_entry_hexes():
    assert shows(of_report(setting_up(StageKind.BLOW), []).main, 3002, 3515, 4610, 5412)
    planning = setting_up(StageKind.PLAN, side=Side.PACT)
    assert shows(of_report(planning, []).main, *entry_hexes(planning))


def test_an_empty_map_still_has_a_frame():
    assert WHOLE.extent(AREA).encloses(of_report(view(), []).main.window)


def test_a_long_reach_or_plan_gets_a_close_up_too():
    position = view(unit("35-1", 4019))
    near, far = (Reach(position, "35-1", {Activity.MARCH: (hex_,)}) for hex_ in (4020, 5530))
    assert not of_reach(near).close_ups
    close_up, overview = frames(of_reach(far))
    assert shows(close_up, 4019) and shows(overview, 4019, 5530)
    attack = AttackOpened(Side.NATO, Activity.HASTY, ("35-1",), 4008, None)
    plan = (attack, moved("35-1", *range(4019, 4008, -1), side=Side.NATO))
    close_up, overview = frames(of_plan(DryRun(Verdict(), position, plan, (), ())))
    assert shows(close_up, 4008, 4009) and shows(overview, 4019, 4008)


@seeded
@given(st.lists(hexes, min_size=1, max_size=12), st.lists(hexes, max_size=4), st.none() | hexes)
def test_a_report_is_always_small_and_begins_with_a_close_up(targets, held, asked):
    units = (unit(f"35-{number}", hex_) for number, hex_ in enumerate(held, 1))
    decision = asked and Decision(Topic.REACT, Side.NATO, asked)
    chosen = frames(of_report(view(*units, decision=decision), list(map(fired, targets))))
    assert hexes_wide(chosen[0]) == 7
    assert any(shows(chosen[0], hex_) for hex_ in ([asked] if asked else targets))
    assert sum(frame.window.width * frame.window.height for frame in chosen) <= 1_450_000
    assert all(frame.scale.extent(AREA).encloses(frame.window) for frame in chosen)


@seeded
@given(st.sets(hexes, min_size=1, max_size=5))
def test_frames_hold_what_they_are_asked_to(wanted):
    assert shows(frame_all(wanted, AREA), *wanted)
    assert shows(frame_around(min(wanted), AREA), min(wanted))


def test_the_edge_of_a_picture_cuts_through_no_hex_number():
    for wanted in ({4019}, {4019, 4120}, {4019, 4527}, {3510, 4527}):
        frame = frame_all(wanted, AREA)
        numbers = [number_box(frame.scale).moved(frame.scale.centre(hex_)) for hex_ in AREA]
        inked = [box.grown(-1) for box in numbers]
        assert all(frame.window.encloses(box) for box in inked if frame.window.overlaps(box))
