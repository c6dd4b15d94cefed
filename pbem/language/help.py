"""The help on each order word and topic, and the crib.

The wording is in help.toml and help_advanced.toml. Text may quote order words between backticks.
Forms have their blanks in capitals.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Entry:
    """The help on one order word or topic."""

    word: str
    """The word that follows `help`."""
    forms: tuple[str, ...]
    """The ways to write the order, the usual one first. A topic may have none."""
    text: tuple[str, ...]
    """Paragraphs, each on one line."""
    examples: tuple[str, ...]
    """Order lines, with the names and hexes of one scenario."""


@dataclass(frozen=True)
class Section:
    """A group of entries under one heading."""

    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class CribLine:
    """One line of the crib: the form of an order, and what it does."""

    form: str
    meaning: str


def _entry(word: str, table: dict[str, Any]) -> Entry:
    paragraphs = tuple(" ".join(paragraph.split()) for paragraph in table["text"].split("\n\n"))
    return Entry(word, tuple(table.get("forms", ())), paragraphs, tuple(table["examples"]))


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("pbem.language").joinpath(name).read_text(encoding="utf-8"))


_STANDARD, _ADVANCED = _load("help.toml"), _load("help_advanced.toml")


def _games(advanced: bool) -> tuple[dict[str, Any], ...]:
    return (_STANDARD, _ADVANCED) if advanced else (_STANDARD,)


def sections(advanced: bool = False) -> tuple[Section, ...]:
    """What plain `help` lists in a game with these rules."""
    return tuple(
        Section(title, tuple(_entry(word, table) for word, table in tables.items()))
        for game in _games(advanced)
        for title, tables in game["sections"].items()
    )


def crib(advanced: bool = False) -> tuple[CribLine, ...]:
    """The short list of orders that is enough to start playing."""
    return tuple(CribLine(*line) for game in _games(advanced) for line in game["crib"].items())


ENTRIES: Mapping[str, Entry] = {
    entry.word: entry for section in sections(advanced=True) for entry in section.entries
}
ALIASES: Mapping[str, str] = _STANDARD["aliases"] | _ADVANCED["aliases"]
"""Other words that `help` takes, each with the word of its entry."""
