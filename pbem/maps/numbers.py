"""Hex numbers. Each has a strip at the top of its hex where nothing else may come to rest."""

from functools import cache, lru_cache

from engine.hexes import Hex
from pbem.maps import palette
from pbem.maps.geometry import Box, Scale
from pbem.maps.lettering import Face, text
from pbem.maps.sprites import Sketch, Sprite, layered


@cache
def number_box(scale: Scale) -> Box:
    """The strip, about the centre of its hex."""
    half = 2 * _digit_width(scale) + 1
    top = round(-0.42 * scale.size)
    return Box(-half, top, half, top + round(0.88 * _type_size(scale)))


def number(scale: Scale, hex_: Hex, colour: palette.Colour, halo: int = 0) -> Sprite:
    """Set digit by digit, which is many times quicker than setting each number afresh."""
    strip = number_box(scale)
    width = _digit_width(scale)
    digits = [
        (digit, strip.middle + (index - 1.5) * width) for index, digit in enumerate(f"{hex_:04}")
    ]
    size = _type_size(scale)
    return layered(
        *(text(digit, size, palette.WHITE, halo=halo).moved(at) for digit, at in digits if halo),
        *(text(digit, size, colour, Face.SEMIBOLD).moved(at) for digit, at in digits),
    )


@lru_cache(maxsize=1024)
def raised_number(scale: Scale, hex_: Hex) -> Sprite:
    """A number on a white plate, for a hex with something in it."""
    strip = number_box(scale)
    plate = Sketch(strip)
    plate.block(strip, palette.WHITE, 0.05 * scale.size)
    return layered(plate.sprite(), number(scale, hex_, palette.INK))


def _type_size(scale: Scale) -> float:
    return 2.3 + 0.175 * scale.size


def _digit_width(scale: Scale) -> int:
    return round(0.51 * _type_size(scale))
