"""A thumbnail of the play area that shows where a close-up lies, and the counters beyond it."""

from functools import lru_cache

from PIL import ImageDraw

from engine.forces import Side
from engine.scenario import Scenario
from engine.view import View
from pbem.maps.drawing import palette
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.geometry import WHOLE, Box, Point, pixel
from pbem.maps.drawing.sprites import Sketch, Sprite
from pbem.maps.hotspots import held_by

_MOST = 120
"""Pixels each way."""


def locator(view: View, frame: Frame) -> Sprite:
    scenario = view.scenario
    image = _thumbnail(scenario).image.copy()
    draw = ImageDraw.Draw(image)
    for side, fill, edge in (
        (Side.NATO, palette.WHITE, palette.NAVY),
        (Side.PACT, palette.RED, palette.RED),
    ):
        for hex_ in held_by(view, side):
            x, y = pixel(_shrunk(scenario, WHOLE.centre(hex_)))
            draw.rectangle((x - 1, y - 1, x + 2, y + 2), fill, edge)
    window, zoom = frame.window, WHOLE.size / frame.scale.size
    corners = (window.origin, complex(window.right, window.bottom))
    left, top, right, bottom = Box.around(_shrunk(scenario, zoom * each) for each in corners)
    outline = (
        max(left, 0),
        max(top, 0),
        min(right, image.width) - 1,
        min(bottom, image.height) - 1,
    )
    draw.rectangle(outline, outline=palette.INK, width=2)
    return Sprite(image, Box(0, 0, *image.size))


def _shrunk(scenario: Scenario, point: Point) -> Point:
    whole = WHOLE.extent(scenario.area)
    return (point - whole.origin) * _MOST / max(whole.size)


@lru_cache(maxsize=16)
def _thumbnail(scenario: Scenario) -> Sprite:
    whole = WHOLE.extent(scenario.area)
    box = Box(0, 0, *pixel(_shrunk(scenario, complex(whole.right, whole.bottom))))
    sketch = Sketch(box)
    sketch.block(box, palette.GRID)
    sketch.block(box.grown(-1), palette.CLEAR)
    for hex_ in sorted(scenario.board.city_hexes & scenario.area):
        sketch.disc(_shrunk(scenario, WHOLE.centre(hex_)), 2.6, palette.GRID)
    for river in scenario.board.rivers:
        for banks, following in zip(river.banks, river.banks[1:], strict=False):
            if scenario.area.issuperset(banks):
                line = [_shrunk(scenario, WHOLE.middle(each)) for each in (banks, following)]
                sketch.line(line, 2 if river.main else 1, palette.WATER)
    return sketch.sprite()
