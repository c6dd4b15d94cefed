"""What a side can work out of the steps that it cannot see."""

from collections import Counter
from random import Random
from unittest.mock import patch

import pytest

from engine.forces import Side
from engine.game import Game
from engine.view import StepRange
from engine.visibility import sight
from engine.visibility.deduction import Notebook, deduce
from pbem.catalog import Catalog
from pbem.selfplay import Played, play_game
from tests.engine.harness import NATO, PACT, field, scenario_war
from tests.engine.idle import idle

ATTACK = "55-1 3919 9", "20g-hq 3619 1", "20g-a1 3619 3", "35-hq 4418 1", "35-a1 4418 2"


def deduced(war, side, id_):
    return next(unit.deduced for unit in war.game.view(side).units if unit.id == id_)


def fought(nato="standing guns all"):
    war = field(*ATTACK, "35-3 4019 9", plan={"55": "assault"}, active="20g")
    war.send(NATO, f"standing retreat never; {nato}")
    assert deduced(war, NATO, "20g-a1") is None
    war.send(PACT, "assault 4019 with 55; support 20g-a1", dice=[1, 1])
    return war


def test_a_lone_gun_shows_its_steps_by_the_total_of_an_attack():
    assert deduced(fought(), NATO, "20g-a1") == StepRange(3, 3)


def test_a_defending_gun_may_have_held_steps_back():
    war = fought("standing guns 35-a1 steps 1")
    assert deduced(war, PACT, "35-a1") == StepRange(1, 9)


def test_a_split_out_of_sight_ends_what_was_known():
    war = field("55-1 3919 6", "20g-hq 3619 1", "35-3 4019 2", plan={"55": "march"}, active="20g")
    war.game._saved.notebooks[NATO].counters["55-1"] = StepRange(6, 6)
    war.send(PACT, "march 55 to 3619")
    assert deduced(war, NATO, "55-1") == StepRange(6, 6)
    war.send(PACT, "split 55-1 into 55-2 steps 2")
    assert deduced(war, NATO, "55-1") is None


def test_the_only_counter_of_its_kind_has_all_the_steps_of_the_scenario():
    war = idle(scenario_war("20.1"), 1, NATO, "place")
    war.send(NATO, "place 35-a1 at 4418 steps 3; place rest; end")
    assert deduced(war, PACT, "35-a1") == StepRange(3, 3)


def test_the_odds_use_a_deduced_figure_and_do_not_call_it_a_guess():
    war = field(*ATTACK, "35-3 4019 9", plan={"55": "assault"}, active="20g")
    war.game._saved.notebooks[PACT].counters["35-a1"] = StepRange(2, 2)
    (odds,) = war.game.dry_run(PACT, war.lines("assault 4019 with 55")).odds
    assert [shot.steps for shot in odds.defensive if shot.indirect] == [2]
    assert odds.guessed == ()


class Enough(Exception):
    pass


def watch(id_, seed, player, mails):
    """Play a game and test each side's deductions. Returns how many of each sort were made.

    A second notebook gets the same events, but looks at positions whose hidden steps are random.
    """
    rng, made, log = Random(seed), Counter(), Game._log
    shadows = {side: Notebook(from_the_start=True) for side in Side}
    games = []

    def scrambled(game, side):
        twin = game.state.copy()
        for unit in twin.on_map(side.enemy):
            unit.steps = rng.randint(0, 9)
        return sight.view(twin, side, None)

    def logged(game, event):
        games[:] = [game]
        log(game, event)
        for side in Side:
            if seen := sight.witness(game.state, event, side):
                shadows[side].note(seen, side, lambda side=side: scrambled(game, side))

    def examine(*_):
        for game in games:
            for side in Side:
                units = game.view(side).units
                assert deduce(scrambled(game, side), shadows[side]).units == units
                for unit in (unit for unit in units if unit.deduced):
                    steps = game.state.units[unit.id].steps
                    assert unit.deduced.least <= steps <= unit.deduced.most, (unit, steps)
                    made["exact" if unit.known_steps is not None else "range"] += 1
        made["mails"] += 1
        if made["mails"] == mails:
            raise Enough

    scenario, players = Catalog().scenario(id_), dict.fromkeys(Side, player)
    with patch.object(Game, "_log", logged), pytest.raises(Enough):
        play_game(scenario, Played(seed), players, "auto", on_mail=examine)
        raise Enough
    return made


@pytest.mark.parametrize(
    ("id_", "seed", "player", "mails"),
    [
        ("20.1", 1, "random", 30),
        pytest.param("20.2", 2, "easy", 30, marks=pytest.mark.slow),
        pytest.param("31.2", 3, "random", 60, marks=pytest.mark.slow),
        *(
            pytest.param(id_, seed, player, 250, marks=pytest.mark.soak)
            for id_ in (
                "20.1",
                "20.2",
                "20.3",
                "20.4",
                "31.1",
                "31.2",
                "31.3",
                "31.4",
                "31.5",
                "31.6",
            )
            for seed, player in enumerate(("random", "easy"))
        ),
    ],
)
def test_a_deduced_figure_is_true_and_rests_on_what_the_side_saw(id_, seed, player, mails):
    made = watch(id_, seed, player, mails)
    assert made["exact"] and made["range"]
