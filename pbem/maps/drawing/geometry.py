"""Where things lie, in pixels. A point is a complex number: east is real, south imaginary."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from math import ceil, floor, sqrt
from typing import NamedTuple

from engine.hexes import Hex, Hexside, column_of, hex_at, neighbours, row_of

Point = complex

WIDTH = 728
"""The width of every picture that a mail shows, which a phone reduces to about half."""
LEAST_TYPE = 20
"""The smallest type in such a picture. It is 10 pixels when the picture is 375 wide."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point], margin: float = 0) -> "Box":
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        return cls(
            floor(min(xs) - margin),
            floor(min(ys) - margin),
            ceil(max(xs) + margin),
            ceil(max(ys) + margin),
        )

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def origin(self) -> Point:
        return complex(self.left, self.top)

    @property
    def middle(self) -> Point:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def moved(self, by: Point) -> "Box":
        x, y = pixel(by)
        left, top, right, bottom = self
        return tuple.__new__(Box, (left + x, top + y, right + x, bottom + y))  # twice as quick

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def joined(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def holds(self, point: Point) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom

    def encloses(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


@dataclass(frozen=True)
class Scale:
    """The hex grid at one size. Every hex's centre falls on a whole pixel."""

    size: int
    """The width of a hex from side to side, which is an even number of pixels."""
    least_type: int = 0
    """The smallest type that may be set on it."""
    overview: bool = False
    """Whether its hexes are too small for counters, and only some are numbered."""

    def type_size(self, wanted: float) -> float:
        return max(wanted, self.least_type)

    @cached_property
    def pitch(self) -> int:
        """The distance from one row to the next."""
        return round(self.size * sqrt(3) / 2)

    @property
    def foot(self) -> int:
        """The height of a small sign at the foot of a hex, below its counters."""
        return round(max(4 + 0.135 * self.size, 0.9 * self.least_type))

    @cached_property
    def hexagon(self) -> tuple[Point, ...]:
        """The corners of a hex about its centre, clockwise from the top."""
        x, y = self.size / 2, self.pitch / 3 * 1j
        return (-2 * y, x - y, x + y, 2 * y, -x + y, -x - y)

    def centre(self, hex_: Hex) -> Point:
        row = row_of(hex_)
        return complex((100 - column_of(hex_) - row % 2 / 2) * self.size, row * self.pitch)

    def hex_near(self, point: Point) -> Hex:
        """The nearest hex in the row that is nearest to this point."""
        row = round(point.imag / self.pitch)
        return hex_at(row, round(100 - row % 2 / 2 - point.real / self.size))

    def corners(self, hex_: Hex) -> list[Point]:
        centre = self.centre(hex_)
        return [centre + corner for corner in self.hexagon]

    def step(self, start: Hex, end: Hex) -> Point:
        return self.centre(end) - self.centre(start)

    def middle(self, side: Hexside | tuple[Hex, Hex]) -> Point:
        return (self.centre(side[0]) + self.centre(side[1])) / 2

    def bridge(self, side: Hexside) -> Point:
        """Where a bridge lies: on a slanting hexside, in the gap between number and counters."""
        step = self.step(*side)
        if not step.imag:
            return self.middle(side)
        lower_end = self.centre(side.low) + max(self.ends(step), key=lambda end: end.imag)
        return 0.56 * self.middle(side) + 0.44 * lower_end

    def ends(self, step: Point) -> tuple[Point, Point]:
        """The ends, about a hex's centre, of the side that this step crosses; the left first."""
        one, other = sorted(self.hexagon, key=lambda corner: abs(corner - step))[:2]
        return (one, other) if (one / step).imag < 0 else (other, one)

    def extent(self, hexes: Iterable[Hex]) -> Box:
        """The box around these hexes, with a border for what is drawn beside them."""
        return _extent(self, frozenset(hexes))


@lru_cache(maxsize=64)
def _extent(scale: Scale, hexes: frozenset[Hex]) -> Box:
    return Box.around(map(scale.centre, hexes), 1.15 * scale.size)


WHOLE = Scale(52)
"""The scale of the whole map, which is a file to zoom in on."""
CLOSE, WIDE = Scale(104, LEAST_TYPE), Scale(68, LEAST_TYPE)
"""The scales of the close-ups: seven and eleven hexes across."""


def pixel(point: Point) -> tuple[int, int]:
    """Round a point. Halves always go up, so that a shape is the same wherever it is drawn."""
    return floor(point.real + 0.5001), floor(point.imag + 0.5001)


def unit(vector: Point) -> Point:
    return vector / abs(vector)


def curve(start: Point, control: Point, end: Point, pieces: int = 6) -> list[Point]:
    """A quadratic Bézier curve."""
    shares = (piece / pieces for piece in range(pieces + 1))
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in shares]


def bends(points: Sequence[Point]) -> list[tuple[Point, Point, Point]]:
    """The start, control and end of each curve that rounds a corner of this line."""
    middles = [(one + other) / 2 for one, other in pairwise(points)]
    return list(zip([points[0], *middles], points, [*middles, points[-1]], strict=True))


def border(hexes: Collection[Hex]) -> list[tuple[Hex, Hex]]:
    """Each hexside on the outline of these hexes, as (inside, outside)."""
    return [
        (hex_, other) for hex_ in sorted(hexes) for other in neighbours(hex_) if other not in hexes
    ]


def outward(hex_: Hex, area: Collection[Hex]) -> Point:
    """The direction in which an edge hex faces off the map; north for any other hex."""
    total = sum(WHOLE.step(hex_, other) for other in neighbours(hex_) if other not in area)
    return unit(total) if total else -1j
