"""The usual level's tactics, each in a small position on a plain."""

from dataclasses import replace
from random import Random

import pytest

from engine.events import AttackOpened, Launched, Moved
from engine.hexes import distance
from engine.judgement.position import Judgement
from engine.scenario import Award, Counted, Tally, Victory
from engine.scenario import Test as Holds
from pbem.bot.players import PLAYERS
from pbem.bot.strong.stack_moves import MovingStack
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
    assert max(unit.steps for unit in line) <= 3  # two each, but for the secret shares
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


def test_guns_do_not_enter_in_one_stack_under_the_enemys_nose():
    war = scenario_war("31.2")
    line = {"55hs-5": 6612, "55hs-7": 6313, "55hs-1": 6614, "55hs-2": 6514}
    placing = [f"place {id_} at {hex_} steps 3" for id_, hex_ in line.items()]
    rest = (
        "place 55hs-a1 55hs-hq 55hs-e1 at 6517; end; dig none; lay none; blow Volkach to Ochsenfurt"
    )
    war.send(NATO, "; ".join([*placing, rest]))
    war.send(PACT, PLAYERS["bot"](war.game.briefing(PACT), Random(0)))
    rear = [war[id_].hex for id_ in ("20g-a1", "20g-a4", "20g-e1")]
    assert len(set(rear)) > 1
    assert min(distance(hex_, context) for hex_ in rear for context in line.values()) > 2


def test_aircraft_are_not_hoarded_for_the_last_turns():
    how = {"active": "20g", "stocks": {"air:su": 2}, "terrain": {4019: "light woods"}}
    war = played(advanced_position("20g-hq 3019 1", "35-1 4019 2", **how))
    assert "strike 4019 air" in war.mail


def test_a_regiment_goes_further_into_danger_with_a_friend_near():
    def risk(*friends):
        enemies = ("36-1 4419 6", "36-2 4421 3")
        state = position("20g-hq 3019 1", "55-1 3519 9", *friends, *enemies, active="20g")
        stack = MovingStack(Judgement(state, PACT), state, [state.units["55-1"]], ())
        return stack.value(4119, beaten=4419) - stack.value(4119)

    assert risk() > risk("60-1 3819 9") > 0
