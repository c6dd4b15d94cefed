"""Helicopter units (23)."""

from dataclasses import replace

import pytest

from engine.events import AntiAircraftFired, Regrouped, Retreated
from tests.engine.harness import NATO, PACT, War, advanced_position, scenario_war
from tests.engine.rules.advanced.sky import (
    fired,
    hangar,
    last,
    nato_turn,
    next_turn,
    pact_turn,
    sorties,
)
from tests.engine.rules.combat import strengths

HINDS = {"mi24-1": 3, "mi24-2": 2}
ASSAULT = "assault 4019 with 55; "


def battle(*more, flights=HINDS, nato=None, **position):
    war = pact_turn("1/3-1 4019 4", "55-1 3919 6", *more, flights=flights, **position)
    war.send(NATO, nato) if nato else None
    return war


def defence(*more, **position):
    """NATO is asked for cover against attackers in 3919 and 4119."""
    flights = {"ah64-1": 3, "ah64-2": 1, "pah1-1": 2}
    war = battle("55-2 4119 3", *more, flights=flights, nato="standing cover ask", **position)
    war.send(PACT, ASSAULT + "fire none")
    assert war.asked == (NATO, "cover")
    return war


@pytest.mark.rule("23.11")
def test_a_scenarios_steps_start_ready_with_a_counter_spare_and_unseen_by_the_enemy():
    war = scenario_war("31.1")
    for type_, steps in war.scenario.turns[0].helicopters.items():
        *loaded, spare = war.scenario.forces.helicopters[type_].counters
        assert sum(hangar(war)[id_][0] for id_ in loaded) == steps
        assert spare not in hangar(war)
    assert all(ready for _, ready in hangar(war).values())
    assert {(f.side, f.steps is None) for f in war.game.view(NATO).flights} == {
        (NATO, False),
        (PACT, True),
    }


@pytest.mark.rule("23.11")
def test_later_steps_leave_spare_the_counter_that_was_spare():
    state = advanced_position("35-1 4019 1", flights={"pah1-2": 2})
    first, second, third = state.scenario.turns
    turns = (first, replace(second, helicopters={"pah1": 3}), third)
    state.scenario = replace(state.scenario, turns=turns)
    next_turn(war := War(state))
    assert hangar(war) == {"pah1-2": (5, True)}


@pytest.mark.rule("23.12", "23.13", "23.34")
def test_a_helicopter_flies_once_and_is_ready_again_after_bookkeeping():
    war = battle()
    war.send(PACT, "strike 4019 with mi24-1")
    assert hangar(war) == {"mi24-1": (3, False), "mi24-2": (2, True)}
    assert war.state.markers.sorties == []
    assert war.refused(PACT, ASSAULT + "heli mi24-1").rule == "23.13"
    next_turn(war)
    assert hangar(war)["mi24-1"] == (3, True)


@pytest.mark.rule("23.14")
def test_steps_move_freely_and_secretly_within_a_box():
    war = battle()
    war.send(PACT, "form mi24-1 steps 1; form mi24-3 steps 2")
    assert sum(steps for steps, _ in hangar(war).values()) == 5
    assert hangar(war)["mi24-3"] == (2, True)
    assert war.events(Regrouped, PACT)
    assert not war.events(Regrouped, NATO)


@pytest.mark.rule("23.14")
def test_steps_pass_neither_between_boxes_nor_between_types():
    war = nato_turn("55-1 4019 1", flights={"ah64-1": 1, "ah64-2": 2, "pah1-1": 4})
    assert war.refused(NATO, "form ah64-1 steps 4").rule == "23.14"
    war.send(NATO, "strike 4019 with ah64-1")
    assert war.refused(NATO, "form ah64-2 steps 3").rule == "23.14"
    assert war.refused(NATO, "form ah64-1 steps 2").rule == "23.14"


@pytest.mark.rule("23.14")
def test_regrouping_sent_out_of_turn_is_in_time_for_the_defence():
    war = battle(flights={"ah64-1": 1, "ah64-2": 2})
    war.send(NATO, "form ah64-2 steps 3; standing cover ah64-2")
    war.send(PACT, ASSAULT)
    assert sorties(war)[0].steps == 3


@pytest.mark.rule("23.21", "23.23")
def test_one_counter_flies_in_a_step_with_any_number_of_steps():
    war = battle()
    war.send(PACT, ASSAULT + "heli mi24-2 steps 5")
    assert [(sortie.unit, sortie.steps) for sortie in sorties(war, NATO)] == [("mi24-2", 5)]
    war = battle()
    war.send(PACT, ASSAULT + "heli mi24-1; heli mi24-2")
    assert [sortie.unit for sortie in sorties(war)] == ["mi24-1"]


@pytest.mark.rule("23.22")
def test_the_pact_never_covers():
    war = nato_turn("1/3-1 3919 4", "55-1 4019 6", flights=HINDS)
    war.send(PACT, "standing cover ask")
    war.send(NATO, "assault 4019 with 1/3-1")
    assert (war.asked, sorties(war)) == ((NATO, "mission"), [])


@pytest.mark.rule("23.22", "23.23")
def test_with_no_objective_neither_side_has_a_helicopter():
    war = battle(flights=HINDS | {"ah64-1": 3}, nato="standing cover")
    assert not war.accepts(PACT, "assault with 55; heli")
    war.send(PACT, "assault with 55; move 55 to 3918")
    assert fired(war, "defensive")
    assert sorties(war) == []


@pytest.mark.rule("23.24")
def test_natos_helicopters_fly_for_their_own_nation():
    war = nato_turn(
        "1/3-1 3919 4", "35-1 3918 2", "55-1 4019 6", flights={"pah1-1": 2, "ah64-1": 1}
    )
    assert war.refused(NATO, "assault 4019 with 1/3-1 35-1; heli pah1-1").rule == "23.24"
    assert war.refused(NATO, "strike 4019 with pah1-1").rule == "23.24"
    assert defence("35-1 4020 1").refused(NATO, "cover pah1-1").rule == "23.24"
    assert defence("35-1 4019 1").accepts(NATO, "cover pah1-1")


@pytest.mark.rule("23.25")
@pytest.mark.parametrize("hex_", [3919, 4019])
def test_it_may_be_placed_on_a_full_stack_or_on_the_enemy(hex_):
    war = battle("55-2 3919 4", nato="standing defend never")
    war.send(PACT, ASSAULT + f"heli mi24-1 standoff at {hex_}")
    assert sorties(war)[0].hex == hex_
    assert strengths(fired(war, "offensive")[0]) == {"55-1": 18, "55-2": 12, "mi24-1": 6}


@pytest.mark.rule("23.26", "23.27", "23.28", "23.31")
@pytest.mark.parametrize(("mode", "reach", "fire"), [("gunnery", 0, 9), ("standoff", 2, 6)])
def test_the_mode_sets_range_to_the_objective_and_strength(mode, reach, fire):
    war = battle()
    assert war.refused(PACT, ASSAULT + f"heli mi24-1 {mode} at {4020 + reach}").rule == "23.27"
    war.send(PACT, ASSAULT + f"heli mi24-1 {mode} at {4019 + reach}")
    (offensive,) = fired(war, "offensive")
    assert strengths(offensive)["mi24-1"] == fire
    assert offensive.total == fire + strengths(offensive)["55-1"]


@pytest.mark.rule("23.28")
def test_a_defender_needs_range_to_an_attacker_and_a_striker_to_the_strike():
    war = defence()
    assert war.refused(NATO, "cover ah64-1 gunnery at 4018").rule == "23.27"
    assert war.accepts(NATO, "cover ah64-1 gunnery at 4219")
    assert battle().refused(PACT, "strike 4019 with mi24-1; heli gunnery at 3919").rule == "23.27"


@pytest.mark.rule("23.29")
def test_a_covering_helicopter_meets_flak_before_it_fires():
    war = defence()
    war.send(NATO, "cover ah64-1 gunnery at 3819; defend none", dice=[7])
    flak = last(war, AntiAircraftFired)
    assert (flak.side, flak.strength, flak.aborted) == (PACT, 3, 1)
    assert [strengths(each) for each in fired(war, "defensive")] == [{"ah64-1": 8}]


@pytest.mark.rule("23.31", "23.34")
def test_a_defender_splits_its_steps_alone_or_with_others_and_then_goes_home():
    war = defence()
    war.send(PACT, "standing heli ask")
    cover = "cover ah64-1 gunnery at 4019; defend ah64-1 on 3919 steps 1; "
    assert war.refused(NATO, cover + "defend ah64-1 on 4119 steps 3").rule == "11.83"
    war.send(NATO, cover + "defend ah64-1 on 4119 steps 2; defend 1/3-1 on 3919", dice=[1])
    assert {each.hex: strengths(each) for each in fired(war, "defensive")} == {
        3919: {"1/3-1": 24, "ah64-1": 4},
        4119: {"ah64-1": 8},
    }
    assert hangar(war)["ah64-1"] == (3, False)


@pytest.mark.rule("23.31")
def test_split_fire_needs_range_to_each_hex():
    order = "cover ah64-1 gunnery at 3819; defend ah64-1 on 4119 steps 1"
    assert defence().refused(NATO, order).rule == "23.27"


@pytest.mark.rule("23.32")
@pytest.mark.parametrize(
    ("terrain", "fire"),
    [("clear", 6), ("light woods", 6), ("heavy woods", 3), ("town", 3), ("city", 3)],
)
def test_only_the_targets_terrain_weakens_it(terrain, fire):
    war = battle(terrain={4019: terrain, 4020: "city"}, rivers=[(4019, 4020)])
    war.send(PACT, "strike 4019 with mi24-1; heli standoff at 4020")
    assert fired(war, "strike")[0].total == fire


@pytest.mark.rule("23.33")
@pytest.mark.parametrize(
    ("active", "helicopter", "terrain", "fire"),
    [
        ("1/3", "ah64-1", "clear", 16),
        ("35", "pah1-1", "clear", 4),
        ("20g", "mi24-1", "clear", 6),
        ("20g", "mi24-1", "town", 4),
    ],
)
def test_night_halves_all_but_the_americans_and_never_below_the_steps(
    active, helicopter, terrain, fire
):
    target = "35-1 4019 1" if active == "20g" else "55-1 4019 1"
    war = nato_turn(
        target, active=active, flights={helicopter: 4}, night=True, terrain={4019: terrain}
    )
    war.send(war.asked[0], f"strike 4019 with {helicopter}; heli gunnery")
    assert fired(war, "strike")[0].total == fire


@pytest.mark.rule("23.34")
def test_a_defender_has_gone_by_the_offensive_fire_and_an_attacker_stays_for_the_retreat():
    war = battle(flights=HINDS | {"ah64-1": 1}, nato="standing cover; standing retreat ask")
    war.send(PACT, ASSAULT + "heli mi24-1", dice=[1, 1, 1])
    assert war.asked == (NATO, "retreat")
    assert [sortie.unit for sortie in sorties(war)] == ["ah64-1", "mi24-1"]
    assert [sortie.unit for sortie in war.game.view(NATO).markers.sorties] == ["mi24-1"]


@pytest.mark.rule("23.41")
def test_a_helicopter_observes_for_no_gun():
    war = pact_turn("1/3-1 4019 4", "55-1 3819 6", "20g-a1 3619 2", "20g-hq 3619 1", flights=HINDS)
    assert war.refused(PACT, ASSAULT + "heli mi24-1; support 20g-a1").rule == "13.42"


def cornered(**position):
    """Rivers leave 4019 only 4018 and 4118 to retreat to, and no ground unit reaches 4118."""
    rivers = [(4019, hex_) for hex_ in (3918, 4020, 4119)]
    nato = "standing defend never; standing retreat ask"
    return battle(rivers=rivers, nato=nato, **position)


@pytest.mark.rule("23.42")
@pytest.mark.parametrize(
    ("station", "terrain", "fires"),
    [(4119, "clear", True), (4119, "town", True), (4119, "city", False), (4021, "clear", False)],
)
def test_its_zone_gives_retreat_fire(station, terrain, fires):
    war = cornered(terrain={4118: terrain})
    war.send(PACT, ASSAULT + f"heli mi24-1 standoff at {station}")
    war.send(NATO, "retreat to 4118")
    assert [set(strengths(each)) for each in fired(war, "retreat")] == [{"mi24-1"}] * fires


@pytest.mark.rule("23.42")
def test_its_own_hex_is_a_last_resort_and_is_in_its_zone():
    war = cornered()
    war.send(PACT, ASSAULT + "heli mi24-1 standoff at 4118")
    assert war.refused(NATO, "retreat to 4118").rule == "11.92"
    war = cornered(main=[(4018, 4019)])
    war.send(PACT, "standing shoot ask; " + ASSAULT + "heli mi24-1 standoff at 4118")
    war.send(NATO, "retreat")
    war.send(PACT, "shoot with mi24-1")
    assert last(war, Retreated).hex == 4118
    assert strengths(fired(war, "retreat")[0]) == {"mi24-1": 6}


def test_by_default_no_helicopter_joins_an_attack():
    war = battle()
    war.send(PACT, ASSAULT)
    assert sorties(war) == []


def test_heli_can_be_asked_for_or_left_standing():
    war = battle()
    war.send(PACT, ASSAULT + "heli ask")
    assert war.asked == (PACT, "heli")
    war.send(PACT, "heli mi24-2 gunnery")
    assert sorties(war)[0].unit == "mi24-2"
    war = battle()
    war.send(PACT, "standing heli standoff for 4019; " + ASSAULT)
    assert [(sortie.unit, sortie.profile.mode) for sortie in sorties(war)] == [
        ("mi24-1", "standoff")
    ]


@pytest.mark.parametrize(
    ("flights", "nato", "flies"),
    [
        ({"ah64-1": 3}, None, True),
        ({"ah64-1": 1}, None, False),
        ({"ah64-1": 3}, "standing cover never", False),
        ({"ah64-1": 1}, "standing cover standoff if attackers >= 6", True),
        ({"ah64-1": 1}, "standing cover standoff if attackers >= 7", False),
    ],
)
def test_by_default_nato_covers_from_out_of_the_flak_if_that_kills_a_step(flights, nato, flies):
    war = battle(flights=flights, nato=nato)
    war.send(PACT, ASSAULT)
    assert [sortie.profile.mode for sortie in sorties(war)] == ["standoff"] * flies
    assert war.events(AntiAircraftFired) == []


def test_cover_is_answered_with_the_reaction():
    war = battle("1/3-5 4219 1", flights={"ah64-1": 3}, points=(1, 0))
    war.send(PACT, ASSAULT)
    assert war.game.briefing(NATO).question.helicopters == ("ah64-1",)
    war.send(NATO, "react none; cover ah64-1 gunnery at 4019")
    assert sorties(war)[0].hex == 4019


def test_how_the_steps_are_shared_out_shows_nothing_until_a_counter_flies():
    wars = [battle(flights={"ah64-1": n, "ah64-2": 5 - n}, nato="ask everything") for n in (1, 4)]
    for war in wars:
        war.send(PACT, ASSAULT)
        assert war.asked == (NATO, "cover")
    assert wars[0].game.view(PACT).flights == wars[1].game.view(PACT).flights
    assert wars[0].events(seen_by=PACT) == wars[1].events(seen_by=PACT)


@pytest.mark.parametrize("order", ["ah64-1 gunnery at 5019 steps 2", "pah1-1 steps 2"])
def test_a_standing_order_that_cannot_fly_regroups_nothing(order):
    flights = {"ah64-1": 1, "ah64-2": 1, "pah1-1": 1, "pah1-2": 1}
    war = battle(flights=flights, nato=f"standing cover never; standing cover {order}")
    war.send(PACT, ASSAULT)
    assert hangar(war) == dict.fromkeys(flights, (1, True))


def test_in_the_middle_of_a_strike_a_line_with_steps_is_checked_whole():
    war = battle()
    war.send(PACT, "strike 4019 with mi24-1; heli ask")
    assert war.refused(PACT, "heli mi24-2 steps 1").rule == "23.21"
    assert war.refused(PACT, "heli gunnery at 3919 steps 1").rule == "23.27"
    war.send(PACT, "heli gunnery steps 1")
    assert sorties(war)[0].steps == 1
