"""Telling a sender's own words from what his mail program quoted."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from mailparser_reply import EmailMessage
from mailparser_reply.constants import MAIL_LANGUAGES

from pbem.language.cleaning import words_of
from pbem.language.syntax import follows_grammar

SIGNATURE_MARK = "-- "

_QUOTE_MARKS = re.compile(r"(?:(?:[A-Za-z]{0,10}>|[|\uff1e\u00bb])\s*)+")
"""Also with the writer's initials before the mark."""
_UNSEEN = re.compile(r"[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_LINK = re.compile(r" ?<(?:https?|mailto|tel|sms|x-apple-[a-z-]+):[^<>\s]*>")
"""What a phone took for a number or a date, as a plain part shows it."""
_PGP_HEAD = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: .*\n)*", re.MULTILINE)
_PGP_TAIL = re.compile(
    r"^-----BEGIN PGP SIGNATURE-----\n(?:(?!-).*\n)*-----END PGP SIGNATURE-----", re.MULTILINE
)
_WRAP_COLUMN = 72

_HEADING_LINES = 3
_LONGEST_HEADING_LINE = 300
# The library's patterns take cubic time.
_LONGEST_KNOWN_HEADING = 200
_MOST_TRIES = 200
_MAY_BE_KNOWN = re.compile(r"\A[^:\n]{1,25}:|[:\uff1a]$", re.MULTILINE)
_FIELD = r"[^\s:#][^:#\n]{0,24}[:\uff1a].*"
_FIELDS = re.compile(
    rf"(?=[^@]*@|(?s:.*)20[0-9][0-9].*[0-9]:[0-9][0-9]){_FIELD}\n{_FIELD}\n{_FIELD}"
)
"""From, Sent and To in a language that the library lacks."""
_ATTRIBUTION = re.compile(r"(?=[^@0-9]*[@0-9])[^#]*[:\uff1a]")
"""Likewise "On 7 March, judge@example.org wrote:"."""
_DATED = re.compile(r"(?=.*\b20[0-9][0-9]\b).*\b[0-9]{1,2}[:.][0-9][0-9]")
_BANNER = re.compile(
    r"-{4,}(?!-|BEGIN|END)(?:(?=.*@).*|[^-]*(?:messag|mensa[gj]e|nachricht|bericht|meddel|melding"
    r"|viesti|wiadomo|zpráva|сообщение|邮件|郵件|メッセージ|메시지)[^-]*)---",
    re.IGNORECASE,
)
"""Likewise "-----Original Message-----"."""


@dataclass
class Split:
    """The lines that are not blank."""

    own: list[str] = field(default_factory=list)
    signature: list[str] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    """Without their marks."""
    wedged: list[str] = field(default_factory=list)
    """Those of `own` that may be the end of a quoted line, wrapped and left with no mark."""


def split(text: str, share: int = 1) -> Split:
    """Words may stand above, between and below quotes that are marked.

    Below the heading of an unmarked quote, all is quoted. A mail with several texts gives their
    number as `share`, which bounds the time spent on them all.
    """
    typed = _UNSEEN.sub("", _unsigned(text)).split("\n")
    numbers = [number for number, line in enumerate(typed) if line.strip()]
    lines = [typed[number].strip() for number in numbers]
    parts = Split()
    words, index, library = parts.own, 0, _Library(_MOST_TRIES // share)
    while index < len(lines):
        line = lines[index]
        if is_quoted(line):
            parts.quoted.append(unquoted(line))
        elif typed[numbers[index]] == SIGNATURE_MARK:
            words = parts.signature
        elif heading := _heading_length(lines[index : index + _HEADING_LINES + 1], library):
            index += heading - 1
            if not any(map(is_quoted, lines[index + 1 : index + 2])):
                parts.quoted += map(unquoted, lines[index + 1 :])
                break
        else:
            words.append(_LINK.sub("", line))
            if words is parts.own and _is_wedged(typed, numbers[index]):
                parts.wedged.append(line)
        index += 1
    return parts


def is_quoted(line: str) -> bool:
    return _QUOTE_MARKS.match(line) is not None


def unquoted(line: str) -> str:
    marks = _QUOTE_MARKS.match(line)
    return _LINK.sub("", line[marks.end() if marks else 0 :])


def _unsigned(text: str) -> str:
    """Less the armour of a PGP signature in the text (RFC 4880)."""
    if not _PGP_HEAD.search(text):
        return text
    return re.sub("(?m)^- ", "", _PGP_TAIL.sub("", _PGP_HEAD.sub("", text)))


def _is_wedged(typed: list[str], number: int) -> bool:
    if not 0 < number < len(typed) - 1:
        return False
    above, line, below = typed[number - 1 : number + 2]
    return is_quoted(above) and is_quoted(below) and len(above + line.split()[0]) >= _WRAP_COLUMN


def _heading_length(lines: list[str], library: "_Library") -> int:
    """How many of these lines, from the first, introduce a quote."""
    plain: list[str] = []
    for line in lines[:_HEADING_LINES]:
        if is_quoted(line) or len(line) > _LONGEST_HEADING_LINE:
            break
        plain.append(" ".join(line.split()))
    if not plain or plain[0].lower().startswith("say "):
        return 0
    text = "\n".join(plain)
    if found := library.match(text) or _FIELDS.match(text):
        return found[0].count("\n") + 1
    if _BANNER.match(plain[0]):
        return 1
    if _ATTRIBUTION.fullmatch(plain[0]):
        above_quote = any(map(is_quoted, lines[1:2]))
        sure = "@" in plain[0] or _DATED.match(plain[0]) is not None
        return int(sure or (above_quote and not follows_grammar(words_of(plain[0]))))
    if _DATED.match(plain[0]):
        return next((n for n in (1, 2) if _names_writer(" ".join(plain[:n]))), 0)
    return 0


def _names_writer(dated: str) -> bool:
    return "@" in dated and "#" not in dated and dated.endswith((":", "\uff1a", ">"))


@dataclass
class _Library:
    tries: int

    def match(self, text: str) -> re.Match[str] | None:
        if not self.tries or not _MAY_BE_KNOWN.search(text):
            return None
        self.tries -= 1
        return _known_headings().match(text[:_LONGEST_KNOWN_HEADING])


@cache
def _known_headings() -> re.Pattern[str]:
    # The library's own `latest_reply` returns the quote if nothing stands above it, and drops
    # orders written below a marked quote. So only its patterns are used.
    pattern: re.Pattern[str] = EmailMessage(text="", languages=list(MAIL_LANGUAGES)).HEADER_REGEX
    return pattern


def letters(text: str) -> str:
    """What is left of a text whatever a mail program does to its spacing and its marks."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
