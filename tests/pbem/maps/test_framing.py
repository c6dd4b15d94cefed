from hypothesis import given, settings
from hypothesis import strategies as st

from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.scenario import StageKind
from engine.view import Mission
from pbem.maps.framing import CLOSEST, frame_action, frame_all, frame_around
from pbem.maps.geometry import WHOLE, Box
from pbem.maps.situation import entry_hexes, setup_zones
from tests.pbem.maps.positions import fired, moved, scenario, setting_up, unit, view

AREA = scenario().area
hexes = st.sampled_from(sorted(AREA))
seeded = settings(derandomize=True, max_examples=50, deadline=None)


def shows(frame, *wanted):
    return all(frame.window.encloses(Box.around(frame.scale.corners(hex_))) for hex_ in wanted)


def test_a_question_gets_a_picture_seven_hexes_wide_whatever_else_happened():
    asked = view(unit("35-1", 4019), decision=Decision(Topic.RETREAT, Side.NATO, 4019))
    frame = frame_action(asked, [fired(6011, 6111), moved("55-1", 2516, 2616)])
    assert shows(frame, 4019)
    assert round(frame.window.width / frame.scale.size) == 7


def test_a_mission_shows_its_objective_and_its_group():
    mission = Mission(Side.NATO, Activity.HASTY, objective=4019, units=["35-1"])
    assert shows(frame_action(view(unit("35-1", 4827), mission=mission), []), 4019, 4827)


def test_the_scale_follows_the_size_of_the_action():
    assert frame_action(view(), [fired(4019, 3919)]).scale == CLOSEST
    frame = frame_action(view(), [fired(4019, 3919), fired(4603, 4604)])
    assert frame.scale == WHOLE
    assert shows(frame, 4019, 4603)


def test_of_fights_too_far_apart_the_latest_is_shown():
    frame = frame_action(view(), [fired(2602, 2603), fired(6930, 6931)])
    assert shows(frame, 6930) and not shows(frame, 2602)


def test_own_units_behind_a_fight_are_not_cut_off_for_the_sake_of_distant_moves():
    marches = [moved("55-1", row * 100 + 19, row * 100 + 119) for row in range(68, 30, -1)]
    frame = frame_action(view(unit("35-hq", 2619)), [*marches, fired(3019, 3119)])
    assert shows(frame, 2619, 3019)


def test_with_no_news_it_shows_own_units_and_the_nearest_enemy():
    units = unit("35-1", 4019), unit("35-2", 4420), unit("55-1", 3018), unit("55-2", 6902)
    frame = frame_action(view(*units), [])
    assert shows(frame, 4019, 4420, 3018) and not shows(frame, 6902)


def test_a_set_up_zone_that_fits_is_shown_whole():
    deploying = setting_up(StageKind.DEPLOY, "20.3")
    zones = setup_zones(deploying)
    assert shows(frame_action(deploying, []), *(hex_ for zone in zones for hex_ in zone.hexes))


def test_of_a_huge_zone_it_shows_the_part_that_faces_the_enemy():
    frame = frame_action(setting_up(StageKind.DEPLOY), [])
    assert shows(frame, 3613, 4106) and not shows(frame, 7030)


def test_it_shows_the_bridges_on_offer_or_the_entry_hexes():
    assert shows(frame_action(setting_up(StageKind.BLOW), []), 3002, 3515, 4610, 5412)
    planning = setting_up(StageKind.PLAN, side=Side.PACT)
    assert shows(frame_action(planning, []), *entry_hexes(planning))


def test_an_empty_map_still_has_a_frame():
    assert WHOLE.extent(AREA).encloses(frame_action(view(), []).window)


@seeded
@given(st.lists(hexes, min_size=1, max_size=12))
def test_the_action_is_always_small_and_holds_the_last_fight(targets):
    frame = frame_action(view(), [fired(target) for target in targets])
    assert shows(frame, targets[-1])
    assert frame.window.width * frame.window.height <= 1_200_000
    assert frame.scale.extent(AREA).encloses(frame.window)


@seeded
@given(st.sets(hexes, min_size=1, max_size=5))
def test_frames_hold_what_they_are_asked_to(wanted):
    assert shows(frame_all(wanted, AREA), *wanted)
    assert shows(frame_around(min(wanted), AREA), min(wanted))
