"""Gas zones (27.2): hatched if persistent and stippled if not, so that the ground shows through."""

from collections.abc import Iterator
from functools import cache

from PIL import ImageChops

from engine.hexes import within
from engine.view import View
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import SAMPLE_HEX, Canvas
from pbem.maps.drawing.geometry import Point, Scale, border
from pbem.maps.drawing.outlines import rule_hexsides
from pbem.maps.drawing.sprites import Sketch, Sprite, layered


def draw_gas(canvas: Canvas, view: View) -> None:
    for persistent, meaning in ((False, "non-persistent gas"), (True, "persistent gas")):
        centres = (zone.hex for zone in view.markers.gas if zone.persistent is persistent)
        hexes = {hex_ for centre in centres for hex_ in within(centre, 1)} & canvas.area
        for hex_ in sorted(hexes & canvas.hexes.keys()):
            canvas.stamp(_cloud(canvas.scale, persistent), canvas.hexes[hex_])
        rule_hexsides(canvas, border(hexes), palette.PLUM, 0.095 if persistent else 0.075)
        rule_hexsides(canvas, border(hexes), palette.MINT, 0.035 if persistent else 0.05)
        canvas.highlight(hexes)
        canvas.explain(hexes, meaning, _sample(persistent))


@cache
def _cloud(scale: Scale, persistent: bool) -> Sprite:
    """One hex of a pattern that repeats with the grid, and so runs on unbroken into the next."""
    pattern, hexagon = Sketch.within(0.6 * scale.size), Sketch.within(0.6 * scale.size)
    repeats = 4 if scale.size < 70 else 6
    across, down = scale.size / repeats, complex(-scale.size / 2, scale.pitch) / repeats
    for start in _steps(across, repeats):
        if persistent:
            line = [start - repeats * down, start + repeats * down]
            pattern.line(line, 0.5 + scale.size / 110, palette.VIOLET)
        else:
            for step in _steps(down, repeats):
                pattern.disc(start + step, 0.6 + scale.size / 80, palette.VIOLET)
    hexagon.polygon(scale.hexagon, palette.WHITE)
    inside = ImageChops.darker(pattern.image.getchannel("A"), hexagon.image.getchannel("A"))
    pattern.image.putalpha(inside)
    return pattern.sprite()


def _steps(step: Point, each_way: int) -> Iterator[Point]:
    return (step * index for index in range(-each_way, each_way + 1))


@cache
def _sample(persistent: bool) -> Sprite:
    edge = Sketch.within(0.7 * SAMPLE_HEX.size)
    edge.loop(SAMPLE_HEX.hexagon, 5 if persistent else 4, palette.PLUM)
    edge.loop(SAMPLE_HEX.hexagon, 1.5 if persistent else 2.5, palette.MINT)
    return layered(_cloud(SAMPLE_HEX, persistent), edge.sprite())
