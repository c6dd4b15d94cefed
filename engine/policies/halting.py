"""When a stack that has met fire, interdiction or flak waits for its owner, and when it turns."""

from collections.abc import Sequence

from engine.decisions import Decision, Topic
from engine.hexes import distance
from engine.interpreting.travel import search_for
from engine.orders import (
    Area,
    Compare,
    Halt,
    Measure,
    Mode,
    PlayOrder,
    Proceed,
    Route,
    Standing,
    Stop,
)
from engine.policies.conditions import Situation
from engine.rules import movement, stacking
from engine.rules.zones import controlled_by, hexes_beside
from engine.state import State, total_steps


def heavy_loss(state: State, decision: Decision) -> bool:
    """Whether the stack has now lost a third of its steps, or flak has turned any back."""
    lost, left = decision.hits, total_steps(state.surviving(decision.units))
    return lost > 0 and (movement.rest_of_move(state).by_air or 3 * lost >= lost + left)


def way_out(state: State, decision: Decision) -> PlayOrder | None:
    """The order that spares a stack the fire still ahead after a heavy loss; None to go on.

    It breaks contact if it can, since to stop next to the enemy draws defensive fire (10.22).
    """
    rest, enemy = movement.rest_of_move(state), decision.side.enemy
    stack, zones = state.surviving(decision.units), controlled_by(state, enemy)
    to_leave = rest.path if rest.exits else rest.path[:-1]
    if not heavy_loss(state, decision) or zones.isdisjoint(to_leave):
        return None
    search, contact = (
        search_for(state, state.current.activity, stack, Route()),
        hexes_beside(state, enemy),
    )
    clear = [
        (distance(way.path[-1], rest.path[-1]), way.cost, way.path[-1])
        for way in search.in_reach()
        if way.path and contact.isdisjoint(way.path) and search.perils.isdisjoint(way.path)
        if stacking.may_stack(state.stack(way.path[-1]) + stack)
    ]
    if clear:
        return Proceed(Route(goal=Area((min(clear)[-1],))))
    return Halt() if stacking.may_stack(state.stack(stack[0].at)) else None


def implied_orders(
    state: State, decision: Decision, stops: Sequence[Stop], lost_before: int
) -> list[tuple[int, Standing]]:
    """What holds for a paused stack where no standing order speaks: ask, or else go on.

    A mail's `stop never`, or its own limit on losses, takes the place of the usual third.
    """
    if decision.topic is not Topic.HALT:
        return []
    situation = Situation(state, decision, state.surviving(decision.units), lost_before=lost_before)
    limits = [
        stop.conditions
        for stop in stops
        if any(isinstance(c, Compare) and c.measure is Measure.LOSSES for c in stop.conditions)
    ]
    if limits:
        asks = decision.hits > 0 and any(map(situation.satisfies, limits))
    else:
        asks = heavy_loss(state, decision) and all(stop.conditions for stop in stops)
    return [(0, Standing(topic=Topic.HALT, mode=Mode.ASK if asks else Mode.NEVER))]
