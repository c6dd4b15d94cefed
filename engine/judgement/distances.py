"""How far apart hexes are, for the many whole-map searches that weighing a move takes."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush

from engine.hexes import Hex, neighbours
from engine.rules.movement_costs import Ground
from engine.rules.terrain import POINT, links
from engine.scenario import Scenario

Network = Mapping[Hex, tuple[tuple[Hex, int], ...]]
"""For each hex, its neighbours and the cost of coming from them."""

TURN = 6 * POINT
"""The movement cost of a turn's march."""
_PAST_THE_ENEMY = 3 * POINT
_THROUGH_THE_ENEMY = 8 * POINT
_BLOCKED_ROAD = 50


@lru_cache(maxsize=8)
def _network(ground: Ground) -> Network:
    ways = ground.links
    return {
        end: tuple((start, ground.cost(ways[start][end], end)) for start in ways[end])
        for end in ways
    }


def _spread(
    network: Network, goals: Iterable[Hex], delays: Mapping[Hex, int], limit: float = float("inf")
) -> dict[Hex, int]:
    to_go = {goal: 0 for goal in sorted(goals) if goal in network}
    queue = [(0, goal) for goal in to_go]
    while queue:
        cost, end = heappop(queue)
        if cost > to_go[end]:
            continue
        cost += delays.get(end, 0)
        for start, step in network[end]:
            if cost + step < to_go.get(start, limit):
                to_go[start] = cost + step
                heappush(queue, (cost + step, start))
    return to_go


@lru_cache(maxsize=32)
def to_goals(
    ground: Ground, goals: frozenset[Hex], blocks: frozenset[Hex], shut: frozenset[Hex]
) -> Mapping[Hex, int]:
    """The cost from every hex to the nearest goal, round or through enemies and shut hexes."""
    delays = {near: _PAST_THE_ENEMY for block in blocks for near in neighbours(block)}
    delays |= dict.fromkeys((blocks | shut) - goals, _THROUGH_THE_ENEMY)
    return _spread(_network(ground), goals, delays)


def route(ground: Ground, to_go: Mapping[Hex, int], start: Hex) -> list[Hex]:
    """The way from a hex to the nearest goal, given the costs from `to_goals`."""
    return _descend(_network(ground), to_go, start)


def _descend(network: Network, to_go: Mapping[Hex, int], start: Hex) -> list[Hex]:
    path = [start]
    while left := to_go[path[-1]]:
        nearer = ((to_go[h] + cost, h) for h, cost in network[path[-1]] if to_go[h] < left)
        path.append(min(nearer)[1])
    return path


@lru_cache(maxsize=1024)
def one_move(ground: Ground, start: Hex) -> frozenset[Hex]:
    """About where a stack could get to on an empty map."""
    near = _spread(_network(ground), [start], {}, ground.allowance + 1)
    return frozenset(near).union(ground.links.get(start, ()))


@lru_cache(maxsize=4)
def _roads(scenario: Scenario) -> Network:
    streets = scenario.board.city_hexes
    return {
        start: tuple(
            (end, 1)
            for end, link in ways.items()
            if link.road or ({start, end} <= streets and not link.river)
        )
        for start, ways in links(scenario).items()
    }


@lru_cache(maxsize=64)
def supply_road(
    scenario: Scenario, city: frozenset[Hex], edge: frozenset[Hex], cut: frozenset[Hex]
) -> list[Hex]:
    """The line of communication from a city that is cut least, and then shortest (19.34)."""
    roads = _roads(scenario)
    ends = edge.intersection(scenario.board.road_in)
    to_go = _spread(roads, ends, dict.fromkeys(cut, _BLOCKED_ROAD))
    starts = sorted((to_go[hex_], hex_) for hex_ in city if hex_ in to_go)
    return _descend(roads, to_go, starts[0][1]) if starts else []
