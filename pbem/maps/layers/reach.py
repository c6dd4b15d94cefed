"""Draws the answer to `reach`: where a unit can go, and at what cost."""

from engine.briefing import Reach
from engine.decisions import Activity
from engine.hexes import Hex
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import SAMPLE_HEX, Canvas
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.geometry import LEAST_TYPE, border
from pbem.maps.drawing.lettering import Typeface, in_points, lead_in, tag, text
from pbem.maps.drawing.outlines import dot_hexes, grey_outside, hex_ring, rule_hexsides
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.layers.advanced_markers import hex_markers
from pbem.maps.layers.markers import ring_hexes

_MEANINGS = {
    Activity.MARCH: "by march",
    Activity.HASTY: "by hasty attack",
    Activity.ASSAULT: "by assault",
}


def reached(reach: Reach) -> set[Hex]:
    """Every hex that the unit can reach, and its own."""
    return {*home(reach), *(hex_ for hexes in reach.hexes.values() for hex_ in hexes)}


def draw_reach(canvas: Canvas, reach: Reach) -> None:
    """Grey out what the unit cannot reach, and print the cost in each hex that it can."""
    hexes = reached(reach)
    grey_outside(canvas, hexes)
    rule_hexsides(canvas, border(hexes), palette.NAVY, 0.055)
    ring_hexes(canvas, home(reach), palette.VIOLET, f"{reach.unit} is here")
    if not canvas.scale.overview:
        _price_hexes(canvas, reach)
        return
    canvas.key[_MEANINGS[Activity.MARCH]] = hex_ring(SAMPLE_HEX, palette.NAVY)
    for activity, colour in ((Activity.HASTY, palette.ORANGE), (Activity.ASSAULT, palette.VIOLET)):
        dot_hexes(canvas, reach.hexes.get(activity, ()), colour, _MEANINGS[activity])


def _price_hexes(canvas: Canvas, reach: Reach) -> None:
    scale, covered = canvas.scale, _covered(reach)
    for hex_ in sorted((reached(reach) - covered) & canvas.hexes.keys()):
        if prices := _prices(reach, hex_):
            rows = (each.moved(0.95j * LEAST_TYPE * row) for row, each in enumerate(prices))
            canvas.put_on_top(
                layered(*rows).centred(), canvas.hexes[hex_] + counter_box(scale).middle
            )
    for activity, meaning in _MEANINGS.items():
        words = f"movement points {meaning}" if reach.hexes.get(activity) else f"{meaning}: nowhere"
        if activity is Activity.ASSAULT and reach.hexes.get(activity):
            words += " or hasty attack"
        canvas.key[words] = _price(activity, 8)


def list_covered(reach: Reach, frame: Frame) -> list[Sprite]:
    """The costs that counters and markers leave no room for, to print under the map."""
    return [
        in_a_row([lead_in(f"{hex_}"), *prices], 4)
        for hex_ in sorted(_covered(reach))
        if frame.shows([hex_]) and not frame.scale.overview and (prices := _prices(reach, hex_))
    ]


def _covered(reach: Reach) -> set[Hex]:
    return {*(unit.hex for unit in reach.view.units if unit.hex), *hex_markers(reach.view, ())}


def _prices(reach: Reach, hex_: Hex) -> list[Sprite]:
    """A hex's costs by march and by attack. A hasty attack can go wherever an assault can."""
    costs = {activity: each[hex_] for activity, each in reach.costs.items() if hex_ in each}
    if Activity.ASSAULT in costs:
        costs.pop(Activity.HASTY, None)
    return [_price(activity, quarters) for activity, quarters in costs.items()]


def home(reach: Reach) -> tuple[Hex, ...]:
    """The unit's own hex, or nothing for a reinforcement."""
    return tuple(unit.hex for unit in reach.view.units if unit.id == reach.unit and unit.hex)


def _price(activity: Activity, quarters: int) -> Sprite:
    points, size = in_points(quarters), LEAST_TYPE
    if activity is Activity.MARCH:
        return text(points, 1.1 * size, palette.NAVY, Typeface.BOLD, halo=2)
    if activity is Activity.HASTY:
        return tag(f"H {points}", size, palette.INK, palette.YELLOW, palette.INK, tight=True)
    return tag(f"A {points}", size, palette.WHITE, palette.VIOLET, palette.INK, tight=True)
