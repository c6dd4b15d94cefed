"""Hex numbers. Each has a strip at the top of its hex where nothing else may come to rest.

An overview has room for only some numbers, which lie across the middles of their hexes.
"""

from functools import cache, lru_cache
from math import ceil

from engine.hexes import Hex, column_of, row_of
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box, Point, Scale
from pbem.maps.drawing.lettering import text
from pbem.maps.drawing.sprites import Sketch, Sprite, layered


@cache
def number_box(scale: Scale) -> Box:
    """The strip that a hex's number takes, relative to the hex's centre."""
    half = 2 * _digit_width(scale) + 1
    height = round(0.88 * _type_size(scale))
    top = -(height // 2) if scale.overview else round(-0.42 * scale.size)
    return Box(-half, top, half, top + height)


def is_numbered(scale: Scale, hex_: Hex) -> bool:
    """Whether a hex's number is printed. In an overview the numbers stand in rows and columns."""
    if not scale.overview:
        return True
    across, down = ceil(76 / scale.size), 2 * ceil(30 / scale.pitch)
    return column_of(hex_) % across == across // 2 and row_of(hex_) % down == 0


def digits(scale: Scale, hex_: Hex, colour: palette.Colour, halo: int = 0) -> list[Sprite]:
    """A hex's number as a sprite for each digit, which is much quicker than setting it whole."""
    middle, width = number_box(scale).middle, _digit_width(scale)
    return [
        text(digit, _type_size(scale), colour, halo=halo).moved(middle + (index - 1.5) * width)
        for index, digit in enumerate(f"{hex_:04}")
    ]


@lru_cache(maxsize=1024)
def raised_number(scale: Scale, hex_: Hex, ground: palette.Colour = palette.WHITE) -> Sprite:
    """A number on a plate, for a hex with something in it."""
    strip = number_box(scale)
    plate = Sketch(strip)
    plate.block(strip, ground, 0.05 * scale.size)
    return layered(plate.sprite(), *digits(scale, hex_, palette.INK))


def beside_number(scale: Scale, sprite: Sprite, side: int) -> Point:
    """Where a sprite touches the east (1) or west end of a number, from the hex's centre."""
    strip = number_box(scale)
    across = strip.right - sprite.box.left if side > 0 else strip.left - sprite.box.right
    return complex(across, strip.middle.imag - sprite.box.middle.imag)


def _type_size(scale: Scale) -> float:
    return scale.type_size(2.3 + 0.175 * scale.size)


def _digit_width(scale: Scale) -> int:
    return round(0.51 * _type_size(scale))
