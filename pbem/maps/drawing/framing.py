"""Fitting a window on the map round some hexes, at the largest scale that holds them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from engine.hexes import Hex, row_of
from pbem.maps.drawing.geometry import SCALES, WHOLE, Box, Scale, pixel

CLOSEST = SCALES[0]
WIDTH = 7 * CLOSEST.size
"""The width of a close-up, and the least of any picture. A phone can show no more legibly."""
CLOSE_UP_ROWS = 9
"""The most rows of hexes in a close-up."""
_HEIGHT = 640
"""The least height of a picture that stands alone."""
_MOST_HEIGHT = 1000
"""The greatest height at any scale but the smallest."""
_LIP = 0.75 + 0.65j
"""The distance in hexes from the outermost centre to the edge, chosen to cut no number."""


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


def frame_around(hex_: Hex, area: frozenset[Hex]) -> Frame:
    return frame_close_up([hex_], area, CLOSE_UP_ROWS)


def frame_close_up(hexes: Collection[Hex], area: frozenset[Hex], rows: int) -> Frame:
    """A frame round these hexes, seven hexes wide and at least `rows` high."""
    return _slid(CLOSEST, _window(CLOSEST, hexes, rows), area)


def fits_close_up(hexes: Collection[Hex], rows: int = CLOSE_UP_ROWS) -> bool:
    across = [CLOSEST.centre(hex_).real for hex_ in hexes]
    return max(across) - min(across) + 1.5 * CLOSEST.size <= WIDTH and rows_of(hexes) <= rows


def frame_all(hexes: Collection[Hex], area: frozenset[Hex]) -> Frame:
    """The closest view of all these hexes, however large the picture must be."""
    for scale in SCALES:
        window = outline(hexes, scale)
        if window.width == WIDTH and window.height <= _MOST_HEIGHT:
            break
    return _slid(scale, window, area)


def frame_overview(hexes: Collection[Hex], area: frozenset[Hex]) -> Frame:
    return _slid(WHOLE, outline(hexes), area)


def outline(hexes: Collection[Hex], scale: Scale = WHOLE) -> Box:
    """A window round the hexes with a spare row above and below, ignoring the map's edge."""
    return _window(scale, hexes, max(rows_of(hexes) + 2, _HEIGHT // scale.pitch))


def gather(subjects: Iterable[Collection[Hex]], fit: Callable[[set[Hex]], bool]) -> set[Hex]:
    """The outermost hexes of the first subject and of each later one that still fits."""
    taken: set[Hex] = set()
    for subject in filter(None, subjects):
        hexes = _outermost(taken.union(subject))
        if hexes != taken and (not taken or fit(hexes)):
            taken = hexes
    return taken


def rows_of(hexes: Collection[Hex]) -> int:
    return row_of(max(hexes)) - row_of(min(hexes)) + 1


def _outermost(hexes: set[Hex]) -> set[Hex]:
    west_to_east = sorted(hexes, key=lambda hex_: (WHOLE.centre(hex_).real, hex_))
    return {min(hexes), max(hexes), west_to_east[0], west_to_east[-1]}


def _window(scale: Scale, hexes: Collection[Hex], least_rows: int) -> Box:
    """A window round the hexes. Spare room is shared out in whole rows and half hexes."""
    centres = Box.around(map(scale.centre, hexes))
    side, lip = pixel(_LIP * scale.size)
    width = max(WIDTH, centres.width + 2 * side)
    left = centres.left - side - (width - centres.width - 2 * side) // scale.size * scale.size // 2
    spare = max(0, least_rows - rows_of(hexes))
    top = centres.top - spare // 2 * scale.pitch - lip
    return Box(left, top, left + width, centres.bottom + (spare - spare // 2) * scale.pitch + lip)


def _slid(scale: Scale, window: Box, area: frozenset[Hex]) -> Frame:
    """A frame for this window, moved off any bare paper beyond the map."""
    whole = scale.extent(area)
    left = _slide(window.left, window.width, whole.left, whole.right)
    top = _slide(window.top, window.height, whole.top, whole.bottom)
    return Frame(scale, window.moved(complex(left, top) - window.origin))


def _slide(start: int, length: int, low: int, high: int) -> int:
    if length >= high - low:
        return (low + high - length) // 2
    return min(max(start, low), high - length)
