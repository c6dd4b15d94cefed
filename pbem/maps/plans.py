"""What a dry run adds to the present position: objectives, and who ends up where."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.events import AttackOpened, BridgeAttacked, BridgeBuilt, Event, Placed, PositionChanged
from engine.hexes import Hex, hexside
from engine.view import SeenUnit, View
from pbem.maps import palette
from pbem.maps.canvas import Canvas
from pbem.maps.lettering import tag
from pbem.maps.markers import ring_hexes
from pbem.maps.routes import Route, Way, routes
from pbem.maps.tags import pin

_QUARTERS = ("", "¼", "½", "¾")
_IDS_IN_A_LABEL = 2


def objectives(events: Iterable[Event]) -> list[tuple[str, tuple[Hex, ...]]]:
    """What is to be done to each hex, or to the bridge between two."""
    found: list[tuple[str, tuple[Hex, ...]]] = []
    for event in events:
        match event:
            case AttackOpened(bridge=bridge) if bridge:
                found.append((event.activity, bridge))
            case AttackOpened(objective=hex_) if hex_:
                found.append((event.activity, (hex_,)))
            case BridgeAttacked(by="setup" | "charges"):
                found.append(("blow", event.bridge))
            case BridgeBuilt():
                found.append(("build", event.bridge))
            case PositionChanged():
                found.append(("dig" if event.dug else "raze", (event.hex,)))
    return found


def planned_hexes(events: Sequence[Event]) -> set[Hex]:
    return {
        *(hex_ for _, hexes in objectives(events) for hex_ in hexes),
        *(hex_ for route in routes(events) for hex_ in route.hexes),
        *(event.hex for event in events if isinstance(event, Placed)),
    }


def deployed(view: View, events: Iterable[Event]) -> View:
    """The position with the counters that the plan would set up."""
    counters = view.scenario.forces.counters
    placed = {
        event.unit: SeenUnit(counters[event.unit], event.hex, event.steps)
        for event in events
        if isinstance(event, Placed)
    }
    others = (unit for unit in view.units if unit.id not in placed)
    return replace(view, units=(*others, *placed.values()))


def draw_objectives(canvas: Canvas, events: Sequence[Event]) -> None:
    for _, hexes in objectives(events):
        if len(hexes) == 1:
            ring_hexes(canvas, hexes, palette.ORANGE, "planned objective")


def label_plan(canvas: Canvas, events: Sequence[Event]) -> None:
    scale = canvas.scale
    size = 7 + 0.1 * scale.size
    for words, hexes in objectives(events):
        at = scale.bridge(hexside(*hexes)) if len(hexes) > 1 else scale.centre(hexes[0])
        pin(canvas, tag(words, size, palette.INK, palette.ORANGE, palette.INK), at)
    ends = [(_arrival(route), route.hexes[-1]) for route in routes(events) if route.way is Way.MOVE]
    for words, hex_ in ends:
        pin(canvas, tag(words, size, palette.INK, palette.WHITE, palette.INK), scale.centre(hex_))
        canvas.key["movement points spent"] = tag("MP", 16, palette.INK, palette.WHITE, palette.INK)


def _arrival(route: Route) -> str:
    units = route.units
    who = " ".join(units) if len(units) <= _IDS_IN_A_LABEL else f"{units[0]} +{len(units) - 1}"
    if route.exits:
        return f"{who} exits"
    whole, part = divmod(route.quarters, 4)
    return f"{who} to {route.hexes[-1]}: {whole if whole or not part else ''}{_QUARTERS[part]} MP"
