"""The counters in each hex, laid out so that every one can be read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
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
    counter,
    counter_box,
    flags_shown,
    strip,
)
from pbem.maps.counters.flags import Flag, flag_sprite
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.framing import CLOSEST, Frame
from pbem.maps.drawing.geometry import Box, Scale
from pbem.maps.drawing.lettering import Typeface, tag, text
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.drawing.unit_colours import PLAIN

_MOST_STRIPS = 3
"""The most counters that a close-up's hex shows as strips. Smaller scales show none so."""
_LEAST_SPREAD = Scale(62)
_SAMPLE_SCALE = Scale(46)
_FLAG_SCALE = Scale(110)
_PER_SPREAD = 7
RANK_BELOW_COMBAT = {
    **dict.fromkeys((UnitType.TOWED, UnitType.SELF_PROPELLED, UnitType.ROCKET), 1),
    UnitType.ENGINEER: 2,
    UnitType.HQ: 3,
}
"""How far each type ranks below the combat units."""


def stacks_of(view: View) -> dict[Hex, list[Appearance]]:
    """The counters in each hex, from the top of the stack."""
    stacks: dict[Hex, list[Appearance]] = {}
    for unit in view.units:
        if unit.hex is not None:
            stacks.setdefault(unit.hex, []).append(appearance_of(unit, view))
    return stacks


def chief(stack: Sequence[Appearance]) -> Appearance:
    """The counter that stands for a pile: its strongest combat unit, as far as the viewer knows."""

    def rank(shown: Appearance) -> tuple[bool, int, int]:
        steps = MAX_STEPS if shown.known is Known.NOTHING else shown.steps
        return not steps, RANK_BELOW_COMBAT.get(shown.type, 0), -steps

    return min(stack, key=rank)


def draw_stacks(canvas: Canvas, view: View, close_ups: Sequence[Frame] = ()) -> list[Sprite]:
    """Draw the counters, and return the stacks that are too big for their hexes, spread out.

    Those are printed under the map, unless they can be read in one of `close_ups`.
    """
    spreads = []
    scale = canvas.scale
    for hex_, stack in stacks_of(view).items():
        if hex_ not in canvas.hexes:
            continue
        piled = len(stack) > (_MOST_STRIPS if scale == CLOSEST else 1)
        if piled:
            sprite, boxes = _pile(stack, scale), []
            canvas.add_to_foot(hex_, _buried(len(stack) - 1, scale))
        elif len(stack) == 1:
            boxes = [counter_box(scale)]
            sprite = counter(stack[0], scale, boxes[0])
        else:
            boxes = _strip_boxes(len(stack), scale)
            sprite = layered(*map(strip, stack, repeat(scale), boxes))
        cut = any(Flag.MORE in flags for flags in map(flags_shown, stack, repeat(scale), boxes))
        if (piled or cut) and canvas.shows(hex_) and not any(f.shows([hex_]) for f in close_ups):
            spreads += _spread(hex_, stack, scale)
        if cut:
            canvas.explain([hex_], Flag.MORE, flag_sprite(Flag.MORE, _FLAG_SCALE))
        canvas.put_on_top(sprite, canvas.hexes[hex_])
        canvas.highlight([hex_])
        for shown in stack:
            for meaning, sample in _explained(shown).items():
                canvas.explain([hex_], meaning, sample)
    return spreads


def _strip_boxes(count: int, scale: Scale) -> list[Box]:
    box = counter_box(scale, 0.45)
    rules = [box.top + (box.height - 1) * index // count for index in range(count + 1)]
    return [Box(box.left, top, box.right, bottom + 1) for top, bottom in pairwise(rules)]


def _pile(stack: list[Appearance], scale: Scale) -> Sprite:
    """The chief counter, and the edges of two more."""
    stack = sorted(stack, key=chief(stack).__ne__)
    box = counter_box(scale)
    shift = round(0.05 * scale.size)
    edges = [
        blank(shown.colours, scale, box, used=shown.used).moved((depth - 1) * shift)
        for depth, shown in enumerate(stack[:3])
    ]
    top = counter(stack[0], scale, box).moved(-shift)
    return layered(*reversed(edges), top)


def _buried(count: int, scale: Scale) -> Sprite:
    return tag(f"+{count}", max(11, 0.17 * scale.size), palette.INK, palette.WHITE, palette.INK)


def _spread(hex_: Hex, stack: list[Appearance], scale: Scale) -> list[Sprite]:
    scale = max(scale, _LEAST_SPREAD, key=lambda each: each.size)
    counters = [counter(shown, scale, counter_box(scale)) for shown in stack]
    heading = text(f"{hex_}", 18, face=Typeface.BOLD)
    return [
        in_a_row([heading, *counters[first : first + _PER_SPREAD]], 4)
        for first in range(0, len(counters), _PER_SPREAD)
    ]


@cache
def _used_sample() -> Sprite:
    box = counter_box(_SAMPLE_SCALE, 0.25)
    return in_a_row((blank(each, _SAMPLE_SCALE, box, used=True) for each in PLAIN.values()), 2)


def _explained(shown: Appearance) -> dict[str, Sprite]:
    """The legend's entries for what this counter shows."""
    side = shown.colours.side
    plain = Appearance(PLAIN[side], "id", UnitType.ARMOR, "", Known.STEPS, 3)
    box = counter_box(_SAMPLE_SCALE)
    key = {f"{SIDE_LABEL[side]}, 3 steps": counter(plain, _SAMPLE_SCALE, box)}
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
        key[meanings[shown.known]] = text(sample, 20, face=Typeface.BOLD)
    return key
