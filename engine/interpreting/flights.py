"""Chooses the hex where a stack that moves by air will land."""

from itertools import chain

from engine.decisions import Activity, Travel
from engine.hexes import Hex, distance, within
from engine.interpreting.groups import hexes_of
from engine.orders import Approaching, IllegalOrder, Move
from engine.rules import marker_effects, stacking
from engine.rules.advanced import airmobile
from engine.rules.procedure import allowed
from engine.state import State, Unit, ids


def plan_flight(state: State, activity: Activity, stack: list[Unit], order: Move) -> Travel:
    """The flight to the suitable hex nearest the goal, which may be the stack's own."""
    airmobile.check_fliers(state, stack)
    goals = _goals(state, activity, order)
    toward, start = order.route.how is Approaching.TOWARD, stack[0].hex
    perils = _perils(state, stack) - (goals if len(goals) == 1 else frozenset())

    def flight(hex_: Hex) -> Travel:
        return Travel(ids(stack), (hex_,), by_air=True)

    def legal(hex_: Hex) -> bool:
        return allowed(airmobile.check_flight, state, activity, stack, flight(hex_))

    def suits(hex_: Hex) -> bool:
        masks = stacking.masked_by_designation(state.stack(hex_) + stack)
        return hex_ not in perils and not masks and legal(hex_)

    def away(hex_: Hex) -> int:
        return min(distance(hex_, goal) for goal in goals)

    hexes = sorted(_served(state, stack) if toward else goals, key=lambda h: (away(h), h))
    best = next(chain(filter(suits, hexes), filter(legal, hexes)), None)
    if start and (not away(start) or (toward and best and away(start) <= away(best))):
        return Travel(ids(stack), ())
    return flight(best or min(goals))


def _goals(state: State, activity: Activity, order: Move) -> frozenset[Hex]:
    if order.route.goal:
        return hexes_of(state, order.route.goal)
    if activity is Activity.REACTION and state.current.objective:
        return frozenset({state.current.objective})
    raise IllegalOrder("30.15", "A move by air needs a hex to land in")


def _perils(state: State, stack: list[Unit]) -> frozenset[Hex]:
    """The hexes to avoid: minefields, real or not, and persistent gas while any unit is clean."""
    known = marker_effects.hazards(state, stack[0].side)
    if all(unit.marks.contaminated for unit in stack):
        return known.minefields
    return known.minefields | known.persistent_gas


def _served(state: State, stack: list[Unit]) -> frozenset[Hex]:
    """Where a stack may land: anywhere from beside an HQ or off the map, else by an HQ (30.15)."""
    start, area = stack[0].hex, state.scenario.area
    near = frozenset().union(*(within(hq.at, 1) for hq in airmobile.bases(state, stack[0])))
    return area if start is None or start in near else area & near
