"""The enemy as a mail's strikes are likely to leave him, whatever the rehearsal hopes."""

from dataclasses import dataclass, field

from engine.briefing import Struck
from engine.hexes import Hex
from engine.order_queue.forecast.strike import Result
from engine.state import State, Unit


@dataclass
class Aftermath:
    _before: dict[str, Unit] = field(default_factory=dict)
    """Each unit that has been struck, as the first strike found it."""
    _left: dict[str, int] = field(default_factory=dict)
    _disrupted: set[tuple[str, int]] = field(default_factory=set)
    """Each with the turn, at whose end it wears off (25.64)."""
    _attacked: set[Hex] = field(default_factory=set)

    def strike(self, stack: list[Unit], result: Result, turn: int) -> None:
        for unit in (unit for unit in stack if not unit.dummy):
            self._before.setdefault(unit.id, unit)
            self._left[unit.id] = unit.steps - result.losses.get(unit.id, 0)
            if result.disrupted:
                self._disrupted.add((unit.id, turn))

    def attack(self, hex_: Hex) -> None:
        """From now on, a unit that is missing from this hex may have fallen to the attack."""
        self._attacked.add(hex_)

    def likely(self, state: State) -> State:
        """A copy of the rehearsal's state, in which no strike did better or worse than likely."""
        state = state.copy()
        for id_, before in self._before.items():
            taken = before.at in self._attacked or state.stack(before.at, before.side.enemy)
            if not self._left[id_] or (taken and id_ not in state.units):
                state.units.pop(id_, None)
                continue
            unit = state.units.setdefault(id_, before.copy())
            unit.steps = self._left[id_]
            if (id_, state.tracks.turn) in self._disrupted:
                unit.mark(disrupted=True)
                unit.used, unit.fired = True, unit.fired or unit.kind.artillery  # 25.63
        return state

    def near(self, hexes: set[Hex], turn: int) -> tuple[Struck, ...]:
        """What is taken to have become of the struck units in these hexes."""
        return tuple(
            Struck(id_, before.steps, self._left[id_], (id_, turn) in self._disrupted)
            for id_, before in self._before.items()
            if before.at in hexes
        )
