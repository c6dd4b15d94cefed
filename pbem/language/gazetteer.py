"""Indexes the names on the map, however they are spelt: places, bridges and roads."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from engine.board import Board
from engine.hexes import Hex, Hexside
from engine.work import spend
from pbem.language.cleaning import split_words
from pbem.language.spelling import nearest

T = TypeVar("T")

_UMLAUT = re.compile("(?<=[aou])e")
_INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """One spelling for Würzburg, Wuerzburg and Wurzburg, and for Haßfurt and Hassfurt."""
    letters = unicodedata.normalize("NFD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _INNER_HYPHEN.sub(" ", _UMLAUT.sub("", bare))


@dataclass(frozen=True)
class Named(Generic[T]):
    """A thing on the map, with its name."""

    name: str
    """The name as the map prints it."""
    thing: T


class Index(Generic[T]):
    """Things by name. `short` finds the part of a name that will do where no other has it."""

    def __init__(self, things: Iterable[tuple[str, T]], short: str | None = None) -> None:
        full: dict[str, list[Named[T]]] = {}
        shortened: dict[str, list[Named[T]]] = {}
        for name, thing in things:
            full.setdefault(_key(name), []).append(Named(name, thing))
            if short and (part := re.match(short, name)):
                shortened.setdefault(_key(part[0]), []).append(Named(name, thing))
        self.spellings = shortened | full
        self._most_words = max((len(key.split()) for key in self.spellings), default=0)

    def called(self, words: Sequence[str]) -> Sequence[Named[T]]:
        spend(2 + len(words))
        return self.spellings.get(plain(" ".join(words)), ())

    def leading(self, words: Sequence[str]) -> int:
        """How many words the longest name at the start of these has; 0 if there is none."""
        lengths = range(min(len(words), self._most_words), 0, -1)
        return next((length for length in lengths if self.called(words[:length])), 0)

    def near(self, words: Sequence[str]) -> list[str]:
        """The names that these words are a part of or, failing that, misspell."""
        typed = plain(" ".join(words))
        spend(len(self.spellings) // 4)
        keys = [key for key in self.spellings if f" {typed} " in f" {key} " and typed != "-"]
        keys = keys or nearest(typed, self.spellings)
        return list(dict.fromkeys(named.name for key in keys for named in self.spellings[key]))


def _key(name: str) -> str:
    return plain(" ".join(split_words(name)))


@dataclass(frozen=True)
class Gazetteer:
    """The indexes of one map's places, bridges and roads."""

    places: Index[tuple[Hex, ...]]
    bridges: Index[Hexside]
    roads: Index[str]


@lru_cache(maxsize=16)
def gazetteer(board: Board) -> Gazetteer:
    bridges = [(bridge.name, bridge.hexside) for bridge in board.bridges.values() if bridge.name]
    roads = dict.fromkeys(road.name for road in board.roads)
    return Gazetteer(
        places=Index([*board.cities.items(), *board.towns.items()]),
        bridges=Index(bridges, short=r"[^(]+(?= \()"),
        roads=Index(((name, name) for name in roads), short=r"[0-9]+(?= \w+$)"),
    )
