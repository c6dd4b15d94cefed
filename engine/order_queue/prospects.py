"""Notes how a mission looks in a rehearsal, and tells whether it has since become clearly worse."""

from dataclasses import replace

from engine.advice.odds import attack_odds
from engine.decisions import Decision, FireKind
from engine.events import Event, Flew, Moved
from engine.forces import Side
from engine.order_queue import line_roles
from engine.order_queue.pending import PendingOrders, Prospect, QueuedLine
from engine.rules.marker_effects import hazards
from engine.state import State, total_steps

_CLEAR_FALL = 0.25
"""The drop in the chance of taking an objective at which the odds have clearly fallen."""
_CLEAR_LOSS = 1.5
"""Likewise the drop in the steps that an attack should kill, less those that it should lose."""


class Prospects:
    """The prospects of the missions in one rehearsal, by their main lines.

    They are noted only once `weighing` is set, since only lines that wait can be overtaken.
    """

    def __init__(self, side: Side) -> None:
        self.side, self.weighing = side, False
        self.found: dict[QueuedLine, Prospect] = {}
        self._line: QueuedLine | None = None

    def line_taken(self, entry: QueuedLine) -> None:
        if line_roles.is_main(entry.order) and not entry.begun:
            self._line = entry if self.weighing and entry.number else None
            if self._line:
                self.found[entry] = Prospect()

    def enemy_asked(self, decision: Decision) -> None:
        """Note the enemy's chance to fire on a move, or on a landing."""
        hex_ = decision.hex or next(iter(decision.hexes), None)
        if self._line and hex_ and (decision.fire is FireKind.INFILTRATION or decision.landing):
            so_far = self.found[self._line]
            self.found[self._line] = replace(so_far, fires=(*so_far.fires, hex_))

    def happened(self, state: State, event: Event) -> None:
        if self._line and isinstance(event, Moved | Flew) and event.side is self.side:
            known, so_far = hazards(state, self.side), self.found[self._line]
            marked = known.minefields | known.gas | known.persistent_gas | known.interdicted
            path = event.path if isinstance(event, Moved) else (event.hex,)
            met = (hex_ for hex_ in path if hex_ in marked)
            self.found[self._line] = replace(so_far, hazards=(*so_far.hazards, *met))

    def about_to_fire(self, state: State, firers: tuple[str, ...]) -> None:
        if self._line and (state.current.objective or state.current.bridge):
            objective = state.current.objective
            enemies = state.stack(objective, self.side.enemy) if objective else []
            outcomes = attack_odds(state, firers, {}, fired_on=False).outcomes
            self.found[self._line] = replace(
                self.found[self._line],
                chance=round(sum(each.chance for each in outcomes if each.cleared), 3),
                gain=round(sum(e.chance * (e.enemy_losses - e.own_losses) for e in outcomes), 3),
                defenders=total_steps(enemies) if objective else None,
                targets=tuple(sorted(unit.id for unit in enemies)),
            )
        self.weighing = True


def remember(pending: PendingOrders, found: dict[QueuedLine, Prospect]) -> None:
    """Keep with each line of an accepted mail the prospect that its author could see."""

    def noted(entry: QueuedLine) -> QueuedLine:
        return replace(entry, prospect=found[entry]) if entry in found else entry

    pending.lines = list(map(noted, pending.lines))
    pending.sealed = [replace(b, entries=tuple(map(noted, b.entries))) for b in pending.sealed]


def what_is_worse(then: Prospect, now: Prospect) -> str | None:
    """A sentence on how a mission has become clearly worse, if it has."""
    for before, after, harm in (
        (then.fires, now.fires, "draw fire"),
        (then.hazards, now.hazards, "meet mines, gas or interdiction"),
    ):
        if len(after) > len(before):
            hex_ = next((hex_ for hex_ in after if hex_ not in before), after[0])
            return f"It would now {harm} in {hex_}"
    chance = now.chance or 0
    if then.chance is not None and then.chance - chance >= _CLEAR_FALL:
        return f"Its chance of success has fallen from {then.chance:.0%} to {chance:.0%}"
    # Against guessed steps an attack may have looked too poor for any fall to show.
    stronger = then.defenders is not None and 2 * (now.defenders or 0) > 3 * then.defenders
    if stronger and now.gain < 0:
        return "Its objective is more strongly held, and it should now lose more than it kills"
    if then.chance is not None and then.gain - now.gain >= _CLEAR_LOSS and chance <= then.chance:
        return (
            "Its odds have fallen: the steps that it should kill, less those that it should lose, "
            f"were {then.gain:.1f} and are now {now.gain:.1f}"
        )
    return None
