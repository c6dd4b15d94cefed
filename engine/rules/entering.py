"""What follows whenever units enter a hex, however they got there."""

from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex, hexside
from engine.rules import bridges, cities
from engine.rules.intelligence import make_contact
from engine.rules.stacking import put_at_bottom
from engine.state import State, Unit


def enter(state: State, units: list[Unit], hex_: Hex) -> list[Event]:
    """Move a stack into an adjacent hex, or onto the map.

    Returns what came of it, for the caller to log after the move itself.
    """
    side, start = units[0].side, units[0].hex
    if start is not None and (crossed := hexside(start, hex_)) in state.board.river_at:
        state.tracks.crossings.add((side, crossed))
        if not all(unit.dummy for unit in units):
            state.real_crossings.add((side, crossed))
    for unit in units:
        unit.hex = hex_
        if unit.marks.immune:
            unit.mark(immune=False)  # 28.44
    put_at_bottom(state, units)
    return claim(state, side, hex_) + make_contact(state)


def claim(state: State, side: Side, hex_: Hex) -> list[Event]:
    """Take a city hex for the side that is in it (15.3) and, for the Pact, lift charges (16.1)."""
    lifted = bridges.lift_charges(state, hex_) if side is Side.PACT else []
    return cities.occupy(state, side, hex_) + lifted
