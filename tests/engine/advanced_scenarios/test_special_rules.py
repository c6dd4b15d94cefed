"""The special rules of chapter 31, played with order text."""

from dataclasses import replace

import pytest

from engine.decisions import Activity
from engine.events import AirCalled, AntiAircraftFired, Fired, Spotted
from engine.rules.counters import still_to_come
from engine.rules.reinforcements import call_up
from engine.rules.shattering import fighting_steps
from engine.scenario import Stock
from engine.state import total_steps
from tests.engine.harness import NATO, PACT, War, plain, scenario_war
from tests.engine.variants.table import situation

REST = "place rest; end"


def hexes_of(war, formation):
    return {u.hex for u in war.state.units.values() if u.hex and u.formation.id == formation}


def steps_of(war, formation):
    return total_steps(
        [u for u in war.state.units.values() if u.hex and u.formation.id == formation]
    )


def planned(war):
    """Brings a game whose set-up is over to the Pact's first activation."""
    war.send(PACT, "plan all march")
    assert war.asked == (PACT, "activate")


@pytest.mark.rule("31.25")
class TestTheRiverLine:
    def test_every_counter_may_dig_in(self):
        war = scenario_war("31.2")
        war.send(NATO, REST)
        held = hexes_of(war, "55hs")
        war.send(NATO, "; ".join(f"dig {hex_}" for hex_ in held))
        assert war.state.markers.positions == held

    def mining(self):
        war = scenario_war("31.2")
        war.send(NATO, f"{REST}; dig none")
        assert war.asked == (NATO, "lay")
        return war

    def test_four_real_and_four_dummy_minefields_cost_no_points(self):
        war = self.mining()
        real = "; ".join(f"lay mines {hex_}" for hex_ in range(4020, 4024))
        dummies = "; ".join(f"lay dummy mines {hex_}" for hex_ in range(4220, 4224))
        assert not war.accepts(NATO, f"{real}; lay mines 4024")
        assert not war.accepts(NATO, f"{dummies}; lay dummy mines 4024")
        war.send(NATO, f"{real}; {dummies}")
        assert [field.dummy for field in war.state.markers.mines.values()] == [False] * 4 + [
            True
        ] * 4
        assert {field.dummy for field in war.game.briefing(PACT).view.markers.mines.values()} == {
            None
        }
        assert war.state.tracks.stock(Stock.MINES, "wg") == 0

    def test_they_reach_one_hex_over_the_river(self):
        war = self.mining()
        assert war.accepts(NATO, "lay mines 4014")
        assert not war.accepts(NATO, "lay mines 4012")


@pytest.mark.rule("31.26")
def test_the_airmobile_battalion_enters_only_by_air():
    war = scenario_war("31.2")
    war.send(NATO, f"{REST}; dig none; lay none; blow none")
    planned(war)
    assert not war.accepts(PACT, "activate 20g with 207; march 207-1 from 4001 to 4002")
    war.send(PACT, "activate 20g with 207; fly 207-1 to 4503 steps 3")
    assert (war["207-1"].hex, war["207-1"].steps) == (4503, 3)


@pytest.mark.rule("31.34")
def test_the_flanks_mines_stay_north_of_the_main():
    war = scenario_war("31.3")
    war.send(NATO, f"{REST}; dig none")
    assert war.accepts(NATO, "lay mines 2815")
    assert not war.accepts(NATO, "lay mines 3612")


@pytest.mark.rule("31.35")
def test_the_opening_march_may_fly_and_leaves_all_unused_and_the_transport_whole():
    war = scenario_war("31.3")
    war.send(NATO, f"{REST}; dig none; lay none; blow none")
    assert not war.accepts(PACT, "march 117 toward 2010")
    war.send(PACT, "fly 207-1 to 6803 steps 3; march 216 toward 4006; end")
    assert (war["207-1"].hex, steps_of(war, "216")) == (6803, 9)
    assert not any(unit.used for unit in war.state.on_map(PACT))
    assert (war.asked, war.game.briefing(PACT).view.lifted) == ((PACT, "plan"), 0)


def dropping():
    war = scenario_war("31.4")
    war.send(NATO, REST)
    return war


@pytest.mark.rule("31.43")
class TestTheDrop:
    def test_it_avoids_heavy_woods_cities_and_the_enemy(self):
        war = dropping()
        woods = min(h for h, kind in war.scenario.board.terrain.items() if kind == "heavy woods")
        city = max(war.scenario.board.cities["Bad Kissingen"])
        for hex_ in (woods, city, 5524):
            assert not war.accepts(PACT, f"place segf-1 at {hex_} steps 3")
        assert war.accepts(PACT, "place segf-1 at 4503 steps 3")

    def test_it_draws_no_flak_and_needs_no_transport(self):
        war = dropping()
        war.send(PACT, "place segf-1 at 5523 steps 6; place rest; end")
        assert (steps_of(war, "segf"), war.events(AntiAircraftFired)) == (14, [])

    def test_the_rest_flies_in_within_the_transport(self):
        war = dropping()
        war.send(PACT, "place segf-1 at 4503 steps 6; end")
        assert steps_of(war, "segf") == 6
        planned(war)
        assert not war.accepts(PACT, "activate segf; fly segf-5 to 4504 steps 4")
        war.send(PACT, "activate segf; fly segf-5 to 4504 steps 3")
        assert steps_of(war, "segf") == 9


def on_a_plain(id_, *units, plan=None, **how):
    state = situation(id_, *units, **how)
    state.scenario = replace(state.scenario, board=plain(state.board))
    state.plan = plan or {}
    return War(state)


@pytest.mark.rule("31.46")
class TestTheSurprise:
    def test_only_the_cavalry_starts_unused(self):
        war = dropping()
        war.send(PACT, "end")
        planned(war)
        assert {unit.formation.id for unit in war.state.on_map(NATO) if not unit.used} == {"2/11"}

    @pytest.mark.parametrize(
        ("unit", "turn", "fires"), [("35-1", 1, False), ("2/11-2", 1, True), ("35-1", 2, True)]
    )
    def test_the_others_have_no_infiltration_fire(self, unit, turn, fires):
        units = (f"{unit} 4019 1 used", "216-1 3919 9")
        how = {"turn": turn, "first": PACT, "active": "79g", "plan": {"216": Activity.HASTY}}
        war = on_a_plain("31.4", *units, **how)
        war.send(PACT, "hasty with 216; move 216 via 4020 4119 to 4219")
        assert any(fired.side is NATO for fired in war.events(Fired)) == fires

    @pytest.mark.parametrize(("turn", "asked"), [(1, False), (2, True)])
    def test_nato_has_no_electronic_warfare(self, turn, asked):
        units = ("12pz-hq 4519 1", "35-1 4219 2", "216-1 3919 9")
        war = on_a_plain("31.4", *units, turn=turn, first=PACT, plan={"216": Activity.MARCH})
        war.send(NATO, "standing jam ask")
        war.send(PACT, "activate 79g")
        assert (war.asked == (NATO, "jam")) == asked

    @pytest.mark.parametrize(("turn", "may"), [(1, False), (2, True)])
    def test_nor_engineering(self, turn, may):
        war = on_a_plain("31.4", "35-e1 4219 1", "216-1 2010 9", turn=turn, phase="engineering")
        if may:
            war.send(NATO, "dig 4219")
        assert war.asked != (NATO, "engineer")
        assert (4219 in war.state.markers.positions) == may


@pytest.mark.rule("31.46")
@pytest.mark.parametrize(("division", "shared"), [("79g", True), ("39g", False)])
def test_the_air_assault_brigade_shares_the_tank_divisions_guns(division, shared):
    units = ("35-1 4019 2", "segf-1 3919 4", "segf-hq 3719 1", f"{division}-a1 3619 1")
    how = {"turn": 3, "first": PACT, "active": "segf", "plan": {"segf": Activity.ASSAULT}}
    war = on_a_plain("31.4", *units, **how)
    assert war.accepts(PACT, f"assault 4019 with segf; support {division}-a1") == shared


def striking(places=""):
    war = scenario_war("31.6")
    war.send(PACT, "plan all march")
    war.send(NATO, f"{places}; {REST}")
    assert war.asked == (PACT, "strike")
    return war


@pytest.mark.rule("31.66")
class TestTheStrikesBeforePlay:
    def test_they_find_their_targets_and_meet_no_fire(self):
        war = striking()
        war.send(PACT, "strike 5525 air")
        assert [(each.roll, each.acquired) for each in war.events(Spotted)] == [(None, True)]
        assert (len(war.events(AirCalled)), war.events(AntiAircraftFired)) == (1, [])
        assert war.state.tracks.stock(Stock.AIR, "su") == 5

    def test_they_have_three_points_and_aircraft_alone(self):
        war = striking()
        first, second = sorted(hexes_of(war, "35"))[:2]
        assert not war.accepts(PACT, f"strike {first} air 2; strike {second} air 2")
        assert not war.accepts(PACT, f"strike {first} with mi24-1")
        war.send(PACT, f"strike {first} air 2; strike {second} air")
        assert (war.asked, war.state.tracks.stock(Stock.AIR, "su")) == ((PACT, "activate"), 3)
        assert not war.state.tracks.air_spent.get("su")

    @pytest.mark.parametrize(("unit", "hex_", "defense"), [("2/11-1", 1005, 6), ("1/3-1", 3214, 5)])
    def test_only_the_cavalrys_tanks_gain_from_terrain(self, unit, hex_, defense):
        war = striking(f"place {unit} at {hex_}")
        war.send(PACT, f"strike {hex_} air")
        (fired,) = war.events(Fired)
        assert {target.unit: target.defense for target in fired.targets}[unit] == defense

    def test_what_they_disrupt_stays_so_through_turn_1(self):
        war = striking("standing disrupt; place 1/3-1 at 3214")
        war.send(PACT, "strike 3214 air; strike none")
        assert war.asked == (PACT, "activate")
        assert (war["1/3-1"].marks.disrupted, war["1/3-1"].used) == (True, True)


@pytest.mark.rule("31.65")
@pytest.mark.rule("31.67")
def test_the_first_paratroops_to_fly_in_cost_nato_its_bonus():
    state = situation("31.6", "112-1 2010 9", turn=9)
    call_up(state, next(each for each in state.scenario.contingents if "26ll:kraka" in each.steps))
    war = War(state)
    assert war.game.briefing(NATO).score.totals[NATO] == 20
    assert not war.accepts(NATO, "activate 26ll; fly 26ll-1 to 4503 steps 5")
    war.send(NATO, "activate 26ll; fly 26ll-1 to 4503 steps 4")
    assert war.game.briefing(NATO).score.totals[NATO] == 15


@pytest.mark.rule("31.43")
def test_steps_held_back_from_the_drop_keep_the_brigade_from_shattering():
    war = dropping()
    war.send(PACT, "end")
    planned(war)
    assert fighting_steps(war.state, war.state.formation("segf")) == 12


@pytest.mark.rule("19.2")
def test_a_triggered_reinforcement_is_not_given_a_turn_before_it_has_one():
    state = scenario_war("31.5").state
    (contingent, *_) = (each for each in state.scenario.contingents if each.trigger)
    pools = list(contingent.steps)
    assert still_to_come(state, "79g", pools).reason.endswith(f"after {contingent.trigger.text}")
    state.tracks.triggered = {each.id: 3 for each in state.scenario.contingents if each.trigger}
    assert still_to_come(state, "79g", pools).reason == "79g does not arrive until turn 3"
