"""Tags at a picture's edge that point to the units beyond it."""

from collections.abc import Iterator, Sequence
from functools import cache

from engine.forces import Side
from engine.hexes import Hex
from engine.phrases import SIDE_LABEL
from engine.view import View
from pbem.maps.counters.counter import Appearance
from pbem.maps.counters.stacks import chief, stacks_of
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.geometry import Box, Point, unit
from pbem.maps.drawing.lettering import tag
from pbem.maps.drawing.sprites import Sketch, Sprite, arrowhead, in_a_row
from pbem.maps.drawing.unit_colours import PLAIN
from pbem.maps.layers.place_names import lies_on

_MOST_NAMED = 3
"""The most stacks of one side in one direction that get a tag each. More share one."""
_STEP = 6
_ALONG, _INWARD = 40, 12
"""Steps that a tag may stray from its place."""


def pointers(view: View, frame: Frame) -> Iterator[tuple[Side, str, Point]]:
    """The side, the words and the target of each tag."""
    groups: dict[tuple[Side, Point], dict[Hex, list[Appearance]]] = {}
    inner = frame.window.grown(-frame.scale.size // 2)
    for hex_, stack in sorted(stacks_of(view).items()):
        if not frame.shows([hex_]):
            way = _way_out(inner, frame.scale.centre(hex_))
            groups.setdefault((stack[0].colours.side, way), {})[hex_] = stack
    for (side, _), stacks in groups.items():
        if len(stacks) > _MOST_NAMED:
            words = f"{sum(map(len, stacks.values()))} {SIDE_LABEL[side]} units"
            yield side, words, sum(map(frame.scale.centre, stacks)) / len(stacks)
            continue
        for hex_, stack in stacks.items():
            others = f" +{len(stack) - 1}" if len(stack) > 1 else ""
            yield side, f"{chief(stack).id}{others} at {hex_}", frame.scale.centre(hex_)


def draw_pointers(canvas: Canvas, view: View) -> None:
    """Draw the tags. Where the edge has no clear place, a tag covers what is there."""
    window, towns = canvas.window, view.scenario.board.place_at.keys()
    inner = window.grown(-canvas.scale.size // 2)
    for side, words, spot in pointers(view, Frame(canvas.scale, window)):
        way = _way_out(inner, spot)
        label = _pointer(side, words, way, round(9 + 0.1 * canvas.scale.size))
        box = label.box.grown(2)
        room = Box(*(edge - own for edge, own in zip(window, box, strict=True)))
        place = complex(
            min(max(spot.real, room.left), room.right), min(max(spot.imag, room.top), room.bottom)
        )
        tries = (place + offset for offset in _offsets(way))
        at = canvas.room_for(
            label, (at for at in tries if towns.isdisjoint(lies_on(canvas.scale, box.moved(at))))
        )
        canvas.put_on_top(label, place if at is None else at)
        canvas.key["units beyond this picture"] = _pointer(side, SIDE_LABEL[side], 1, 14)


def _way_out(box: Box, spot: Point) -> Point:
    across = (spot.real >= box.right) - (spot.real < box.left)
    return complex(across, (spot.imag >= box.bottom) - (spot.imag < box.top))


@cache
def _offsets(way: Point) -> Sequence[Point]:
    """The shifts to try for a tag, along the edge rather than away from it."""
    out = way.real or way.imag * 1j
    steps = [(along, back) for along in range(-_ALONG, _ALONG + 1) for back in range(_INWARD)]
    steps.sort(key=lambda step: abs(step[0]) + 4 * step[1])
    return [_STEP * out * complex(-back, along) for along, back in steps]


def _pointer(side: Side, words: str, way: Point, size: int) -> Sprite:
    colours, heading = PLAIN[side], unit(way)
    sketch = Sketch.within(size)
    sketch.shape(arrowhead(0.55 * size * heading, heading, size), colours.face, palette.INK, 1.3)
    parts = [tag(words, size, colours.type_colour, colours.face, palette.INK), sketch.sprite()]
    return in_a_row(reversed(parts) if way.real < 0 else parts, 1).centred()
