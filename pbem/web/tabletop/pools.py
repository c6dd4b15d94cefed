"""What a page shows many times is stored once, and named by its number."""

from base64 import b64encode
from collections.abc import Hashable
from io import BytesIO
from typing import Generic, TypeVar

from PIL import Image

from pbem.maps.drawing.geometry import Point
from pbem.maps.drawing.sprites import Sprite

T = TypeVar("T", bound=Hashable)

Stamp = tuple[int, int, int]
"""The number of a picture, and where its top left corner goes."""


class Pool(Generic[T]):
    """Gives each distinct thing a number, counting from 0."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}

    def number(self, thing: T) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))

    def things(self) -> list[T]:
        return list(self._numbers)


class Pictures:
    """The images of the mails' sprites."""

    def __init__(self) -> None:
        self._pixels: Pool[tuple[tuple[int, int], bytes]] = Pool()
        self._known: dict[int, tuple[Image.Image, int]] = {}
        """The number of each image, by its `id`. Holding the image keeps its id from reuse."""

    def number(self, sprite: Sprite) -> int:
        image = sprite.image
        if id(image) not in self._known:
            self._known[id(image)] = image, self._pixels.number((image.size, image.tobytes()))
        return self._known[id(image)][1]

    def stamp(self, sprite: Sprite, at: Point) -> Stamp:
        box = sprite.box.moved(at)
        return self.number(sprite), box.left, box.top

    def encoded(self) -> list[tuple[int, int, str]]:
        """The width, height and `data:` address of each."""
        return [(*size, _address(size, pixels)) for size, pixels in self._pixels.things()]


def _address(size: tuple[int, int], pixels: bytes) -> str:
    file = BytesIO()
    Image.frombytes("RGBA", size, pixels).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
