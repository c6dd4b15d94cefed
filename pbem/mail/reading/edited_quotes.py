"""Comparing a quote with the mail that it quotes, to find what the sender typed inside it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pbem.language.reader import normalised_orders
from pbem.language.syntax import follows_grammar
from pbem.mail.compose import Rendered
from pbem.mail.reading.html import read_html
from pbem.mail.reading.quote_headings import (
    MOST_HEADING_LINES,
    Marks,
    heading_above,
    heading_at,
    is_rule,
)
from pbem.mail.reading.quoted_mail import Original, as_stored, letters
from pbem.mail.reading.quotes import unquoted

_MOST_LINES = 3_000
_PAGE_SOURCE = "<!doctype html>"
"""The first line of an attached page, which mutt quotes as it stands, after the text."""
_LINK = re.compile(r"[<\[(]?(?:mailto|cid):\S*|\[[0-9]+\]")
_FILE_NAME = re.compile(r"\.(?:png|json|html|zip)\b|^\[image", re.IGNORECASE)
"""The name that a mail program puts in place of a picture or an attachment."""


def quotable(content: Rendered) -> str:
    """All the words that a mail program could quote of this mail, as they are stored."""
    pages = [file.data.decode() for file in content.attachments if file.mime_type == "text/html"]
    return as_stored([content.text, *(read_html(page).text for page in (content.html, *pages))])


def typed_in_quote(quoted: Sequence[str], original: Original, marks: Marks) -> list[str]:
    """The quoted lines that the original did not have, or not so often.

    A quote may be trimmed or wrapped anew, and may hold its own heading.
    """
    lines = takewhile(lambda line: line != _PAGE_SOURCE, quoted[:_MOST_LINES])
    unlinked = (_LINK.sub("", line) for line in without_headings(list(lines), original, marks))
    changed = _changed([line for line in unlinked if letters(line)], original)
    return [line for line in changed if not _FILE_NAME.search(line)]


def without_headings(quoted: Sequence[str], original: Original, marks: Marks) -> Iterator[str]:
    """The quoted lines less any heading, which Apple Mail and Outlook put inside the quote."""
    index, end = 0, min(len(quoted), _MOST_LINES)
    tops = (n for n, line in enumerate(quoted[: 2 * MOST_HEADING_LINES]) if line)
    top = next((n for n in tops if original.opens_with(" ".join(quoted[n : n + 4]))), 0)
    if heading_above(quoted[:top], marks) == top:
        index = top
    while index < end:
        line, heading = quoted[index], None
        if not original.has_sentence(line):
            ahead = quoted[index + 1 : index + MOST_HEADING_LINES]
            more = takewhile(lambda below: not original.opens_with(below), ahead)
            heading = heading_at([line, *more], marks) if line else None
        if heading is None and not is_rule(line):
            yield line
        index += heading.lines if heading else 1


def _changed(quoted: Sequence[str], original: Original) -> Iterator[str]:
    pairs = [letters(above + line) for above, line in pairwise(quoted[:300])]
    version = max(original.versions, key=lambda each: sum(map(letters(each).__contains__, pairs)))
    allowed = Counter(_key(unquoted(line.strip())) for line in version.split("\n"))
    left = letters(" ".join(quoted))
    commented = {line.lstrip("# ") for line in allowed if line.startswith("#")}
    # A line that lost its end has not merely been wrapped.
    lost = [line for line in allowed if letters(line) not in left and normalised_orders(line)]
    extra = Counter(map(_key, quoted)) - allowed
    for above, line, below in zip(["", *quoted], quoted, [*quoted[1:], ""], strict=False):
        key = _key(line)
        if key not in extra:
            continue
        in_place = original.has(above + line) or original.has(line + below)
        offered = key in commented or (
            key in allowed and " " in key and follows_grammar(key.split())
        )
        if offered or not in_place or any(each.startswith(f"{key} ") for each in lost):
            yield line


def _key(line: str) -> str:
    return " ".join(line.casefold().split())
