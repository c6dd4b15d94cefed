"""Works out the steps of enemy counters that are out of sight, from what a side has been shown.

The scenario lists each formation's steps, all losses are open, and so is the total of every fire.
Nothing here reads the true state, so a deduction cannot give away a secret.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import product

from engine import events as ev
from engine.decisions import FireKind
from engine.forces import MAX_STEPS, Side
from engine.public_state import Phase
from engine.rules.fire import total_strength
from engine.rules.stacking import STACKING_LIMIT
from engine.rules.terrain import weakened
from engine.serialization import SortedSet
from engine.view import SeenUnit, StepRange, View

_ANY = StepRange(0, MAX_STEPS)
_MOST_GUNS = 3
"""The most unseen guns whose shares of one fire are worked out."""


@dataclass
class Notebook:
    """What one side remembers of its enemy's steps. Every entry is still true."""

    counters: dict[str, StepRange] = field(default_factory=dict)
    arrived: dict[str, int] = field(default_factory=dict)
    """By pool: the steps that are known to have come onto the map."""
    mixed: SortedSet[str] = field(default_factory=set)
    """The pools between which unseen steps have been transferred (6.26)."""
    from_the_start: bool = False
    """Whether it has followed the whole game, so that the scenario's totals can be trusted."""

    def turned_back(self) -> "Notebook":
        """What is still true of an earlier position of the same game."""
        return Notebook(mixed=set(self.mixed), from_the_start=self.from_the_start)

    def note(self, event: ev.Event, side: Side, look: Callable[[], View]) -> None:
        """Take in an event as `side` saw it. `look` gives that side's view."""
        match event:
            case ev.Sighted():
                self._learn({event.unit: StepRange(event.steps, event.steps)}, look())
            case ev.Spotted() if event.side is side and event.units:
                self._learn({id_: StepRange(n, n) for id_, n in event.units}, look())
            case ev.Fired() if event.side is not side and any(s.indirect for s in event.shots):
                view = deduce(look(), self)
                self._learn(_guns_in(event, view), view)
            case ev.LossesTaken() | ev.MineAttack():
                self._take(event.losses)
            case ev.Gassed() if event.loss:
                self._take([event.loss])
            case ev.Reorganised() if event.side is not side:
                self._forget([event.source, event.receiver])
                counters = look().scenario.forces.counters
                pools = {counters[event.source].pool, counters[event.receiver].pool}
                self.mixed |= pools if len(pools) > 1 else set()
            case ev.Exited():
                self._forget(event.units)
            case ev.DummyRemoved():
                self._forget([event.unit])
            case ev.AntiAircraftFired() if event.aborted:
                self._forget([event.target])
            case ev.TurnedBack() if event.side is not side:
                self._forget(event.units)
                self.arrived.clear()  # they may have gone back off the map

    def _forget(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            self.counters.pop(id_, None)

    def _take(self, losses: Iterable[ev.Loss]) -> None:
        for loss in losses:
            if (known := self.counters.pop(loss.unit, None)) and loss.left != 0:
                left = StepRange(max(1, known.least - loss.steps), known.most - loss.steps)
                self.counters[loss.unit] = left

    def _learn(self, found: dict[str, StepRange], view: View) -> None:
        counters, tracks = view.scenario.forces.counters, view.tracks
        self.counters |= found
        for pool in {counters[id_].pool for id_ in found}:
            there = sum(n.least for id_, n in self.counters.items() if counters[id_].pool == pool)
            gone = tracks.losses.get(pool, 0) + tracks.exited.get(pool, 0)
            self.arrived[pool] = max(self.arrived.get(pool, 0), there + gone)


def deduce(view: View, notebook: Notebook) -> View:
    """The view, with `deduced` set on each unseen enemy counter of which anything is certain."""
    pools: dict[str, list[SeenUnit]] = {}
    for unit in view.units:
        if unit.side is not view.side and not unit.counter.kind.hq:
            pools.setdefault(unit.counter.pool, []).append(unit)
    totals = _totals(view, notebook) if notebook.from_the_start and pools else {}
    found: dict[str, StepRange] = {}
    for pool, units in pools.items():
        ranges = [notebook.counters.get(u.id, _ANY) if u.steps is None else _of(u) for u in units]
        if pool in totals:
            ranges = _adding_up_to(ranges, totals[pool])
        found |= {
            unit.id: steps
            for unit, steps in zip(units, ranges, strict=True)
            if unit.steps is None and steps != _ANY and steps.least <= steps.most
        }
    known = (u.deduced_to_have(found[u.id]) if u.id in found else u for u in view.units)
    return replace(view, units=tuple(known))


def _of(unit: SeenUnit) -> StepRange:
    if unit.steps is not None:
        return StepRange(unit.steps, unit.steps)
    return StepRange(0, 1) if unit.counter.kind.hq else unit.deduced or _ANY


def _totals(view: View, notebook: Notebook) -> dict[str, StepRange]:
    """The steps that each of the enemy's pools has on the map. Arrivals may still be off it."""
    tracks, least, most = view.tracks, dict[str, int](), dict[str, int]()
    for contingent in view.scenario.contingents:
        if contingent.side is view.side or tracks.due(contingent) > tracks.turn:
            continue
        done = tracks.phase is not Phase.SETUP or (contingent.stage or 0) < tracks.stage
        placed = done and not contingent.turn and contingent.rest_by_air is None
        for pool, steps in contingent.steps.items():
            most[pool] = most.get(pool, 0) + steps
            least[pool] = least.get(pool, 0) + (max(0, steps - contingent.fewer) if placed else 0)
    totals = {}
    for pool in most.keys() - notebook.mixed:
        gone = tracks.losses.get(pool, 0) + tracks.exited.get(pool, 0)
        arrived = max(least[pool], notebook.arrived.get(pool, 0))
        totals[pool] = StepRange(arrived - gone, most[pool] - gone)
    return totals


def _adding_up_to(ranges: list[StepRange], total: StepRange) -> list[StepRange]:
    """The ranges, each narrowed by what the others leave of a total."""
    least, most = sum(each.least for each in ranges), sum(each.most for each in ranges)
    return [
        StepRange(
            max(each.least, total.least - most + each.most),
            min(each.most, total.most - least + each.least),
        )
        for each in ranges
    ]


def _guns_in(fired: ev.Fired, view: View) -> dict[str, StepRange]:
    """The steps that the enemy's guns must have, for a fire to have had its total (11.37)."""
    units = {unit.id: unit for unit in view.units}
    hidden = [shot for shot in fired.shots if shot.strength is None]
    if len(hidden) > _MOST_GUNS or not all(s.indirect and s.unit in units for s in hidden):
        return {}
    guns = [units[shot.unit] for shot in hidden]
    choices = [
        [_with_steps(shot, gun, steps) for steps in range(1, _of(gun).most + 1)]
        for shot, gun in zip(hidden, guns, strict=True)
    ]
    fitting = [
        shots
        for shots in product(*choices)
        if total_strength([*fired.shots, *shots]) == fired.total
    ]
    found = {}
    for gun, shots in zip(guns, zip(*fitting, strict=True), strict=False):
        steps, before = [shot.steps for shot in shots], _of(gun)
        others = sum(_of(u).most for u in view.units if u.hex == gun.hex and u is not gun)
        may_be_masked = others + max(steps) >= STACKING_LIMIT
        whole = fired.fire is not FireKind.DEFENSIVE and not may_be_masked  # 11.83, 9.23
        found[gun.id] = StepRange(
            max(before.least, min(steps)), max(steps) if whole else before.most
        )
    return found


def _with_steps(shot: ev.Shot, gun: SeenUnit, steps: int) -> ev.Shot:
    full = replace(shot, steps=steps, strength=float(gun.counter.kind.fire * steps))
    return weakened(full, shot.modifiers)
