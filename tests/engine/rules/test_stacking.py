"""Chapter 9."""

import pytest

from engine.events import Advanced, Fired
from engine.rules.stacking import unmasked_in
from tests.engine.harness import NATO, PACT, field, position

rule = pytest.mark.rule


def unmasked(*units):
    """Of a stack written "ID STEPS" from the top."""
    return unmasked_in(position(*(unit.replace(" ", " 4010 ") for unit in units)).stack(4010))


def order(war, hex_):
    return [unit.id for unit in war.state.stack(hex_)]


def last_fire(war, side):
    fired = [fired for fired in war.events(Fired) if fired.side is side][-1]
    return {shot.unit: shot.steps for shot in fired.shots}


@rule("9.1", "9.11")
def test_ten_steps_on_any_number_of_counters():
    there = [f"35-{number} 4012 1" for number in range(1, 8)]
    war = field(*there, "35-a1 4010 2", "35-hq 4010 1", "35-a2 4011 1", active="35")
    ten = "march 35-a1 35-hq to 4012"
    assert war.refused(NATO, f"{ten}; march 35-a2 to 4012").rule == "9.1"
    war.send(NATO, ten)
    assert len(order(war, 4012)) == 9


@rule("9.12")
def test_any_number_may_pass_but_the_limit_holds_after_each_move():
    war = field("35-3 4011 8", "35-1 4010 4", "35-7 4010 1", active="35")
    assert war.refused(NATO, "march 35-1 to 4011; march 35-3 to 4012").rule == "9.1"
    assert war.refused(NATO, "march 35-1 35-7 to 4012 dropoff 35-1 at 4011").rule == "9.1"
    assert war.refused(NATO, "march 35-1 to 4012 pickup 35-3 at 4011").rule == "9.1"
    war.send(NATO, "march 35-1 to 4012 via 4011")
    assert war["35-1"].hex == 4012


@rule("9.13", "9.23")
def test_a_retreat_may_overstack_and_masks_the_excess():
    war = field(
        *("55-1 2502 6", "35-3 2501 8", "35-1 2601 4", "55-2 2602 1"),
        plan={"55": "assault"},
        active="20g",
    )
    war.send(NATO, "standing retreat; standing defend never")
    war.send(PACT, "assault 2501 with 55; fire with 55-2; end", dice=[7, 1])
    assert unmasked_in(war.state.stack(2601)) == {"35-1": 4, "35-3": 6}


@rule("9.21")
def test_two_divisions_never_stack_by_choice_but_may_pass():
    war = field("55-1 4010 3", "39g-hq 4011 1", "8ga-a1 4013 1", plan={"55": "march"}, active="20g")
    assert war.refused(PACT, "march 55-1 to 4011").rule == "9.21"
    war.send(PACT, "march 55-1 to 4013 via 4011")
    assert order(war, 4013) == ["8ga-a1", "55-1"]


@rule("9.21")
@pytest.mark.parametrize(
    ("stack", "free"),
    [
        ("55-1 60-1 55-2", "55-1 55-2"),
        ("20dtb-1 20g-a1 8ga-a1 60-1 55-1", "20dtb-1 20g-a1 8ga-a1 60-1"),
        ("55-1 39g-a1 39dtb-1 112-1 20g-a1", "55-1 20g-a1"),
        ("39dtb-1 55-1", "39dtb-1"),
        ("8ga-a1 112-1 55-1", "8ga-a1 112-1"),
    ],
)
def test_one_regiment_of_one_division_is_unmasked(stack, free):
    assert list(unmasked(*(f"{id_} 1" for id_ in stack.split()))) == free.split()


@rule("9.22")
def test_one_nationality_is_unmasked():
    assert list(unmasked("35-1 1", "1/3-1 1", "36-1 1", "4cmbg-1 1")) == ["35-1", "36-1"]


@rule("9.23", "9.24")
def test_the_top_ten_steps_are_unmasked():
    assert unmasked("35-3 8", "35-1 4", "35-7 1") == {"35-3": 8, "35-1": 2}


@rule("9.24")
@pytest.mark.example("masking-after-retreat")
def test_the_tank_battalion_is_not_masked_by_its_own_division():
    assert unmasked("174-1 3", "57dtb-1 3", "60-1 3") == {"174-1": 3, "57dtb-1": 3}


@rule("9.2", "9.24")
def test_masked_units_neither_fire_nor_advance_and_the_owner_picks_the_top():
    plan = {"55": "assault", "60": "assault"}
    war = field("55-1 4010 5", "60-1 4010 5", "35-hq 4011 1", plan=plan, active="20g")
    attack = "assault 4011 with 55 60; top 60-1"
    assert war.refused(PACT, f"{attack}; fire with 55-1; end").rule == "11.25"
    assert war.refused(PACT, f"{attack}; advance 55-1; end").rule == "11.72"
    war.send(PACT, f"{attack}; advance all; end")
    assert last_fire(war, PACT) == {"60-1": 5}
    assert war.events(Advanced)[0].units == ("60-1",)


@rule("9.23", "9.24")
def test_an_overfull_stack_may_be_reordered_when_it_is_given_a_mission():
    war = field("35-3 4010 8", "35-1 4010 4", "20g-hq 4011 1", active="35", points=(1, 0))
    war.send(NATO, "assault 4011 with 35; top 35-1; end")
    assert last_fire(war, NATO) == {"35-1": 4, "35-3": 6}


@rule("9.24")
def test_a_stack_may_be_reordered_when_a_unit_arrives():
    war = field("1/3-1 4011 4", "35-3 4010 1", active="35")
    war.send(NATO, "march 35-3 to 4011; top 35-3; end")
    assert order(war, 4011) == ["35-3", "1/3-1"]


@rule("9.24")
def test_a_stack_may_be_reordered_when_one_of_its_units_marches_away():
    war = field("35-3 4010 1", "1/3-1 4010 4", "4cmbg-3 4010 1", active="35")
    war.send(NATO, "march 35-3 to 4011; top 4cmbg-3; end")
    assert order(war, 4010) == ["4cmbg-3", "1/3-1"]


@rule("9.24")
def test_a_stack_is_not_reordered_at_any_other_time():
    war = field("1/3-1 4011 4", "4cmbg-3 4011 1", "35-3 4010 1", active="35")
    war.send(NATO, "march 35-3 to 4012 via 4011; top 4cmbg-3; end")
    assert order(war, 4011) == ["1/3-1", "4cmbg-3"]


@rule("9.24")
def test_units_that_fired_stay_on_top():
    plan = {"55": "hasty", "60": "march"}
    war = field("55-1 4010 1", "60-1 4008 9", "36-1 4011 1", plan=plan, active="20g")
    war.send(NATO, "standing defend never; standing retreat never")
    war.send(PACT, "hasty 4011 with 55; march 60-1 to 4010; top 60-1; end")
    assert order(war, 4010) == ["55-1", "60-1"]
