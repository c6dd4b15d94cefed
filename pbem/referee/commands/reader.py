"""Takes the commands of one table out of a mail, and leaves the rest for the order parser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from engine.briefing import Problem, Verdict
from pbem.failure import Failure
from pbem.language.cleaning import split_words, visible
from pbem.language.reader import LONGEST_LINE, normalised_orders
from pbem.language.reading import Written
from pbem.language.syntax import order_words
from pbem.mail.reading.incoming import Incoming
from pbem.mail.reading.wrapped_remarks import SENTENCE_ENDS, may_be_wrapped
from pbem.referee.commands.table import MOST_COMMANDS, Action, C, Command, Table, command_in
from pbem.reports.letters import Echo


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
    for index, raw in enumerate(lines):
        line = visible(raw[:LONGEST_LINE])
        if (matched := command_in(line, table)) is None:
            continue
        (command, rest), unclear = matched, None
        if command.wraps:
            more, unclear = continuation(lines[index:], lambda x: bool(command_in(x, table)))
            raw, line = " ".join((raw, *more)), " ".join((line, *more))
            lines[index + 1 : index + 1 + len(more)] = [""] * len(more)
            command, rest = command_in(line, table) or matched
        lines[index] = ""
        found.written.append(Written(index + 1, line[:LONGEST_LINE]))
        if len(found.written) > MOST_COMMANDS:
            found.errors.append(too_many_commands(index + 1))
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
            _check_company(found, command, index + 1)
            found.actions.append(command.checked(caller, rest))
            if command.read_only:
                found.read_only[index + 1] = found.actions[-1]
        except Failure as refusal:
            found.errors.append(Problem(index + 1, refusal.reason, advice=refusal.advice))
    found.rest = "\n".join(lines)
    return found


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
