"""Checking a mail by playing it through the real rules on a state assumed from the sender's view.

The enemy does nothing, every fight goes as hoped, and no real die is rolled. So nothing that a
check finds can depend on a secret.
"""

from dataclasses import dataclass, field

from engine.briefing import Problem
from engine.decisions import (
    MAIN_TOPICS,
    STANDING_TOPICS,
    Activation,
    Answer,
    AttackDeclaration,
    Decision,
    Done,
    FlakAllocation,
    FreePositionChoice,
    Plot,
    Topic,
    Trait,
    UnitChoice,
)
from engine.events import (
    AirCalled,
    BridgeAttacked,
    Event,
    Flew,
    InitiativeWon,
    Moved,
    PositionChanged,
)
from engine.hexes import Hex
from engine.order_queue import best_case, line_roles, sealed
from engine.order_queue.answering import Answerer, LineFailed
from engine.order_queue.forecast.whole_forecast import Forecast
from engine.order_queue.limits import too_much_work
from engine.order_queue.pending import PendingOrders, Prospect, QueuedLine
from engine.order_queue.problems import ProblemCollector
from engine.order_queue.prospects import Prospects
from engine.order_queue.queue import lapse
from engine.orders import AtHex, Attack, topic_of
from engine.rules import deployment, retreat
from engine.rules.advanced import anti_aircraft
from engine.rules.runner import Runner
from engine.view import View
from engine.visibility.assumed import assume
from engine.work import OverBudget, charged_to, spend

_AFTER_FIRE = (Topic.KILL, Topic.ADVANCE)


@dataclass
class RehearsalResult:
    """The errors and warnings that a rehearsal found."""

    errors: list[Problem]
    warnings: list[Problem] = field(default_factory=list)
    prospects: dict[QueuedLine, Prospect] = field(default_factory=dict)
    """How each new mission looks that is sealed or follows an attack, by its main line."""


def rehearse(
    view: View, pending: PendingOrders, forecast: Forecast | None = None, *, weighing: bool = False
) -> RehearsalResult:
    """Try the pending lines that are new in this mail. Only the forecast is changed.

    If that takes more work than the present budget has left, that is an error too. With
    `weighing` it notes the prospects of every mission.
    """
    rehearsal = _Rehearsal(view, pending.copy(), forecast)
    rehearsal.prospects.weighing = weighing
    return rehearsal.run()


class _Rehearsal:
    def __init__(self, view: View, pending: PendingOrders, forecast: Forecast | None) -> None:
        self.view, self.side, self.pending, self.forecast = view, view.side, pending, forecast
        self.state = assume(view)
        self.collector = ProblemCollector(self.state)
        self.unanswered = view.decision is not None and _any_new(pending.lines + pending.riders)
        self.own_line: QueuedLine | None = None
        """The line, new in this mail, that gave the side's last answer."""
        self.left_open = False
        """Whether that answer left its part of the move unfinished."""
        self.attack_line: int | None = None
        self.just_activated = False
        """Whether the side's last answer was an activation."""
        self.answerer: Answerer | None = None
        """The latest that has taken up a line."""
        self.prospects = Prospects(self.side)
        self.unsealed = False
        """Whether a sealed block has been reached."""
        self.enemy_has_acted = view.decision is None
        """Whether the enemy may have had a say, by the time that play gets this far."""

    def run(self) -> RehearsalResult:
        try:
            self._play()
        except OverBudget:
            # Lines of earlier mails were paid for then, and play has its own budget.
            trying = self.answerer.trying if self.answerer else None
            if self.collector.errors or not self._only_old_lines_left(trying):
                self.collector.errors.append(too_much_work(trying.number if trying else None))
        return RehearsalResult(self.collector.errors, self.collector.warnings, self.prospects.found)

    def _only_old_lines_left(self, trying: QueuedLine | None) -> bool:
        old = trying is not None and not (trying.number or trying.auto)
        with charged_to(None):
            return old and not (self.unsealed or self._anything_new())

    def _play(self) -> None:
        if self._anything_new() and self._reach_a_step(self.view.decision):
            runner = Runner(best_case.play(self.state, self._log, self._aimed_at_later))
            while runner.pending and (answer := self._answer(runner.pending)):
                runner.answer(answer)
                if self.forecast and self.own_line and isinstance(answer, Plot):
                    self.forecast.count_points(self.state, planning=True)

    def _log(self, event: Event) -> None:
        if self.forecast and self.own_line:
            self.forecast.note(self.state, event)
        if isinstance(event, BridgeAttacked) and event.by == "fire":
            self.state.markers.blown.discard(event.bridge)  # a later line may have another try
        self.prospects.happened(self.state, event)
        self.enemy_has_acted |= isinstance(event, InitiativeWon) and event.roll is not None
        if isinstance(event, Moved | Flew) and self.own_line:
            path = event.path if isinstance(event, Moved) else (event.hex,)
            self.collector.on_route(self.own_line.number, path, self.view.markers.mines)
        if self.own_line:
            self.collector.on_event(self.own_line.number, event)
        self.collector.hoped_aircraft |= isinstance(event, AirCalled)

    def _aimed_at_later(self, hex_: Hex) -> bool:
        entries = self.pending.lines + [entry for b in self.pending.sealed for entry in b.entries]
        spend(len(entries))
        return any(line_roles.objective_of(entry.order) == hex_ for entry in entries)

    def _anything_new(self) -> bool:
        pending = self.pending
        spend(len(pending.sealed) + sum(len(block.entries) for block in pending.sealed) // 8)
        return _any_new(
            pending.lines + pending.riders + [e for b in pending.sealed for e in b.entries]
        )

    def _reach_a_step(self, decision: Decision | None) -> bool:
        """Get past a decision that play cannot start from. False if the check must end there."""
        if decision and not best_case.inside_a_step(self.state, decision):
            return True
        if decision:
            while isinstance(answer := self._own_answer(decision), FlakAllocation):
                anti_aircraft.take_aim(self.state, decision, answer)
            if decision.topic is Topic.HALT:
                best_case.resume_move(self.state, answer, self._log)
            opening = decision.topic in (Topic.PAY, Topic.LEAD)
            if opening and line_roles.in_own_move(self.state, decision):
                if self._anything_new():
                    self.collector.unchecked()
                return False
        self._note_objective()
        best_case.finish_step(self.state, self.side, objective_holds=self._attacked_again())
        return True

    def _note_objective(self) -> None:
        if (mission := self.state.mission) and mission.side is self.side and mission.objective:
            self.collector.fought_for.add(mission.objective)

    def _answer(self, decision: Decision) -> Answer | None:
        """Either side's answer to a decision, or None when there is no more to check."""
        if decision.topic in MAIN_TOPICS and not self._between_missions(decision):
            return None
        own_restore = decision.topic is Topic.RESTORE and decision.side is self.side
        if own_restore and not self._open_what_is_due(decision):
            return None
        if decision.side is not self.side:
            if decision.topic in MAIN_TOPICS:
                self.own_line = None
            self.enemy_has_acted |= decision.topic is not Topic.PLAN
            self.prospects.enemy_asked(decision)
            return best_case.enemy_answer(self.state, decision)
        asked = self.view.decision
        skipped = asked and asked.topic.has(Trait.DEFENCE) and asked.topic != decision.topic
        if self.unanswered and asked and skipped:
            self._own_answer(asked)  # it would no longer arise: the side has removed a dummy since
        answer = self._own_answer(decision)
        defended = isinstance(answer, Done) and decision.topic.has(Trait.DEFENCE)
        if defended and self.own_line:
            retreating = self._would_retreat()
            if self.forecast:
                self.forecast.weigh_defence(self.state, retreating=retreating)
        if (
            isinstance(answer, FreePositionChoice)
            and answer.hex
            and self.forecast
            and self.own_line
        ):
            self.forecast.events.append(PositionChanged(self.side, answer.hex, dug=True))
        if isinstance(answer, AttackDeclaration):
            self.attack_line = self.own_line.number if self.own_line else None
        self._look_for_waste(decision, answer)
        return self._fight(answer) if answer and decision.topic is Topic.FIRE else answer

    def _look_for_waste(self, decision: Decision, answer: Answer | None) -> None:
        line, done = self.own_line, isinstance(answer, Done)
        if done and decision.topic is Topic.MOVE:
            self.collector.after_moves(self.attack_line)
        elif done and decision.topic is Topic.MISSION and line and line.order == line_roles.END:
            self.collector.activation_ended(line.number, did_nothing=self.just_activated)
        elif line and isinstance(answer, Plot):
            self.collector.plotted.update(answer.regiments)
        self.just_activated = isinstance(answer, Activation)

    def _would_retreat(self) -> bool:
        """Whether a line says so with no condition, and the defenders are free to."""
        mission = self.state.current
        lines = [
            entry
            for entry in self.pending.riders
            if isinstance(entry.order, AtHex) and entry.order.verb is Topic.RETREAT
        ]
        if not (lines and mission.objective and self.state.stack(mission.objective)):
            return False
        if mission.reacted_from or not retreat.priorities(self.state, mission.objective):
            self.collector.barred_retreat(lines[0].number)
            return False
        return True

    def _fight(self, answer: Answer) -> Answer:
        """Settle an offensive fire: the objective falls, unless a later line attacks it again."""
        mission, firers = self.state.current, answer.units if isinstance(answer, UnitChoice) else ()
        self.collector.fighters.update(mission.units)
        self._note_objective()
        fires = bool(firers or mission.support or self.state.markers.sorties)
        self.prospects.about_to_fire(self.state, firers)
        again, under_way = self._attacked_again(), self.attack_line is None
        if fires and self.forecast and self.own_line:
            self.forecast.weigh_attack(
                self.state, firers, under_way=under_way, attacked_again=again
            )
        if again:
            best_case.hold_fire(self.state)
            self.pending.riders = [
                e for e in self.pending.riders if topic_of(e.order) not in _AFTER_FIRE
            ]
            return Done()
        if fires:
            best_case.clear_objective(self.state)
        return answer

    def _attacked_again(self) -> bool:
        objective = self.state.mission and self.state.mission.objective
        spend(len(self.pending.lines) // 2)
        orders = (line_roles.bare(entry.order) for entry in self.pending.lines)
        return objective is not None and any(
            isinstance(order, Attack) and order.objective == objective for order in orders
        )

    def _between_missions(self, decision: Decision) -> bool:
        pending, own, collector = self.pending, decision.side is self.side, self.collector
        collector.between_missions(lapse(pending, keep_named=own), decision)
        collector.never_due(sealed.expire(pending, self.state))
        going_on = own and (pending.lines or decision.topic in pending.answering or self.left_open)
        if not going_on and (collector.errors or not self._anything_new()):
            return False
        return not own or self._open_what_is_due(decision)

    def _open_what_is_due(self, decision: Decision) -> bool:
        """Unseal a block that is due.

        Returns False if an earlier error keeps it from being tried.
        """
        if block := sealed.take_due(self.pending, self.state, decision):
            if self.collector.errors:
                return False
            sealed.unseal(self.pending, self.state, self.side, block)
            self.unsealed = self.prospects.weighing = True
            self.collector.sealed = self.enemy_has_acted
        return True

    def _own_answer(self, decision: Decision) -> Answer | None:
        answerer = Answerer(self.pending, self.state, decision, lambda _: None, checking=True)
        if decision.topic is Topic.KILL and not self.unanswered:  # the hits are only hoped for
            answerer.follow_default()
        while True:
            try:
                answer = answerer.next_answer()
            except LineFailed as failure:
                self._drop_what_depends_on(failure, decision)
                continue
            finally:
                self.answerer = answerer if answerer.trying else self.answerer
            if answer is None and self._carry_on(answerer):
                continue
            self.unanswered = False
            if answerer.source:
                self.prospects.line_taken(answerer.source)
            if answerer.source and not answerer.source.auto:
                self.own_line = answerer.source if answerer.source.number else None
            answer = answer or self._without_orders(decision)
            finished = decision.topic in MAIN_TOPICS and isinstance(answer, Done)
            self.left_open = self.own_line is not None and not finished
            return answer

    def _drop_what_depends_on(self, failure: LineFailed, decision: Decision) -> None:
        self.collector.line_failed(failure, decision)
        self.unanswered = False
        if decision.topic is Topic.ACTIVATE:
            self.pending.lines = []
        if decision.topic in MAIN_TOPICS:
            self.pending.riders = []

    def _carry_on(self, answerer: Answerer) -> bool:
        """Where the player would be asked inside a mission, take the default and go on."""
        topic = answerer.decision.topic
        if topic in MAIN_TOPICS:
            return False
        if self.unanswered:
            self.collector.unanswered(topic)
        if topic in STANDING_TOPICS:
            self.pending.stopped = False
            answerer.follow_default()
        return topic in STANDING_TOPICS

    def _without_orders(self, decision: Decision) -> Answer | None:
        """The answer where the mail says no more: do nothing, so as to reach later blocks."""
        if decision.topic is Topic.MOVE:
            return Done()
        if self.left_open and not self.collector.errors:
            self.collector.left_open(decision.topic)
            if self.forecast and decision.topic is Topic.PLACE:
                self.forecast.events += deployment.placed_events(self.state, self.side)
        self.own_line, self.pending.stopped, self.pending.lines = None, False, []
        if self.collector.errors or not self._anything_new():
            return None
        self.collector.guessed_plan |= decision.topic is Topic.PLAN
        return Done()


def _any_new(entries: list[QueuedLine]) -> bool:
    return any(entry.number for entry in entries)
