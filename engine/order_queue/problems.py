"""Collects the errors and warnings that a rehearsal finds in a mail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.advice.options import has_choice
from engine.briefing import Problem
from engine.decisions import ATTACK_STEPS, COMPULSORY, MAIN_TOPICS, Decision, Topic
from engine.events import Event, Interdicted, InterdictionLifted
from engine.hexes import Hex
from engine.interpreting.approach import approach
from engine.interpreting.groups import covers
from engine.markers import Minefield
from engine.order_queue import line_roles
from engine.order_queue.answering import LineFailed
from engine.order_queue.pending import Block, QueuedLine
from engine.order_queue.sorting import problem
from engine.orders import ALL, CuredBy, Decline, Move, Order, names_in, topic_of
from engine.phrases import ACTIVITY, listed
from engine.rules import attacks, missions
from engine.state import State, ids


@dataclass
class ProblemCollector:
    """The problems found so far.

    A sure fault is an error; one that rests on a guess is a warning.
    """

    state: State
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    failed: set[int] = field(default_factory=set)
    """The numbers of the lines whose fault has been reported."""
    muddled: bool = False
    """Whether a line of this attack or deployment has failed, which may explain later faults."""
    sealed: bool = False
    """Whether the lines now being tried will run after the enemy has moved."""
    guessed_plan: bool = False
    hoped_aircraft: bool = False
    """Whether an air call has been played, which may bring another type than was hoped."""
    fighters: set[str] = field(default_factory=set)
    """The side's units that have been in a fight, and so may be weaker than they look."""
    plotted: set[str] = field(default_factory=set)
    """The regiments that this mail plans for."""
    fought_for: set[Hex] = field(default_factory=set)
    """The objectives of the side's attacks so far, which are only hoped to have fallen."""
    second_wave: bool = False
    """Whether this activation has a line that is aimed at one of those again."""

    def line_failed(self, failure: LineFailed, decision: Decision) -> None:
        """Record a line's fault, unless an earlier one explains it."""
        entry, topic = failure.entry, decision.topic
        follows = self.muddled and (
            topic not in (Topic.MOVE, Topic.PLACE) or entry.order == line_roles.END
        )
        if entry.number and entry.number not in self.failed and not follows:
            self.failed.add(entry.number)
            found = self.warnings if self._unsure(failure, decision) else self.errors
            found.append(self._problem(failure))
        self.muddled = topic is Topic.PLACE or topic not in MAIN_TOPICS

    def _problem(self, failure: LineFailed) -> Problem:
        """A failed line's fault. To aim again at a hex that may have held out is no waste."""
        entry, error = failure.entry, failure.error
        unlikely = self.sealed and error.curable is CuredBy.TIME
        hex_ = line_roles.objective_of(entry.order)
        if unlikely and hex_ in self.fought_for:
            self.second_wave = True
            reason = f"This can run only if the enemy still holds {hex_} after your earlier attack"
            return Problem(entry.number, reason, error.rule)
        wasteful = unlikely and topic_of(entry.order) in (*MAIN_TOPICS, Topic.MOVE)
        return replace(problem(entry, error), wasteful=wasteful)

    def _unsure(self, failure: LineFailed, decision: Decision) -> bool:
        order, cure = line_roles.bare(failure.entry.order), failure.error.curable
        return (
            (cure is CuredBy.LOSSES and self._may_be_weaker(order))
            or (ALL in names_in(order) and not has_choice(self.state, decision))
            or (self.sealed and cure is CuredBy.TIME)
            or (self.guessed_plan and cure is CuredBy.PLAN)
            or (self.hoped_aircraft and cure is CuredBy.AIRCRAFT)
        )

    def _may_be_weaker(self, order: Order) -> bool:
        """Whether a line moves units that have fought, or moves onto them."""
        goal = order.route.goal.hexes if isinstance(order, Move) and order.route.goal else ()
        return any(
            unit.hex in goal or any(covers(self.state, name, unit.id) for name in names_in(order))
            for unit in self.state.surviving(sorted(self.fighters))
        )

    def between_missions(self, lapsed: list[QueuedLine], decision: Decision) -> None:
        for entry in lapsed:
            if entry.number and topic_of(entry.order) in ATTACK_STEPS and not self.muddled:
                self.warnings.append(Problem(entry.number, "This step would never come"))
        self.muddled &= decision.topic is Topic.PLACE

    def never_due(self, blocks: list[Block]) -> None:
        """Warn of sealed blocks whose moment went by with nothing that could be asked."""
        for block in blocks:
            acts = (e for e in block.entries if e.number and not isinstance(e.order, Decline))
            if (entry := next(acts, None)) and entry.order not in (line_roles.PASS, line_roles.END):
                reason, rule = "No unit would be free to do this when its time came", None
                if block.topic is Topic.RESTORE:
                    reason, rule = "As things stand, no HQ could return at that turn's end", "5.41"
                self.warnings.append(Problem(entry.number, reason, rule))

    def _warn_once(self, line: int, reason: str, rule: str) -> None:
        if line and (warning := Problem(line, reason, rule)) not in self.warnings:
            self.warnings.append(warning)

    def on_route(self, line: int, path: Sequence[Hex], mines: Mapping[Hex, Minefield]) -> None:
        for hex_ in (hex_ for hex_ in path if hex_ in mines):
            if mines[hex_].dummy:
                reason = f"The route enters your dummy minefield at {hex_}, which would remove it"
                self._warn_once(line, reason, "29.13")
            else:
                self._warn_once(line, f"The route enters the minefield at {hex_}", "29.24")

    def on_event(self, line: int, event: Event) -> None:
        """Warn if an event shows that a line is plainly wasted."""
        match event:
            case InterdictionLifted():
                reason = (
                    f"The route enters {event.hex}, which would end your own interdiction there"
                )
                self._warn_once(line, reason, event.rule)
            case Interdicted() if not missions.ready_formations(self.state, event.side.enemy):
                reason = (
                    "The enemy has no formation left to activate this turn, so this could slow "
                    "only a reaction or a reserve move before it is lifted"
                )
                self._warn_once(line, reason, "26.6")

    def barred_retreat(self, line: int) -> None:
        if self.state.current.reacted_from:
            self._warn_once(line, "There is no retreat from a hex that units reacted into", "11.64")
        else:
            self._warn_once(line, "The defenders would have no hex to retreat to", "11.63")

    def unanswered(self, topic: Topic) -> None:
        if not self.errors:
            fix = () if topic in COMPULSORY else (Decline(topic),)
            reason = f"No line answers the question, which takes a `{topic}` order"
            self.errors.append(Problem(None, reason, None, "To decline:" * bool(fix), fix))

    def left_open(self, topic: Topic) -> None:
        if what := {Topic.MISSION: "activation", Topic.PLACE: "deployment"}.get(topic):
            reason = f"There is no `end`, so your {what} stays open and the game waits for you"
            self.warnings.append(Problem(None, reason, None, "To finish it:", (line_roles.END,)))

    def unchecked(self) -> None:
        reason = "The lines after your answer can be checked only as they run"
        self.warnings.append(Problem(None, reason))

    def after_moves(self, attack_line: int | None) -> None:
        """Warn of attackers that are not at the objective, with the moves that would get there."""
        state, mission = self.state, self.state.current
        if self.muddled or not attack_line or not (mission.objective or mission.bridge):
            return
        group = [unit for unit in state.surviving(mission.units) if not unit.kind.hq]
        away = [unit for unit in group if not attacks.placed_to_fire(state, unit)]
        in_vain = len(away) == len(group)
        idle = [unit for unit in away if unit.steps and not unit.kind.artillery]
        idle = idle or away * in_vain
        if idle:
            reason = f"{listed(ids(idle))} would not be at the objective, and so would not fire"
            moves = approach(state, idle)
            advice = "To bring them up:" if moves else ""
            self.warnings.append(Problem(attack_line, reason, "11.22", advice, moves, in_vain))

    def activation_ended(self, line: int, *, did_nothing: bool) -> None:
        """Warn of the Pact's attacks that were paid for and are not made (5.22).

        That is plain waste if the activation did nothing, or if this very mail plotted them.
        """
        state = self.state
        if self.second_wave:
            self.second_wave = False
            return
        for id_, activity in state.plan.items():
            own = state.tracks.active in (id_, state.formation(id_).division)
            left = (own or id_ == state.tracks.attached) and id_ not in state.tracks.regiments_run
            if activity and activity.attack and left and not self.errors:
                reason = f"{id_} is plotted for {ACTIVITY[activity]}, and ends its turn without it"
                wasteful = did_nothing or id_ in self.plotted
                self.warnings.append(Problem(line, reason, "4.46", wasteful=wasteful))
