"""From a move by air as written to the hex where one stack will land."""

from engine.advice.groups import hexes_of
from engine.decisions import Activity, Travel
from engine.hexes import Hex, distance, within
from engine.orders import Approaching, IllegalOrder, Move
from engine.rules import stacking
from engine.rules.advanced import airmobile
from engine.rules.procedure import allowed
from engine.state import State, Unit, ids


def plan_flight(state: State, activity: Activity, stack: list[Unit], order: Move) -> Travel:
    """With a choice of hexes: the nearest to the goal that has room, no mines and no masking."""
    route = order.route
    airmobile.check_fliers(state, stack)
    if route.goal:
        goals = hexes_of(state, route.goal)
    elif activity is Activity.REACTION and state.current.objective:
        goals = frozenset({state.current.objective})
    else:
        raise IllegalOrder("30.15", "A move by air needs a hex to land in")

    def flight(hex_: Hex) -> Travel:
        return Travel(ids(stack), (hex_,), by_air=True)

    def suits(hex_: Hex) -> bool:
        return (
            hex_ not in state.markers.mines
            and not stacking.masked_by_designation(state.stack(hex_) + stack)
            and allowed(airmobile.check_flight, state, activity, stack, flight(hex_))
        )

    toward = route.how is Approaching.TOWARD
    hexes = _served(state, stack) if toward else goals
    by_nearness = sorted(hexes, key=lambda hex_: (min(distance(hex_, g) for g in goals), hex_))
    return flight(next(filter(suits, by_nearness), min(goals)))


def _served(state: State, stack: list[Unit]) -> frozenset[Hex]:
    """Anywhere from beside an HQ or from off the map, and otherwise only to an HQ (30.15)."""
    start, area = stack[0].hex, state.scenario.area
    near = frozenset().union(*(within(hq.at, 1) for hq in airmobile.bases(state, stack[0])))
    return area if start is None or start in near else area & near
