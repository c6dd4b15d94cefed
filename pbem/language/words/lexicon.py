"""The tags that words get, and the lexicon (lexicon.toml) that gives most words theirs."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib.resources import files


class Kind(StrEnum):
    """What a word does in a line. Those down to CHAT are explained in lexicon.toml."""

    VERB = auto()
    LINK = auto()
    FLAG = auto()
    MEASURE = auto()
    NUMBER = auto()
    GROUP = auto()
    TYPE = auto()
    SEPARATOR = auto()
    NOT = auto()
    IF = auto()
    QUALIFIER = auto()
    PURPOSE = auto()
    FILLER = auto()
    CHAT = auto()
    UNIT = auto()
    """A counter or a formation, by its id."""
    FORMATION = auto()
    """A formation by its long name. The value lists every id that fits, with spaces between."""
    HEX = auto()
    PAIR = auto()
    """Two hexes with a slash between, which name a bridge."""
    PLACE = auto()
    BRIDGE = auto()
    RIVER = auto()
    ROAD = auto()
    MARK = auto()
    """A bracket, a dash, a colon or a question mark."""
    UNKNOWN = auto()


UNITS = frozenset({Kind.UNIT, Kind.FORMATION, Kind.TYPE})
SPOTS = frozenset({Kind.HEX, Kind.PAIR, Kind.PLACE, Kind.BRIDGE, Kind.RIVER, Kind.ROAD})
IDLE = frozenset({Kind.FILLER, Kind.MARK, Kind.SEPARATOR})
"""The kinds of tag that give no part of an order."""
NOT_UNDERSTOOD = frozenset({Kind.UNKNOWN, Kind.CHAT, Kind.QUALIFIER})


@dataclass(frozen=True)
class Tag:
    """A word or a phrase of a line, with what it stands for."""

    kind: Kind
    value: str
    text: str
    slip: str = ""
    """What is wrong with a mistyped word. Its value is then the best guess, or empty."""

    def means(self, kind: Kind, *values: str) -> bool:
        return self.kind is kind and self.value in values


def _forms(kind: Kind, words: list[str]) -> Iterator[tuple[str, ...]]:
    """The other forms of a phrase: "falls back" and "falling back", or "guns"."""
    first, *rest = words
    if kind is Kind.VERB:
        stems = (first, first.removesuffix("e"), first + first[-1])
        third = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|sh|ch|o)$", r"\1e", first)) + "s"
        endings = (third, *(f"{stem}ing" for stem in stems))
        yield from ((form, *rest) for form in endings if len(first) > 2 or first == "go")
    elif kind is Kind.TYPE:
        yield (*words[:-1], f"{words[-1]}s")


def _load() -> tuple[dict[tuple[str, ...], tuple[Kind, str]], dict[str, str]]:
    tables = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
    abbreviations = tables.pop("abbreviations")
    listed: dict[tuple[str, ...], tuple[Kind, str]] = {}
    derived = listed.copy()
    for kind, table in tables.items():
        for value, phrases in table.items():
            for words in filter(None, map(str.split, phrases.split(","))):
                listed[tuple(words)] = Kind(kind), value
                derived |= dict.fromkeys(_forms(Kind(kind), words), (Kind(kind), value))
    return derived | listed, abbreviations


PHRASES: Mapping[tuple[str, ...], tuple[Kind, str]]
ABBREVIATIONS: Mapping[str, str]
PHRASES, ABBREVIATIONS = _load()
LONGEST_PHRASE = max(map(len, PHRASES))
