"""Laying many sprites on a picture that is in the palette.

Smooth edges need full colour, but turning a whole map into that and back takes longer than all
the drawing. So only the parts under the sprites leave the palette.
"""

from collections.abc import Iterable
from itertools import product

from PIL import Image

from pbem.maps.drawing.geometry import Box
from pbem.maps.drawing.palette import in_palette

Stamp = tuple[Image.Image, Box]
"""An RGBA image, and where on the picture it goes."""

_BLOCK = 256


def lay(picture: Image.Image, stamps: Iterable[Stamp]) -> None:
    """The last on top."""
    blocks: dict[tuple[int, int], list[Stamp]] = {}
    for stamp in stamps:
        left, top, right, bottom = stamp[1]
        for block in product(_span(left, right), _span(top, bottom)):
            blocks.setdefault(block, []).append(stamp)
    for (x, y), there in blocks.items():
        lefts, tops, rights, bottoms = zip(*(box for _, box in there), strict=True)
        part = Box(
            max(x, min(lefts)),
            max(y, min(tops)),
            min(x + _BLOCK, max(rights)),
            min(y + _BLOCK, max(bottoms)),
        )
        under = picture.crop(part).convert("RGB")
        for image, box in there:
            under.paste(image, (box.left - part.left, box.top - part.top), image)
        picture.paste(in_palette(under), part)


def _span(low: int, high: int) -> range:
    return range(max(0, low) // _BLOCK * _BLOCK, high, _BLOCK)
