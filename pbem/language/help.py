"""The help on each order word and topic, and the crib. The wording is in help.toml.

Text may quote order words between backticks. Forms have their blanks in capitals.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Entry:
    word: str
    """What follows `help`."""
    forms: tuple[str, ...]
    """The usual form first. A topic may have none."""
    text: tuple[str, ...]
    """Paragraphs, each on one line."""
    examples: tuple[str, ...]
    """Order lines, with the names and hexes of one scenario."""


@dataclass(frozen=True)
class Section:
    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class CribLine:
    form: str
    meaning: str


def _entry(word: str, table: dict[str, Any]) -> Entry:
    paragraphs = tuple(" ".join(paragraph.split()) for paragraph in table["text"].split("\n\n"))
    return Entry(word, tuple(table.get("forms", ())), paragraphs, tuple(table["examples"]))


_DATA = tomllib.loads(files("pbem.language").joinpath("help.toml").read_text(encoding="utf-8"))

SECTIONS = tuple(
    Section(title, tuple(_entry(word, table) for word, table in tables.items()))
    for title, tables in _DATA["sections"].items()
)
ENTRIES: Mapping[str, Entry] = {
    entry.word: entry for section in SECTIONS for entry in section.entries
}
ALIASES: Mapping[str, str] = _DATA["aliases"]
"""Other words that `help` takes, each with the word of its entry."""
CRIB = tuple(CribLine(form, meaning) for form, meaning in _DATA["crib"].items())
"""Enough to start playing."""
