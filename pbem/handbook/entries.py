"""Reads each rule's explanation from the TOML files here, and gathers the answer to `rule`.

A file has a table for each chapter ("8") and section ("8.2"), with a `title` and a `text`. A
section may add a sentence or two under the number of each sub-rule ("8.21"); `orders`, the words
whose `help` bears on it; `see`, related rules; and `words`, more by which to find it.
The rulings are those of docs/reference/rulings.md, to which rulings.md here is a link.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any

_RULING = re.compile(r"^\| (\d[\d., ]*?)( \*\*E\*\*)? \| (.+) \|$", re.MULTILINE)
Facts = dict[str, object]


@dataclass(frozen=True)
class Ruling:
    """How the referee reads some rules that are unclear."""

    numbers: tuple[str, ...]
    text: str
    published: bool
    """Whether it is one of the game's published clarifications."""


@dataclass(frozen=True)
class RuleEntry:
    """A chapter, a section or a sub-rule."""

    number: str
    title: str
    """The heading, which is empty for a sub-rule."""
    text: tuple[str, ...]
    orders: tuple[str, ...] = ()
    see: tuple[str, ...] = ()
    words: str = ""

    @property
    def parent(self) -> str | None:
        """The number of its section or chapter."""
        return self.number[:-1].rstrip(".") if "." in self.number else None


@cache
def entries() -> Mapping[str, RuleEntry]:
    """Every entry by its number, in the rulebook's order."""
    found = (
        entry
        for file in files(__package__).iterdir()
        if file.name.endswith(".toml")
        for number, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for entry in _entries(number, table)
    )
    return {entry.number: entry for entry in sorted(found, key=lambda e: float(e.number))}


def parts_of(number: str | None) -> list[RuleEntry]:
    """A section's sub-rules or a chapter's sections; for None, the chapters."""
    return [entry for entry in entries().values() if entry.parent == number]


@cache
def rulings() -> tuple[Ruling, ...]:
    page = files(__package__).joinpath("rulings.md").read_text(encoding="utf-8")
    return tuple(
        Ruling(tuple(numbers.split(", ")), text.replace("*", ""), bool(published))
        for numbers, published, text in _RULING.findall(page)
    )


def _entries(number: str, table: Mapping[str, Any]) -> Iterator[RuleEntry]:
    yield RuleEntry(
        number,
        table["title"],
        tuple(table["text"].split("\n\n")),
        tuple(table.get("orders", ())),
        tuple(table.get("see", ())),
        table.get("words", ""),
    )
    yield from (
        RuleEntry(key, "", (text,)) for key, text in table.items() if key.startswith(number)
    )


def explained(entry: RuleEntry) -> Facts:
    """The facts for the answer to `rule`. A sub-rule is shown first within its section."""
    whole = _titled(entry)
    parts = parts_of(whole.number)
    shown = {whole.number, *(part.number for part in parts if not part.title)}
    return {
        "number": whole.number,
        "title": whole.title,
        "text": whole.text,
        "asked": None if whole is entry else asdict(entry),
        "parts": [asdict(part) for part in parts if part is not entry],
        "rulings": [asdict(each) for each in rulings() if shown.intersection(each.numbers)],
        "orders": whole.orders,
        "see": titles([entries()[number] for number in (*whole.see, whole.parent) if number]),
    }


def titles(found: Sequence[RuleEntry]) -> list[Facts]:
    return [{"number": entry.number, "title": _titled(entry).title} for entry in found]


def _titled(entry: RuleEntry) -> RuleEntry:
    return entries()[entry.parent] if entry.parent and not entry.title else entry
