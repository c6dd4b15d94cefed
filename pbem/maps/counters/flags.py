"""The markers that a unit carries, as small flags on the edge of its counter."""

from enum import StrEnum
from functools import cache

from engine.view import SeenUnit, View
from pbem.maps.counters import advanced_signs
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Scale
from pbem.maps.drawing.lettering import tag
from pbem.maps.drawing.sprites import Sketch, Sprite, star


class Flag(StrEnum):
    """A marker that a unit can carry. The values are the legend's words."""

    FIRED = "has fired"
    MASKED = "masked"
    DISRUPTED = "disrupted"
    CONTAMINATED = "contaminated"
    JAMMED = "jammed: a third less movement"
    BADLY_JAMMED = "jammed: two thirds less movement"
    EW_READY = "EW asset, ready"
    EW_USED = "EW asset, not available this turn"
    MORE = "more markers: see Stacks"


def flags_of(unit: SeenUnit, view: View) -> tuple[Flag, ...]:
    tracks = view.tracks
    jammer = unit.id in view.scenario.jammers and unit.id not in tracks.ew_lost
    surprise = view.game_turn.surprise
    spent = unit.id in tracks.ew_used or (surprise is not None and surprise.side is unit.side)
    carried = {
        Flag.FIRED: unit.fired,
        Flag.MASKED: unit.masked,
        Flag.DISRUPTED: unit.marks.disrupted,
        Flag.CONTAMINATED: unit.marks.contaminated,
        Flag.JAMMED: unit.marks.jammed == 1,
        Flag.BADLY_JAMMED: unit.marks.jammed > 1,
        Flag.EW_READY: jammer and not spent,
        Flag.EW_USED: jammer and spent,
    }
    return tuple(flag for flag, has in carried.items() if has)


def flag_size(scale: Scale) -> int:
    return round(5 + 0.135 * scale.size)


@cache
def flag_sprite(flag: Flag, scale: Scale) -> Sprite:
    size = flag_size(scale)
    match flag:
        case Flag.FIRED:
            sketch = Sketch.within(0.13 * scale.size)
            burst = star(1.5 + 0.06 * scale.size, 7, 0.55)
            sketch.shape(burst, palette.ORANGE, palette.INK, scale.size / 90)
            return sketch.sprite()
        case Flag.MASKED | Flag.MORE:
            letter = "M" if flag is Flag.MASKED else "+"
            points, tight = scale.type_size(4 + 0.08 * scale.size), bool(scale.least_type)
            return tag(letter, points, palette.WHITE, palette.INK, palette.WHITE, tight=tight)
        case Flag.DISRUPTED:
            return advanced_signs.warning(size)
        case Flag.CONTAMINATED:
            return advanced_signs.chemical(size)
        case Flag.JAMMED | Flag.BADLY_JAMMED:
            return advanced_signs.jamming(size, 1 if flag is Flag.JAMMED else 2)
        case Flag.EW_READY | Flag.EW_USED:
            return advanced_signs.ew_asset(size, ready=flag is Flag.EW_READY)
