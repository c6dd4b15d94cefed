"""Chapter 16."""

import pytest

from engine.events import BridgeAttacked, Fired
from engine.hexes import hexside
from tests.engine.harness import NATO, PACT, field
from tests.engine.idle import idle

rule = pytest.mark.rule
ONE, TWO = hexside(4010, 4011), hexside(5010, 5011)


def river(*units, **how):
    return field(*units, main=[ONE, TWO], roads=[ONE, TWO], **how)


@rule("16.1", "16.3")
@pytest.mark.parametrize(("dice", "blown"), [([2, 10], {ONE, TWO}), ([1, 2], {TWO})])
def test_charges_fail_only_on_a_one_and_both_sides_see_the_result(dice, blown):
    war = river("35-1 6020 2", active="35")
    war.send(NATO, "march 35-1; blow 4010/4011 5011/5010; end", dice=dice)
    assert war.game.view(PACT).markers.blown == war.game.view(NATO).markers.blown == blown
    assert [event.roll for event in war.events(BridgeAttacked, seen_by=PACT)] == dice


@rule("16.1")
def test_one_try_for_the_whole_game():
    war = river("35-1 6020 4", active="35")
    war.send(NATO, "march 35-1; blow 4010/4011; blow 5010/5011; end", dice=[1, 5])
    idle(war, 2, NATO, "activate")
    assert war.refused(NATO, "activate 35; march 35-1; blow 4010/4011; end").rule == "16.1"
    assert war.refused(NATO, "activate 35; march 35-1; blow 5010/5011; end").rule == "16.3"


@rule("16.1")
def test_charges_follow_a_mission_of_natos():
    war = river("35-1 6020 2", active="35", points=(1, 0))
    assert war.refused(NATO, "blow 4010/4011; end").rule == "16.1"
    assert war.accepts(NATO, "hasty with 35-1; blow 4010/4011; end")
    reserve = river("35-1 6020 2", phase="reserve", first=NATO, points=(1, 0))
    assert not reserve.accepts(NATO, "redeploy 35-1 to 6021; blow 4010/4011")
    pact = river("55-1 6020 2", active="20g", plan={"55": "march"})
    assert pact.refused(PACT, "march 55; blow 4010/4011; end").rule == "16.1"


@rule("16.1")
@pytest.mark.parametrize(("route", "charged"), [("to 4008 via 4010", False), ("to 3910", True)])
def test_a_pact_unit_at_either_end_lifts_the_charges_for_good(route, charged):
    war = river("55-1 4009 2", "35-1 6020 2", active="20g", plan={"55": "march"})
    war.send(PACT, f"march 55-1 {route}; end")
    assert war.accepts(NATO, "activate 35; march 35-1; blow 4010/4011; end") is charged


@rule("16.1")
def test_an_advance_to_a_bridge_lifts_the_charges():
    war = river("55-1 4009 9", "35-hq 4010 1", active="20g", plan={"55": "assault"})
    war.send(PACT, "assault 4010 with 55; end")
    assert war.state.markers.no_charges == {ONE}


@rule("16.2")
@pytest.mark.parametrize(("roll", "destroyed"), [(4, False), (5, True)])
def test_six_hits_from_either_end_destroy_a_bridge(roll, destroyed):
    war = river("55-1 4010 2", "55-2 4011 2", "55-3 4009 5", active="20g", plan={"55": "hasty"})
    assert war.refused(PACT, "hasty 4010/4011 with 55; fire with 55-3; end").rule == "16.2"
    war.send(PACT, "hasty 4010/4011 with 55; end", dice=[roll])
    assert war.events(Fired)[0].total == 12
    assert (ONE in war.state.markers.blown) is destroyed


@rule("16.2")
def test_hits_on_a_bridge_do_not_add_up():
    war = river("35-1 4010 2", "35-2 4011 2", active="35", points=(2, 0))
    war.send(NATO, "hasty 4010/4011 with 35-1; hasty 4010/4011 with 35-2; end", dice=[7, 7])
    assert [fired.hits for fired in war.events(Fired)] == [5, 5]
    assert not war.state.markers.blown


@rule("16.2")
def test_the_enemy_at_the_far_end_fires_and_is_not_fired_on():
    war = river("55-1 4010 9", "35-3 4011 1", active="20g", plan={"55": "assault"})
    assert war.refused(PACT, "assault 4010/4011 with 55; advance 55-1; end").rule == "16.2"
    war.send(PACT, "assault 4010/4011 with 55; end")
    assert [(fired.side, fired.bridge) for fired in war.events(Fired)] == [
        (NATO, None),
        (PACT, ONE),
    ]
    assert (war["35-3"].steps, war.state.markers.blown) == (1, {ONE})


@rule("16.2")
@pytest.mark.parametrize(("gun", "in_range"), [(4022, True), (4023, False)])
def test_a_gun_needs_the_range_to_one_end_only(gun, in_range):
    units = ("55-1 4010 1", f"20g-a1 {gun} 3", "20g-hq 4015 1")
    war = river(*units, active="20g", plan={"55": "hasty"})
    assert war.accepts(PACT, "hasty 4010/4011 with 55; support 20g-a1; end") is in_range
    war.send(PACT, f"hasty 4010/4011 with 55; support {'all' if in_range else 'none'}; end")
    assert (ONE in war.state.markers.blown) is in_range


@rule("16.2", "16.3")
def test_a_blown_bridge_is_no_objective():
    war = river("55-1 4010 9", active="20g", plan={"55": "hasty"}, blown=[ONE])
    assert war.refused(PACT, "hasty 4010/4011 with 55; end").rule == "16.3"
