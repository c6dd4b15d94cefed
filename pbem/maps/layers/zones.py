"""Where the viewer may set up, lay mines and enter, and where either side may leave the map."""

from collections.abc import Collection, Iterable
from functools import cache

from engine.forces import Side
from engine.hexes import Hex
from engine.phrases import SIDE_LABEL
from engine.scenario import Contingent, Zone
from engine.view import View
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, SAMPLE_HEX, Canvas
from pbem.maps.drawing.geometry import Point, Scale, border, outward
from pbem.maps.drawing.lettering import tag
from pbem.maps.drawing.outlines import grey_outside, hex_ring, rule_hexsides
from pbem.maps.drawing.sprites import Sketch, Sprite, arrowhead
from pbem.maps.drawing.unit_colours import SIDE_COLOURS
from pbem.maps.hotspots import entry_hexes, mine_zone, setup_zones

_ZONE_COLOURS = (palette.VIOLET, palette.NAVY, palette.PINE, palette.MAROON, palette.ORANGE)


def draw_setup_zones(canvas: Canvas, view: View) -> None:
    zones = setup_zones(view)
    if zones:
        grey_outside(canvas, {hex_ for zone in zones for hex_ in zone.hexes})
    # A large zone may be made up of smaller ones: its broader line shows from under theirs.
    largest_first = sorted(enumerate(zones), key=lambda each: -len(each[1].hexes))
    for rank, (index, zone) in enumerate(largest_first):
        rule_hexsides(canvas, border(zone.hexes), _zone_colour(index), 0.05 if rank else 0.1)


def draw_mine_zone(canvas: Canvas, view: View) -> None:
    if zone := mine_zone(view):
        grey_outside(canvas, zone.hexes)
        rule_hexsides(canvas, border(zone.hexes), palette.VIOLET, 0.08)
        sample = hex_ring(SAMPLE_HEX, palette.VIOLET)
        canvas.explain(zone.hexes, f"lay mines {zone.text}", sample)


def label_setup_zones(canvas: Canvas, view: View) -> None:
    """Letter each zone just inside its outline, and say in the legend whose it is."""
    for index, (zone, contingents) in enumerate(setup_zones(view).items()):
        letter, colour = chr(ord("A") + index), _zone_colour(index)
        sprite = tag(
            letter,
            canvas.scale.type_size(0.36 * canvas.scale.size),
            palette.WHITE,
            colour,
            palette.WHITE,
        )
        at = canvas.room_for(sprite, _label_places(canvas, zone))
        if at is not None:
            canvas.put(sprite, at)
        words = f"{_formations(view, contingents)}: set up {zone.text}"
        canvas.key[words] = tag(letter, 20, palette.WHITE, colour, palette.WHITE)


def draw_entries(canvas: Canvas, view: View) -> None:
    for hex_ in entry_hexes(view):
        if hex_ in canvas.hexes:
            out = outward(hex_, canvas.area)
            canvas.stamp(hex_ring(canvas.scale, SIDE_COLOURS[view.side]), canvas.hexes[hex_])
            at = canvas.hexes[hex_] + 0.8 * canvas.scale.size * out
            canvas.put(_entry_arrow(canvas.signs, -out, view.side), at)
            canvas.highlight([hex_])
            canvas.key["your entry hex"] = _entry_arrow(KEY_SCALE, 1j, view.side)


def draw_exits(canvas: Canvas, view: View) -> None:
    for exit_ in view.scenario.exits:
        hexes = exit_.zone.hexes
        rule_hexsides(canvas, _on_the_edge(hexes, canvas.area), SIDE_COLOURS[exit_.side], 0.08)
        for hex_ in sorted(hexes & canvas.hexes.keys()):
            out = _squared(outward(hex_, canvas.area))
            at = canvas.hexes[hex_] + 0.78 * canvas.scale.size * out
            canvas.put(_chevrons(canvas.signs, out, exit_.side), at)
            canvas.key[f"{SIDE_LABEL[exit_.side]} exit"] = _chevrons(KEY_SCALE, -1, exit_.side)


def _zone_colour(index: int) -> palette.Colour:
    return _ZONE_COLOURS[index % len(_ZONE_COLOURS)]


def _label_places(canvas: Canvas, zone: Zone) -> list[Point]:
    rim = {inside for inside, _ in border(zone.hexes)}
    hexes = sorted(
        zone.hexes & canvas.hexes.keys(),
        key=lambda hex_: (hex_ not in rim, abs(canvas.hexes[hex_] - canvas.window.middle), hex_),
    )
    return [canvas.hexes[hex_] + 0.08j * canvas.scale.size for hex_ in hexes]


def _formations(view: View, contingents: Iterable[Contingent]) -> str:
    pools = view.scenario.forces.pools
    ids = (pools[pool].formation.id for contingent in contingents for pool in contingent.steps)
    return ", ".join(dict.fromkeys(ids))


def _on_the_edge(hexes: Collection[Hex], area: Collection[Hex]) -> list[tuple[Hex, Hex]]:
    return [(hex_, other) for hex_, other in border(hexes) if other not in area]


def _squared(heading: Point) -> Point:
    """The nearest of the four points of the compass."""
    return max((1, -1, 1j, -1j), key=lambda point: (heading / point).real)


@cache
def _entry_arrow(scale: Scale, heading: Point, side: Side) -> Sprite:
    outline = (0.2, -0.02 + 0.22j, -0.02 + 0.1j, -0.22 + 0.1j)
    corners = [*outline, *(complex(corner).conjugate() for corner in reversed(outline[1:]))]
    sketch = Sketch.within(0.35 * scale.size)
    points = [corner * heading * scale.size for corner in corners]
    sketch.shape(points, SIDE_COLOURS[side], palette.WHITE, 0.025 * scale.size)
    return sketch.sprite()


@cache
def _chevrons(scale: Scale, heading: Point, side: Side) -> Sprite:
    """The sign of an exit, which is solid for the Pact and hollow for NATO."""
    sketch = Sketch.within(0.3 * scale.size)
    fill = palette.WHITE if side is Side.NATO else SIDE_COLOURS[side]
    for tip in (0.0, 0.17):
        head = arrowhead(tip * scale.size * heading, heading, 0.17 * scale.size)
        sketch.shape(head, fill, SIDE_COLOURS[side], 0.02 * scale.size)
    return sketch.sprite()
