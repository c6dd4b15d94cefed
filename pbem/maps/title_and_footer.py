"""Finishes a picture, with the title above the map and the legend and credit below it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO

from PIL import Image

from engine.phrases import SIDE_LABEL
from engine.public_state import Phase
from engine.view import Overview, View
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import LEAST_TYPE, Box
from pbem.maps.drawing.lettering import Typeface, caption, clipped, lead_in, length, text
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered

_MARGIN = 12
TITLE_HEIGHT = 38
_GAP = 14
_LINE = 23
_COMPRESSION = 4
"""The level of zlib. It takes half the time of the usual one, for a tenth more bytes."""


@dataclass(frozen=True)
class Legend:
    key: Mapping[str, Sprite]
    """Each meaning, with its sample."""
    inset: Sprite | None
    credit: str


def title(view: View, *names: str) -> tuple[str, str]:
    """The left and right ends of the title line. With no `names`, it has the scenario's."""
    night = ", night" if view.game_turn.night else ""
    when = {Phase.SETUP: "Set-up", Phase.OVER: "Game over"}.get(
        view.tracks.phase, f"Turn {view.tracks.turn} of {len(view.scenario.turns)}{night}"
    )
    return " · ".join(filter(None, names)) or view.scenario.title, f"{when} · {_whose(view)}"


def _whose(view: View) -> str:
    if isinstance(view, Overview):
        return "Both sides revealed" if view.secrets else "Observer's view"
    return f"{SIDE_LABEL[view.side]} view"


def compose(
    map_: Image.Image,
    heading: tuple[str, str],
    details: Mapping[str, Sequence[Sprite]],
    legend: Legend,
) -> bytes:
    """Make the finished PNG. `details` are lists to print under the map, by their headings."""
    width = map_.width
    foot = _Footer(width)
    for words, items in details.items():
        if items:
            foot.rule()
            foot.flow([lead_in(words), *items])
    foot.rule()
    foot.explain(legend)
    page = palette.blank((width, TITLE_HEIGHT + map_.height + foot.top))
    page.paste(_title_band(width, *heading))
    page.paste(map_, (0, TITLE_HEIGHT))
    page.paste(foot.image(), (0, TITLE_HEIGHT + map_.height))
    file = BytesIO()
    page.save(file, "PNG", compress_level=_COMPRESSION)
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
        if legend.credit:
            self.flow([_paragraph(legend.credit, room - (beside if self.top < bottom else 0))])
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
    return in_a_row([sample, _paragraph(meaning, room - sample.box.width - 5)], 5)


@lru_cache(maxsize=128)
def _paragraph(words: str, room: int) -> Sprite:
    lines = map(caption, _lines(words, room))
    return layered(*(it.moved(complex(-it.box.left, _LINE * row)) for row, it in enumerate(lines)))


def _lines(words: str, room: int) -> Iterator[str]:
    line = ""
    for word in words.split():
        if line and length(f"{line} {word}", LEAST_TYPE, Typeface.REGULAR) > room:
            yield line
            line = ""
        line = f"{line} {word}".strip()
    yield line


@lru_cache(maxsize=32)
def _title_band(width: int, name: str, moment: str) -> Image.Image:
    band = Box(0, 0, width, TITLE_HEIGHT)
    image = Image.new("RGB", band.size, palette.INK)
    right = text(moment, LEAST_TYPE, palette.WHITE)
    name = clipped(name, 22, Typeface.BOLD, width - right.box.width - 3 * _MARGIN)
    left = text(name, 22, palette.WHITE, Typeface.BOLD)
    left.paste(image, complex(_MARGIN - left.box.left, band.middle.imag))
    right.paste(image, complex(band.right - _MARGIN - right.box.right, band.middle.imag))
    return palette.in_palette(image)
