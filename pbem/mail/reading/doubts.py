"""Why nothing may be taken from a mail that a person wrote."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pbem.mail.decoding import one_line

_MOST_LINES = 10
_LONGEST_LINE = 120

DoubtKind = Literal[
    "edited_quote",
    "unmarked_quote",
    "body_and_file",
    "several_files",
    "parts_disagree",
    "below_signature",
    "struck_out",
    "wrapped_remark",
    "encrypted",
    "unreadable_file",
    "too_large",
    "too_many_lines",
    "too_many_headers",
    "too_many_parts",
    "too_deep",
    "html_too_deep",
    "too_much_text",
    "too_many_own_lines",
    "too_much_own_text",
]


@dataclass(frozen=True)
class Doubt:
    """The reason why nothing in a mail is run, to be explained to its sender."""

    kind: DoubtKind
    lines: tuple[str, ...] = ()
    """The sender's own order lines or file names."""
    most: int | None = None
    """The limit that the mail is over."""


class Doubtful(Exception):
    """Raised to stop reading a mail, with the doubt about it."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.kind)
        self.doubt = doubt


def about(kind: DoubtKind, lines: Iterable[str]) -> Doubt:
    return Doubt(kind, shown(lines))


def shown(lines: Iterable[str]) -> tuple[str, ...]:
    """The first few lines, cut short enough to be shown in an answer."""
    return tuple(one_line(line)[:_LONGEST_LINE] for line in islice(lines, _MOST_LINES))


def check_limit(most: int, amount: int, kind: DoubtKind) -> None:
    if amount > most:
        raise Doubtful(Doubt(kind, most=most))
