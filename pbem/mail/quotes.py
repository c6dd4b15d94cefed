"""Telling a sender's own words from what his mail program quoted."""

import re
from functools import cache

import lxml.html
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml.etree import ParserError
from mailparser_reply import EmailMessage
from mailparser_reply.constants import MAIL_LANGUAGES

_QUOTE_MARK = ">"
_QUOTE_ELEMENTS = "//blockquote | //div[contains(@class, 'yahoo_quoted') or @name='quote']"
_SIGNATURE_MARK = "-- "

_HEADING_LINES = 3
_LONGEST_HEADING_LINE = 300  # The library's patterns take cubic time.
_FIELD = r"[^\s:#][^:#\n]{0,24}[:\uff1a].*"
_FIELDS = re.compile(rf"(?=[^@]*@){_FIELD}\n{_FIELD}\n{_FIELD}")
"""From, Sent and To in a language that the library lacks."""
_ATTRIBUTION = re.compile(r"[^#]*[@0-9][^#]*[:\uff1a]")
"""Likewise "On 7 March, judge@example.org wrote:"."""


def html_to_text(html: str) -> str:
    """The text as a browser lays it out, with a line of `>` in place of each quote."""
    # As bytes, because lxml refuses a str that declares an encoding.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        tree = lxml.html.document_fromstring(html.encode(), parser=parser)
    except ParserError:
        return ""
    for quote in tree.xpath(_QUOTE_ELEMENTS):
        quote.clear(keep_tail=True)
        quote.tag, quote.text = "div", _QUOTE_MARK
    return str(Inscriptis(tree, ParserConfig(css=CSS_PROFILES["strict"])).get_text())


def own_words(text: str) -> str:
    """The text less its quotes, the lines that introduce them, and a marked signature.

    Words may stand above, between and below quotes that are marked with `>`. Below the heading
    of an unmarked quote, nothing counts.
    """
    lines = _significant_lines(text)
    own: list[str] = []
    index = 0
    while index < len(lines):
        if heading := _heading_length(lines[index : index + _HEADING_LINES + 1]):
            index += heading
            if not _is_quoted(lines[index : index + 1]):
                break
        elif not _is_quoted(lines[index : index + 1]):
            own.append(lines[index])
        index += 1
    return "\n".join(own)


def _significant_lines(text: str) -> list[str]:
    above_signature = f"\n{text}".partition(f"\n{_SIGNATURE_MARK}\n")[0]
    lines = (line.replace("\ufeff", "").strip() for line in above_signature.split("\n"))
    return [line for line in lines if line]


def _is_quoted(lines: list[str]) -> bool:
    return bool(lines) and lines[0].startswith(_QUOTE_MARK)


def _heading_length(lines: list[str]) -> int:
    """How many of these lines, from the first, introduce a quote."""
    unquoted: list[str] = []
    for line in lines[:_HEADING_LINES]:
        if line.startswith(_QUOTE_MARK) or len(line) > _LONGEST_HEADING_LINE:
            break
        unquoted.append(" ".join(line.split()))
    text = "\n".join(unquoted)
    if found := _known_headings().match(text) or _FIELDS.match(text):
        return found[0].count("\n") + 1
    looks_like_one = bool(unquoted) and _ATTRIBUTION.fullmatch(unquoted[0]) is not None
    return int(looks_like_one and ("@" in unquoted[0] or _is_quoted(lines[1:])))


@cache
def _known_headings() -> re.Pattern[str]:
    # The library's own `latest_reply` returns the quote if nothing stands above it, and drops
    # orders written below a marked quote. So only its patterns are used.
    pattern: re.Pattern[str] = EmailMessage(text="", languages=list(MAIL_LANGUAGES)).HEADER_REGEX
    return pattern
