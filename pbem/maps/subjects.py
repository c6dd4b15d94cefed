"""What a report's pictures might show, and how much each thing matters to its reader."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.decisions import Topic
from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.public_state import Phase
from engine.view import SeenUnit, View
from pbem.maps import hotspots
from pbem.maps.drawing.framing import fits
from pbem.maps.drawing.geometry import WIDE, border
from pbem.maps.routes import routes

NEEDED = 5
"""The least worth of a subject that earns a further close-up."""
_FIGHT, _THREAT, _DEED, _READY, _NEWS, _OTHER = 20, 12, 8, 6, 3, 1
_NEAR = 3
"""An enemy who ends a move within this many hexes of a unit or a city threatens it."""
_MOVING = (Topic.PLAN, Topic.ACTIVATE, Topic.MISSION, Topic.MOVE, Topic.REDEPLOY)


class Subject(NamedTuple):
    """Hexes that are shown together or not at all, the chief one first."""

    hexes: Sequence[Hex]
    worth: float


def surrounded(view: View, hex_: Hex, worth: float, hexes: int = 1) -> Subject:
    """A hex with the ground round it."""
    return Subject([hex_, *sorted(within(hex_, hexes) & view.scenario.area - {hex_})], worth)


def counters(view: View) -> list[Subject]:
    """Every stack, for any room that a close-up has to spare."""
    return [Subject([hex_], _OTHER) for side in Side for hex_ in hotspots.held_by(view, side)]


def pressing(view: View) -> list[Hex]:
    """What the viewer's question, or the attack or strike in progress, is about."""
    named = [*hotspots.asked_about(view), *hotspots.objective(view)]
    group = view.mission.units if view.mission and view.mission.activity.attack else []
    acting = [unit.hex for unit in view.units if unit.id in group and unit.hex]
    concerned = hotspots.concerned(view)
    return [
        *named,
        *nearest(acting, named),
        *(sortie.hex for sortie in view.markers.sorties),
        *nearest(concerned, named or concerned[:1]),
    ]


def news(view: View, events: Sequence[Event]) -> Iterator[Subject]:
    """The fights, the ends of moves, and other deeds."""
    for fight in hotspots.chief_fires(hotspots.fights(events)):
        yield surrounded(view, fight.fired.hex, _FIGHT)
        yield surrounded(view, fight.fired.hex, _NEWS, 2)
    ends = {route.hexes[:-3:-1] for route in routes(events) if not route.way.by_air}
    deeds = {route.hexes[-1:] for route in routes(events) if route.way.by_air}
    deeds.update(tuple(sorted(hotspots.scene(event) & view.scenario.area)) for event in events)
    yield from (Subject(hexes, _NEWS) for hexes in sorted(ends))
    yield from (Subject(hexes, _DEED) for hexes in sorted(deeds) if hexes)


def approaches(view: View, events: Sequence[Event]) -> list[Subject]:
    """Each enemy that has just moved up, with what it threatens, unless it stands at a fight."""
    enemy, area = view.side.enemy, view.scenario.area
    moved = {id_ for route in routes(events) if route.side is enemy for id_ in route.units}
    fought = {hex_ for fight in hotspots.fights(events) for hex_ in within(fight.fired.hex, 1)}
    ends = {unit.hex for unit in view.units if unit.hex and unit.id in moved} - fought
    cities, taken = view.scenario.board.city_hexes & area, view.markers.pact_cities
    prizes = {hex_ for hex_ in cities if (hex_ in taken) == (view.side is Side.PACT)}
    prizes.update(hotspots.held_by(view, view.side))
    return [
        Subject([hex_, nearest(near, [hex_])[0]], _THREAT)
        for hex_ in sorted(ends)
        if (near := within(hex_, _NEAR) & prizes)
    ]


def is_moving(view: View) -> bool:
    """Whether the viewer may be writing moves: he is asked for some, or may send them ahead."""
    if view.tracks.phase in (Phase.SETUP, Phase.OVER):
        return view.tracks.phase is Phase.SETUP
    return view.decision is None or view.decision.topic in _MOVING


def forces(view: View) -> Iterator[Subject]:
    """The viewer's units that can act, or else his entry hexes, and what is near them."""
    ready = {unit.hex for unit in view.units if unit.hex and _can_act(view, unit)}
    for hex_ in sorted(ready or hotspots.entry_hexes(view)):
        yield Subject([hex_], _READY)
        yield surrounded(view, hex_, _OTHER, 2)
    for hex_ in hotspots.held_by(view, view.side.enemy):
        if not ready.isdisjoint(within(hex_, 6)):
            yield Subject([hex_], _OTHER)


def _can_act(view: View, unit: SeenUnit) -> bool:
    formation, tracks = unit.counter.formation, view.tracks
    if unit.side is not view.side or unit.used:
        return False
    topic = view.decision.topic if view.decision else None
    if topic is Topic.MOVE and view.mission:
        return unit.id in view.mission.units
    if topic is Topic.MISSION:
        return not {formation.id, formation.division}.isdisjoint(
            {tracks.active, tracks.attached} - {None}
        )
    return topic is Topic.REDEPLOY or (formation.division or formation.id) not in tracks.activated


def setup(view: View) -> list[Subject]:
    """The hexes that the viewer sets up in. A small zone goes whole; of a large one, its front."""
    zones = {hex_ for zone in hotspots.setup_zones(view) for hex_ in zone.hexes}
    if mines := hotspots.mine_zone(view):
        zones |= mines.hexes
    hexes = zones.union(*hotspots.bridges_on_offer(view), *hotspots.sites_on_offer(view))
    if not hexes:
        return []
    threat = hotspots.enemy_approaches(view) or sorted(hexes)
    away = {hex_: distance(hex_, threat[len(threat) // 2]) for hex_ in sorted(hexes)}
    front = min(away.values())
    found = [Subject([hex_], NEEDED * 16 / (4 + far - front)) for hex_, far in away.items()]
    for zone in hotspots.setup_zones(view):
        inner = sorted(zone.hexes.difference(hex_ for hex_, _ in border(zone.hexes)))
        if inner and fits(inner, WIDE):
            middle = inner[len(inner) // 2]
            found.append(Subject(nearest(inner, [middle]), sum(each.worth for each in found)))
    return found


def nearest(hexes: Iterable[Hex], to: Collection[Hex]) -> list[Hex]:
    """The hexes, sorted by their distance from the nearest of some others."""
    return sorted(
        hexes, key=lambda hex_: (min((distance(hex_, other) for other in to), default=0), hex_)
    )
