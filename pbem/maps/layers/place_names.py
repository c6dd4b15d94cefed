"""The names of cities, towns and rivers, set last so that each finds a clear place."""

from collections.abc import Iterable, Iterator, Sequence

from engine.board import Board, River
from engine.hexes import Hex, neighbours
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import Box, Point, Scale
from pbem.maps.drawing.lettering import Typeface, text
from pbem.maps.drawing.sprites import Sprite

_RIVER_NAME_EVERY = 36
"""The hexsides between two printings of a river's name."""


def draw_names(canvas: Canvas, board: Board) -> None:
    """Draw the place names. A name with no clear place near by is left out."""
    size = canvas.scale.size
    type_size, halo = canvas.scale.type_size(6 + 0.125 * size), 1 + size // 60
    cities = _in_sight(canvas, board.cities.items())
    towns = _in_sight(canvas, board.towns.items())
    for name, hexes in cities:
        label = text(
            name.upper(), max(type_size + 2, 8.4 + 0.175 * size), face=Typeface.BOLD, halo=halo + 1
        )
        _write(canvas, board, name, label, _round_city(canvas, board, label, hexes))
    for hex_ in sorted(board.city_hexes & canvas.hexes.keys()):
        canvas.take(counter_box(canvas.scale).moved(canvas.hexes[hex_]))
    for name, hexes in towns:
        label = text(name, type_size, halo=halo)
        _write(canvas, board, name, label, _round_town(canvas, label, hexes))
    for river in board.rivers:
        label = text(river.name, 1.15 * type_size, palette.SHORE, Typeface.ITALIC, halo=halo)
        for stretch in _stretches(canvas, river):
            _write(canvas, board, river.name, label, _along_river(canvas, board, label, stretch))


def _write(canvas: Canvas, board: Board, name: str, label: Sprite, places: Iterator[Point]) -> None:
    """Put a name in the first clear place that is not on another town or city."""
    scale = canvas.scale
    fair = (
        at
        for at in places
        if all(
            board.place_at.get(hex_, name) == name for hex_ in lies_on(scale, label.box.moved(at))
        )
    )
    at = canvas.room_for(label, fair, gap=scale.size // 25)
    if at is not None:
        canvas.put(label, at)


def lies_on(scale: Scale, box: Box) -> list[Hex]:
    """The hexes that a line of type runs through, but for any that it barely enters."""
    half = max(0, box.width / 2 - 0.15 * scale.size)
    east, west = scale.hex_near(box.middle + half), scale.hex_near(box.middle - half)
    return list(map(Hex, range(east, west + 1)))


def _in_sight(
    canvas: Canvas, places: Iterable[tuple[str, tuple[Hex, ...]]]
) -> list[tuple[str, list[Hex]]]:
    return [
        (name, shown)
        for name, hexes in places
        if (shown := [hex_ for hex_ in hexes if hex_ in canvas.hexes and canvas.shows(hex_)])
    ]


def _round_town(canvas: Canvas, label: Sprite, hexes: Sequence[Hex]) -> Iterator[Point]:
    """Places for a town's name: under the houses, beside them, then a row below or above."""
    scale = canvas.scale
    band = counter_box(scale)
    clear = scale.size // 35
    low = (band.bottom - clear - label.box.bottom) * 1j
    high = (band.top + clear - label.box.top) * 1j
    half = label.box.width / 2
    beside = [
        side * (half + gap * scale.size) + level
        for gap in (0.3, 0.43, 0.55)
        for level in (band.middle, low, high)
        for side in (1, -1)
    ]
    below, above = high + scale.pitch * 1j, low - scale.pitch * 1j
    for offset in (low, low + half / 2, low - half / 2, *beside, below, above):
        for hex_ in reversed(hexes):
            yield canvas.hexes[hex_] + offset


def _round_city(
    canvas: Canvas, board: Board, label: Sprite, hexes: Sequence[Hex]
) -> Iterator[Point]:
    """Places for a city's name: in the open country next to it, and then as for a town."""
    middle = sum(canvas.hexes[hex_] for hex_ in hexes) / len(hexes)
    outskirts = {other for hex_ in hexes for other in neighbours(hex_)} & canvas.hexes.keys()
    for hex_ in sorted(outskirts, key=lambda hex_: (abs(canvas.hexes[hex_] - middle), hex_)):
        side = 1 if canvas.hexes[hex_].real >= middle.real else -1
        yield from _in_the_open(canvas, board, label, hex_, side)
    yield from _round_town(canvas, label, hexes)


def _stretches(canvas: Canvas, river: River) -> list[list[tuple[Hex, Hex]]]:
    shown = [banks for banks in river.banks if all(hex_ in canvas.hexes for hex_ in banks)]
    starts = range(0, len(shown) - 2, _RIVER_NAME_EVERY)
    return [shown[start : start + _RIVER_NAME_EVERY] for start in starts]


def _along_river(
    canvas: Canvas, board: Board, label: Sprite, stretch: list[tuple[Hex, Hex]]
) -> Iterator[Point]:
    """Places for a river's name: on either bank, from the middle of the stretch outwards."""
    for index in sorted(range(len(stretch)), key=lambda index: abs(2 * index - len(stretch))):
        for hex_, across in (stretch[index], stretch[index][::-1]):
            side = 1 if canvas.scale.step(across, hex_).real > 0 else -1
            yield from _in_the_open(canvas, board, label, hex_, side)


def _in_the_open(
    canvas: Canvas, board: Board, label: Sprite, hex_: Hex, side: int
) -> Iterator[Point]:
    """A place that starts in this hex and runs east (1) or west (-1), if it covers no town."""
    size = canvas.scale.size
    covered = (hex_ - side * step for step in range(round(label.box.width / size + 0.4)))
    if not any(other in board.place_at for other in covered):
        start = canvas.hexes[hex_] + counter_box(canvas.scale).middle - side * 0.35 * size
        yield start + side * label.box.width / 2
