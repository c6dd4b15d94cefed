"""Lays a Page out as the text part and the HTML part of a mail."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

from pbem.reports.page import Page
from pbem.templating import environment

WIDTH = 76
LONGEST_LINK = 2000
"""Some mail programs cut a longer `mailto:` link short, which would lose orders."""

_ORDER = re.compile(r"`([^`]+)`")
_UNBROKEN = re.compile(rf"{_ORDER.pattern}|\brules? \d")
_CODE = Markup('<code style="background:rgba(128,128,128,.18)">{}</code>')
_GLUE = "\N{NO-BREAK SPACE}"


def wrap(text: str, first: str = "", rest: str | None = None) -> str:
    """Fill to the width, keeping each `order` and rule number on one line."""
    if text and len(first) + len(text) <= WIDTH:  # most are, and textwrap is slow
        return first + _ORDER.sub(r'"\1"', text)
    glued = _UNBROKEN.sub(lambda match: match[0].replace(" ", _GLUE), text)
    filled = textwrap.fill(
        _ORDER.sub(r'"\1"', glued),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return filled.replace(_GLUE, " ")


def marked(text: str) -> Markup:
    """Escape for HTML, and show each `order` as code."""
    if "`" not in text:
        return escape(text)
    parts = _ORDER.split(text)
    return Markup().join(
        _CODE.format(part) if index % 2 else part for index, part in enumerate(parts)
    )


@dataclass(frozen=True)
class ReplyLinks:
    """The address and subject for the `mailto:` links of one mail."""

    address: str
    subject: str

    def link(self, lines: Sequence[str]) -> str | None:
        """A `mailto:` link that opens a reply with these lines, if they fit (RFC 6068)."""
        subject = quote(f"Re: {self.subject}", safe="")
        body = quote("".join(f"{line}\r\n" for line in lines), safe="")
        link = f"mailto:{quote(self.address, safe='@+')}?subject={subject}&body={body}"
        return link if len(link) <= LONGEST_LINK else None


class Layout:
    def __init__(self, overrides: Sequence[Path] = ()) -> None:
        self._environment = environment(overrides)
        self._environment.filters.update(wrap=wrap, marked=marked)

    def text(self, page: Page) -> str:
        template = self._environment.get_template("layout/mail.txt.j2")
        return template.render(blocks=page.blocks, width=WIDTH).lstrip("\n").rstrip() + "\n"

    def html(self, page: Page, links: ReplyLinks) -> str:
        template = self._environment.get_template("layout/mail.html.j2")
        return template.render(blocks=page.blocks, subject=links.subject, link=links.link)
