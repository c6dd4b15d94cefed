"""The Reserve Phase (8.5)."""

import pytest

from engine.events import InitiativeWon, Paid
from tests.engine.harness import NATO, PACT, field

rule = pytest.mark.rule


def nato(*units, points=1, **how):
    return field(*units, "55-1 3005 9", phase="reserve", first=NATO, points=(points, 0), **how)


def pact(*units, plan=None):
    return field(*units, phase="reserve", plan=plan or {"55": "reserve"})


@rule("8.51")
@pytest.mark.parametrize(("roll", "first"), [(1, PACT), (2, NATO), (9, PACT), (10, NATO)])
def test_a_roll_decides_who_moves_all_his_reserves_first(roll, first):
    war = field("55-1 3005 9", "35-1 4010 2", plan={"55": "reserve"}, points=(1, 0))
    war.send(PACT, "pass")
    war.send(NATO, "pass", dice=[roll])
    assert war.events(InitiativeWon) == [InitiativeWon(first, "reserve", roll)]
    assert war.asked == (first, "redeploy")
    war.send(first, "redeploy none")
    assert war.asked == (first.enemy, "redeploy")


@rule("8.5", "8.54")
def test_three_points_by_the_rules_of_a_march():
    war = nato("35-1 4010 2", "55-2 4210 1", roads=[list(range(4010, 4020))])
    assert war.refused(NATO, "redeploy 35-1 to 4017").rule == "8.5"
    assert war.refused(NATO, "redeploy 35-1 to 4110").rule == "8.22"
    war.send(NATO, "redeploy 35-1 to 4016")
    assert war["35-1"].hex == 4016


@rule("8.5")
def test_used_units_and_guns_stay_and_nothing_moves_twice():
    war = nato("35-1 4010 2", "35-2 4010 2 used", "35-a1 4010 1", points=3)
    assert war.refused(NATO, "redeploy 35-2 to 4011").rule == "8.5"
    assert war.refused(NATO, "redeploy 35-a1 to 4011").rule == "13.7"
    assert war.refused(NATO, "redeploy 35-1 to 4011; redeploy 35-1 to 4012").rule == "8.5"


@rule("8.14", "8.53")
def test_any_unused_unit_may_be_picked_up_and_its_hex_is_paid_for():
    units = ("35-1 4010 2", "36-1 4011 2", "35-2 4012 2 used")
    route = "redeploy 35-1 to 4013 pickup 36-1 at 4011"
    assert nato(*units).refused(NATO, route).rule == "8.53"
    war = nato(*units, points=2)
    assert war.refused(NATO, "redeploy 35-1 to 4013 pickup 35-2 at 4012").rule == "8.5"
    war.send(NATO, route)
    assert war["36-1"].hex == 4013


@rule("8.53")
def test_nato_pays_once_for_each_hex_that_it_moves_from():
    war = nato("35-1 4010 2", "35-2 4010 2", "35-3 4510 2")
    assert war.refused(NATO, "redeploy 35-1 to 4011; redeploy 35-3 to 4511").rule == "8.53"
    war.send(NATO, "redeploy 35-1 to 4011; redeploy 35-2 to 4009")
    assert (war["35-1"].hex, war["35-2"].hex, len(war.events(Paid))) == (4011, 4009, 1)


@rule("8.53")
def test_nato_with_no_points_is_not_asked():
    assert nato("35-1 4010 2", points=0).game.turn == 2


@rule("8.52")
def test_the_pact_moves_only_regiments_plotted_for_reserve():
    war = pact("55-1 4010 9", "60-1 4011 9", plan={"55": "reserve", "60": "march"})
    assert war.refused(PACT, "redeploy 60-1 to 4012").rule == "8.52"
    war.send(PACT, "redeploy 55-1 to 4007")
    assert war["55-1"].hex == 4007


@rule("8.52")
def test_only_units_within_three_hexes_of_the_lead_move():
    war = pact("55-1 4010 3", "55-2 4013 3", "55-3 4017 3")
    moves = "redeploy 55-1 to 4009; redeploy 55-2 to 4014"
    assert not war.accepts(PACT, f"{moves}; redeploy 55-3 to 4018")
    war.send(PACT, moves)
    assert (war["55-1"].hex, war["55-2"].hex) == (4009, 4014)


@rule("8.52")
def test_a_unit_too_far_from_the_lead_is_told_so():
    war = pact("55-1 4010 3", "55-3 4017 3")
    error = war.refused(PACT, "redeploy 55-1 to 4009; redeploy 55-3 to 4018")
    assert error.rule == "8.52"
    assert "lead" in error.reason


@rule("8.52")
def test_independents_of_the_same_division_go_along_if_near_the_lead():
    war = pact("55-1 4010 9", "20g-hq 4013 1", "20g-fwd 4014 1", "39g-hq 4011 1")
    assert war.refused(PACT, "redeploy 20g-fwd to 4015").rule == "8.52"
    assert war.refused(PACT, "redeploy 39g-hq to 4012").rule == "8.52"
    war.send(PACT, "redeploy 55-1 to 4007; redeploy 20g-hq to 4016")
    assert war["20g-hq"].hex == 4016
