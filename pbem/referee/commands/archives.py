"""A player's copy of his game."""

from functools import partial

from pbem.referee.commands.call import Call
from pbem.referee.commands.reader import Command
from pbem.referee.secrecy import secrets_open
from pbem.reports.letters import Notice


def _send(call: Call) -> None:
    is_open = secrets_open(call.post.db, call.post.game_of(call.seat))
    call.answer(Notice("archive", facts={"only": None if is_open else call.seat.side}))


COMMANDS: tuple[Command[Call], ...] = (
    Command(
        "send archive",
        "",
        "archive",
        "Sends the game as a zip file, with a log that anyone can read. While the game goes on it "
        "holds only your own orders and what you saw.",
        lambda call, _: partial(_send, call),
    ),
)
