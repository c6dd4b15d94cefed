"""Steps that are left to the referee are shared out so that the enemy cannot work them out."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from engine.advice.menu.build import menu
from engine.events import Placed
from engine.game import Game
from engine.orders import Line
from engine.serialization import to_json
from engine.shares import halve, share_out
from engine.visibility import observer
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from tests.engine.harness import NATO, PACT

ENTRY = "activate 20g; march 55 60 20g from 2516 toward 3718; end"


def lines(game, text):
    scenario = game.state.scenario
    return read_orders(text.replace(";", "\n"), scenario.board, scenario.forces).lines


def send(game, side, text):
    assert not game.submit(side, lines(game, text)).verdict.errors


def at_set_up(seed):
    game = Game.start(Catalog().scenario("20.1"), str(seed).encode())
    send(game, NATO, "blow none")
    send(game, PACT, "plan 55 60 march")
    return game


def played(seed, entry=ENTRY):
    game = at_set_up(seed)
    send(game, NATO, "place rest; end")
    send(game, PACT, entry)
    return game


def steps(game, side):
    return {unit.id: unit.steps for unit in game.state.on_map(side)}


def by_pool(game, side):
    totals = Counter()
    for unit in game.state.on_map(side):
        totals[unit.counter.pool] += unit.steps
    return totals


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "counters"), [(NATO, ["35-1", "35-3", "35-a1"]), (PACT, ["55-1", "60-1"])]
)
def test_no_guess_at_a_counters_steps_is_right_much_more_than_half_the_time(side, counters):
    games = [played(seed) for seed in range(24)]
    for id_ in counters:
        seen = Counter(steps(game, side)[id_] for game in games)
        assert len(seen) >= 3 and max(seen.values()) <= 14, (id_, seen)
    assert all(by_pool(game, side) == by_pool(games[0], side) for game in games)
    dummies = [[id_ for id_, n in steps(game, NATO).items() if not n] for game in games]
    assert max(map(len, dummies)) == 1 and len(set(map(tuple, dummies))) == 3


@pytest.mark.parametrize("seed", range(6))
def test_the_report_the_pad_a_check_and_the_run_agree_after_loading(seed):
    game = at_set_up(seed)
    briefing = game.briefing(NATO)
    *offer, _ = briefing.question.offered
    offered = {(o.group.names[0], o.area.hexes[0], o.steps or 0) for o in offer}
    assert {(id_, at, n) for id_, _, at, n in menu(briefing).deployment.offered} == offered
    tried = game.dry_run(NATO, lines(game, "place rest; end")).events
    assert {(e.unit, e.hex, e.steps) for e in tried if isinstance(e, Placed)} == offered
    game = Game.load(game.state.scenario, str(seed).encode(), game.save())
    send(game, NATO, "place rest; end")
    assert {(u.id, u.hex, u.steps) for u in game.state.on_map(NATO)} == offered


@pytest.mark.slow
@pytest.mark.parametrize("scenario", Catalog().ids())
def test_every_offer_can_be_sent_as_it_stands(scenario):
    game = Game.start(Catalog().scenario(scenario), b"4")
    while game.state.tracks.phase == "setup":
        offered = game.briefing(game.awaited).question.offered
        assert game.submit(game.awaited, [*map(Line, offered)]).played


def test_a_saved_game_takes_its_secret_from_the_seed_when_it_is_loaded():
    saved, offers = at_set_up(0), set()
    for seed in range(6):
        game = Game.load(saved.state.scenario, bytes([seed]), saved.save())
        offers.add(game.briefing(NATO).question.offered)
    assert len(offers) > 2


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("march 55-1 to 2516", {"55-1": 9}),
        ("march 55 to 2516; split 55-1 into 55-2 steps 8", {"55-1": 1, "55-2": 8}),
    ],
)
def test_lines_that_count_on_one_whole_counter_get_it(orders, expected):
    assert steps(played(0, entry=f"activate 20g; {orders}; end"), PACT) == expected


def test_the_pacts_guns_arrive_whole():
    assert steps(played(0), PACT)["20g-a1"] == 3


def test_a_sides_secret_goes_to_nobody_else_and_is_never_saved():
    game = played(0)
    views = {side: game.view(side) for side in (NATO, PACT)}
    secret = views[NATO].secret
    assert secret in to_json(game.briefing(NATO)) and secret != views[PACT].secret
    others = [game.briefing(PACT), game.state, observer.common_view(views)]
    assert all(secret not in text for text in [game.save(), *map(to_json, others)])


def test_helicopter_steps_vary_and_keep_a_counter_spare():
    scenario, seen = Catalog().scenario("31.6"), set()
    for seed in range(12):
        flights = Game.start(scenario, bytes([seed])).state.flights
        seen.add(tuple(flight.steps for _, flight in sorted(flights.items())))
    assert len(seen) > 2 and {(len(each), sum(each)) for each in seen} == {(2, 7)}


@pytest.mark.slow
@pytest.mark.parametrize("player", ["bot", "easy"])
def test_the_computer_sets_up_by_its_secret(player):
    seen = set()
    for seed in range(8):
        game = at_set_up(seed)
        send(game, NATO, PLAYERS[player](game.briefing(NATO), Random(0)))
        seen.add(tuple(sorted(steps(game, NATO).items())))
    assert len(seen) > 3


def test_shares_add_up_and_fit_on_their_counters():
    for total, counters in product(range(1, 40), range(1, 7)):
        if counters <= total <= 9 * counters:
            shares = share_out("secret", "now", total, counters)
            assert (len(shares), sum(shares)) == (counters, total)
            assert min(shares) >= 1 and max(shares) <= 9
    assert {halve(str(n), "now", 9) for n in range(40)} == {(5, 4), (6, 3), (7, 2), (8, 1)}
