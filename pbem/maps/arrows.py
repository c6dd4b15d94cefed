"""Arrows for moves, retreats, advances and flights. They pass under the counters."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from engine.forces import Side
from engine.hexes import Hex
from pbem.maps import palette
from pbem.maps.canvas import KEY_SCALE, Canvas
from pbem.maps.counters import counter_box
from pbem.maps.geometry import Box, Point, Scale, bends, curve, outward, pixel, unit
from pbem.maps.liveries import SIDE_NAMES
from pbem.maps.routes import Route, Way
from pbem.maps.sprites import Sketch, Sprite, arrowhead, layered

_HEAD = 0.3
_WIDTHS = (0.15, 0.085)
"""Of the casing and the core, in hexes."""
_COLOURS = {Side.NATO: (palette.NAVY, palette.WHITE), Side.PACT: (palette.WHITE, palette.MAROON)}
"""Likewise. NATO's arrows are hollow and the Pact's solid."""
_DASH = 0.17
_HOMEWARD = {Side.NATO: -1.3 + 0.9j, Side.PACT: 1.3 - 0.9j}
"""Where a flight from off the map is drawn from, in hexes."""


def draw_arrows(canvas: Canvas, routes: Sequence[Route], occupied: Collection[Hex]) -> None:
    heads = []
    for route in routes:
        if not any(hex_ in canvas.hexes for hex_ in route.hexes):
            continue
        points = _points(canvas, route, occupied)
        draw = _flight if route.way.by_air else _arrow
        *shaft, head = draw(canvas.scale, points, route.side, route.way)
        for piece in shaft:
            canvas.stamp_under_numbers(piece, 0)
        heads.append(head)
        canvas.highlight(route.hexes)
        meaning = f"{SIDE_NAMES[route.side]} {route.way}"
        canvas.explain(route.hexes, meaning, _sample(route.side, route.way))
    for head in heads:
        canvas.put(head, 0)


def _points(canvas: Canvas, route: Route, occupied: Collection[Hex]) -> list[Point]:
    """From the tail to the tip, which stops short of a counter in the last hex."""
    scale = canvas.scale
    box = counter_box(scale)
    points = [scale.centre(hex_) + box.middle for hex_ in route.hexes]

    def beyond(hex_: Hex) -> Point:
        way = _HOMEWARD[route.side] if route.way.by_air else outward(hex_, canvas.area)
        return scale.size * way

    if route.enters:
        points.insert(0, points[0] + beyond(route.hexes[0]))
    if route.exits:
        points.append(points[-1] + beyond(route.hexes[-1]))
    elif route.hexes[-1] in occupied:
        points[-1] += _doorstep(box, points[-1] - points[-2]) - box.middle
    return points


def _doorstep(box: Box, step: Point) -> Point:
    """Where an arrow meets a counter without running under the hex's number."""
    near_side = box.left if step.real > 0 else box.right
    if abs(step.imag) < 1:
        return complex(near_side, box.middle.imag)
    if step.imag > 0:
        return complex(near_side, box.top + 0.1 * box.height)
    return complex(0.1 * near_side, box.bottom)


def _arrow(scale: Scale, points: Sequence[Point], side: Side, way: Way) -> list[Sprite]:
    """The pieces in the order of drawing, the head last. Each shape is drawn once and reused."""
    tip, heading = points[-1], unit(points[-1] - points[-2])
    neck = tip - heading * min(0.7 * _HEAD * scale.size, 0.9 * abs(tip - points[-2]))
    pieces = []
    for width, colour in zip(_WIDTHS, _COLOURS[side], strict=True):
        for start, control, end in bends([*points[:-1], neck]):
            ends = _whole(start - control), _whole(end - control)
            pieces.append(_shaft(scale, *ends, width, colour, way is Way.RETREAT).moved(control))
    return [*pieces, _head(scale, heading, side, way).moved(tip)]


def _flight(scale: Scale, points: Sequence[Point], side: Side, way: Way) -> list[Sprite]:
    """Likewise, but a dashed arc. The way back bends the other way."""
    tail, tip = points
    bow = min(0.2 * abs(tip - tail), 1.2 * scale.size) * 1j * unit(tip - tail)
    control = (tail + tip) / 2 + bow
    dashes = max(2, round(abs(tip - tail) / (2 * _DASH * scale.size)))
    arc = curve(tail, control, tip, 2 * dashes)
    pieces = [
        _shaft(scale, 0, _whole(0.7 * (end - start)), 0.8 * width, colour, False).moved(start)
        for start, end in zip(arc[:-1:2], arc[1::2], strict=True)
        for width, colour in zip(_WIDTHS, _COLOURS[side], strict=True)
    ]
    return [*pieces, _head(scale, unit(tip - control), side, way).moved(tip)]


def _whole(point: Point) -> Point:
    return complex(*pixel(point))


@lru_cache(maxsize=1024)
def _shaft(
    scale: Scale, start: Point, end: Point, width: float, colour: palette.Colour, dotted: bool
) -> Sprite:
    sketch = Sketch(Box.around([start, 0, end], width * scale.size))
    if dotted:
        for dot in (start, start / 2, 0, end / 2, end):
            sketch.disc(dot, width * scale.size / 2, colour)
    else:
        sketch.line(curve(start, 0, end), width * scale.size, colour)
    return sketch.sprite()


@lru_cache(maxsize=256)
def _head(scale: Scale, heading: Point, side: Side, way: Way) -> Sprite:
    casing, core = _COLOURS[side]
    edge = (_WIDTHS[0] - _WIDTHS[1]) / 2 * scale.size
    sketch = Sketch.within(0.7 * scale.size)
    for back in (0.17, 0) if way is Way.ADVANCE else (0,):
        tip = -heading * (edge + back * scale.size)
        outline = arrowhead(tip, heading, _HEAD * scale.size - edge)
        fill = palette.YELLOW if way in (Way.RETREAT, Way.RETURN) else core
        sketch.shape(outline, fill, casing, edge)
    return sketch.sprite()


@cache
def _sample(side: Side, way: Way) -> Sprite:
    if way.by_air:
        return layered(*_flight(KEY_SCALE, [0, 76], side, way))
    return layered(*_arrow(KEY_SCALE, [0, 52], side, way))
