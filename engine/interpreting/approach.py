"""Finds the moves that bring an attack's units to its objective."""

from engine.decisions import Topic
from engine.hexes import Hex, hexside, neighbours
from engine.interpreting.routes import Way
from engine.interpreting.travel import search_for
from engine.orders import Approaching, Area, Group, IllegalOrder, Move, Route
from engine.rules import attacks, stacking
from engine.rules.procedure import allowed
from engine.state import State, Unit, ids


def approach(state: State, units: list[Unit]) -> tuple[Move, ...]:
    """The `move` lines that take these units of the present attack to where they can fire.

    A stack stays together if there is room. Units that cannot get there have no line.
    """
    state = state.copy()
    stacks: dict[tuple[object, ...], list[Unit]] = {}
    for unit in state.surviving(sorted(ids(units))):
        if allowed(attacks.check_movers, state, [unit]):
            together = (unit.hex or unit.contingent, unit.formation.id, unit.kind.airmobile)
            stacks.setdefault(together, []).append(unit)
    moves: list[Move] = []
    for stack in stacks.values():
        found = [whole] if (whole := _move(state, stack)) else [_move(state, [u]) for u in stack]
        moves += filter(None, found)
    return tuple(moves)


def _move(state: State, stack: list[Unit]) -> Move | None:
    """Make one stack's move, on the ground or else by air, and return its line."""
    mission, group = state.current, Group(ids(stack))
    if way := _best_way(state, stack):
        for unit in stack:
            unit.hex = way.path[-1]
        return Move(Topic.MOVE, group, Route(goal=Area(way.path[-1:])))
    if mission.objective and stack[0].kind.airmobile:
        beside = Area((mission.objective,), radius=1)
        return Move(Topic.MOVE, group, Route(how=Approaching.INTO, goal=beside, by_air=True))
    return None


def _best_way(state: State, stack: list[Unit]) -> Way | None:
    """The way that draws the least fire, then needs no fire across a river, then costs least."""
    objective = state.current.objective
    stands = neighbours(objective) if objective else state.current.bridge or ()
    try:
        ways = search_for(state, state.current.activity, stack, Route()).in_reach()
    except IllegalOrder:
        return None

    def rank(way: Way) -> tuple[int, bool, Way]:
        river = objective is not None and hexside(way.path[-1], objective) in state.board.river_at
        return way.fires, river, way

    arriving = (way for way in ways if way.path and way.path[-1] in stands)
    return min((w for w in arriving if _has_room(state, w.path[-1], stack)), key=rank, default=None)


def _has_room(state: State, hex_: Hex, stack: list[Unit]) -> bool:
    together = state.stack(hex_) + stack
    return stacking.may_stack(together) and not stacking.masked_by_designation(together)
