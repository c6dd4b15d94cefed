"""One step of a game as a viewer sees it, with its charts' figures. The viewer None sees all."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from engine.corrections import Correction
from engine.dice import PUBLIC
from engine.events import Event, Fired
from engine.forces import Side
from engine.rules.fire import HIT_MODIFIER, hits_for
from engine.view import Score, View
from engine.visibility.observer import full_view
from pbem.archive.format import Corrected, Header, Json, Orders, Played, Remark, Roll, Step
from pbem.archive.moments import Moment
from pbem.archive.positions import Position

Viewer = Side | None

_TOLD = {"kind", "side", "text", "by_computer", "role", "name", "act", "detail", "to"}


@dataclass(frozen=True)
class Sight:
    """What one viewer sees of one step of a game."""

    view: View
    """The position. In the full view it has every unit's steps and the truth about each marker."""
    score: Score
    events: tuple[Event, ...]
    rolls: tuple[Roll, ...]
    corrections: tuple[Correction, ...]
    deed: Json
    """The kind of step, who took it, and his words if the viewer may read them."""


def viewers(header: Header) -> tuple[Viewer, ...]:
    return (header.only,) if header.only else (Side.NATO, None, Side.PACT)


def sight_of(moment: Moment, viewer: Viewer) -> Sight | None:
    """What a viewer sees of a step, or None for a remark hidden from him. Raises LookupError."""
    step = moment.step
    if viewer and isinstance(step, Remark) and viewer not in step.seen_by:
        return None
    view, score = _position(moment.position, viewer)
    rolls = step.rolls if isinstance(step, Played) else ()
    shown = tuple(roll for roll in rolls if viewer is None or roll.stream in (PUBLIC, viewer))
    corrections = step.corrections if isinstance(step, Corrected) and viewer is None else ()
    return Sight(view, score, moment.events[viewer], shown, corrections, _deed(step, viewer))


def _position(position: Position, viewer: Viewer) -> tuple[View, Score]:
    if viewer and (seen := position.seen_by(viewer)):
        return seen.view, seen.score
    if viewer or not (position.full and position.nato and position.pact):
        raise LookupError("a part of the position is missing")
    views = {Side.NATO: position.nato.view, Side.PACT: position.pact.view}
    return full_view(views), position.full.score


def _deed(step: Step, viewer: Viewer) -> Json:
    secret = isinstance(step, Orders) and viewer not in (step.side, None)
    return step.model_dump(mode="json", include={"kind", "side"} if secret else _TOLD)


def strength(view: View, viewer: Side | None) -> list[int | None]:
    """The steps on the map, NATO's and then the Pact's, with None for the viewer's enemy."""
    steps: Counter[Side] = Counter()
    for unit in view.units:
        if unit.hex:
            steps[unit.side] += unit.steps or 0
    return [steps[side] if viewer in (side, None) else None for side in Side]


def losses(view: View) -> list[int]:
    lost: Counter[Side] = Counter()
    for pool, steps in view.tracks.losses.items():
        lost[view.scenario.forces.pools[pool].formation.side] += steps
    return [lost[side] for side in Side]


def luck_of(fired: Fired) -> float:
    """The hits that were scored, less the mean of those that the ten faces would have given."""
    hits = (hits_for(fired.total, roll, acquired=fired.acquired) for roll in HIT_MODIFIER)
    return fired.hits - fmean(hits)


class Luck:
    """Each side's luck, summed over its fires so far."""

    def __init__(self) -> None:
        self._hits = dict.fromkeys(Side, 0.0)

    def after(self, events: Iterable[Event]) -> list[float]:
        for event in events:
            if isinstance(event, Fired):
                self._hits[event.side] += luck_of(event)
        return [round(hits, 1) for hits in self._hits.values()]
