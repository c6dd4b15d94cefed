"""The positions of tests/order-samples, and the verdict that a mail gets in one."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import orders as o
from engine.events import BridgeAttacked
from engine.forces import Side
from engine.game import Game
from engine.order_queue.line_roles import PASS, bare
from pbem.catalog import Catalog
from pbem.language.loose.understanding import MailReader, Understanding
from pbem.language.reader import read_orders
from pbem.referee.games.starting import numbered_seed

SAMPLES = Path(__file__).parents[2] / "order-samples"
POSITIONS = tomllib.loads((SAMPLES / "positions.toml").read_text(encoding="utf-8"))


@cache
def position(name):
    """The game at a position, and the side that is to write. Tests must not play on in it."""
    table = POSITIONS[name]
    scenario = Catalog().scenario(table["scenario"])
    game = Game.start(scenario, numbered_seed(table["seed"]))
    for mail in table["mail"]:
        lines = read_orders(mail["text"], scenario.board, scenario.forces).lines
        assert not game.submit(Side(mail["side"]), lines).verdict.errors, (name, mail)
    return game, Side(table["to_move"])


class Read(NamedTuple):
    verdict: str
    understanding: Understanding
    requests: tuple

    @property
    def lines(self):
        """The mail as corrected, with | between its lines."""
        return " | ".join(self.understanding.corrected)

    @property
    def reasons(self):
        found = self.understanding.verdict
        return " ".join(problem.reason for problem in found.errors + found.warnings)


def read_in(game, side, text, **options):
    """Read a mail, in which | stands for a line break."""
    reader = MailReader(text.replace("|", "\n"), game.view(side), **options)
    read = reader.settle(game.tester(side))
    refused = read.verdict.errors or reader.reading.errors
    verdict = "refused" if refused else "proposed" if read.proposed else "accepted"
    return Read(verdict, read, tuple(request for _, request in reader.reading.requests))


def read(name, text, **options):
    return read_in(*position(name), text, **options)


def plan(name, found):
    """What some orders would do: the forecast, and the orders that a forecast does not show."""
    game, side = position(name)
    lines = found.understanding.orders.lines
    run = game.dry_run(side, lines)
    blown = sorted(event.bridge for event in run.events if isinstance(event, BridgeAttacked))
    events = [event for event in run.events if not isinstance(event, BridgeAttacked)]
    unseen = sorted(repr(line.order) for line in lines if _is_unseen(line.order))
    warnings = sorted(warning.reason for warning in run.verdict.warnings)
    return events, blown, run.odds, run.strikes, run.points, unseen, warnings


def _is_unseen(order):
    later = order != bare(order) or isinstance(order, o.Standing | o.Kill)
    return later or order == PASS or o.topic_of(order) == "retreat"
