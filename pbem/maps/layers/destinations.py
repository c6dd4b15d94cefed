"""Where planned moves end: a letter by each hex's number, explained under the map."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from engine.events import Event
from engine.hexes import Hex
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, Canvas
from pbem.maps.drawing.geometry import Box, Scale
from pbem.maps.drawing.lettering import caption, in_points, tag
from pbem.maps.drawing.sprites import Sprite, in_a_row
from pbem.maps.layers.labels import join, pin
from pbem.maps.routes import Route, Way, routes

_IDS_NAMED = 5


def letter_destinations(
    canvas: Canvas, events: Iterable[Event], arrows: Sequence[Box]
) -> list[Sprite]:
    """Returns who goes to each that is in sight, and at what cost."""
    ending: dict[Hex, list[Route]] = {}
    for route in routes(events):
        if route.way in (Way.MOVE, Way.FLIGHT):
            ending.setdefault(route.hexes[-1], []).append(route)
    listed = []
    for index, (hex_, there) in enumerate(ending.items()):
        if canvas.shows(hex_):
            label = _letter(index, canvas.scale)
            if not join(canvas, label, hex_, arrows):
                pin(canvas, label, canvas.hexes[hex_], tied=True)
            sample = _letter(index, KEY_SCALE)
            listed += [in_a_row([sample, caption(_arrival(route))], 6) for route in there]
    return listed


def _letter(index: int, scale: Scale) -> Sprite:
    round_, place = divmod(index, len(ascii_uppercase))
    letters = ascii_uppercase[place] * (round_ + 1)
    return tag(letters, max(13, 0.21 * scale.size), palette.WHITE, palette.VIOLET, palette.WHITE)


def _arrival(route: Route) -> str:
    units = route.units
    who = " ".join(units) if len(units) <= _IDS_NAMED else f"{units[0]} +{len(units) - 1}"
    if route.exits:
        return f"{who} exits"
    if route.way is Way.FLIGHT:
        return f"{who} to {route.hexes[-1]} by air"
    return f"{who} to {route.hexes[-1]}: {in_points(route.quarters)} MP"
