"""Text as sprites."""

from enum import StrEnum
from functools import lru_cache

from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

from pbem.maps.drawing.geometry import Box
from pbem.maps.drawing.palette import INK, WHITE, Colour
from pbem.maps.drawing.sprites import Sketch, Sprite, layered

_CAPITAL_HEIGHT = 0.66
_SMALLEST = 7
_NARROWEST = 0.76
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
) -> Sprite:
    """One line, centred on the middle of its capitals; in smaller type if wider than `width`."""
    words = " ".join(words.split())
    points = round(size)
    while width is not None and points > _SMALLEST and _font(face, points).getlength(words) > width:
        points -= 1
    font = _font(face, points)
    box = Box(*map(int, font.getbbox(words, anchor="ms", stroke_width=halo)))
    image = Image.new("RGBA", box.size, (*(WHITE if halo else colour), 0))
    ImageDraw.Draw(image).text(
        (-box.left, -box.top), words, colour, font, "ms", stroke_width=halo, stroke_fill=WHITE
    )
    image.putalpha(image.getchannel("A").point(_SHADES))
    return Sprite(image, box.moved(points * _CAPITAL_HEIGHT / 2 * 1j))


def in_points(quarters: int) -> str:
    """Movement points, such as 4½."""
    whole, part = divmod(quarters, 4)
    return f"{whole if whole or not part else ''}{('', '¼', '½', '¾')[part]}"


def caption(words: str, width: float | None = None) -> Sprite:
    """The small type under a map."""
    return text(words, 16, face=Typeface.REGULAR, width=width)


@lru_cache(maxsize=512)
def narrowed(words: str, size: float, colour: Colour, face: Typeface, width: float) -> Sprite:
    """Like `text`, but made to fit by narrowing it first, since short letters are hard to read."""
    line = text(words, size, colour, face, width=width / _NARROWEST)
    if line.box.width <= width:
        return line
    half = int(width) // 2
    box = line.box._replace(left=-half, right=int(width) - half)
    return Sprite(line.image.resize(box.size, Image.Resampling.LANCZOS), box)


@lru_cache(maxsize=256)
def tag(words: str, size: float, colour: Colour, ground: Colour, edge: Colour) -> Sprite:
    """A line of text on a rounded plate."""
    line = text(words, size, colour, Typeface.BOLD)
    half = complex(max(line.box.width / 2 + 0.3 * size, 0.6 * size), 0.6 * size)
    plate = Box.around([-half, half])
    sketch = Sketch(plate)
    sketch.block(plate, edge, 0.35 * size)
    sketch.block(plate.grown(-max(1, round(size / 14))), ground, 0.28 * size)
    return layered(sketch.sprite(), line)
