"""One unit's counter: whole, or as a strip when it shares its hex."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from engine.forces import Side, UnitType
from engine.view import SeenUnit, View
from pbem.maps.counters.flags import Flag, flag_size, flag_sprite, flags_of
from pbem.maps.counters.symbols import printed_values, symbol
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box, Point, Scale
from pbem.maps.drawing.hex_numbers import number_box
from pbem.maps.drawing.lettering import NARROWEST, Typeface, length, narrowed
from pbem.maps.drawing.sprites import Sketch, Sprite, layered
from pbem.maps.drawing.unit_colours import UnitColours, colours_of

_VALUES_FROM = 100
"""The least size of hex at which there is room for the printed values."""


class Known(Enum):
    """What the viewer knows of a unit's steps."""

    STEPS = auto()
    DUMMY = auto()
    LAST_SEEN = auto()
    SEEN_DUMMY = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Appearance:
    """All that a counter shows."""

    colours: UnitColours
    id: str
    type: UnitType
    values: str
    known: Known
    steps: int
    used: bool = False
    flags: tuple[Flag, ...] = ()
    airmobile: bool = False

    @property
    def strength(self) -> str:
        return {
            Known.STEPS: f"{self.steps}",
            Known.DUMMY: "D",
            Known.LAST_SEEN: f"({self.steps})",
            Known.SEEN_DUMMY: "(D)",
            Known.NOTHING: "?",
        }[self.known]


def appearance_of(unit: SeenUnit, view: View) -> Appearance:
    if unit.known_steps is not None:
        known, steps = Known.STEPS if unit.known_steps else Known.DUMMY, unit.known_steps
    elif unit.last_seen:
        steps = unit.last_seen.steps
        known = Known.LAST_SEEN if steps else Known.SEEN_DUMMY
    else:
        known, steps = Known.NOTHING, 0
    kind = unit.counter.kind
    colours = colours_of(unit.counter.formation, view.scenario.forces)
    values = printed_values(kind)
    return Appearance(
        colours,
        unit.id,
        kind.type,
        values,
        known,
        steps,
        unit.used,
        flags_of(unit, view),
        kind.airmobile,
    )


@cache
def counter_box(scale: Scale, half_width: float = 0.375) -> Box:
    """A counter's box about its hex's centre: below the number, and above the next row's."""
    strip = number_box(scale)
    half = round(half_width * scale.size)
    return Box(-half, strip.bottom, half, strip.top + scale.pitch - 1)


def box_for(shown: Appearance, scale: Scale) -> Box:
    """The box of a whole counter, which is wider than usual if its id needs that."""
    needed = (NARROWEST * length(shown.id, scale.least_type or 1) / 0.92) / scale.size / 2
    return counter_box(scale, min(0.48, max(0.375, round(needed, 2))))


@lru_cache(maxsize=512)
def counter(shown: Appearance, scale: Scale, box: Box) -> Sprite:
    """Draw a whole counter: the id on top, and below it the symbol and the steps."""
    colour = shown.colours.type_colour
    width, height = box.size

    def at(across: float, down: float) -> complex:
        return box.origin + complex(across * width, down * height)

    detailed, least = scale.size >= _VALUES_FROM, scale.least_type
    size = scale.type_size((0.3 if detailed else 0.36) * height)
    cramped = size > 0.4 * height
    frame = round(0.5 * width), round((0.37 if detailed else 0.4 if cramped else 0.44) * height)
    corner = at(0.08, 0.36 if detailed else 0.53 if cramped else 0.44)
    room = (0.92 if cramped else 0.88) * width
    name = narrowed(shown.id, size, colour, Typeface.SEMIBOLD, room, least)
    strength = narrowed(shown.strength, 0.53 * height, colour, Typeface.BOLD, 0.35 * width, least)
    sign = symbol(
        shown.type, *frame, shown.colours.symbol, airmobile=shown.airmobile, least_type=least
    )
    parts = [
        blank(shown.colours, scale, box, used=shown.used, heading=min(0.46, size / height)),
        name.moved(at(0.5, 0.18 if detailed else 0.25 if cramped else 0.22)),
        sign.moved(corner),
        strength.moved(at(0.78, 0.63 if detailed else 0.72 if cramped else 0.66)),
    ]
    if detailed:
        values = narrowed(shown.values, 0.2 * height, colour, Typeface.REGULAR, 0.6 * width, least)
        parts.append(_clear_of_stripes(values.moved(at(0.35, 0.86)), shown))
    west = at(0, 0.45)
    east = box.right + 0.32 * flag_size(scale)
    return layered(*parts, *_flags(flags_shown(shown, scale, box), scale, box, west, east))


def fits_strip(shown: Appearance, scale: Scale, box: Box) -> bool:
    """Whether a counter's id could be read in a strip of this size."""
    return _id_room(shown, scale, box) >= 0.7 * length(shown.id, scale.least_type)


def _steps_cell(shown: Appearance, scale: Scale) -> int:
    return round((0.9 if "(" in shown.strength else 0.6) * scale.least_type + scale.size / 50)


def _id_room(shown: Appearance, scale: Scale, box: Box) -> int:
    return box.width - _steps_cell(shown, scale) - 2 * _edge(scale) - 2


@lru_cache(maxsize=256)
def strip(shown: Appearance, scale: Scale, box: Box) -> Sprite:
    """Draw a counter as a strip: the symbol if there is room, the id, and the steps on white."""
    line, least = min(box.height - 2, 0.25 * scale.size), scale.least_type
    west = complex(box.left, box.middle.imag)
    face = box.grown(-_edge(scale))
    field = face._replace(left=face.right - _steps_cell(shown, scale))
    sketch = Sketch(field)
    sketch.block(field, palette.WHITE, 0.03 * scale.size)
    parts = [blank(shown.colours, scale, box, used=shown.used), sketch.sprite()]
    room, frame = _id_room(shown, scale, box), round(0.22 * scale.size)
    if room - frame - 2 >= max(NARROWEST * length(shown.id, least), 2 * least):
        room -= frame + 2
        sign = symbol(
            shown.type,
            frame,
            round(0.7 * line),
            shown.colours.symbol,
            airmobile=shown.airmobile,
            least_type=least,
        )
        parts.append(sign.centred().moved(west + _edge(scale) + 2 + frame / 2))
    name = narrowed(shown.id, 0.8 * line, shown.colours.type_colour, Typeface.SEMIBOLD, room, least)
    name = name.moved(complex(field.left - 1 - room / 2, box.middle.imag - 1))
    steps = narrowed(shown.strength, line, palette.INK, Typeface.BOLD, field.width - 1, least)
    overhang = 0.25 * flag_size(scale)
    return layered(
        *parts,
        _clear_of_stripes(name, shown, face),
        steps.moved(field.middle),
        *_flags(flags_shown(shown, scale, box), scale, box, west - overhang, box.right + overhang),
    )


def _clear_of_stripes(words: Sprite, shown: Appearance, face: Box | None = None) -> Sprite:
    """The words, on a plain ground if the counter is striped. Some stripes show above and below."""
    if not shown.used:
        return words
    box = words.box.grown(1)
    if face:
        box = box._replace(top=max(box.top, face.top + 3), bottom=min(box.bottom, face.bottom - 3))
    plate = Sketch(box)
    plate.block(plate.box, shown.colours.face)
    return layered(plate.sprite(), words)


def blank(
    colours: UnitColours, scale: Scale, box: Box, *, used: bool, heading: float = 0
) -> Sprite:
    """Draw an empty counter. A used one is striped, except for the top `heading` share of it."""
    return _card(UnitColours(colours.side, colours.face), scale, box, used, heading)


@lru_cache(maxsize=256)
def _card(colours: UnitColours, scale: Scale, box: Box, used: bool, heading: float) -> Sprite:
    edge = _edge(scale)
    nato = colours.side is Side.NATO
    radius = 0.08 * scale.size if nato else 0
    card, face = Sketch(box), Sketch(box)
    card.block(box, palette.NAVY if nato else palette.INK, radius)
    face.block(box.grown(-edge), colours.face, max(0, radius - edge))
    if used:
        inside = face.image.getchannel("A")
        step = round(4 + 0.11 * scale.size)
        for across in range(box.left - box.height, box.right + step, step):
            foot = complex(across, box.bottom)
            face.line([foot, foot + box.height * (1 - 1j)], 0.3 * step, colours.used_face)
        face.block(box._replace(bottom=box.top + 1 + round(heading * box.height)), colours.face)
        face.image.putalpha(inside)
    card.image.alpha_composite(face.image)
    return card.sprite()


def _edge(scale: Scale) -> int:
    return max(1, scale.size // 50)


def flags_shown(shown: Appearance, scale: Scale, box: Box) -> tuple[Flag, ...]:
    """The flags that there is room for: one on the west edge, and a column on the east."""
    room = 1 + _column(scale, box)
    return shown.flags if len(shown.flags) <= room else (*shown.flags[: room - 1], Flag.MORE)


def _column(scale: Scale, box: Box) -> int:
    return max(1, round(box.height / flag_size(scale)))


def _flags(
    flags: tuple[Flag, ...], scale: Scale, box: Box, west: Point, east: float
) -> list[Sprite]:
    """Place the flags. The west edge takes a Fired marker, or one that the east cannot hold."""
    sprites = [flag_sprite(flag, scale) for flag in flags]
    placed = []
    if Flag.FIRED in flags or len(flags) > _column(scale, box):
        placed.append(sprites.pop(0).moved(west))
    pitch = box.height / _column(scale, box)
    for index, sprite in enumerate(sprites):
        placed.append(sprite.moved(complex(east, box.top + (index + 0.5) * pitch)))
    return [_between(sprite, box.top, box.bottom) for sprite in placed]


def _between(sprite: Sprite, top: int, bottom: int) -> Sprite:
    """Nudge a sprite clear of the hex numbers above and below."""
    return sprite.moved((max(0, top - sprite.box.top) - max(0, sprite.box.bottom - bottom)) * 1j)
