"""Picks out what a short report tells: the chief news, the story's essentials, the units to act."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from engine import events as ev
from engine.decisions import Activity, Topic
from engine.events import Event
from engine.forces import Counter, Side
from engine.hexes import Hex, distance
from engine.orders import Order, topic_of
from engine.view import SeenUnit, View
from pbem.reports.condensing import abridged, steps_lost, steps_lost_otherwise
from pbem.reports.event_groups import EventGroup, FightResult

_RESULTS: tuple[FightResult, ...] = ("taken", "cleared", "held", "struck")
"""The results that the news names, the weightiest first."""
_MOST_RESULTS = 2
_MOST_ENEMY_STACKS = 2
_MOST_STACKS_TOLD = 3
"""A longer column of marches is told without its guns and HQs."""
_CITATION = re.compile(r"\s*\(rules? [\d. and]+\)")


@dataclass(frozen=True)
class Toll:
    """What the fighting in a report came to."""

    fights: int
    results: list[tuple[Side, FightResult, list[Hex]]]
    """The weightiest results, each with the side that took, held or struck at those hexes."""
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

    ends: dict[Hex, list[str]]
    others: int
    """The guns and HQs that also moved."""


def toll_of(events: Sequence[Event], side: Side) -> Toll:
    story = abridged(events)
    found: dict[tuple[Side, FightResult], list[Hex]] = {}
    for result in _RESULTS:
        for blow in (group.blow for group in story if group.blow and group.result == result):
            hexes = found.setdefault(
                (blow.side.enemy if result == "held" else blow.side, result), []
            )
            if blow.hex not in hexes:
                hexes.append(blow.hex)
    own, enemy = (
        steps_lost(events, each) + steps_lost_otherwise(events, each) for each in (side, side.enemy)
    )
    results = [(who, result, hexes) for (who, result), hexes in found.items()]
    return Toll(len({group.fight for group in story} - {None}), results[:_MOST_RESULTS], own, enemy)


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
    """The story without its formalities, and without what the reader has only just written.

    His own marches of an earlier turn go too, since the new turn's report lists his units.
    """
    openings = [at for at, group in enumerate(story) if isinstance(group.events[0], ev.TurnBegan)]
    kept = []
    for at, group in enumerate(story):
        past = bool(openings) and at < openings[-1]
        events = [
            event
            for event in group.events
            if _matters(event, group, view) and not (past and _is_own_march(event, view))
        ]
        kept += [replace(group, events=events)] if events else []
    if kept and isinstance(kept[-1].events[0], ev.TurnBegan):
        kept.pop()
    return kept


def _is_own_march(event: Event, view: View) -> bool:
    match event:
        case ev.Moved(activity=Activity.MARCH | Activity.RESERVE):
            return event.side is view.side
    return False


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
        case ev.CityTaken():
            return group.result != "taken"
    return True


def column(moves: Iterable[ev.Moved], view: View) -> Column:
    ends: dict[Hex, list[str]] = {}
    for move in moves:
        if move.path:
            ends.setdefault(move.path[-1], []).extend(move.units)
    counters = view.scenario.forces.counters
    fighting = {
        hex_: troops
        for hex_, ids in ends.items()
        if (troops := [id_ for id_ in ids if not is_rear(counters[id_])])
    }
    others = sum(map(len, ends.values())) - sum(map(len, fighting.values()))
    if len(ends) > _MOST_STACKS_TOLD and others > 1:
        return Column(fighting, others)
    return Column(ends, 0)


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
