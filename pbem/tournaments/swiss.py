"""Swiss pairing, as the cheapest perfect matching. The bye is one more opponent."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations

from pbem.tournaments.matches import Pair, Sides
from pbem.tournaments.pairing import lean, with_sides
from pbem.tournaments.standings import points
from pbem.tournaments.state import TournamentState

_BYE = 0
_MOST_LEAN = 2
_SMALL_FIELD = 10
_TIER = 10**9
"""A factor larger than any one cost's total in a round, so each cost outweighs the next."""


def can_pair(event: TournamentState) -> bool:
    """Whether another round can be paired without giving anyone a second bye."""
    return len(event.active) % 2 == 0 or not all(map(event.byes_of, event.active))


def pair(event: TournamentState) -> tuple[list[Pair], list[int]]:
    """The next round's pairs, leaders first, and its bye."""
    halves = {entrant: round(2 * points(event, entrant)) for entrant in event.active}
    met = Counter(_ordered(*match.pair) for round_ in event.rounds for match in round_.matches)
    costs = _costs(event, halves, met)
    chosen = _farsighted(costs, met, event.round_count - len(event.rounds)) or _cheapest(costs)
    pairs = [each for each in chosen if _BYE not in each]
    pairs.sort(key=lambda each: (-halves[each[0]] - halves[each[1]], each))
    return [with_sides(event, each) for each in pairs], [b for a, b in chosen if a == _BYE]


def _costs(
    event: TournamentState, halves: Mapping[int, int], met: Counter[Pair]
) -> dict[Pair, int]:
    ranked = sorted(halves, key=lambda entrant: (-halves[entrant], entrant))
    leans = {n: lean(event, n) if event.sides is Sides.BALANCED else 0 for n in ranked}
    group_size = Counter(halves.values())
    costs: dict[Pair, int] = {}
    for (high, one), (low, other) in combinations(enumerate(ranked), 2):
        gap, both = halves[one] - halves[other], _ordered(one, other)
        shared = min(abs(leans[one]), abs(leans[other])) if leans[one] * leans[other] > 0 else 0
        best_distance = 1 if gap else group_size[halves[one]] // 2
        costs[both] = _cost(
            repeats=met[both],
            lopsided=max(0, shared + 1 - _MOST_LEAN),
            gap=gap**2,
            same_side=shared,
            seeding=(low - high - best_distance) ** 2,
        )
    if len(ranked) % 2:
        for from_last, entrant in enumerate(reversed(ranked)):
            if not event.byes_of(entrant):
                costs[_BYE, entrant] = _cost(bye=from_last)
    return costs


def _cost(
    *,
    repeats: int = 0,
    lopsided: int = 0,
    bye: int = 0,
    gap: int = 0,
    same_side: int = 0,
    seeding: int = 0,
) -> int:
    total = 0
    for part in (repeats, lopsided, bye, gap, same_side, seeding):
        total = total * _TIER + part
    return total


def _cheapest(costs: Mapping[Pair, int]) -> list[Pair]:
    import networkx  # Slow to import, and seldom needed.

    graph: networkx.Graph[int] = networkx.Graph()
    most = max(costs.values()) + 1
    graph.add_weighted_edges_from((*each, most - cost) for each, cost in costs.items())
    return [_ordered(*each) for each in networkx.max_weight_matching(graph, maxcardinality=True)]


def _farsighted(costs: Mapping[Pair, int], met: Counter[Pair], rounds: int) -> list[Pair] | None:
    """In a small field, the cheapest pairing that forces no repeat in a later round either."""
    field = tuple(sorted({entrant for each in costs for entrant in each}))
    if len(field) > _SMALL_FIELD:
        return None

    @cache
    def lasts(unmet: frozenset[Pair], rounds: int) -> bool:
        if not rounds:
            return True
        scarcest = min(([each for each in unmet if n in each] for n in field), key=len)
        if len(scarcest) < rounds:
            return False
        # The rounds' order does not matter: this pair meets in the next, or never.
        both = min(scarcest)
        ways = _pairings(tuple(n for n in field if n not in both), unmet)
        rest = unmet - {both}
        return any(lasts(rest - set(way), rounds - 1) for way in ways) or lasts(rest, rounds)

    fresh = frozenset(each for each in costs if not met[each])
    ways = sorted(_pairings(field, fresh), key=lambda way: sum(costs[each] for each in way))
    return next((way for way in ways if lasts(fresh - set(way), rounds - 1)), None)


def _pairings(field: tuple[int, ...], allowed: frozenset[Pair]) -> Iterator[list[Pair]]:
    if not field:
        yield []
    for other in field[1:]:
        if (field[0], other) in allowed:
            for rest in _pairings(tuple(n for n in field[1:] if n != other), allowed):
                yield [(field[0], other), *rest]


def _ordered(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)
