"""Telling a sender's own words from what his mail program quoted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pbem.language.cleaning import uncommented
from pbem.language.reader import MOST_CHARACTERS, MOST_LINES
from pbem.mail.reading.doubts import check_limit
from pbem.mail.reading.quote_headings import (
    MOST_HEADING_LINES,
    SENTENCE_LINES,
    Marks,
    heading_above,
    heading_at,
    is_order,
    is_rule,
)
from pbem.mail.reading.quoted_mail import Original, letters

SIGNATURE_MARK = "-- "
COPIED_PROSE = 300
"""How many letters of the referee's prose make a quote, and not a line or two copied out."""

_QUOTE_MARKS = re.compile(r"(?:(?:[A-Za-z]{0,10}>|[|\uff1e\u00bb])\s*)+")
"""The marks at the start of a quoted line, with any initials of its writer."""
_UNSEEN = re.compile(r"[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_LINK = re.compile(r" ?<(?:https?|mailto|tel|sms|x-apple-[a-z-]+):[^<>\s]*>")
"""What a phone took for a number or a date, as a plain part shows it."""
_PGP_HEAD = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: .*\n)*", re.MULTILINE)
_PGP_TAIL = re.compile(
    r"^-----BEGIN PGP SIGNATURE-----\n(?:(?!-).*\n)*-----END PGP SIGNATURE-----", re.MULTILINE
)
_WRAP_COLUMN = 72
_LOOKED_AHEAD = 40
_MORE_THAN_A_GREETING = 60
"""How many letters of prose are more than a greeting."""


@dataclass
class Split:
    """The lines of a text, by whose they are."""

    own: list[str] = field(default_factory=list)
    """The sender's own lines, with one blank line between paragraphs."""
    signature: list[str] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    """The quoted lines, without their marks."""
    wedged: list[str] = field(default_factory=list)
    """The own lines that may be the end of a quoted line, wrapped and left with no mark."""


@dataclass
class Splitter:
    """Splits the texts of one mail, whose own words count together against the limits."""

    marks: Marks = field(default_factory=Marks)
    original: Original | None = None
    _lines: int = 0
    _characters: int = 0

    def split(self, text: str) -> Split:
        """Sort a text's lines into own words, signature and quote. Raises Doubtful.

        Own words may stand above, between and below quotes that are marked. From the start of a
        quote that is not marked, or of a block of fields, all is quoted.
        """
        typed = _UNSEEN.sub("", _unsigned(text)).split("\n")
        lines = [line.strip() for line in typed]
        parts = Split()
        words, index, has_orders, is_headed = parts.own, 0, False, False
        while index < len(lines):
            line, step = lines[index], 1
            if not line or is_quoted(line):
                if line and not parts.quoted and not is_headed:
                    self._drop_heading(words, _lines_below(lines, index))
                parts.quoted += [unquoted(line)] if line else []
                words += [""] if words and words[-1] else []
            elif typed[index] == SIGNATURE_MARK:
                words = parts.signature
            elif (heading := self._quote_at(lines, index, has_orders)) is None:
                self._count(line)
                words.append(_LINK.sub("", line))
                has_orders = has_orders or is_order(line)
                if words is parts.own and _is_wedged(typed, index):
                    parts.wedged.append(line)
            elif heading <= SENTENCE_LINES and _is_above_marks(lines, index + heading):
                self._count(line)
                step, is_headed = heading, True
            else:
                if not heading:
                    self._drop_heading(words, _lines_below(lines, index))
                parts.quoted += map(unquoted, filter(None, lines[index + heading :]))
                break
            index += step
        return parts

    def _drop_heading(self, above: list[str], quote: Sequence[str]) -> None:
        """Take a heading of no known shape off the lines above a quote of our mail's start."""
        if self.original and self.original.opens_with(" ".join(quote[:4])):
            del above[len(above) - heading_above(above, self.marks) :]

    def _count(self, line: str) -> None:
        self._lines += bool(uncommented(line))
        self._characters += len(line) + 1
        check_limit(MOST_LINES, self._lines, "too_many_own_lines")
        check_limit(MOST_CHARACTERS, self._characters, "too_much_own_text")

    def _quote_at(self, lines: Sequence[str], index: int, has_orders: bool) -> int | None:
        """If a quote starts at this line, the number of lines in its heading."""
        if lines[index].startswith("#"):
            return None
        ahead = lines[index : index + MOST_HEADING_LINES]
        ahead = list(takewhile(lambda line: not is_quoted(line), ahead))
        heading, length = heading_at(ahead, self.marks), 0
        if heading is None and is_rule(ahead[0]):
            length = 1 + len(list(takewhile(lambda line: not line, ahead[1:])))
            heading = heading_at(ahead[length:], self.marks) if ahead[length:] else None
        length += heading.lines if heading else 0
        below = _lines_below(lines, index + length)
        if not length:
            return 0 if self._is_whole_copy(below) else None
        if heading and _is_above_marks(lines, index + length):
            return length
        if self.original and self.original.opens_with(" ".join(below[:4])):
            return length
        is_plain = heading is not None and heading.is_plain
        return length if is_plain and (has_orders or not self._are_own_orders(below)) else None

    def _is_whole_copy(self, lines: Sequence[str]) -> bool:
        """Whether the referee's mail starts here, though with no marks and no known heading."""
        original = self.original
        if not (original and letters(lines[0]) and original.opens_with(" ".join(lines[:4]))):
            return False
        copied = sum(len(line) for line in lines if not is_quoted(line) and original.has(line))
        return copied >= min(COPIED_PROSE, len(original.versions[0]) // 2)

    def _are_own_orders(self, below: Sequence[str]) -> bool:
        """Whether what follows a seeming heading is no quote, so that it is the player's title."""
        original = self.original
        if original is None:
            return False

        def is_before_quote(line: str) -> bool:
            return not (is_quoted(line) or is_rule(line) or self.marks.has_address(line))

        lines = list(takewhile(is_before_quote, below))
        prose = [uncommented(line) for line in lines if not is_order(line)]
        return (
            len(letters("".join(prose))) < _MORE_THAN_A_GREETING
            and not any(map(original.has_sentence, prose))
            and any(is_order(line) and not original.has(line) for line in lines)
        )


def is_quoted(line: str) -> bool:
    return _QUOTE_MARKS.match(line) is not None


def unquoted(line: str) -> str:
    marks = _QUOTE_MARKS.match(line)
    return _LINK.sub("", line[marks.end() if marks else 0 :])


def _lines_below(lines: Sequence[str], index: int) -> list[str]:
    """The next few lines that are not blank, from this one on."""
    return list(filter(None, lines[index : index + _LOOKED_AHEAD]))


def _is_above_marks(lines: Sequence[str], index: int) -> bool:
    return any(map(is_quoted, _lines_below(lines, index)[:1]))


def _unsigned(text: str) -> str:
    """The text without the armour of a PGP signature (RFC 4880)."""
    if not _PGP_HEAD.search(text):
        return text
    return re.sub("(?m)^- ", "", _PGP_TAIL.sub("", _PGP_HEAD.sub("", text)))


def _is_wedged(typed: list[str], number: int) -> bool:
    if not 0 < number < len(typed) - 1:
        return False
    above, line, below = typed[number - 1 : number + 2]
    return is_quoted(above) and is_quoted(below) and len(above + line.split()[0]) >= _WRAP_COLUMN
