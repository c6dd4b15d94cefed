"""Fitting a picture's window on the map: round some hexes, or where it shows the most."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from engine.hexes import Hex, column_of, row_of
from pbem.maps.drawing.geometry import CLOSE, LEAST_TYPE, WHOLE, WIDE, WIDTH, Box, Scale
from pbem.maps.drawing.hex_numbers import number_box

ROWS = {CLOSE: range(7, 10), WIDE: range(7, 15)}
"""The rows of hexes that a close-up may have, at each of its scales."""
_SIDE, _LIP = 0.75, 0.65
"""The least distances in hexes from the outermost centres to the side, and to the top."""
_LARGEST_OVERVIEW = 44


@dataclass(frozen=True)
class Frame:
    """The part of the map that a picture shows, and its scale."""

    scale: Scale
    window: Box

    def shows(self, hexes: Iterable[Hex]) -> bool:
        """Whether each of these hexes is shown in its full width."""
        inner = self.window.grown(1 - self.scale.size // 2)
        return all(inner.holds(self.scale.centre(hex_)) for hex_ in hexes)


def whole_frame(area: frozenset[Hex]) -> Frame:
    return Frame(WHOLE, WHOLE.extent(area))


def overview_frame(area: frozenset[Hex]) -> Frame:
    """The whole play area, as large as a picture's width allows."""
    across = WHOLE.extent(area).width / WHOLE.size - 0.8
    scale = Scale(min(_LARGEST_OVERVIEW, int(WIDTH / across) // 2 * 2), LEAST_TYPE, overview=True)
    whole = scale.extent(area)
    left = (whole.left + whole.right - WIDTH) // 2
    return Frame(scale, Box(left, whole.top - 6, left + WIDTH, whole.bottom + 6))


def frame_around(hex_: Hex, area: frozenset[Hex]) -> Frame:
    return frame_close_up([hex_], area, CLOSE, ROWS[CLOSE][-1])


def frame_close_up(
    hexes: Collection[Hex], area: frozenset[Hex], scale: Scale, rows: int = 0
) -> Frame:
    """A frame round hexes that fit. Spare room is shared out in whole rows and half hexes."""
    centres = Box.around(map(scale.centre, hexes))
    spare = max(0, max(rows, ROWS[scale][0]) - _rows_of(hexes))
    halves = _halves(scale) - 2 * centres.width // scale.size
    edge = (WIDTH - _halves(scale) * scale.size // 2) // 2
    left = centres.left - edge - halves // 2 * scale.size // 2
    top = centres.top - spare // 2 * scale.pitch - round(_LIP * scale.size)
    bottom = centres.bottom + (spare - spare // 2 + 1) * scale.pitch + number_box(scale).bottom + 1
    whole = scale.extent(area)
    left = _slide(left, WIDTH, whole.left, whole.right)
    slid = _slide(top, bottom - top, whole.top, whole.bottom)
    return Frame(scale, Box(left, slid, left + WIDTH, slid + bottom - top))


def fits(hexes: Collection[Hex], scale: Scale) -> bool:
    """Whether one close-up at this scale can show all these hexes."""
    across = list(map(_across, hexes))
    return max(across) - min(across) <= _halves(scale) and _rows_of(hexes) <= ROWS[scale][-1]


def most_shown(
    subjects: Sequence[tuple[Sequence[Hex], float]], scale: Scale, rows: int
) -> list[int]:
    """The indexes of those subjects, each some hexes and a worth, that make the best close-up."""
    halves = _halves(scale)
    spans = [
        (min(across), max(across), row_of(max(hexes)) - rows + 1, row_of(min(hexes)), worth)
        for hexes, worth in subjects
        if (across := list(map(_across, hexes)))
    ]
    best, corner = 0.0, (0, 0)
    for left in sorted({span[0] for span in spans}):
        changes = [0.0] * (101 + rows)  # in the worth shown, by the picture's top row
        for low, high, first, last, worth in spans:
            if left <= low and high <= left + halves and first <= last:
                changes[first + rows] += worth
                changes[last + rows + 1] -= worth
        totals = list(accumulate(changes))
        if (most := max(totals)) > best + 1e-9:
            best, corner = most, (left, totals.index(most) - rows)
    left, top = corner
    return [
        index
        for index, (low, high, first, last, _) in enumerate(spans)
        if left <= low and high <= left + halves and first <= top <= last
    ]


def _across(hex_: Hex) -> int:
    """How far west a hex lies, in half hexes."""
    return 2 * column_of(hex_) + row_of(hex_) % 2


def _halves(scale: Scale) -> int:
    """The most half hexes between the centres of two hexes in one close-up."""
    return int(2 * (WIDTH / scale.size - 2 * _SIDE))


def _rows_of(hexes: Collection[Hex]) -> int:
    return row_of(max(hexes)) - row_of(min(hexes)) + 1


def _slide(start: int, length: int, low: int, high: int) -> int:
    """Move a window off any bare paper beyond the map."""
    if length >= high - low:
        return (low + high - length) // 2
    return min(max(start, low), high - length)
