"""The heading that a mail program writes above a quote, in any language.

A heading is either a sentence ("On 7 March 2026, the referee wrote:") or a block of fields (From,
Sent, To, Subject). Its words differ by language, so it is known by what it is made of: a date,
and the name, address or subject of the mail that it introduces.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from pbem.language.cleaning import split_words, uncommented
from pbem.language.syntax import follows_grammar, order_words
from pbem.mail.reading.quoted_mail import letters

MOST_HEADING_LINES = 8
SENTENCE_LINES = 3
"""The most lines that a heading has, unless it is a block of fields."""

_LONGEST_LINE = 1_000
_WRAPPED_FROM = 50
"""How many columns a line and the next word fill, if a mail program has wrapped it."""
_COLONS = (":", "\uff1a")
_FIELD = re.compile(r"[^:\uff1a#\d]{1,25}[:\uff1a]")
_RULE = re.compile(r"[-_\u2014]{4}")
_TIME = re.compile(r"(?<![\d-])[012]?\d ?[:.h\uff1a時时시] ?[0-5]\d(?![\d-])")
_DAY = re.compile(r"(?<!\d)(?:20\d\d(?!\d)|\d\d?([./-])\d\d?\1\d\d(?!\d))")
_RUN_ON = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_IN_MARCH = re.compile(r"march,? \d\d?(?:st|nd|rd|th)?,? 20\d\d", re.IGNORECASE)
_REPLY_PREFIXES = re.compile(r"^(?:\[[^]]*\] *|\w{1,4}(?:\[\d+\])? ?[:\uff1a] *)+")


@dataclass(frozen=True)
class Marks:
    """What the heading above a quote of the referee's mail may mention."""

    addresses: tuple[str, ...] = ()
    name: str = ""
    subject: str = ""
    """The reply's own subject, with its "Re:"."""

    def has_address(self, text: str) -> bool:
        untagged = re.sub(r"\+[\w.]{1,30}@", "@", text.lower())
        return any(address in untagged for address in self.addresses)

    def has_name(self, text: str) -> bool:
        name = letters(self.name)
        return bool(name) and name in letters(text)

    def has_referee(self, text: str) -> bool:
        return self.has_address(text) or self.has_name(text)

    def has_subject(self, text: str) -> bool:
        return bool(self._subject) and self._subject in letters(text)

    @cached_property
    def _subject(self) -> str:
        return letters(_REPLY_PREFIXES.sub("", self.subject))


@dataclass(frozen=True)
class QuoteHeading:
    """A heading found above a quote, with the number of its lines."""

    lines: int
    is_plain: bool
    """Whether it is plainly a heading. If not, it counts only when a quote follows it."""


def heading_at(lines: Sequence[str], marks: Marks) -> QuoteHeading | None:
    """The heading that these lines seem to begin with. A blank line ends it."""
    if not _may_begin_heading(lines[0], marks):
        return None
    lines = [line[:_LONGEST_LINE] for line in takewhile(_may_be_in_heading, lines)]
    return (_fields(lines, marks) or _sentence(lines, marks)) if lines else None


def heading_above(lines: Sequence[str], marks: Marks) -> int:
    """How many of these lines, from the last, are a heading, given that our own mail follows.

    Such a heading may have any shape: a field to a paragraph, or each label on a line of its own.
    """

    def fits(line: str) -> bool:
        signs = ("@" in line, _FIELD.match(line), _DAY.search(line), marks.has_name(line))
        return not line or (any(signs) and _may_begin_heading(line, marks))

    found = list(takewhile(fits, reversed(lines[-2 * MOST_HEADING_LINES :])))
    text = " ".join(reversed(found)).strip()
    introduces = text.endswith(_COLONS) and _DAY.search(text)
    return len(found) if introduces or marks.has_address(text) or marks.has_subject(text) else 0


def is_rule(line: str) -> bool:
    """Whether a line is drawn across the page, as "-----Original Message-----" is."""
    return _RULE.match(line) is not None and not is_order(line)


@lru_cache(maxsize=4096)
def is_order(line: str) -> bool:
    """Whether a line has the exact form of an order."""
    return len(line) <= _LONGEST_LINE and follows_grammar(split_words(uncommented(line)))


def _may_begin_heading(line: str, marks: Marks) -> bool:
    """Whether a heading may start here. A line that begins like an order is the player's."""
    first = "".join(split_words(_RUN_ON.sub(" ", line[:30]))[:1])
    if first not in order_words() and first not in ("say", "note"):
        return not line.startswith("#")
    name = letters(marks.name)
    return _IN_MARCH.match(line) is not None or (
        bool(name) and letters(line[:200]).startswith(name)
    )


def _may_be_in_heading(line: str) -> bool:
    return bool(line) and (_is_dated(uncommented(line)) or not is_order(line))


def _is_dated(text: str) -> bool:
    return _DAY.search(text) is not None and _TIME.search(text) is not None


def _fields(lines: Sequence[str], marks: Marks) -> QuoteHeading | None:
    """Match a block of fields from its sender or date on, so not a player's "Turn: 1" above."""
    block = [line for line in lines[:1] if _FIELD.match(line)]
    for line in lines[1:] if block else ():
        if not _FIELD.match(line) and not _is_wrapped(block[-1], line):
            break
        block.append(line)
    if len(block) < 2:
        return None
    first, second, text = block[0], block[1], " ".join(block)
    sent_by_another = _is_dated(second) and not marks.has_referee(second)
    if not (marks.has_referee(first) or _is_dated(first) or sent_by_another):
        return None
    signs = marks.has_referee(text) + marks.has_subject(text) + _is_dated(text)
    return QuoteHeading(len(block), is_plain=signs > 1)


def _sentence(lines: Sequence[str], marks: Marks) -> QuoteHeading | None:
    """Match a heading that is a sentence. It may be wrapped, even inside a name or a date."""
    wrapped = list(lines[:1])
    for above, line in pairwise(lines[:SENTENCE_LINES]):
        if above.endswith(_COLONS) or not _is_wrapped(above, line):
            break
        wrapped.append(line)
    # It ends with a colon or with the address, and a player's own line above it has neither.
    ends = (
        n for n, line in enumerate(wrapped, 1) if line.endswith(_COLONS) or marks.has_address(line)
    )
    count = max(ends, default=1)
    text, rest = " ".join(wrapped[:count]), " ".join(wrapped[1:count])
    names_first = marks.has_address(lines[0]) or (marks.has_name(text) and not marks.has_name(rest))
    if _is_dated(rest) and not names_first:
        text, count = lines[0], 1  # The lines below are a heading by themselves.
    if not (names_first or _DAY.search(lines[0]) or _TIME.search(lines[0])):
        return None
    introduces, named = text.endswith(_COLONS), marks.has_referee(text)
    timed = _is_dated(text) or (named and _TIME.search(text) is not None)
    if (timed and (named or "@" in text)) or (introduces and marks.has_address(text)):
        return QuoteHeading(count, is_plain=True)
    return QuoteHeading(count, is_plain=False) if introduces and (timed or named) else None


def _is_wrapped(above: str, line: str) -> bool:
    return len(above) + 1 + len(line.split()[0]) >= _WRAPPED_FROM
