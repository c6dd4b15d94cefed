"""Lines along hexsides, and the greying of what lies outside them."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise

from PIL import Image, ImageDraw

from engine.hexes import Hex, row_of
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import SAMPLE_HEX, Canvas
from pbem.maps.drawing.geometry import Point, Scale, pixel
from pbem.maps.drawing.hex_numbers import is_numbered
from pbem.maps.drawing.sprites import Sketch, Sprite

_FADED = [round(min(10 + 1.3 * level, 140 + 0.41 * level)) for level in range(256)]
"""The faded grey of each brightness: pale for the ground, but still dark for hex numbers."""


def rule_hexsides(
    canvas: Canvas, sides: Iterable[tuple[Hex, Hex]], colour: palette.Colour, width: float
) -> None:
    """Draw a line along each hexside. `width` is in hexes, but an overview's lines are bolder."""
    scale = canvas.scale
    width *= canvas.signs.size / scale.size
    for hex_, other in sides:
        if hex_ in canvas.hexes:
            sprite = hexside_line(scale, scale.step(hex_, other), colour, width)
            canvas.stamp(sprite, canvas.hexes[hex_])
            if row_of(hex_) != row_of(other):  # the line passes the lower hex's number
                canvas.highlight([max(hex_, other)])


@cache
def hexside_line(scale: Scale, step: Point, colour: palette.Colour, width: float) -> Sprite:
    sketch = Sketch.within((0.6 + width) * scale.size)
    sketch.line(scale.ends(step), width * scale.size, colour)
    return sketch.sprite()


@cache
def hex_ring(scale: Scale, colour: palette.Colour, *, dashed: bool = False) -> Sprite:
    """An outline of a hex, thin enough to pass between the numbers."""
    sketch = Sketch.within(0.7 * scale.size)
    sketch.loop(scale.hexagon, 1.5 + 0.06 * scale.size, palette.WHITE)
    for start, end in pairwise([*scale.hexagon, scale.hexagon[0]]):
        for near, far in ((0, 0.08), (0.38, 0.62), (0.92, 1)) if dashed else ((0, 1),):
            dash = (start + (end - start) * share for share in (near, far))
            sketch.line(dash, 1 + 0.045 * scale.size, colour)
    return sketch.sprite()


def dot_hexes(
    canvas: Canvas, hexes: Collection[Hex], colour: palette.Colour, meaning: str, size: float = 1
) -> None:
    """Put a dot in each hex, where a counter would stand. `size` is a factor for its width."""
    scale = canvas.scale
    dot, at = _dot(size * (2.5 + 0.09 * scale.size), colour), 0.15j * scale.size
    for hex_ in hexes:
        if hex_ in canvas.hexes and not (scale.overview and is_numbered(scale, hex_)):
            canvas.stamp(dot, canvas.hexes[hex_] + (0 if scale.overview else at))
    canvas.explain(hexes, meaning, _dot(size * 0.33 * SAMPLE_HEX.size, colour))


@cache
def _dot(radius: float, colour: palette.Colour) -> Sprite:
    sketch = Sketch.within(radius + 1)
    sketch.disc(0, radius + 1, palette.WHITE)
    sketch.disc(0, radius, colour)
    return sketch.sprite()


def grey_outside(canvas: Canvas, hexes: Collection[Hex]) -> None:
    mask = Image.new("1", canvas.image.size)
    draw = ImageDraw.Draw(mask)
    corners = [corner - canvas.window.origin for corner in canvas.scale.hexagon]
    for hex_, centre in canvas.hexes.items():
        if hex_ not in hexes:
            draw.polygon([pixel(centre + corner) for corner in corners], 1)
    canvas.image.paste(canvas.image.point(_greys()), mask=mask)


@cache
def _greys() -> list[int]:
    """The palette index of each colour's faded grey."""
    indices = bytes(index % len(palette.COLOURS) for index in range(256))
    faded = palette.from_indices((256, 1), indices).convert("L").point(_FADED)
    return list(palette.in_palette(faded.convert("RGB")).tobytes())
