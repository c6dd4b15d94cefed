"""Finishes a picture, with the title above the map and the legend and credit below it."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO

from PIL import Image

from engine.phrases import SIDE_LABEL
from engine.public_state import Phase
from engine.view import Overview, View
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box
from pbem.maps.drawing.lettering import Typeface, caption, text
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered

_MARGIN = 12
TITLE_HEIGHT = 38
_GAP = 14
_LETTER = 7
"""The usual width of a letter in a caption."""
_LARGE = 2_000_000
"""The pixels beyond which zlib's level 4 pays: half the time, for a tenth more bytes."""


@dataclass(frozen=True)
class Legend:
    key: Mapping[str, Sprite]
    """Each meaning, with its sample."""
    terrain: Sprite | None
    inset: Sprite | None
    credit: str


def title(view: View, subject: str = "", name: str = "") -> tuple[str, str]:
    """The left and right ends of the title line. `name` stands in for the scenario's."""
    turn = view.game_turn
    hour = f"day {turn.day}, {turn.time}" + (", night" if turn.night else "")
    when = {Phase.SETUP: "Set-up", Phase.OVER: "Game over"}.get(
        view.tracks.phase, f"Turn {view.tracks.turn} of {len(view.scenario.turns)}, {hour}"
    )
    parts = (subject, when, _whose(view))
    return name or view.scenario.title, " · ".join(filter(None, parts))


def _whose(view: View) -> str:
    if isinstance(view, Overview):
        return "Both sides revealed" if view.secrets else "Observer's view"
    return f"{SIDE_LABEL[view.side]} view"


def compose(
    map_: Image.Image,
    heading: tuple[str, str],
    details: Mapping[str, Sequence[Sprite]],
    legend: Legend | None,
) -> bytes:
    """Make the finished PNG. `details` are lists to print under the map, by their headings."""
    width = map_.width
    foot = _Footer(width)
    for words, items in details.items():
        if items:
            foot.rule()
            foot.flow([text(words, 16), *items])
    if legend:
        foot.rule()
        foot.explain(legend)
    page = palette.blank((width, TITLE_HEIGHT + map_.height + foot.top))
    page.paste(_title_band(width, *heading))
    page.paste(map_, (0, TITLE_HEIGHT))
    page.paste(foot.image(), (0, TITLE_HEIGHT + map_.height))
    file = BytesIO()
    page.save(file, "PNG", compress_level=4 if page.width * page.height > _LARGE else 6)
    return file.getvalue()


class _Footer:
    """All that is printed under the map, set from the top down."""

    def __init__(self, width: int) -> None:
        self.top = 0
        """Where the next line starts."""
        self._width = width
        self._placed: list[Sprite] = []
        self._rules: list[int] = []

    def rule(self) -> None:
        self._rules.append(self.top)
        self.top += 7

    def flow(self, sprites: Iterable[Sprite], beside: int = 0, *, ordered: bool = True) -> None:
        """Set sprites like words in a paragraph, leaving `beside` free on the right.

        Unless they are `ordered`, each goes in the first line that has room for it.
        """
        rows: list[list[Sprite]] = []
        for sprite in sprites:
            last = self._width - _MARGIN - beside - sprite.box.width - _GAP
            open_rows = rows[-1:] if ordered else rows
            row = next((row for row in open_rows if row[-1].box.right <= last), None)
            left = row[-1].box.right + _GAP if row else _MARGIN
            if row is None:
                rows.append(row := [])
            row.append(sprite.moved(complex(left - sprite.box.left, -sprite.box.middle.imag)))
        for row in rows:
            height = max(sprite.box.height for sprite in row)
            self._placed += [sprite.moved((self.top + height / 2) * 1j) for sprite in row]
            self.top += height + 4
        self.top += 2

    def explain(self, legend: Legend) -> None:
        """Set the legend. The tallest samples come first, so that the rows pack closely."""
        room, beside, bottom = self._width - 2 * _MARGIN, 0, 0
        if inset := legend.inset:
            beside, bottom = inset.box.width + _MARGIN, self.top + inset.box.height + 6
            self._placed.append(inset.moved(complex(self._width - beside, self.top)))
        samples = sorted(legend.key.items(), key=lambda item: -item[1].box.height)
        entries = (_entry(sample, meaning, room - beside) for meaning, sample in samples)
        self.flow(entries, beside, ordered=False)
        if legend.terrain:
            if legend.terrain.box.width > room - beside:
                self.top = max(self.top, bottom)
            self.flow([legend.terrain.within(room, room)])
        if self.top >= bottom:
            beside = 0
        self.flow([text(legend.credit, 13, palette.SLATE, Typeface.REGULAR, width=room - beside)])
        self.top = max(self.top, bottom)

    def image(self) -> Image.Image:
        image = Image.new("RGB", (self._width, max(1, self.top)), palette.PAPER)
        for rule in self._rules:
            image.paste(palette.ROAD, (0, rule, self._width, rule + 1))
        for sprite in self._placed:
            sprite.paste(image, 0)
        return palette.in_palette(image)


@lru_cache(maxsize=128)
def _entry(sample: Sprite, meaning: str, room: int) -> Sprite:
    """A sample with its meaning, which runs on to further lines if it is long."""
    room -= sample.box.width + 5
    lines = [caption(line, room) for line in textwrap.wrap(meaning, room // _LETTER)]
    set_left = (line.moved(complex(-line.box.left, 18 * row)) for row, line in enumerate(lines))
    return in_a_row([sample, layered(*set_left)], 5)


def _title_band(width: int, name: str, moment: str) -> Image.Image:
    band = Box(0, 0, width, TITLE_HEIGHT)
    image = Image.new("RGB", band.size, palette.INK)
    left = text(name, 22, palette.WHITE, Typeface.BOLD, width=0.5 * width)
    right = text(moment, 18, palette.WHITE, width=width - left.box.width - 4 * _MARGIN)
    left.paste(image, complex(_MARGIN - left.box.left, band.middle.imag))
    right.paste(image, complex(band.right - _MARGIN - right.box.right, band.middle.imag))
    return palette.in_palette(image)
