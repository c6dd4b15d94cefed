"""A mail's work is counted, and one that takes too much is refused."""

import json
import os
import subprocess
import sys
from random import Random

import pytest

from engine.events import Stopped
from engine.game import Game
from engine.order_queue.limits import MOST_ORDERS_KEPT
from engine.work import MOST_WORK, Budget, Limits, OverBudget, charged_to, remembered, spend
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.referee.commands.queries import MailQueries
from pbem.referee.commands.registry import SEAT_COMMANDS
from tests.engine.harness import NATO, PACT, field
from tools.bench.worst import PLAN, SCENARIO, WORST

RESHUFFLE = "split 35-1 into 35-2 steps 1\nmerge 35-2 into 35-1\n"


def read(game, text):
    return read_orders(text, game.state.scenario.board, game.state.scenario.forces)


def errors(game, side, text):
    reading = read(game, text)
    return reading.errors or game.submit(side, reading.lines).verdict.errors


def campaign(pact=PLAN):
    game = Game.start(Catalog().scenario(SCENARIO), b"1")
    assert not errors(game, PACT, pact)
    return game


def budgets_of(act):
    """Each budget with a limit that was opened meanwhile."""
    opened, init = [], Budget.__init__

    def note(budget, *arguments, **named):
        init(budget, *arguments, **named)
        opened.extend([budget] if budget.limit else [])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Budget, "__init__", note)
        act()
    return opened


def counts(name, lines):
    game = campaign()
    return [b.spent for b in budgets_of(lambda: errors(game, NATO, WORST[name].text(lines)))]


def test_a_remembered_result_costs_each_budget_the_same_and_only_once():
    @remembered(1)
    def dear(units):
        spend(units)

    for _ in range(2):
        with charged_to(budget := Budget(12)):
            for units in (5, 7, 5, 7):
                dear(units)
            assert budget.spent == 12
            with pytest.raises(OverBudget):
                dear(1)


@pytest.mark.slow
@pytest.mark.parametrize("name", WORST)
def test_a_worst_mail_stops_at_its_budget_and_if_refused_changes_nothing(name):
    game, found = campaign(WORST[name].pact), []
    before = game.save()
    budgets = budgets_of(lambda: found.extend(errors(game, NATO, WORST[name].text())))
    assert all(budget.spent < budget.limit + MOST_WORK // 10 for budget in budgets)
    assert game.save() == before or not found


@pytest.mark.slow
def test_the_refusal_names_the_cause_the_line_and_the_cure():
    error = errors(campaign(), NATO, WORST["far goals"].text())[-1]
    assert "more work than the referee does" in error.reason and error.line > 10
    assert error.advice.startswith("Send fewer orders")


def test_a_mail_that_is_too_hard_to_read_is_told_so():
    war = field("35-1 4019 2", active="35")
    scenario = war.scenario
    reading = read_orders(WORST["prose"].text(), scenario.board, scenario.forces, 50_000)
    assert "more work to read" in reading.errors[-1].reason


def test_a_long_via_list_costs_no_more_than_its_start():
    def work(waypoints):
        war = field("35-1 4019 2", active="35")
        lines = war.lines(f"march 35-1 to 4120 via {'2810 6828 ' * waypoints}")
        (error,) = war.game.check(NATO, lines).errors
        assert "movement points to pass" in error.reason
        return sum(budget.spent for budget in budgets_of(lambda: war.game.check(NATO, lines)))

    assert work(190) < 1.2 * work(2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["many routes", "splits", "riders", "prose", "standing"])
def test_ten_times_the_lines_count_about_ten_times_at_most(name):
    assert sum(counts(name, 10)) < sum(counts(name, 100)) < 12 * sum(counts(name, 10))


@pytest.mark.slow
def test_the_count_is_the_same_with_cold_caches_and_in_any_process():
    mails = [("many routes", 20), ("far goals", 5), ("slips", 3), ("check", 20), ("placing", 3)]
    code = f"from {__name__} import *; print([counts(*mail) for mail in {mails}])"
    cold = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    for _ in range(2):
        assert [counts(*mail) for mail in mails] == json.loads(cold)


def test_the_count_does_not_depend_on_the_enemys_secrets():
    def work(*enemy, standing):
        war = field("35-1 4019 2", *enemy, active="35")
        war.send(PACT, standing)
        lines = war.lines("march 35-1 toward 3019; end")
        return [budget.spent for budget in budgets_of(lambda: war.game.check(NATO, lines))]

    one = work("55-1 3019 8", "55-2 3020 1", standing="standing react never")
    assert one == work("55-1 3019 0", "55-2 3020 9", standing="standing redeploy 55 toward 5019")


def test_orders_cannot_be_piled_up_over_many_mails():
    war = field("35-1 4019 2", "55-1 3019 9", active="20g")
    war.send(NATO, RESHUFFLE * (MOST_ORDERS_KEPT // 2))
    assert "the limit is 1,000" in war.refused(NATO, RESHUFFLE).reason


@pytest.mark.slow
def test_a_set_up_cannot_grow_without_end_and_can_still_be_finished():
    game = campaign()
    shuffling = "place 35-1 at 3328\nplace 35-1 at 3329\n" * 200
    assert any(errors(game, NATO, shuffling) for _ in range(6))
    game = Game.load(game.state.scenario, b"1", game.save())
    assert errors(game, NATO, shuffling) and not errors(game, NATO, "place rest\nend")


def test_long_standing_orders_cannot_be_piled_up_and_an_older_pile_can_be_cancelled(monkeypatch):
    war = field("35-1 4019 2", "55-1 3019 9", active="20g")
    long = [f"standing react 35-1 via {'4020 4021 ' * 150}{n}20" for n in range(26, 61)]
    assert "names, hexes and conditions" in war.refused(NATO, "\n".join(long)).reason
    with monkeypatch.context() as patch:
        patch.setattr("engine.order_queue.limits.overfull", lambda *_: None)
        war.send(NATO, "\n".join(long))
    war.send(NATO, "cancel 1")


def test_sealed_lines_over_budget_are_held_and_the_opponents_mail_goes_through():
    war = field("35-1 4019 2", "55-1 3019 9", active="20g")
    war.send(NATO, f"next activation; activate 35; {RESHUFFLE * 100}end")
    war.game.limits = Limits(play=20_000)
    war.send(PACT, "end")
    (stop,) = war.events(Stopped, NATO)
    assert "more work" in stop.reason and not war.events(Stopped, PACT)
    assert war.game.awaited is NATO and len(war.game.briefing(NATO).held) == 202
    war.send(NATO, "continue")
    assert war.game.turn == 2


def test_lines_that_run_out_of_budget_in_play_lose_nothing():
    war = field("35-1 4019 2", "55-1 3019 9", active="20g")
    war.send(NATO, f"next activation; activate 35; {RESHUFFLE * 50}march 35-1 to 4020; end")
    war.game.limits = Limits(play=60_000)
    war.send(PACT, "end")
    assert 2 < len(war.game.briefing(NATO).held) < 100
    war.send(NATO, "continue")
    assert (war["35-1"].hex, war["35-1"].steps) == (4020, 2)


def test_dear_standing_orders_ask_their_owner_and_never_block_his_answer():
    war = field("35-1 4019 2", "35-hq 4119 1", "55-1 3019 9", active="35")
    dear = (f"standing redeploy 35-1 to {6010 + n} via 6828" for n in range(20))
    war.send(NATO, "\n".join([*dear, "standing pass", "end"]))
    war.game.limits = Limits(play=100_000)
    assert war.game.submit(PACT, war.lines("pass; next reserve; redeploy none")).played
    assert "standing orders took more work" in war.game.briefing(NATO).events[-1].reason
    assert war.game.submit(NATO, war.lines("redeploy none")).played


def test_the_pictures_that_a_mail_asks_for_come_out_of_its_budget():
    war = field("35-1 4019 2", active="35")
    maps = "\n".join(f"map 40{n}" for n in range(10, 20)) + "\nstatus\npad\nresend"
    war.game.charge(MailQueries(read(war.game, maps), SEAT_COMMANDS).work)
    assert war.accepts(NATO, "march 35-1 to 4020; end")
    assert "ask for maps in another mail" in war.refused(NATO, RESHUFFLE * 499).advice


@pytest.mark.slow
@pytest.mark.parametrize("player", ["bot", "random"])
def test_the_computers_mails_stay_far_below_the_budget(player):
    game, chance = Game.start(Catalog().scenario("20.3"), b"1"), Random(1)

    def play():
        while side := game.awaited:
            assert not errors(game, side, PLAYERS[player](game.briefing(side), chance))

    assert 0 < max(budget.spent / budget.limit for budget in budgets_of(play)) < 1 / 5
