"""Placing units (19.1)."""

import pytest

from engine.events import Placed
from engine.forces import UnitType
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, field, scenario_war
from tests.engine.idle import idle

rule = pytest.mark.rule


@pytest.fixture
def war():
    """NATO is to set up the 35th in 20.1: 4 steps of tanks and 4 of infantry among them."""
    return idle(scenario_war("20.1"), side=NATO, topic="place")


@rule("19.11")
def test_nothing_sets_up_or_retreats_out_of_the_play_area(war):
    assert not war.accepts(NATO, "place 35-1 at 2434")
    fight = field("55-1 2601 2", "55-2 2502 2", "35-3 2501 4", plan={"55": "hasty"}, active="20g")
    fight.send(NATO, "standing retreat ask; standing defend never")
    fight.send(PACT, "hasty 2501 with 55; end")
    assert fight.refused(NATO, "retreat to 2401").rule in ("11.63", "19.11")


@rule("19.12")
def test_any_legal_configuration_in_any_number_of_hexes(war):
    infantry = "; ".join(f"place 35-{n} at 501{n} steps 1" for n in range(3, 7))
    war.send(NATO, f"{infantry}; place 35-1 at 6010; place 35-2 at 6011 dummy; place rest; end")
    assert [war[f"35-{n}"].steps for n in range(1, 7)] == [4, 0, 1, 1, 1, 1]


@rule("19.12")
@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("place 35-1 at 3010", "19.12"),
        ("place 4cmbg-1 at 6010", "19.12"),
        ("place 35-1 at 6010; end", "19.12"),
        ("place 35-3 at 6010 steps 5", "6.15"),
        ("place 35-1 at 6010; place 35-2 at 6010", "6.15"),
        ("place 35-hq at 6010 dummy", "6.16"),
        ("place 35 at 6010", "9.1"),
    ],
)
def test_a_wrong_deployment_is_refused(war, lines, number):
    assert war.refused(NATO, lines).rule == number


@rule("19.12")
def test_a_counter_may_be_placed_again_until_the_end(war):
    before = war.game.view(PACT)
    war.send(NATO, "place 35-1 at 6010")
    assert war.game.view(PACT) == before
    war.send(NATO, "place 35-1 at 6011 steps 1; place 35-2 at 6012; place rest; end")
    assert [(war[id_].hex, war[id_].steps) for id_ in ("35-1", "35-2")] == [(6011, 1), (6012, 3)]


@rule("19.12")
def test_the_enemy_sees_counters_but_no_steps(war):
    war.send(NATO, "place 35-2 at 6011 dummy; place rest; end")
    seen = war.events(Placed, seen_by=PACT)
    assert {event.unit for event in seen} == {unit.id for unit in war.state.on_map(NATO)}
    assert {event.steps for event in seen} == {None}


@rule("19.12", "9.24")
def test_the_owner_chooses_the_top_of_a_mixed_stack():
    war = idle(scenario_war("20.4"), side=NATO, topic="place")
    war.send(NATO, "place 1/3-1 35-3 at 6010; top 35-3; place rest; end")
    assert [unit.id for unit in war.state.stack(6010)] == ["35-3", "1/3-1"]


@rule("19.13")
@pytest.mark.parametrize("id_", ["20.1", "20.2", "20.3", "20.4"])
def test_the_standard_game_has_no_engineers(id_):
    counters = Catalog().scenario(id_).forces.counters.values()
    assert UnitType.ENGINEER not in {counter.kind.type for counter in counters}
