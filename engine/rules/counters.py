"""Counters, and the steps on them (6.1)."""

from engine.forces import MAX_STEPS, Counter, Side
from engine.orders import IllegalOrder
from engine.phrases import SIDE, counted
from engine.state import State, Unit


def spare_counters(state: State, pool: str) -> list[str]:
    return [
        id_
        for id_ in state.scenario.forces.pools[pool].counters
        if id_ not in state.units and id_ not in state.tracks.lost_hqs
    ]


def own_counter(state: State, side: Side, id_: str) -> Counter:
    counter = state.scenario.forces.counters.get(id_)
    if counter is None:
        raise IllegalOrder("6.13", f"This scenario has no counter {id_}")
    if counter.side is not side:
        raise IllegalOrder(None, f"{id_} belongs to {SIDE[counter.side]}")
    return counter


def own_unit(state: State, side: Side, id_: str) -> Unit:
    """One of a side's units in play, perhaps still off the map."""
    pool = own_counter(state, side, id_).pool
    if id_ not in state.units:
        if error := still_to_come(state, id_, [pool]):
            raise error
        raise IllegalOrder("6.15", f"{id_} is not in play: it carries no steps", secret=True)
    return state.units[id_]


def still_to_come(state: State, name: str, pools: list[str]) -> IllegalOrder | None:
    """The reason why a name has no unit, if it is that these pools' steps have yet to enter."""
    waiting = {waiting.contingent for waiting in state.waiting if waiting.pool in pools}
    for contingent in state.scenario.contingents:
        if contingent.turn and contingent.id in waiting:
            return IllegalOrder(
                "19.2", f"{name} has not entered the map, which takes a mission", unrelated=True
            )
        due, trigger = state.tracks.due(contingent), contingent.trigger
        if due > state.tracks.turn and not contingent.steps.keys().isdisjoint(pools):
            when = f"turn {due}"
            if trigger and contingent.id not in state.tracks.triggered:
                when = f"{counted(trigger.turns, 'turn')} after {trigger.text}"
            return IllegalOrder("19.2", f"{name} does not arrive until {when}", unrelated=True)
    return None


def unit_on_map(state: State, side: Side, id_: str) -> Unit:
    unit = own_unit(state, side, id_)
    if unit.hex is None:
        raise IllegalOrder("19.2", f"{id_} has not entered the map", unrelated=True)
    return unit


def check_load(counter: Counter, steps: int) -> None:
    """Check that one counter can carry so many steps (6.14, 6.16)."""
    if counter.kind.hq and steps != 1:
        raise IllegalOrder("6.16", f"{counter.id} is an HQ, which is always one step")
    if steps > MAX_STEPS:
        raise IllegalOrder(
            "6.14", f"{counter.id} would carry {steps} steps; {MAX_STEPS} is the most"
        )
