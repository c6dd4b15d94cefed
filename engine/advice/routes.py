"""Finding routes: fewest mines and least gas, then fewest fires, then lowest cost."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from engine.hexes import Hex
from engine.rules.ground import Ground
from engine.rules.terrain import POINT

UNLIMITED = 10**6
_PERIL = 100
"""What a minefield or persistent gas counts for, against 1 for a fire."""
_DETOUR = 6 * POINT
"""How far out of its way a stack heading somewhere will go to get round one bad hex."""


class Way(NamedTuple):
    """A legal path, but perhaps too long. Ways sort best first."""

    strays: int
    """Hexes off the road that it was told to follow."""
    fires: int
    """Infiltration fires and interdicted hexes, and much more for each peril."""
    cost: int
    path: tuple[Hex, ...]


class Search(NamedTuple):
    ground: Ground
    start: Hex | None
    entries: tuple[Hex, ...] = ()
    """Where a stack with no start may come on."""
    via: tuple[Hex, ...] = ()
    road: frozenset[Hex] | None = None

    def ways(self, limit: int) -> Iterator[Way]:
        """Ways that have passed `via`, cheapest first, leaving out any that another beats.

        One step is always within the limit (8.13).
        """
        ground, risks = self.ground, self.ground.hazards
        perils = self.perils
        queue = [(0, 0, 0, 0, self.start or Hex(0), Way(0, 0, 0, ()).path)]
        found: dict[tuple[Hex, int], list[tuple[int, int]]] = {}
        while queue:
            cost, fires, strays, passed, here, path = heappop(queue)
            while passed < len(self.via) and self.via[passed] == here:
                passed += 1
            rivals = found.setdefault((here, passed if path else -1), [])
            if rivals and any(f <= fires and s <= strays for f, s in rivals):
                continue
            rivals.append((fires, strays))
            if here and passed == len(self.via):
                yield Way(strays, fires, cost, path)
            if path and here in ground.halts:
                continue
            fouled = bool(risks.persistent_gas) and not risks.persistent_gas.isdisjoint(path)
            for end, step in self._steps(here, passed, fouled=fouled):
                if (path and cost + step > limit) or end in ground.barred:
                    continue
                if (end == self.start and not self.via) or (0, 0) in found.get((end, passed), ()):
                    continue
                fire: int = ground.draws_fire(here, end, first=not path)
                fire += (here in risks.interdicted) + _PERIL * (end in perils)
                stray = self.road is not None and end not in self.road
                more = (0, 0) if limit == UNLIMITED else (fires + fire, strays + stray)
                heappush(queue, (cost + step, *more, passed, end, (*path, end)))

    @property
    def perils(self) -> frozenset[Hex]:
        return _perils(self.ground, self.start)

    def _steps(self, here: Hex, passed: int, *, fouled: bool) -> Iterable[tuple[Hex, int]]:
        """Between neighbours in `via` there is only the direct step, so any path can be forced."""
        ground = self.ground
        if not here:
            return [(entry, ground.edge_cost(entry)) for entry in self.entries]
        links = ground.links[here]
        at_waypoint = passed < len(self.via) and here == (self.start, *self.via)[passed]
        ends = self.via[passed : passed + 1] if at_waypoint and self.via[passed] in links else links
        return [(end, ground.cost(links[end], end, fouled=fouled)) for end in ends]

    def end_of(self, way: Way) -> Hex:
        end = way.path[-1] if way.path else self.start
        assert end is not None
        return end

    def in_reach(self) -> tuple[Way, ...]:
        return _in_reach(self)

    def cheapest(self, goals: Collection[Hex]) -> Way | None:
        """The cheapest way to any of some hexes, however long it is."""
        return next((way for way in self.ways(UNLIMITED) if self.end_of(way) in goals), None)


def _perils(ground: Ground, start: Hex | None = None) -> frozenset[Hex]:
    """Minefields, real or not; and persistent gas, for a stack that can still keep clean."""
    mines, gas = ground.hazards.minefields, ground.hazards.persistent_gas
    engulfed = start and start in gas and gas.union(ground.barred).issuperset(ground.links[start])
    return mines if ground.pace.contaminated or engulfed else mines | gas


@lru_cache(maxsize=128)
def _in_reach(search: Search) -> tuple[Way, ...]:
    """Remembered, because a line is planned when its mail is checked and again when it runs."""
    return tuple(search.ways(search.ground.allowance))


@lru_cache(maxsize=64)
def costs_to(ground: Ground, goals: frozenset[Hex]) -> Mapping[Hex, int]:
    """How far every hex is from the nearest goal, for a stack that is heading there."""
    to_go: dict[Hex, int] = {}
    queue = [(0, goal) for goal in goals if goal in ground.links]
    heapify(queue)
    links, barred = ground.links, ground.barred | _perils(ground)
    while queue:
        cost, end = heappop(queue)
        if end in to_go:
            continue
        to_go[end] = cost
        cost += _DETOUR * (end in barred)
        for start in links[end]:
            if start not in to_go:
                heappush(queue, (cost + ground.cost(links[start][end], end), start))
    return to_go
