"""Where a unit can go."""

from functools import cache

from engine.briefing import Reach
from engine.decisions import Activity
from engine.hexes import Hex
from pbem.maps import palette
from pbem.maps.canvas import SAMPLE_HEX, Canvas
from pbem.maps.geometry import Scale, border
from pbem.maps.lettering import tag
from pbem.maps.markers import ring_hexes
from pbem.maps.outlines import grey_outside, hex_ring, rule_hexsides
from pbem.maps.sprites import Sprite, in_a_row
from pbem.maps.tokens import tokens

_SAMPLE_SCALE = Scale(80)
_PIPS = {
    Activity.MARCH: ("M", "by march", palette.NAVY, palette.WHITE),
    Activity.HASTY: ("H", "by hasty attack", palette.INK, palette.YELLOW),
    Activity.ASSAULT: ("A", "by assault", palette.WHITE, palette.VIOLET),
}
"""The letter, its meaning, and the colours of letter and ground."""


def reached(reach: Reach) -> set[Hex]:
    """Every hex that the unit can reach, and its own."""
    return {*home(reach), *(hex_ for hexes in reach.hexes.values() for hex_ in hexes)}


def draw_reach(canvas: Canvas, reach: Reach) -> None:
    """Whatever is out of reach is grey."""
    hexes = reached(reach)
    grey_outside(canvas, hexes)
    rule_hexsides(canvas, border(hexes), palette.NAVY, 0.055)
    ring_hexes(canvas, home(reach), palette.VIOLET, f"{reach.unit} is here")
    _letter_hexes(canvas, reach)


def _letter_hexes(canvas: Canvas, reach: Reach) -> None:
    """In each hex, a letter for each mission that can end there; below any counter or token.

    Most hexes can be reached by a march alone, and those are left bare.
    """
    scale = canvas.scale
    occupied = {*(unit.hex for unit in reach.view.units), *tokens(reach.view, ())}
    ends = {activity: set(reach.hexes.get(activity, ())) for activity in _PIPS}
    for hex_ in sorted(reached(reach) & canvas.hexes.keys()):
        activities = tuple(activity for activity in _PIPS if hex_ in ends[activity])
        if activities and activities != (Activity.MARCH,):
            sprite = _pips(scale, activities, small=hex_ in occupied)
            if hex_ in occupied:
                canvas.add_to_foot(hex_, sprite)
            else:
                canvas.put_on_top(sprite, canvas.hexes[hex_] + 0.02j * scale.size)
    for activity, (_, meaning, _, _) in _PIPS.items():
        words = meaning if ends[activity] else f"{meaning}: nowhere"
        canvas.key[words] = _pips(_SAMPLE_SCALE, (activity,), small=False)
    if ends[Activity.MARCH]:
        canvas.key["in colour, with no letter: by march only"] = hex_ring(SAMPLE_HEX, palette.NAVY)


def home(reach: Reach) -> tuple[Hex, ...]:
    """Empty for a reinforcement."""
    return tuple(unit.hex for unit in reach.view.units if unit.id == reach.unit and unit.hex)


@cache
def _pips(scale: Scale, activities: tuple[Activity, ...], *, small: bool) -> Sprite:
    size = (0.12 if small else 0.2) * scale.size
    pips = (_PIPS[activity] for activity in activities)
    row = [tag(letter, size, colour, ground, palette.INK) for letter, _, colour, ground in pips]
    return in_a_row(row, -1).centred()
