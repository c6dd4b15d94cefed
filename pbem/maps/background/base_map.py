"""The printed map under the counters: everything that is the same in every picture."""

from collections.abc import Collection, Sequence

from PIL import Image, ImageChops

from engine.board import Board
from engine.hexes import Hex
from pbem.maps.background.hills_woods_towns import draw_cover, draw_relief, is_plain
from pbem.maps.background.rivers_roads import draw_rivers, draw_roads
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import WHOLE, WIDE, Box, Scale, border
from pbem.maps.drawing.hex_numbers import digits, is_numbered
from pbem.maps.drawing.sprites import Sketch

DRAWING_VERSION = 4
"""Raise this with any change to how the base map looks, so that cached tiles are redrawn."""


def draw_base(board: Board, area: Collection[Hex], scale: Scale, box: Box) -> Image.Image:
    """One box of the map. Boxes drawn apart fit together with no visible seam."""
    image = draw_terrain(board, area, scale, box)
    for hex_ in _near(area, scale, box, 1 + 24 / scale.size if scale.overview else 0.5):
        if is_numbered(scale, hex_):
            crossed = scale.overview or hex_ in board.road_in
            halo = digits(scale, hex_, palette.WHITE, max(1, scale.size // 50)) if crossed else []
            ink = palette.INK if scale == WIDE else palette.SLATE
            for digit in (*halo, *digits(scale, hex_, ink)):
                digit.paste(image, scale.centre(hex_) - box.origin)
    return palette.in_palette(image, ground_only=is_plain(scale))


def draw_terrain(board: Board, area: Collection[Hex], scale: Scale, box: Box) -> Image.Image:
    """The map without its numbers."""
    sketch = Sketch(box, palette.CLEAR)
    draw_relief(sketch, scale, board, _near(area, scale, box, 1.5))
    hexes = _near(area, scale, box, 0.75)
    for hex_ in hexes:
        if scale.overview and is_numbered(scale, hex_):
            sketch.polygon(scale.corners(hex_), palette.WHITE)
    for hex_ in hexes:
        sketch.line(
            scale.corners(hex_)[:4], max(0.5 + scale.size / 150, scale.overview), palette.GRID
        )
    if scale == WHOLE:
        sketch.harden()
    draw_rivers(sketch, scale, board)
    for hex_ in hexes:
        draw_cover(sketch, scale, hex_, board.terrain[hex_])
    draw_roads(sketch, scale, board, hexes)
    _trim(sketch, scale, area, hexes)
    if is_plain(scale) and scale != WHOLE:
        sketch.harden()
    return sketch.finish()


def _trim(sketch: Sketch, scale: Scale, area: Collection[Hex], hexes: Sequence[Hex]) -> None:
    """Leave bare paper outside the play area, and rule its edge."""
    edge = [(hex_, other) for hex_, other in border(hexes) if other not in area]
    if hexes and not edge:
        return
    inside = Sketch(sketch.box, (0, 0, 0))
    for hex_ in hexes:
        inside.polygon(scale.corners(hex_), palette.WHITE)
    sketch.image.paste(palette.PAPER, mask=ImageChops.invert(inside.image.getchannel(0)))
    for hex_, other in edge:
        ends = scale.ends(scale.step(hex_, other))
        sketch.line([scale.centre(hex_) + end for end in ends], scale.size / 36, palette.ROAD)


def _near(area: Collection[Hex], scale: Scale, box: Box, hexes: float) -> list[Hex]:
    """The hexes whose centres lie in the box, or within so many hexes of it."""
    grown = box.grown(round(hexes * scale.size))
    return sorted(hex_ for hex_ in area if grown.holds(scale.centre(hex_)))
