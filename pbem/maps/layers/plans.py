"""What a dry run adds to the present position: objectives, and who ends up where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

from engine import events as ev
from engine.events import Event
from engine.hexes import Hex, hexside
from engine.markers import GasZone, Minefield
from engine.view import SeenUnit, View
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, Canvas
from pbem.maps.drawing.geometry import Box, Scale
from pbem.maps.drawing.lettering import caption, in_points, tag
from pbem.maps.drawing.sprites import Sprite, in_a_row
from pbem.maps.hotspots import scene
from pbem.maps.layers.fights import trace_fire
from pbem.maps.layers.labels import badge_of, join, pin
from pbem.maps.layers.markers import ring_hexes
from pbem.maps.routes import Route, RouteKind, routes

_IDS_NAMED = 5


def objectives(events: Iterable[Event]) -> list[tuple[str, tuple[Hex, ...]]]:
    """What is to be done to each hex, or to the bridge between two."""
    found: list[tuple[str, tuple[Hex, ...]]] = []
    for event in events:
        match event:
            case ev.AttackOpened(bridge=bridge) if bridge:
                found.append((event.activity, bridge))
            case ev.AttackOpened(objective=hex_) if hex_:
                found.append((event.activity, (hex_,)))
            case ev.BridgeAttacked(by=by) if by != "fire":
                found.append(("demolish" if by == "engineers" else "blow", event.bridge))
            case ev.BridgeBuilt():
                found.append(("build", event.bridge))
            case _ if work := _work(event):
                found.append((work[0], (work[1],)))
    return found


def _work(event: Event) -> tuple[str, Hex] | None:
    """The order word for a strike or a task, and its hex."""
    match event:
        case ev.PositionChanged():
            word = "dig" if event.dug else "raze"
        case ev.StrikeOpened():
            word = "air strike" if event.air_points else "strike"
        case ev.Interdicted():
            word = "interdict" if event.value is None else f"interdict: {event.value}"
        case ev.GasReleased():
            word = "gas"
        case ev.MinesLaid(unit=str()):
            word = "dummy mines" if event.dummy else "mines"
        case ev.MinesRemoved(engineer=str()):
            word = "sweep"
        case ev.ObstaclesChanged():
            word = "obstruct" if event.placed else "unblock"
        case ev.Decontaminated():
            word = "decontaminate"
        case ev.ManeuverJammed(hex=hex_) if hex_:
            return "jam", hex_
        case _:
            return None
    return word, event.hex


def planned_hexes(events: Sequence[Event]) -> set[Hex]:
    return {
        *(hex_ for _, hexes in objectives(events) for hex_ in hexes),
        *(hex_ for route in routes(events) for hex_ in route.hexes),
        *(hex_ for event in events for hex_ in scene(event)),
    }


def deployed(view: View, events: Iterable[Event]) -> View:
    """The position with all that the plan would set up, dig or blow before play, and its gas."""
    counters = view.scenario.forces.counters
    placed, mines, gas = {}, dict(view.markers.mines), list(view.markers.gas)
    positions, blown = set(view.markers.positions), set(view.markers.blown)
    for event in events:
        match event:
            case ev.PositionChanged(dug=True, engineer=None):
                positions.add(event.hex)
            case ev.BridgeAttacked(by="setup"):
                blown.add(event.bridge)
            case ev.Placed():
                placed[event.unit] = SeenUnit(counters[event.unit], event.hex, event.steps)
            case ev.MinesLaid(unit=None):
                mines[event.hex] = Minefield(event.hex, event.side, event.dummy)
            case ev.GasReleased():
                gas.append(GasZone(event.hex, event.persistent))
    others = (unit for unit in view.units if unit.id not in placed)
    markers = replace(view.markers, mines=mines, gas=gas, positions=positions, blown=blown)
    return replace(view, units=(*others, *placed.values()), markers=markers)


def draw_objectives(canvas: Canvas, view: View, events: Sequence[Event]) -> None:
    for _, hexes in objectives(events):
        if len(hexes) == 1:
            ring_hexes(canvas, hexes, palette.ORANGE, "planned objective")
    places = {unit.id: unit.hex for unit in view.units}
    for gun, target in _gunfire(events):
        if source := places.get(gun):
            trace_fire(canvas, source, target)


def _gunfire(events: Iterable[Event]) -> Iterator[tuple[str, Hex]]:
    for event in events:
        match event:
            case ev.StrikeOpened() | ev.Interdicted():
                yield from ((gun, event.hex) for gun in event.guns)
            case ev.MinesLaid(unit=str(gun)):
                yield gun, event.hex


def label_plan(canvas: Canvas, events: Sequence[Event]) -> None:
    scale = canvas.scale
    size = scale.type_size(7 + 0.1 * scale.size)
    for words, hexes in objectives(events):
        at = scale.bridge(hexside(*hexes)) if len(hexes) > 1 else scale.centre(hexes[0])
        pin(canvas, tag(words, size, palette.INK, palette.ORANGE, palette.INK), at)


def letter_destinations(
    canvas: Canvas, events: Iterable[Event], arrows: Sequence[Box]
) -> list[Sprite]:
    """Letter the hexes where planned moves end, and return a line about each move."""
    ending: dict[Hex, list[Route]] = {}
    for route in routes(events):
        if route.way in (RouteKind.MOVE, RouteKind.FLIGHT):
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
    return badge_of(letters, scale, palette.WHITE, palette.VIOLET)


def _arrival(route: Route) -> str:
    units = route.units
    who = " ".join(units) if len(units) <= _IDS_NAMED else f"{units[0]} +{len(units) - 1}"
    if route.exits:
        return f"{who} exits"
    if route.way is RouteKind.FLIGHT:
        return f"{who} to {route.hexes[-1]} by air"
    return f"{who} to {route.hexes[-1]}: {in_points(route.quarters)} MP"
