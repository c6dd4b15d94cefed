"""When the rules themselves tell twins apart.

The list is short on purpose: whatever is not on it must look the same in both. It is read from
the true state and the full events, and never from a view.
"""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from engine import decisions as answers
from engine import events
from engine.decisions import FireKind, Task, Topic
from engine.forces import Side
from engine.game import Game
from engine.rules.stacking import STACKING_LIMIT
from engine.state import total_steps
from tests.pbem.secrecy.ledger import beside, in_sight

DIE, DUG = "an open die", "a free position"
_SHOWS_ONLY = {DIE: "dice to come", DUG: "positions to dig"}
"""These excuse no difference but in that one secret."""


class Question(NamedTuple):
    side: Side
    topic: Topic
    hex: int | None


@dataclass
class Stretch:
    """What happens between two choices that the viewer sees made."""

    told: list = field(default_factory=list)
    """What the rules disclose to him, each fact beginning with its kind."""
    table: list = field(default_factory=list)
    """The same, for what lies open to him at its end."""
    got: list = field(default_factory=list)
    """The events that the referee keeps for him."""
    full: list = field(default_factory=list)
    declined: list = field(default_factory=list)
    """The questions at which a side chose to do nothing."""
    choice: tuple | None = None
    """The question that ends it, and what is seen of the answer. None if the game comes to rest."""


class Watched(Game):
    """A game that keeps the stretches of each side in `watching`."""

    watching = tuple(Side)

    def __init__(self, *args):
        super().__init__(*args)
        self._stretches = {side: [Stretch()] for side in Side}
        self._trodden = {side: set() for side in Side}

    def take_runs(self):
        """For each side, the play since the last call."""
        state, pending = self.state, self.pending
        own_move = pending and pending.hex and state.mission and state.mission.side is pending.side
        overfull = bool(own_move) and total_steps(state.stack(pending.hex)) > STACKING_LIMIT
        for side in self.watching:
            self._stretches[side][-1].table = _on_the_table(state, side)
        taken, self._stretches = self._stretches, {side: [Stretch()] for side in Side}
        return {side: Run(taken[side], pending, overfull) for side in self.watching}

    def _feed(self, answer):
        for side in self.watching if self.pending else ():
            stretch, own = self._stretches[side][-1], side is self.pending.side
            if isinstance(answer, answers.Done):
                stretch.declined.append(question(self.pending))
            elif seen := answer if own else _open_part(self.state, self.pending, answer):
                stretch.table = _on_the_table(self.state, side)
                stretch.choice = (question(self.pending), seen)
                self._stretches[side].append(Stretch())
            self._trodden[side] = self.state.hexes_held(side)
        super()._feed(answer)

    def _roll(self, *, hazard=False, secret=None):
        value = super()._roll(hazard=hazard, secret=secret)
        for side in () if secret else self.watching:
            self._stretches[side][-1].told.append((DIE, value))
        return value

    def _log(self, event):
        known = {side: len(news) for side, news in self._saved.unreported.items()}
        super()._log(event)
        for side in self.watching:
            stretch, trodden = self._stretches[side][-1], self._trodden[side]
            trodden |= self.state.hexes_held(side)
            if isinstance(event, events.Moved) and event.side is side:
                trodden.update(event.path)
            stretch.told += filter(None, [_disclosed(self.state, event, side, trodden)])
            stretch.got += self._saved.unreported[side][known[side] :]
            stretch.full.append(event)


def question(decision):
    return decision and Question(decision.side, decision.topic, decision.hex)


def _on_the_table(state, viewer):
    return [
        ("contact", sorted((unit.id, unit.steps) for unit in in_sight(state, viewer))),  # 6.32
        ("helicopter counters", sorted(state.flights)),  # 23.11
    ]


def _open_part(state, decision, answer):
    """What the enemy sees of a choice; None if nothing. The order of a list is never part of it."""

    def on_map(ids):
        return tuple(sorted(unit.id for unit in state.surviving(ids) if unit.hex))

    match answer:
        case (
            answers.Plot() | answers.Forming() | answers.FreePositionChoice() | answers.Regrouping()
        ):
            return None
        case answers.Reorganisation():
            return (answer.source, answer.receiver) if on_map([answer.source]) else None
        case answers.Placement() if decision.topic is Topic.PLACE:
            return None
        case answers.Aim() if answer.hq:
            return replace(answer, steps=None)
        case answers.MinePlacement():
            return replace(answer, dummy=False)
        case answers.EngineerAction(task=Task.LAY_DUMMY):
            return replace(answer, task=Task.LAY)
        case answers.AttackDeclaration():
            return replace(answer, units=on_map(answer.units), without=())
        case answers.Travel():
            return replace(answer, units=tuple(sorted(answer.units)))
        case answers.UnitChoice() if decision.topic is not Topic.TOP:
            return replace(answer, units=tuple(sorted(answer.units)))
        case answers.Bombardment() | answers.InterdictionStrike():
            return replace(answer, guns=tuple(sorted(answer.guns)))
    return answer


def _disclosed(state, event, viewer, trodden):
    """The one fact, if any, in which an event may depend on the enemy's secrets."""
    theirs = getattr(event, "side", None) is viewer.enemy
    match event:
        case events.Sighted() if not theirs and event.hex in beside(trodden):  # 6.32
            return "contact", event.unit, event.steps
        case events.Placed() if theirs:  # 19.12
            return "his own choice", event.unit, event.hex
        case events.Reorganised() if theirs:  # 6.22, 6.32
            return "contact", event.how, event.steps if event.hex in beside(trodden) else None
        case events.DummyRemoved() if event.hex in beside(trodden) | state.scenario.edge:  # 6.42
            return "a dummy's removal", event.unit
        case events.Spotted(acquired=True) if not theirs:  # 25.45
            return "acquisition", event.units
        case events.Fired() if theirs:  # 13.12
            return "a fire's total", event.total
        case events.Fired(fire=FireKind.OFFENSIVE | FireKind.RETREAT) if _from_the_air(event):
            return "a helicopter's target", event.targets  # 11.55, 23.31, 23.42
        case events.MineAttack():  # 29.13, 29.24
            return "mines", event.hex, _lost(event.losses)
        case events.MinesRemoved():
            return "mines", event.hex
        case events.LossesTaken(acquired=False) if theirs:  # 25.62
            return "losses", _lost(event.losses)
        case events.Gassed(loss=events.Loss() as loss) if theirs:  # 27.22
            return "losses", _lost([loss])
        case events.Delayed():  # 26.3
            return "interdiction", event.value
        case events.Launched() if theirs and _in_view(state, event.sortie, viewer):  # 6.32, 25.33
            return "a helicopter in flight", event.sortie.steps
        case events.AntiAircraftFired(killed=True):  # 24.23
            return "flak", event.target, [u.steps == 1 for u in state.surviving([event.target])]
        case events.TurnedBack() | events.WrittenOff() if theirs:  # 24.22
            return "flak", event
        case events.Paid() if viewer is Side.PACT:  # 5.36, 19.23
            return "command points", event.sources
        case events.Exited() if theirs:  # 19.33
            return "an exit", sorted(state.tracks.exited.items())
        case events.ShatterChanged() if theirs:  # 14.15
            return "shattering", event.formation
        case events.PositionChanged(dug=True, engineer=None) if theirs:  # 31.37
            return DUG, event.hex
        case events.Planned(shown=True) if viewer is Side.NATO:  # 4.43
            return "the roster", event.plots
    return None


def _in_view(state, sortie, viewer):
    held = state.hexes_held(viewer)
    return not sortie.helicopter or sortie.hex in held | beside(held)


def _from_the_air(fired):
    return any(shot.airframe for shot in fired.shots)


def _lost(losses):
    return [(loss.unit, loss.steps, not loss.left) for loss in losses]


@dataclass(frozen=True)
class Run:
    """One mail's stretches in one twin, and the decision at which it came to rest."""

    stretches: list
    pending: answers.Decision | None
    overfull: bool
    """That decision is about a stack of more than ten steps, in its owner's own move (9.24)."""

    def stopped(self, side):
        full = (event for stretch in self.stretches for event in stretch.full)
        return any(isinstance(event, events.Stopped) and event.side is side for event in full)


def compare(run, twin, viewer, differing):
    """The pairs of stretches that must look alike, and why the rest need not; None if all must."""
    alike = []
    for pair in zip(run.stretches, twin.stretches, strict=False):
        if why := _told_apart(pair, differing) or _parted(pair, (run, twin), viewer, differing):
            return alike, why
        alike.append(pair)
        if pair[0].choice != pair[1].choice:
            break
    return alike, None


def _told_apart(pair, differing):
    idle = {kind for kind, secret in _SHOWS_ONLY.items() if secret not in differing}
    told = ([fact for fact in each.told if fact[0] not in idle] for each in pair)
    for facts in zip_longest(*told):
        if facts[0] != facts[1]:
            return next(fact[0] for fact in facts if fact)
    return next((a[0] for a, b in zip(*(s.table for s in pair), strict=True) if a != b), None)


def _parted(pair, runs, viewer, differing):
    """The enemy is free to choose otherwise. When he is asked may turn on four things only."""
    ends = [s.choice or (question(run.pending), None) for s, run in zip(pair, runs, strict=True)]
    if any(asked is None for asked, _ in ends):
        return "the end of the game"
    his = [(asked, answer) for asked, answer in ends if asked.side is viewer.enemy]
    if not his or ends[0] == ends[1]:
        return None
    waits = [asked.topic for asked, answer in his if not answer]
    declined = pair[0].declined + pair[1].declined
    if not waits or any(answer and asked in declined for asked, answer in his):
        return "his own choice"
    if differing & {"standing orders", "sealed orders", "waiting lines"}:
        return "timing: what he wrote ahead"
    if any(run.stopped(viewer.enemy) for run in runs):
        return "timing: his lines stopped"
    if "plan" in differing and any(asked.topic is Topic.REDEPLOY for asked, _ in his):
        return "timing: the Pact has no reserves"
    if Topic.TOP in waits and any(run.overfull for run in runs):
        return "timing: an overfull stack"
    return None
