"""Which bridges to blow, for a player who looks only at the enemy's best routes."""

from collections.abc import Callable, Collection
from itertools import pairwise

from engine.forces import Side
from engine.hexes import Hexside, hexside
from engine.judgement.objectives import objective_of, threats
from engine.state import State

Demolisher = Callable[[State, Side, Collection[Hexside]], tuple[Hexside, ...]]
"""A function that chooses among the bridges that a side could blow."""

_DETOURS = 3
"""How many times the enemy is taken to look for another way round."""


def bridges_to_blow(state: State, side: Side, possible: Collection[Hexside]) -> tuple[Hexside, ...]:
    """The bridges on the enemy's best routes. A side that must leave the map blows none."""
    own, theirs = objective_of(state, side), objective_of(state, side.enemy)
    if theirs is None or (own and own.exits):
        return ()
    starts = threats(state, side, theirs)
    chosen: set[Hexside] = set()
    for _ in range(_DETOURS):
        routes = map(theirs.without(chosen).route, starts)
        crossed = {hexside(*step) for route in routes for step in pairwise(route)}
        if not (more := crossed.intersection(possible) - chosen):
            break
        chosen |= more
    return tuple(sorted(chosen))
