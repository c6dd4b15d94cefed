"""The chances that a dry run gives, against the same attack really fought."""

from collections import Counter
from math import sqrt

import pytest

from engine.game import Game
from engine.hexes import hexside
from engine.rules.victory import steps_lost
from tests.engine.harness import NATO, PACT, War, position

ASSAULT = {"plan": {"55": "assault", "60": "assault"}, "active": "20g", "also": ["60"]}
ATTACKS = {
    "a town, with guns on both sides": (
        ["35-3 4019 3", "35-1 4019 2", "35-a1 4519 3", "35-hq 4519 1"],
        ["55-1 3919 6", "20g-a1 3519 3", "20g-hq 3519 1"],
        ASSAULT | {"terrain": {4019: "town"}},
        "assault 4019 with 55; support 20g-a1",
    ),
    "from two hexes, one over a river": (
        ["35-1 4019 3", "35-3 4020 4"],
        ["55-1 3919 3", "60-1 3918 4"],
        ASSAULT | {"rivers": [(3918, 4019)], "terrain": {4019: "light woods"}},
        "assault 4019 with 55 60",
    ),
    "an observer who may not live": (
        ["35-3 4019 1", "35-a1 4519 3", "35-hq 4519 1"],
        ["55-1 3919 2"],
        {"active": "35", "points": (1, 0)},
        "hasty 3919 with 35-3; support 35-a1",
    ),
    "a bridge, under fire": (
        ["35-3 4119 3"],
        ["55-1 4019 5"],
        ASSAULT | {"main": [(4019, 4018)], "roads": [(4019, 4018)]},
        "assault 4019/4018 with 55",
    ),
}


def fight(scenario, saved, side, lines, seed):
    """One real game's attack."""
    game = Game.load(scenario, seed, saved)
    assert not game.submit(side, lines).verdict.errors
    end, mission = game.state, lines[0].order
    cleared = (
        hexside(4018, 4019) in end.markers.blown
        if mission.bridge
        else not end.stack(mission.objective, side.enemy)
    )
    return steps_lost(end, side), steps_lost(end, side.enemy), cleared


def agree(name, trials):
    nato, pact, how, text = ATTACKS[name]
    state = position(*nato, *pact, **how)
    war, side = War(state.copy()), state.tracks.to_act[0]
    war.send(side.enemy, "standing react never; standing retreat never")
    saved, lines = war.game.save(), war.lines(text)
    (odds,) = war.game.dry_run(side, lines).odds
    chances = {(o.own_losses, o.enemy_losses, o.cleared): o.chance for o in odds.outcomes}
    assert sum(chances.values()) == pytest.approx(1)
    assert len(chances) > 2
    results = Counter(fight(war.scenario, saved, side, lines, b"%d" % n) for n in range(trials))
    assert set(results) <= set(chances)
    for result, chance in chances.items():
        error = sqrt(chance * (1 - chance) / trials)
        print(f"{name}: {result} given {chance:.4f}, met {results[result] / trials:.4f}")
        assert results[result] / trials == pytest.approx(chance, abs=4 * error + 1 / trials)


@pytest.mark.parametrize("name", ATTACKS)
def test_the_chances_agree_with_a_few_real_attacks(name):
    agree(name, 150)


@pytest.mark.soak
@pytest.mark.parametrize("name", ATTACKS)
def test_the_chances_agree_with_20000_real_attacks(name):
    agree(name, 20_000)


def test_a_dry_run_gives_routes_points_and_its_guesses():
    war = War(position("35-1 4219 4", "35-hq 4519 1", "55-1 3919 2", active="35", points=(1, 0)))
    run = war.game.dry_run(NATO, war.lines("hasty 3919 with 35-1; move 35-1 to 4019; end"))
    assert [(e.path[-1], e.quarters) for e in run.events if e.kind == "moved"] == [(4019, 8)]
    assert [(p.source, p.left) for p in run.points] == [("35-hq", 0), ("offmap", 1)]
    assert run.odds[0].guessed == (("55-1", 9),)
    assert war.game.view(PACT).tracks.spent == {}


def test_defensive_fire_that_is_over_is_not_counted_again():
    war = War(position("35-3 4019 4", "55-1 3919 9", **ASSAULT))
    war.send(PACT, "assault 4019 with 55; fire ask")
    (odds,) = war.game.dry_run(PACT, war.lines("fire with all")).odds
    assert (odds.defensive, odds.shots[0].steps) == ((), 8)
    assert {outcome.own_losses for outcome in odds.outcomes} == {0}


def test_a_gun_is_charged_to_only_one_of_two_attacks():
    units = ("35-3 4019 2", "35-4 4023 2", "35-a1 4521 3", "35-hq 4521 1")
    war = War(position(*units, "55-1 3919 9", "60-1 3923 9", **ASSAULT))
    lines = war.lines("assault 4019 with 55; assault 4023 with 60; end")
    fires = [[shot.unit for shot in odds.defensive] for odds in war.game.dry_run(PACT, lines).odds]
    assert fires == [["35-3", "35-a1"], ["35-4"]]


def test_the_defender_can_weigh_a_reaction_and_gets_the_attackers_chances_turned_round():
    def war_with(*units):
        return War(position("35-3 4019 2", "35-hq 4519 1", "55-1 3919 6", *units, **ASSAULT))

    war, attack = war_with("35-1 4219 4"), "assault 4019 with 55; end"
    war.send(PACT, attack)
    (mine,) = war.game.dry_run(NATO, war.lines("react 35-1")).odds
    there = war_with("35-1 4019 4")
    (his,) = there.game.dry_run(PACT, there.lines(attack)).odds
    assert mine.defending
    assert {(o.chance, o.own_losses, o.enemy_losses) for o in mine.outcomes} == {
        (o.chance, o.enemy_losses, o.own_losses) for o in his.outcomes
    }
