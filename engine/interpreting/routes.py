"""Finds routes: with fewest mines and least gas, then fewest fires, then lowest cost."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any, NamedTuple

from engine.hexes import Hex, distance
from engine.rules.marker_effects import Hazards
from engine.rules.movement_costs import Ground
from engine.rules.terrain import POINT, ROAD_COST
from engine.work import remembered, spend

UNLIMITED = 10**6
_NONE: frozenset[Any] = frozenset()
_PERIL = 100
"""What a minefield or persistent gas counts for, against 1 for a fire."""
_DETOUR = 6 * POINT
"""How far out of its way a stack heading somewhere will go to get round one bad hex."""
_A_HEX = 5
"""The work of searching on from one hex."""

Steps = Sequence[tuple[Hex, int]]
"""Neighbouring hexes, each with the cost of the step."""


class Way(NamedTuple):
    """A legal path, but perhaps too long. Ways sort best first."""

    strays: int
    """Hexes off the road that it was told to follow."""
    fires: int
    """Infiltration fires and interdicted hexes, and much more for each peril."""
    cost: int
    path: tuple[Hex, ...]


class Search(NamedTuple):
    """A search for the ways that one stack can take from its start."""

    ground: Ground
    start: Hex | None
    entries: tuple[Hex, ...] = ()
    """Where a stack with no start may come on."""
    via: tuple[Hex, ...] = ()
    road: frozenset[Hex] | None = None

    def ways(self, limit: int) -> Iterator[Way]:
        """Ways that have passed `via`, cheapest first, leaving out any that another beats.

        A whole move of one step is always within the limit (8.13).
        """
        ground, start, via, road = self.ground, self.start, self.via, self.road
        barred, halts, zones, perils = ground.barred, ground.halts, ground.zones, self.perils
        gas, interdicted = ground.hazards.persistent_gas, ground.hazards.interdicted
        tariff, waypoints = _tariff(ground.for_costing), len(via)
        queue = [(0, 0, 0, 0, start or Hex(0), Way(0, 0, 0, ()).path)]
        found: dict[tuple[Hex, int], list[tuple[int, int]]] = {}
        # By waypoints passed: the least cost yet to each hex with no fire and no straying.
        flawless: list[dict[Hex, int]] = [{} for _ in range(waypoints + 1)]
        while queue:
            cost, fires, strays, passed, here, path = heappop(queue)
            spend(_A_HEX)
            if passed < waypoints and via[passed] == here:
                while passed < waypoints and via[passed] == here:
                    passed += 1
                if limit == UNLIMITED:  # only cost counts, so no later arrival here can do better
                    queue.clear()
            rivals = found.setdefault((here, passed if path else -1), [])
            if rivals and (rivals[-1] == (0, 0) or _beaten(rivals, fires, strays)):
                continue
            rivals.append((fires, strays))
            if here and passed == waypoints:
                yield Way(strays, fires, cost, path)
            if path and here in halts:
                continue
            fouled = bool(gas or ground.tainted) and ground.fouled_after(path)
            steps = tariff.leaving(here, fouled=fouled) if here else self._ways_in()
            if passed < waypoints and here and here == (start, *via)[passed]:
                # Between neighbours in `via` there is only the direct step, to force any path.
                steps = [step for step in steps if step[0] == via[passed]] or steps
            least, exposed, delayed = flawless[passed], here in zones, here in interdicted
            begun = path or ground.under_way
            for end, step in steps:
                total = cost + step
                if total > least.get(end, total) or (total > limit and begun) or end in barred:
                    continue
                if end == start and not via:
                    continue
                fired = strayed = 0
                if limit != UNLIMITED:
                    fired = fires + delayed + (_PERIL if end in perils else 0)
                    fired += exposed and ground.draws_fire(here, end, first=not begun)
                    strayed = strays + (road is not None and end not in road)
                if not (fired or strayed):
                    least[end] = total
                heappush(queue, (total, fired, strayed, passed, end, (*path, end)))

    @property
    def perils(self) -> frozenset[Hex]:
        return _perils(self.ground, self.start)

    def _ways_in(self) -> Steps:
        return [(entry, self.ground.edge_cost(entry)) for entry in self.entries]

    def end_of(self, way: Way) -> Hex:
        end = way.path[-1] if way.path else self.start
        assert end is not None
        return end

    def in_reach(self) -> tuple[Way, ...]:
        return _in_reach(self)

    def first_out_of_reach(self) -> int | None:
        """The index of the first `via` hex that is too far even by straight highways, if any."""
        hexes, most = 0, max(1, self.ground.allowance // min(ROAD_COST.values()))
        start = (self.start,) if self.start else self.via[:1]
        for index, leg in enumerate(pairwise(start + self.via)):
            if (hexes := hexes + distance(*leg)) > most:
                return index
        return None

    def cheapest(self, goals: Collection[Hex]) -> Way | None:
        """The cheapest way to any of some hexes, however long it is."""
        return next((way for way in self.ways(UNLIMITED) if self.end_of(way) in goals), None)


def _beaten(rivals: list[tuple[int, int]], fires: int, strays: int) -> bool:
    return any(f <= fires and s <= strays for f, s in rivals)


class _Tariff:
    """What steps cost on one ground. Away from zones and markers, they cost as on a bare map."""

    def __init__(self, ground: Ground) -> None:
        self._ground, self._links = ground, ground.links
        bridges = ground.blown | ground.built
        unusual = ground.zones.union(ground.hazards.obstacles, ground.hazards.gas, *bridges)
        bare = replace(ground, blown=_NONE, built=_NONE, zones=_NONE, hazards=Hazards())
        self._unusual = unusual
        self._bare = _bare_tariff(bare) if unusual else None
        self._leaving: dict[Hex, Steps] = {}
        self._entering: dict[Hex, Steps] = {}

    def leaving(self, start: Hex, *, fouled: bool = False) -> Steps:
        if fouled:
            return self._from(start, fouled=True)
        if (steps := self._leaving.get(start)) is None:
            if self._bare and self._unusual.isdisjoint(self._links[start]):
                steps = self._bare.leaving(start)
            self._leaving[start] = steps = steps or self._from(start, fouled=False)
        return steps

    def _from(self, start: Hex, *, fouled: bool) -> Steps:
        cost, links = self._ground.cost, self._links[start]
        return tuple((end, cost(link, end, fouled=fouled)) for end, link in links.items())

    def entering(self, end: Hex) -> Steps:
        if self._bare and end not in self._unusual:
            return self._bare.entering(end)
        if (steps := self._entering.get(end)) is None:
            cost, links = self._ground.cost, self._links
            steps = tuple((start, cost(links[start][end], end)) for start in links[end])
            self._entering[end] = steps
        return steps


_tariff = lru_cache(maxsize=8)(_Tariff)
_bare_tariff = lru_cache(maxsize=8)(_Tariff)


def _perils(ground: Ground, start: Hex | None = None) -> frozenset[Hex]:
    """The hexes to avoid: minefields, real or not, and persistent gas if the stack is clean."""
    mines, gas = ground.hazards.minefields, ground.hazards.persistent_gas
    engulfed = start and start in gas and gas.union(ground.barred).issuperset(ground.links[start])
    return mines if ground.pace.contaminated or engulfed else mines | gas


@remembered(48)
def _in_reach(search: Search) -> tuple[Way, ...]:
    """The ways within a search's allowance. They are cached, as a line is checked and then run."""
    return tuple(search.ways(search.ground.allowance))


def costs_to(ground: Ground, goals: frozenset[Hex]) -> Mapping[Hex, int]:
    """How far every hex is from the nearest goal, for a stack that is heading there."""
    return _costs_to(ground.for_costing, ground.barred | _perils(ground), goals)


@remembered(32)
def _costs_to(ground: Ground, shunned: frozenset[Hex], goals: frozenset[Hex]) -> Mapping[Hex, int]:
    spend(_A_HEX * len(ground.scenario.area) // 2)
    to_go: dict[Hex, int] = {}
    least = dict.fromkeys(goals & ground.scenario.area, 0)
    queue = sorted((0, goal) for goal in least)
    entering = _tariff(ground).entering
    while queue:
        cost, end = heappop(queue)
        if end in to_go:
            continue
        to_go[end] = cost
        if end in shunned:
            cost += _DETOUR
        for start, step in entering(end):
            if cost + step < least.get(start, UNLIMITED):
                least[start] = cost + step
                heappush(queue, (cost + step, start))
    return to_go
