"""NATO map symbols for the types of unit (2.33)."""

from functools import lru_cache

from engine.forces import Kind, UnitType
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box, Point
from pbem.maps.drawing.lettering import Typeface, text
from pbem.maps.drawing.sprites import Sketch, Sprite, layered, ring

# Each line is drawn in a frame that runs from -1 to 1 both ways.
_TRACK = tuple(
    complex(0.3 * point.real + (0.36 if point.real > 0 else -0.36), 0.5 * point.imag)
    for point in (*ring(1, 16)[1:8], 0.01 + 1j, -0.01 + 1j, *ring(1, 16)[9:], -0.01 - 1j, 0.01 - 1j)
)
_ARMOR = (*_TRACK, _TRACK[0])
_RISING = (-1 + 1j, 1 - 1j)
_FALLING = (-1 - 1j, 1 + 1j)
_LINES: dict[UnitType, tuple[tuple[Point, ...], ...]] = {
    UnitType.ARMOR: (_ARMOR,),
    UnitType.CAVALRY: (_ARMOR, _RISING),
    UnitType.ANTITANK: (_ARMOR, (-1 + 1j, -1j, 1 + 1j)),
    UnitType.INFANTRY: (_RISING, _FALLING),
    UnitType.MECH: (_ARMOR, _RISING, _FALLING),
    UnitType.SELF_PROPELLED: (_ARMOR,),
    UnitType.ROCKET: ((-0.4 - 0.25j, -0.7j, 0.4 - 0.25j), (-0.4 + 0.1j, -0.35j, 0.4 + 0.1j)),
    UnitType.ENGINEER: ((-0.55 + 0.4j, -0.55 - 0.35j, 0.55 - 0.35j, 0.55 + 0.4j), (-0.35j, 0.4j)),
}
_AIRMOBILE = (-0.27 - 1j, -0.48j, 0.27 - 1j)
_FLAG = (-0.5 + 0.8j, -0.5 - 0.7j, 0.6 - 0.7j, 0.6 + 0.1j, -0.3 + 0.1j, -0.3 + 0.8j)
_SHELLS = {
    UnitType.TOWED: (0.0, 0.38),
    UnitType.SELF_PROPELLED: (0.0, 0.26),
    UnitType.ROCKET: (0.45, 0.28),
}
"""The artillery's dot: how far below the middle, and its radius."""


@lru_cache(maxsize=256)
def symbol(
    type_: UnitType,
    width: int,
    height: int,
    fill: palette.Colour,
    *,
    airmobile: bool = False,
    least_type: int = 0,
) -> Sprite:
    """The framed symbol, with its top left corner at the origin.

    An HQ's has a flag if there is no room for letters of `least_type`.
    """
    frame = Box(0, 0, width, height)
    weight = max(1, round(height / 15))
    inner = frame.grown(-weight)
    sketch = Sketch(frame)
    sketch.block(frame, palette.INK)
    sketch.block(inner, fill)

    def placed(point: Point) -> Point:
        return inner.middle + complex(point.real * inner.width, point.imag * inner.height) / 2

    for line in _LINES.get(type_, ()):
        sketch.line(map(placed, line), max(1, height / 15), palette.INK)
    if airmobile:
        sketch.line(map(placed, _AIRMOBILE), max(1, height / 12), palette.INK)
    if type_ in _SHELLS:
        below, radius = _SHELLS[type_]
        sketch.disc(placed(below * 1j), radius * inner.height / 2, palette.INK)
    if type_ is UnitType.HQ and min(inner.width / 1.4, inner.height / 0.8) < least_type:
        sketch.polygon(map(placed, _FLAG), palette.INK)
    elif type_ is UnitType.HQ:
        size, lower = (0.7, 0.28j) if airmobile else (0.85, 0)
        letters = text("HQ", size * height, face=Typeface.BOLD, width=inner.width, least=least_type)
        return layered(sketch.sprite(), letters.moved(placed(lower)))
    return sketch.sprite()


def printed_values(kind: Kind) -> str:
    """Fire and defense, with the range between for artillery; an HQ has points for fire (2.3).

    A bullet marks an airmobile unit (30).
    """
    first = kind.points if kind.hq else kind.fire
    values = (first, kind.range, kind.defense) if kind.range else (first, kind.defense)
    return "-".join(map(str, values)) + ("•" if kind.airmobile else "")
