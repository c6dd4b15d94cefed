import pytest

from engine.events import Advanced, Fired, GunsDeclared, LossesTaken, Moved, Retreated
from tests.engine.harness import NATO, PACT, advanced, field


def assault(*units, orders="", dice=(), **how):
    war = field(*units, plan={"55": "assault"}, active="20g", **how)
    war.send(NATO, "auto everything")
    war.send(PACT, f"assault 4019 with 55; {orders}; end", dice)
    return war


def test_reaction_goes_when_it_pays_and_holds_the_hex():
    war = assault("35-3 4019 2", "35-1 4219 4", "35-hq 4419 1", "55-1 3919 4")
    assert [moved.units for moved in war.events(Moved)] == [("35-1",)]


def test_reaction_is_not_thrown_into_a_hex_that_will_fall():
    assert not assault("35-3 4019 1", "35-7 4219 1", "35-hq 4419 1", "55-1 3919 9").events(Moved)


def test_reaction_is_trimmed_to_the_stacking_limit_and_leaves_hqs_and_dummies():
    units = ("35-3 4019 8 used", "35-1 4219 4", "35-4 4219 0", "35-hq 4219 1", "55-1 3919 4")
    war = assault(*units, terrain={4019: "light woods"})
    assert [moved.units for moved in war.events(Moved)] == [("35-2",)]
    assert (war["35-1"].steps, war["35-hq"].hex) == (2, 4219)


def test_even_a_weak_gun_fires_when_no_other_attack_can_come():
    war = assault("35-3 4019 2", "35-hq 4619 1", "55-1 3919 9", "35-a1 4619 1")
    assert war.events(GunsDeclared)[0].guns == (("35-a1", 3919),)


def test_the_pact_calls_its_one_best_gun():
    units = ("55-1 3919 2", "20g-a1 3519 1", "20g-a4 3519 1", "20g-hq 3519 1", "35-3 4019 8")
    war = field(*units, active="35", points=(1, 0))
    war.send(NATO, "hasty 3919 with 35-3; end")
    assert war.events(GunsDeclared)[0].guns == (("20g-a4", 4019),)


def test_defensive_fire_goes_where_it_kills_most():
    war = assault("35-1 4019 3", "55-1 3919 4", "55-2 3918 4", terrain={3918: "town"})
    assert war.events(Fired)[0].hex == 3919


def test_a_stack_retreats_to_save_steps_but_holds_a_position_while_any_would_survive():
    units = ("35-3 4019 6", "55-1 3919 6")
    assert assault(*units).events(Retreated)
    assert not assault(*units, positions=[4019]).events(Retreated)
    assert assault("35-3 4019 2", "55-1 3919 7", positions=[4019]).events(Retreated)


def test_losses_are_the_most_steps_then_an_hq_or_what_the_firer_prefers():
    def lost(standing):
        units = ("35-1 4019 1", "35-3 4019 2", "35-hq 4019 1", "55-1 3919 2")
        war = field(*units, plan={"55": "assault"}, active="20g")
        war.send(NATO, "standing defend never; standing retreat never")
        war.send(PACT, f"{standing}; assault 4019 with 55; end")
        return [loss.unit for loss in war.events(LossesTaken)[0].losses]

    assert lost("") == ["35-3", "35-hq"]
    assert lost("standing kill armor first") == ["35-1"]


def test_the_strongest_unit_advances():
    war = assault("35-7 4019 1", "55-1 3919 3", "55-2 3918 6")
    assert [event.units for event in war.events(Advanced)] == [("55-2",)]


@pytest.mark.parametrize(("gas", "able"), [((), ("35-1",)), ([4419], ())])
def test_no_reaction_is_offered_that_gas_on_the_way_rules_out(gas, able):
    units = ("35-3 4019 2", "35-1 4419 6", "35-hq 4620 1", "55-1 3919 6")
    how = {"roads": [list(range(4019, 4519, 100))], "persistent_gas": gas}
    war = advanced(*units, plan={"55": "hasty"}, active="20g", **how)
    war.send(PACT, "hasty 4019 with 55; end")
    question = war.game.briefing(NATO).question
    assert (question.decision.topic, question.names) == ("react", able)
    assert war.text(question.offered) == ("react 35-1" if able else "react none")
