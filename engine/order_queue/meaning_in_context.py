"""Settles the meaning of orders that depend on their place in a mail or on the scenario's rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from engine import orders as o
from engine.decisions import ADVANCED_TOPICS, Decision, Task, Topic
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.pending import QueuedLine
from engine.orders import ALL, IllegalOrder, Order, PlayOrder, topic_of
from engine.public_state import Phase
from engine.state import State


def check_rules(state: State, order: Order) -> None:
    """Refuse an order of the Advanced Game in a Standard one."""
    if not state.scenario.advanced and _advanced(order):
        raise IllegalOrder(
            "21.1", "That order belongs to the Advanced Game, and this is a Standard one"
        )


def _advanced(order: Order | o.Defence) -> bool:
    match order:
        case o.Conditional():
            return _advanced(order.order)
        case o.Standing():
            return order.topic in ADVANCED_TOPICS or bool(order.order and _advanced(order.order))
        case o.Next() | o.Cancel():
            return order.moment is o.Moment.ENGINEERING
        case o.Move():
            return order.route.by_air
        case o.Activate():
            return order.attached is not None
    return order.advanced or topic_of(order) in ADVANCED_TOPICS


def as_work(order: PlayOrder) -> PlayOrder:
    """What `build`, `dig` and `lay` mean once an Advanced game is set up."""
    match order:
        case o.Build():
            return o.Work(Task.BUILD, bridge=order.bridge)
        case o.AtHex(verb=Topic.DIG):
            return o.Work(Task.DIG, order.hex, more=order.more)
        case o.Lay():
            return o.Work(Task.LAY_DUMMY if order.dummy else Task.LAY, order.hex, more=order.more)
        case o.Decline(topic=Topic.BUILD | Topic.DIG | Topic.LAY):
            return o.Decline(Topic.ENGINEER)
    return order


@dataclass
class _Progress:
    """How far into the player's move the lines have come."""

    state: State
    setting_up: bool
    verb: Literal[Topic.MARCH, Topic.MOVE, Topic.REACT, Topic.REDEPLOY] = Topic.MARCH
    """What `fly` stands for here."""
    attackers: o.Group | None = None

    def read(self, order: Order) -> Order:
        if isinstance(order, o.Conditional):
            return replace(order, order=self._read_play(order.order))
        if isinstance(order, o.Next):
            self.setting_up = order.moment is o.Moment.SETUP
            self.verb = Topic.REDEPLOY if order.moment is o.Moment.RESERVE else Topic.MARCH
        return (
            order
            if isinstance(order, o.Next | o.Stop | o.Standing | o.Cancel)
            else self._read_play(order)
        )

    def _read_play(self, order: PlayOrder) -> PlayOrder:
        if isinstance(order, o.Fly):
            verb = Topic.MARCH if self.verb is Topic.MOVE and self._outside(order) else self.verb
            order = o.Move(verb, order.group, replace(order.route, by_air=True), order.share)
        topic = topic_of(order)
        self.setting_up &= topic not in (Topic.ACTIVATE, Topic.REDEPLOY)
        if isinstance(order, o.Attack):
            self.verb, self.attackers = Topic.MOVE, order.group
        elif topic is Topic.REDEPLOY or (
            order in (line_roles.END, line_roles.PASS) and not self.setting_up
        ):
            self.verb = Topic.REDEPLOY
        elif line_roles.is_main(order) and topic is not Topic.ENGINEER:
            self.verb = Topic.MARCH if self.setting_up or as_work(order) is order else self.verb
        return order if self.setting_up else as_work(order)

    def _outside(self, order: o.Fly) -> bool:
        """Whether it names nobody of the attack above, and so is a march after it."""
        attackers, state = self.attackers or o.Group((ALL,)), self.state
        return not any(
            groups.in_group(state, order.group, id_) and groups.in_group(state, attackers, id_)
            for id_ in state.scenario.forces.counters
        )


def in_context(
    state: State, decision: Decision | None, entries: Sequence[QueuedLine]
) -> list[QueuedLine]:
    """The lines of an Advanced game as their places give them meaning, and in order of play."""
    if not state.scenario.advanced:
        return list(entries)
    place, topic = _Progress(state, state.tracks.phase is Phase.SETUP), decision and decision.topic
    if decision and line_roles.in_own_attack(state, decision.side):
        place.verb, place.attackers = Topic.MOVE, o.Group(tuple(state.current.units))
    elif decision and state.tracks.phase is Phase.RESERVE:
        place.verb = Topic.REDEPLOY
    elif topic is Topic.REACT:
        place.verb = Topic.REACT
    lines = [replace(entry, order=place.read(entry.order)) for entry in entries]
    ordered: list[QueuedLine] = []
    for late, run in groupby(lines, key=_after_the_missions):
        together = list(run)
        answers_now = topic is Topic.ENGINEER and not ordered
        ordered += sorted(together, key=_is_work) if late and not answers_now else together
    return list(_reserves_declined(ordered, due=topic is Topic.REDEPLOY))


def _reserves_declined(entries: list[QueuedLine], *, due: bool) -> Iterator[QueuedLine]:
    """Where reserve moves are due, engineers' orders alone say that there are none."""
    for entry in entries:
        if due and _is_work(entry):
            yield replace(entry, order=o.Decline(Topic.REDEPLOY))
        if not (entry.order.reorganises or isinstance(entry.order, o.Stop)):
            due = entry.order == o.Next(o.Moment.RESERVE)
        yield entry


def _is_work(entry: QueuedLine) -> bool:
    return topic_of(entry.order) is Topic.ENGINEER


def _after_the_missions(entry: QueuedLine) -> bool:
    """Reserve moves, with their step lines, and engineers' orders are written in any order."""
    order = entry.order
    beside = line_roles.is_step_line(order) or order.reorganises or isinstance(order, o.Stop)
    return beside or topic_of(order) in (Topic.REDEPLOY, Topic.ENGINEER)
