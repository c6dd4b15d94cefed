"""Standing orders take away no choice and add none: they only save mails."""

import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.events import AnsweredFor
from engine.forces import Side
from engine.game import Game
from engine.policies import standing
from engine.serialization import to_json
from engine.visibility.assumed import assume
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.language.writer import write_orders

BOOKS = {
    Side.NATO: [
        "standing react never for 35-7",
        "standing react 35-1 if attackers <= 9",
        "standing react all if assault",
        "standing guns all if attackers >= 4",
        "standing guns never",
        "standing shoot never for 35-2",
        "standing defend all",
        "standing retreat if saves >= 1",
        "standing retreat never for 4cmbg",
        "standing kill armor first",
    ],
    Side.PACT: [
        "standing guns never for 20g-a4",
        "standing defend never for 60",
        "standing retreat if hits >= 3",
        "standing retreat never for 55",
        "standing shoot never if steps <= 3",
        "standing kill hq artillery first",
    ],
}
INTERRUPTS = ("react", "guns", "defend", "shoot", "retreat", "kill")


def send(game, side, text):
    scenario = game.state.scenario
    reading = read_orders(text, scenario.board, scenario.forces)
    assert not reading.errors + game.submit(side, reading.lines).verdict.errors, text


def play(seed, books, *, typed):
    """The same moves, with interrupts answered by the books or by typing what they would say."""
    scenario = Catalog().scenario("20.1")
    game, rng, typed_answers = Game.start(scenario, bytes([seed])), random.Random(seed), 0
    entries = {}
    for side in Side:
        text = "\n".join([*(f"standing {topic} auto" for topic in INTERRUPTS), *books[side]])
        send(game, side, text)
        entries[side] = game.briefing(side).standing
        if typed:
            send(game, side, "\n".join(f"cancel {number}" for number, _ in entries[side]))
            send(game, side, "\n".join(f"standing {topic} ask" for topic in INTERRUPTS))
    while (side := game.awaited) and game.turn <= 4:
        decision = game.pending
        if decision.topic in INTERRUPTS:
            answers = standing.answer_for(assume(game.view(side)), decision, entries[side], 0, ())
            orders = [order for given in answers for order in given.orders]
            send(game, side, write_orders(orders, scenario.board))
            typed_answers += 1
        else:
            send(game, side, PLAYERS["auto"](game.briefing(side), rng))
    record = game.take_record()
    answered = [h.full for h in record.events if isinstance(h.full, AnsweredFor)]
    return to_json(game.state), record, typed_answers, answered


GAMES = {
    "seed": st.integers(0, 255),
    "nato": st.lists(st.sampled_from(BOOKS[Side.NATO]), unique=True),
    "pact": st.lists(st.sampled_from(BOOKS[Side.PACT]), unique=True),
}


def end_alike(seed, nato, pact):
    books = {Side.NATO: nato, Side.PACT: pact}
    by_book, book_record, asked, answered = play(seed, books, typed=False)
    by_hand, hand_record, typed, _ = play(seed, books, typed=True)
    assert (by_hand, hand_record.rolls) == (by_book, book_record.rolls)
    assert asked == 0 < typed <= len(answered)


@settings(max_examples=2, deadline=None, derandomize=True)
@given(**GAMES)
@example(seed=1, nato=BOOKS[Side.NATO], pact=BOOKS[Side.PACT])
@pytest.mark.slow
def test_a_game_ends_the_same_whether_standing_orders_answer_or_the_player_types(seed, nato, pact):
    end_alike(seed, nato, pact)


@pytest.mark.soak
@settings(max_examples=30, deadline=None, derandomize=True)
@given(**GAMES)
def test_many_games_end_the_same_either_way(seed, nato, pact):
    end_alike(seed, nato, pact)
