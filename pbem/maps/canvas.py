"""A window on the map while it is being drawn on."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from PIL import Image

from engine.hexes import Hex
from pbem.maps.geometry import Box, Point, Scale
from pbem.maps.numbers import number_box, raised_number
from pbem.maps.sprites import Sprite, in_a_row

KEY_SCALE = Scale(64)
"""That of the samples in the legend."""
SAMPLE_HEX = Scale(34)
"""And of those that are a whole hex."""


class Canvas:
    """It remembers which places are taken, so that labels can keep clear of them."""

    def __init__(self, image: Image.Image, scale: Scale, window: Box, area: frozenset[Hex]) -> None:
        self.image = image
        self.scale = scale
        self.window = window
        self.area = area
        self.hexes, numbers = _printed(scale, window, area)
        """Those that are in the window, or nearly, with their centres."""
        self.key: dict[str, Sprite] = {}
        """The legend's entry for each kind of thing that was drawn."""
        self._busy: set[Hex] = set()
        self._on_top: list[Sprite] = []
        self._feet: dict[Hex, list[Sprite]] = {}
        self._taken = numbers.copy()

    def shows(self, hex_: Hex) -> bool:
        return self.window.holds(self.scale.centre(hex_))

    def explain(self, hexes: Iterable[Hex], meaning: str, sample: Sprite) -> None:
        """Add to the legend something drawn in these hexes, if any of it can be seen."""
        in_sight = self.window.grown(self.scale.size // 3)
        if any(in_sight.holds(self.scale.centre(hex_)) for hex_ in hexes):
            self.key[meaning] = sample

    def stamp(self, sprite: Sprite, at: Point) -> None:
        if sprite.box.moved(at).overlaps(self.window):
            sprite.paste(self.image, at - self.window.origin)

    def put(self, sprite: Sprite, at: Point) -> None:
        """Stamp something that no label may cover."""
        self.stamp(sprite, at)
        self.take(sprite.box.moved(at))

    def put_on_top(self, sprite: Sprite, at: Point) -> None:
        """Likewise, but `finish` stamps it, over every line that is drawn meanwhile."""
        self._on_top.append(sprite.moved(at))
        self.take(sprite.box.moved(at))

    def add_to_foot(self, hex_: Hex, sprite: Sprite) -> None:
        """For `set_feet` to put below the hex's counters."""
        self._feet.setdefault(hex_, []).append(sprite)

    def set_feet(self) -> None:
        """Each hex's small signs in a row, between the numbers of the two hexes below it."""
        scale, number = self.scale, number_box(self.scale)
        below = scale.pitch + number.bottom
        for hex_, signs in self._feet.items():
            row = in_a_row(signs, 0).within(scale.size - number.width, scale.size)
            self.put_on_top(row, self.hexes[hex_] + (below - row.box.bottom) * 1j)

    def take(self, box: Box) -> None:
        self._taken.paste(1, box.moved(-self.window.origin))

    def room_for(self, sprite: Sprite, places: Iterable[Point]) -> Point | None:
        """The first of these places where the whole sprite is in sight and covers nothing."""
        for at in places:
            box = sprite.box.moved(at)
            if self.window.encloses(box):
                under = self._taken.crop(box.moved(-self.window.origin))
                if under.getbbox() is None:
                    return at
        return None

    def highlight(self, hexes: Iterable[Hex]) -> None:
        """Have `finish` print these hexes' numbers again."""
        self._busy.update(hexes)

    def stamp_under_numbers(self, sprite: Sprite, at: Point) -> None:
        """Stamp a small piece of a line that runs across country."""
        self.stamp(sprite, at)
        box, number = sprite.box.moved(at), number_box(self.scale)
        hex_ = self.scale.hex_near(box.middle - number.middle)
        if box.overlaps(number.moved(self.scale.centre(hex_))):
            self._busy.add(hex_)

    def finish(self) -> None:
        for sprite in self._on_top:
            self.stamp(sprite, 0)
        for hex_ in sorted(self._busy & self.hexes.keys()):
            self.stamp(raised_number(self.scale, hex_), self.hexes[hex_])


@lru_cache(maxsize=4)
def _printed(
    scale: Scale, window: Box, area: frozenset[Hex]
) -> tuple[Mapping[Hex, Point], Image.Image]:
    """The hexes in and around a window, and a mask of the places that their numbers take."""
    near = window.grown(scale.size)
    hexes = {hex_: at for hex_ in sorted(area) if near.holds(at := scale.centre(hex_))}
    numbers = Image.new("1", window.size)
    strip = number_box(scale).moved(-window.origin)
    for centre in hexes.values():
        numbers.paste(1, strip.moved(centre))
    return hexes, numbers
