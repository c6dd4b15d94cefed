"""Victory (19.3). Each scenario's own conditions are tested with the scenarios."""

import pytest

from engine.events import Exited, Retreated
from engine.rules.victory import in_communication, steps_lost
from tests.engine.harness import NATO, PACT, advanced_position, field, position, scenario_war
from tests.engine.idle import idle, rearranged

rule = pytest.mark.rule
ROAD = list(range(4001, 4011))


def marching(hex_, mission="march", *others, **how):
    return field(f"55-1 {hex_} 5", *others, plan={"55": mission}, active="20g", exits=[4034], **how)


def in_touch(*units, **ground):
    state = position(*units, **{"roads": [ROAD], **ground})
    return 4010 in in_communication(state, PACT, frozenset({4001}))


@rule("19.31")
def test_the_smaller_total_is_taken_from_the_larger():
    war = idle(scenario_war("20.1"), 5, PACT, "plan")
    score = idle(rearranged(war, losses={"55:bmp": 3, "35:marder": 4})).game.briefing(NATO).score
    assert (score.totals, score.winner) == ({NATO: 9, PACT: 4}, None)


@rule("19.32")
def test_every_step_counts_and_an_hq_each_time():
    units = ("55-1 4010 9", "35-hq 4011 1", "35-a1 4011 1", "35-3 4013 4")
    war = field(*units, plan={"55": "assault"}, active="20g", points=(0, 1))
    war.send(NATO, "standing retreat never; standing defend never; standing react never")
    war.send(NATO, "standing restore 35-hq at 4013")
    war.send(PACT, "assault 4011 with 55; end")
    assert steps_lost(war.state, NATO) == 2
    idle(war, 3, PACT, "plan").send(PACT, "plan 55 assault")
    attack = "assault 4013 with 55; move 55 to 4012; kill 35-hq first"
    idle(war, side=PACT).send(PACT, f"activate 20g; {attack}; end")
    assert war.state.tracks.losses["35:brigade-hq"] == 2


@rule("19.33")
@pytest.mark.parametrize(
    ("start", "ground", "gets_off"),
    [
        (4029, {}, True),
        (4028, {}, False),
        (4033, {"terrain": {4034: "heavy woods"}}, True),
        (4032, {"terrain": {4034: "heavy woods"}}, False),
        (4023, {"roads": [list(range(4020, 4035))]}, True),
        (4022, {"roads": [list(range(4020, 4035))]}, False),
    ],
)
def test_leaving_costs_as_much_as_the_edge_hex(start, ground, gets_off):
    assert marching(start, **ground).accepts(PACT, "march 55-1 to 4034 exit; end") is gets_off


@rule("19.33")
def test_units_leave_only_where_allowed_and_never_return():
    war = marching(4032)
    assert war.refused(PACT, "march 55-1 to 4234 exit; end").rule == "19.33"
    war.send(PACT, "march 55-1 exit; end")
    assert war.events(Exited, seen_by=NATO) == [Exited(PACT, ("55-1",), 4034, 5)]
    assert "55-1" not in war
    assert not war.state.waiting


@rule("19.33")
def test_a_dummy_that_leaves_scores_nothing():
    war = marching(4032, "march", "55-2 4032 0")
    war.send(PACT, "march 55-2 exit; end")
    assert "55-2" not in war
    assert not war.state.tracks.exited


@rule("19.33", "7.2")
def test_a_unit_that_enters_a_zone_is_fired_on_before_it_leaves_the_map():
    war = marching(3933, "hasty", "35-1 4133 2")
    war.send(PACT, "hasty with 55; move 55-1 to 4034 exit; end")
    assert war.events(Exited)[0].steps == 4


@rule("19.33")
def test_no_exit_by_retreat():
    enemies = ("35-1 4033 4", "35-hq 3933 1", "36-hq 4133 1")
    war = field("55-1 4034 9", *enemies, active="35", points=(1, 0), exits=[4034])
    war.send(PACT, "standing retreat; standing defend never")
    war.send(NATO, "assault 4034 with 35-1; end")
    assert war["55-1"].steps == 7
    assert not war.events(Retreated | Exited)


@rule("19.34")
@pytest.mark.parametrize(
    ("units", "ground", "open_"),
    [
        ((), {}, True),
        ((), {"roads": [ROAD[:4], ROAD[5:]]}, False),
        (("35-hq 4005 1",), {}, False),
        (("35-hq 4105 1",), {}, True),
        (("35-1 4105 1",), {}, False),
        (("35-1 4105 1", "55-1 4005 1", "55-2 4006 1"), {}, False),
        (("35-1 4105 1",), {"terrain": {4005: "town", 4006: "town"}}, True),
        (("35-1 3901 1",), {"terrain": {4002: "town"}}, False),
        ((), {"main": [(4005, 4006)], "blown": [(4005, 4006)]}, True),
    ],
)
def test_a_line_of_communication_is_a_road_free_of_enemies_and_zones(units, ground, open_):
    assert in_touch(*units, **ground) is open_


@rule("19.34")
@pytest.mark.parametrize(("unit", "open_"), [("207-1", True), ("55-1", False)])
def test_airmobile_units_and_their_zones_cut_no_line(unit, open_):
    state = advanced_position(f"{unit} 4005 1", roads=[ROAD])
    assert (4010 in in_communication(state, NATO, frozenset({4001}))) is open_
