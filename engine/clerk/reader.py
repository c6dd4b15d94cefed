"""Reading a side's lines out, one answer at a time, as the decisions come."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.advice import groups
from engine.advice.interpret import interpret
from engine.advice.moves import led_by
from engine.advice.options import candidates, has_choice
from engine.clerk import kinds, stops
from engine.clerk.desk import Desk, Entry
from engine.decisions import Answer, Decision, Done, Opening, Topic
from engine.events import AnsweredFor, Event, Lapsed
from engine.forces import Side
from engine.orders import (
    STANDING_TOPICS,
    AtHex,
    Cancel,
    Conditional,
    Decline,
    Defer,
    Direct,
    Form,
    IllegalOrder,
    Mode,
    Move,
    Next,
    PlayOrder,
    Reorganise,
    Standing,
    Stop,
)
from engine.policies import standing
from engine.policies.conditions import Situation
from engine.policies.defaults import default_orders
from engine.policies.standing import Ruling
from engine.policies.topics import MAIN_TOPICS, REPEATING, names_in, reorganises, topic_of
from engine.rules.steps import REORGANISING
from engine.state import State, Unit

_ROUTINE = frozenset({Topic.PAY, Topic.TOP, Topic.LEAD, Topic.FIRE, Topic.SUPPORT, Topic.REDEPLOY})
"""Where the default's choice is not worth a line in the report."""


class LineFailed(Exception):
    """A line, now taken off the desk, cannot be played."""

    def __init__(self, entry: Entry, error: IllegalOrder) -> None:
        super().__init__(str(error))
        self.entry, self.error = entry, error


class Halted(Exception):
    """The player wants to see the position before any more of his lines run."""


def lapse(desk: Desk, *, keep_named: bool) -> list[Entry]:
    """Between missions: take away the riders whose steps never came, and return them."""
    if desk.lines and desk.lines[0].begun:
        return []
    riders, desk.riders = desk.riders, []
    desk.lines[:0] = [entry for entry in riders if not kinds.is_rider(entry.order)]
    if not any(kinds.is_main(entry.order) or reorganises(entry.order) for entry in desk.lines):
        riders += [entry for entry in desk.lines if kinds.is_rider(entry.order)]
        desk.lines = [entry for entry in desk.lines if not kinds.is_rider(entry.order)]
    elif keep_named:
        desk.riders = [entry for entry in riders if topic_of(entry.order) in kinds.BY_SUBJECT]
    desk.answering = [topic for topic in desk.answering if topic in MAIN_TOPICS]
    return [e for e in riders if kinds.is_rider(e.order) and not e.auto and e not in desk.riders]


@dataclass
class Reader:
    """Works on one decision, in a state assumed from the deciding side's view."""

    desk: Desk
    state: State
    decision: Decision
    log: Callable[[Event], None]
    checking: bool = False
    """In a check nothing halts, and a line is tried even at a step that offers no choice."""
    source: Entry | None = None
    """The line that gave the last answer."""

    def next_answer(self) -> Answer | None:
        """None if the player must be asked. Raises LineFailed or Halted."""
        desk, topic = self.desk, self.decision.topic
        if not self.checking:
            stops.keep_watch(desk, self.state, self.decision)
        idle = not has_choice(self.state, self.decision)
        while True:
            found = None if idle and not self.checking else self._next_line()
            if found is None:
                if idle or topic in desk.answering:
                    return self._done()
                if desk.stopped or not self._consult():
                    return None
                continue
            queue, entry = found
            if isinstance(entry.order, Defer) and entry.order.mode is Mode.ASK:
                return None
            if (answer := self._read(queue, entry)) is not None:
                self.source = entry
                return answer

    def follow_default(self) -> None:
        """Put the default policy's answer on the desk, in place of any `ask`."""
        topic = self.decision.topic
        for queue in (self.desk.riders, self.desk.lines):
            queue[:] = [entry for entry in queue if entry.order != Defer(topic, Mode.ASK)]
        self._adopt([Ruling(tuple(default_orders(self.state, self.decision)), None)])

    def _done(self) -> Done:
        if self.decision.topic in self.desk.answering:
            self.desk.answering.remove(self.decision.topic)
        return Done()

    def _open(self, topic: Topic) -> None:
        if topic in REPEATING and topic not in self.desk.answering:
            self.desk.answering.append(topic)

    def _next_line(self) -> tuple[list[Entry], Entry] | None:
        desk = self.desk
        if self.decision.topic in MAIN_TOPICS:
            return self._next_main_line()
        pending_reorganisation = desk.lines and reorganises(desk.lines[0].order)
        free = self.decision.topic in REORGANISING
        if pending_reorganisation and free and not kinds.in_own_move(self.state, self.decision):
            return desk.lines, desk.lines[0]
        if entry := self._next_rider():
            return desk.riders, entry
        if self.decision.topic is Topic.PAY and desk.lines and self._answers(desk.lines[0]):
            return desk.lines, desk.lines[0]  # written beside a transfer
        if self.decision.topic in kinds.BY_SUBJECT:
            return next(((desk.lines, e) for e in desk.lines if self._answers(e)), None)
        return None

    def _next_main_line(self) -> tuple[list[Entry], Entry] | None:
        desk, decision = self.desk, self.decision
        entry = next((entry for entry in desk.lines if not kinds.is_rider(entry.order)), None)
        if decision.topic is Topic.MISSION and decision.side is Side.NATO:
            between = entry is None or (
                kinds.is_main(entry.order)
                and not entry.auto
                and topic_of(entry.order) not in (Topic.MARCH, Topic.BLOW)
            )
            book, lost = desk.standing, desk.lost_before
            if between and (due := standing.charges_due(self.state, decision, book, lost)):
                self._adopt([due])
                entry = desk.lines[0]
        if entry is None or (
            decision.topic in desk.answering and not kinds.fits(entry.order, decision)
        ):
            return None
        return desk.lines, entry

    def _next_rider(self) -> Entry | None:
        """The line for this step; but first any split, `form` or `look` written before it."""
        riders, topic = self.desk.riders, self.decision.topic
        answer = next((entry for entry in riders if self._answers(entry)), None)
        for entry in riders if topic in REORGANISING else ():
            later_step = answer is None and topic_of(entry.order) in kinds.ATTACK_STEPS
            if entry is answer or later_step:
                break
            if answer is None and self._follows_the_attack(entry):
                break
            misplaced = isinstance(entry.order, Form) and topic is not Topic.MOVE
            if not kinds.is_rider(entry.order) and not misplaced:
                return entry
        return answer

    def _follows_the_attack(self, entry: Entry) -> bool:
        """A merge with a unit outside the attack waits for its end, if written below its steps."""
        order, riders = entry.order, self.desk.riders
        later = {topic_of(rider.order) for rider in riders[riders.index(entry) :]}
        if not (
            isinstance(order, Reorganise) and kinds.in_own_attack(self.state, self.decision.side)
        ):
            return False
        pair = self.state.surviving((order.source, order.receiver))
        inside = {unit.id in self.state.current.units for unit in pair}
        return len(inside) > 1 and later.isdisjoint(kinds.ATTACK_STEPS)

    def _answers(self, entry: Entry) -> bool:
        order, decision = kinds.bare(entry.order), self.decision
        if topic_of(order) is not decision.topic:
            return False
        if decision.topic is Topic.RAZE and isinstance(order, AtHex):
            return order.hex in (None, decision.hex)
        if decision.topic in kinds.BY_SUBJECT and (names := names_in(order)):
            forces = self.state.scenario.forces
            about = candidates(self.state, decision)
            if decision.topic is Topic.LEAD and names[0] in forces.counters:
                return forces.counters[names[0]].formation == about[0].formation
            return any(groups.covers(self.state, names[0], unit.id) for unit in about)
        return True

    def _read(self, queue: list[Entry], entry: Entry) -> Answer | None:
        """Take a line off the desk and interpret it; None if it turns out to say nothing."""
        desk, decision = self.desk, self.decision
        if not self.checking and (
            reason := stops.reason_to_halt(desk, self.state, decision, entry)
        ):
            raise Halted(reason)
        index = self._take(queue, entry)
        if entry.order == kinds.LOOK:
            if self.checking:
                return None
            raise Halted("You asked to look")
        try:
            order = self._in_force(entry)
            if isinstance(order, Move) and decision.topic in MAIN_TOPICS:
                order = led_by(self.state, order, self._leads())
            reading = order and interpret(self.state, decision, order, begun=entry.begun)
        except IllegalOrder as error:
            if entry.auto and decision.topic in REPEATING:  # an earlier order took its place
                return None
            raise LineFailed(entry, error) from error
        if kinds.belongs_to(entry.order, decision.topic):
            self._open(decision.topic)
        if not reading:
            return None
        if reading.rest:
            queue.insert(index, replace(entry, order=reading.rest, begun=True))
        if isinstance(reading.answer, Opening):
            self._open(Topic.MOVE)
            stops.note_attack(desk, self.state, reading.answer)
        return self._done() if isinstance(reading.answer, Done) else reading.answer

    def _leads(self) -> list[Unit]:
        """The units named by the `lead` lines that go with this move."""
        orders = [entry.order for entry in self.desk.riders if topic_of(entry.order) is Topic.LEAD]
        return self.state.surviving([name for order in orders for name in names_in(order)])

    def _take(self, queue: list[Entry], entry: Entry) -> int:
        """Remove a line. One of the player's own move brings out the riders that go with it."""
        desk, index = self.desk, queue.index(entry)
        del queue[index]
        if self.decision.topic not in MAIN_TOPICS or entry.begun or not kinds.is_main(entry.order):
            return index
        end = index
        attack = kinds.opens_attack(entry.order)
        while end < len(queue) and not entry.auto:
            order = queue[end].order
            if kinds.is_main(order) or not (attack or kinds.is_rider(order)):
                break
            end += 1
        desk.riders += queue[:end]
        del queue[:end]
        return 0

    def _in_force(self, entry: Entry) -> PlayOrder | None:
        """The order that a line gives here and now, if any."""
        order, decision = entry.order, self.decision
        assert not isinstance(order, Standing | Next | Cancel | Stop)
        if decision.topic in MAIN_TOPICS and not kinds.fits(order, decision):
            raise IllegalOrder(None, f"That does not answer the question, {_ASKED[decision.topic]}")
        if isinstance(order, Defer):
            self.follow_default()
            return None
        if not isinstance(order, Conditional):
            return None if kinds.says_nothing(order, decision) else order
        named = [
            unit
            for unit in self.state.on_map(decision.side)
            if any(groups.covers(self.state, name, unit.id) for name in names_in(order))
        ]
        situation = Situation(self.state, decision, named, lost_before=self.desk.lost_before)
        if situation.satisfies(order.conditions):
            return order.order
        if decision.topic in (Topic.ACTIVATE, Topic.PLACE):
            raise IllegalOrder(None, "The condition of this line does not hold")
        self.log(Lapsed(decision.side, (order,)))
        return None if decision.topic in {*REPEATING, Topic.MISSION} else Decline(decision.topic)

    def _consult(self) -> bool:
        """Let standing orders or the default policy answer, unless the player is to be asked."""
        desk, topic = self.desk, self.decision.topic
        if topic not in STANDING_TOPICS and topic is not Topic.ACTIVATE:
            return False
        planned = [
            order.group
            for block in desk.sealed
            for order in map(kinds.bare, block.orders)
            if isinstance(order, Direct)
        ]
        reserved = [
            unit.id
            for unit in self.state.on_map(self.decision.side)
            if unit.kind.artillery and topic is Topic.GUNS
            if any(groups.in_group(self.state, group, unit.id) for group in planned)
        ]
        rulings = standing.speak(
            self.state, self.decision, desk.standing, desk.lost_before, reserved
        )
        if rulings is not None:
            self._adopt(rulings)
        return rulings is not None

    def _adopt(self, rulings: list[Ruling]) -> None:
        decision = self.decision
        queue = self.desk.lines if decision.topic in MAIN_TOPICS else self.desk.riders
        queue[:0] = [Entry(order, auto=True) for ruling in rulings for order in ruling.orders]
        self._open(decision.topic)
        for ruling in rulings:
            number, order = ruling.source or (None, None)
            if decision.topic not in _ROUTINE or (order and order.mode is not Mode.AUTO):
                topic = topic_of(ruling.orders[0]) or decision.topic
                self.log(
                    AnsweredFor(decision.side, topic, decision.hex, ruling.orders, number, order)
                )


_ASKED = {
    Topic.BLOW: "which is what bridges to blow before play",
    Topic.BUILD: "which is where to build bridges before play",
    Topic.PLACE: "which is where to set up",
    Topic.DIG: "which is where to dig positions",
    Topic.MARCH: "which is how to march on before play",
    Topic.PLAN: "which is the plan for this turn",
    Topic.ACTIVATE: "which is whether to `activate` a formation or `pass`",
    Topic.MISSION: "which is the next mission of the active formation, or `end`",
    Topic.REDEPLOY: "which is what reserves to `redeploy`",
}
