"""What an overview shows in place of counters: a chip for each stack, and a few labels."""

from collections.abc import Iterator, Sequence
from functools import cache

from engine.board import Board
from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex, column_of, distance, row_of
from engine.phrases import SIDE_LABEL
from engine.view import SeenUnit, View
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import SAMPLE_HEX, Canvas
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.geometry import LEAST_TYPE, Box, Point, pixel
from pbem.maps.drawing.hex_numbers import is_numbered
from pbem.maps.drawing.lettering import Typeface, lead_in, text
from pbem.maps.drawing.outlines import dot_hexes
from pbem.maps.drawing.sprites import Sketch, Sprite
from pbem.maps.drawing.unit_colours import SIDE_COLOURS
from pbem.maps.layers.advanced_markers import hex_markers
from pbem.maps.layers.labels import pin

_TOGETHER = 5
"""Units of a formation within this many hexes of its middle share a label."""


def draw_chips(canvas: Canvas, view: View, events: Sequence[Event]) -> None:
    """Draw a chip for each stack, and a dot for each other hex with a marker."""
    sides = {unit.hex: unit.side for unit in view.units if unit.hex}
    marked = [hex_ for hex_ in hex_markers(view, events) if hex_ not in sides]
    dot_hexes(canvas, marked, palette.INK, "mines or another marker")
    for hex_, side in sides.items():
        if hex_ in canvas.hexes:
            canvas.put_on_top(_chip(side, canvas.scale.size), canvas.hexes[hex_])
            canvas.key[SIDE_LABEL[side]] = _chip(side, SAMPLE_HEX.size)


def outline_close_ups(canvas: Canvas, frames: Sequence[Frame]) -> None:
    """Rule a box round the ground that each close-up shows."""
    for frame in frames:
        zoom = complex(canvas.scale.size / frame.scale.size, canvas.scale.pitch / frame.scale.pitch)
        left, top, right, bottom = frame.window
        corners = ((left, top), (right, bottom))
        box = Box.around(complex(x * zoom.real, y * zoom.imag) for x, y in corners)
        canvas.rule_box(box, palette.INK)
        canvas.key["a close-up above"] = _box_sample()


def label_formations(canvas: Canvas, view: View) -> None:
    """Name each group of a formation's units, the viewer's first. A lone unit has its own id."""
    own_first = sorted(
        (u for u in view.units if u.hex), key=lambda unit: unit.side is not view.side
    )
    formations: dict[str, list[SeenUnit]] = {}
    for unit in own_first:
        formation = unit.counter.formation
        whole = formation.division if unit.side is not view.side else None
        formations.setdefault(whole or formation.id, []).append(unit)
    for id_, units in formations.items():
        for middle, group in _groups(units):
            words = group[0].id if len(group) == 1 else id_
            label = text(words, LEAST_TYPE, SIDE_COLOURS[group[0].side], Typeface.BOLD, halo=3)
            if middle in canvas.hexes:
                _put_beside(canvas, label, [middle, *(u.hex for u in group if u.hex)], tie=True)


def explain_numbers(canvas: Canvas) -> None:
    """Say how to count from a numbered hex to any other."""
    middle = min(canvas.hexes, key=lambda hex_: (not is_numbered(canvas.scale, hex_), hex_))
    words = (
        f"row {row_of(middle)}, column {column_of(middle)}: rows count down, columns to the left"
    )
    canvas.key[words] = lead_in(f"{middle}")


def name_cities(canvas: Canvas, board: Board) -> None:
    for name, hexes in board.cities.items():
        if shown := [hex_ for hex_ in hexes if hex_ in canvas.hexes]:
            _put_beside(canvas, text(name, LEAST_TYPE, face=Typeface.ITALIC, halo=2), shown)


def _groups(units: list[SeenUnit]) -> Iterator[tuple[Hex, list[SeenUnit]]]:
    """The units in groups that stand together, each with its middlemost hex."""
    while hexes := [unit.hex for unit in units if unit.hex]:
        middle = min(hexes, key=lambda hex_: sum(min(distance(hex_, h), 9) for h in hexes))
        near = {hex_ for hex_ in hexes if distance(hex_, middle) <= _TOGETHER}
        yield middle, [unit for unit in units if unit.hex in near]
        units = [unit for unit in units if unit.hex not in near]


def _put_beside(canvas: Canvas, label: Sprite, hexes: Sequence[Hex], *, tie: bool = False) -> None:
    """Put a label where it touches one of these hexes. Failing that, `tie` it on by a line."""
    x, y = pixel(complex(*label.box.size) / 2 + 0.5 * canvas.scale.size * (1 + 1j))
    sides: Sequence[Point] = (x, -x, y * 1j, -y * 1j, x + 9j, x - 9j, -x + 9j, -x - 9j)
    places = (canvas.hexes[h] + side for h in dict.fromkeys(hexes) for side in sides)
    if (at := canvas.room_for(label.centred(), places)) is not None:
        canvas.put_on_top(label.centred(), at)
    elif tie:
        pin(canvas, label, canvas.hexes[hexes[0]], needed=False)


@cache
def _chip(side: Side, size: int) -> Sprite:
    """A stack: round and blue for NATO, square and red for the Pact."""
    box = Box.around([0], 0.45 * size)
    radius = 0.45 * size if side is Side.NATO else 0
    sketch = Sketch(box)
    sketch.block(box, palette.WHITE, radius)
    sketch.block(box.grown(-1), SIDE_COLOURS[side], radius)
    return sketch.sprite()


@cache
def _box_sample() -> Sprite:
    sketch = Sketch(Box(0, 0, 24, 20))
    sketch.block(sketch.box, palette.INK)
    sketch.block(sketch.box.grown(-2), palette.PAPER)
    return sketch.sprite()
