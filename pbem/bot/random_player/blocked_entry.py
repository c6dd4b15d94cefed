"""Steering both sides towards a blocked entry road (19.28), which chance alone never brings about.

One side keeps steps back where it has a single road to enter by, and the other goes to shut it.
"""

from engine.hexes import Hex, distance
from engine.rules.reinforcements import awaits_diversion
from engine.state import State


def keeps_back(state: State, formation: str) -> bool:
    """Whether only the last pool of a formation waits, and its one road is still open."""
    pools = state.scenario.forces.pools
    due = [each for each in state.waiting if pools[each.pool].formation.id == formation]
    return (
        len(due) == 1
        and _sole_road(state, due[0].contingent) is not None
        and not awaits_diversion(state, due[0].contingent)
    )


def places(state: State, contingent: int) -> list[Hex]:
    """A contingent's empty entry hexes at or near the one road of some enemies."""
    own = state.scenario.contingents[contingent]
    theirs = [each.id for each in state.scenario.contingents if each.side is not own.side]
    roads = [road for id_ in theirs if (road := _sole_road(state, id_))]
    entries = [] if own.by_air else sorted(_entries(state) & own.zones[0].hexes)
    near = [hex_ for hex_ in entries if any(distance(hex_, road) <= 2 for road in roads)]
    return [hex_ for hex_ in near if not state.stack(hex_)]


def _sole_road(state: State, contingent: int) -> Hex | None:
    arrival = state.scenario.contingents[contingent]
    if arrival.by_air or not arrival.turn:
        return None
    roads = _entries(state) & arrival.zones[0].hexes
    return min(roads) if len(roads) == 1 else None


def _entries(state: State) -> frozenset[Hex]:
    return state.scenario.edge.intersection(state.board.road_in)
