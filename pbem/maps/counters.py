"""One unit's counter: whole, or as a strip when it shares its hex."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from engine.forces import Forces, Side, UnitType
from engine.view import SeenUnit
from pbem.maps import palette
from pbem.maps.geometry import Box, Scale
from pbem.maps.lettering import Face, tag, text
from pbem.maps.liveries import Livery, livery
from pbem.maps.numbers import number_box
from pbem.maps.sprites import Sketch, Sprite, layered, star
from pbem.maps.symbols import printed_values, symbol

_VALUES_FROM = 100
"""The least size of hex at which there is room for the printed values."""


class Known(Enum):
    STEPS = auto()
    DUMMY = auto()
    LAST_SEEN = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Print:
    """All that a counter shows."""

    livery: Livery
    id: str
    type: UnitType
    values: str
    known: Known
    steps: int
    used: bool = False
    fired: bool = False
    masked: bool = False

    @property
    def strength(self) -> str:
        return {
            Known.STEPS: f"{self.steps}",
            Known.DUMMY: "D",
            Known.LAST_SEEN: f"({self.steps})",
            Known.NOTHING: "?",
        }[self.known]


def print_of(unit: SeenUnit, forces: Forces) -> Print:
    if unit.steps is not None:
        known, steps = Known.STEPS if unit.steps else Known.DUMMY, unit.steps
    elif unit.last_seen:
        known, steps = Known.LAST_SEEN, unit.last_seen.steps
    else:
        known, steps = Known.NOTHING, 0
    kind = unit.counter.kind
    colours = livery(unit.counter.formation, forces)
    values = printed_values(kind)
    return Print(
        colours, unit.id, kind.type, values, known, steps, unit.used, unit.fired, unit.masked
    )


@cache
def counter_box(scale: Scale, half_width: float = 0.375) -> Box:
    """About the centre of its hex: below the hex's number, and above those of the next row."""
    strip = number_box(scale)
    half = round(half_width * scale.size)
    return Box(-half, strip.bottom, half, strip.top + scale.pitch - 1)


@lru_cache(maxsize=512)
def counter(shown: Print, scale: Scale, box: Box) -> Sprite:
    """The id across the top; below it the symbol and, to the right, the steps."""
    colour = shown.livery.type_colour
    width, height = box.size

    def at(across: float, down: float) -> complex:
        return box.origin + complex(across * width, down * height)

    detailed = scale.size >= _VALUES_FROM
    frame = round(0.5 * width), round((0.37 if detailed else 0.44) * height)
    corner = at(0.08, 0.36 if detailed else 0.44)
    name = text(shown.id, (0.29 if detailed else 0.34) * height, colour, width=0.92 * width)
    strength = text(shown.strength, 0.53 * height, colour, Face.BOLD, width=0.37 * width)
    parts = [
        blank(shown, scale, box),
        name.moved(at(0.5, 0.18 if detailed else 0.22)),
        symbol(shown.type, *frame, shown.livery.symbol).moved(corner),
        strength.moved(at(0.78, 0.63 if detailed else 0.66)),
    ]
    if detailed:
        parts.append(text(shown.values, 0.2 * height, colour).moved(at(0.33, 0.85)))
    return layered(*parts, *_flags(shown, scale, at(0.07, 0.45), at(0.98, 0.36)))


@lru_cache(maxsize=512)
def strip(shown: Print, scale: Scale, box: Box) -> Sprite:
    """The symbol, the id and, on a white field of their own, the steps."""
    line = min(box.height - 2, 0.25 * scale.size)
    west = complex(box.left, box.middle.imag)
    frame = symbol(shown.type, round(0.23 * box.width), round(0.7 * line), shown.livery.symbol)
    cell = (0.25 if shown.known is Known.LAST_SEEN else 0.17) * box.width
    face = box.grown(-_edge(scale))
    field = face._replace(left=round(face.right - cell))
    sketch = Sketch(field)
    sketch.block(field, palette.WHITE, 0.03 * scale.size)
    room = 0.69 * box.width - cell
    name = text(shown.id, 0.74 * line, shown.livery.type_colour, width=room)
    return layered(
        blank(shown, scale, box),
        frame.centred().moved(west + 0.145 * box.width),
        name.moved(west + 0.275 * box.width + room / 2),
        sketch.sprite(),
        text(shown.strength, line, face=Face.BOLD, width=cell).moved(field.middle),
        *_flags(shown, scale, west + 0.02 * scale.size, west + box.width + 0.06 * scale.size),
    )


def blank(shown: Print, scale: Scale, box: Box) -> Sprite:
    """The cardboard. A used counter is grey but for one corner."""
    edge = _edge(scale)
    radius = 0.07 * scale.size if shown.livery.side is Side.NATO else 0
    face = box.grown(-edge)
    sketch = Sketch(box)
    sketch.block(box, palette.INK, radius)
    ground = shown.livery.used_face if shown.used else shown.livery.face
    sketch.block(face, ground, max(0, radius - edge))
    if shown.used:
        foot = Box(face.left, face.bottom - round(0.035 * scale.size), face.right, face.bottom)
        sketch.block(foot, shown.livery.face, max(0, radius - edge))
    return sketch.sprite()


def _edge(scale: Scale) -> int:
    return max(1, scale.size // 60)


def _flags(shown: Print, scale: Scale, west: complex, east: complex) -> list[Sprite]:
    flags = []
    if shown.fired:
        flags.append(fired_flag(scale).moved(west))
    if shown.masked:
        flags.append(masked_flag(scale).moved(east))
    return flags


@cache
def fired_flag(scale: Scale) -> Sprite:
    sketch = Sketch.within(0.13 * scale.size)
    sketch.shape(
        star(1.5 + 0.06 * scale.size, 7, 0.55), palette.ORANGE, palette.INK, scale.size / 90
    )
    return sketch.sprite()


def masked_flag(scale: Scale) -> Sprite:
    return tag("M", 4 + 0.08 * scale.size, palette.WHITE, palette.INK, palette.WHITE)
