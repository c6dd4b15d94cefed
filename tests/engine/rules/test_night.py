"""What night does to command point costs (18)."""

import pytest

from engine.events import Paid
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, field


def spent(war):
    return sum(len(event.sources) for event in war.events(Paid))


@pytest.mark.rule("18.1")
@pytest.mark.parametrize(
    ("id_", "turns"),
    [
        ("20.1", [("06:00", False), ("08:00", False), ("10:00", False)]),
        ("20.4", [("18:00", True), ("00:00", True), ("06:00", False)]),
    ],
)
def test_a_scenario_starts_at_its_hour(id_, turns):
    assert [(turn.time, turn.night) for turn in Catalog().scenario(id_).turns[:3]] == turns


@pytest.mark.rule("18.2", "4.7")
@pytest.mark.parametrize(
    ("plot", "cost"), [("march", 1), ("hasty", 2), ("assault", 2), ("reserve", 2)]
)
def test_pact_plots_cost_one_more(plot, cost):
    for points in (cost - 1, cost):
        war = field("55-1 4010 9", phase="planning", night=True, points=(0, points))
        assert war.accepts(PACT, f"plan 55 {plot}") is (points == cost)


@pytest.mark.rule("18.2")
def test_sources_share_a_cost_and_regiments_left_out_stay_put():
    units = ("55-1 4010 9", "60-1 4011 9", "20g-fwd 4009 1")
    war = field(*units, phase="planning", night=True, points=(0, 1))
    war.send(PACT, "plan 55 assault")
    assert war.state.plan == {"55": "assault", "60": None}


@pytest.mark.rule("18.2")
def test_pact_independents_still_march_free():
    war = field("20g-a1 4010 1", active="20g", night=True)
    war.send(PACT, "march 20g-a1 to 4012")
    assert war["20g-a1"].hex == 4012


@pytest.mark.rule("18.3", "5.35", "4.7")
@pytest.mark.parametrize(
    ("order", "cost"),
    [
        ("march 35-1 to 4011", 1),
        ("march 35-1 to 4011; march 35-3 to 4009", 1),
        ("march 35-1 to 4011; march 35-2 to 4021", 2),
        ("march 12pz-a1 to 4026", 1),
        ("hasty with 35-1 35-3", 2),
        ("assault with 35-1 35-2", 4),
        ("transfer 35-3 into 36-5 steps 1", 2),
    ],
)
def test_natos_costs(order, cost):
    units = ("35-1 4010 2", "35-3 4010 2", "35-2 4020 2", "12pz-a1 4025 1")
    how = {"active": "35", "night": True, "also": ["36"]}
    assert not field(*units, points=(cost - 1, 0), **how).accepts(NATO, order)
    war = field(*units, points=(5, 0), **how)
    war.send(NATO, order)
    assert spent(war) == cost


@pytest.mark.rule("18.3")
def test_a_reserve_move_costs_two():
    war = field("35-1 4010 4", phase="reserve", first=NATO, night=True, points=(3, 0))
    war.send(NATO, "redeploy 35-1 to 4011")
    assert spent(war) == 2


@pytest.mark.rule("18.3", "5.33")
def test_a_reaction_costs_two():
    units = ("55-1 3919 9", "35-1 4019 2", "35-2 4021 2", "35-hq 4025 1")
    war = field(*units, active="20g", plan={"55": "hasty"}, night=True, points=(1, 0))
    war.send(PACT, "hasty 4019 with 55")
    war.send(NATO, "react 35-2")
    assert war.events(Paid) == [Paid(("35-hq", "offmap"))]
