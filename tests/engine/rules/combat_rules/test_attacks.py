"""Chapter 10."""

import pytest

from engine.events import AttackOpened, Declined, Fired, GunsDeclared, Moved
from tests.engine.harness import NATO, PACT
from tests.engine.rules.combat import fires, nato_attack, pact_attack, strengths

rule = pytest.mark.rule


@rule("10.1", "10.4", "13.31")
def test_the_steps_of_an_attack_come_in_order():
    war = pact_attack(
        *("55-1 3819 9", "20g-a1 3619 1", "20g-hq 3619 1"),
        *("35-1 4019 2", "35-3 4019 3", "35-2 4219 2", "35-a1 4419 1", "35-hq 4419 1"),
    )
    war.send(NATO, "ask everything")
    war.send(PACT, "ask everything; assault 4019 with 55; move 55-1 to 3919")
    for side, topic, answer in [
        (NATO, "react", "react none"),
        (PACT, "support", "support 20g-a1"),
        (NATO, "guns", "guns 35-a1"),
        (NATO, "defend", "defend all"),
        (PACT, "fire", "fire with all"),
        (NATO, "retreat", "retreat"),
        (PACT, "kill", "kill 35-1 35-1 35-3"),
        (PACT, "advance", "advance 55-1"),
    ]:
        assert war.asked == (side, topic)
        war.send(side, answer)
    assert war.asked == (PACT, "mission")
    assert (war["55-1"].hex, war["55-1"].used) == (4019, True)
    assert [declared.side for declared in war.events(GunsDeclared)] == [PACT, NATO]


@rule("10.1")
def test_the_defender_learns_the_objective_before_the_move():
    war = pact_attack("55-1 3819 9", "35-1 4019 2")
    war.send(PACT, "assault 4019 with 55; move 55-1 to 3919")
    opened, moved = war.events((AttackOpened, Moved), NATO)
    assert (opened.objective, moved.path) == (4019, (3919,))


@rule("10.1")
@pytest.mark.parametrize("hex_", [4020, 3819])
def test_an_objective_must_hold_the_enemy(hex_):
    war = pact_attack("55-1 3819 9", "35-1 4019 2")
    assert war.refused(PACT, f"assault {hex_} with 55").rule == "10.1"


@rule("10.1")
def test_only_the_mission_group_moves():
    war = nato_attack("35-1 4219 2", "35-2 4219 2", "55-1 4019 3")
    assert war.refused(NATO, "assault 4019 with 35-1; move 35-2 to 4119").rule == "10.1"


@rule("10.1", "11.82")
def test_an_attack_that_stops_short_meets_no_reaction_and_no_fire():
    war = pact_attack("55-1 3619 9", "35-1 4019 2", "35-2 4219 2", points=(1, 0))
    war.send(PACT, "assault 4019 with 55; move 55-1 to 3819")
    assert war.asked == (PACT, "mission")
    assert not war.events((Fired, Declined))


@rule("10.1", "11.72")
def test_a_dummy_objective_draws_no_fire_and_can_be_entered():
    war = pact_attack("55-1 3819 9", "35-1 4019 0", "35-2 4219 2", points=(1, 0))
    war.send(PACT, "stop never; assault 4019 with 55; move 55-1 to 3919; advance 55-1")
    assert war["55-1"].hex == 4019
    assert not war.events(Fired)


@rule("10.21", "11.81", "11.22")
def test_offensive_fire_falls_on_the_objective_alone():
    war = pact_attack("55-1 3919 6", "55-2 3821 3", "35-1 4019 2", "35-3 3920 2")
    war.send(NATO, "standing defend never")
    assert war.refused(PACT, "assault 4019 with 55; fire with 55-2").rule == "11.22"
    war.send(PACT, "assault 4019 with 55")
    (fired,) = war.events(Fired)
    assert (fired.hex, strengths(fired)) == (4019, {"55-1": 18})
    assert war["35-3"].steps == 2


@rule("10.22", "11.81")
@pytest.mark.parametrize("line", ["fire with 55-1", "support 20g-a1", "advance 55-1"])
def test_an_attack_with_no_objective_cannot_fire(line):
    war = pact_attack("55-1 3919 9", "20g-a1 3619 1", "20g-hq 3619 1", "35-1 4019 2")
    assert war.refused(PACT, f"assault with 55; {line}").rule == "10.22"


@rule("10.22", "11.82")
def test_with_no_objective_only_those_that_moved_are_fired_on():
    war = pact_attack("55-1 3919 5", "55-2 3819 4", "35-1 4019 2", "35-a1 4419 3", "35-hq 4419 1")
    war.send(PACT, "assault with 55; move 55-2 to 3919")
    (fired,) = war.events(Fired)
    assert [target.unit for target in fired.targets] == ["55-2"]
    assert strengths(fired) == {"35-1": 8, "35-a1": 6}


@rule("10.23")
def test_a_hasty_attack_with_no_objective_slips_through_zones():
    war = pact_attack("55-1 3819 9", "35-7 4019 1", how="hasty")
    war.send(PACT, "hasty with 55; move 55-1 to 4320 via 3919 4020 4120")
    assert war["55-1"].hex == 4320
    assert [fired.hex for fired in war.events(Fired)] == [3919, 4020]
    marching = pact_attack("55-1 3819 9", "35-7 4019 1", how="march")
    assert marching.refused(PACT, "march 55-1 to 4120 via 3919 4020").rule == "8.22"


@rule("10.31")
@pytest.mark.parametrize(
    ("how", "farthest", "cited"), [("hasty", 3016, "8.3"), ("assault", 3013, "8.4")]
)
def test_movement_allowances(how, farthest, cited):
    war = pact_attack("55-1 3010 9", "35-1 4019 2", how=how)
    assert war.refused(PACT, f"{how} with 55; move 55-1 to {farthest + 1}").rule == cited
    war.send(PACT, f"{how} with 55; move 55-1 to {farthest}")
    assert war["55-1"].hex == farthest


@rule("10.32")
def test_only_an_assault_joins_regiments():
    units = ("55-1 3919 9", "60-1 3918 9", "35-1 4019 2")
    assert pact_attack(*units, how="hasty").refused(PACT, "hasty 4019 with 55 60").rule == "4.45"
    war = pact_attack(*units)
    war.send(PACT, "assault 4019 with 55 60")
    assert set(strengths(fires(war, "offensive")[0])) == {"55-1", "60-1"}


@rule("10.32")
def test_only_an_assault_joins_brigades():
    war = nato_attack("35-1 4119 4", "36-1 4118 4", "55-1 4019 2")
    assert war.refused(NATO, "hasty 4019 with 35-1 36-1").rule == "4.31"
    war.send(NATO, "assault 4019 with 35-1 36-1")
    assert set(strengths(fires(war, "offensive")[0])) == {"35-1", "36-1"}


@rule("11.81", "11.82", "6.25")
@pytest.mark.parametrize(
    "line", ["merge 35-2 into 35-1", "merge 35-1 into 35-2", "transfer 35-2 into 35-1 steps 1"]
)
def test_steps_cannot_slip_into_or_out_of_an_attack(line):
    war = nato_attack("35-1 4219 2", "35-2 4119 2 used", "55-1 4019 3")
    orders = f"assault 4019 with 35-1; move 35-1 to 4119; {line}; fire with all"
    assert war.refused(NATO, orders).rule == "11.81"


@rule("11.81", "11.82")
def test_units_of_one_attack_may_split_and_merge_and_stay_in_it():
    war = nato_attack("35-3 4219 4", "35-4 4119 4", "55-1 4019 1")
    war.send(
        NATO,
        "assault 4019 with 35; move 35-3 to 4119; merge 35-3 into 35-4;"
        "split 35-4 into 35-5 steps 2",
    )
    assert [target.unit for target in fires(war, "defensive")[0].targets] == ["35-4", "35-5"]
    assert fires(war, "offensive")[0].total == 16


@rule("11.82")
def test_merging_does_not_hide_moved_steps_from_defensive_fire():
    war = pact_attack("55-1 3919 5", "55-2 3819 4", "35-1 4019 2")
    war.send(PACT, "assault with 55; move 55-2 to 3919; merge 55-2 into 55-1")
    assert [target.unit for target in fires(war, "defensive")[0].targets] == ["55-1"]
