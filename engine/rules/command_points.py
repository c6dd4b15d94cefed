"""Paying command points (5.2, 5.3)."""

from collections import Counter as Multiset
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

from engine.decisions import OFF_MAP, Activity, Decision, Payment, Topic
from engine.events import Paid
from engine.forces import Formation, Side
from engine.hexes import Hex
from engine.orders import IllegalOrder
from engine.phrases import counted, listed
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.night import activity_cost
from engine.rules.procedure import Play, Procedure, require
from engine.state import State, Unit, total_steps

STEPS_PER_ENTRY_POINT = 10
"""Reinforcements pay by so many steps in place of by the hex (19.23)."""


Receipts = tuple[tuple[Hex | None, str], ...]
"""For each point spent, the hex that it was spent on and its source."""
_Needs = frozenset[tuple[int, frozenset[str]]]


@dataclass(frozen=True)
class Cost:
    """What one hex or regiment costs. One point may count toward several of its needs (5.34)."""

    hex: Hex | None
    needs: _Needs
    """Each need is a number of points, with the sources that they may come from."""


def sources_for(state: State, formation: Formation, hexes: Sequence[Hex | None]) -> frozenset[str]:
    """Where points may come from for a formation's units in any of these hexes (5.11, 5.13)."""
    return frozenset({OFF_MAP}) | {
        hq.id
        for hq in hqs(state, formation.side)
        if superior(hq.counter, formation) and any(in_range(hq, hex_) for hex_ in hexes)
    }


def allowances(state: State, side: Side) -> dict[str, int]:
    """Each source's points for the turn, in the order in which it is thrifty to spend them."""
    # A disrupted HQ has none (25.63).
    from_hqs = {hq.id: hq.kind.points * (not hq.marks.disrupted) for hq in hqs(state, side)}
    return from_hqs | {OFF_MAP: state.game_turn.off_map_points[side]}


def unspent(state: State, side: Side) -> dict[str, int]:
    spent = state.tracks.spent if side is Side.NATO else {}
    return {by: max(0, all_ - spent.get(by, 0)) for by, all_ in allowances(state, side).items()}


def nato_costs(state: State, units: Sequence[Unit], activity: Activity) -> list[Cost]:
    """What it costs to add these units to an activity, less what the mission has paid (5.33)."""
    mission = state.mission
    continuing = mission is not None and (
        mission.activity is activity or activity is Activity.REACTION
    )
    paid = mission.paid if mission and continuing else []
    costs = []
    for hex_ in dict.fromkeys(unit.hex for unit in units):
        here = [unit for unit in units if unit.hex == hex_]
        lots = 1
        if hex_ is None:
            entered = state.surviving(mission.moved) if mission and continuing else []
            steps = total_steps(here + [unit for unit in entered if unit.contingent is not None])
            lots = max(1, -(-steps // STEPS_PER_ENTRY_POINT))
        needs = set()
        for unit in here:
            sources = sources_for(state, unit.formation, [hex_])
            shattered = unit.formation.id in state.tracks.shattered
            due = lots * activity_cost(state, activity, shattered=shattered)
            due -= sum(where == hex_ and _counts_for(state, by, unit) for where, by in paid)
            if due > 0:
                needs.add((due, sources))
        if needs:
            costs.append(Cost(hex_, frozenset(needs)))
    return costs


def _counts_for(state: State, source: str, unit: Unit) -> bool:
    """Whether a point already spent on a unit's hex covers it, wherever the HQ has gone since."""
    return source == OFF_MAP or superior(state.scenario.forces.counters[source], unit.formation)


def settlements(state: State, side: Side, costs: Sequence[Cost]) -> Iterator[Receipts]:
    """Each different way to meet all of the costs."""
    left = unspent(state, side)
    sources = tuple(source for source, points in left.items() if points > 0)
    options = [_covers(cost.needs, sources) for cost in costs]
    tried: set[tuple[int, tuple[str, ...]]] = set()
    stack: list[tuple[int, Receipts]] = [(0, ())]
    while stack:
        index, receipts = stack.pop()
        used = tuple(sorted(source for _, source in receipts))
        if (index, used) in tried or any(used.count(source) > left[source] for source in used):
            continue
        tried.add((index, used))
        if index == len(costs):
            yield receipts
            continue
        for cover in reversed(options[index]):
            stack.append((index + 1, (*receipts, *((costs[index].hex, each) for each in cover))))


@lru_cache(maxsize=256)
def _covers(needs: _Needs, with_points: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """The ways to meet one cost with no point to spare."""
    useful = [s for s in with_points if any(s in sources for _, sources in needs)]
    found: list[tuple[str, ...]] = []
    for size in range(1, sum(due for due, _ in needs) + 1):
        for cover in combinations_with_replacement(useful, size):
            enough = all(sum(s in sources for s in cover) >= due for due, sources in needs)
            if enough and not any(Multiset(smaller) <= Multiset(cover) for smaller in found):
                found.append(cover)
    return tuple(found)


def affordable(state: State, side: Side, costs: Sequence[Cost]) -> bool:
    return next(settlements(state, side, costs), None) is not None


def check_affordable(state: State, side: Side, costs: Sequence[Cost], what: str, rule: str) -> None:
    if affordable(state, side, costs):
        return
    total = sum(max(due for due, _ in cost.needs) for cost in costs)
    left = {source: number for source, number in unspent(state, side).items() if number > 0}
    have = listed(f"{number} from {source}" for source, number in left.items())
    reason = f"{what} costs {counted(total, 'command point')}, and you have {have}"
    if sum(left.values()) >= total:
        reason += ", but an HQ pays only for its own subordinates within its range"
        rule, idle = "5.13", [hq for hq in hqs(state, side) if hq.id in left]
        if any((hq.hex is None) != (cost.hex is None) for hq in idle for cost in costs):
            rule, reason = "19.24", f"{reason}, and never across the edge of the map"
    raise IllegalOrder(rule, reason)


def pay(play: Play, costs: Sequence[Cost]) -> Procedure[Receipts]:
    """Spend NATO's points, asking for the sources if there is a choice (5.34, 5.36)."""
    if not costs:
        return ()
    state = play.state
    rank = list(allowances(state, Side.NATO)).index
    by_way = {
        tuple(sorted((source for _, source in receipts), key=rank)): receipts
        for receipts in settlements(state, Side.NATO, costs)
    }
    ways = tuple(sorted(by_way, key=lambda way: (len(way), [rank(s) for s in reversed(way)])))
    way = ways[0]
    if len(ways) > 1:
        way = (yield from require(Decision(Topic.PAY, Side.NATO, ways=ways), Payment)).sources
    for source in way:
        state.tracks.spent[source] = state.tracks.spent.get(source, 0) + 1
    play.log(Paid(way))
    return by_way[way]


def check_payment(decision: Decision, payment: Payment) -> None:
    if payment.sources not in decision.ways:
        ways = listed((" ".join(way) for way in decision.ways), "or")
        raise IllegalOrder("5.34", f"That does not cover the cost, which can be paid by {ways}")
