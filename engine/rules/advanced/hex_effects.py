"""What a stack meets in a hex that it enters, however it got there."""

from engine.hexes import Hex
from engine.rules.advanced import gas, interdiction, mines
from engine.rules.marker_effects import in_gas
from engine.rules.procedure import Play
from engine.state import State, Unit, ids


def any_in(state: State, hex_: Hex) -> bool:
    markers = state.markers
    return (
        hex_ in markers.mines
        or in_gas(state, hex_, persistent=True)
        or any(barrage.hex == hex_ for barrage in markers.interdictions)
    )


def meet(play: Play, units: list[Unit]) -> bool:
    """Apply a hex's markers to the units that entered it. True if a minefield stopped them."""
    if not (stack := play.state.surviving(ids(units))):
        return False
    interdiction.lift(play, stack[0].side, stack[0].at)
    gas.contaminate(play, stack)
    return mines.run_into(play, stack)
