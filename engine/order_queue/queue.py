"""Picks the pending line that a decision takes, and drops those that have missed their step."""

from dataclasses import dataclass

from engine.advice.options import candidates
from engine.decisions import ATTACK_STEPS, MAIN_TOPICS, REORGANISING, Decision, Topic
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.line_roles import BY_SUBJECT, is_main, is_step_line
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.orders import AtHex, Form, Reorganise, names_in, topic_of
from engine.state import State
from engine.work import spend


def lapse(pending: PendingOrders, *, keep_named: bool) -> list[QueuedLine]:
    """Between missions, remove and return the step lines whose steps never came."""
    if pending.lines and pending.lines[0].begun:
        return []
    spend(2 * len(pending.lines) + len(pending.riders) * (4 + len(pending.riders) // 4))
    steps, pending.riders = pending.riders, []
    pending.lines[:0] = [entry for entry in steps if not is_step_line(entry.order)]
    if not any(is_main(entry.order) or entry.order.reorganises for entry in pending.lines):
        steps += [entry for entry in pending.lines if is_step_line(entry.order)]
        pending.lines = [entry for entry in pending.lines if not is_step_line(entry.order)]
    elif keep_named:
        pending.riders = [entry for entry in steps if topic_of(entry.order) in BY_SUBJECT]
    pending.answering = [topic for topic in pending.answering if topic in MAIN_TOPICS]
    return [e for e in steps if is_step_line(e.order) and not e.auto and e not in pending.riders]


@dataclass(frozen=True)
class Queue:
    """A side's pending lines, as seen from one decision."""

    pending: PendingOrders
    state: State
    decision: Decision

    def next_line(self) -> tuple[list[QueuedLine], QueuedLine] | None:
        """The line to read now, and the list that it is in."""
        pending = self.pending
        spend(len(pending.lines) // 4 + 2 * len(pending.riders))
        if self.decision.topic in MAIN_TOPICS:
            return self._next_main_line()
        pending_reorganisation = pending.lines and pending.lines[0].order.reorganises
        free = self.decision.topic in REORGANISING
        if (
            pending_reorganisation
            and free
            and not line_roles.in_own_move(self.state, self.decision)
        ):
            return pending.lines, pending.lines[0]
        if entry := self._next_step_line():
            return pending.riders, entry
        if self.decision.topic is Topic.PAY and pending.lines and self._answers(pending.lines[0]):
            return pending.lines, pending.lines[0]  # written beside a transfer
        if self.decision.topic in BY_SUBJECT:
            return next(((pending.lines, e) for e in pending.lines if self._answers(e)), None)
        return None

    def head(self) -> QueuedLine | None:
        """The next line of the player's own move."""
        return next((entry for entry in self.pending.lines if not is_step_line(entry.order)), None)

    def _next_main_line(self) -> tuple[list[QueuedLine], QueuedLine] | None:
        pending, decision = self.pending, self.decision
        entry = self.head()
        if entry is None or (
            decision.topic in pending.answering and not line_roles.fits(entry.order, decision)
        ):
            return None
        return pending.lines, entry

    def _next_step_line(self) -> QueuedLine | None:
        """The line for this step; but first any split, `form` or `look` written before it."""
        steps, topic = self.pending.riders, self.decision.topic
        answer = next((entry for entry in steps if self._answers(entry)), None)
        for entry in steps if topic in REORGANISING else ():
            later_step = answer is None and topic_of(entry.order) in ATTACK_STEPS
            if entry is answer or later_step:
                break
            if answer is None and self._follows_the_attack(entry):
                break
            misplaced = isinstance(entry.order, Form) and topic is not Topic.MOVE
            if not is_step_line(entry.order) and not misplaced:
                return entry
        return answer

    def _follows_the_attack(self, entry: QueuedLine) -> bool:
        """A merge with a unit outside the attack waits for its end, if written below its steps."""
        order, steps = entry.order, self.pending.riders
        spend(2 * len(steps))
        later = {topic_of(line.order) for line in steps[steps.index(entry) :]}
        if not (
            isinstance(order, Reorganise)
            and line_roles.in_own_attack(self.state, self.decision.side)
        ):
            return False
        pair = self.state.surviving((order.source, order.receiver))
        inside = {unit.id in self.state.current.units for unit in pair}
        return len(inside) > 1 and later.isdisjoint(ATTACK_STEPS)

    def _answers(self, entry: QueuedLine) -> bool:
        order, decision = line_roles.bare(entry.order), self.decision
        spend(2)
        if topic_of(order) is not decision.topic:
            return False
        if decision.topic is Topic.RAZE and isinstance(order, AtHex):
            return order.hex in (None, decision.hex)
        if decision.topic in BY_SUBJECT and (names := names_in(order)):
            forces = self.state.scenario.forces
            about = candidates(self.state, decision)
            if decision.topic is Topic.LEAD and names[0] in forces.counters:
                return forces.counters[names[0]].formation == about[0].formation
            return any(groups.covers(self.state, names[0], unit.id) for unit in about)
        return True

    def take(self, queue: list[QueuedLine], entry: QueuedLine) -> int:
        """Remove a line, and return the index for its rest. A main line releases its step lines."""
        pending, index = self.pending, queue.index(entry)
        del queue[index]
        if self.decision.topic not in MAIN_TOPICS or entry.begun or not is_main(entry.order):
            return index
        end = index
        attack = line_roles.opens_attack(entry.order)
        while end < len(queue) and not entry.auto:
            order = queue[end].order
            if is_main(order) or not (attack or is_step_line(order)):
                break
            end += 1
        pending.riders += queue[:end]
        del queue[:end]
        return 0
