import json
import re
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from engine.decisions import ADVANCED_TOPICS, Topic
from engine.forces import Side
from engine.scenario import Stock
from pbem import selfplay
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.selfplay import Played, play_game, play_games
from tests.engine.harness import field
from tests.engine.loading.custom import FRAME, scenario_from
from tests.support.audit import AuditedGame
from tests.support.processes import pbem

BOTS, RANDOM = dict.fromkeys(Side, "bot"), dict.fromkeys(Side, "random")
PLAIN = dict.fromkeys(Side, "plain")
SCENARIOS = ["20.1", "20.2", "20.3", "20.4"]
ADVANCED = [f"31.{number}" for number in range(1, 7)]

# NATO digs in on the Pact's only entry hex, from which 4001 and 4801 are equally far.
BLOCKED_ENTRY = """
[[setup]]
side = "nato"
stage = "deploy"
group = [{ forces = ["35"], zone = { text = "the road", hexes = [4401, 4402, 4301, 4501] } }]

[[setup]]
side = "nato"
stage = "dig"
positions = 4

[[reinforcement]]
turn = 1
forces = ["20g", "55", "60"]
zone = { text = "the road", hexes = [4401] }
"""


def games(id_, seeds, players, standing="default"):
    series = play_games(Catalog().files(id_), seeds, players, standing)
    assert [(game.seed, game.error) for game in series.failed] == []
    return series


def audited(monkeypatch, scenario, seed, standing="ask"):
    monkeypatch.setattr(selfplay, "Game", AuditedGame)
    played = Played(seed)
    play_game(scenario, played, RANDOM, standing, chemical=True)
    won_at_once = any(win.at_once for win in scenario.victory.decisive) and played.winner
    assert played.game_turns == len(scenario.turns) or won_at_once
    return played


@pytest.mark.slow
def test_the_command_prints_its_totals():
    ran = pbem("selfplay", "--scenario", "20.1", "--games", 1, "--seed", 3, "--json")
    assert ran.returncode == 0, ran.stderr
    totals = json.loads(ran.stdout)
    here = games("20.1", range(3, 4), BOTS).totals()
    assert totals | {"seconds": 0} == here | {"seconds": 0}
    assert " ".join(totals) == (
        "games finished errors wins margin game_turns handovers waits decisions combats seconds"
    )
    assert list(totals["wins"]) == ["nato", "pact", "draw"]
    assert (totals["finished"], sum(totals["wins"].values()), totals["game_turns"]) == (1, 1, 5)
    assert 0 < totals["combats"] < totals["handovers"] < totals["decisions"]


@pytest.mark.parametrize(
    ("player", "error"),
    [
        (lambda *_: "march 35-1 to 4120", "Refused: turn 1, nato, `march 35-1 to 4120`: "),
        (lambda *_: "standing react never", "Refused: turn 1 does not end"),
        (lambda *_: 1 / 0, "ZeroDivisionError: division by zero"),
    ],
)
def test_a_game_that_fails_is_counted_with_its_seed(monkeypatch, player, error):
    monkeypatch.setattr(selfplay, "PLAYERS", {"bot": player})
    monkeypatch.setattr(selfplay, "_MOST_MAILS_A_TURN", 5)
    series = play_games(Catalog().files("20.1"), range(7, 9), BOTS)
    assert [game.seed for game in series.failed] == [7, 8]
    assert series.failed[0].error.startswith(error)
    assert series.totals().items() >= {"games": 2, "finished": 0, "errors": 2}.items()


def test_a_wait_is_each_time_that_the_writer_changes(monkeypatch):
    writers, send = [], selfplay._send
    monkeypatch.setattr(selfplay, "_send", lambda *args: writers.append(args[1]) or send(*args))
    scenario, played, orders = Catalog().scenario("20.1"), Played(1), []
    play_game(
        replace(scenario, turns=scenario.turns[:2]),
        played,
        PLAIN,
        "default",
        on_mail=lambda mail, _: orders.extend(mail),
    )
    assert played.waits.total() == sum(one is not other for one, other in pairwise(writers))
    assert played.handovers.total() < len(writers), "someone wrote while he was only invited"
    assert not {"next", "stop"} & {order.kind for order in orders}


@pytest.mark.parametrize(("hex_", "written"), [(4619, ["35"]), (6419, ["35", "36"])])
def test_plain_leaves_undecided_what_its_report_advises(hex_, written):
    war = field("35-1 4419 2", f"36-1 {hex_} 2", "55-1 3819 9", phase="planning", points=(1, 2))
    mail = PLAYERS["plain"](war.game.briefing(Side.NATO), Random(1))
    assert re.findall(r"activate (\S+)", mail) == written
    assert ("redeploy" in mail) == ("36" in written)
    war.send(Side.NATO, mail)
    assert PLAYERS["plain"](war.game.briefing(Side.NATO), Random(1)) == ""


def test_a_random_game_keeps_the_invariants(monkeypatch):
    played = audited(monkeypatch, Catalog().scenario("20.1"), 1)
    assert played.handovers[Topic.DEFEND]
    assert played.decisions[Topic.FIRE] and played.combats


def test_the_start_of_a_random_advanced_game_keeps_the_invariants(monkeypatch):
    scenario = Catalog().scenario("31.2")
    played = audited(monkeypatch, replace(scenario, turns=scenario.turns[:3]), 1)
    assert played.decisions.keys() >= {Topic.LAY, Topic.FLAK}


@pytest.mark.parametrize("chemical", [False, True])
def test_gas_comes_only_to_a_game_with_chemical_weapons(monkeypatch, chemical):
    def gas_points(briefing, _):
        raise LookupError(briefing.view.tracks.stock(Stock.GAS, "su"))

    monkeypatch.setattr(selfplay, "PLAYERS", {"bot": gas_points})
    (game,) = play_games(Catalog().files("31.3"), range(1), BOTS, chemical=chemical).games
    assert game.error == f"LookupError: {4 * chemical}"


def test_random_play_digs_razes_and_diverts(monkeypatch):
    scenario, met = scenario_from(FRAME + BLOCKED_ENTRY), set()
    for seed in range(20):
        met |= audited(monkeypatch, scenario, seed).decisions.keys()
        if met >= {Topic.DIG, Topic.RAZE, Topic.DIVERT}:
            return
    pytest.fail(f"only {met}")


@pytest.mark.soak
@pytest.mark.parametrize("standing", ["ask", "default"])
@pytest.mark.parametrize("seed", range(2, 5))
@pytest.mark.parametrize("id_", SCENARIOS + ADVANCED)
def test_more_random_games_keep_the_invariants(monkeypatch, id_, seed, standing):
    audited(monkeypatch, Catalog().scenario(id_), seed, standing)


@pytest.mark.soak
def test_random_games_raise_every_kind_of_decision():
    series = games("20.1", range(1, 201), RANDOM, "ask")
    assert set(Topic) - ADVANCED_TOPICS - series.decisions.keys() <= {
        Topic.BUILD,
        Topic.DIG,
        Topic.RAZE,
        Topic.MARCH,
        Topic.DIVERT,
    }


@pytest.mark.soak
@pytest.mark.parametrize("id_", SCENARIOS)
def test_a_hundred_random_games_finish(id_):
    assert games(id_, range(1, 101), RANDOM).totals()["finished"] == 100


@pytest.mark.soak
@pytest.mark.parametrize(("standing", "most"), [("default", 6), ("auto", 4)])
def test_players_that_fight_need_few_handovers(standing, most):
    totals = games("20.1", range(1, 21), BOTS, standing).totals()
    assert totals["combats"] >= totals["game_turns"]
    assert totals["handovers"] <= most * totals["game_turns"]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("id_", "seeds", "most"), [("20.1", 20, 2.5), ("20.2", 10, 4.5), ("31.6", 5, 4.0)]
)
def test_players_who_write_what_is_invited_seldom_wait(id_, seeds, most):
    totals = games(id_, range(1, seeds + 1), PLAIN).totals()
    assert totals["combats"] >= 0.8 * totals["game_turns"]
    assert totals["waits"] <= most * totals["game_turns"]


@pytest.mark.soak
def test_writing_ahead_costs_at_most_two_points_a_game():
    as_nato, as_pact = (
        games("20.1", range(1, 31), PLAIN | {side.enemy: "auto"}).totals()["margin"]
        for side in Side
    )
    assert (as_nato - as_pact) / 60 >= -2


@pytest.mark.soak
@pytest.mark.parametrize("side", Side)
def test_the_bot_does_better_than_chance(side):
    margin = games("20.1", range(1, 11), RANDOM | {side: "bot"}).totals()["margin"]
    assert (margin > 0) == (side is Side.NATO)
