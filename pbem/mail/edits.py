"""Comparing a reply with the mail that it answers, to find orders that are not where they count."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pbem.language.syntax import follows_grammar
from pbem.mail.content import Rendered
from pbem.mail.doubts import Doubt, about
from pbem.mail.markup import read_html
from pbem.mail.quotes import letters, unquoted
from pbem.mail.reading import Incoming
from pbem.mail.words import orders_in

_BETWEEN_PARTS = "\f"
_MOST_LINES = 5_000
_PROSE = 40
"""Letters in a line that nobody would write again by chance."""
_COPIED_PROSE = 300
_PAGE_SOURCE = "<!doctype html>"
"""Begins an attached page, which mutt quotes as it stands, after the text."""
_LINK = re.compile(r"[<\[(]?(?:mailto|cid):\S*|\[[0-9]+\]")


def quotable(content: Rendered) -> str:
    """All that a mail program could quote of this mail, for `compare`."""
    pages = [file.data.decode() for file in content.attachments if file.mime_type == "text/html"]
    shown = (read_html(page).text for page in (content.html, *pages))
    return _BETWEEN_PARTS.join((content.text, *shown))


def compare(mail: Incoming, sent: str) -> Doubt | None:
    """`sent` is from `quotable`. A quote may be trimmed or wrapped anew."""
    own = mail.text.split("\n")[:_MOST_LINES]
    orders, whole = orders_in(own), letters(sent)
    copied = [line for line in own if len(letters(line)) >= _PROSE and letters(line) in whole]
    prose = sum(len(line) for line in copied if not orders_in([line]))
    if prose >= _COPIED_PROSE:
        return about("unmarked_quote", orders)
    quoted = takewhile(lambda line: line != _PAGE_SOURCE, mail.quoted[:_MOST_LINES])
    changed = orders_in(_changed(list(quoted), sent))
    if edited := [order for order in dict.fromkeys(changed) if order not in orders]:
        return about("edited_quote", edited)
    return None


def _changed(quoted: Sequence[str], sent: str) -> Iterator[str]:
    """The quoted lines that the mail did not have, or not so often."""
    quoted = [line for line in (_LINK.sub("", each) for each in quoted) if letters(line)]
    part = max(sent.split(_BETWEEN_PARTS), key=lambda part: _likeness(quoted, letters(part)))
    allowed = Counter(_key(unquoted(line.strip())) for line in part.split("\n"))
    whole, left = letters(sent), letters(" ".join(quoted))
    commented = {line.lstrip("# ") for line in allowed if line.startswith("#")}
    # A line that lost its end has not merely been wrapped.
    lost = [line for line in allowed if letters(line) not in left and orders_in([line])]
    extra = Counter(map(_key, quoted)) - allowed
    for above, line, below in zip(["", *quoted], quoted, [*quoted[1:], ""], strict=False):
        key = _key(line)
        if key not in extra:
            continue
        in_place = letters(above + line) in whole or letters(line + below) in whole
        offered = key in commented or (
            key in allowed and " " in key and follows_grammar(key.split())
        )
        if offered or not in_place or any(each.startswith(f"{key} ") for each in lost):
            yield line


def _likeness(quoted: Sequence[str], part: str) -> int:
    return sum(letters(above + line) in part for above, line in pairwise(quoted))


def _key(line: str) -> str:
    return " ".join(line.casefold().split())
