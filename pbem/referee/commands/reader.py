"""Takes the commands of one table out of a mail, and leaves the rest for the order parser."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Generic, Protocol, TypeVar

from engine.briefing import Problem, Verdict
from pbem.failure import Failure
from pbem.language.cleaning import uncommented, visible
from pbem.language.reader import LONGEST_LINE
from pbem.language.reading import Written
from pbem.referee.commands.wrapping import continuation
from pbem.reports.letters import Body, Echo, Notice

MOST_COMMANDS = 10
"""In one mail, since each may be answered by a mail of its own."""

Action = Callable[[], None]


class Caller(Protocol):
    def answer(self, body: Body) -> None: ...


C = TypeVar("C", bound=Caller)


@dataclass(frozen=True)
class Command(Generic[C]):
    words: str
    """How its line begins. Choose words that begin no order, greeting or signature."""
    takes: str
    """What follows them, as its help shows it. If empty, nothing may."""
    topic: str
    """`help TOPIC` explains it."""
    help: str
    prepare: Callable[[C, str], Action]
    """Given the rest of the line. It changes nothing, and refuses or returns what to do.

    That is done only if the whole mail is accepted, after its orders and its earlier commands.
    To refuse, it raises Failure.
    """
    bare: bool = False
    """With anything after the words, the line is prose and not this command."""
    meant: Callable[[str], bool] | None = None
    """Given the rest of the line. If it says no, the line is likewise prose."""
    reoffered: bool = False
    """In a mail with no token, it is sent back as a link. It must do no harm if that is tapped."""
    alone: bool = False
    """No orders may go with it, nor another such command."""
    single: bool = False
    """A mail may hold only one such command of its topic."""
    wraps: bool = False
    """It takes a person's own words, which his mail program may break over several lines."""

    query: bool = False
    """It only asks for information, so it is answered even in a `check`."""

    def accepts(self, caller: C, rest: str) -> bool:
        try:
            _prepare(self, caller, rest)
        except Failure:
            return False
        return True


@dataclass
class Commands:
    """Those of one mail."""

    rest: str = ""
    """The mail with blank lines in their place, so that the others keep their numbers."""
    written: list[Written] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    queries: dict[int, Action] = field(default_factory=dict)
    """The errands that only ask for information, by line."""
    alone: list[int] = field(default_factory=list)
    """The lines that no orders may go with."""
    topics: set[str] = field(default_factory=set)
    """Those of its `single` commands."""
    unread: tuple[str, ...] = ()
    """Lines typed in the mail's quote or signature, which its answer lists."""

    def run(self) -> None:
        for action in self.actions:
            action()

    def echo(self, others: Sequence[Written], verdict: Verdict) -> Echo:
        lines = sorted((*others, *self.written), key=lambda line: line.number)
        return Echo(tuple(lines), verdict, self.unread)


def read_commands(text: str, table: Sequence[Command[C]], caller: C) -> Commands:
    found, lines = Commands(), text.splitlines()
    for index, raw in enumerate(lines):
        line = visible(raw[:LONGEST_LINE])
        prepare = _recognise(line, table, caller) if line else None
        if prepare is None:
            continue
        command, _ = _command_in(line, table) or (None, "")
        unclear = None
        if command and command.wraps:
            more, unclear = continuation(lines[index:], lambda x: bool(_command_in(x, table)))
            raw, line = " ".join((raw, *more)), " ".join((line, *more))
            lines[index + 1 : index + 1 + len(more)] = [""] * len(more)
            prepare = _recognise(line, table, caller) or prepare
        lines[index] = ""
        found.written.append(Written(index + 1, line[:LONGEST_LINE]))
        if len(found.written) > MOST_COMMANDS:
            reason = f"One mail may hold {MOST_COMMANDS} commands at most"
            found.errors.append(Problem(index + 1, reason, advice="Send the rest in another."))
            del lines[index:]
            break
        try:
            if len(raw) > LONGEST_LINE:
                raise Failure(f"the line is longer than {LONGEST_LINE:,} characters")
            if unclear:
                raise Failure(
                    "the next line might be the rest of this one, or be meant for the referee",
                    f"put a blank line between them, or begin both with `{line.split()[0]}`",
                )
            if command:
                _count(found, command, index + 1)
            found.actions.append(prepare())
            if command is None or command.query:
                found.queries[index + 1] = found.actions[-1]
        except Failure as refusal:
            found.errors.append(Problem(index + 1, refusal.reason, advice=refusal.advice))
    found.rest = "\n".join(lines)
    return found


def _count(found: Commands, command: Command[C], number: int) -> None:
    if command.alone:
        if found.alone:
            raise Failure(f"this cannot go in one mail with line {found.alone[0]}")
        found.alone.append(number)
    if command.single:
        if command.topic in found.topics:
            raise Failure(f"one mail may hold only one command on `{command.topic}`")
        found.topics.add(command.topic)


def recognised(text: str, table: Sequence[Command[C]]) -> list[tuple[str, Command[C], str]]:
    """Each line that is a command, with that and the rest of the line. Nothing is checked."""
    lines = (visible(raw[:LONGEST_LINE]) for raw in text.splitlines())
    commands = ((line, *found) for line in lines if (found := _command_in(line, table)))
    return list(islice(commands, MOST_COMMANDS))


def _command_in(line: str, table: Sequence[Command[C]]) -> tuple[Command[C], str] | None:
    """Of two commands that begin alike, the longer is meant."""
    start = line[:3].lower()
    likely = (command for command in table if command.words[:3] == start)
    for command in sorted(likely, key=lambda command: -len(command.words)):
        rest = _after(command.words, line)
        if rest is None or (command.bare and bare(rest)):
            continue
        if command.meant is None or command.meant(rest):
            return command, rest
    return None


def _recognise(line: str, table: Sequence[Command[C]], caller: C) -> Callable[[], Action] | None:
    if found := _command_in(line, table):
        return partial(_prepare, found[0], caller, found[1])
    asked = _after("help", line)
    if asked is not None and (notice := help_on(bare(asked).lower(), table)):
        return lambda: partial(caller.answer, notice)
    if asked and " " in bare(asked):  # no order's name, but perhaps a rule's
        return _recognise(f"rules {asked}", table, caller)
    return None


def _after(words: str, line: str) -> str | None:
    start = re.match(words.replace(" ", " +") + r"(?:[:,.!]* +|[:,.!]+|$)", line, re.IGNORECASE)
    return line[start.end() :] if start else None


def bare(rest: str) -> str:
    """Without a comment, or the punctuation that ends a sentence."""
    return uncommented(rest).strip(" .!")


def _prepare(command: Command[C], caller: C, rest: str) -> Action:
    if not command.takes and bare(rest):
        raise Failure(f"nothing may follow `{command.words}`", "put it on a line of its own")
    return command.prepare(caller, rest)


def help_on(asked: str, table: Sequence[Command[C]]) -> Notice | None:
    """On a topic, or on one command."""
    commands = [command for command in table if asked in (command.topic, command.words)]
    entries = [{"form": f"{c.words} {c.takes}".strip(), "help": c.help} for c in commands]
    return Notice("command_help", facts={"commands": entries}) if entries else None
