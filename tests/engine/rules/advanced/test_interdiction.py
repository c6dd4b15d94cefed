"""Chapter 26."""

import pytest

from engine.events import Delayed, HeldUp, Interdicted, InterdictionLifted, Retreated
from tests.engine.harness import NATO, PACT
from tests.engine.rules.advanced.marching import (
    advanced,
    nato,
    pact,
    path,
    play_until,
    seen_by,
    spent,
)

rule = pytest.mark.rule
GUNS = ("20g-hq 3510 1", "20g-a1 3515 3", "20g-a2 3515 1")


def values(war):
    return {each.hex: each.value for each in war.state.markers.interdictions}


@rule("26.1")
def test_guns_interdict_once_and_are_fired():
    war = pact(*GUNS)
    war.send(PACT, "interdict 4019 with 20g-a1")
    assert (war["20g-a1"].fired, war["20g-a2"].fired) == (True, False)
    assert "Fired" in war.refused(PACT, "interdict 4020 with 20g-a1").reason


@rule("26.1")
@pytest.mark.parametrize(
    "order",
    [
        "interdict 5019 with 20g-a1",
        "interdict 3516 with 20g-a1",
        "interdict 4019 with 39g-a1",
        "interdict 4019 with 20g-a3",
        "interdict 4019 with 55-1",
        "march 55-1; interdict 4019 with 20g-a1",
    ],
)
def test_only_guns_that_could_strike_interdict(order):
    others = ("39g-a1 3615 1", "20g-a3 4030 1", "55-1 3715 3")
    war = pact(*GUNS, *others)
    assert war.accepts(PACT, "interdict 4019 with 20g-a1")
    war.refused(PACT, order)


@rule("26.2")
@pytest.mark.parametrize(
    ("active", "gun", "steps", "value"),
    [
        ("35", "35-a1", 1, 0),
        ("35", "35-a1", 3, 1),
        ("35", "35-a1", 4, 2),
        ("1/3", "3m-a1", 1, 1),
        ("1/3", "3m-a1", 3, 4),
        ("1/3", "3m-a1", 4, 5),
    ],
)
def test_the_value_is_a_quarter_or_for_americans_half_and_at_most_five(active, gun, steps, value):
    war = nato(f"{active}-hq 3514 1", f"{gun} 3515 {steps}", active=active)
    war.send(NATO, f"interdict 4019 with {gun}")
    assert values(war) == {4019: value}


@rule("26.2")
def test_guns_add_up_and_a_hex_struck_twice_keeps_the_higher_value():
    war = pact(*GUNS, "20g-a3 3515 1")
    war.send(PACT, "interdict 4019 with 20g-a1 20g-a2; interdict 4019 with 20g-a3")
    assert values(war) == {4019: 4}


@rule("26.2")
def test_the_enemy_learns_the_value_only_by_paying_it():
    wars = [pact("20g-hq 3510 1", f"20g-a1 3515 {steps}", "35-1 4019 2") for steps in (1, 3)]
    for war in wars:
        war.send(PACT, "interdict 4019 with 20g-a1; end")
    assert seen_by(wars[0], NATO) == seen_by(wars[1], NATO)
    assert war.events(Interdicted, NATO)[0].value is None
    assert all(war.accepts(NATO, "activate 35; march 35-1 to 4025") for war in wars)
    war.send(NATO, "activate 35; march 35-1 to 4020")
    assert war.events(Delayed, NATO)[0].value == 3
    assert war.game.view(NATO).markers.interdictions[0].value == 3


@rule("26.3")
@pytest.mark.parametrize(
    ("roll", "extra"), list(enumerate([0, 0, 1, 1, 2, 2, 3, 3, 4, 5], start=1))
)
def test_leaving_costs_the_value_and_the_hit_modifier(roll, extra):
    war = nato("35-1 4019 2", interdicted={4019: 2})
    war.send(NATO, "march 35-1 to 4020", dice=[roll])
    assert spent(war) == 1 + extra


@rule("26.3")
def test_each_stack_rolls_for_itself_and_entering_is_free():
    war = nato("35-1 4018 2", "35-2 4019 2", "35-3 4017 1", interdicted={4019: 2})
    war.send(NATO, "march 35-1 to 4020 via 4019; march 35-2 to 4020", dice=[9, 3])
    war.send(NATO, "march 35-3 to 4019")
    assert [(d.units, d.points) for d in war.events(Delayed)] == [(("35-1",), 4), (("35-2",), 1)]


@rule("26.3")
def test_a_route_goes_round_interdiction_if_it_can():
    war = nato("35-1 4018 2", interdicted={4019: 2})
    war.send(NATO, "march 35-1 to 4020")
    assert 4019 not in path(war)
    assert war["35-1"].hex == 4020


@rule("26.4")
@pytest.mark.parametrize(
    ("start", "value", "end"), [(4018, 5, 4019), (4018, 3, 4021), (4019, 5, 4020)]
)
def test_a_stack_goes_as_far_as_it_can_pay_but_always_one_hex(start, value, end):
    war = nato(f"35-1 {start} 2", interdicted={4019: value})
    war.send(NATO, "march 35-1 to 4023 via 4019 4020 4021 4022", dice=[6 if start == 4018 else 10])
    assert (war["35-1"].hex, war["35-1"].used) == (end, True)
    assert war.events(HeldUp, PACT) == [HeldUp(NATO, ("35-1",), end, "interdiction")]


@rule("26.4")
@pytest.mark.parametrize(
    ("how", "order"),
    [
        ({"active": "35"}, "assault with 35-1; move 35-1 to 4021 via 4019 4020"),
        ({"phase": "reserve", "first": NATO}, "redeploy 35-1 to 4021 via 4019 4020"),
        ({"active": "35"}, "march 35-1 to 4021 via 4019 4020 pickup 35-2 at 4020"),
        ({"active": "35", "exits": [4019]}, "march 35-1 to 4019 exit"),
    ],
)
def test_every_kind_of_move_is_held_up(how, order):
    units = ("35-1 4018 2", "35-2 4020 2")
    war = advanced(*units, points=(4, 0), interdicted={4019: 5}, laid_by=PACT, **how)
    war.send(NATO, order)
    assert (war["35-1"].hex, war["35-2"].hex) == (4019, 4020)


def reaction(start, roll, interdicted):
    units = ("55-1 4018 1", "35-3 4019 4", f"35-1 {start} 2")
    war = pact(*units, how="assault", points=(1, 0), interdicted=interdicted, laid_by=PACT)
    war.send(NATO, "standing react ask; standing defend never; standing retreat ask")
    war.send(PACT, "assault 4019 with 55")
    war.send(NATO, "react 35-1 to 4019", dice=[roll, 10])
    return war


@rule("26.4")
def test_a_reaction_that_cannot_pay_stays_put_and_does_not_bar_retreat():
    war = reaction(4022, 5, {4022: 1, 4021: 1})
    assert (war["35-1"].hex, war["35-1"].used, war["35-3"].used) == (4022, True, False)
    assert war.asked == (NATO, "retreat")
    assert [delay.hex for delay in war.events(Delayed)] == [4022]  # it never saw the next


@rule("26.3")
def test_a_reaction_that_can_pay_arrives():
    war = reaction(4021, 5, {4021: 1})
    assert (path(war), spent(war)) == ([4020, 4019], 3)


@rule("26.3")
def test_retreat_advance_and_flight_pay_nothing():
    war = pact("55-1 4018 2", "35-3 4019 4", how="assault", interdicted={4019: 5}, laid_by=PACT)
    war.send(NATO, "standing defend never; standing retreat")
    war.send(PACT, "assault 4019 with 55; advance none")
    assert war.events(Retreated)
    advance = pact("55-1 4018 9", "35-3 4019 1", how="assault", interdicted={4018: 5})
    advance.send(PACT, "assault 4019 with 55")
    assert advance["55-1"].hex == 4019
    flight = nato("26ll-hq 4019 1", active="26ll", interdicted={4019: 5}, transport=(4, 0))
    flight.send(NATO, "fly 26ll-hq to 5019")
    assert not any(each.events(Delayed) for each in (war, advance, flight))


@rule("26.5")
def test_no_interdiction_of_friends_and_it_lifts_when_they_enter():
    war = pact(*GUNS, "55-1 4018 3")
    assert war.refused(PACT, "interdict 4018 with 20g-a1").rule == "26.5"
    war.send(PACT, "interdict 4019 with 20g-a1; march 55-1 to 4020 via 4019")
    assert (values(war), spent(war)) == ({}, 2)
    assert war.events(InterdictionLifted, NATO) == [InterdictionLifted(PACT, 4019)]


@rule("26.5")
def test_an_advance_lifts_it_too():
    war = pact("55-1 4018 9", "35-3 4019 1", how="assault", interdicted={4019: 5}, laid_by=PACT)
    war.send(PACT, "assault 4019 with 55")
    assert (war["55-1"].hex, values(war)) == (4019, {})


@rule("26.6")
def test_it_lasts_until_bookkeeping():
    war = nato("35-1 4030 2", interdicted={4019: 2})
    play_until(war, "redeploy")
    assert values(war) == {4019: 2}
    play_until(war)
    assert values(war) == {}
