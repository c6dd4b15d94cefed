"""Fights: who fired on which hex, and the numbers that the report gives them."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from engine.decisions import FireKind
from engine.events import Event, Fired
from engine.hexes import Hex, Hexside, adjacent, hexside
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, Canvas
from pbem.maps.drawing.geometry import Box, Point, Scale, unit
from pbem.maps.drawing.lettering import caption
from pbem.maps.drawing.sprites import Sketch, Sprite, arrowhead, in_a_row, layered
from pbem.maps.hotspots import Fight, chief_fires, struck
from pbem.maps.layers.labels import badge_of, fits_in_hex, join, pin
from pbem.maps.layers.markers import ring_hexes

_PER_BADGE = 3


def draw_targets(canvas: Canvas, fights: Sequence[Fight]) -> None:
    """A ring round the target of each attack, and the flight of fire from afar."""
    for fight in chief_fires(fights):
        if fight.fired.bridge is None and fight.fired.fire is not FireKind.STRIKE:
            ring_hexes(canvas, (fight.fired.hex,), palette.ORANGE, "came under fire")
    lines = (
        (shot.hex, fight.fired.bridge or fight.fired.hex, bool(shot.airframe))
        for fight in fights
        for shot in fight.fired.shots
        if shot.indirect or shot.airframe
    )
    for source, target, air in dict.fromkeys(lines):
        trace_fire(canvas, source, target, air=air)


def ring_strikes(canvas: Canvas, events: Sequence[Event]) -> None:
    ring_hexes(canvas, struck(events), palette.RED, "fire strike")


def trace_fire(canvas: Canvas, source: Hex, target: Hex | Hexside, *, air: bool = False) -> None:
    """Draw a dotted line from firer to target. An attack from overhead has none."""
    scale = canvas.scale
    ends = (source, *target) if isinstance(target, Hexside) else (source, target)
    start, end = scale.centre(source), _place(scale, target)
    if source == target or not any(hex_ in canvas.hexes for hex_ in ends):
        return
    colour = palette.WHITE if air else palette.ORANGE
    dots = max(1, round(abs(end - start) / (0.12 * scale.size)))
    for index in range(dots):
        canvas.stamp_under_numbers(_shell(scale, colour), start + (end - start) * index / dots)
    canvas.explain(ends, "fire from the air" if air else "indirect fire", _dots_sample(colour))


def draw_direct_fire(canvas: Canvas, fights: Sequence[Fight]) -> None:
    """A dart across each hexside that was fired over; two, back to back, for an exchange."""
    scale = canvas.scale
    lines = {
        (shot.hex, fight.fired.hex)
        for fight in fights
        for shot in fight.fired.shots
        if not (shot.indirect or shot.airframe) and adjacent(shot.hex, fight.fired.hex)
    }
    for source, target in sorted(lines):
        if target in canvas.hexes:
            heading = unit(scale.step(source, target))
            above_the_road = 0 if heading.imag else -0.17j * scale.size
            forward = 0.05 * scale.size * heading if (target, source) in lines else 0
            at = scale.bridge(hexside(source, target)) + above_the_road + forward
            canvas.stamp(_dart(scale, heading), at)
            canvas.key["direct fire"] = _dart(Scale(80), 1)


def number_fights(canvas: Canvas, fights: Sequence[Fight], arrows: Sequence[Box] = ()) -> None:
    """Put each fight's badge beside its hex's number, or else tie it to the hex by a line."""
    scale = canvas.scale
    loose = []
    for fired, numbers in by_target(fights):
        if canvas.window.holds(target := _target(scale, fired)):
            label = badge(numbers, scale)
            canvas.key["fight 1 of the report"] = badge("1", KEY_SCALE)
            if fired.bridge or not join(canvas, label, fired.hex, arrows):
                loose.append((label, target))
    for label, target in sorted(loose, key=lambda each: not fits_in_hex(canvas, *each)):
        pin(canvas, label, target, tied=True)


def list_fights(canvas: Canvas, fights: Sequence[Fight]) -> list[Sprite]:
    """A line to print under the map for each fight whose badge is not beside its hex's number."""
    listed = []
    for fired, numbers in by_target(fights):
        if fired.bridge or fired.hex not in canvas.flagged:
            where = f"on bridge {fired.bridge}" if fired.bridge else f"on {fired.hex}"
            if not canvas.window.holds(_target(canvas.scale, fired)):
                where += " (not in view)"
            listed.append(in_a_row([badge(numbers, KEY_SCALE), caption(where)], 6))
    return listed


def by_target(fights: Sequence[Fight]) -> Iterator[tuple[Fired, str]]:
    """A fire at each target, and the numbers of all the fights there, a few at a time."""
    targets: dict[Hex | Hexside, list[Fight]] = {}
    for fight in chief_fires(fights):
        targets.setdefault(fight.fired.bridge or fight.fired.hex, []).append(fight)
    for there in targets.values():
        for first in range(0, len(there), _PER_BADGE):
            some = there[first : first + _PER_BADGE]
            yield some[0].fired, ",".join(f"{fight.number}" for fight in some)


def badge(numbers: str, scale: Scale) -> Sprite:
    return badge_of(numbers, scale, palette.YELLOW, palette.INK)


def _target(scale: Scale, fired: Fired) -> Point:
    return _place(scale, fired.bridge or fired.hex)


def _place(scale: Scale, target: Hex | Hexside) -> Point:
    return scale.bridge(target) if isinstance(target, Hexside) else scale.centre(target)


@cache
def _shell(scale: Scale, colour: palette.Colour) -> Sprite:
    sketch = Sketch.within(0.05 * scale.size)
    sketch.disc(0, 0.038 * scale.size, palette.INK)
    sketch.disc(0, 0.025 * scale.size, colour)
    return sketch.sprite()


@cache
def _dots_sample(colour: palette.Colour) -> Sprite:
    return layered(*(_shell(KEY_SCALE, colour).moved(7 * index) for index in range(4)))


@lru_cache(maxsize=64)
def _dart(scale: Scale, heading: Point) -> Sprite:
    sketch = Sketch(Box.around([0], 0.2 * scale.size))
    outline = arrowhead(0.09 * scale.size * heading, heading, 0.15 * scale.size)
    sketch.shape(outline, palette.ORANGE, palette.INK, 0.016 * scale.size)
    return sketch.sprite()
