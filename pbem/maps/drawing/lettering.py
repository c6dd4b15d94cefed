"""Text as sprites."""

from enum import StrEnum
from functools import lru_cache

from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

from pbem.maps.drawing.geometry import LEAST_TYPE, Box
from pbem.maps.drawing.palette import INK, WHITE, Colour
from pbem.maps.drawing.sprites import Sketch, Sprite, layered

_CAPITAL_HEIGHT = 0.66
_SMALLEST = 7
NARROWEST = 0.76
"""How far letters can be narrowed before smaller ones are easier to read."""
_SHADES = [85 * round(level / 85) for level in range(256)]
"""Four degrees of cover are enough for a smooth edge, and make files smaller."""


class Typeface(StrEnum):
    REGULAR = "SourceSansPro"
    SEMIBOLD = "SourceSansProSemibold"
    BOLD = "SourceSansProBold"
    ITALIC = "SourceSansProSemiboldIt"


@lru_cache(maxsize=128)
def _font(face: Typeface, size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the one that every installation of Pillow has.
    return ImageFont.truetype(font_files_ttf[face], size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=768)
def text(
    words: str,
    size: float,
    colour: Colour = INK,
    face: Typeface = Typeface.SEMIBOLD,
    *,
    halo: int = 0,
    width: float | None = None,
    least: int = 0,
) -> Sprite:
    """One line, centred on the middle of its capitals; in smaller type if wider than `width`.

    The type is never smaller than `least`.
    """
    words = " ".join(words.split())
    points = max(round(size), least)
    while (
        width is not None and points > max(least, _SMALLEST) and length(words, points, face) > width
    ):
        points -= 1
    font = _font(face, points)
    box = Box(*map(int, font.getbbox(words, anchor="ms", stroke_width=halo)))
    image = Image.new("RGBA", box.size, (*(WHITE if halo else colour), 0))
    ImageDraw.Draw(image).text(
        (-box.left, -box.top), words, colour, font, "ms", stroke_width=halo, stroke_fill=WHITE
    )
    image.putalpha(image.getchannel("A").point(_SHADES))
    return Sprite(image, box.moved(points * _CAPITAL_HEIGHT / 2 * 1j), points)


@lru_cache(maxsize=1024)
def length(words: str, size: int, face: Typeface = Typeface.SEMIBOLD) -> float:
    return _font(face, size).getlength(words)


def clipped(words: str, size: int, face: Typeface, width: float) -> str:
    """The words, cut short with an ellipsis if they are wider than `width`."""
    words = " ".join(words.split())[: int(width) // 4]
    while words[1:] and length(words, size, face) > width:
        words = words[:-2] + "…"
    return words


def in_points(quarters: int) -> str:
    """Movement points, such as 4½."""
    whole, part = divmod(quarters, 4)
    return f"{whole if whole or not part else ''}{('', '¼', '½', '¾')[part]}"


def caption(words: str) -> Sprite:
    """The type under a map."""
    return text(words, LEAST_TYPE, face=Typeface.REGULAR)


def lead_in(words: str) -> Sprite:
    """The bold words, such as a hex's number, that begin an entry under a map."""
    return text(words, LEAST_TYPE, face=Typeface.BOLD)


@lru_cache(maxsize=512)
def narrowed(
    words: str, size: float, colour: Colour, face: Typeface, width: float, least: int = 0
) -> Sprite:
    """Like `text`, but made to fit by narrowing it first, since short letters are hard to read."""
    line = text(words, size, colour, face, width=width / NARROWEST, least=least)
    if line.box.width <= width:
        return line
    half = int(width) // 2
    box = line.box._replace(left=-half, right=int(width) - half)
    return Sprite(line.image.resize(box.size, Image.Resampling.LANCZOS), box, line.least_type)


@lru_cache(maxsize=256)
def tag(
    words: str, size: float, colour: Colour, ground: Colour, edge: Colour, *, tight: bool = False
) -> Sprite:
    """A line of text on a rounded plate. A `tight` one has room only for capitals and figures."""
    line = text(words, size, colour, Typeface.BOLD)
    margin, high = (0.05 * size, 0.45 * size) if tight else (0.3 * size, 0.6 * size)
    half = complex(max(line.box.width / 2 + margin, high), high)
    plate = Box.around([-half, half])
    sketch = Sketch(plate)
    sketch.block(plate, edge, 0.58 * high)
    sketch.block(plate.grown(-max(1, round(size / 14))), ground, 0.47 * high)
    return layered(sketch.sprite(), line)
