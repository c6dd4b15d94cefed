"""What the Advanced Game adds to the start and the end of a game turn (21.2, 31)."""

from engine.events import Resupplied
from engine.forces import Side
from engine.markers import Marks
from engine.rules import helicopter_display
from engine.rules.marker_effects import starts_used
from engine.scenario import Stock, Supply
from engine.state import State


def _supplies(state: State) -> list[Supply]:
    gas = (Stock.GAS, Stock.PERSISTENT_GAS)
    return [s for s in state.game_turn.supplies if state.tracks.chemical or s.stock not in gas]


def take_delivery(state: State) -> list[Resupplied]:
    """Add this turn's support points and helicopters to what each side has left."""
    forces, helicopters = state.scenario.forces, state.game_turn.helicopters.items()
    for supply in _supplies(state):
        state.tracks.add_stock(supply.stock, supply.nation, supply.points)
    for type_, steps in helicopters:
        helicopter_display.deliver(state, forces.helicopters[type_], steps)
    arrivals = (
        Resupplied(
            side,
            tuple(s for s in _supplies(state) if forces.nations.get(s.nation) is side),
            tuple(each for each in helicopters if forces.helicopters[each[0]].side is side),
        )
        for side in Side
    )
    return [arrival for arrival in arrivals if arrival.supplies or arrival.helicopters]


def apply_surprise(state: State) -> None:
    for unit in state.units.values():
        unit.used |= starts_used(state, unit)


def clear_markers(state: State) -> None:
    """Clear the markers and limits that last one turn.

    See 22.13, 22.29, 23.13, 25.32, 25.64, 26.6, 27.14 and 30.13.
    """
    tracks, markers = state.tracks, state.markers
    for unit in state.units.values():
        unit.marks = Marks(contaminated=unit.marks.contaminated, immune=unit.marks.immune)
    markers.interdictions, markers.gas = [], [zone for zone in markers.gas if zone.persistent]
    tracks.ew_used, tracks.air_spent, state.lifted = set(), {}, {}
    helicopter_display.rearm(state)
