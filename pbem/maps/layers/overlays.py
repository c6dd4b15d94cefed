"""Draws the answers to `map threats` and `map cover`."""

from collections.abc import Collection

from engine.briefing import Cover, Threat, Threats
from engine.hexes import Hex
from engine.phrases import counted
from engine.view import View
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import SAMPLE_HEX, Canvas
from pbem.maps.drawing.geometry import LEAST_TYPE, border
from pbem.maps.drawing.lettering import Typeface, caption, lead_in, tag, text
from pbem.maps.drawing.outlines import dot_hexes, grey_outside, hex_ring, rule_hexsides
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.hotspots import held_by
from pbem.maps.layers.advanced_markers import hex_markers
from pbem.maps.layers.markers import ring_hexes

_MOST_RANGES = 3
"""The most HQs whose ranges an overview draws one by one."""


def draw_threats(canvas: Canvas, view: View, threats: Threats) -> None:
    """Grey out the ground that the enemy cannot attack, and outline what he can assault."""
    enemy = held_by(view, view.side.enemy)
    grey_outside(canvas, {*threats.assault, *threats.hasty, *enemy})
    _outline(canvas, {*threats.assault, *enemy}, palette.RED, "inside: he can assault")
    dot_hexes(canvas, threats.hasty, palette.ORANGE, "only a hasty attack", 0.7)
    canvas.key["out of his reach"] = _grey_sample()
    if not canvas.scale.overview:
        now = tuple(each.hex for each in threats.targets if each.this_turn)
        later = tuple(each.hex for each in threats.targets if not each.this_turn)
        ring_hexes(canvas, later, palette.VIOLET, "yours, open next turn", dashed=True)
        ring_hexes(canvas, now, palette.VIOLET, "yours, open this turn")


def list_threats(canvas: Canvas, threats: Threats) -> list[Sprite]:
    """The steps that could attack each threatened hex in a close-up, to print under the map."""
    return [
        in_a_row([lead_in(f"{each.hex}"), caption(f"by {counted(_soonest(each), 'step')}")], 5)
        for each in threats.targets
        if canvas.shows(each.hex) and not canvas.scale.overview
    ]


def _soonest(threat: Threat) -> int:
    """The steps that can attack a hex this turn or, if none can, next turn."""
    return sum(each.steps for each in threat.attackers if each.this_turn is threat.this_turn)


def draw_cover(canvas: Canvas, view: View, cover: Cover) -> None:
    """Grey out what no gun reaches, and outline the HQs' ranges and the enemy's flak."""
    grey_outside(canvas, cover.firing)
    canvas.key["no gun of yours reaches"] = _grey_sample()
    ranges = [frozenset(command.hexes) for command in cover.commands]
    if canvas.scale.overview and len(ranges) > _MOST_RANGES:
        _outline(canvas, frozenset().union(*ranges), palette.VIOLET, "inside: some HQ's range")
    else:
        for hexes in ranges:
            _outline(canvas, hexes, palette.VIOLET, "edge of an HQ's range")
    flak = {each.hex for each in cover.flak}
    _outline(canvas, flak, palette.RED, "inside: enemy flak")
    if canvas.scale.overview:
        return
    figures, covered = _figures(cover), _covered(view)
    for hex_ in sorted(figures.keys() & canvas.hexes.keys() - covered):
        rows = (each.moved(0.95j * LEAST_TYPE * row) for row, each in enumerate(figures[hex_]))
        at = canvas.hexes[hex_] + counter_box(canvas.scale).middle
        canvas.stamp(layered(*rows).centred(), at)
    canvas.explain(cover.firing, "your guns that reach", _guns(2))
    canvas.explain(flak, "enemy flak; ? if guessed", _flak("3"))


def label_ranges(canvas: Canvas, cover: Cover) -> None:
    """Put an HQ's id on the edge of its range, where each range has a line of its own.

    These labels may cover the figures in the hexes, but no later ones may.
    """
    if canvas.scale.overview and len(cover.commands) > _MOST_RANGES:
        return
    for command in cover.commands:
        label = tag(command.unit, LEAST_TYPE, palette.WHITE, palette.VIOLET, palette.WHITE)
        sides = [side for side in border(frozenset(command.hexes)) if side[1] in canvas.hexes]
        places = [canvas.scale.middle(side) + down for side in sides for down in (0, 10j)]
        if (at := canvas.room_for(label, places)) is not None:
            canvas.put_on_top(label, at)
    for hex_ in _figures(cover).keys() & canvas.hexes.keys() if not canvas.scale.overview else ():
        canvas.take(counter_box(canvas.scale, 0.2).moved(canvas.hexes[hex_]))


def list_cover(canvas: Canvas, view: View, cover: Cover) -> list[Sprite]:
    """The figures that counters and markers leave no room for, to print under the map."""
    figures = {} if canvas.scale.overview else _figures(cover)
    return [
        in_a_row([lead_in(f"{hex_}"), *figures[hex_]], 4)
        for hex_ in sorted(_covered(view) & figures.keys())
        if canvas.shows(hex_)
    ]


def _outline(canvas: Canvas, hexes: Collection[Hex], colour: palette.Colour, meaning: str) -> None:
    sides = [side for side in border(hexes) if side[1] in canvas.area]
    rule_hexsides(canvas, sides, colour, 0.06)
    canvas.explain((hex_ for hex_, _ in sides), meaning, hex_ring(SAMPLE_HEX, colour))


def _covered(view: View) -> set[Hex]:
    return {*(unit.hex for unit in view.units if unit.hex), *hex_markers(view, ())}


def _figures(cover: Cover) -> dict[Hex, list[Sprite]]:
    figures = {hex_: [_guns(guns)] for hex_, guns in cover.firing.items()}
    for each in filter(lambda each: each.strength, cover.flak):
        figures.setdefault(each.hex, []).append(_flak(f"{each.strength}{'?' * each.guessed}"))
    return figures


def _guns(count: int) -> Sprite:
    return text(f"{count}", 1.1 * LEAST_TYPE, palette.NAVY, Typeface.BOLD, halo=2)


def _flak(strength: str) -> Sprite:
    return text(f"F{strength}", LEAST_TYPE, palette.RED, halo=2)


def _grey_sample() -> Sprite:
    return tag(" ", LEAST_TYPE, palette.INK, palette.MIST, palette.GREY)
