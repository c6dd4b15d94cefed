"""Routes and group orders."""

import pytest

from engine.advice.reach import reach
from engine.events import Exited, Fired, Moved
from engine.hexes import distance
from engine.orders import IllegalOrder
from engine.rules.stacking import masked_by_designation, may_stack
from tests.engine.harness import NATO, PACT, field, scenario_war

DIVISION = ("55-1 3019 9", "57-1 3020 9", "60-1 2919 9", "20dtb-1 2920 5", "20g-a1 2819 3")
MARCHING = {"plan": dict.fromkeys(("55", "57", "60", "20dtb"), "march"), "active": "20g"}


def tidy(war):
    stacks = [war.state.stack(unit.at) for unit in war.state.on_map(PACT)]
    return all(may_stack(stack) and not masked_by_designation(stack) for stack in stacks)


def test_a_whole_division_goes_toward_a_place_without_overstacking_or_masking():
    war = field(*DIVISION, **MARCHING)
    war.send(PACT, "march all toward 3319")
    assert all(unit.used and distance(unit.at, 3319) <= 1 for unit in war.state.on_map(PACT))
    assert war["55-1"].hex == 3319
    assert tidy(war)


def test_into_an_area_must_be_reached():
    war = field(*DIVISION, **MARCHING)
    assert war.refused(PACT, "march all within 1 of 3919").rule == "8.2"
    war.send(PACT, "march all except 20g within 1 of 3419")
    assert [distance(u.at, 3419) <= 1 for u in war.state.on_map(PACT) if u.used] == [True] * 4
    assert (tidy(war), war["20g-a1"].used) == (True, False)


def test_along_keeps_a_column_on_its_road():
    war = scenario_war("20.1")
    war.send(NATO, "blow none; next setup; place 35 near 6020; end")
    war.send(PACT, "plan all march; activate 20g; march all toward 3718; end")
    war.send(NATO, "pass; redeploy none")
    war.send(PACT, "plan all march; activate 20g; march 55 60 toward 5318 along A7; end")
    (road,) = [road.hexes for road in war.scenario.board.roads if road.name == "A7"]
    assert {war["55-1"].hex, war["60-1"].hex} <= set(road)
    assert war["55-1"].hex > 4500


def test_a_regiment_marches_with_the_units_near_its_lead():
    war = field("55-1 3019 2", "55-2 3025 6", "55-3 3026 1", **MARCHING)
    war.send(PACT, "march 55 toward 3525")
    assert (war["55-1"].hex, war["55-1"].used, war["55-2"].hex) == (3019, True, 3525)


def test_toward_an_enemy_stops_short_of_him():
    war = field("55-1 3019 9", "35-1 3419 2", **MARCHING)
    war.send(PACT, "march 55 toward 3419")
    assert distance(war["55-1"].at, 3419) == 2


def test_a_route_goes_round_fire_if_it_can_and_via_steers_it():
    def fires(route):
        war = field("55-1 3017 9", "35-1 3119 2", plan={"55": "hasty"}, active="20g")
        war.send(PACT, f"hasty with 55; move 55 {route}")
        return len(war.events(Fired))

    assert fires("to 3021") == 0
    assert fires("to 3021 via 3019") >= 1


def test_a_share_of_a_unit_moves_on_a_spare_counter():
    war = field("35-3 4019 4", active="35")
    war.send(NATO, "march 35-3 to 4021 steps 1 as 35-6; march 35-3 to 4119 steps 1")
    assert [
        (u.id, u.hex, u.steps, u.used) for u in sorted(war.state.on_map(NATO), key=lambda u: u.id)
    ] == [
        ("35-3", 4019, 2, False),
        ("35-4", 4119, 1, True),
        ("35-6", 4021, 1, True),
    ]


def test_toward_with_exit_leaves_if_it_can_and_otherwise_gets_closer():
    war = field("55-1 3031 9", "60-1 3020 9", exits=[3034], **MARCHING)
    war.send(PACT, "march 55 60 toward 3034 exit")
    assert [event.units for event in war.events(Exited)] == [("55-1",)]
    assert war.events(Moved)[-1].path[-1] == 3026


def test_reach_is_just_where_an_order_would_be_accepted():
    ground = {"terrain": {4020: "heavy woods"}, "highways": [range(4010, 4020)]}
    war = field("35-1 4019 2", "35-3 4119 9", "55-1 3719 9", active="35", **ground)
    found = reach(war.game.view(NATO), "35-1")
    hexes, costs = found.hexes, found.costs
    assert {activity: tuple(each) for activity, each in costs.items()} == hexes
    assert [max(each.values()) for each in costs.values()] == [24, 24, 12]
    nearby = [hex_ for hex_ in sorted(war.scenario.area) if 0 < distance(hex_, 4019) <= 7]
    assert [h for h in nearby if war.accepts(NATO, f"march 35-1 to {h}")] == [
        h for h in hexes["march"] if h in nearby
    ]
    assert 3819 in set(hexes["assault"]) - set(hexes["march"])
    with pytest.raises(IllegalOrder):
        reach(war.game.view(NATO), "55-1")


def test_neighbouring_hexes_in_via_force_the_direct_step():
    def path(route):
        war = field("55-1 3019 9", "35-1 3119 2", plan={"55": "hasty"}, active="20g")
        war.send(PACT, f"hasty with 55; move 55 {route}")
        return [hex_ for moved in war.events(Moved) for hex_ in moved.path]

    assert path("to 3020") == [2919, 3020]
    assert path("to 3020 via 3020") == [3020]


def test_a_formation_reacts_with_the_units_that_can_get_there():
    units = ("35-3 4019 2", "35-1 4219 2", "35-2 5019 2", "35-hq 4919 1", "55-1 3919 9")
    war = field(*units, plan={"55": "assault"}, active="20g", points=(2, 0))
    war.send(PACT, "assault 4019 with 55; end")
    assert war.refused(NATO, "react 35-2").rule == "12.21"
    war.send(NATO, "react 35")
    assert [moved.units for moved in war.events(Moved)] == [("35-1",)]
