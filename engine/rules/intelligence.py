"""Limited intelligence and dummies (6.3, 6.4)."""

from engine.events import DummyRemoved, Event, Sighted
from engine.forces import Side
from engine.hexes import neighbours
from engine.orders import IllegalOrder
from engine.state import State, Unit, add_to
from engine.view import Sighting


def free_dummies(state: State, side: Side) -> int:
    in_play = sum(unit.dummy for unit in state.units.values() if unit.side is side)
    resting = state.tracks.resting_dummies.get(side, 0)
    return state.scenario.forces.dummy_markers - in_play - resting


def check_dummy_free(state: State, side: Side) -> None:
    if free_dummies(state, side) <= 0:
        if state.tracks.resting_dummies.get(side):
            raise IllegalOrder("6.43", "A removed dummy marker is out of use until the turn ends")
        markers = state.scenario.forces.dummy_markers
        raise IllegalOrder("6.41", f"All {markers} of your dummy markers are in use")


def take_off(state: State, unit: Unit) -> None:
    """Put a counter back among the spare ones (6.22, 6.24)."""
    del state.units[unit.id]
    state.seen.pop(unit.id, None)
    if mission := state.mission:
        for group in (mission.units, mission.moved, mission.firers):
            if unit.id in group:
                group.remove(unit.id)
        mission.observers = [pair for pair in mission.observers if pair[1] != unit.id]


def remove_dummy(state: State, unit: Unit) -> list[Event]:
    """Remove a dummy. Its marker is out of use until Bookkeeping (6.43)."""
    take_off(state, unit)
    if unit.hex is None:  # the enemy never saw it
        return []
    add_to(state.tracks.resting_dummies, unit.side, 1)
    return [DummyRemoved(unit.side, unit.id, unit.hex)]


def in_contact(state: State) -> list[Unit]:
    """The units of both sides that are next to an enemy."""
    pact = state.hexes_held(Side.PACT)
    facing = [hex_ for hex_ in state.hexes_held(Side.NATO) if not pact.isdisjoint(neighbours(hex_))]
    hexes = {*facing, *(other for hex_ in facing for other in pact.intersection(neighbours(hex_)))}
    return [unit for unit in state.units.values() if unit.hex in hexes] if hexes else []


def make_contact(state: State) -> list[Event]:
    """Show the steps of units next to an enemy (6.32), and remove dummies among them (6.42)."""
    events: list[Event] = []
    for unit in sorted(in_contact(state), key=lambda unit: (unit.at, unit.id)):
        if unit.dummy:
            events += remove_dummy(state, unit)
            continue
        before = state.seen.get(unit.id)
        state.seen[unit.id] = Sighting(unit.steps, state.tracks.turn)
        if before is None or before.steps != unit.steps:
            events.append(Sighted(unit.side.enemy, unit.id, unit.at, unit.steps))
    return events
