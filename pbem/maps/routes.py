"""The moves in a run of events, as lines from hex to hex."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from engine.events import Advanced, Event, Exited, Flew, Moved, Retreated, TurnedBack
from engine.forces import Side
from engine.hexes import Hex


class RouteKind(StrEnum):
    MOVE = "move"
    RETREAT = "retreat"
    ADVANCE = "advance"
    FLIGHT = "flight"
    RETURN = "flight turned back"

    @property
    def by_air(self) -> bool:
        return self in (RouteKind.FLIGHT, RouteKind.RETURN)


@dataclass(frozen=True)
class Route:
    """The hexes that some units passed through in one move."""

    side: Side
    way: RouteKind
    units: tuple[str, ...]
    hexes: tuple[Hex, ...]
    quarters: int = 0
    enters: bool = False
    """Whether the units came from off the map."""
    exits: bool = False


def routes(events: Iterable[Event]) -> list[Route]:
    """The routes in these events, in order. The parts of an interrupted move make one route."""
    found: list[Route] = []
    for event in events:
        match event:
            case Moved(side=side, units=units, start=start, path=path) if path:
                hexes = path if start is None else (start, *path)
                _add(
                    found, Route(side, RouteKind.MOVE, units, hexes, event.quarters, start is None)
                )
            case Exited(side=side, units=units, hex=hex_):
                _add(found, Route(side, RouteKind.MOVE, units, (hex_,), exits=True))
            case Retreated() | Advanced():
                way = RouteKind.RETREAT if isinstance(event, Retreated) else RouteKind.ADVANCE
                found.append(Route(event.side, way, event.units, (event.start, event.hex)))
            case Flew(side=side, units=units, start=start, hex=hex_):
                hexes = (hex_,) if start is None else (start, hex_)
                found.append(Route(side, RouteKind.FLIGHT, units, hexes, enters=start is None))
            case TurnedBack():
                found += _way_back(found, event)
    return found


def _way_back(found: list[Route], event: TurnedBack) -> list[Route]:
    """The route of a flight that was turned back. There is none if it never left."""
    theirs = [route for route in found if not set(route.units).isdisjoint(event.units)]
    if not theirs or (out := theirs[-1]).way is not RouteKind.FLIGHT:
        return []
    if event.hex != (None if out.enters else out.hexes[0]):
        return []
    return [Route(event.side, RouteKind.RETURN, event.units, out.hexes[::-1], exits=out.enters)]


def _add(found: list[Route], route: Route) -> None:
    if found and _continues(found[-1], route):
        last = found.pop()
        route = replace(
            route,
            hexes=last.hexes + route.hexes[1:],
            quarters=max(last.quarters, route.quarters),
            enters=last.enters,
        )
    found.append(route)


def _continues(last: Route, route: Route) -> bool:
    return (
        last.way is RouteKind.MOVE
        and last.hexes[-1] == route.hexes[0]
        and not set(last.units).isdisjoint(route.units)
        and (route.exits or route.quarters > last.quarters)
    )
