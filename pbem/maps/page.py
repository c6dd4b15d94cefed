"""The finished picture: the title above the map, and the legend and credit below it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from io import BytesIO

from PIL import Image

from engine.view import Overview, Phase, View
from pbem.maps import palette
from pbem.maps.geometry import Box
from pbem.maps.lettering import Face, text
from pbem.maps.liveries import SIDE_NAMES
from pbem.maps.sprites import Sprite, in_a_row

_MARGIN = 16
_TITLE_HEIGHT = 52
_GAP = 18


def title(view: View, subject: str = "") -> tuple[str, str]:
    """The left and right ends of the title line."""
    turn = view.game_turn
    hour = f"day {turn.day}, {turn.time}" + (", night" if turn.night else "")
    when = {Phase.SETUP: "Set-up", Phase.OVER: "Game over"}.get(
        view.tracks.phase, f"Turn {view.tracks.turn} of {len(view.scenario.turns)}, {hour}"
    )
    parts = (subject, when, _whose(view))
    return view.scenario.title, " · ".join(filter(None, parts))


def _whose(view: View) -> str:
    if isinstance(view, Overview):
        return "Both sides revealed" if view.secrets else "Observer's view"
    return f"{SIDE_NAMES[view.side]} view"


def entries(key: Mapping[str, Sprite], width: int) -> list[Sprite]:
    """The tallest samples first, which are the counters, so that the rows pack closely."""
    tallest_first = sorted(key.items(), key=lambda item: -item[1].box.height)
    return [_entry(sample, meaning, width) for meaning, sample in tallest_first]


@lru_cache(maxsize=256)
def _entry(sample: Sprite, meaning: str, page_width: int) -> Sprite:
    return in_a_row([sample, text(meaning, 18, face=Face.REGULAR, width=page_width - 260)], 6)


def compose(
    map_: Image.Image,
    heading: tuple[str, str],
    details: Sequence[Sequence[Sprite]],
    key: Sequence[Sprite],
    terrain: Sprite,
    inset: Sprite | None,
    credit: str,
) -> bytes:
    """A PNG. Each group of `details` runs the full width; the legend leaves room for the inset."""
    width = map_.width
    placed: list[Sprite] = []
    top = _TITLE_HEIGHT + map_.height + 12
    rules = [top - 12]
    for group in filter(None, details):
        top = _flow(group, placed, top, width - _MARGIN) + 4
        rules.append(top)
        top += 10
    right, bottom = width - _MARGIN, top
    if inset:
        right -= inset.box.width + _MARGIN
        placed.append(inset.moved(complex(right + _MARGIN, top)))
        bottom += inset.box.height + 6
    bottom = max(bottom, _flow([terrain], placed, _flow(key, placed, top, right) + 2, right))
    line = text(credit, 16, palette.SLATE, Face.REGULAR, width=width - 2 * _MARGIN)
    placed.append(line.moved(complex(_MARGIN - line.box.left, bottom + 12)))

    page = Image.new("RGB", (width, bottom + 32), palette.PAPER)
    _write_title(page, *heading)
    page.paste(map_, (0, _TITLE_HEIGHT))
    for rule in rules:
        page.paste(palette.ROAD, (0, rule, width, rule + 1))
    for sprite in placed:
        sprite.paste(page, 0)
    return _png(page)


def _flow(sprites: Iterable[Sprite], placed: list[Sprite], top: int, right: int) -> int:
    """Set these like words in a paragraph. Returns where the next paragraph starts."""
    rows: list[list[Sprite]] = []
    left = right
    for sprite in sprites:
        if left + sprite.box.width > right:
            rows.append([])
            left = _MARGIN
        rows[-1].append(sprite.moved(complex(left - sprite.box.left, -sprite.box.middle.imag)))
        left += sprite.box.width + _GAP
    for row in rows:
        height = max(sprite.box.height for sprite in row)
        placed += [sprite.moved((top + height / 2) * 1j) for sprite in row]
        top += height + 6
    return top


def _write_title(page: Image.Image, name: str, moment: str) -> None:
    band = Box(0, 0, page.width, _TITLE_HEIGHT)
    page.paste(palette.INK, band)
    left = text(name, 27, palette.WHITE, Face.BOLD, width=0.4 * band.width)
    right = text(moment, 23, palette.WHITE, width=band.width - left.box.width - 3 * _MARGIN)
    left.paste(page, complex(_MARGIN - left.box.left, band.middle.imag))
    right.paste(page, complex(band.right - _MARGIN - right.box.right, band.middle.imag))


def _png(page: Image.Image) -> bytes:
    file = BytesIO()
    palette.in_palette(page).save(file, "PNG")
    return file.getvalue()
