"""The printed map under the counters: everything that is the same in every picture."""

from collections.abc import Collection, Sequence

from PIL import Image

from engine.board import Board
from engine.hexes import Hex
from pbem.maps import palette
from pbem.maps.geometry import Box, Scale, border
from pbem.maps.ground import draw_cover, draw_relief
from pbem.maps.numbers import number
from pbem.maps.sprites import Sketch
from pbem.maps.ways import draw_rivers, draw_roads

DRAWING_VERSION = 1
"""Raise this with any change to how the base map looks, so that cached tiles are redrawn."""


def draw_base(board: Board, area: Collection[Hex], scale: Scale, box: Box) -> Image.Image:
    """One box of the map. Boxes drawn apart fit together without a seam."""
    near = box.grown(2 * scale.size)
    hexes = sorted(hex_ for hex_ in area if near.holds(scale.centre(hex_)))
    image = draw_terrain(board, area, hexes, scale, box)
    for hex_ in hexes:
        at = scale.centre(hex_) - box.origin
        crossed = hex_ in board.road_in
        if crossed:
            number(scale, hex_, palette.WHITE, halo=max(1, scale.size // 50)).paste(image, at)
        number(scale, hex_, palette.SLATE).paste(image, at)
    return palette.in_palette(image)


def draw_terrain(
    board: Board, area: Collection[Hex], hexes: Sequence[Hex], scale: Scale, box: Box
) -> Image.Image:
    """The map without its numbers. `hexes` are those of the area in and around the box."""
    sketch = Sketch(box, palette.CLEAR)
    draw_relief(sketch, scale, board, hexes)
    for hex_ in hexes:
        sketch.line(scale.corners(hex_)[:4], 0.5 + scale.size / 150, palette.GRID)
    draw_rivers(sketch, scale, board)
    for hex_ in hexes:
        draw_cover(sketch, scale, hex_, board.terrain[hex_])
    draw_roads(sketch, scale, board, hexes)
    _trim(sketch, scale, area, hexes)
    return sketch.finish()


def _trim(sketch: Sketch, scale: Scale, area: Collection[Hex], hexes: Sequence[Hex]) -> None:
    """Leave bare paper outside the play area, and rule its edge."""
    inside = Sketch(sketch.box, (0, 0, 0))
    for hex_ in hexes:
        inside.polygon(scale.corners(hex_), palette.WHITE)
    sketch.image.paste(palette.PAPER, mask=inside.image.getchannel(0).point(lambda on: 255 - on))
    for hex_, other in border(hexes):
        if other not in area:
            ends = scale.ends(scale.step(hex_, other))
            sketch.line([scale.centre(hex_) + end for end in ends], scale.size / 36, palette.ROAD)
