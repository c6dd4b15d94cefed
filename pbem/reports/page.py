"""A mail as a list of blocks of plain text.

The wording templates fill one Page, and the text and HTML layouts both show it. So the two
carry the same facts, and only the HTML layout ever makes markup.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

Tone = Literal["plain", "strong", "small", "alert"]
Mood = Literal["asking", "quiet", "wrong", "done"]
Caller = Callable[[], str]
"""The body of a template's `call` block."""

_LOOSE_SPACE = re.compile(r" (?:(?<=\( )|(?=\)|[,.;:](?: |$)))")


@dataclass(frozen=True)
class Banner:
    """The summary at the top of a mail, which is also what an inbox shows of it."""

    kind: ClassVar[str] = "banner"
    title: str
    text: str
    note: str
    mood: Mood


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str
    tone: Tone


@dataclass(frozen=True)
class Item:
    lead: str
    gist: str
    """Opening words that stand out as the lead does, but are part of the text."""
    text: str
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    items: list[Item] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """Rows with no column heads: each cell explains itself, so a row can be read as a line."""

    kind: ClassVar[str] = "table"
    rows: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class Orders:
    """Lines to copy. They are never wrapped."""

    kind: ClassVar[str] = "orders"
    lines: list[str]


@dataclass(frozen=True)
class Remark:
    """What is said under an echoed line: a sentence, then advice that may lead up to orders."""

    text: str
    error: bool
    advice: str
    fix: list[str]


@dataclass(frozen=True)
class Quoted:
    text: str | None
    """A player's line, or None where the remarks are about the mail as a whole."""
    standard: Sequence[str] = ()
    """The orders that it was read as, if it is not in the standard form."""
    remarks: list[Remark] = field(default_factory=list)


@dataclass(frozen=True)
class Quotation:
    kind: ClassVar[str] = "quotation"
    lines: list[Quoted] = field(default_factory=list)


@dataclass(frozen=True)
class Replies:
    """Answers of one line, each of which is also a link that sends it."""

    kind: ClassVar[str] = "replies"
    lines: list[str]
    minor: bool
    """Whether they only ask for information, and so should not catch the eye."""


@dataclass(frozen=True)
class Draft:
    """A link that opens a reply holding lines shown elsewhere. The text part needs none."""

    kind: ClassVar[str] = "draft"
    label: str
    lines: list[str]


@dataclass(frozen=True)
class Picture:
    kind: ClassVar[str] = "picture"
    filename: str
    description: str


Block = (
    Banner | Heading | Paragraph | Bullets | Table | Orders | Quotation | Replies | Draft | Picture
)
_Growing = TypeVar("_Growing", Bullets, Table, Quotation)


def tidy(text: object) -> str:
    """Make text into one line, so that a template may break and indent its sentences anywhere."""
    return _LOOSE_SPACE.sub("", " ".join(str(text).split()))


def joined(pages: Sequence[list[Block]]) -> list[Block]:
    """Several pages as one, which gives their opening lines and closing links only once."""
    blocks: list[Block] = []
    for page, later in zip(pages, [*pages[1:], []], strict=True):
        top = (block for block in page[:2] if block not in blocks)
        ends_in_links = bool(later) and isinstance(page[-1], Replies)
        blocks += [*top, *page[2 : -1 if ends_in_links else None]]
    return blocks


class Page:
    """The blocks of one mail. Templates add them by these methods, which each return ""."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []

    def banner(
        self, title: str, mood: Mood = "quiet", note: str = "", *, caller: Caller = str
    ) -> str:
        """Put a banner at the top of the page, whatever has been added so far."""
        self.blocks.insert(0, Banner(tidy(title), tidy(caller()), tidy(note), mood))
        return ""

    def heading(self, text: str, level: int = 2) -> str:
        return self._add(Heading(tidy(text), level))

    def paragraph(self, tone: Tone = "plain", *, caller: Caller) -> str:
        text = tidy(caller())
        return self._add(Paragraph(text, tone)) if text else ""

    def item(self, lead: str = "", gist: str = "", *, caller: Caller) -> str:
        """A bullet, which joins the list just above it."""
        text = tidy(caller())
        self._last(Bullets).items.append(Item(tidy(lead), tidy(gist), text))
        return ""

    def detail(self, *, caller: Caller) -> str:
        """Small print under the last bullet, if there is any to print."""
        if text := tidy(caller()):
            self._last(Bullets).items[-1].details.append(text)
        return ""

    def row(self, *cells: object) -> str:
        """A row, which joins the table just above it."""
        self._last(Table).rows.append([tidy(cell) for cell in cells])
        return ""

    def orders(self, lines: Iterable[str]) -> str:
        return self._add(Orders(list(lines)))

    def quote(self, text: str | None, standard: Sequence[str] = ()) -> str:
        """A player's own line, exactly as given."""
        self._last(Quotation).lines.append(Quoted(text, standard))
        return ""

    def remark(
        self, error: bool = False, advice: str = "", fix: Iterable[str] = (), *, caller: Caller
    ) -> str:
        """Words under the last quoted line."""
        remark = Remark(" ".join(caller().split()), error, advice, list(fix))
        self._last(Quotation).lines[-1].remarks.append(remark)
        return ""

    def replies(self, lines: Iterable[str], minor: bool = False) -> str:
        return self._add(Replies(list(lines), minor))

    def draft(self, label: str, lines: Iterable[str]) -> str:
        return self._add(Draft(label, list(lines)))

    def picture(self, filename: str, *, caller: Caller) -> str:
        return self._add(Picture(filename, tidy(caller())))

    def _add(self, block: Block) -> str:
        self.blocks.append(block)
        return ""

    def _last(self, type_: type[_Growing]) -> _Growing:
        """The last block if it is of this type, else a new one."""
        if self.blocks and isinstance(last := self.blocks[-1], type_):
            return last
        block = type_()
        self.blocks.append(block)
        return block
