"""Chapter 17."""

import pytest

from engine.events import Fired
from tests.engine.harness import NATO, PACT, War, field
from tests.engine.loading.custom import custom

rule = pytest.mark.rule

DIGGING = """
[[setup]]
side = "nato"
stage = "deploy"
[[setup.group]]
forces = ["36"]
zone = { text = "the south", rows = [50, 70] }
[[setup]]
side = "nato"
stage = "dig"
positions = 2
"""


def assault(*units, **how):
    war = field(*units, plan={"55": "assault"}, active="20g", positions=[4011], **how)
    war.send(NATO, "standing defend never")
    return war


def defenses(war):
    return [target.defense for target in war.events(Fired)[-1].targets]


@rule("17.1")
def test_positions_are_dug_at_set_up_as_the_scenario_allows():
    war = War(scenario=custom(DIGGING))
    war.send(NATO, "place 36-1 at 6010; place 36-5 at 6011; place 36-7 at 6012; place rest; end")
    for wrong in ("dig 4010", "dig 6010; dig 6010", "dig 6010; dig 6011; dig 6012"):
        assert war.refused(NATO, wrong).rule == "17.1"
    war.send(NATO, "dig 6010; dig 6011")
    assert war.game.view(PACT).markers.positions == {6010, 6011}


@rule("17.1")
def test_no_digging_in_play():
    assert not field("35-1 4010 2", active="35").accepts(NATO, "march 35-1; dig 4010; end")


@rule("17.2", "8.8")
def test_a_position_adds_to_the_terrain_against_offensive_fire():
    war = assault("55-1 4010 1", "35-1 4011 1", "35-3 4011 1", terrain={4011: "town"}, hills=[4011])
    war.send(PACT, "assault 4011 with 55; end")
    assert defenses(war) == [3 + 1 + 1 + 1, 2 + 4 + 1 + 2]


@rule("17.2", "8.8")
def test_a_position_is_no_help_against_other_fire():
    war = field("55-1 4010 9", "35-3 4011 1", plan={"55": "hasty"}, active="20g", positions=[4010])
    war.send(PACT, "hasty 4011 with 55; fire none; end")
    assert defenses(war) == [3]


@rule("17.3")
@pytest.mark.parametrize("route", ["35-1 to 4012", "35-2 to 4012 via 4011"])
@pytest.mark.parametrize(("line", "left"), [("raze 4011", set()), ("raze none", {4011})])
def test_a_unit_that_leaves_may_remove_the_position(route, line, left):
    war = field("35-1 4011 2", "35-2 4010 2", active="35", positions=[4011])
    war.send(NATO, f"march {route}; {line}; end")
    assert war.state.markers.positions == left


@rule("17.3")
def test_a_unit_that_stays_cannot():
    war = field("35-1 4011 2", active="35", positions=[4011])
    war.send(NATO, "march 35-1; raze 4011; end")
    assert war.state.markers.positions == {4011}


@rule("17.3")
@pytest.mark.parametrize(("line", "left"), [("raze auto", set()), ("raze never", {4011})])
def test_so_may_a_unit_that_retreats(line, left):
    war = assault("55-1 4010 2", "35-3 4011 4")
    war.send(NATO, f"standing retreat; standing {line}")
    war.send(PACT, "assault 4011 with 55; end")
    assert (war["55-1"].hex, war.state.markers.positions) == (4011, left)


@rule("17.4")
@pytest.mark.parametrize(("steps", "left"), [(3, set()), (4, {4011})])
def test_a_position_goes_with_its_last_step(steps, left):
    war = assault("55-1 4010 9", f"35-3 4011 {steps}")
    war.send(NATO, "standing retreat never")
    war.send(PACT, "assault 4011 with 55; end")
    assert war.state.markers.positions == left


@rule("17.5")
def test_a_position_serves_whoever_holds_it():
    war = field(
        "55-1 4010 2",
        "35-1 4012 4",
        plan={"55": "hasty"},
        active="20g",
        positions=[4011],
        points=(1, 0),
    )
    war.send(NATO, "standing defend never")
    war.send(PACT, "hasty with 55; move 55-1 to 4011; end; standing defend never")
    war.send(NATO, "activate 35; hasty 4011 with 35-1; end")
    assert defenses(war) == [3 + 2]
