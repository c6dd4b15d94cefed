"""Chapter 26: interdiction."""

from collections.abc import Sequence
from dataclasses import replace

from engine.decisions import InterdictionStrike
from engine.events import Delayed, Interdicted, InterdictionLifted, Shot
from engine.forces import Side
from engine.hexes import Hex
from engine.markers import Interdiction
from engine.orders import IllegalOrder
from engine.rules.advanced import batteries
from engine.rules.fire import HIT_MODIFIER, total_strength
from engine.rules.procedure import Play
from engine.rules.terrain import POINT
from engine.state import State, Unit, ids

_HIGHEST_VALUE = 5
_DIVISOR = {"us": 2}
_USUAL_DIVISOR = 4


def value_of(nation: str, shots: Sequence[Shot]) -> int:
    """The interdiction value that these guns' shots give (26.2)."""
    return min(_HIGHEST_VALUE, total_strength(shots) // _DIVISOR.get(nation, _USUAL_DIVISOR))


def marker(state: State, side: Side, hex_: Hex | None) -> Interdiction | None:
    """The interdiction marker that a side's guns have put on a hex, if any."""
    return next((m for m in state.markers.interdictions if m.hex == hex_ and m.side is side), None)


def _put(state: State, old: Interdiction | None, *new: Interdiction) -> None:
    state.markers.interdictions = [*(m for m in state.markers.interdictions if m != old), *new]


def check_barrage(state: State, side: Side, barrage: InterdictionStrike) -> None:
    if state.stack(barrage.hex, side):
        raise IllegalOrder("26.5", f"{barrage.hex} holds your own units")
    batteries.check_battery(state, side, barrage.guns, barrage.hex)


def lay_barrage(play: Play, side: Side, barrage: InterdictionStrike) -> None:
    """Interdict a hex. One that is struck twice keeps the higher value."""
    state, old = play.state, marker(play.state, side, barrage.hex)
    value = value_of(state.active.nation, batteries.fire(state, barrage.guns))
    value = max(value, (old and old.value) or 0)
    _put(state, old, Interdiction(barrage.hex, side, value))
    play.log(Interdicted(side, barrage.hex, barrage.guns, value))


def delay(play: Play, stack: list[Unit], hex_: Hex) -> int:
    """Roll the extra quarter points that it costs a stack to leave an interdicted hex (26.3)."""
    state, side = play.state, stack[0].side
    if (barrage := marker(state, side.enemy, hex_)) is None:
        return 0
    value, roll = barrage.value or 0, play.roll(hazard=True)
    points = max(0, value + HIT_MODIFIER[roll])
    _put(state, barrage, replace(barrage, shown=True))
    play.log(Delayed(side, ids(stack), hex_, value, roll, HIT_MODIFIER[roll], points))
    return points * POINT


def lift(play: Play, side: Side, hex_: Hex) -> None:
    """Remove a side's own interdiction from a hex that its units have entered (26.5)."""
    if own := marker(play.state, side, hex_):
        _put(play.state, own)
        play.log(InterdictionLifted(side, hex_))
