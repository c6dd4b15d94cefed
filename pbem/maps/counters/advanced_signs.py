"""The small signs of the Advanced Game. Each is about `size` pixels high, round the origin."""

from collections.abc import Iterable
from functools import cache

from engine.forces import Side
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box, Point
from pbem.maps.drawing.lettering import Typeface, text
from pbem.maps.drawing.palette import Colour
from pbem.maps.drawing.sprites import Sketch, Sprite, layered, ring, star
from pbem.maps.drawing.unit_colours import SIDE_COLOURS

_BOLT = (0.16 - 0.4j, -0.24 + 0.08j, -0.03 + 0.08j, -0.16 + 0.4j, 0.24 - 0.1j, 0.03 - 0.1j)
_WING = (-0.43j, 0.06 - 0.3j, 0.07 - 0.14j, 0.4 + 0.1j, 0.4 + 0.18j, 0.07 + 0.09j, 0.06 + 0.24j)
_TAIL = (0.19 + 0.34j, 0.19 + 0.4j, 0.35j)
_AIRCRAFT = (*_WING, *_TAIL, *(-point.conjugate() for point in reversed((*_WING, *_TAIL))))
_FUSELAGE = (
    *(-0.46 + 0.1j, -0.4 - 0.02j, -0.26 - 0.12j, 0.02 - 0.13j, 0.12 - 0.05j, 0.4 - 0.04j),
    *(0.47 - 0.19j, 0.53 - 0.19j, 0.49 + 0.04j, 0.14 + 0.08j, 0.02 + 0.19j, -0.38 + 0.19j),
)
_ROTOR_AND_SKID = (
    (-0.5 - 0.25j, 0.27 - 0.25j),
    (-0.12 - 0.25j, -0.12),
    (-0.38 + 0.3j, 0.07 + 0.3j),
)


@cache
def minefield(size: int, *, dummy: bool) -> Sprite:
    """A staff map's row of mines in a box. A dummy's are hollow, and it has a dummy's letter."""
    sketch = _plate(size, 2.1, palette.WHITE if dummy else palette.YELLOW)
    for place in (-0.62, 0.62) if dummy else (-0.62, 0, 0.62):
        sketch.disc(place * size, 0.24 * size, palette.INK)
        if dummy:
            sketch.disc(place * size, 0.14 * size, palette.WHITE)
    if dummy:
        return layered(sketch.sprite(), text("D", 1.1 * size, face=Typeface.BOLD))
    return sketch.sprite()


@cache
def mine_blast(size: int) -> Sprite:
    sketch = Sketch.within(0.7 * size)
    sketch.shape(star(0.58 * size, 9, 0.62), palette.RED, palette.WHITE, 0.05 * size)
    sketch.disc(0, 0.28 * size, palette.YELLOW)
    sketch.disc(0, 0.18 * size, palette.INK)
    return sketch.sprite()


@cache
def obstacles(size: int) -> Sprite:
    """A row of dragon's teeth."""
    sketch = _plate(size, 1.8, palette.WHITE)
    for place in (-0.48, 0, 0.48):
        tooth = (-0.25 + 0.28j, -0.3j, 0.25 + 0.28j)
        sketch.polygon([(place + corner) * size for corner in tooth], palette.INK)
    return sketch.sprite()


@cache
def interdiction(size: int, side: Side, value: int | None) -> Sprite:
    """A shell burst in the shade of the side that fires."""
    ground, colour = _shades(side)
    sketch = Sketch.within(0.8 * size)
    edge = palette.NAVY if side is Side.NATO else palette.WHITE
    sketch.shape(star(0.64 * size, 10, 0.7), ground, edge, max(1, 0.05 * size))
    words = "?" if value is None else f"{value}"
    return layered(sketch.sprite(), text(words, size, colour, Typeface.BOLD))


@cache
def chemical(size: int) -> Sprite:
    sketch = _roundel(size, palette.MINT, palette.PLUM)
    for bulb in ring(0.235 * size, 3):
        sketch.line([0, bulb], 0.07 * size, palette.PLUM)
        sketch.disc(bulb, 0.135 * size, palette.PLUM)
    return sketch.sprite()


@cache
def cloud(size: int) -> Sprite:
    sketch = Sketch.within(0.7 * size)
    puffs = ((-0.3 + 0.1j, 0.24), (-0.04 - 0.1j, 0.3), (0.28 + 0.08j, 0.26), (0.12j, 0.22))
    for colour, edge in ((palette.PLUM, max(1, size / 14)), (palette.MINT, 0)):
        for centre, radius in puffs:
            sketch.disc(centre * size, radius * size + edge, colour)
    return sketch.sprite()


@cache
def warning(size: int) -> Sprite:
    sketch = Sketch.within(0.8 * size)
    corners = [corner + 0.12j * size for corner in ring(0.56 * size, 3)]
    sketch.shape(corners, palette.YELLOW, palette.INK, max(1, 0.06 * size))
    sketch.line([-0.17j * size, 0.07j * size], 0.13 * size, palette.INK)
    sketch.disc(0.26j * size, 0.075 * size, palette.INK)
    return sketch.sprite()


@cache
def ew_asset(size: int, *, ready: bool) -> Sprite:
    """A bolt: bright on black while it is ready, and then grey."""
    ground, colour = (palette.INK, palette.YELLOW) if ready else (palette.MIST, palette.GREY)
    sketch = _roundel(size, ground, palette.WHITE if ready else palette.SLATE)
    sketch.polygon(_scaled(_BOLT, size), colour)
    return sketch.sprite()


@cache
def jamming(size: int, thirds: int) -> Sprite:
    """A bolt for each third of its movement that a unit has lost."""
    sketch = _plate(size, 1.0, palette.VIOLET, palette.WHITE)
    for place in (0,) if thirds == 1 else (-0.2, 0.2):
        sketch.polygon(_scaled((point + place for point in _BOLT), 0.9 * size), palette.WHITE)
    return sketch.sprite()


@cache
def flier(size: int, side: Side, *, helicopter: bool, present: bool = True) -> Sprite:
    """A silhouette on a roundel. One that has come and gone is grey, like a used counter."""
    ground, colour = _shades(side)
    if not present:
        ground = palette.SILVER if side is Side.NATO else palette.SLATE
    sketch = _roundel(size, ground, SIDE_COLOURS[side] if not present else colour)
    if helicopter:
        sketch.polygon(_scaled(_FUSELAGE, 0.72 * size), colour)
        for line in _ROTOR_AND_SKID:
            sketch.line(_scaled(line, 0.72 * size), 0.045 * size, colour)
    else:
        sketch.polygon(_scaled(_AIRCRAFT, 0.86 * size), colour)
    return sketch.sprite()


@cache
def about_turn(size: int) -> Sprite:
    sketch = _roundel(size, palette.YELLOW, palette.INK)
    bend = [point - 0.04j for point in (*ring(0.17, 12)[9:], *ring(0.17, 12)[:4])]
    sketch.line(_scaled([-0.17 + 0.24j, *bend, 0.17 + 0.08j], size), 0.1 * size, palette.INK)
    sketch.polygon(_scaled((0.01 + 0.06j, 0.33 + 0.06j, 0.17 + 0.3j), size), palette.INK)
    return sketch.sprite()


def _shades(side: Side) -> tuple[Colour, Colour]:
    """A side's background and figure colours: dark on pale for NATO, pale on dark for the Pact."""
    return (palette.WHITE, palette.NAVY) if side is Side.NATO else (palette.RED, palette.WHITE)


def _plate(size: int, length: float, ground: Colour, edge: Colour = palette.INK) -> Sketch:
    half = complex(length * size, size) / 2
    box = Box.around([-half, half])
    sketch = Sketch(box)
    sketch.block(box, edge, 0.12 * size)
    sketch.block(box.grown(-max(1, size // 14)), ground, 0.08 * size)
    return sketch


def _roundel(size: int, ground: Colour, edge: Colour) -> Sketch:
    sketch = Sketch.within(size / 2)
    sketch.disc(0, size / 2, edge)
    sketch.disc(0, size / 2 - max(1, size / 16), ground)
    return sketch


def _scaled(points: Iterable[Point], size: float) -> list[Point]:
    return [point * size for point in points]
