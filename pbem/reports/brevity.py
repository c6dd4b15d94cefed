"""Picks out what a short report tells: the chief news, the story's essentials, the units to act."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine import events as ev
from engine.decisions import Topic
from engine.events import Event
from engine.forces import Counter, Side
from engine.hexes import Hex, distance
from engine.orders import Order, topic_of
from engine.view import SeenUnit, View
from pbem.reports.condensing import abridged, steps_lost, steps_lost_otherwise
from pbem.reports.event_groups import EventGroup, FightResult

_RESULTS: tuple[FightResult, ...] = ("taken", "cleared", "held", "struck")
"""The results that the news names, the weightiest first."""
_MOST_RESULTS = 3
_MOST_ENEMY_STACKS = 2
_MOST_UNITS_TOLD = 3
"""A longer column of marches is told without its guns and HQs."""
_CITATION = re.compile(r"\s*\(rules? [\d. and]+\)")


@dataclass(frozen=True)
class Toll:
    """What the fighting in a report came to."""

    fights: int
    results: list[tuple[Side, FightResult, list[Hex]]]
    """The weightiest results, each with the side that took, held or struck at those hexes."""
    untold: int
    """The number of fights that are not among those results."""
    own: int
    """The steps that the reader lost, from any cause."""
    enemy: int


@dataclass(frozen=True)
class Movers:
    """The units that one side moved or set up, and the one that is now closest to its enemy."""

    count: int
    placed: bool
    nearest: SeenUnit | None = None
    opposite: SeenUnit | None = None
    distance: int = 0


@dataclass(frozen=True)
class Column:
    """Marches in a row, by where they ended."""

    ends: list[tuple[list[str], list[Hex]]]
    """Counters with their hex, or a formation with the hexes of all its fighting units."""
    others: int
    """The guns and HQs that also moved."""


def toll_of(events: Sequence[Event], side: Side) -> Toll:
    story = abridged(events)
    found: dict[tuple[Side, FightResult], list[Hex]] = {}
    numbers: dict[tuple[Side, FightResult], set[int | None]] = {}
    for result in _RESULTS:
        for group in story:
            if (blow := group.blow) and group.result == result:
                key = (blow.side.enemy if result == "held" else blow.side, result)
                found[key] = list(dict.fromkeys([*found.get(key, ()), blow.hex]))
                numbers.setdefault(key, set()).add(group.fight)
    own, enemy = (
        steps_lost(events, each) + steps_lost_otherwise(events, each) for each in (side, side.enemy)
    )
    results = [(who, result, hexes) for (who, result), hexes in found.items()]
    fights = {group.fight for group in story} - {None}
    untold = fights.difference(*list(numbers.values())[:_MOST_RESULTS])
    return Toll(len(fights), results[:_MOST_RESULTS], len(untold), own, enemy)


def moved_by(events: Iterable[Event], view: View, side: Side) -> Movers:
    placed: set[str] = set()
    moved: set[str] = set()
    for event in events:
        match event:
            case ev.Placed() if event.side is side:
                placed.add(event.unit)
            case ev.Moved(path=(_, *_)) | ev.Flew() if event.side is side:
                moved.update(event.units)
    ids = placed | moved
    pairs = (
        (distance(unit.hex, other.hex), unit, other)
        for unit in view.units
        if unit.id in ids and unit.hex
        for other in view.units
        if other.side is not side and other.hex
    )
    if closest := min(pairs, key=lambda pair: pair[0], default=None):
        return Movers(len(ids), not moved, closest[1], closest[2], closest[0])
    return Movers(len(ids), not moved)


def essentials(story: Sequence[EventGroup], view: View) -> list[EventGroup]:
    """The story without its formalities."""
    kept = []
    for group, following in pairwise([*story, EventGroup()]):
        if _only_announces(group, following, view):
            continue
        events = [event for event in group.events if _matters(event, group, view)]
        kept += [replace(group, events=events)] if events else []
    if kept and isinstance(kept[-1].events[0], ev.TurnBegan):
        kept.pop()
    return kept


def _only_announces(group: EventGroup, following: EventGroup, view: View) -> bool:
    """Whether a group is the activation of a brigade whose march is told next, and so names it."""
    first, counters = group.events[0], view.scenario.forces.counters
    return isinstance(first, ev.Activated) and any(
        counters[id_].formation.id == first.formation and not is_rear(counters[id_])
        for move in following.events
        if isinstance(move, ev.Moved) and move.path
        for id_ in move.units
    )


def has_units(view: View, formation: str) -> bool:
    """Whether any counter of a formation is still in play."""
    return any(unit.counter.formation.id == formation for unit in view.units)


def _matters(event: Event, group: EventGroup, view: View) -> bool:
    match event:
        case ev.Passed(forced=True) | ev.Restacked() | ev.Paid() | ev.Unsealed():
            return False
        case ev.Planned() | ev.ChargesLifted():
            return False
        case ev.AttackOpened(objective=None, bridge=None):
            return "moved" not in group.kinds
        case ev.InitiativeWon():
            return event.phase == "mission"
        case ev.Activated():
            return event.side is not view.side
        case ev.Sighted():  # The pictures and the lists show steps that are still in sight.
            return not any(unit.id == event.unit and unit.steps for unit in view.units)
        case ev.LeftBehind():
            return view.side is Side.PACT
        case ev.ShatterChanged():
            return has_units(view, event.formation)
        case ev.CityTaken():
            return group.result != "taken"
    return True


def column(moves: Iterable[ev.Moved], view: View) -> Column:
    counters = view.scenario.forces.counters
    ends = {id_: move.path[-1] for move in moves if move.path for id_ in move.units}
    troops = {id_: hex_ for id_, hex_ in ends.items() if not is_rear(counters[id_])}
    others = len(ends) - len(troops)
    if len(ends) <= _MOST_UNITS_TOLD or others == 1:
        troops, others = ends, 0
    stayed = {
        unit.counter.formation.id
        for unit in view.units
        if unit.id not in ends and not is_rear(unit.counter)
    }
    members: dict[str, list[str]] = {}
    for id_ in troops:
        members.setdefault(counters[id_].formation.id, []).append(id_)
    names: dict[tuple[Hex, ...], list[str]] = {}
    for formation, ids in members.items():
        if ids[1:] and formation not in stayed and not all(is_rear(counters[i]) for i in ids):
            names.setdefault(tuple(dict.fromkeys(ends[id_] for id_ in ids)), []).append(formation)
            continue
        for id_ in ids:
            names.setdefault((ends[id_],), []).append(id_)
    return Column([(ids, list(hexes)) for hexes, ids in names.items()], others)


def is_last_step(order: Order) -> bool:
    """Whether an order is for one of the steps that an attack may end without."""
    return topic_of(order) in (Topic.SUPPORT, Topic.FIRE, Topic.KILL, Topic.ADVANCE)


def is_rear(counter: Counter) -> bool:
    """Whether a counter is a gun or an HQ."""
    return counter.kind.hq or counter.kind.artillery


def uncited(text: str) -> str:
    """The text without its rule numbers."""
    return _CITATION.sub("", text)


def by_hex(units: Iterable[SeenUnit]) -> list[tuple[Hex | None, list[SeenUnit]]]:
    stacks: dict[Hex | None, list[SeenUnit]] = {}
    for unit in units:
        stacks.setdefault(unit.hex, []).append(unit)
    return list(stacks.items())


def able_to_act(view: View, ids: Collection[str]) -> dict[str, list[SeenUnit]]:
    """The unused units on the map that would serve if these were activated, by formation (4.5)."""
    forces = view.scenario.forces
    nations = {forces.formations[id_].nation for id_ in ids}
    fresh = {u.id: u for u in view.units if u.side is view.side and u.hex and not u.used}
    found: dict[str, list[SeenUnit]] = {}
    for unit in (fresh[id_] for id_ in forces.counters if id_ in fresh):
        it = unit.counter.formation
        serves_any = (
            (it.independent or it.attachable) and it.division is None and it.nation in nations
        )
        if it.id in ids or it.division in ids or serves_any:
            found.setdefault(it.id, []).append(unit)
    return found


def nearest_enemies(view: View, units: Iterable[SeenUnit]) -> list[SeenUnit]:
    """The units of the few enemy stacks that are nearest to these."""
    posts = {unit.hex for unit in units if unit.hex}
    enemies = [unit for unit in view.units if unit.side is not view.side]
    hexes = sorted({unit.hex for unit in enemies if unit.hex}) if posts else []
    hexes.sort(key=lambda hex_: min(distance(hex_, post) for post in posts))
    return [unit for hex_ in hexes[:_MOST_ENEMY_STACKS] for unit in enemies if unit.hex == hex_]
