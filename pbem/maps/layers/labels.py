"""Labels that must appear, each put in the nearest clear place and tied to what it names."""

from collections.abc import Sequence
from functools import cache

from engine.hexes import Hex
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import Box, Point, Scale, unit
from pbem.maps.drawing.hex_numbers import beside_number, number_box
from pbem.maps.drawing.lettering import tag
from pbem.maps.drawing.sprites import Sketch, Sprite, ring

_ROWS = 4
"""How far from its subject a label may stray."""


def badge_of(words: str, scale: Scale, colour: palette.Colour, ground: palette.Colour) -> Sprite:
    """A figure or letter on a plate that fits beside a hex's number."""
    size = scale.type_size(max(13, 0.21 * scale.size))
    return tag(words, size, colour, ground, colour, tight=size > 0.3 * scale.size)


def pin(
    canvas: Canvas, label: Sprite, subject: Point, *, tied: bool = False, needed: bool = True
) -> None:
    """Put a label in the clear place nearest to its subject, or just below it if there is none.

    `tied` draws the line even to a label on the edge of the hex, where it could be a neighbour's.
    A label that is not `needed` is left out if there is no clear place.
    """
    scale = canvas.scale
    at = canvas.room_for(label, (subject + offset for offset in _offsets(scale)))
    if at is None and not needed:
        return
    if at is None:
        at = subject + 0.5j * scale.size
    if abs(at - subject) > (0.52 if tied else 0.6) * scale.size:
        canvas.stamp(_leader(scale, at - subject), subject)
    canvas.put_on_top(label, at)


def join(canvas: Canvas, label: Sprite, hex_: Hex, arrows: Sequence[Box] = ()) -> bool:
    """Set a badge beside the hex's number. False if there is no room.

    It may lap a little over the counters above and below, and at need cover one of `arrows`.
    """
    if canvas.scale.overview:
        return False
    strip = number_box(canvas.scale)
    crossed = {}
    for side in (1, -1):
        box = label.box.moved(beside_number(canvas.scale, label, side))
        level = box._replace(top=strip.top + 2, bottom=strip.bottom - 2).moved(canvas.hexes[hex_])
        if canvas.is_clear(level):
            crossed[side] = sum(map(level.overlaps, arrows))
    if crossed:
        canvas.flag_number(hex_, label, min(crossed, key=crossed.__getitem__))
    return bool(crossed)


def fits_in_hex(canvas: Canvas, label: Sprite, centre: Point) -> bool:
    return canvas.room_for(label, [centre + counter_box(canvas.scale).middle]) is not None


@cache
def _offsets(scale: Scale) -> list[Point]:
    """The places to try for a label: the middle of the hex, then outwards from its tip."""
    if scale.overview:
        return [0, *(place for away in (22, 38, 54) for place in ring(away, 8))]
    middle = counter_box(scale).middle
    places = [
        middle + complex(across * scale.size / 8, down * scale.pitch / 12)
        for down in range(-12 * _ROWS, 12 * _ROWS + 1)
        for across in range(-8 * _ROWS, 8 * _ROWS + 1)
    ]
    return [middle, *sorted(places, key=lambda place: abs(place - 0.3j * scale.size))]


def _leader(scale: Scale, to: Point) -> Sprite:
    """The line that ties a label to the edge of its subject's hex."""
    start = 0.5 * scale.size * unit(to)
    size = max(scale.size, 52)
    sketch = Sketch(Box.around([start, to], 0.1 * size))
    sketch.line([start, to], 0.07 * size, palette.WHITE)
    sketch.line([start, to], 0.03 * size, palette.INK)
    sketch.disc(start, 0.045 * size, palette.INK)
    return sketch.sprite()
