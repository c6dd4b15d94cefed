"""The figures behind a replay's charts. Each is a pair: NATO's, then the Pact's."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from engine.events import Event, Fired
from engine.forces import Side
from engine.rules.fire import HIT_MODIFIER, hits_for
from engine.view import View

SIDES = (Side.NATO, Side.PACT)


def strength(view: View, viewer: Side | None) -> list[int | None]:
    """Each side's steps on the map, with None for the viewer's enemy."""
    steps: Counter[Side] = Counter()
    for unit in view.units:
        if unit.hex:
            steps[unit.side] += unit.steps or 0
    return [steps[side] if viewer in (side, None) else None for side in SIDES]


def losses(view: View) -> list[int]:
    lost: Counter[Side] = Counter()
    for pool, steps in view.tracks.losses.items():
        lost[view.scenario.forces.pools[pool].formation.side] += steps
    return [lost[side] for side in SIDES]


def luck_of(fired: Fired) -> float:
    """The hits that were scored, less the mean of those that the ten faces would have given."""
    hits = (hits_for(fired.total, roll, acquired=fired.acquired) for roll in HIT_MODIFIER)
    return fired.hits - fmean(hits)


class Luck:
    """Each side's luck, summed over its fires so far."""

    def __init__(self) -> None:
        self._hits = dict.fromkeys(SIDES, 0.0)

    def after(self, events: Iterable[Event]) -> list[float]:
        for event in events:
            if isinstance(event, Fired):
                self._hits[event.side] += luck_of(event)
        return [round(hits, 1) for hits in self._hits.values()]
