"""Lines along hexsides, and the greying of what lies outside them."""

from collections.abc import Collection, Iterable
from functools import cache

from PIL import Image, ImageDraw

from engine.hexes import Hex, row_of
from pbem.maps import palette
from pbem.maps.canvas import Canvas
from pbem.maps.geometry import Point, Scale, pixel
from pbem.maps.sprites import Sketch, Sprite

_FADED = [round(min(10 + 1.3 * level, 140 + 0.41 * level)) for level in range(256)]
"""Pale for the ground, but still dark for the hex numbers."""


def rule_hexsides(
    canvas: Canvas, sides: Iterable[tuple[Hex, Hex]], colour: palette.Colour, width: float
) -> None:
    """`width` is in hexes."""
    scale = canvas.scale
    for hex_, other in sides:
        if hex_ in canvas.hexes:
            sprite = hexside_line(scale, scale.step(hex_, other), colour, width)
            canvas.stamp(sprite, canvas.hexes[hex_])
            if row_of(hex_) != row_of(other):  # the line passes the lower hex's number
                canvas.highlight([max(hex_, other)])


@cache
def hexside_line(scale: Scale, step: Point, colour: palette.Colour, width: float) -> Sprite:
    sketch = Sketch.within(0.7 * scale.size)
    sketch.line(scale.ends(step), width * scale.size, colour)
    return sketch.sprite()


@cache
def hex_ring(scale: Scale, colour: palette.Colour) -> Sprite:
    sketch = Sketch.within(0.7 * scale.size)
    sketch.loop(scale.hexagon, 0.11 * scale.size, palette.WHITE)
    sketch.loop(scale.hexagon, 0.07 * scale.size, colour)
    return sketch.sprite()


def grey_outside(canvas: Canvas, hexes: Collection[Hex]) -> None:
    mask = Image.new("1", canvas.image.size)
    draw = ImageDraw.Draw(mask)
    corners = [corner - canvas.window.origin for corner in canvas.scale.hexagon]
    for hex_, centre in canvas.hexes.items():
        if hex_ not in hexes:
            draw.polygon([pixel(centre + corner) for corner in corners], 1)
    canvas.image.paste(canvas.image.convert("L").point(_FADED), mask=mask)
