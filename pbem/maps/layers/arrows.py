"""Arrows for moves, retreats, advances and flights. They pass under the counters."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from engine.forces import Side
from engine.hexes import Hex
from engine.phrases import SIDE_LABEL
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, Canvas
from pbem.maps.drawing.geometry import Box, Point, Scale, bends, curve, outward, pixel, unit
from pbem.maps.drawing.sprites import Sketch, Sprite, arrowhead, layered
from pbem.maps.routes import Route, RouteKind

_LANE = 0.24
"""How far below the middle of each hex an arrow runs: so it passes between the numbers."""
_HEAD = 0.27
_WIDTHS = (0.115, 0.065)
"""The widths of an arrow's casing and its core, in hexes."""
_COLOURS = {Side.NATO: (palette.NAVY, palette.WHITE), Side.PACT: (palette.WHITE, palette.MAROON)}
"""The colours of the casing and the core. NATO's arrows are hollow and the Pact's solid."""
_DASH = 0.17
_HOMEWARD = {Side.NATO: -1.3 + 0.9j, Side.PACT: 1.3 - 0.9j}
"""Where a flight from off the map is drawn from, in hexes."""


def draw_arrows(canvas: Canvas, routes: Sequence[Route], occupied: Collection[Hex]) -> list[Box]:
    """Draw the routes, and return places along them that labels should keep clear of."""
    heads: list[Sprite] = []
    places: list[Box] = []
    near = canvas.window.grown(canvas.scale.size)
    for route in routes:
        if not any(hex_ in canvas.hexes for hex_ in route.hexes):
            continue
        points = _points(canvas, route, occupied)
        if route.way.by_air:
            *shaft, head = _flight(canvas.scale, points, route.side, route.way)
        else:
            *shaft, head = _arrow(canvas.scale, points, route.side, route.way, near)
            places += (box for box in _along(canvas.scale, points) if box.overlaps(near))
        for piece in shaft:
            canvas.stamp_under_numbers(piece, 0)
        heads.append(head)
        canvas.highlight(route.hexes)
        meaning = f"{SIDE_LABEL[route.side]} {route.way}"
        canvas.explain(route.hexes, meaning, _sample(route.side, route.way))
    for head in heads:
        canvas.stamp(head, 0)
    return [*places, *(head.box for head in heads)]


def _along(scale: Scale, points: Sequence[Point]) -> list[Box]:
    dot = Box.around([0], _WIDTHS[0] * scale.size / 2)
    return [
        dot.moved(start + third / 3 * (end - start))
        for start, end in pairwise(points)
        for third in range(3)
    ]


def _points(canvas: Canvas, route: Route, occupied: Collection[Hex]) -> list[Point]:
    """An arrow's points from tail to tip. It stops short of a counter in the last hex."""
    scale = canvas.scale
    box = counter_box(scale)
    lane = round(_LANE * scale.size) * 1j
    points = [scale.centre(hex_) + lane for hex_ in route.hexes]

    def beyond(hex_: Hex) -> Point:
        way = _HOMEWARD[route.side] if route.way.by_air else outward(hex_, canvas.area)
        return scale.size * way

    if route.enters:
        points.insert(0, points[0] + beyond(route.hexes[0]))
    if route.exits:
        points.append(points[-1] + beyond(route.hexes[-1]))
    elif route.hexes[-1] in occupied:
        points[-1] += _doorstep(box, lane, points[-1] - points[-2]) - lane
    return points


def _doorstep(box: Box, lane: Point, step: Point) -> Point:
    """Where an arrow meets a counter without running under the hex's number."""
    near_side = box.left if step.real > 0 else box.right
    if abs(step.imag) < 1:
        return near_side + lane
    if step.imag > 0:
        return complex(near_side, box.top + 0.1 * box.height)
    return complex(0.1 * near_side, box.bottom)


def _arrow(
    scale: Scale, points: Sequence[Point], side: Side, way: RouteKind, near: Box
) -> list[Sprite]:
    """The pieces of an arrow that lie in `near`, in the order of drawing, with the head last."""
    tip, heading = points[-1], unit(points[-1] - points[-2])
    neck = tip - heading * min(0.7 * _HEAD * scale.size, 0.9 * abs(tip - points[-2]))
    shapes = [
        (control, _whole(start - control), _whole(end - control))
        for start, control, end in bends([*points[:-1], neck])
        if near.holds(control)
    ]
    pieces = [
        _shaft(scale, start, end, width, colour, way is RouteKind.RETREAT).moved(control)
        for width, colour in zip(_WIDTHS, _COLOURS[side], strict=True)
        for control, start, end in shapes
    ]
    return [*pieces, _head(scale, heading, side, way).moved(tip)]


def _flight(scale: Scale, points: Sequence[Point], side: Side, way: RouteKind) -> list[Sprite]:
    """The pieces of a flight's dashed arc, with the head last. The way back bends the other way."""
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


@lru_cache(maxsize=256)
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
def _head(scale: Scale, heading: Point, side: Side, way: RouteKind) -> Sprite:
    casing, core = _COLOURS[side]
    edge = (_WIDTHS[0] - _WIDTHS[1]) / 2 * scale.size
    sketch = Sketch.within(0.7 * scale.size)
    for back in (0.17, 0) if way is RouteKind.ADVANCE else (0,):
        tip = -heading * (edge + back * scale.size)
        outline = arrowhead(tip, heading, _HEAD * scale.size - edge)
        if way in (RouteKind.RETREAT, RouteKind.RETURN):
            sketch.shape(outline, palette.YELLOW, min(casing, core, key=sum), edge)
        else:
            sketch.shape(outline, core, casing, edge)
    return sketch.sprite()


@cache
def _sample(side: Side, way: RouteKind) -> Sprite:
    if way.by_air:
        return layered(*_flight(KEY_SCALE, [0, 52], side, way))
    return layered(*_arrow(KEY_SCALE, [0, 36], side, way, Box.around([0], 36)))
