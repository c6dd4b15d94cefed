"""Turns a side's pending lines into answers, one at a time, as the decisions come."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from engine import orders as o
from engine.advice.options import has_choice
from engine.decisions import (
    MAIN_TOPICS,
    REPEATING,
    STANDING_TOPICS,
    Activation,
    Answer,
    AttackDeclaration,
    Decision,
    Done,
    Forming,
    Topic,
    Trait,
)
from engine.events import AnsweredFor, AnsweredWithReason, Event, Lapsed, LastingHalted
from engine.forces import Side
from engine.interpreting import groups
from engine.interpreting.interpret import interpret
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.moves import led_by
from engine.order_queue import lasting, line_roles, stops
from engine.order_queue.kept_guns import needed_when_unsealed
from engine.order_queue.pending import Block, PendingOrders, QueuedLine
from engine.order_queue.queue import Queue
from engine.orders import IllegalOrder, Order, PlayOrder, names_in, topic_of
from engine.policies import halting, plan_reserves, standing
from engine.policies.conditions import Situation
from engine.policies.plan_in_force import PlanInForce
from engine.policies.standing import AutoAnswer
from engine.state import State, Unit
from engine.work import OverBudget, charged_to_standing_orders, spend

_A_LINE, _AN_ANSWER, _A_UNIT = 50, 200, 8
"""The work of reading a line, and of playing an answer, which needs a view of every unit."""
_STANDING_OVER_BUDGET = (
    "Your standing orders took more work than the referee does for one mail, so `cancel` some"
)


class LineFailed(Exception):
    """A line cannot be played. It has already been removed from the pending orders."""

    def __init__(self, entry: QueuedLine, error: IllegalOrder) -> None:
        super().__init__(str(error))
        self.entry, self.error = entry, error


class Halted(Exception):
    """The player's lines stop here, so that he can see the position before any more run."""


@dataclass
class Answerer:
    """Finds a side's next answer to one decision, in a state assumed from that side's view."""

    pending: PendingOrders
    state: State
    decision: Decision
    log: Callable[[Event], None]
    checking: bool = False
    """Whether this is a rehearsal, in which nothing halts and even idle steps try their lines."""
    source: QueuedLine | None = None
    """The line that gave the last answer."""
    trying: QueuedLine | None = None
    """The last line that was taken up, whatever came of it."""

    def next_answer(self) -> Answer | None:
        """The next answer, or None if the player must be asked. Raises LineFailed or Halted."""
        pending, topic = self.pending, self.decision.topic
        spend(_AN_ANSWER + _A_UNIT * len(self.state.units))
        if not self.checking:
            stops.keep_watch(pending, self.state, self.decision)
        if topic is Topic.ACTIVATE or (topic is Topic.PLAN and not self.state.plan):
            self._review_lasting()
        answer = self._from_lines()
        if isinstance(answer, Done) and topic is Topic.MISSION:
            self._review_lasting()
        if isinstance(answer, Done) and topic is Topic.PLAN:
            plot, unpaid = lasting.plot(pending.lasting, self.state)
            if plot:
                self._open(topic)
                return plot
            for event in unpaid:
                self.log(event)
        return answer

    def _review_lasting(self) -> None:
        for event in lasting.review(self.pending, self.state, self.decision.side):
            self.log(event)

    def _from_lines(self) -> Answer | None:
        pending, topic = self.pending, self.decision.topic
        idle = not has_choice(self.state, self.decision)
        while True:
            self._set_charges()
            self._ready_reserves()
            found = None if idle and not self.checking else self._queue.next_line()
            if found is None:
                if idle or topic in pending.answering:
                    return self._done()
                if pending.stopped or not self._consult():
                    return None
                continue
            queue, entry = found
            if isinstance(entry.order, o.Defer) and entry.order.mode is o.Mode.ASK:
                return None
            if pending.lasting and self._march_on_first(entry):
                continue
            self.trying = entry
            spend(_A_LINE)
            if (answer := self._read(queue, entry)) is not None:
                self.source = entry
                return answer

    def follow_default(self) -> None:
        """Queue the default policy's answer, in place of any `ask`."""
        topic = self.decision.topic
        for queue in (self.pending.riders, self.pending.lines):
            queue[:] = [entry for entry in queue if entry.order != o.Defer(topic, o.Mode.ASK)]
        book, lost = self.pending.standing, self.pending.lost_before
        self._adopt([standing.automatic(self.state, self.decision, book, lost)])

    @property
    def _queue(self) -> Queue:
        return Queue(self.pending, self.state, self.decision)

    def _set_charges(self) -> None:
        """Between two of NATO's missions, put a `standing blow` that is due ahead of the rest."""
        pending, decision = self.pending, self.decision
        if decision.topic is not Topic.MISSION or decision.side is not Side.NATO:
            return
        entry = self._queue.head()
        between = entry is None or (
            line_roles.is_main(entry.order)
            and not entry.auto
            and topic_of(entry.order) not in (Topic.MARCH, Topic.BLOW)
        )
        book, lost = pending.standing, pending.lost_before
        # If the standing orders have used up their budget, the player's own lines must still run.
        with suppress(OverBudget), charged_to_standing_orders():
            if between and (due := standing.charges_due(self.state, decision, book, lost)):
                self._adopt([due])

    def _ready_reserves(self) -> None:
        """Once the player's plots or reserve moves run out, add any that his defence plan needs.

        If he himself writes `none`, nothing is added.
        """
        pending, topic = self.pending, self.decision.topic
        if topic not in (Topic.PLAN, Topic.REDEPLOY) or pending.stopped:
            return
        over = topic in pending.answering
        if found := self._queue.next_line():
            _, entry = found
            over = entry.order == line_roles.END or (entry.auto and entry.order == o.Decline(topic))
        with suppress(OverBudget), charged_to_standing_orders():
            plan = PlanInForce(self.state, self.decision, pending.standing, pending.lost_before)
            if over and plan.lines and (due := plan_reserves.next_order(plan)):
                self._adopt([AutoAnswer((due[0],), due[1])])

    def _march_on_first(self, entry: QueuedLine) -> bool:
        """Put this turn's lasting marches ahead of an `end` or a `pass`; False if none is due."""
        pending, state, side = self.pending, self.state, self.decision.side
        topic = self.decision.topic
        if entry.order == line_roles.END and topic is Topic.MISSION and not entry.begun:
            legs = lasting.legs(pending.lasting, state, side)
            index = pending.lines.index(entry)
            pending.lines[index : index + 1] = [
                *(QueuedLine(leg, auto=True) for leg in legs),
                replace(entry, begun=bool(legs)),
            ]
            return bool(legs)
        passes = entry.order == line_roles.PASS and topic is Topic.ACTIVATE
        if not (passes and (activation := lasting.activation(pending, state, side))):
            return False
        index = pending.lines.index(entry)
        pending.lines[index : index + 1] = [
            QueuedLine(order, auto=True) for order in (activation, line_roles.END)
        ]
        if not entry.auto:
            pending.sealed.insert(0, Block(topic, o.Moment.ACTIVATION, state.tracks.turn, (entry,)))
        return True

    def _done(self) -> Done:
        if self.decision.topic in self.pending.answering:
            self.pending.answering.remove(self.decision.topic)
        return Done()

    def _open(self, topic: Topic) -> None:
        if topic in REPEATING and topic not in self.pending.answering:
            self.pending.answering.append(topic)

    def _read(self, queue: list[QueuedLine], entry: QueuedLine) -> Answer | None:
        """Remove a line from its queue and interpret it; None if it turns out to say nothing."""
        pending, decision = self.pending, self.decision
        if not self.checking and (
            reason := stops.reason_to_halt(pending, self.state, decision, entry)
        ):
            raise Halted(reason)
        index = self._queue.take(queue, entry)
        if entry.order == line_roles.LOOK:
            if self.checking:
                return None
            raise Halted("You asked to look")
        try:
            order = self._in_force(entry)
            if isinstance(order, o.Move) and decision.topic in MAIN_TOPICS:
                order = led_by(self.state, order, self._leads())
            reading = order and self._interpret(self.state, order, entry)
            if order and reading and self._counted_on_whole(order, reading.answer):
                reading = self._interpret(replace(self.state, secrets={}), order, entry)
        except IllegalOrder as error:
            if entry.auto and isinstance(entry.order, o.MarchOn):
                self.log(
                    LastingHalted(decision.side, entry.order, error.reason, error.rule, ended=False)
                )
                return None
            if entry.auto and decision.topic in REPEATING:  # an earlier order took its place
                return None
            raise LineFailed(entry, error) from error
        if order and not (entry.begun or entry.auto):
            lasting.make_way(pending, self.state, decision.side, line_roles.bare(entry.order))
        if line_roles.belongs_to(entry.order, decision.topic):
            self._open(decision.topic)
        if decision.topic is Topic.REDEPLOY and not entry.auto:
            pending.reserves_answered = self.state.tracks.turn
        if not reading:
            return None
        if reading.rest:
            queue.insert(index, replace(entry, order=reading.rest, begun=True))
        pending.activating |= isinstance(reading.answer, Activation)
        if decision.topic is Topic.MISSION:
            pending.fought = line_roles.opens_attack(entry.order) or line_roles.strikes(entry.order)
        if isinstance(reading.answer, AttackDeclaration):
            self._open(Topic.MOVE)
            stops.note_attack(pending, self.state, reading.answer)
        return self._done() if isinstance(reading.answer, Done) else reading.answer

    def _interpret(
        self, state: State, order: PlayOrder, entry: QueuedLine
    ) -> Interpretation | None:
        """What a line does next. A march that is to last is entered when it first runs."""
        pending, decision = self.pending, self.decision
        if isinstance(order, o.Plan) and pending.lasting:
            order = lasting.leaving_out(pending.lasting, state, order)
        if not isinstance(order, o.MarchOn):
            return interpret(state, decision, order, begun=entry.begun)
        trial = pending.copy()
        if not (entry.begun or entry.auto):
            lasting.enter(trial, state, decision.side, order, active=state.tracks.active)
        reading = lasting.read_leg(trial.lasting, state, decision, order, begun=entry.begun)
        if state is self.state:  # not again, if the line is read a second time without secrets
            pending.lasting, pending.standing_issued = trial.lasting, trial.standing_issued
        return reading

    def _counted_on_whole(self, order: PlayOrder, answer: Answer) -> bool:
        """Whether later lines name this arriving counter, and no other of its kind.

        Their writer expects it to carry all the steps, so none go on a second counter.
        """
        if not isinstance(answer, Forming) or isinstance(order, o.Form):
            return False
        pending, forces = self.pending, self.state.scenario.forces
        later = (
            pending.lines + pending.riders + [e for block in pending.sealed for e in block.entries]
        )
        spend(2 * len(later))
        named = {name for entry in later for name in _in_play_before(entry.order)}
        return named & set(forces.pools[forces.counters[answer.unit].pool].counters) == {
            answer.unit
        }

    def _leads(self) -> list[Unit]:
        """The units named by the `lead` lines that go with this move."""
        orders = [
            entry.order for entry in self.pending.riders if topic_of(entry.order) is Topic.LEAD
        ]
        return self.state.surviving([name for order in orders for name in names_in(order)])

    def _in_force(self, entry: QueuedLine) -> PlayOrder | None:
        """The order that a line gives here and now, if any."""
        order, decision = entry.order, self.decision
        assert not isinstance(order, o.Standing | o.Next | o.Cancel | o.Stop)
        if decision.topic in MAIN_TOPICS and not line_roles.fits(order, decision):
            raise IllegalOrder(None, f"That does not answer the question, {_ASKED[decision.topic]}")
        if isinstance(order, o.Defer):
            self.follow_default()
            return None
        if not isinstance(order, o.Conditional):
            return None if line_roles.says_nothing(order, decision) else order
        named = groups.units_named(self.state, decision.side, order)
        situation = Situation(self.state, decision, named, lost_before=self.pending.lost_before)
        if situation.satisfies(order.conditions):
            return order.order
        if decision.topic in (Topic.ACTIVATE, Topic.PLACE):
            raise IllegalOrder(None, "The condition of this line does not hold")
        self.log(Lapsed(decision.side, (order,)))
        return None if decision.topic in {*REPEATING, Topic.MISSION} else o.Decline(decision.topic)

    def _consult(self) -> bool:
        """Let standing orders or the default policy answer, unless the player is to be asked."""
        pending, topic = self.pending, self.decision.topic
        if topic not in STANDING_TOPICS and topic is not Topic.ACTIVATE:
            return self._left_to_lasting_orders()
        side = self.decision.side
        sparing = topic in (Topic.GUNS, Topic.COVER)
        reserved = needed_when_unsealed(pending, self.state, side) if sparing else ()
        implied = halting.implied_orders(
            self.state, self.decision, pending.stops, pending.lost_before
        )
        try:
            with charged_to_standing_orders():
                answers = standing.answer_for(
                    self.state,
                    self.decision,
                    [*implied, *pending.standing],
                    pending.lost_before,
                    reserved,
                    reserves_answered=pending.reserves_answered == self.state.tracks.turn,
                )
        except OverBudget:
            if self.checking:
                return False
            raise Halted(_STANDING_OVER_BUDGET) from None
        if answers is not None:
            self._adopt([replace(a, source=None) if a.source in implied else a for a in answers])
        return answers is not None or self._left_to_lasting_orders()

    def _left_to_lasting_orders(self) -> bool:
        """Answer a question that is only about units with lasting orders; False if it is not."""
        if order := lasting.answer_unasked(self.pending.lasting, self.state, self.decision):
            self.pending.lines.insert(0, QueuedLine(order, auto=True))
        return order is not None

    def _adopt(self, answers: list[AutoAnswer]) -> None:
        decision = self.decision
        queue = self.pending.lines if decision.topic in MAIN_TOPICS else self.pending.riders
        queue[:0] = [QueuedLine(order, auto=True) for given in answers for order in given.orders]
        self._open(decision.topic)
        for given in answers:
            number, order = given.source or (None, None)
            declined = decision.topic.has(Trait.RARE) and isinstance(given.orders[0], o.Decline)
            if not ((declined and not given.reason) or decision.topic.has(Trait.ROUTINE)) or (
                order and order.mode is not o.Mode.AUTO
            ):
                topic = topic_of(given.orders[0]) or decision.topic
                told = (decision.side, topic, decision.hex, given.orders, number, order)
                self.log(
                    AnsweredWithReason(*told, reason=given.reason)
                    if given.reason
                    else AnsweredFor(*told)
                )


def _in_play_before(order: Order) -> tuple[str, ...]:
    """The names in an order, but for the spare counter that a split takes."""
    splits = isinstance(order, o.Reorganise) and order.verb == "split"
    return names_in(order)[:1] if splits else names_in(order)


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
    Topic.LAY: "which is where to lay mines before play",
    Topic.STRIKE: "which is what to strike before play",
    Topic.ENGINEER: "which is what your engineers do",
}
