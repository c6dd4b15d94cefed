"""The counters in each hex, laid out so that every one can be read."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise, repeat

from engine.forces import MAX_STEPS, UnitType
from engine.hexes import Hex
from engine.phrases import SIDE_LABEL
from engine.view import View
from pbem.maps.counters.counter import (
    Appearance,
    Known,
    appearance_of,
    blank,
    box_for,
    counter,
    counter_box,
    fits_strip,
    flags_shown,
    strip,
)
from pbem.maps.counters.flags import Flag, flag_sprite
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import CLOSE, LEAST_TYPE, WIDE, Box, Scale
from pbem.maps.drawing.lettering import lead_in, tag
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.drawing.unit_colours import PLAIN

_MOST_STRIPS = {CLOSE: 3, WIDE: 2}
"""The most counters that a hex shows as strips. The whole map shows none so."""
_FLAG_SCALE = Scale(110, LEAST_TYPE)
_PER_SPREAD = 6
RANK_BELOW_COMBAT = {
    **dict.fromkeys((UnitType.TOWED, UnitType.SELF_PROPELLED, UnitType.ROCKET), 1),
    UnitType.ENGINEER: 2,
    UnitType.HQ: 3,
}
"""How far each type ranks below the combat units."""


def stacks_of(view: View, hexes: Container[Hex]) -> dict[Hex, list[Appearance]]:
    """The counters in each of these hexes that has any, from the top of the stack."""
    stacks: dict[Hex, list[Appearance]] = {}
    for unit in view.units:
        if unit.hex and unit.hex in hexes:
            stacks.setdefault(unit.hex, []).append(appearance_of(unit, view))
    return stacks


def chief(stack: Sequence[Appearance]) -> Appearance:
    """The counter that stands for a pile: its strongest combat unit, as far as the viewer knows."""

    def rank(shown: Appearance) -> tuple[bool, int, int]:
        steps = MAX_STEPS if shown.known is Known.NOTHING else shown.steps
        return not steps, RANK_BELOW_COMBAT.get(shown.type, 0), -steps

    return min(stack, key=rank)


def draw_stacks(canvas: Canvas, view: View) -> list[Sprite]:
    """Draw the counters, and return the stacks that are too big for their hexes, spread out."""
    spreads = []
    scale = canvas.scale
    for hex_, stack in stacks_of(view, canvas.hexes).items():
        boxes = _strip_boxes(len(stack), scale)
        piled = len(stack) > 1 and not (
            len(stack) <= _MOST_STRIPS.get(scale, 1)
            and all(map(fits_strip, stack, repeat(scale), boxes))
        )
        if piled:
            sprite, boxes = _pile(tuple(stack), scale), []
            canvas.add_to_foot(hex_, _buried(len(stack) - 1, scale))
        elif len(stack) == 1:
            boxes = [box_for(stack[0], scale)]
            sprite = counter(stack[0], scale, boxes[0])
        else:
            sprite = layered(*map(strip, stack, repeat(scale), boxes))
        cut = any(Flag.MORE in flags for flags in map(flags_shown, stack, repeat(scale), boxes))
        if (piled or cut) and canvas.shows(hex_):
            spreads += _spread(hex_, tuple(stack), scale)
        if cut:
            canvas.explain([hex_], Flag.MORE, flag_sprite(Flag.MORE, _FLAG_SCALE))
        canvas.put_on_top(sprite, canvas.hexes[hex_])
        canvas.highlight([hex_])
        for shown in stack:
            if shown.type is UnitType.HQ and scale.least_type and (scale == WIDE or stack[1:]):
                canvas.explain(
                    [hex_], "HQ", symbol(shown.type, 26, 19, palette.WHITE, least_type=LEAST_TYPE)
                )
            for meaning, sample in _explained(shown).items():
                canvas.explain([hex_], meaning, sample)
    return spreads


def _strip_boxes(count: int, scale: Scale) -> list[Box]:
    box = counter_box(scale, 0.48 if scale == WIDE else 0.46)
    rules = [box.top + (box.height - 1) * index // count for index in range(count + 1)]
    return [Box(box.left, top, box.right, bottom + 1) for top, bottom in pairwise(rules)]


@lru_cache(maxsize=128)
def _pile(stack: tuple[Appearance, ...], scale: Scale) -> Sprite:
    """The chief counter, and the edges of two more."""
    stack = tuple(sorted(stack, key=chief(stack).__ne__))
    box = box_for(stack[0], scale)
    shift = round(0.05 * scale.size)
    edges = [
        blank(shown.colours, scale, box, used=shown.used).moved((depth - 1) * shift)
        for depth, shown in enumerate(stack[:3])
    ]
    top = counter(stack[0], scale, box).moved(-shift)
    return layered(*reversed(edges), top)


def _buried(count: int, scale: Scale) -> Sprite:
    size, tight = scale.type_size(11), bool(scale.least_type)
    return tag(f"+{count}", size, palette.INK, palette.WHITE, palette.INK, tight=tight)


@lru_cache(maxsize=64)
def _spread(hex_: Hex, stack: tuple[Appearance, ...], scale: Scale) -> list[Sprite]:
    scale = CLOSE if scale == CLOSE else WIDE
    counters = [counter(shown, scale, box_for(shown, scale)) for shown in stack]
    heading = lead_in(f"{hex_}")
    return [
        in_a_row([heading, *counters[first : first + _PER_SPREAD]], 4)
        for first in range(0, len(counters), _PER_SPREAD)
    ]


@cache
def _used_sample() -> Sprite:
    box = Box(0, 0, 24, 24)
    return in_a_row((blank(each, WIDE, box, used=True) for each in PLAIN.values()), 2)


@lru_cache(maxsize=256)
def _explained(shown: Appearance) -> dict[str, Sprite]:
    """The legend's entries for what this counter shows."""
    side = shown.colours.side
    plain = Appearance(PLAIN[side], "id", UnitType.ARMOR, "", Known.STEPS, 3)
    key = {f"{SIDE_LABEL[side]}, 3 steps": strip(plain, WIDE, Box(0, 0, 44, 24))}
    if shown.used:
        key["used"] = _used_sample()
    key.update({flag: flag_sprite(flag, _FLAG_SCALE) for flag in shown.flags})
    if shown.type is UnitType.ENGINEER:
        key["engineers"] = symbol(shown.type, 28, 19, palette.WHITE)
    if shown.airmobile:
        key["airmobile: a V at the top"] = symbol(
            UnitType.INFANTRY, 28, 19, palette.WHITE, airmobile=True
        )
    meanings = {
        Known.DUMMY: "your dummy",
        Known.LAST_SEEN: "steps when last seen",
        Known.SEEN_DUMMY: "a dummy when last seen",
        Known.NOTHING: "steps unknown",
    }
    if shown.known in meanings:
        sample = replace(plain, known=shown.known).strength
        key[meanings[shown.known]] = lead_in(sample)
    return key
