"""The three data files of a scenario, and how a fault in one is reported."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_MOST_NAMES_LISTED = 20
_MOST_COMPARED, _LONGEST_COMPARED = 500, 60
"""Limits on the number and length of names compared, since finding near ones is slow."""


@dataclass(frozen=True)
class DataFile:
    name: str
    """The file's name without a folder, such as "map.toml"."""
    text: str


@dataclass(frozen=True)
class ScenarioFiles:
    scenario: DataFile
    map: DataFile
    forces: DataFile


class DataError(Exception):
    """A data file cannot be used. Its text is one line: the file, the key, the cause, the cure."""

    def __init__(self, file: str, key: str, problem: str) -> None:
        super().__init__(file, key, problem)
        self.file = file
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.key, self.problem) if part)


@dataclass(frozen=True)
class Key:
    """A place in a data file. `key / "setup" / 2 / "side"` reads `setup[3].side`."""

    file: str
    path: str = ""

    def __truediv__(self, part: str | int) -> "Key":
        if isinstance(part, int):
            return Key(self.file, f"{self.path}[{part + 1}]")
        name = part if _BARE_KEY.fullmatch(part) else quoted(part)
        return Key(self.file, f"{self.path}.{name}" if self.path else name)

    def item(self, name: str) -> "Key":
        """The table of this list that has the given id or name: `formation["35"]`."""
        return Key(self.file, f"{self.path}[{quoted(name)}]")

    def error(self, problem: str) -> DataError:
        return DataError(self.file, self.path, problem)

    def look_up(self, name: str, known: Mapping[str, T], what: str) -> T:
        """The thing that this key names. Raises DataError, with the names that come near."""
        if name not in known:
            raise self.error(f"There is no {what} {quoted(name)}. {suggestion(name, known)}")
        return known[name]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the near names, or else the known ones."""
    names = list(known)
    by_folded = {each.casefold(): each for each in names}
    folded = name.strip().casefold()
    short = [each for each in by_folded if len(each) <= _LONGEST_COMPARED][:_MOST_COMPARED]
    near = [folded] if folded in by_folded else get_close_matches(folded, short)
    if near:
        return f"Did you mean {' or '.join(quoted(by_folded[each]) for each in near)}?"
    if not names:
        return "None is defined."
    more = ", ..." if len(names) > _MOST_NAMES_LISTED else "."
    return f"Use one of: {', '.join(names[:_MOST_NAMES_LISTED])}{more}"
