"""Reads text in the standard form, as programs write it and as it is stored.

A player's own mail is read by `pbem.language.loose`, within the limits that are set here.
"""

from collections.abc import Callable, Iterator, Sequence

from engine.board import Board
from engine.briefing import Problem
from engine.forces import Forces
from engine.orders import Line
from engine.work import MOST_IN_READING, Budget, OverBudget, charged_to
from pbem.language.builder import build
from pbem.language.cleaning import split_words, uncommented, visible
from pbem.language.names import Names
from pbem.language.reading import Reading, Written
from pbem.language.requests import Request
from pbem.language.syntax import Misworded, parse
from pbem.language.unreadable import Unreadable
from pbem.language.words.lexicon import Kind
from pbem.language.words.prose import is_prose
from pbem.language.words.tagging import tags_of

MOST_CHARACTERS = 200_000
MOST_LINES = 1_000
"""The most lines in a mail, not counting blank lines and comments."""
LONGEST_LINE = 2_000
"""The length at which a line is cut. A longer one may be prose, but not an order."""
MOST_ERRORS = 30
"""The number of errors after which reading stops."""


def read_orders(
    text: str, board: Board, forces: Forces, most_work: int = MOST_IN_READING
) -> Reading:
    """Read lines in the standard form, among prose. Any fault is in the errors, never raised."""
    names = Names(board, forces)
    written: list[Written] = []
    lines: list[Line] = []
    requests: list[tuple[int, Request]] = []
    errors: list[Problem] = []

    def take(number: int, line: str) -> int:
        bare, ignored = uncommented(line), False
        try:
            said = build(split_words(bare), names)
        except (Misworded, Unreadable) as error:
            ignored = is_prose(bare, tags_of(bare, names))
            reason = error.reason if isinstance(error, Unreadable) else _NOT_STANDARD
            errors.extend([] if ignored else [Problem(number, reason)])
        else:
            if isinstance(said, Request):
                requests.append((number, said))
            else:
                lines.append(Line(said, number))
        written.append(Written(number, line, ignored))
        return len(errors)

    limits = within_limits(text, names, take, written.append, most_work)
    return Reading(tuple(written), tuple(lines), tuple(requests), (*errors, *limits))


_NOT_STANDARD = "The line is not in the standard form of an order"


def within_limits(
    text: str,
    names: Names,
    take: Callable[[int, str], int],
    skip: Callable[[Written], None],
    most_work: int = MOST_IN_READING,
) -> list[Problem]:
    """Hand each line of a mail to `take`, and return the limits that the mail breaks.

    `take` returns the number of errors so far. A line that is too long goes to `skip` instead.
    """
    if len(text) > MOST_CHARACTERS:
        return [_too_much(f"{len(text):,} characters", MOST_CHARACTERS)]
    if len(typed := list(typed_lines(text))) > MOST_LINES:
        return [_too_much(f"{len(typed):,} lines", MOST_LINES)]
    broken: list[Problem] = []
    budget, errors = Budget(most_work), 0
    for number, line in typed:
        if errors + len(broken) >= MOST_ERRORS:
            reason = f"After {MOST_ERRORS} errors, the lines from {number} on were not read"
            return [*broken, Problem(None, reason)]
        try:
            with charged_to(budget):
                if len(uncommented(line)) <= LONGEST_LINE:
                    errors = take(number, line)
                    continue
                skip(Written(number, line, ignored := is_prose(line, tags_of(line, names))))
        except OverBudget:
            reason = "The mail takes more work to read than the referee does for one mail"
            advice = f"Reading stopped at line {number}. Send only the orders, or fewer at a time."
            return [*broken, Problem(None, reason, advice=advice)]
        if not ignored:
            reason = f"The line is longer than {LONGEST_LINE:,} characters"
            broken.append(Problem(number, reason, advice="Write one order to a line."))
    return broken


def normalised_orders(text: str) -> list[str]:
    """The lines that are orders or requests, or may be, in lower case and tidied.

    With no scenario to check names against, prose that has an order's form ("Map attached")
    is among them.
    """
    found = []
    for _, line in list(typed_lines(text[:MOST_CHARACTERS]))[:MOST_LINES]:
        bare = uncommented(line)
        if _has_form_of_order(words := split_words(bare)) or _may_be_order(bare[:_TELLING_START]):
            found.append(" ".join(words))
    return found


def is_surely_order(line: str) -> bool:
    """Whether a line has an order's form, or is one in everyday words about a counter or a hex."""
    bare = uncommented(line)[:_TELLING_START]
    named = any(tag.kind in (Kind.UNIT, Kind.HEX, Kind.PAIR) for tag in tags_of(bare, None))
    return _has_form_of_order(split_words(bare)) or (named and _may_be_order(bare))


def ends_as_order(line: str) -> bool:
    """Whether a line may be an order in everyday words, with no remark at its end."""
    tags = tags_of(line[:_TELLING_START], None)
    remarks = any(tag.kind in (Kind.PURPOSE, Kind.CHAT) or tag.text in "-(." for tag in tags)
    return not remarks and _may_be_order(line[:_TELLING_START])


_TELLING_START = 200
"""How much of a line is looked at to guess, with no scenario, whether it may be an order."""


def _may_be_order(text: str) -> bool:
    tags = tags_of(text, None)
    telling = any(tag.kind in (Kind.VERB, Kind.UNIT, Kind.HEX, Kind.PAIR) for tag in tags)
    return telling and not is_prose(text, tags)


def _has_form_of_order(words: Sequence[str]) -> bool:
    try:
        units = parse(words).find_data("unit")
    except Misworded:
        return False
    return not any(str(unit.children[0]).isalpha() for unit in units)


def typed_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor only a comment, with their numbers."""
    for number, raw in enumerate(text.splitlines(), 1):
        line = visible(raw)
        if uncommented(line):
            yield number, line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}..."


def _too_much(amount: str, limit: int) -> Problem:
    reason = f"The mail has {amount} of text, and the referee reads at most {limit:,}"
    return Problem(None, reason, advice="Send only the orders.")
