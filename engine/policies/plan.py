"""Keeps the lines of a defence plan, which stand among a side's standing orders."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine import orders as o
from engine.hexes import Hex, distance, within
from engine.interpreting import groups
from engine.orders import ALL, Intent
from engine.state import State
from engine.work import spend

Numbered = tuple[int, o.Standing]

RESERVE_RADIUS = 2
"""How far round its place a reserve helps, unless its line says `within`."""
_SMALL_RADIUS = 8
"""Beyond this, it is quicker to go through the whole map than round a hex."""


def lines(book: Iterable[Numbered]) -> list[Numbered]:
    """The standing orders that make up the defence plan."""
    return list(filter(is_line, book))


def is_line(entry: Numbered) -> bool:
    return isinstance(entry[1].order, o.Defence)


def defence_in(entry: Numbered) -> o.Defence:
    assert isinstance(entry[1].order, o.Defence)
    return entry[1].order


def reaches(area: o.Area, hex_: Hex, radius: int = 0) -> bool:
    """Whether a hex lies in an area, which has this radius unless it states its own."""
    spend(len(area.hexes))
    return any(distance(hex_, middle) <= (area.radius or radius) for middle in area.hexes)


def hexes_in(state: State, area: o.Area) -> frozenset[Hex]:
    """The hexes of an area that are in play."""
    if area.radius > _SMALL_RADIUS:
        return frozenset(hex_ for hex_ in state.scenario.area if reaches(area, hex_))
    spend(len(area.hexes) * (1 + area.radius))
    return state.scenario.area & frozenset().union(*(within(h, area.radius) for h in area.hexes))


def names_for(state: State, line: o.Defence, id_: str) -> list[str]:
    """The names in a line that stand for a counter.

    A formation's name means its guns after `keep`, and its other units after `reserve`.
    """
    group, counter = line.group, state.scenario.forces.counters[id_]
    if group is None or groups.excepted(state, group, id_):
        return []
    meant = {
        Intent.KEEP: counter.kind.artillery,
        Intent.RESERVE: not (counter.kind.artillery or counter.kind.hq),
    }.get(line.intent, True)
    wide = (ALL, counter.formation.id, counter.formation.division) if meant else ()
    return [name for name in group.names if name == id_ or name in wide]


def check(state: State, line: o.Defence) -> None:
    """Refuse a line about a place outside the play area, or about no counter that could obey."""
    for area in line.places:
        if not hexes_in(state, area):
            raise o.IllegalOrder(None, f"{area.name or area.hexes[0]} is outside the play area")
    named = {name for id_ in state.scenario.forces.counters for name in names_for(state, line, id_)}
    for name in line.group.names if line.group else ():
        if name not in named and not groups.is_counter(state, name):
            kind = "guns" if line.intent is Intent.KEEP else "units that could react"
            raise o.IllegalOrder(
                None, f"{name} has no {kind}", "Name the counters that you mean instead."
            )


def amended(state: State, book: Sequence[Numbered], new: o.Defence, since: int) -> list[Numbered]:
    """The book less all that a new line takes the place of.

    Lines numbered above `since` came in the same mail, and only a release takes from those.
    """
    left = []
    for number, standing in book:
        old = standing.order
        if not isinstance(old, o.Defence) or (number > since and new.intent is not Intent.RELEASE):
            left.append((number, standing))
        elif rest := _less(state, old, new):
            left.append((number, replace(standing, order=rest)))
    return left


def _less(state: State, old: o.Defence, new: o.Defence) -> o.Defence | None:
    if new.group:
        return _less_units(state, old, new) if old.group else old
    if not new.places:
        return None
    if not old.places or (old.group and new.intent is not Intent.RELEASE):
        return old
    taken = frozenset().union(*(hexes_in(state, area) for area in new.places))
    places: list[o.Area] = []
    for area in old.places:
        hexes = hexes_in(state, area)
        if new.intent is Intent.RELEASE and hexes & taken:
            places += [o.Area((hex_,)) for hex_ in sorted(hexes - taken)]
        elif hexes - taken:
            places.append(area)
    return replace(old, places=tuple(places)) if places else None


def _less_units(state: State, old: o.Defence, new: o.Defence) -> o.Defence | None:
    assert old.group
    spend(len(state.scenario.forces.counters) * len(old.group.names))
    mine = {id_: names_for(state, old, id_) for id_ in state.scenario.forces.counters}
    taken = [id_ for id_, names in mine.items() if names and names_for(state, new, id_)]
    needed = {name for id_, names in mine.items() if id_ not in taken for name in names}
    names = tuple(name for name in old.group.names if name in needed)
    without = old.group.without + tuple(id_ for id_ in taken if needed.intersection(mine[id_]))
    return replace(old, group=o.Group(names, without)) if names else None
