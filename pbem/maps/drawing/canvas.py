"""A window on the map while it is being drawn on."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

from PIL import Image, ImageDraw

from engine.hexes import Hex, hex_at
from pbem.maps.drawing.geometry import LEAST_TYPE, Box, Point, Scale
from pbem.maps.drawing.hex_numbers import beside_number, is_numbered, number_box, raised_number
from pbem.maps.drawing.lettering import tag
from pbem.maps.drawing.palette import COLOURS, INK, WHITE, YELLOW, Colour, in_palette
from pbem.maps.drawing.sprites import Sprite, in_a_row

KEY_SCALE = Scale(56, LEAST_TYPE)
"""The scale of the samples in the legend."""
SAMPLE_HEX = Scale(22)
"""The scale of the legend's samples that are a whole hex."""
Stamp = tuple[Image.Image, Box]
"""An RGBA image, and where on the picture it goes."""

_BLOCK = 256


class Canvas:
    """A picture being drawn. It remembers which places are taken, so that labels avoid them."""

    def __init__(self, image: Image.Image, scale: Scale, window: Box, area: frozenset[Hex]) -> None:
        """Start from `image`, which must be in the palette."""
        self.scale = scale
        self.window = window
        self.area = area
        self.hexes = _hexes(scale, window, area)
        """The centre of each hex that is in the window, or nearly."""
        self.key: dict[str, Sprite] = {}
        """The legend's entry for each kind of thing that was drawn."""
        self._busy: set[Hex] = set()
        self.flagged: dict[Hex, list[Sprite]] = {}
        """The badges that are joined to each hex's number."""
        self._on_top: list[Sprite] = []
        self._feet: dict[Hex, list[Sprite]] = {}
        self._to_picture = -window.origin
        self._taken = list(_number_strips(scale, window, area))
        """Each row of the picture's pixels, with a bit set for each that is taken."""
        self._image = image
        self._pending: list[Stamp] = []

    @property
    def image(self) -> Image.Image:
        """The picture, with all that has been stamped so far."""
        paste_stamps(self._image, self._pending)
        self._pending.clear()
        return self._image

    @property
    def signs(self) -> Scale:
        """The scale of the signs that would be too small to make out at an overview's own."""
        return KEY_SCALE if self.scale.overview else self.scale

    def shows(self, hex_: Hex) -> bool:
        return self.window.holds(self.scale.centre(hex_))

    def explain(self, hexes: Iterable[Hex], meaning: str, sample: Sprite) -> None:
        """Add to the legend something drawn in these hexes, if any of it can be seen."""
        in_sight = self.window.grown(self.scale.size // 3)
        if any(in_sight.holds(self.scale.centre(hex_)) for hex_ in hexes):
            self.key[meaning] = sample

    def stamp(self, sprite: Sprite, at: Point) -> None:
        box = sprite.box.moved(at)
        if box.overlaps(self.window):
            self._pending.append((sprite.image, box.moved(self._to_picture)))

    def rule_box(self, box: Box, colour: Colour) -> None:
        outline = box.moved(self._to_picture)
        ImageDraw.Draw(self.image).rectangle(outline, outline=COLOURS.index(colour), width=2)

    def put(self, sprite: Sprite, at: Point) -> None:
        """Stamp something that no label may cover."""
        self.stamp(sprite, at)
        self.take(sprite.box.moved(at))

    def put_on_top(self, sprite: Sprite, at: Point) -> None:
        """Reserve a sprite's place now, and have `finish` stamp it over every line."""
        self._on_top.append(sprite.moved(at))
        self.take(sprite.box.moved(at))

    def add_to_foot(self, hex_: Hex, sprite: Sprite) -> None:
        """Queue a small sign for `set_feet` to put below the hex's counters."""
        self._feet.setdefault(hex_, []).append(sprite)

    def set_feet(self) -> None:
        """Put each hex's small signs in a row, between the numbers of the two hexes below."""
        scale, number = self.scale, number_box(self.scale)
        below = scale.pitch + number.bottom
        for hex_, signs in self._feet.items():
            row = self.fitted(hex_, in_a_row(signs, 0), scale.size - number.width, scale.size)
            self.put_on_top(row, self.hexes[hex_] + (below - row.box.bottom) * 1j)

    def fitted(self, hex_: Hex, signs: Sprite, width: int, height: int) -> Sprite:
        """Signs shrunk to fit or, if that would make their type too small, a sign for more."""
        shrunk = signs.within(width, height)
        if shrunk.least_type >= self.scale.least_type:
            return shrunk
        more = tag("+", LEAST_TYPE, WHITE, INK, WHITE, tight=True)
        self.explain([hex_], "more: see the lists above", more)
        return more

    def take(self, box: Box) -> None:
        _take(self._taken, box.moved(self._to_picture))

    def room_for(self, sprite: Sprite, places: Iterable[Point], gap: int = 0) -> Point | None:
        """The first of these places where the whole sprite is in sight and covers nothing.

        `gap` is what must be clear to its left and right.
        """
        box = sprite.box._replace(left=sprite.box.left - gap, right=sprite.box.right + gap)
        return next((at for at in places if self.is_clear(box.moved(at))), None)

    def is_clear(self, box: Box) -> bool:
        if not self.window.encloses(box):
            return False
        left, top, right, bottom = box.moved(self._to_picture)
        return not any(map(_bits(left, right).__and__, self._taken[top:bottom]))

    def flag_number(self, hex_: Hex, badge: Sprite, side: int) -> None:
        """Have `finish` print the hex's number on yellow, with a badge to the east (1) or west."""
        placed = badge.moved(self.hexes[hex_] + beside_number(self.scale, badge, side))
        self.flagged.setdefault(hex_, []).append(placed)
        self.take(placed.box)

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
        if self.scale.overview:
            return
        for hex_ in sorted(self._busy & self.hexes.keys() - self.flagged.keys()):
            self.stamp(raised_number(self.scale, hex_), self.hexes[hex_])
        for hex_, badges in self.flagged.items():
            self.stamp(raised_number(self.scale, hex_, YELLOW), self.hexes[hex_])
            for badge in badges:
                self.stamp(badge, 0)


@lru_cache(maxsize=16)
def _hexes(scale: Scale, window: Box, area: frozenset[Hex]) -> Mapping[Hex, Point]:
    near = window.grown(scale.size)
    columns = range(max(0, 99 - near.right // scale.size), min(100, 101 - near.left // scale.size))
    hexes = (hex_at(row, column) for row in _rows(scale, near) for column in columns)
    return {hex_: at for hex_ in hexes if hex_ in area and near.holds(at := scale.centre(hex_))}


@lru_cache(maxsize=16)
def _number_strips(scale: Scale, window: Box, area: frozenset[Hex]) -> tuple[int, ...]:
    """The places that hex numbers take, as bits for each row of pixels."""
    strip, taken = number_box(scale), [0] * window.height
    if scale.overview:
        for hex_, centre in _hexes(scale, window, area).items():
            if is_numbered(scale, hex_):
                _take(taken, strip.grown(-2).moved(centre - window.origin))
        return tuple(taken)
    lefts = range(0, window.width + scale.size, scale.size)
    line = sum(_bits(left, left + strip.width) for left in lefts)
    for row in _rows(scale, window.grown(scale.size)):
        first = strip.moved(scale.centre(hex_at(row, 0)) - window.origin)
        for y in range(max(0, first.top), min(first.bottom, window.height)):
            taken[y] = line >> (-first.left % scale.size)
    return tuple(taken)


def _bits(left: int, right: int) -> int:
    return (1 << right) - (1 << max(0, left)) if right > max(0, left) else 0


def _take(rows: list[int], box: Box) -> None:
    bits, span = _bits(box.left, box.right), slice(max(0, box.top), max(0, box.bottom))
    rows[span] = map(bits.__or__, rows[span])


def _rows(scale: Scale, box: Box) -> range:
    return range(box.top // scale.pitch, box.bottom // scale.pitch + 1)


def paste_stamps(picture: Image.Image, stamps: Iterable[Stamp]) -> None:
    """Paste the stamps on a picture that is in the palette, the last on top.

    Smooth edges need full colour, and converting a whole map takes longer than all the drawing.
    So only the parts under the stamps are converted.
    """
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
