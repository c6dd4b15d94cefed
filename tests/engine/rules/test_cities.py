"""Chapter 15. Control at the start (15.1) is tested with the scenarios."""

import pytest

from engine.events import CityTaken, Retreated
from tests.engine.harness import NATO, PACT, field

rule = pytest.mark.rule
CITY = {4011: "city", 4012: "city"}


def pact(mission, *units, **how):
    return field(*units, plan={"55": mission}, active="20g", terrain=CITY, **how)


@rule("15", "15.2")
def test_the_pact_moves_only_through_its_own_cities():
    war = pact("march", "55-1 4010 5", pact_cities=[4011])
    assert war.refused(PACT, "march 55-1 to 4012").rule == "15.2"
    assert war.refused(PACT, "march 55-1 to 4013 via 4012").rule == "15.2"
    assert war.accepts(PACT, "march 55-1 to 4111 via 4011")


@rule("15.2")
def test_a_move_into_a_closed_city_is_told_why_not():
    war = pact("hasty", "55-1 4010 5")
    assert war.refused(PACT, "hasty with 55; move 55-1 into Stadt").rule == "15.2"


@rule("15.2")
@pytest.mark.parametrize("mission", ["hasty", "assault"])
@pytest.mark.parametrize(("roll", "taken"), [(4, False), (5, True)])
def test_an_empty_city_hex_needs_one_hit(mission, roll, taken):
    war = pact(mission, "55-1 4010 1")
    war.send(PACT, f"{mission} 4011 with 55; advance 55-1; end", dice=[roll])
    assert war["55-1"].hex == (4011 if taken else 4010)
    assert war.state.markers.pact_cities == ({4011} if taken else set())


@rule("15.2")
@pytest.mark.parametrize("line", ["advance none", "fire none"])
def test_a_city_falls_only_to_fire_and_an_advance(line):
    war = pact("assault", "55-1 4010 9")
    war.send(PACT, f"assault 4011 with 55; {line}; end")
    assert not war.state.markers.pact_cities


@rule("15.2")
@pytest.mark.parametrize(("answer", "taken"), [("retreat", True), ("retreat never", False)])
def test_a_hit_absorbed_by_retreat_counts_but_the_hex_must_be_empty(answer, taken):
    war = pact("assault", "55-1 4010 2", "35-3 4011 1")
    war.send(NATO, f"standing {answer}; standing defend never")
    war.send(PACT, "assault 4011 with 55; end")
    assert war["35-3"].steps == 1
    assert war.events(CityTaken) == [CityTaken(PACT, 4011)] * taken


@rule("15.2")
def test_any_brigade_may_react_into_an_empty_city():
    war = pact("assault", "55-1 4010 2", "36-1 4013 4", points=(1, 0))
    war.send(PACT, "assault 4011 with 55; end")
    war.send(NATO, "react 36-1")
    assert war["36-1"].hex == 4011
    assert not war.state.markers.pact_cities


@rule("15.2")
def test_a_city_of_the_pacts_own_is_no_objective():
    war = pact("assault", "55-1 4010 2", pact_cities=[4011])
    assert war.refused(PACT, "assault 4011 with 55; end").rule == "10.1"


@rule("15", "15.3")
def test_nato_takes_back_each_hex_that_it_passes():
    war = field("35-1 4010 2", active="35", terrain=CITY, pact_cities=CITY)
    war.send(NATO, "march 35-1 to 4111 via 4011; end")
    assert war.state.markers.pact_cities == {4012}


@rule("15.3")
def test_nato_takes_a_hex_back_by_retreating_into_it():
    war = pact("assault", "55-1 4009 2", "35-3 4010 4", pact_cities=CITY)
    war.send(NATO, "standing retreat to 4011; standing defend never")
    war.send(PACT, "assault 4010 with 55; end")
    assert war.state.markers.pact_cities == {4012}


@rule("15")
def test_the_pact_does_not_retreat_into_natos_city():
    war = field(
        "35-1 2502 2",
        "55-1 2501 9",
        active="35",
        points=(1, 0),
        terrain={2601: "city", 2602: "city"},
    )
    war.send(PACT, "standing retreat; standing defend never")
    war.send(NATO, "assault 2501 with 35; end")
    assert not war.events(Retreated)
    assert war["55-1"].steps == 8
