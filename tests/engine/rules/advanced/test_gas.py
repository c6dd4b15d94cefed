"""Chapter 27."""

from dataclasses import replace

import pytest

from engine.events import Contaminated, Decontaminated, Gassed, Spotted
from engine.rules.advanced import gas
from engine.scenario import Stock, Supply
from tests.engine.harness import NATO, PACT, War, advanced_position, scenario_war
from tests.engine.rules.advanced.marching import (
    advanced,
    arriving,
    nato,
    pact,
    path,
    play_until,
    spent,
)
from tests.engine.rules.combat import between, fires, strengths

rule = pytest.mark.rule
FOUL = {"contaminated": True}
ROAD = (4016, 4017, 4018, 4019, 4020, 4021)


def gassing(*units, **position):
    """The Pact has a spotter, and two points of each kind."""
    stocks = {"gas:su": 2, "persistent_gas:su": 2}
    return pact("20g-hq 3515 1", *units, stocks=stocks, **position)


def points(war):
    return [war.state.tracks.stock(stock, "su") for stock in (Stock.GAS, Stock.PERSISTENT_GAS)]


def foul(war):
    return {id_ for id_, unit in war.state.units.items() if unit.marks.contaminated}


@rule("27.11")
def test_the_scenario_gives_gas_only_if_the_players_want_it():
    assert all(points(scenario_war("31.6", chemical=True)))
    assert points(scenario_war("31.6")) == [0, 0]
    assert gassing(chemical=False).refused(PACT, "gas 4019 persistent").rule == "27.1"


@rule("27.12")
@rule("27.13")
@rule("27.15")
def test_each_strike_spends_a_point_of_its_kind_and_needs_no_gun():
    war = gassing()
    war.send(PACT, "gas 4019 persistent; gas 6030 persistent; gas 5019 nonpersistent")
    assert points(war) == [1, 0]
    zones = [(zone.hex, zone.persistent) for zone in war.game.view(NATO).markers.gas]
    assert zones == [(4019, True), (6030, True), (5019, False)]
    assert war.refused(PACT, "gas 4025 persistent").rule == "27.12"
    assert war.refused(PACT, "march 20g-hq; gas 4025 nonpersistent").rule == "21.2"


@rule("27.12")
def test_more_points_may_come_later():
    state = advanced_position("55-1 4019 1", phase="engineering", stocks={"gas:su": 1})
    first, second, last = state.scenario.turns
    second = replace(second, supplies=(Supply(Stock.GAS, "su", 2),))
    state.scenario = replace(state.scenario, turns=(first, second, last))
    assert points(War(state)) == [3, 0]


@rule("27.14")
def test_only_persistent_gas_outlasts_the_turn():
    war = nato("35-1 4030 2", gas=[4019], persistent_gas=[5019])
    play_until(war)
    assert [zone.hex for zone in war.state.markers.gas] == [5019]


@rule("27.15")
@pytest.mark.parametrize("active", ["1/3", "35", "4cmbg"])
def test_nato_needs_an_american_formation(active):
    war = nato(active=active, stocks={"gas:us": 1})
    if active == "1/3":
        war.send(NATO, "gas 4019 nonpersistent")
        assert war.state.markers.gas
    else:
        assert war.refused(NATO, "gas 4019 nonpersistent").rule == "27.15"


@rule("27.16")
def test_no_gas_on_friends_nor_natos_on_a_city():
    american = nato("1/3-1 4019 1", active="1/3", stocks={"gas:us": 1}, terrain={5019: "city"})
    for hex_ in (4019, 4020, 5019, 5020):
        assert american.refused(NATO, f"gas {hex_} nonpersistent").rule == "27.16"
    assert all(american.accepts(NATO, f"gas {hex_} nonpersistent") for hex_ in (4021, 5021))
    assert gassing(terrain={5019: "city"}).accepts(PACT, "gas 5019 nonpersistent")


@rule("27.21")
@rule("27.22")
def test_each_hex_is_acquired_and_each_unit_in_it_rolls():
    war = gassing("35-1 4018 2", "35-3 4019 2", "35-4 4019 1", "35-5 4021 1")
    war.send(PACT, "gas 4019 persistent", dice=[3, 4, 1, 2, 3, 7])
    assert [(s.hex, s.acquired) for s in war.events(Spotted)] == [(4018, False), (4019, True)]
    assert [(g.unit, g.step_rolls) for g in war.events(Gassed)] == [("35-3", (2, 3)), ("35-4", ())]
    assert (war["35-3"].steps, foul(war)) == (1, {"35-3"})
    assert [g.step_rolls for g in war.events(Gassed, PACT)] == [None, None]


@rule("27.22")
def test_gas_can_wipe_out_a_unit_and_its_position():
    war = gassing("35-hq 4019 1", "35-1 4020 0", positions=[4019])
    war.send(PACT, "gas 4019 nonpersistent", dice=[10, 1, 1, 10])
    assert ("35-hq" in war, "35-1" in war, war.state.markers.positions) == (False, True, set())


@rule("27.23")
@pytest.mark.parametrize(
    ("before", "kind", "affected"),
    [
        ({"persistent_gas": [4020]}, "persistent", False),
        ({"persistent_gas": [4020]}, "nonpersistent", False),
        ({"marks": {"35-1": FOUL}}, "persistent", False),
        ({"gas": [4020]}, "nonpersistent", False),
        ({"gas": [4020]}, "persistent", True),
    ],
)
def test_units_already_masked_take_no_harm(before, kind, affected):
    war = gassing("35-1 4019 2", **before)
    war.send(PACT, f"gas 4019 {kind}")
    assert bool(war.events(Gassed)) is affected


@rule("27.31")
@rule("27.42")
@pytest.mark.parametrize(
    ("position", "strength"),
    [
        ({}, 24),
        ({"gas": [4017]}, 12),
        ({"gas": [4020]}, 12),
        ({"gas": [4017], "persistent_gas": [4020]}, 12),
        ({"marks": {"36-1": FOUL}}, 12),
        ({"gas": [4020], "marks": {"36-1": FOUL}}, 12),
        ({"gas": [4020], "rivers": between((4018, 4019))}, 6),
        ({"gas": [4020], "rivers": between((4018, 4019)), "mines": [4018]}, 4),
    ],
)
def test_gas_halves_fire_once_and_never_below_the_steps(position, strength):
    war = nato("36-1 4018 4", "55-1 4019 9", active="36", **position)
    war.send(PACT, "standing defend never")
    war.send(NATO, "assault 4019 with 36-1")
    assert strengths(fires(war, "offensive")[0]) == {"36-1": strength}


@rule("27.32")
@pytest.mark.parametrize(("zone", "halved"), [(4019, False), (3615, True)])
def test_guns_are_halved_only_out_of_gas(zone, halved):
    war = gassing("20g-a1 3615 2", "35-1 4019 9", gas=[zone])
    war.send(PACT, "strike 4019 with 20g-a1")
    assert strengths(fires(war, "strike")[0]) == {"20g-a1": 4 if halved else 8}


@rule("27.32")
@pytest.mark.parametrize("order", ["with mi24-1", "air 1"])
def test_fire_from_the_air_is_not_halved(order):
    shots = []
    for zones in ([], [4019]):
        war = gassing("35-1 4019 1", gas=zones, flights={"mi24-1": 2})
        war.send(PACT, f"strike 4019 {order}" + " overdraw" * ("air" in order))
        shots.append(strengths(fires(war, "strike")[0]))
    assert shots[0] == shots[1] != {}


@rule("27.33")
@pytest.mark.parametrize(
    ("ground", "cost"),
    [
        ({}, 2),
        ({"hills": [4018]}, 4),
        ({"terrain": {4018: "heavy woods"}}, 6),
        ({"rivers": between((4017, 4018))}, 8),
        ({"roads": [ROAD]}, 1),
        ({"highways": [ROAD]}, 0.5),
        ({"obstacles": [4018]}, 3),
    ],
)
def test_entering_gas_costs_double(ground, cost):
    war = nato("35-1 4017 2", gas=[4019], **ground)
    war.send(NATO, "march 35-1 to 4018 via 4018")
    assert (spent(war), foul(war)) == (cost, set())


@rule("27.34")
@rule("27.35")
@rule("27.41")
def test_persistent_gas_clings_from_the_first_hex_but_kills_nobody():
    war = nato("35-1 4017 2", persistent_gas=[4119])
    assert not war.accepts(NATO, "march 35-1 to 4022 via 4018 4019 4020 4021")
    war.send(NATO, "march 35-1 to 3919 via 4018 4019", dice=[1, 1])
    assert (spent(war), war["35-1"].steps) == (1 + 2 + 2, 2)
    assert war.events(Contaminated, PACT) == [Contaminated(NATO, ("35-1",), 4019)]
    assert war.game.view(PACT).units[0].marks.contaminated


@rule("27.34")
def test_attacks_retreats_advances_and_reactions_are_contaminated_too():
    war = pact("55-1 4017 3", "35-3 4019 4", how="assault", persistent_gas=[4019])
    war.send(NATO, "standing defend never; standing retreat to 4020")
    war.send(PACT, "assault 4019 with 55; move 55 to 4018; advance none", dice=[10])
    assert foul(war) == {"55-1", "35-3"}
    war = pact("55-1 4018 9", "35-3 4019 1", how="assault", persistent_gas=[4020])
    war.send(PACT, "assault 4019 with 55; advance 55")
    assert (war["55-1"].hex, foul(war)) == (4019, {"55-1"})
    units = ("55-1 4018 1", "35-3 4019 4", "35-1 4020 2")
    war = pact(*units, how="assault", points=(1, 0), persistent_gas=[4019])
    war.send(PACT, "assault 4019 with 55")
    war.send(NATO, "react 35-1 to 4019")
    assert foul(war) == {"35-1"}


@rule("19.28")
def test_gas_on_the_only_road_keeps_arrivals_out():
    war = arriving("35", active="35", gas=[2510])
    error = war.refused(NATO, "march 35-hq from 2510 to 2510")
    assert error.reason == "2510 is blocked by gas; no road is open to it"


@rule("27.34")
def test_so_are_arrivals_and_landings():
    war = arriving("35", active="35", persistent_gas=[2710])
    war.send(NATO, "march 35-hq from 2510 to 2610")
    assert (foul(war), spent(war)) == ({"35-hq"}, 1.5)
    war = nato("26ll-hq 3019 1", active="26ll", transport=(4, 0), persistent_gas=[4019])
    war.send(NATO, "fly 26ll-hq to 4019")
    assert foul(war) == {"26ll-hq"}


@pytest.mark.parametrize("order", ["to 4021", "toward 4030"])
@pytest.mark.parametrize("start", [4017, 4018])
def test_a_route_keeps_a_clean_stack_clean_even_from_the_rim(start, order):
    war = nato(f"35-1 {start} 2", persistent_gas=[4019], highways=[ROAD])
    war.send(NATO, f"march 35-1 {order}")
    assert (bool(path(war)), foul(war)) == (True, set())


def test_a_stack_in_the_middle_of_the_gas_still_sets_out():
    war = nato("35-1 4019 2", persistent_gas=[4019])
    war.send(NATO, "march 35-1 toward 4030")
    assert war["35-1"].hex == 4022


@rule("27.42")
def test_contaminated_units_pay_double_and_pass_it_on():
    war = nato("35-3 4019 2", "35-4 4019 2", "35-1 4019 2", marks={"35-3": FOUL})
    assert not war.accepts(NATO, "march 35-3 to 4023")
    war.send(NATO, "transfer 35-3 into 35-4 steps 1; split 35-4 into 35-5 steps 1")
    assert foul(war) == {"35-3", "35-4", "35-5"}
    war.send(NATO, "march 35-1 35-3 toward 4030")
    assert (war["35-1"].hex, war["35-3"].hex) == (4025, 4022)


def cleaning(*units, dirty, side=NATO, orders="standing decontaminate ask", **position):
    """The turn ends."""
    marks = dict.fromkeys(dirty, FOUL) | position.pop("marks", {})
    war = advanced("35-e1 6030 1", *units, phase="engineering", marks=marks, **position)
    war.send(side, orders)
    war.send(NATO, "engineer none")
    return war


@rule("27.43")
def test_a_main_hq_cleans_one_stack_of_any_nation():
    units = ("3m-hq 4010 1", "3m-tac 4010 1", "35-hq 4010 1", "35-1 4019 2", "35-3 4020 3")
    war = cleaning(*units, dirty=["35-1", "35-3"])
    for order in ("4019 with 3m-tac", "4019 with 35-hq", "4019; decontaminate 4020"):
        assert war.refused(NATO, f"decontaminate {order}").rule == "27.43"
    war.send(NATO, "decontaminate 4019")
    assert (foul(war), war.state.tracks.turn) == ({"35-3"}, 2)
    assert war.events(Decontaminated, PACT) == [Decontaminated(NATO, "3m-hq", ("35-1",), 4019)]


@rule("27.43")
@pytest.mark.parametrize(
    ("unit", "position"),
    [
        ("35-1 4031 2", {}),
        ("35-1 4019 2 used", {}),
        ("35-1 4019 2", {"marks": {"35-1": {"disrupted": True, **FOUL}}}),
        ("35-1 4019 2", {"persistent_gas": [4020]}),
    ],
)
def test_distant_used_disrupted_and_gassed_units_stay_foul(unit, position):
    war = cleaning("3m-hq 4010 1", unit, dirty=["35-1"], **position)
    assert (foul(war), war.state.tracks.turn) == ({"35-1"}, 2)


@rule("27.43")
def test_each_pact_hq_cleans_a_stack_of_its_own_division():
    units = ("20g-hq 4010 1", "20g-fwd 4010 1", "55-1 4011 1", "55-2 4012 3", "57-1 4013 2")
    dirty = ["55-1", "55-2", "57-1", "112-1"]
    war = cleaning(
        *units, "112-1 4014 9", dirty=dirty, side=PACT, orders="standing decontaminate auto"
    )
    assert foul(war) == {"55-1", "112-1"}


@pytest.mark.parametrize(
    ("standing", "left"),
    [("auto", {"35-1"}), ("4019", {"35-3"}), ("never", {"35-1", "35-3"}), ("4025", {"35-1"})],
)
def test_standing_orders_choose_the_stack(standing, left):
    units = ("3m-hq 4010 1", "35-1 4019 2", "35-3 4020 3")
    war = cleaning(*units, dirty=["35-1", "35-3"], orders=f"standing decontaminate {standing}")
    assert foul(war) == left


@rule("27.5")
def test_the_table():
    loss, contaminated = zip(*(gas.effect(n, persistent=True) for n in range(1, 13)), strict=True)
    assert (loss, contaminated) == ((True,) * 5 + (False,) * 7, (True,) * 7 + (False,) * 5)
    lifting = [gas.effect(n, persistent=False) for n in range(1, 13)]
    assert lifting == [(True, False)] * 4 + [(False, False)] * 8


@rule("27.5")
@pytest.mark.parametrize(
    ("unit", "worst"), [("1/3-1", 7), ("4cmbg-1", 7), ("35-1", 6), ("55-1", 5)]
)
def test_german_and_pact_units_are_better_protected(unit, worst):
    for roll in (worst, worst + 1):
        war, side = gassing(f"{unit} 4019 2"), PACT
        if unit == "55-1":
            stocks = {"persistent_gas:us": 1}
            war, side = nato("1/3-hq 3515 1", "55-1 4019 2", active="1/3", stocks=stocks), NATO
        war.send(side, "gas 4019 persistent", dice=[10, roll])
        assert war[unit].marks.contaminated is (roll == worst)
