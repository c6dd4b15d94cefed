"""Small pictures with a transparent ground, and the smooth drawing that makes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import cos, inf, pi, sin

from PIL import Image, ImageDraw

from pbem.maps.drawing.geometry import Box, Point, pixel
from pbem.maps.drawing.palette import Colour

FINE = 3
"""How many times too large shapes are drawn before they are reduced, to smooth their edges."""


@dataclass(frozen=True, eq=False)
class Sprite:
    """A small picture. Sprites are cached and shared, so never change one's image."""

    image: Image.Image
    box: Box
    """Where the image lies about the point at which it is put."""
    least_type: float = inf
    """The size of the smallest type in it."""

    def moved(self, by: Point) -> "Sprite":
        return Sprite(self.image, self.box.moved(by), self.least_type)

    def centred(self) -> "Sprite":
        return self.moved(-self.box.middle)

    def within(self, width: float, height: float) -> "Sprite":
        """This sprite centred, and shrunk if it is larger than the given size."""
        share = min(1, width / self.box.width, height / self.box.height)
        if share == 1:
            return self.centred()
        size = int(share * self.box.width), int(share * self.box.height)
        image = self.image.resize(size, Image.Resampling.LANCZOS)
        return Sprite(image, Box(0, 0, *size), share * self.least_type).centred()

    def paste(self, onto: Image.Image, at: Point) -> None:
        onto.paste(self.image, self.box.moved(at)[:2], self.image)


def layered(*sprites: Sprite) -> Sprite:
    """One sprite of several, the last on top."""
    box = reduce(Box.joined, (sprite.box for sprite in sprites))
    image = Image.new("RGBA", box.size)
    for sprite in sprites:
        image.alpha_composite(sprite.image, sprite.box.moved(-box.origin)[:2])
    return Sprite(image, box, min(sprite.least_type for sprite in sprites))


def in_a_row(sprites: Iterable[Sprite], gap: int) -> Sprite:
    """One sprite of several, side by side from the origin eastward and centred on one line."""
    placed = []
    left = 0
    for sprite in sprites:
        placed.append(sprite.moved(complex(left - sprite.box.left, -sprite.box.middle.imag)))
        left += sprite.box.width + gap
    return layered(*placed)


class Sketch:
    """Shapes with smooth edges, drawn in one box of the plane."""

    def __init__(self, box: Box, ground: Colour | None = None) -> None:
        self.box = box
        size = (box.width * FINE, box.height * FINE)
        self.image = Image.new("RGB", size, ground) if ground else Image.new("RGBA", size)
        self._draw = ImageDraw.Draw(self.image)
        self._origin = box.origin

    @classmethod
    def within(cls, radius: float) -> "Sketch":
        return cls(Box.around([0], radius + 1))

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon([self._fine(point) for point in points], colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._dot(self._fine(centre), round(2 * radius * FINE), colour)

    def line(self, points: Iterable[Point], width: float, colour: Colour) -> None:
        """Draw a line with round ends and joints."""
        fine = [self._fine(point) for point in points]
        thickness = 2 * int(width * FINE / 2) + 1  # odd, to lie evenly about its middle
        self._draw.line(fine, colour, thickness)
        if thickness > FINE:
            for joint in fine:
                self._dot(joint, thickness, colour)

    def loop(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        self.line([*points, points[0]], width, colour)

    def shape(self, points: Sequence[Point], fill: Colour, edge: Colour, width: float) -> None:
        """A polygon with an edge of this width outside it."""
        self.loop(points, 2 * width, edge)
        self.polygon(points, fill)

    def block(self, box: Box, colour: Colour, radius: float = 0) -> None:
        """A rectangle on whole pixels, so that its sides are sharp."""
        left, top, right, bottom = (FINE * side for side in box.moved(-self._origin))
        self._draw.rounded_rectangle((left, top, right - 1, bottom - 1), radius * FINE, colour)

    def harden(self) -> None:
        """Take the smoothing off what has been drawn so far, which makes a file smaller."""
        coarse = self.image.resize(self.box.size, Image.Resampling.NEAREST)
        self.image.paste(coarse.resize(self.image.size, Image.Resampling.NEAREST))

    def finish(self) -> Image.Image:
        return self.image.reduce(FINE)

    def sprite(self) -> Sprite:
        image = self.finish()
        drawn = Box(*(image.getbbox() or (0, 0, 1, 1)))
        return Sprite(image.crop(drawn), drawn.moved(self._origin))

    def _fine(self, point: Point) -> tuple[int, int]:
        return pixel((point - self._origin) * FINE - (0.5 + 0.5j))

    def _dot(self, at: tuple[int, int], across: int, colour: Colour) -> None:
        left, top = at[0] - (across - 1) // 2, at[1] - (across - 1) // 2
        self._draw.ellipse((left, top, left + across - 1, top + across - 1), colour)


def ring(radius: float, corners: int = 24) -> list[Point]:
    """The corners of a regular polygon, clockwise from the top."""
    angles = (2 * pi * corner / corners for corner in range(corners))
    return [radius * complex(sin(angle), -cos(angle)) for angle in angles]


def star(radius: float, rays: int, waist: float) -> list[Point]:
    corners = enumerate(ring(radius, 2 * rays))
    return [corner * (waist if index % 2 else 1) for index, corner in corners]


def arrowhead(tip: Point, heading: Point, length: float) -> list[Point]:
    """The corners of an arrowhead. `heading` is a vector one pixel long."""
    return [tip + heading * length * corner for corner in (0, -1 + 0.58j, -0.8, -1 - 0.58j)]
