"""Fights: who fired on which hex, and the numbers that the report gives them."""

from collections.abc import Sequence
from functools import cache, lru_cache

from engine.events import Fired
from engine.hexes import adjacent, hexside
from pbem.maps import palette
from pbem.maps.canvas import KEY_SCALE, Canvas
from pbem.maps.geometry import Box, Point, Scale, unit
from pbem.maps.lettering import tag
from pbem.maps.markers import ring_hexes
from pbem.maps.situation import Fight
from pbem.maps.sprites import Sketch, Sprite, arrowhead, layered
from pbem.maps.tags import pin

_PER_BADGE = 3


def draw_targets(canvas: Canvas, fights: Sequence[Fight]) -> None:
    """A ring round each target, and the flight of indirect fire."""
    scale = canvas.scale
    for fight in fights:
        fired = fight.fired
        if fired.bridge is None:
            ring_hexes(canvas, (fired.hex,), palette.ORANGE, "came under fire")
        for gun in sorted({shot.hex for shot in fired.shots if shot.indirect}):
            if gun in canvas.hexes or fired.hex in canvas.hexes:
                _dot(canvas, scale.centre(gun), _target(scale, fired))
                canvas.key["indirect fire"] = _dots_sample()


def draw_direct_fire(canvas: Canvas, fights: Sequence[Fight]) -> None:
    """A dart across each hexside that was fired over; two, back to back, for an exchange."""
    scale = canvas.scale
    lines = {
        (shot.hex, fight.fired.hex)
        for fight in fights
        for shot in fight.fired.shots
        if not shot.indirect and adjacent(shot.hex, fight.fired.hex)
    }
    for source, target in sorted(lines):
        if target in canvas.hexes:
            heading = unit(scale.step(source, target))
            above_the_road = 0 if heading.imag else -0.17j * scale.size
            forward = 0.05 * scale.size * heading if (target, source) in lines else 0
            at = scale.bridge(hexside(source, target)) + above_the_road + forward
            canvas.stamp(_dart(scale, heading), at)
            canvas.key["direct fire"] = _dart(KEY_SCALE, 1)


def number_fights(canvas: Canvas, fights: Sequence[Fight]) -> list[Fight]:
    """Returns those that are not in the picture."""
    by_target: dict[Point, list[Fight]] = {}
    for fight in fights:
        by_target.setdefault(_target(canvas.scale, fight.fired), []).append(fight)
    elsewhere = []
    for target, there in by_target.items():
        if not canvas.window.holds(target):
            elsewhere += there
            continue
        for first in range(0, len(there), _PER_BADGE):
            numbers = ",".join(f"{fight.number}" for fight in there[first : first + _PER_BADGE])
            pin(canvas, badge(numbers, canvas.scale), target)
        canvas.key["fight, as numbered in the report"] = badge("1", KEY_SCALE)
    return sorted(elsewhere, key=lambda fight: fight.number)


def badge(numbers: str, scale: Scale) -> Sprite:
    return tag(numbers, max(14, 0.21 * scale.size), palette.INK, palette.YELLOW, palette.INK)


def _target(scale: Scale, fired: Fired) -> Point:
    return scale.bridge(fired.bridge) if fired.bridge else scale.centre(fired.hex)


def _dot(canvas: Canvas, start: Point, end: Point) -> None:
    dots = max(1, round(abs(end - start) / (0.2 * canvas.scale.size)))
    for index in range(dots):
        canvas.stamp(_shell(canvas.scale), start + (end - start) * index / dots)


@cache
def _shell(scale: Scale) -> Sprite:
    sketch = Sketch.within(0.05 * scale.size)
    sketch.disc(0, 0.048 * scale.size, palette.INK)
    sketch.disc(0, 0.032 * scale.size, palette.ORANGE)
    return sketch.sprite()


@cache
def _dots_sample() -> Sprite:
    return layered(*(_shell(KEY_SCALE).moved(14 * index) for index in range(4)))


@lru_cache(maxsize=64)
def _dart(scale: Scale, heading: Point) -> Sprite:
    sketch = Sketch(Box.around([0], 0.2 * scale.size))
    outline = arrowhead(0.09 * scale.size * heading, heading, 0.15 * scale.size)
    sketch.shape(outline, palette.ORANGE, palette.INK, 0.016 * scale.size)
    return sketch.sprite()
