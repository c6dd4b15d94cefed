"""A player's copy of his game."""

from functools import partial

from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Command
from pbem.referee.games.endings import secrets_open
from pbem.reports.letters import Notice


def _send(call: SeatCall) -> None:
    is_open = secrets_open(call.context.db, call.context.game_of(call.seat))
    call.answer(Notice("archive", facts={"only": None if is_open else call.seat.side}))


COMMANDS: tuple[Command[SeatCall], ...] = (
    Command(
        "send archive",
        "",
        "archive",
        "Sends the game as a zip file, with a log that anyone can read. While the game goes on it "
        "holds only your own orders and what you saw.",
        lambda call, _: partial(_send, call),
    ),
)
