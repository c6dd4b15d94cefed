"""The entries of a command table, and how a line of a mail is matched to one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

from engine.view import View
from pbem.failure import Failure
from pbem.language.cleaning import uncommented, visible
from pbem.language.reader import LONGEST_LINE
from pbem.language.requests import Request
from pbem.reports.letters import Body

MOST_COMMANDS = 10
"""The most that one mail may hold, since each may be answered by a mail of its own."""

Action = Callable[[], None]
"""What a command will do, once the whole mail has been accepted."""


class Caller(Protocol):
    """Whoever sent a command, and is sent its answer."""

    def answer(self, body: Body) -> None: ...


C = TypeVar("C", bound=Caller)


@dataclass(frozen=True)
class Command(Generic[C]):
    """A line of a mail that speaks to the referee, known by its first words."""

    words: str
    """The words that begin its line. Choose words that begin no order, greeting or signature."""
    takes: str
    """Its arguments, as its help shows them. If it is empty, nothing may follow the words."""
    topic: str
    """The page that explains it, which `help TOPIC` sends."""
    help: str
    prepare: Callable[[C, str], Action]
    """A function that checks the rest of the line, and returns what to do or raises Failure.

    It changes nothing. The action runs after the mail's orders and its earlier commands.
    """
    meant: Callable[[str], bool] = lambda _: True
    """A test of the rest of the line. A line that fails it is prose, and not this command."""
    reoffered: bool = False
    """Whether a mail with no token gets it back as a link. Tapping that must do no harm."""
    alone: bool = False
    """Whether it needs a mail with no orders, and with no other such command."""
    single: bool = False
    """Whether a mail may hold only one such command of its topic."""
    wraps: bool = False
    """Whether it takes free text, which a mail program may break over several lines."""
    read_only: bool = False
    """Whether it only asks for information, and so is answered even in a `check` of orders."""

    def checked(self, caller: C, rest: str) -> Action:
        """The action for a line that goes on with `rest`. Raises Failure if it is refused."""
        if not self.takes and trimmed(rest):
            raise Failure(f"nothing may follow `{self.words}`", "put it on a line of its own")
        return self.prepare(caller, rest)


@dataclass(frozen=True)
class Query(Generic[C]):
    """A command that asks about the game, and whose line is read by the grammar of orders.

    So it may name hexes and units, its misspellings are diagnosed, and help.toml has its help.
    """

    words: str
    request: type[Request]
    """The type that the grammar makes of its line."""
    prepare: Callable[[C, View, Any], Action]
    """A function that is given the request, and returns what to do or raises IllegalOrder."""
    draws: bool = True
    """Whether its answer has a picture, which is charged to the mail's budget of work."""
    rank: int = 0
    """Its place among the answers, the lowest first. Those of one rank go in the mail's order."""
    once: bool = False
    """Whether a mail gets one answer however often it asks. It is then outside MOST_COMMANDS."""


Table = Sequence[Command[C] | Query[C]]
"""All the commands that one kind of caller may write."""


def command_in(line: str, table: Table[C]) -> tuple[Command[C], str] | None:
    """The command that begins a line, and the rest of the line. The longest match wins."""
    start = line[:3].lower()
    likely = (each for each in table if isinstance(each, Command) and each.words[:3] == start)
    for command in sorted(likely, key=lambda command: -len(command.words)):
        pattern = command.words.replace(" ", " +") + r"(?:[:,.!]* +|[:,.!]+|$)"
        found = re.match(pattern, line, re.IGNORECASE)
        if found and command.meant(rest := line[found.end() :]):
            return command, rest
    return None


def recognised(text: str, table: Table[C]) -> list[tuple[str, Command[C], str]]:
    """Each line that is a command, with that command and the rest of the line, all unchecked."""
    lines = (visible(raw[:LONGEST_LINE]) for raw in text.splitlines())
    commands = ((line, *found) for line in lines if (found := command_in(line, table)))
    return list(islice(commands, MOST_COMMANDS))


def trimmed(rest: str) -> str:
    """A command's arguments, without a comment or the punctuation that ends a sentence."""
    return uncommented(rest).strip(" .!")


def nothing_follows(rest: str) -> bool:
    """The `meant` of a command whose words may also begin a sentence."""
    return not trimmed(rest)
