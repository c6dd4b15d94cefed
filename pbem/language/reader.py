"""Reads the text of a mail: each line is an order, a request, an error or prose."""

from collections.abc import Iterator, Sequence

from engine.board import Board
from engine.briefing import Problem
from engine.decisions import Topic
from engine.forces import Forces
from engine.orders import Attack, Line, Move, Order, Word
from engine.work import MOST_IN_READING, Budget, OverBudget, charged_to
from pbem.language.builder import build
from pbem.language.cleaning import split_words, uncommented, visible
from pbem.language.diagnosis import diagnose
from pbem.language.names import Names
from pbem.language.reading import Reading, Written
from pbem.language.requests import Check, Request
from pbem.language.syntax import Misworded, order_words, parse
from pbem.language.triage import Shapes, meant_as_order
from pbem.language.unreadable import Unreadable

MOST_CHARACTERS = 200_000
MOST_LINES = 1_000
"""The most lines in a mail, not counting blank lines and comments."""
LONGEST_LINE = 2_000
"""The length at which a line is cut. A longer one may be prose, but not an order."""
MOST_ERRORS = 30
"""The number of errors after which reading stops."""

_WRAPPED_FROM = 55
"""A line this long may have been broken by the mail program."""


def read_orders(
    text: str, board: Board, forces: Forces, most_work: int = MOST_IN_READING
) -> Reading:
    """Read the text of a mail.

    Whatever is wrong with it is in the result's errors, never raised.
    """
    if len(text) > MOST_CHARACTERS:
        return _too_much(f"{len(text):,} characters", MOST_CHARACTERS)
    typed = list(_typed_lines(text))
    if len(typed) > MOST_LINES:
        return _too_much(f"{len(typed):,} lines", MOST_LINES)
    reader, budget = _Reader(Names(board, forces)), Budget(most_work)
    for number, line in typed:
        if len(reader.errors) == MOST_ERRORS:
            reason = f"After {MOST_ERRORS} errors, the lines from {number} on were not read"
            reader.errors.append(Problem(None, reason))
            break
        try:
            with charged_to(budget):
                reader.take(number, line)
        except OverBudget:
            reason = "The mail takes more work to read than the referee does for one mail"
            advice = f"Reading stopped at line {number}. Send only the orders, or fewer at a time."
            reader.errors.append(Problem(None, reason, advice=advice))
            break
    return reader.reading()


def normalised_orders(text: str) -> list[str]:
    """The lines that are orders or requests, faulty ones too, in lower case and tidied.

    With no scenario to check names against, prose that has an order's form ("Map attached")
    is among them.
    """
    found = []
    for _, line in list(_typed_lines(text[:MOST_CHARACTERS]))[:MOST_LINES]:
        words = split_words(uncommented(line))
        if _has_form_of_order(words) or meant_as_order(line, words, Shapes()):
            found.append(" ".join(words))
    return found


def _has_form_of_order(words: Sequence[str]) -> bool:
    try:
        units = parse(words).find_data("unit")
    except Misworded:
        return False
    return not any(str(unit.children[0]).isalpha() for unit in units)


def _typed_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, raw in enumerate(text.splitlines(), 1):
        line = visible(raw)
        if uncommented(line):
            yield number, line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}..."


def _too_much(amount: str, limit: int) -> Reading:
    reason = f"The mail has {amount} of text, and the referee reads at most {limit:,}"
    return Reading(errors=(Problem(None, reason, advice="Send only the orders."),))


class _Reader:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.written: list[Written] = []
        self.lines: list[Line] = []
        self.requests: list[tuple[int, Request]] = []
        self.errors: list[Problem] = []

    def reading(self) -> Reading:
        written, lines = tuple(self.written), tuple(self.lines)
        return Reading(written, lines, tuple(self.requests), tuple(self.errors))

    def take(self, number: int, line: str) -> None:
        text = uncommented(line)
        words = split_words(text)
        if len(text) > LONGEST_LINE:
            problem = self._overlong(number, text, words)
        else:
            try:
                self._keep(number, build(words, self.names))
                self.written.append(Written(number, line))
                return
            except (Misworded, Unreadable) as error:
                problem = self._problem(number, text, words, error)
        self.errors += [problem] if problem else []
        self.written.append(Written(number, line, ignored=problem is None))

    def _keep(self, number: int, said: Order | Request) -> None:
        if not isinstance(said, Request):
            self.lines.append(Line(said, number))
        elif isinstance(said, Check) and self.lines:
            reason = "`check` must come before all other orders"
            self.errors.append(Problem(number, reason, advice="Move it to the top."))
        else:
            self.requests.append((number, said))

    def _overlong(self, number: int, text: str, words: list[str]) -> Problem | None:
        if not meant_as_order(text, words, self.names):
            return None
        reason = f"The line is longer than {LONGEST_LINE:,} characters"
        return Problem(number, reason, advice="Write one order to a line.")

    def _problem(
        self, number: int, text: str, words: list[str], error: Misworded | Unreadable
    ) -> Problem | None:
        """The error for a line that cannot be read; None if the line is prose."""
        meant = meant_as_order(text, words, self.names)
        if words and (wrapped := self._wrapped(number, words, meant=meant)):
            return wrapped
        return diagnose(number, words, error, self.names, self._mover()) if meant else None

    def _wrapped(self, number: int, words: list[str], *, meant: bool) -> Problem | None:
        """The error for a line that completes the order above it."""
        if not self.written or words[0] in order_words():
            return None
        above = self.written[-1]
        if above.ignored or not (meant or len(above.text) >= _WRAPPED_FROM):
            return None
        try:
            whole = build([*split_words(uncommented(above.text)), *words], self.names)
        except (Misworded, Unreadable):
            return None
        if isinstance(whole, Request):
            return None
        self.errors = [error for error in self.errors if error.line != above.number]
        reason = "This seems to be the rest of the line above, and an order must stay on one line"
        return Problem(number, reason, advice="In place of both lines:", fix=(whole,))

    def _mover(self) -> str:
        """The order word that a move would have at this point of the mail."""
        for line in reversed(self.lines):
            match line.order:
                case Attack():
                    return Topic.MOVE
                case Move(verb=verb):
                    return verb
                case Word("end"):
                    break
        return Topic.MARCH
