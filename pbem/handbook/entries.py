"""Every numbered rule's explanation, read from the TOML files beside this one.

A file has a table for each chapter ("8") and section ("8.2"), with a `title` and a `text`. A
section may add a sentence or two under the number of each sub-rule ("8.21"); `orders`, the words
whose `help` bears on it; `see`, related rules; and `words`, more by which to find it.
The rulings are those of docs/reference/rulings.md, to which rulings.md here is a link.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

_RULING = re.compile(r"^\| (\d[\d., ]*?)( \*\*E\*\*)? \| (.+) \|$", re.MULTILINE)


@dataclass(frozen=True)
class Ruling:
    numbers: tuple[str, ...]
    text: str
    published: bool
    """It is one of the game's published clarifications."""


@dataclass(frozen=True)
class Entry:
    """A chapter, a section or a sub-rule."""

    number: str
    title: str
    """A sub-rule has none."""
    text: tuple[str, ...]
    orders: tuple[str, ...] = ()
    see: tuple[str, ...] = ()
    words: str = ""

    @property
    def parent(self) -> str | None:
        """The number of its section or chapter."""
        return self.number[:-1].rstrip(".") if "." in self.number else None


@cache
def entries() -> Mapping[str, Entry]:
    """By number, in the rulebook's order."""
    found = (
        entry
        for file in files(__package__).iterdir()
        if file.name.endswith(".toml")
        for number, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for entry in _entries(number, table)
    )
    return {entry.number: entry for entry in sorted(found, key=lambda e: float(e.number))}


def parts_of(number: str | None) -> list[Entry]:
    """A section's sub-rules or a chapter's sections; for None, the chapters."""
    return [entry for entry in entries().values() if entry.parent == number]


@cache
def rulings() -> tuple[Ruling, ...]:
    page = files(__package__).joinpath("rulings.md").read_text(encoding="utf-8")
    return tuple(
        Ruling(tuple(numbers.split(", ")), text.replace("*", ""), bool(published))
        for numbers, published, text in _RULING.findall(page)
    )


def _entries(number: str, table: Mapping[str, Any]) -> Iterator[Entry]:
    yield Entry(
        number,
        table["title"],
        tuple(table["text"].split("\n\n")),
        tuple(table.get("orders", ())),
        tuple(table.get("see", ())),
        table.get("words", ""),
    )
    yield from (Entry(key, "", (text,)) for key, text in table.items() if key.startswith(number))
