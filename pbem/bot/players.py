"""The computer players, by name."""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random

from engine.briefing import Briefing
from engine.orders import Next, Order
from pbem.bot import planner
from pbem.bot.easy.level import EASY
from pbem.bot.random_player.mails import any_mail
from pbem.bot.self_check import corrected
from pbem.bot.strong.level import STRONG
from pbem.language.writer import write_orders

Player = Callable[[Briefing, Random], str]
"""A function from a briefing that has a question to the text of a mail that answers it."""


def _player(think: Callable[[Briefing, Random], list[Order]], tries: int = 1) -> Player:
    def write(briefing: Briefing, rng: Random) -> str:
        assert briefing.question is not None
        mails = (corrected(briefing, think(briefing, rng)) for _ in range(tries))
        orders = next(filter(None, mails), briefing.question.offered)
        return write_orders(orders, briefing.view.scenario.board)

    return write


def _plain(briefing: Briefing, rng: Random) -> str:
    """A mail as a person writes it from his report alone, and so with no `next` line."""
    orders = corrected(briefing, planner.invited_mail(STRONG, briefing, rng))
    if not orders and briefing.question:
        orders = list(briefing.question.offered)
    lines = [order for order in orders or () if not isinstance(order, Next)]
    return write_orders(lines, briefing.view.scenario.board) if lines else ""


PLAYERS: Mapping[str, Player] = {
    "bot": _player(partial(planner.whole_mail, STRONG)),
    "easy": _player(partial(planner.whole_mail, EASY)),
    "auto": _player(partial(planner.present_answer, STRONG)),
    "plain": _plain,
    "random": _player(any_mail, tries=4),
}
"""The players by name. `auto` stands in for a person: it answers one question and seals nothing."""

WRITE_AHEAD = frozenset({"plain"})
"""The players that also take a briefing with no question, and answer it if it invites them."""
