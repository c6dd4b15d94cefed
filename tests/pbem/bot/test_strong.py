"""The usual level's tactics, each in a small position on a plain."""

from dataclasses import replace
from random import Random

import pytest

from engine.events import AttackOpened, Launched, Moved
from engine.hexes import distance
from engine.scenario import Award, Counted, Tally, Victory
from engine.scenario import Test as Holds
from pbem.bot.players import PLAYERS
from tests.engine.harness import NATO, PACT, War, advanced_position, position, scenario_war

KILLS = [Award(s, "", 1, Holds.EACH, Tally(Counted.LOSSES, s.enemy)) for s in (NATO, PACT)]
CITY = Award(PACT, "", 6, Holds.EACH, Tally(Counted.CITY_HEXES, PACT))
GROUND = Award(PACT, "", 2, Holds.EACH, Tally(Counted.STEPS, PACT, frozenset({5019})))
ROAD = list(range(3019, 5119, 100))
RIVER = [(hex_, hex_ + step) for hex_ in range(4202, 4234) for step in (99, 100)]


def played(state, *awards):
    """The war after the computer's answer, with kills and these awards as its conditions."""
    victory = Victory((*KILLS, *awards), (), ((1, "victory"),))
    state.scenario = replace(state.scenario, victory=victory)
    war = War(state)
    side = war.game.awaited
    war.mail = PLAYERS["auto"](war.game.briefing(side), Random(0))
    war.send(side, war.mail)
    return war


@pytest.mark.parametrize(("own", "theirs", "attacks"), [(8, 2, True), (1, 9, False)])
def test_it_attacks_only_at_good_odds(own, theirs, attacks):
    war = played(position("35-hq 4619 1", f"35-1 4119 {own}", f"55-1 4019 {theirs}", active="35"))
    assert any(attack.objective for attack in war.events(AttackOpened)) == attacks


def test_stacks_join_in_one_attack_on_a_strong_enemy():
    units = ("36-hq 4619 1", "36-1 4218 4", "36-2 4221 4", "55-1 4019 9")
    (attack,) = played(position(*units, active="36", points=(2, 0))).events(AttackOpened)
    assert (attack.objective, set(attack.units)) == (4019, {"36-1", "36-2"})


def test_regiments_are_plotted_to_assault_together():
    units = ("20g-hq 3619 1", "55-1 3818 9", "60-1 3820 9", "35-3 4019 8")
    plan = played(position(*units, phase="planning")).state.plan
    assert (plan["55"], plan["60"]) == ("assault", "assault")


def test_infantry_garrisons_a_city_that_scores():
    units = ("35-hq 4819 1", "35-3 4619 4", "55-1 3819 9")
    war = played(position(*units, active="35", terrain={4419: "city"}), CITY)
    assert war["35-3"].hex == 4419


def test_it_holds_the_bridge_on_the_enemys_way():
    units = ("35-hq 4819 1", "35-1 4719 6", "55-1 3119 9")
    war = played(position(*units, active="35", roads=[ROAD], main=RIVER), GROUND)
    assert war["35-1"].hex == 4319


def test_it_screens_an_exit_with_small_units_in_many_hexes():
    war = scenario_war("20.1")
    while not war.state.on_map(NATO):
        side = war.game.awaited
        war.send(side, PLAYERS["auto"](war.game.briefing(side), Random(0)))
    line = [unit for unit in war.state.on_map(NATO) if not (unit.kind.hq or unit.kind.artillery)]
    assert max(unit.steps for unit in line) == 2
    assert len({unit.hex for unit in line}) >= 4


def test_a_reserve_stays_unused_behind_two_stacks_that_it_could_help():
    line = ("35-3 4418 4 used", "35-5 4421 4 used")
    units = (*line, "35-hq 4819 1", "35-1 4619 4", "55-1 3919 9")
    war = played(position(*units, active="35", terrain={4619: "town"}))
    assert (war["35-1"].hex, war["35-1"].used) == (4619, False)


def test_a_reserve_that_was_not_called_on_moves_to_where_it_is_wanted():
    units = ("35-hq 4819 1", "35-3 4619 4", "55-1 3819 9")
    war = played(position(*units, phase="reserve", first=NATO, terrain={4419: "city"}), CITY)
    (move,) = war.events(Moved)
    assert (move.activity, move.path[-1]) == ("reserve", 4419)


def test_guns_move_up_to_keep_the_front_in_range():
    units = ("35-hq 4819 1", "35-a1 5819 3", "35-3 4419 4", "55-1 3819 9")
    war = played(position(*units, active="35", terrain={4419: "city"}), CITY)
    assert distance(war["35-a1"].hex, 4419) <= war["35-a1"].kind.range


def test_helicopters_strike_an_enemy_in_the_open():
    how = {"active": "20g", "flights": {"mi24-1": 4}, "intelligence": (0, 5)}
    war = played(advanced_position("20g-hq 3019 1", "35-a1 4019 3", **how))
    assert "strike 4019" in war.mail
    assert war.events(Launched)
