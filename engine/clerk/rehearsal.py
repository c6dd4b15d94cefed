"""Checking a mail by playing it through the real rules on a state assumed from the sender's view.

The enemy does nothing, every fight goes as hoped, and no real die is rolled. So nothing that a
check finds can depend on a secret.
"""

from dataclasses import dataclass, field

from engine.advice.groups import covers
from engine.advice.odds import attack_odds, defence_odds
from engine.advice.options import command_points, has_choice
from engine.briefing import CommandPoints, Odds, Problem
from engine.clerk import hope, kinds, mail
from engine.clerk.desk import Block, Desk, Entry, Watch
from engine.clerk.reader import LineFailed, Reader, lapse
from engine.clerk.script import problem
from engine.clerk.watch import watch_for
from engine.decisions import Answer, Decision, Done, Opening, Pick, Topic
from engine.events import (
    Activated,
    Advanced,
    AttackOpened,
    BridgeAttacked,
    BridgeBuilt,
    Event,
    Exited,
    LeftBehind,
    Moved,
    Paid,
    Placed,
    Planned,
)
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import ALL, STANDING_TOPICS, Attack, Decline, Move, Order
from engine.policies.topics import MAIN_TOPICS, names_in, topic_of
from engine.rules import attacks, setup
from engine.rules.legality import COMPULSORY
from engine.rules.phrases import listed
from engine.rules.procedure import Play
from engine.sight import assume, guessed_steps
from engine.state import State
from engine.table import Table
from engine.view import Step, View

_SHOWN = (
    Activated,
    Advanced,
    AttackOpened,
    BridgeBuilt,
    Exited,
    LeftBehind,
    Moved,
    Paid,
    Placed,
    Planned,
)
_AFTER_FIRE = (Topic.KILL, Topic.ADVANCE)
_DEFENCE = (Topic.REACT, Topic.GUNS, Topic.DEFEND)
_CURED_BY_LOSSES = frozenset({"9.1"})
_CURED_BY_TIME = frozenset({"8.16", "8.22", "10.1", "13.32", "19.28"})
"""Rules that a sealed line may satisfy once the enemy has moved."""


@dataclass
class Findings:
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    points: tuple[CommandPoints, ...] = ()
    odds: list[Odds] = field(default_factory=list)
    watches: dict[Block, Watch] = field(default_factory=dict)


def rehearse(view: View, desk: Desk, *, with_odds: bool = False) -> Findings:
    """Try the lines on a desk that have line numbers. Neither argument is changed."""
    return _Rehearsal(view, desk.copy(), with_odds).run()


class _Rehearsal:
    def __init__(self, view: View, desk: Desk, with_odds: bool) -> None:
        self.view, self.side, self.desk, self.with_odds = view, view.side, desk, with_odds
        self.state = assume(view)
        self.found = Findings()
        self.unanswered = view.decision is not None and _any_new(desk.lines + desk.riders)
        self.own_line: Entry | None = None
        """The line, new in this mail, that gave the side's last answer."""
        self.left_open = False
        """That answer did not finish the part of the move that it belongs to."""
        self.attack_line: int | None = None
        self.fighters: set[str] = set()
        """The side's units that have been in a fight, and so may be weaker than they look."""
        self.defence: State | None = None
        """The enemy's present attack, once the side has said all that it will before the fire."""
        self.muddled = False
        """A line of this attack or deployment has failed, so later failures may only follow."""
        self.guessed_plan = False
        self.blocks: list[tuple[Block, State, list[Hex]]] = []

    def run(self) -> Findings:
        decision = self.view.decision
        self._count_points(planning=decision is not None and decision.topic is Topic.PLAN)
        if self._anything_new() and self._reach_a_step(decision):
            table = Table(Play(self.state, lambda: hope.BEST_ROLL, self._log))
            while table.pending and (answer := self._answer(table.pending)):
                table.answer(answer)
                if self.own_line and not isinstance(answer, Done):
                    self._count_points(planning=topic_of(self.own_line.order) is Topic.PLAN)
        if self.with_odds and self.defence and (seen := self.view.mission) and seen.objective:
            called = seen.step is not Step.REACTION
            odds = defence_odds(self.defence, guessed_steps(self.view), guns_called=called)
            self.found.odds.insert(0, odds)
        for block, state, routes in self.blocks:
            self.found.watches[block] = watch_for(state, self.side, block, routes)
        return self.found

    def _count_points(self, *, planning: bool) -> None:
        if self.with_odds and (planning or self.side is Side.NATO or not self.found.points):
            self.found.points = command_points(self.state, self.side, planning_now=planning)

    def _log(self, event: Event) -> None:
        roster_shown = isinstance(event, Planned) and event.shown
        if isinstance(event, _SHOWN) and self.own_line and not roster_shown:
            self.found.events.append(event)
        if isinstance(event, BridgeAttacked) and event.by == "fire":
            self.state.markers.blown.discard(event.bridge)  # a later line may have another try
        if isinstance(event, Moved) and self.blocks:
            self.blocks[-1][2].extend(event.path)

    def _anything_new(self) -> bool:
        desk = self.desk
        return _any_new(desk.lines + desk.riders + [e for b in desk.sealed for e in b.entries])

    def _reach_a_step(self, decision: Decision | None) -> bool:
        """Get past a decision that play cannot start from. False if the check must end there."""
        if decision and decision.topic not in hope.INSIDE_A_STEP:
            return True
        if decision:
            self._own_answer(decision)
            opening = decision.topic in (Topic.PAY, Topic.LEAD)
            if opening and kinds.in_own_move(self.state, decision):
                if self._anything_new():
                    reason = "The lines after your answer can be checked only as they run"
                    self.found.warnings.append(Problem(None, reason))
                return False
        hope.finish_step(self.state, self.side, objective_holds=self._attacked_again())
        return True

    def _answer(self, decision: Decision) -> Answer | None:
        """None when there is no more to check."""
        if decision.topic in MAIN_TOPICS and not self._between_missions(decision):
            return None
        if decision.side is not self.side:
            if decision.topic in MAIN_TOPICS:
                self.own_line = None
            return hope.enemy_answer(self.state, decision)
        answer = self._own_answer(decision)
        if isinstance(answer, Done) and decision.topic in _DEFENCE and self.own_line:
            self.defence = self.state.copy()
        if isinstance(answer, Opening):
            self.attack_line = self.own_line.number if self.own_line else None
        if answer and decision.topic is Topic.FIRE:
            self._fight(answer.units if isinstance(answer, Pick) else ())
            if self._attacked_again():
                self.state.current.support = []
                self.desk.riders = [
                    e for e in self.desk.riders if topic_of(e.order) not in _AFTER_FIRE
                ]
                return Done()
        return answer

    def _attacked_again(self) -> bool:
        """A later line attacks the present objective, so it counts on the enemy holding out."""
        objective = self.state.mission and self.state.mission.objective
        orders = (kinds.bare(entry.order) for entry in self.desk.lines)
        return objective is not None and any(
            isinstance(order, Attack) and order.objective == objective for order in orders
        )

    def _between_missions(self, decision: Decision) -> bool:
        desk, own = self.desk, decision.side is self.side
        for entry in lapse(desk, keep_named=own):
            if entry.number and topic_of(entry.order) in kinds.ATTACK_STEPS and not self.muddled:
                self.found.warnings.append(Problem(entry.number, "This step would never come"))
        self.muddled &= decision.topic is Topic.PLACE
        mail.expire(desk, self.state)
        going_on = own and (desk.lines or decision.topic in desk.answering or self.left_open)
        if not going_on and (self.found.errors or not self._anything_new()):
            return False
        if own and (block := mail.take_due(desk, self.state, decision)):
            if self.found.errors:
                return False
            mail.unseal(desk, self.state, self.side, block)
            self.blocks.append((block, self.state.copy(), []))
        return True

    def _own_answer(self, decision: Decision) -> Answer | None:
        reader = Reader(self.desk, self.state, decision, lambda _: None, checking=True)
        if decision.topic is Topic.KILL and not self.unanswered:  # the hits are only hoped for
            reader.follow_default()
        while True:
            try:
                answer = reader.next_answer()
            except LineFailed as failure:
                self._note(failure, decision)
                continue
            if answer is None and self._carry_on(reader):
                continue
            self.unanswered = False
            if reader.source and not reader.source.auto:
                self.own_line = reader.source if reader.source.number else None
            answer = answer or self._without_orders(decision)
            finished = decision.topic in MAIN_TOPICS and isinstance(answer, Done)
            self.left_open = self.own_line is not None and not finished
            return answer

    def _carry_on(self, reader: Reader) -> bool:
        """Where the player would be asked inside a mission, take the default and go on."""
        topic = reader.decision.topic
        if self.unanswered and not self.found.errors and topic not in MAIN_TOPICS:
            fix = () if topic in COMPULSORY else (Decline(topic),)
            reason = f"No line answers the question, which takes a `{topic}` order"
            self.found.errors.append(Problem(None, reason, None, "To decline:" * bool(fix), fix))
        if topic not in STANDING_TOPICS or topic in MAIN_TOPICS:
            return False
        self.desk.stopped = False
        reader.follow_default()
        return True

    def _without_orders(self, decision: Decision) -> Answer | None:
        """The mail has no more to say here. Later blocks are reached by doing nothing."""
        if decision.topic is Topic.MOVE:
            return Done()
        if self.left_open and not self.found.errors:
            self._warn_if_open(decision)
            if decision.topic is Topic.PLACE:
                self.found.events += setup.placed_events(self.state, self.side)
        self.own_line, self.desk.stopped, self.desk.lines = None, False, []
        if self.found.errors or not self._anything_new():
            return None
        self.guessed_plan |= decision.topic is Topic.PLAN
        return Done()

    def _warn_if_open(self, decision: Decision) -> None:
        what = {Topic.MISSION: "activation", Topic.PLACE: "deployment"}.get(decision.topic)
        if what:
            reason = f"There is no `end`, so your {what} stays open and the game waits for you"
            self.found.warnings.append(Problem(None, reason, None, "To finish it:", (kinds.END,)))

    def _note(self, failure: LineFailed, decision: Decision) -> None:
        """Record a line's fault, unless an earlier one explains it, and drop what depends on it."""
        entry, rule = failure.entry, failure.error.rule
        follows = self.muddled and (
            decision.topic not in (Topic.MOVE, Topic.PLACE) or entry.order == kinds.END
        )
        order = kinds.bare(entry.order)
        unsure = (
            (rule in _CURED_BY_LOSSES and self._may_be_weaker(order))
            or (ALL in names_in(order) and not has_choice(self.state, decision))
            or (self.blocks and rule in _CURED_BY_TIME)
            or (self.guessed_plan and rule in ("4.46", "8.52"))
        )
        told = {found.line for found in self.found.errors + self.found.warnings}
        if entry.number and entry.number not in told and not follows:
            (self.found.warnings if unsure else self.found.errors).append(
                problem(entry, failure.error)
            )
        self.unanswered = False
        self.muddled = True
        if decision.topic is Topic.ACTIVATE:
            self.desk.lines = []
        if decision.topic in MAIN_TOPICS:
            self.desk.riders = []
            self.muddled = decision.topic is Topic.PLACE

    def _may_be_weaker(self, order: Order) -> bool:
        """Whether a line moves units that have fought, or moves onto them."""
        goal = order.route.goal.hexes if isinstance(order, Move) and order.route.goal else ()
        return any(
            unit.hex in goal or any(covers(self.state, name, unit.id) for name in names_in(order))
            for unit in self.state.surviving(sorted(self.fighters))
        )

    def _warn_of_idlers(self) -> None:
        idle = [
            unit.id
            for unit in self.state.surviving(self.state.current.units)
            if unit.steps and not (unit.kind.hq or unit.kind.artillery)
            if not attacks.placed_to_fire(self.state, unit)
        ]
        if idle and self.attack_line:
            reason = f"{listed(idle)} would not be at the objective, and so would not fire"
            advice = "A `move` line below this one brings units next to it."
            self.found.warnings.append(Problem(self.attack_line, reason, "11.22", advice))

    def _fight(self, firers: tuple[str, ...]) -> None:
        if not self.muddled:
            self._warn_of_idlers()
        self.fighters.update(self.state.current.units)
        if not firers and not self.state.current.support:
            return
        if self.with_odds and self.own_line:
            seen, guesses = self.view.mission, guessed_steps(self.view)
            fired_on = self.attack_line is None and bool(seen and seen.step is Step.OFFENSIVE_FIRE)
            odds = attack_odds(self.state, firers, guesses, fired_on=fired_on)
            self.found.odds.append(odds)
            for gun in self.state.surviving([s.unit for s in odds.defensive if s.indirect]):
                gun.fired = True  # so that a later attack is not charged with it too (13.21)
        if not self._attacked_again():
            hope.clear_objective(self.state)


def _any_new(entries: list[Entry]) -> bool:
    return any(entry.number for entry in entries)
