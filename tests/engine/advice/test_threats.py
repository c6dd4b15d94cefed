"""`map threats` and `map cover`, as the engine works them out."""

from random import Random

import pytest

from engine.advice.cover import cover
from engine.advice.threats import threats
from engine.decisions import Activity
from engine.hexes import distance, neighbours, within
from engine.work import Budget, charged_to
from tests.engine.harness import NATO, PACT, advanced, field, scenario_war


def attackers(war, side=NATO):
    """By target: each attacker of it that is on the map."""
    found = {
        threat.hex: {each.name: each for each in threat.attackers if each.hex}
        for threat in threats(war.game.view(side)).targets
    }
    return {hex_: there for hex_, there in found.items() if there}


@pytest.mark.parametrize("activity", ["assault", "hasty"])
def test_the_hexes_that_it_gives_are_just_those_that_the_rules_let_the_enemy_attack_from(activity):
    chance = Random(1)
    ground = sorted(within(5022, 5) - within(5022, 1))
    terrain = {hex_: chance.choice(["clear", "light woods", "town"]) for hex_ in ground}
    for target in chance.sample(ground, 6):
        war = field(
            f"35-1 {target} 2", "55-1 5022 9", plan={"55": activity}, active="20g", terrain=terrain
        )
        legal = {
            hex_
            for hex_ in neighbours(target)
            if war.accepts(PACT, f"{activity} {target} with 55; move 55-1 to {hex_}")
        }
        found = attackers(war).get(target, {}).get("55-1")
        if found and found.activity == activity:
            assert set(found.stands) == legal
        else:
            assert bool(legal) == (activity == "hasty" and found is not None)


def test_an_assault_reaches_less_far_than_a_hasty_attack():
    war = field("35-1 5026 2", "35-2 5015 2", "35-3 6022 2", "55-1 5022 9")
    found = {hex_: there["55-1"].activity for hex_, there in attackers(war).items()}
    assert found == {5026: Activity.ASSAULT, 5015: Activity.HASTY}
    seen = threats(war.game.view(NATO))
    assert {distance(5022, hex_) for hex_ in within(5022, 9) & set(seen.assault)} == {1, 2, 3, 4}
    assert {distance(5022, hex_) for hex_ in within(5022, 9) & set(seen.hasty)} == {5, 6, 7}


def test_a_used_unit_threatens_only_next_turn_and_comes_after_one_that_can_still_attack():
    war = field("35-1 5024 1", "35-2 6524 9", "55-1 5022 9 used", "60-1 6522 2")
    first, second = threats(war.game.view(NATO)).targets
    assert [(first.hex, first.this_turn), (second.hex, second.this_turn)] == [
        (6524, True),
        (5024, False),
    ]


def test_guns_headquarters_and_shattered_regiments_are_no_threat():
    units = "35-1 5024 2", "20g-a1 5022 3", "20g-hq 5022 1", "55-1 5122 1"
    assert not attackers(field(*units, shattered=["55"]))


def test_a_city_that_nato_holds_is_a_target_even_if_empty():
    assert set(attackers(field("55-1 5022 9", terrain={5024: "city"}))) == {5024}


def test_reinforcements_threaten_from_their_entry_hexes_before_they_come_on():
    seen = threats(scenario_war("20.1").game.view(NATO))
    assert seen.assault and max(seen.hasty) < 3400


def test_neither_overlay_depends_on_hidden_steps_dummies_or_the_plan():
    def seen(one, other, plot):
        units = "35-1 5025 2", "35-a1 5027 3", "35-hq 5027 1", f"55-1 5022 {one}"
        view = advanced(*units, f"55-2 5122 {other}", plan={"55": plot}).game.view(NATO)
        return threats(view), cover(view)

    assert seen(9, 0, "assault") == seen(2, 7, "march")
    found, covered = seen(9, 0, "assault")
    assert all(each.guessed for each in (*found.targets[0].attackers, *covered.flak))


def test_guns_cover_from_two_hexes_to_their_range_unless_something_silences_them():
    own = "35-a1 5022 3", "35-a2 5022 3 fired", "35-hq 5023 1", "36-a1 6502 3", "35-1 6530 2"
    seen = cover(field(*own, "36-a2 5026 1", "55-1 5027 4").game.view(NATO))
    assert {gun.unit: gun.silenced for gun in seen.guns} == {
        "35-a1": None,
        "35-a2": "fired",
        "36-a1": "no hq",
        "36-a2": "zone",
    }
    assert {distance(5022, hex_) for hex_ in seen.firing} == set(range(2, seen.guns[0].range + 1))
    (command,) = seen.commands
    assert set(command.hexes) == within(5023, command.range)
    assert seen.out_of_command == ("35-1", "36-a1", "36-a2")
    assert not seen.flak


def test_flak_in_sight_is_exact_and_reaches_two_hexes():
    seen = cover(advanced("35-1 5023 2", "55-1 5022 7").game.view(NATO))
    assert {each.hex for each in seen.flak} == within(5022, 2)
    assert {(each.strength, each.guessed) for each in seen.flak} == {(3, False)}


@pytest.mark.parametrize("side", [NATO, PACT])
def test_with_every_counter_apart_the_work_is_less_than_a_picture_is_charged(side):
    counters = scenario_war("31.6").scenario.forces.counters
    hexes = (hex_ for hex_ in sorted(within(4718, 16)) if hex_ % 2 and hex_ // 100 % 2)
    units = (f"{id_} {hex_} 1" for id_, hex_ in zip(counters, hexes, strict=False))
    view = advanced(*units).game.view(side)
    for overlay in (threats, cover):
        with charged_to(budget := Budget(None)):
            overlay(view)
        assert 0 < budget.spent < 120_000
