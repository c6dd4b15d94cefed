"""Chapter 30."""

import pytest

from engine.decisions import Activity
from engine.events import AntiAircraftFired, Fired, Flew, MineAttack, Spotted, TurnedBack
from engine.hexes import distance
from engine.rules.stacking import masked_by_designation
from tests.engine.harness import NATO, PACT, War, advanced_position
from tests.engine.rules.advanced.marching import (
    advanced,
    arriving,
    nato,
    pact,
    path,
    play_until,
    seen_by,
)
from tests.engine.rules.combat import fires, strengths

rule = pytest.mark.rule
BASE = ("26ll-hq 3010 1", "26ll-1 3010 3")


def luftlande(*units, **position):
    return nato(*units, active="26ll", **({"transport": (4, 0)} | position))


def with_the_207th(*units, plan, **position):
    how = {"first": PACT, "transport": (0, 3), "points": (0, 2), "also": ["20g"]} | position
    return advanced(*units, plan=plan, **how)


def flights(war):
    return [(flew.activity, flew.hex) for flew in war.events(Flew, PACT)]


@rule("30.11")
@pytest.mark.parametrize(
    ("how", "orders", "activity"),
    [
        ({"active": "26ll"}, "fly 26ll-1 to 5020", "march"),
        ({"active": "26ll"}, "march 26ll-1 to 5020 by air", "march"),
        ({"active": "26ll"}, "hasty with 26ll-1; fly 26ll-1 to 5020", "hasty"),
        ({"active": "26ll"}, "assault with 26ll-1; fly 26ll to 5020", "assault"),
        ({"active": "26ll"}, "hasty with 26ll-4; fly 26ll-1 to 5020", "march"),
        ({"active": "26ll"}, "end; pass; fly 26ll-1 to 5020", "reserve"),
        ({"phase": "reserve", "first": NATO}, "fly 26ll-1 to 5020", "reserve"),
        ({"first": NATO}, "activate 26ll; fly 26ll-1 to 5020", "march"),
        ({"active": "20g"}, "next activation; activate 26ll; fly 26ll-1 to 5020; end", "march"),
        ({"active": "20g"}, "next reserve; fly 26ll-1 to 5020", "reserve"),
    ],
)
def test_any_move_may_be_made_by_air(how, orders, activity):
    war = advanced(*BASE, "26ll-4 3011 1", transport=(4, 0), points=(4, 0), **how)
    war.send(NATO, orders)
    play_until(war)
    assert flights(war) == [(Activity(activity), 5020)]


@rule("30.11")
@rule("30.19")
def test_only_airmobile_units_fly_and_they_may_drive_beside_those_that_do():
    war = luftlande(*BASE, "26ll-4 3010 1", "12pz-a1 3010 1")
    assert war.refused(NATO, "fly 12pz-a1 to 5020").rule == "30.11"
    war.send(NATO, "hasty with 26ll-1 26ll-4; move 26ll-4 to 3016; fly 26ll-1 to 5020")
    assert (war["26ll-4"].hex, war["26ll-1"].hex) == (3016, 5020)


def reacting(*units, **position):
    units = ("55-1 4018 2", "26ll-2 4019 4", "26ll-hq 3010 1", *units)
    war = pact(*units, how="assault", points=(1, 0), transport=(4, 0), **position)
    war.send(NATO, "standing defend never; standing retreat ask")
    war.send(PACT, "assault 4019 with 55; advance none")
    return war


@rule("30.11")
@pytest.mark.parametrize("order", ["fly 26ll-1 to 4019", "react 26ll-1 to 4019 by air"])
def test_a_reaction_by_air(order):
    war = reacting("26ll-1 3010 3")
    assert not war.accepts(NATO, "fly 26ll-1 to 4020")
    war.send(NATO, order)
    assert flights(war) == [(Activity.REACTION, 4019)]
    assert (war["26ll-2"].used, war.asked) == (True, (PACT, "mission"))


@pytest.mark.parametrize(("check", "survives"), [(1, True), (10, False)])
def test_a_reaction_that_flak_keeps_out_does_not_bar_retreat(check, survives):
    war = reacting("26ll-1 3010 1")
    war.send(NATO, "fly 26ll-1 to 4019", dice=[10, check])
    assert ("26ll-1" in war) is survives
    assert (war["26ll-2"].used, war.asked) == (False, (NATO, "retreat"))


@rule("30.12")
@rule("30.14")
def test_flak_fires_at_both_ends_and_not_between():
    war = luftlande(*BASE, "55-1 3012 2", "55-2 4015 9", "55-3 5022 4")
    war.send(NATO, "fly 26ll-1 to 5020")
    told = war.events((AntiAircraftFired, Flew))
    assert [(type(e), e.hex) for e in told] == [
        (AntiAircraftFired, 3010),
        (Flew, 5020),
        (AntiAircraftFired, 5020),
    ]
    assert (told[0].strength, told[2].strength, war["26ll-1"].hex) == (1, 2, 5020)


@rule("30.14")
def test_aborted_steps_stay_behind_on_a_spare_counter():
    war = luftlande(*BASE, "55-1 3012 2", "55-3 5022 2")
    war.send(NATO, "stop never; fly 26ll-1 to 5020", dice=[9, 9])
    places = [
        (war[id_].hex, war[id_].steps, war[id_].used) for id_ in ("26ll-1", "26ll-2", "26ll-3")
    ]
    assert places == [(5020, 1, True), (3010, 1, True), (3010, 1, True)]


FULL_POOL = ("26ll-hq 3010 1", "26ll-2 3011 1", "26ll-3 3011 1", "55-3 5022 2")


@pytest.mark.parametrize(("answer", "end", "steps"), [("all", 3010, 3), ("lose", 5020, 2)])
def test_with_no_spare_counter_all_turn_back_or_the_aborted_are_lost(answer, end, steps):
    war = luftlande(*FULL_POOL, "26ll-1 3010 3")
    war.send(NATO, f"fly 26ll-1 to 5020; abort {answer}", dice=[9])
    assert (war["26ll-1"].hex, war["26ll-1"].steps) == (end, steps)


def test_being_asked_about_aborts_does_not_tell_the_steps():
    wars = [luftlande(*FULL_POOL, f"26ll-1 3010 {steps}") for steps in (0, 1, 3)]
    for war in wars:
        war.send(NATO, "standing abort ask; fly 26ll-1 to 5020", dice=[9])
        assert war.asked == (NATO, "abort")
    assert seen_by(wars[0], PACT) == seen_by(wars[1], PACT) == seen_by(wars[2], PACT)
    wars[1].send(NATO, "abort lose")
    assert (wars[1]["26ll-1"].hex, wars[1]["26ll-1"].steps) == (3010, 1)


@rule("24.24")
def test_a_unit_that_flak_turns_back_has_no_part_in_the_attack():
    war = luftlande("26ll-hq 4017 1", "26ll-1 4018 1", "55-1 4019 2")
    war.send(NATO, "assault 4019 with 26ll-1; fly 26ll-1 to 4020", dice=[9])
    assert (war["26ll-1"].hex, war["26ll-1"].used, war.events(Fired)) == (4018, True, [])


@rule("30.12")
@rule("30.13")
def test_the_allowance_is_for_each_turn():
    assert luftlande(*BASE, transport=(0, 0)).refused(NATO, "fly 26ll-1 to 5020").rule == "30.12"
    war = luftlande(*BASE, "26ll-4 3010 2")
    war.send(NATO, "fly 26ll-1 to 5020")
    assert war.refused(NATO, "fly 26ll-4 to 5020").rule == "30.13"
    war.send(NATO, "fly 26ll-4 to 5020 steps 1")
    assert (war.game.view(NATO).lifted, war.game.view(PACT).lifted) == (4, 0)
    play_until(war)
    play_until(war, "activate")
    assert war.accepts(NATO, "next activation; activate 26ll; fly 26ll-1 to 3011; end")


@rule("30.13")
def test_a_step_shot_down_takes_its_transport_with_it():
    war = luftlande(*BASE, "26ll-4 3010 1", "55-1 5022 2")
    war.send(NATO, "fly 26ll-1 to 5020", dice=[10, 2])
    assert (war["26ll-1"].steps, war.state.tracks.transport(war.state.game_turn, NATO)) == (2, 3)
    assert war.accepts(NATO, "fly 26ll-4 to 3020")


@rule("30.15")
@pytest.mark.parametrize(
    ("start", "end", "legal"),
    [
        (3011, 7034, True),
        (7034, 3011, True),
        (7034, 3010, True),
        (3012, 5020, False),
        (5020, 3012, False),
    ],
)
def test_any_distance_from_or_to_a_superior_hq(start, end, legal):
    units = ("26ll-hq 3010 1", "35-hq 5020 1", f"26ll-1 {start} 3")
    war = luftlande(*units, marks={"26ll-1": {"jammed": 2, "contaminated": True}}, mines=[start])
    if legal:
        war.send(NATO, f"fly 26ll-1 to {end}")
        assert war["26ll-1"].hex == end
    else:
        assert war.refused(NATO, f"fly 26ll-1 to {end}").rule == "30.15"


@rule("30.15")
def test_entry_by_air_needs_no_hq_and_those_turned_back_wait():
    units = ("35-1 5022 3", "20g-hq 3010 1")
    war = arriving("207", *units, by_air=True, first=PACT, plan={"207": "march"}, transport=(0, 3))
    assert war.refused(PACT, "activate 20g with 207; march 207 to 2510").rule == "30.15"
    war.send(PACT, "activate 20g with 207; fly 207-1 to 5020", dice=[9])
    assert [(war[id_].hex, war[id_].steps) for id_ in ("207-1", "207-2")] == [(5020, 2), (None, 1)]


@rule("30.16")
def test_where_nobody_may_land():
    ground = {"terrain": {6020: "city", 6025: "city"}, "pact_cities": [6020]}
    war = luftlande(*BASE, "55-1 5020 1", "26ll-4 5021 1", **ground)
    for hex_ in (5020, 6020, 5019):
        assert war.refused(NATO, f"fly 26ll-1 to {hex_}").rule == "30.16"
    assert all(war.accepts(NATO, f"fly 26ll-1 to {hex_}") for hex_ in (5021, 6025))
    assert war.accepts(NATO, "hasty with 26ll-1; fly 26ll-1 to 5019")
    assert war.refused(NATO, "hasty with 26ll-1; fly 26ll-1 to 6020").rule == "30.16"


@rule("29.24")
def test_a_landing_in_mines_is_attacked():
    war = luftlande(*BASE, mines=[5020])
    war.send(NATO, "fly 26ll-1 to 5020", dice=[1])
    assert (war["26ll-1"].steps, len(war.events(MineAttack))) == (2, 1)


@pytest.mark.parametrize("order", ["within 2 of 5020", "toward 5020"])
def test_a_choice_of_landings_avoids_mines_and_persistent_gas(order):
    war = luftlande(*BASE, "55-1 5020 0", persistent_gas=[4820], dummy_mines=[4819, 4918])
    war.send(NATO, f"fly 26ll-1 {order}")
    assert distance(war["26ll-1"].hex, 5020) == 2
    assert (war["26ll-1"].marks.contaminated, len(war.state.markers.mines)) == (False, 2)


@pytest.mark.parametrize("order", ["toward 3020", "within 2 of 3014"])
def test_a_stack_that_can_fly_no_nearer_stays(order):
    war = luftlande("26ll-hq 3010 1", "26ll-1 3014 3")
    war.send(NATO, f"fly 26ll-1 {order}")
    assert (war["26ll-1"].hex, war["26ll-1"].used, flights(war)) == (3014, True, [])


def air_assault(*units, orders="", dice=()):
    war = luftlande("26ll-hq 4010 1", "26ll-1 4010 3", "55-1 4019 1", *units)
    war.send(PACT, "standing defend never; standing retreat never")
    war.send(
        NATO, f"assault 4019 with 26ll except 26ll-hq; fly 26ll-1 to 4020; {orders}", dice=dice
    )
    return war


@rule("30.17")
def test_fliers_that_find_no_objective_go_back_used():
    war = air_assault(dice=[5, 3])
    assert [(s.spotter, s.acquired) for s in war.events(Spotted)] == [("26ll-hq", False)]
    assert war.events(TurnedBack, PACT) == [TurnedBack(NATO, ("26ll-1",), 4010, "unacquired")]
    assert (war["26ll-1"].hex, war["26ll-1"].used, war.events(Fired)) == (4010, True, [])


@rule("30.17")
def test_once_it_is_acquired_they_stay_and_fight():
    assert strengths(fires(air_assault(dice=[5, 4]), "offensive")[0]) == {"26ll-1": 3}


@rule("30.17")
def test_no_attempt_is_needed_if_another_unit_drives_up():
    war = air_assault("26ll-4 4016 1", orders="move 26ll-4 to 4018")
    assert (war.events(Spotted), len(fires(war, "offensive")[0].shots)) == ([], 2)


@rule("30.17")
def test_arrivals_that_find_nothing_go_back_off_the_map():
    how = {"first": PACT, "plan": {"207": "assault"}, "transport": (0, 3), "points": (0, 1)}
    war = arriving("207", "35-1 5020 1", by_air=True, **how)
    war.send(PACT, "activate 20g with 207; assault 5020 with 207; fly 207-1 to 5019; end")
    assert (war["207-1"].hex, war["207-1"].steps) == (None, 3)
    play_until(war)
    war.send(PACT, "plan 207 march; activate 20g with 207; fly 207 to 6019; end")
    assert war["207-1"].hex == 6019


@rule("30.18")
def test_no_infiltration_fire_on_a_flight_from_zone_to_zone():
    war = luftlande("26ll-hq 4017 1", "26ll-1 4018 3", "55-1 4019 1")
    war.send(PACT, "standing defend never")
    war.send(NATO, "hasty with 26ll-1; fly 26ll-1 to 4118")
    assert (war["26ll-1"].hex, war.events(Fired)) == (4118, [])


@rule("30.21")
def test_the_26th_is_activated_as_a_brigade():
    war = advanced(*BASE, first=NATO)
    assert war.refused(NATO, "activate 35; march 26ll-1 to 3011").rule == "4.31"
    war.send(NATO, "activate 26ll; march 26ll-1 to 3016")
    assert len(path(war)) == 6


@rule("30.22")
def test_the_87th_is_independent_and_walks_one_hex():
    units = ("1/87-1 4019 1", "1/87-2 4019 1", "1/3-hq 4018 1")
    war = advanced(*units, first=NATO, transport=(4, 0), highways=[(4019, 4020, 4021)])
    assert war.refused(NATO, "activate 1/87").rule == "4.11"
    assert war.refused(NATO, "activate 1/3; march 1/87-1 to 4021").rule == "30.22"
    war.send(NATO, "activate 1/3; march 1/87-1 toward 4021; fly 1/87-2 to 6019")
    assert (war["1/87-1"].hex, war["1/87-2"].hex) == (4020, 6019)


SEGF = ("segf-hq 4015 1", "segf-1 4018 2", "segf-2 4020 2", "segf-5 6020 2", "35-1 4019 9")


@rule("30.31")
def test_the_segf_is_activated_as_a_division_and_plotted_as_a_regiment():
    war = advanced(*SEGF, "35-3 4021 9", phase="planning", points=(0, 1))
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, "plan segf assault; activate segf")
    assert war.refused(PACT, "hasty 4019 with segf").rule == "4.46"
    war.send(PACT, "assault 4019 with segf-1")
    assert war.refused(PACT, "assault 4021 with segf-2").rule == "4.45"


@rule("30.33")
@pytest.mark.parametrize("group", ["segf except segf-2", "all except segf-2"])
def test_air_assault_units_need_no_lead_and_those_withheld_may_march(group):
    war = pact(*SEGF, how="assault", active="segf")
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, f"standing lead ask; assault 4019 with {group}; move segf-5 to 6021")
    war.send(PACT, "march segf-2 to 4024")
    assert strengths(fires(war, "offensive")[0]) == {"segf-1": 4}
    assert (war["segf-2"].hex, war["segf-5"].hex) == (4024, 6021)


@rule("30.32")
def test_the_207th_is_plotted_with_off_map_points_alone():
    for points in (0, 1):
        war = advanced("207-1 4019 3", "20g-hq 4019 1", phase="planning", points=(0, points))
        assert war.accepts(PACT, "plan 207 assault") is bool(points)


@rule("30.32")
def test_the_207th_is_activated_once_with_any_division():
    war = with_the_207th("207-1 4019 3", "39g-hq 3010 1", plan={"207": "march"})
    for orders in ("activate 207", "activate 20g; march 207-1 to 4020"):
        assert war.refused(PACT, orders).rule == "30.32"
    war.send(PACT, "activate 39g with 207; end")
    war.send(NATO, "pass")
    assert war.refused(PACT, "activate 20g with 207").rule == "30.32"


@rule("30.32")
@pytest.mark.parametrize("order", [1, -1])
def test_the_207th_has_its_own_mission_before_or_after_the_divisions(order):
    units = ("207-1 4018 3", "55-1 4020 1", "35-1 4019 9", "20g-hq 3515 1", "20g-a1 3615 1")
    war = with_the_207th(*units, plan={"207": "assault", "55": "assault"})
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, "activate 20g with 207")
    assert war.refused(PACT, "assault 4019 with 55 207").rule == "30.32"
    war.send(
        PACT, "; ".join(["assault 4019 with 207; support 20g-a1", "assault 4019 with 55"][::order])
    )
    shots = [strengths(fired) for fired in fires(war, "offensive")][::order]
    assert shots == [{"207-1": 3, "20g-a1": 4}, {"55-1": 3}]


@rule("30.15")
@rule("30.32")
def test_the_207th_flies_from_the_hqs_of_the_division_that_it_is_with():
    war = with_the_207th("207-1 4019 3", "20g-hq 4018 1", "39g-hq 3010 1", plan={"207": "march"})
    assert war.accepts(PACT, "activate 20g with 207; fly 207 to 6019")
    assert war.refused(PACT, "activate 39g with 207; fly 207 to 6019").rule == "30.15"


@rule("30.33")
def test_air_assault_units_stack_with_anyone():
    war = pact("segf-1 4018 2", "207-1 4019 2", "55-1 4019 2", active="segf")
    war.send(PACT, "march segf-1 to 4019")
    stack = war.state.stack(4019)
    assert len(stack) == 3
    assert masked_by_designation(stack) == masked_by_designation(stack[::-1]) == []


@rule("30.33")
@pytest.mark.parametrize("unit", ["segf-1", "207-1"])
@pytest.mark.parametrize("plot", ["reserve", "march"])
def test_in_reserve_they_react_for_anyone(unit, plot):
    units = ("35-1 4018 1", "112-1 4019 4", f"{unit} 4020 2")
    plan = {unit.split("-")[0]: plot}
    war = War(advanced_position(*units, active="35", points=(1, 0), plan=plan))
    war.send(PACT, "standing react ask")
    war.send(NATO, "assault 4019 with 35-1")
    assert war.accepts(PACT, f"react {unit} to 4019") is (plot == "reserve")


@rule("30.19")
@rule("30.34")
def test_pact_airborne_infantry_walks_one_hex_and_the_rest_drive():
    war = pact("segf-1 4019 2", "segf-5 4019 2", active="segf")
    assert war.refused(PACT, "march segf-5 to 4021").rule == "30.34"
    war.send(PACT, "march segf toward 4030")
    assert (war["segf-1"].hex, war["segf-5"].hex) == (4025, 4020)
