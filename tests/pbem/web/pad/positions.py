"""Positions from seeded games, each with a question, and their pads."""

from random import Random

from engine.forces import Side
from engine.game import Game
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.reports.layout import ReplyLinks
from pbem.web.pad.page import order_pad

LINKS = ReplyLinks("referee+token.3@example.org", "Air & Armor: trial")


def lines_of(game, text):
    scenario = game.state.scenario
    reading = read_orders(text, scenario.board, scenario.forces)
    assert not reading.errors, (text, reading.errors)
    return reading.lines


def errors_in(game, text):
    return [error.reason for error in game.check(game.awaited, lines_of(game, text)).errors]


def questions(scenario, seed, *, player="auto", ask=False):
    """The one game at each of its questions. With `ask`, no default answers any."""
    chosen = Catalog().scenario(scenario)
    game, rng = Game.start(chosen, bytes([seed]), chemical=chosen.advanced), Random(seed)
    for side in Side if ask else ():
        game.submit(side, lines_of(game, "ask everything"))
    while side := game.awaited:
        yield game
        text = PLAYERS[player](game.briefing(side), rng)
        assert not game.submit(side, lines_of(game, text)).verdict.errors
        game.mark_reported(side)


def pad_of(game):
    return order_pad(game.briefing(game.awaited), "trial", LINKS)


def pad_in(mail):
    files = {part.get_filename(): part for part in mail.message.iter_attachments()}
    return files["pad.html"].get_content() if "pad.html" in files else None
