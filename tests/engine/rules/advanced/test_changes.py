"""What the Advanced Game adds to the components and the sequences (21)."""

import pytest

from engine import events
from engine.events import InitiativeWon
from engine.markers import Marks
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, advanced, field
from tests.engine.rules.advanced.sky import hangar, next_turn, pact_turn


def story(war, *kinds):
    names = (str(getattr(event, "fire", type(event).__name__)) for event in war.events())
    return [name for name in names if name in kinds]


@pytest.mark.rule("21.1")
def test_only_an_advanced_scenario_has_the_new_counters():
    full, standard = (Catalog().scenario(id_).forces for id_ in ("31.6", "31.6-standard"))
    assert set(full.helicopters) == {"ah64", "mi24"}
    assert not standard.helicopters
    assert not standard.aircraft
    for type_ in full.helicopters.values():
        assert [str(profile.mode) for profile in type_.profiles] == ["gunnery", "standoff"]
    for type_ in full.aircraft.values():
        assert {"high", "low"} == {p.altitude for p in type_.profiles if p.mode == "bombing"}


@pytest.mark.rule("21.1")
@pytest.mark.parametrize("line", ["strike 4019 with 20g-a1", "standing jam ask"])
def test_a_standard_game_refuses_advanced_orders(line):
    war = field("35-1 4019 2", "20g-a1 3619 2", "20g-hq 3619 1", active="20g")
    with pytest.raises(AssertionError, match="Advanced"):
        war.send(PACT, line)


@pytest.mark.rule("21.2")
def test_an_activation_is_jammed_then_strikes_then_moves():
    units = ("35-1 4019 2", "35-hq 4519 1", "55-1 3719 5", "20g-a1 3519 2", "20g-hq 3519 1")
    war = advanced(*units, ew=["35-hq"], plan={"55": "march"})
    war.send(PACT, "activate 20g; strike 4019 with 20g-a1; march 55 to 3718; end")
    steps = ["Activated", "ManeuverJammed", "strike", "Moved"]
    assert story(war, *steps) == steps
    assert war.asked == (NATO, "activate")


@pytest.mark.rule("21.2")
def test_no_strike_follows_a_mission():
    war = pact_turn("35-1 4019 2", "55-1 3719 5", "20g-a1 3519 2", "20g-hq 3519 1", how="march")
    assert war.refused(PACT, "march 55 to 3718; strike 4019 with 20g-a1").rule == "21.2"


@pytest.mark.rule("21.2")
@pytest.mark.parametrize(("roll", "first"), [(3, PACT), (4, NATO)])
def test_engineers_work_after_the_reserves_with_a_new_roll_for_initiative(roll, first):
    war = advanced("35-e1 4519 1", "20g-e1 3019 1", "35-hq 4519 1 used", "20g-hq 3019 1 used")
    for side in (NATO, PACT):
        war.send(side, "standing redeploy never; standing engineer ask")
    war.send(PACT, "pass")
    war.send(NATO, "pass", dice=[5, roll])
    assert [(e.phase, e.roll) for e in war.events(InitiativeWon)] == [
        ("reserve", 5),
        ("engineering", roll),
    ]
    assert war.asked == (first, "engineer")
    war.send(first, "engineer none")
    assert war.asked == (first.enemy, "engineer")


@pytest.mark.rule("21.2")
def test_bookkeeping_clears_the_turns_markers():
    war = pact_turn(
        "35-1 4019 2",
        "55-1 3019 5",
        marks={"55-1": {"jammed": 1, "disrupted": True}},
        flights={"mi24-1": 1},
        gas=[5019],
        persistent_gas=[5025],
        interdicted={4519: 2},
    )
    war.send(PACT, "strike 4019 with mi24-1")
    next_turn(war)
    assert war["55-1"].marks == Marks()
    assert [zone.hex for zone in war.state.markers.gas] == [5025]
    assert war.state.markers.interdictions == []
    assert hangar(war) == {"mi24-1": (1, True)}


@pytest.mark.rule("21.3")
def test_the_steps_of_an_attack_with_everything_in_it():
    war = pact_turn(
        *("1/3-1 4019 4", "1/3-hq 4519 1", "3m-a1 4519 1", "1/3-5 4219 1"),
        *("55-1 3819 9", "20g-a1 3519 2", "20g-hq 3519 1"),
        ew=["20g-hq"],
        flights={"mi24-1": 2, "ah64-1": 1},
    )
    war.send(PACT, "assault 4019 with 55; move 55 to 3919; jam; support all; heli; advance 55-1")
    assert war.asked == (NATO, "react")
    war.send(NATO, "react none; cover standoff at 3918; guns 3m-a1; retreat", dice=[1, 5, 1])
    steps = [
        *("AttackOpened", "Moved", "CombatJammed", "Launched", "AntiAircraftFired"),
        *("GunsDeclared", "GunsDeclared", "defensive", "Launched", "AntiAircraftFired"),
        *("offensive", "Retreated", "Advanced"),
    ]
    assert story(war, *steps) == steps
    assert [event.side for event in war.events(events.Launched)] == [NATO, PACT]
    assert war.state.markers.sorties == []
