"""Draws the hills, woods, towns and cities of the base map."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from engine.board import Board, Terrain
from engine.hexes import Hex
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import WHOLE, WIDE, Box, Point, Scale, pixel
from pbem.maps.drawing.sprites import Sketch

_SOFTNESS = 0.13
"""How far, in hexes, the corners of woods and hills are rounded."""

_GROUNDS = (
    ((Terrain.LIGHT_WOODS, Terrain.HEAVY_WOODS), palette.LIGHT_WOODS, palette.LIGHT_WOODED_HILL),
    ((Terrain.HEAVY_WOODS,), palette.HEAVY_WOODS, palette.HEAVY_WOODED_HILL),
    ((Terrain.CITY,), palette.STREETS, palette.STREETS),
)
"""Terrain, with its colour on the plain and on a hill."""
_STEPS = ((104, palette.CONTOUR), (120, palette.HILL), (244, palette.HILLTOP))
"""A hill's colour above each height."""

# Places within a hex, in hexes from its centre, north first. All keep clear of its number.
_COPSE = (-0.27 - 0.06j, 0.24 - 0.02j, -0.08 + 0.2j, 0.17 + 0.3j)
_FOREST = (-0.33 - 0.08j, -0.05j, 0.33 - 0.08j, -0.18 + 0.13j, 0.18 + 0.13j, -0.36 + 0.24j, 0.35j)
_HOUSES = (-0.13 - 0.12j, 0.05 - 0.14j, 0.2 - 0.05j, -0.24, -0.07 + 0.02j, 0.1 + 0.05j)
_LANES = (-0.16 + 0.14j, 0.01 + 0.17j, 0.24 + 0.11j)
_BLOCKS = tuple(
    complex(0.17 * (column - (count - 1) / 2), south)
    for south, count in ((-0.13, 5), (0.04, 5), (0.21, 5), (0.38, 2))
    for column in range(count)
)


def draw_relief(sketch: Sketch, scale: Scale, board: Board, hexes: Sequence[Hex]) -> None:
    """Colour the ground. `hexes` must reach a hex and a half beyond the sketch."""
    box = sketch.box
    ground = Image.new("RGB", box.size, palette.CLEAR)
    paint, covers = ground.paste, []
    # The heights change by about so much in a pixel.
    above = partial(_above, blend=1 if is_plain(scale) else round(800 / scale.size))
    for kinds, colour, on_a_hill in _GROUNDS:
        if covered := [hex_ for hex_ in hexes if board.terrain[hex_] in kinds]:
            mask = above(_heights(box, scale, covered), 128)
            paint(colour, mask=mask)
            covers.append((mask, on_a_hill))
    if hills := [hex_ for hex_ in hexes if hex_ in board.hills]:
        heights = _heights(box, scale, hills)
        shadow = _heights(box, scale, hills, complex(*pixel(scale.size * (0.035 + 0.045j))))
        paint(palette.CONTOUR, mask=above(shadow, 120))
        for level, colour in _STEPS:
            paint(colour, mask=above(heights, level))
        plateau = above(heights, 200)
        for mask, colour in covers:
            paint(colour, mask=ImageChops.darker(plateau, mask))
    sketch.image.paste(ground.resize(sketch.image.size, Image.Resampling.NEAREST))


def is_plain(scale: Scale) -> bool:
    """Whether the ground has hard edges and few shades, which makes a smaller file."""
    return scale.overview or scale in (WHOLE, WIDE)


def draw_cover(sketch: Sketch, scale: Scale, hex_: Hex, terrain: Terrain) -> None:
    """The trees or buildings of one hex, which are scattered a little.

    At the smaller scales they are not, since hexes that are alike compress well. An overview has
    only a dot for a town or city.
    """
    if scale.overview:
        if terrain in (Terrain.TOWN, Terrain.CITY):
            radius = 0.3 if terrain is Terrain.CITY else 0.17
            sketch.disc(scale.centre(hex_), radius * scale.size, palette.ROOF)
        return
    scatter = Random(0 if is_plain(scale) else hex_)

    def spots(places: Iterable[Point], play: float) -> list[Point]:
        return [
            scale.centre(hex_) + scale.size * (place + play * _nudge(scatter)) for place in places
        ]

    match terrain:
        case Terrain.LIGHT_WOODS:
            for spot in spots(_COPSE, 0.05):
                _broadleaf(sketch, spot, scale.size)
        case Terrain.HEAVY_WOODS:
            for spot in spots(_FOREST, 0.03):
                _conifer(sketch, spot, scale.size)
        case Terrain.TOWN:
            for spot in spots(_HOUSES + _LANES, 0.015):
                _building(sketch, spot, 0.05 * scale.size, scatter, palette.ROOF)
        case Terrain.CITY:
            for spot in spots(_BLOCKS, 0.008):
                colour = palette.ROOF if scatter.random() < 0.6 else palette.SLATE
                _building(sketch, spot, 0.058 * scale.size, scatter, colour)


def _heights(shown: Box, scale: Scale, hexes: Iterable[Hex], shift: Point = 0) -> Image.Image:
    """A mask that is 255 deep inside these hexes and 0 far from them, falling smoothly between."""
    margin = round(4 * _SOFTNESS * scale.size)
    box = shown.grown(margin)
    mask = Image.new("L", box.size)
    draw = ImageDraw.Draw(mask)
    for hex_ in hexes:
        draw.polygon([pixel(corner + shift - box.origin) for corner in scale.corners(hex_)], 255)
    soft = mask.filter(ImageFilter.GaussianBlur(_SOFTNESS * scale.size))
    return soft.crop(shown.moved(-box.origin))


def _above(heights: Image.Image, level: int, blend: int) -> Image.Image:
    """A mask of the ground above a level, whose edge fades over `blend` levels."""
    shares = ((height - level + (blend + 1) // 2) / blend for height in range(256))
    return heights.point([round(255 * min(1, max(0, share))) for share in shares])


def _nudge(scatter: Random) -> Point:
    return complex(scatter.uniform(-1, 1), scatter.uniform(-1, 1))


def _broadleaf(sketch: Sketch, at: Point, size: int) -> None:
    sketch.line([at, at + 0.1j * size], 0.018 * size, palette.PINE)
    sketch.disc(at, 0.062 * size, palette.LEAF)
    sketch.disc(at - (0.012 + 0.012j) * size, 0.043 * size, palette.HEAVY_WOODS)


def _conifer(sketch: Sketch, at: Point, size: int) -> None:
    east = (0.045 - 0.01j, 0.025 - 0.01j, 0.068 + 0.075j, 0.01 + 0.075j, 0.01 + 0.11j)
    west = [-corner.conjugate() for corner in reversed(east)]
    sketch.polygon([at + size * corner for corner in (-0.11j, *east)], palette.PINE)
    sketch.polygon([at + size * corner for corner in (-0.11j, *west)], palette.LEAF)


def _building(
    sketch: Sketch, at: Point, half: float, scatter: Random, colour: palette.Colour
) -> None:
    corner = half * complex(scatter.uniform(0.8, 1.3), scatter.uniform(0.8, 1.2))
    turn = complex(1, scatter.uniform(-0.25, 0.25))
    corners = (corner, corner.conjugate(), -corner, -corner.conjugate())
    sketch.polygon([at + turn * each for each in corners], colour)
