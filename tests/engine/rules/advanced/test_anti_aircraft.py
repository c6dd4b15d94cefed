"""SAM and flak (24)."""

import pytest

from engine.events import AirCalled, AnsweredFor, AntiAircraftFired, TurnedBack, WrittenOff
from tests.engine.harness import NATO, PACT
from tests.engine.rules.advanced.sky import fired, hangar, last, nato_turn, next_turn, pact_turn
from tests.engine.rules.combat import strengths

HIND = "strike 4019 with mi24-1; heli gunnery"
BOTH = "strike 4019 air with ah64-1; heli standoff at "
ALL_READY = {"mi24-1": 4, "mi24-2": 1, "mi24-3": 1}


def hinds(*units, flights=None, nato=None, **position):
    war = pact_turn(*units, flights=flights or {"mi24-1": 4}, **position)
    war.send(NATO, nato) if nato else None
    return war


def bombers(*units, **position):
    return pact_turn("35-1 4019 3", *units, stocks={"air:su": 3}, **position)


def joint(*units, station=4019, pact="standing flak ask"):
    """Three A-10 steps over 4019, and two AH-64 steps."""
    war = nato_turn(*units, flights={"ah64-1": 2}, stocks={"air:us": 1})
    war.send(PACT, pact) if pact else None
    war.send(NATO, BOTH + str(station))
    return war


def volleys(war, seen_by=None):
    return [(each.target, each.strength) for each in war.events(AntiAircraftFired, seen_by)]


def airlift(*units, **position):
    return nato_turn(
        "26ll-1 4519 3", "26ll-hq 4520 1", *units, active="26ll", transport=(4, 0), **position
    )


@pytest.mark.rule("24.11", "24.12")
@pytest.mark.parametrize(("altitude", "sam", "strength"), [("high", True, 4), ("low", False, 1)])
def test_high_aircraft_meet_the_scenarios_sams_and_low_ones_flak(altitude, sam, strength):
    war = bombers(sam=(4, 2))
    war.send(PACT, f"strike 4019 air; air {altitude} bombing", dice=[5, 10 - strength])
    (shot,) = war.events(AntiAircraftFired, PACT)
    assert (shot.side, shot.sam, shot.strength, shot.aborted) == (NATO, sam, strength, 1)


@pytest.mark.rule("24.12")
def test_sams_reach_where_no_unit_is_near():
    war = bombers(sam=(4, 2))
    war.send(PACT, "strike 4019 air; air high standoff at 4022")
    assert volleys(war) == [("air", 4)]


@pytest.mark.rule("24.13")
@pytest.mark.parametrize(
    ("units", "strength"),
    [
        (("35-1 4019 2",), 0),
        (("35-1 4019 0",), 0),
        (("35-1 4019 2", "35-a1 4021 1"), 1),
        (("35-1 4019 2", "35-a1 4022 1"), 0),
        (("35-1 4019 5", "35-hq 4020 1"), 2),
        (("35-1 4019 1", "12pz-hq 4020 1"), 2),
    ],
)
def test_natos_flak_within_two_hexes_is_summed_and_rounded_down(units, strength):
    war = hinds(*units)
    war.send(PACT, HIND)
    assert volleys(war, PACT) == [("mi24-1", strength)]


@pytest.mark.rule("24.13")
def test_a_pact_step_is_worth_a_half_and_each_of_its_hqs_two():
    war = nato_turn("55-1 4019 5", "20g-hq 4020 1", "20g-fwd 4021 1", flights={"ah64-1": 1})
    war.send(NATO, "strike 4019 with ah64-1; heli gunnery at 4019")
    assert volleys(war) == [("ah64-1", 6)]


@pytest.mark.rule("24.13", "25.63")
def test_disrupted_units_alone_do_not_even_roll():
    war = hinds("35-1 4019 3", marks={"35-1": {"disrupted": True}}, nato="standing flak ask")
    war.send(PACT, HIND)
    assert (volleys(war), war.asked) == ([], (PACT, "mission"))


@pytest.mark.rule("24.13")
@pytest.mark.parametrize(
    ("order", "strength"), [("flak 1", 1), ("flak max 9", 3), ("flak none", 0)]
)
def test_a_player_may_claim_less_than_he_has_but_not_more(order, strength):
    war = hinds("35-3 4019 9", nato="standing flak ask")
    war.send(PACT, HIND)
    assert war.refused(NATO, "flak 4").rule == "24.13"
    war.send(NATO, order)
    assert volleys(war, PACT) == [("mi24-1", strength)]


@pytest.mark.parametrize(
    ("standing", "strength"),
    [("flak max 2", 2), ("flak never", 0), ("flak ask; standing flak 5", 3)],
)
def test_standing_flak_orders_never_make_the_game_pause_over_a_secret(standing, strength):
    war = hinds("35-3 4019 9", nato=f"standing {standing}")
    war.send(PACT, HIND)
    assert volleys(war) == [("mi24-1", strength)]
    assert not [each for each in war.events(AnsweredFor, PACT) if each.side is NATO]


@pytest.mark.rule("24.14")
def test_an_airlift_meets_flak_where_it_starts_and_where_it_lands():
    war = airlift("55-1 4719 2", "57-1 3819 4")
    war.send(NATO, "fly 26ll-1 to 4019")
    assert [(e.hex, e.strength) for e in war.events(AntiAircraftFired)] == [(4519, 1), (4019, 2)]


@pytest.mark.rule("24.15")
def test_flak_may_be_split_between_an_air_unit_and_a_helicopter():
    war = joint("55-1 4019 6")
    assert war.refused(PACT, "flak 2 on air; flak 2 on ah64-1").rule == "24.13"
    war.send(PACT, "flak 2 on air; flak 1 on ah64-1")
    assert volleys(war, NATO) == [("air", 2), ("ah64-1", 1)]


@pytest.mark.rule("24.15")
def test_an_hq_is_one_step_whose_flak_cannot_be_divided():
    split = "flak 1 on air; flak 1 on ah64-1"
    assert joint("20g-hq 4019 1").refused(PACT, split).rule == "24.15"
    assert not joint("20g-hq 4019 1", "55-1 4019 1").accepts(PACT, split)
    war = joint("20g-hq 4019 1", "55-1 4019 2")
    assert war.accepts(PACT, "flak 1 on air; flak 2 on ah64-1")
    assert war.accepts(PACT, "flak 2 on air; flak 1 on ah64-1")


@pytest.mark.rule("24.15")
def test_by_default_all_flak_goes_at_the_larger_unit():
    assert volleys(joint("55-1 4019 7", pact=None)) == [("air", 3)]


@pytest.mark.rule("24.13", "24.15")
@pytest.mark.parametrize(("steps", "strength"), [(0, 0), (1, 0), (4, 2)])
def test_flak_that_reaches_only_the_second_target_fires_at_it_however_weak(steps, strength):
    war = joint("55-1 4019 2", f"57-1 4023 {steps}", station=4022, pact=None)
    assert [target for target, _ in volleys(war)] == ["air", "ah64-1"]
    assert volleys(war)[1] == ("ah64-1", strength)


@pytest.mark.rule("24.21", "24.22", "24.24", "24.4")
@pytest.mark.parametrize(
    ("modified", "aborted", "checked"),
    [
        (9, 0, 0),
        (10, 1, 0),
        (11, 1, 1),
        *((n, 2, 1) for n in range(12, 16)),
        (16, 3, 1),
        (17, 3, 1),
    ],
)
def test_the_anti_aircraft_table(modified, aborted, checked):
    war = bombers(sam=(7, 0))
    war.send(PACT, "strike 4019 air", dice=[1, modified - 7, 1])
    shot = last(war, AntiAircraftFired)
    assert (shot.aborted, shot.hit_check is not None) == (aborted, checked)
    assert fired(war, "strike")[0].shots[0].steps == 4 - aborted


@pytest.mark.rule("24.4")
@pytest.mark.parametrize("altitude", ["high", "low"])
def test_night_takes_one_off(altitude):
    war = bombers(sam=(1, 0), night=True)
    war.send(PACT, f"strike 4019 air; air {altitude} bombing", dice=[5, 10])
    shot = last(war, AntiAircraftFired)
    assert (shot.aborted, shot.hit_check) == (1, None)


@pytest.mark.rule("24.22", "24.24")
def test_aborted_helicopter_steps_do_not_fire_and_are_not_lost():
    war = hinds("35-1 4019 1")
    war.send(PACT, "standing abort ask; " + HIND, dice=[10])
    assert strengths(fired(war, "strike")[0]) == {"mi24-1": 9}
    assert hangar(war) == {"mi24-1": (4, False)}


@pytest.mark.rule("24.22", "24.24")
def test_a_unit_that_is_all_aborted_leaves_no_fire():
    war = hinds("35-3 4019 9", flights={"mi24-1": 1})
    war.send(PACT, HIND, dice=[10, 1])
    assert (fired(war, "strike"), hangar(war)) == ([], {"mi24-1": (1, False)})


@pytest.mark.rule("24.22")
@pytest.mark.parametrize(
    ("before", "answer", "lost"),
    [
        ("", None, False),
        ("standing abort lose; ", None, True),
        ("standing abort ask; ", "abort all", False),
        ("standing abort ask; ", "abort lose", True),
    ],
)
def test_with_no_counter_free_the_unit_turns_back_or_the_steps_are_lost(before, answer, lost):
    war = hinds("35-1 4019 1", flights=ALL_READY)
    war.send(PACT, before + HIND, dice=[10])
    if answer:
        assert war.asked == (PACT, "abort")
        war.send(PACT, answer)
    assert [each.total for each in fired(war, "strike")] == [9] * lost
    assert hangar(war)["mi24-1"] == (4 - lost, False)
    assert sum(war.state.tracks.helicopters_lost.values()) == lost
    assert len(war.events(WrittenOff if lost else TurnedBack, NATO)) == 1


@pytest.mark.rule("24.22")
def test_a_counter_that_is_rearming_takes_the_aborted_steps():
    war = hinds("35-1 4019 1", "35-2 5019 1", flights=ALL_READY)
    war.send(PACT, "strike 5019 with mi24-2")
    war.send(PACT, HIND, dice=[10])
    assert fired(war, "strike")[-1].total == 9


def test_a_covering_helicopters_abort_is_asked_in_the_enemys_move():
    war = pact_turn("35-1 4019 4", "55-1 3919 6", flights={"pah1-1": 3, "pah1-2": 1})
    war.send(NATO, "standing cover gunnery at 4019; standing abort ask")
    war.send(PACT, "assault 4019 with 55; flak ask")
    assert war.asked == (PACT, "flak")
    war.send(PACT, "flak 2", dice=[8])
    assert war.asked == (NATO, "abort")
    war.send(NATO, "abort lose; defend pah1-1")
    assert strengths(fired(war, "defensive")[0]) == {"pah1-1": 4}


@pytest.mark.rule("24.22", "24.23")
def test_aborted_airmobile_steps_stay_behind_and_a_dead_one_costs_transport():
    war = airlift("57-1 3819 4")
    war.send(NATO, "fly 26ll-1 to 4019", dice=[10, 2])
    left = {u.hex: u.steps for u in war.state.on_map(NATO) if not u.kind.hq}
    assert left == {4019: 1, 4519: 1}
    assert war.state.tracks.transport(war.state.game_turn, NATO) == 3


@pytest.mark.rule("24.23", "24.24", "24.4")
@pytest.mark.parametrize(("check", "killed"), [(4, 0), (5, 0), (6, 1)])
def test_a_hit_check_above_the_defense_kills_one_of_the_aborted_steps(check, killed):
    war = hinds("35-3 4019 6")
    war.send(PACT, HIND, dice=[10, check])
    assert last(war, AntiAircraftFired).hit_check == (check, 5)
    assert fired(war, "strike")[0].shots[0].steps == 2
    assert hangar(war) == {"mi24-1": (4 - killed, False)}
    assert war.state.tracks.helicopters_lost.get("mi24", 0) == killed
    assert war.state.tracks.air_hits == {}


@pytest.mark.rule("24.23", "24.31", "24.32", "24.33", "25.33", "25.38")
def test_air_hits_start_at_nothing_add_up_and_come_off_every_later_call():
    war = bombers("35-2 5019 3", sam=(6, 0))
    assert war.game.view(NATO).tracks.air_hits == {}
    war.send(PACT, "strike 4019 air", dice=[6, 5, 10])
    war.send(PACT, "strike 5019 air; air low bombing", dice=[6, 10, 10])
    assert war.game.view(NATO).tracks.air_hits == {PACT: 2}
    next_turn(war)
    war.send(PACT, "activate 20g; strike 5019 air", dice=[6])
    calls = [(call.aircraft, call.steps) for call in war.events(AirCalled)]
    assert calls == [("su17", 6), ("su25", 4), ("su24", 4)]
