"""Reinforcements (19.2), on the real map."""

import pytest

from engine.events import Diverted, Moved, Paid
from engine.markers import GasZone
from tests.engine.harness import NATO, PACT, War, scenario_war
from tests.engine.idle import idle, rearranged
from tests.engine.loading.custom import FRAME, scenario_from

rule = pytest.mark.rule


def arriving(zone, forces='"55"', plan="march", nato=""):
    """The Pact is to activate, with NATO's 35th set up as given and otherwise far to the south."""
    scenario = scenario_from(
        f"""{FRAME}
        [[support]]
        side = "pact"
        off_map_points = 1
        [[setup]]
        side = "nato"
        stage = "deploy"
        [[setup.group]]
        forces = ["35"]
        zone = {{ text = "anywhere", rows = [25, 70] }}
        [[reinforcement]]
        turn = 1
        forces = [{forces}]
        zone = {{ text = "the edge", {zone} }}
        """
    )
    war = War(scenario=scenario)
    war.send(NATO, f"{nato}; place 35 near 6520; end")
    war.send(PACT, f"plan all {plan}")
    return war


def race(turn, side, topic="activate"):
    return idle(scenario_war("20.1"), turn, side, topic)


@rule("19.2", "19.21")
def test_a_new_formation_is_activated_off_the_map_when_it_is_due():
    war = race(2, NATO)
    assert war.refused(NATO, "activate 4cmbg; end").rule == "19.21"
    idle(war, 3, NATO, "activate").send(NATO, "activate 4cmbg; march 4cmbg-1 to 7018; end")
    assert war["4cmbg-1"].hex == 7018


@rule("19.2")
@pytest.mark.parametrize("name", ["57", "57-1"])
def test_a_unit_that_is_not_due_is_told_its_turn(name):
    error = race(1, PACT).refused(PACT, f"activate 20g; march {name} to 2516; end")
    assert (error.rule, error.reason) == ("19.2", f"{name} does not arrive until turn 2")


@rule("19.21")
def test_late_regiments_are_activated_with_their_division():
    war = race(2, PACT, "plan")
    war.send(PACT, "plan 57 march")
    assert war.refused(PACT, "activate 57; end").rule == "4.12"
    war.send(PACT, "activate 20g; march 57 to 2516; end")
    assert war["57-1"].hex == 2516


@rule("19.2", "19.26")
def test_no_entry_in_the_reserve_phase():
    war = race(3, NATO, "redeploy")
    assert war.refused(NATO, "redeploy 4cmbg-hq to 7018").rule == "19.2"
    assert war.refused(NATO, "redeploy 4cmbg-1 to 7018").rule == "19.2"
    assert war.refused(NATO, "redeploy 4cmbg to 7018").rule == "19.2"


@rule("19.22", "19.24")
def test_regiments_off_the_map_draw_on_hqs_off_the_map_and_off_map_points():
    war = race(1, PACT)
    assert race(2, PACT, "plan").accepts(PACT, "plan 55 57 60 20t hasty")
    war.send(PACT, "activate 20g; march 20g-hq 20g-fwd to 2516; end")
    idle(war, 2, PACT, "plan")
    assert war.accepts(PACT, "plan 57 hasty")
    assert war.refused(PACT, "plan 57 20t hasty").rule == "19.24"


@rule("19.24")
def test_an_hq_off_the_map_does_not_pay_for_units_on_it():
    war = race(1, PACT, "plan")
    war.send(PACT, "plan all march")
    idle(war, 1, PACT, "activate").send(PACT, "activate 20g; march 55 60 toward 3016; end")
    idle(war, 2, PACT, "plan")
    assert war.accepts(PACT, "plan 55 57 20t hasty")
    assert war.refused(PACT, "plan 55 60 hasty").rule == "19.24"


@rule("19.23")
@pytest.mark.parametrize(("infantry", "points"), [(7, 1), (8, 2)])
def test_nato_pays_for_each_ten_steps_that_arrive_attacking(infantry, points):
    war = race(3, NATO)
    forms = f"form 4cmbg-1 steps 3; form 4cmbg-3 steps {infantry}"
    war.send(NATO, f"activate 4cmbg; {forms}; hasty with 4cmbg-1 4cmbg-3; end")
    assert len(war.events(Paid)[-1].sources) == points


@rule("19.23")
@pytest.mark.parametrize(
    ("more", "number"),
    [
        ("form 4cmbg-3 steps 8", "19.23"),
        ("form 4cmbg-4 steps 7; merge 4cmbg-4 into 4cmbg-3", "11.81"),
    ],
)
def test_steps_cannot_be_slipped_into_an_attack_that_is_paid_for(more, number):
    war = race(3, NATO)
    attack = "form 4cmbg-1 steps 3; form 4cmbg-3 steps 1; hasty with 4cmbg-1 4cmbg-3"
    error = war.refused(NATO, f"activate 4cmbg; {attack}; {more}; move 4cmbg-3 to 7018; end")
    assert error.rule == number


@rule("19.25", "19.26")
def test_steps_enter_on_counters_as_the_owner_likes_and_the_rest_wait():
    war = arriving("hexes = [2516]")
    assert war.refused(PACT, "activate 20g; form 55-1 steps 5; form 55-2 steps 5").rule == "19.25"
    war.send(PACT, "activate 20g; form 55-2 steps 3; march 55-2 to 2516; end")
    assert [(unit.id, unit.steps) for unit in war.state.on_map(PACT)] == [("55-2", 3)]
    idle(war, 3, PACT, "plan").send(PACT, "plan 55 march")
    assert war.refused(PACT, "activate 20g; form 55-2 steps 5").rule == "19.25"
    war.send(PACT, "activate 20g; march 55-1 to 2516; end")
    assert war["55-1"].steps == 6


@rule("19.25")
def test_steps_wait_until_a_counter_is_free():
    war = arriving("hexes = [2516]")
    forms = "; ".join(f"form 55-{n} steps 1" for n in (1, 2, 3))
    war.send(PACT, f"activate 20g; {forms}; march 55-1 55-2 55-3 to 2516; end")
    assert sum(waiting.steps for waiting in war.state.waiting) == 6
    idle(war, 2, PACT, "plan").send(PACT, "plan 55 march")
    assert war.refused(PACT, "activate 20g; form 55-3 steps 6").rule == "19.25"
    war.send(PACT, "activate 20g; merge 55-3 into 55-1; march 55-3 to 2516; end")
    assert war["55-3"].steps == 6


@rule("19.25")
def test_the_enemy_sees_nothing_of_counters_off_the_map():
    war = arriving("hexes = [2516]", '"55", "20g"')
    before = war.game.view(NATO).units
    war.send(PACT, "activate 20g; form 55-2 steps 3; end")
    assert war.game.view(NATO).units == before


@rule("19.26")
def test_no_entry_by_reaction():
    war = race(2, PACT, "plan")
    war.send(PACT, "plan 55 march")
    war.send(PACT, "activate 20g; march 55-1 to 2516; end")
    moved = {"55-1": 6817, "35-3": 6917, "35-1": 6919}
    war = rearranged(idle(war, 3, PACT, "plan"), units=moved)
    war.send(PACT, "plan 55 hasty")
    war.send(PACT, "activate 20g; hasty 6917 with 55; end")
    assert war.refused(NATO, "react 4cmbg-hq").rule == "19.26"


@rule("19.27")
@pytest.mark.example("entry-on-road-hexes")
def test_entry_is_by_any_of_the_road_hexes_of_the_stretch():
    war = arriving("edge_between = [4001, 4801]")
    assert war.game.briefing(PACT).entries[0].hexes == (4001, 4401, 4801)
    for hex_ in (4201, 5001):
        assert war.refused(PACT, f"activate 20g; march 55 from {hex_}").rule == "19.27"
    marches = "march 55-1 from 4001 steps 3; march 55-2 from 4401 steps 3; march 55-3 from 4801"
    war.send(PACT, f"activate 20g; {marches}; end")
    assert [(u.hex, u.steps) for u in war.state.on_map(PACT)] == [(4001, 3), (4401, 3), (4801, 3)]


@rule("19.28")
@pytest.mark.parametrize("block", ["35-3 at 2516", "35-3 at 2616", "35-6 at 2616 dummy"])
def test_a_blocked_entry_moves_to_the_nearest_road(block):
    war = arriving("hexes = [2516]", nato=f"place {block}")
    assert war.refused(PACT, "activate 20g; march 55 from 2516").rule == "19.28"
    assert war.refused(PACT, "activate 20g; march 55 from 2513").rule == "19.27"
    war.send(PACT, "activate 20g; march 55 from 2518; end")
    assert war["55-1"].hex == 2518


@rule("19.28")
@pytest.mark.parametrize("persistent", [False, True])
def test_gas_blocks_an_entry_too(persistent):
    war = arriving("hexes = [2516]")
    war.state.markers.gas = [GasZone(2616, persistent)]
    error = war.refused(PACT, "activate 20g; march 55 from 2516")
    assert (error.rule, error.reason) == ("19.28", "2516 is blocked by gas; it may enter at 2518")


@rule("19.28")
def test_a_stretch_is_blocked_only_when_all_its_roads_are():
    war = arriving("edge_between = [2513, 2516]", nato="place 35-3 at 2516")
    assert war.game.briefing(PACT).entries[0].hexes == (2513,)


@rule("19.28")
def test_the_enemy_chooses_between_equally_near_entries():
    war = arriving("hexes = [2518]", nato="place 35-3 at 2518; standing divert ask")
    war.send(PACT, "activate 20g; march 55 toward 3018; end")
    assert war.asked == (NATO, "divert")
    assert war.refused(NATO, "divert to 2513").rule == "19.28"
    war.send(NATO, "divert to 2520")
    assert war.events(Diverted) == [Diverted(NATO, 2520)]
    assert war.events(Moved)[-1].path[0] == 2520


@rule("19.28", "8.22")
def test_a_march_that_cannot_enter_is_told_why():
    war = arriving("hexes = [2516]", nato="place 35-hq at 2616")
    error = war.refused(PACT, "activate 20g; march 55 toward 3018; end")
    assert error.rule == "8.22"
    assert "2516 is next to the enemy" in error.reason


@rule("19.29")
@pytest.mark.parametrize(
    ("plan", "lines", "quarters"),
    [("march", "march 55 to 2516", 2), ("hasty", "hasty with 55; move 55 to 2516", 4)],
)
def test_the_first_hex_is_paid_for(plan, lines, quarters):
    war = arriving("hexes = [2516]", plan=plan)
    war.send(PACT, f"activate 20g; {lines}; end")
    assert war.events(Moved)[-1].quarters == quarters
