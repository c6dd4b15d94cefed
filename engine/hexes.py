"""The hex grid. A hex is its printed number RRCC: rows run south, columns run west."""

from functools import cache, lru_cache
from typing import NamedTuple, NewType

Hex = NewType("Hex", int)


class Hexside(NamedTuple):
    """The side that two hexes share. Make one with `hexside`, which orders its ends."""

    low: Hex
    high: Hex

    def __str__(self) -> str:
        return f"{self.low}/{self.high}"


def hexside(one: Hex, other: Hex) -> Hexside:
    return Hexside(one, other) if one < other else Hexside(other, one)


def hex_at(row: int, column: int) -> Hex:
    return Hex(row * 100 + column)


def row_of(hex_: Hex) -> int:
    return hex_ // 100


def column_of(hex_: Hex) -> int:
    return hex_ % 100


@cache
def neighbours(hex_: Hex) -> tuple[Hex, ...]:
    """The six hexes around one, in rising order, whether or not a map has them."""
    west = row_of(hex_) % 2  # odd rows sit half a hex to the west
    offsets = (-101 + west, -100 + west, -1, 1, 99 + west, 100 + west)
    return tuple(Hex(hex_ + offset) for offset in offsets)


@cache
def within(hex_: Hex, hexes: int) -> frozenset[Hex]:
    """A hex and those no farther from it than this, whether or not a map has them."""
    if hexes == 0:
        return frozenset({hex_})
    inner = within(hex_, hexes - 1)
    return inner.union(*map(neighbours, inner))


def adjacent(one: Hex, other: Hex) -> bool:
    return other in neighbours(one)


@lru_cache(maxsize=2**15)
def distance(one: Hex, other: Hex) -> int:
    """The distance in hexes, counting the far end only (5.14)."""
    row, column = divmod(one, 100)
    other_row, other_column = divmod(other, 100)
    rows = abs(row - other_row)
    half_columns = abs(2 * (column - other_column) + row % 2 - other_row % 2)
    return rows + max(0, (half_columns - rows) // 2)
