"""Takes the commands of one table out of a mail, and leaves the rest for the order parser."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Generic

from engine.briefing import Problem, Verdict
from pbem.failure import Failure
from pbem.language.cleaning import split_words, visible
from pbem.language.reader import LONGEST_LINE, normalised_orders
from pbem.language.reading import Written
from pbem.language.syntax import order_words
from pbem.mail.reading.incoming import Incoming
from pbem.mail.reading.wrapped_remarks import SENTENCE_ENDS, may_be_wrapped
from pbem.referee.commands.phrasing import (
    Meaning,
    candidates,
    likeliest,
    lines_of,
    meanings,
    misspelt,
    names_counter,
    recognised,
)
from pbem.referee.commands.table import (
    MOST_COMMANDS,
    Action,
    C,
    Command,
    Query,
    Table,
    Unclear,
    Wording,
    arguments,
    command_in,
    trimmed,
)
from pbem.reports.letters import Echo

_CONDITION = re.compile(
    r"\(?(?:unless|except|provided|(?:but )?only if|but not|not)\b", re.IGNORECASE
)


@dataclass
class MailCommands:
    """The commands found in one mail, checked but not yet run."""

    unread: tuple[str, ...]
    """The lines typed in the mail's quote or signature, which its answer lists."""
    rest: str = ""
    """The mail with blank lines in place of the commands, so that the others keep their numbers."""
    written: list[Written] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    read_only: dict[int, Action] = field(default_factory=dict)
    """The actions that only give information, by line."""
    alone: list[int] = field(default_factory=list)
    """The lines that no orders may go with."""
    topics: set[str] = field(default_factory=set)
    """The topics of its `single` commands."""
    words: list[str] = field(default_factory=list)
    """The standard words of each command."""
    readings: list[str] = field(default_factory=list)
    """The lines that the sender might send in place of those that were unclear."""

    def run(self) -> None:
        for action in self.actions:
            action()

    def echo(self, others: Sequence[Written], verdict: Verdict) -> Echo:
        """The mail as its answer quotes it: these commands among its other lines."""
        lines = sorted((*others, *self.written), key=lambda line: line.number)
        return Echo(tuple(lines), verdict, self.unread)


def read_commands(mail: Incoming, table: Table[C], caller: C) -> MailCommands:
    """Find and check the mail's commands. A refused one becomes an error on its line."""
    found, lines = MailCommands(mail.unread), mail.text.splitlines()
    chooser = _Chooser(mail.text, table, caller)
    for index, raw in enumerate(lines):
        line = visible(raw[:LONGEST_LINE])
        if not (meant := chooser.meanings_of(line)):
            continue
        command, rest, doubt = meant[0].command, meant[0].rest, None
        if isinstance(command, Query):
            lines[index] = command.words
            continue
        if command.wraps or arguments(rest)[1]:
            more, doubt = continuation(lines[index:], lambda x: bool(recognised(x, table)))
            raw, line, rest = (" ".join((start, *more)) for start in (raw, line, rest))
            lines[index + 1 : index + 1 + len(more)] = [""] * len(more)
        lines[index] = ""
        found.written.append(Written(index + 1, line[:LONGEST_LINE]))
        if len(found.written) > MOST_COMMANDS:
            found.errors.append(too_many_commands(index + 1))
            del lines[index:]
            break
        try:
            if len(raw) > LONGEST_LINE:
                raise Failure(f"the line is longer than {LONGEST_LINE:,} characters")
            if doubt:
                raise Failure(
                    "the next line might be the rest of this one, or be meant for the referee",
                    f"put a blank line between them, or begin both with `{line.split()[0]}`",
                )
            _check_clear(meant, below="".join(lines[index + 1 : index + 2]))
            _check_company(found, command, index + 1)
            found.actions.append(command.checked(caller, rest.lstrip()))
            found.words.append(command.words)
            if command.read_only:
                found.read_only[index + 1] = found.actions[-1]
        except Failure as refusal:
            found.errors.append(Problem(index + 1, refusal.reason, advice=refusal.advice))
            found.readings += refusal.lines if isinstance(refusal, Unclear) else ()
    found.rest = "\n".join(lines)
    return found


@dataclass
class _Chooser(Generic[C]):
    """Tells what each line of one mail means, in the light of its other lines."""

    text: str
    table: Table[C]
    caller: C
    taken: list[Meaning[C]] = field(default_factory=list)

    def meanings_of(self, line: str) -> list[Meaning[C]]:
        if line in self._candidates:
            meant = self._candidates[line]
        else:
            meant = [Meaning(*typed)] if (typed := command_in(line, self.table)) else []
        if any(each.wording and self._repeats(each) for each in meant):
            return []
        self.taken += meant[:1] if len(self.taken) <= MOST_COMMANDS else []
        return meant or self._misspelt(line)

    @cached_property
    def _candidates(self) -> dict[str, list[Meaning[C]]]:
        """The meanings of the lines that may have any. Remarks count if there is nothing else."""
        table, caller = self.table, self.caller
        lines = candidates(self.text, table)
        firm = {line: likeliest(line, table, caller, remarks=False) for line in lines}
        busy = [line for line in lines if firm[line]]
        if caller.in_game and lines and any(map(self._is_for_the_game, lines_of(self.text))):
            return firm
        alone = (line for line in lines if busy in ([], [line]))
        return firm | {line: likeliest(line, table, caller) for line in alone}

    def _repeats(self, meaning: Meaning[C]) -> bool:
        """Whether a sentence only announces another line: "I offer a draw" above `offer draw`."""
        return any(
            other.command is meaning.command and _words_of(meaning) <= _words_of(other)
            for other in (*self._standard, *self.taken)
        )

    def _misspelt(self, line: str) -> list[Meaning[C]]:
        """In a game, a command with a slip in it, which would otherwise pass for prose."""
        like = misspelt(line, self.table) if line and self.caller.in_game else None
        if like is None or names_counter(line) or like[0].verbatim:
            return []
        command, rest = like
        meaning = Meaning(command, trimmed(rest), Wording("", asks=True))
        is_meant = command.meant(rest) and meaning.fits(self.caller) and not _may_be_order(line)
        return [meaning] if is_meant and (" " in command.words or not meaning.rest) else []

    @cached_property
    def _standard(self) -> list[Meaning[C]]:
        typed = filter(None, (command_in(line, self.table) for line in lines_of(self.text)))
        return [Meaning(*each) for each in islice(typed, MOST_COMMANDS)]

    def _is_for_the_game(self, line: str) -> bool:
        return names_counter(line) or (
            bool(line) and not meanings(line, self.table) and _may_be_order(line)
        )


def _words_of(meaning: Meaning[C]) -> set[str]:
    return set(re.findall(r"[\w@.-]*\w", meaning.rest.lower())) - {"the"}


def _check_clear(meant: Sequence[Meaning[C]], below: str) -> None:
    """Refuse a line that has several meanings or only a likely one, or a condition below it."""
    first, lines = meant[0], [each.line for each in meant]
    if len(meant) > 1:
        raise Unclear("this could mean several things", lines)
    if first.wording and first.wording.asks:
        raise Unclear("the referee is not sure that this is a command", lines)
    only_asks = isinstance(first.command, Query) or first.command.read_only
    if not only_asks and _CONDITION.match(below := visible(below)) and not names_counter(below):
        raise Failure(
            "the next line seems to set a condition, and a command can have none",
            "drop that line, or put a blank line between them",
        )


def too_many_commands(line: int) -> Problem:
    reason = f"One mail may hold {MOST_COMMANDS} commands at most"
    return Problem(line, reason, advice="Send the rest in another.")


def _check_company(found: MailCommands, command: Command[C], number: int) -> None:
    """Refuse a command that may not share a mail with an earlier one, and note it for the next."""
    if command.alone:
        if found.alone:
            raise Failure(f"this cannot go in one mail with line {found.alone[0]}")
        found.alone.append(number)
    if command.single:
        if command.topic in found.topics:
            raise Failure(f"one mail may hold only one command on `{command.topic}`")
        found.topics.add(command.topic)


def continuation(
    lines: Sequence[str], is_command: Callable[[str], bool]
) -> tuple[list[str], str | None]:
    """The lines that go on from the first, and the next if there is no telling whether it does.

    An order must never be sent to the opponent as chat, nor the tail of a sentence be obeyed.
    """
    above = visible(lines[0])
    found: list[str] = []
    for line in (visible(raw[: LONGEST_LINE + 1]) for raw in lines[1:]):
        if not may_be_wrapped(above, line):
            break
        if line.startswith("#") or line.lower().split()[0] == lines[0].lower().split()[0]:
            break
        if is_command(line) or _may_be_order(line):
            return found, None if above.endswith(SENTENCE_ENDS) else line
        found.append(above := line)
    return found, None


def _may_be_order(line: str) -> bool:
    return any(word in order_words() for word in split_words(line)[:1]) or bool(
        normalised_orders(line)
    )
