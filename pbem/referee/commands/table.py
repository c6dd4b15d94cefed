"""The entries of a command table, and how a line of a mail is matched to one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from engine.view import View
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.language.requests import Request
from pbem.reports.letters import Body

MOST_COMMANDS = 10
"""The most that one mail may hold, since each may add pictures to the answer."""

Action = Callable[[], None]
"""What a command will do, once the whole mail has been accepted."""

_BECAUSE = re.compile(r"\bbecause\b[ ,:]*", re.IGNORECASE)
_THANKS = re.compile(
    r"(?<!called)[ ,.!?;](?:please|pls|plz|for me|(?:many )?(?:thanks|thank you|thx|cheers)"
    r"(?: a lot| very much| in advance)?(?:, (?-i:[A-Z][a-z]+))?)[ .!?]*$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"(?<![\w@.+-])(?:not|never|unless|if|except|but|without|instead|maybe|perhaps|provided"
    r"|\w+n['\u2019]t|dont)(?![\w@+-]|\.\w)",
    re.IGNORECASE,
)
_MOST_READINGS = 6


class Unclear(Failure):
    """The refusal of a line that has several meanings, with a line to send for each."""

    def __init__(self, cause: str, lines: Sequence[str]) -> None:
        self.lines = tuple(lines[:_MOST_READINGS])
        choices = " or ".join(f"`{line}`" for line in self.lines)
        super().__init__(
            cause, f"send {choices}" if lines[1:] else f"if you mean it, send {choices}"
        )


class Caller(Protocol):
    """Whoever sent a command, and is sent its answer."""

    in_game: ClassVar[bool]
    """Whether the other lines of his mail may be orders."""

    def answer(self, body: Body) -> None: ...

    def giving(self, reason: str) -> Self:
        """The same caller, for a line that ends with `because` and this reason."""


C = TypeVar("C", bound=Caller)


@dataclass(frozen=True)
class Wording:
    """An everyday way of saying a command. wordings.py lists them."""

    pattern: str
    rest: str = ""
    """What follows the command's words in the standard form, with the pattern's groups by name."""
    must_fit: bool = False
    """Whether it might be prose, and so counts only if it `fits` the command."""
    remark: bool = False
    """Whether it counts only in a mail with no order and no other command."""
    asks: bool = False
    """Whether it is too loose to act on, so that the sender is given the line to send."""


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
    verbatim: bool = False
    """Whether the rest of the line is passed on as typed, with any "please" or `because`."""
    final: bool = False
    """Whether it cannot be undone and asks for no code. A mere question then never runs it."""
    fits: Callable[[C, str], bool] = lambda *_: True
    """Whether its arguments name something that it could act on, which settles a line that may
    mean several commands. It changes nothing, and rests only on what the caller may know."""
    wordings: tuple[Wording, ...] = ()

    def fits_line(self, caller: C, rest: str) -> bool:
        rest = rest if self.verbatim else arguments(rest)[0]
        return bool(self.takes or not trimmed(rest)) and self.fits(caller, rest)

    def checked(self, caller: C, rest: str) -> Action:
        """The action for a line that goes on with `rest`. Raises Failure if it is refused.

        `prepare` may raise Unclear with the arguments of each reading, which become whole lines.
        """
        rest, reason = (rest, "") if self.verbatim else arguments(rest)
        if not self.takes and trimmed(rest):
            raise Failure(f"nothing may follow `{self.words}`", "put it on a line of its own")
        try:
            return self.prepare(caller.giving(reason), rest)
        except Unclear as unclear:
            because = f" because {reason}" if reason else ""
            lines = [f"{self.words} {each}".strip() + because for each in unclear.lines]
            raise Unclear(unclear.cause, lines) from None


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
    wordings: tuple[Wording, ...] = ()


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


def split_reason(rest: str) -> tuple[str, str]:
    """What comes before `because`, and what comes after it. In a comment it counts for nothing."""
    what, *reason = _BECAUSE.split(rest, maxsplit=1)
    if uncommented(what) != what.rstrip():
        return rest.strip(), ""
    return what.rstrip(" ,;:") if reason else what, "".join(reason).strip()


def arguments(rest: str) -> tuple[str, str]:
    """The rest of a line without its "please" and "thanks", and the reason that it gives."""
    what, reason = split_reason(rest)
    what = f" {what}"
    for _ in range(2):
        what = _THANKS.sub("", what).rstrip(" ,;")
    return what.strip(), reason


def has_doubt(text: str) -> bool:
    """Whether a word such as "not" or "unless" may reverse what the text asks for."""
    return bool(_DOUBT.search(text))


def check_no_doubt(text: str) -> None:
    """Refuse a word such as "not" or "unless", for a reader that passes over other words."""
    if word := _DOUBT.search(text):
        raise Failure(
            f"the referee cannot tell what {word[0]!r} means here", "send the line without it"
        )


def passes(check: Callable[[C, str], object]) -> Callable[[C, str], bool]:
    """A command's `fits`, made from a look-up that raises Failure if it finds nothing."""

    def fits(caller: C, rest: str) -> bool:
        try:
            check(caller, rest)
        except Failure as failure:
            return isinstance(failure, Unclear)
        return True

    return fits


def trimmed(rest: str) -> str:
    """A command's arguments, without a comment or the punctuation that ends a sentence."""
    return uncommented(rest).strip(" .!?")


def nothing_follows(rest: str) -> bool:
    """The `meant` of a command whose words may also begin a sentence."""
    return not trimmed(rest)
