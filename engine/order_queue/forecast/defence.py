"""Plays a defence through on an assumed state: for a reaction question, and for `check` of a plan.

The reaction and the guns come from the side's own orders, by the path that they take in play.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from engine import orders as o
from engine.advice import odds
from engine.briefing import DefenceOdds, PlanTrial, Question
from engine.decisions import Aim, Answer, Decision, Topic
from engine.events import AnsweredFor, AnsweredWithReason, Event, Paid
from engine.forces import Side
from engine.order_queue import best_case
from engine.order_queue.answering import Answerer, LineFailed
from engine.order_queue.forecast.likely_attacks import likely_attacks
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.policies import plan
from engine.policies.defence import reactions
from engine.policies.plan_answers import PlannedJudgement
from engine.policies.plan_in_force import PlanInForce
from engine.policies.standing import automatic
from engine.public_state import Step
from engine.rules import attacks, reaction, retreat
from engine.state import State, total_steps
from engine.work import OverBudget

_PLANNED = (Topic.REACT, Topic.GUNS, Topic.RETREAT, Topic.DISRUPT)
_REACTIONS_SHOWN = 3


def advised(asked: Question, state: State, pending: PendingOrders) -> Question:
    """A question with the answer that the side's plan would give and, on reaction, the odds."""
    decision, book = asked.decision, pending.standing
    with suppress(OverBudget):
        if plan.lines(book) and decision.topic in _PLANNED:
            offered = automatic(state, decision, book, pending.lost_before).orders
            asked = replace(asked, offered=offered)
        if decision.topic is Topic.REACT:
            found = tuple(_reaction_odds(state, asked, pending))
            quick = tuple(each.reaction[0] for each in found if not each.reaction[1:])
            asked = replace(asked, reactions=found, quick=quick, offered=_in_short(asked.offered))
    return asked


def _reaction_odds(state: State, asked: Question, pending: PendingOrders) -> list[DefenceOdds]:
    """The odds with no reaction, with the best, and with a few others that gain something."""
    decision = asked.decision
    judgement = PlannedJudgement(
        PlanInForce(state, decision, pending.standing, pending.lost_before)
    )
    kept = [unit.id for unit in judgement.kept_out() if unit.kind.artillery]
    _, *weighed = reactions(judgement, decision, kept)
    options: list[tuple[o.Order, ...]] = [(o.Decline(Topic.REACT),)]
    options += [_in_short(each.orders) for each in sorted(weighed, key=lambda each: -each.worth)]
    fliers = [unit.id for unit in state.surviving(asked.names) if unit.kind.airmobile]
    options += [(o.Move(Topic.REACT, o.Group((id_,)), o.Route(by_air=True)),) for id_ in fliers]
    found: list[DefenceOdds] = []
    for orders in options:
        with suppress(LineFailed):
            result = replace(_Defence(state, pending, orders).odds(), reaction=orders)
            if len(found) < 2 or _gains(result, found[0]):
                found.append(result)
        if len(found) > _REACTIONS_SHOWN:
            break
    return found


def _gains(reaction: DefenceOdds, none: DefenceOdds) -> bool:
    """Whether a reaction is likelier to hold than none, or adds more kills than losses."""
    kills, losses = reaction.enemy_losses - none.enemy_losses, reaction.own_losses - none.own_losses
    return reaction.holds > none.holds or kills > losses


def _in_short(orders: Sequence[o.Order]) -> tuple[o.Order, ...]:
    """The orders of a reaction, with all the whole counters on one line."""
    moves = [order for order in orders if isinstance(order, o.Move)]
    whole = [move for move in moves if move == o.Move(Topic.REACT, o.Group(move.group.names))]
    names = tuple(name for move in whole for name in move.group.names)
    together = [o.Move(Topic.REACT, o.Group(names))] * bool(names)
    return (*together, *(order for order in orders if order not in whole))


def wants_trials(lines: Sequence[o.Line], pending: PendingOrders) -> bool:
    """Whether a mail that is being checked is about the plan: it changes it, or has no orders."""
    orders = [line.order.order for line in lines if isinstance(line.order, o.Standing)]
    changes = any(isinstance(order, o.Defence) for order in orders)
    return bool(plan.lines(pending.standing)) and (changes or not lines)


def plan_trials(state: State, side: Side, pending: PendingOrders) -> list[PlanTrial]:
    """What the side's plan would do in the attack in hand, and in the likeliest others."""
    places = [a for line in plan.lines(pending.standing) for a in plan.defence_in(line).places]
    found = []
    with suppress(OverBudget):
        for position, when in likely_attacks(state, side, places):
            mission, defence = position.current, _Defence(position, pending)
            assert mission.objective is not None
            result = defence.odds()
            found.append(
                PlanTrial(
                    mission.objective,
                    mission.activity,
                    tuple((unit.id, unit.steps) for unit in position.surviving(mission.units)),
                    when,
                    defence.intent,
                    tuple(sorted(defence.lines)),
                    defence.asked,
                    defence.why,
                    result,
                )
            )
    return found


class _Defence:
    """One attack, from its Reaction Step until the defender's fire is aimed."""

    def __init__(
        self, state: State, pending: PendingOrders, orders: Sequence[o.Order] = ()
    ) -> None:
        self._state, self._side = state.copy(), state.current.side.enemy
        self._pending = PendingOrders(
            pending.standing,
            sealed=pending.sealed,
            riders=[*map(QueuedLine, orders)],
            lost_before=pending.lost_before,
        )
        self._events: list[Event] = []
        self.asked = False
        """Whether the player would be asked about reacting. The default then stands in."""
        decision = Decision(Topic.REACT, self._side, state.current.objective)
        in_force = PlanInForce(state, decision, pending.standing, pending.lost_before)
        ruling = in_force.for_hex(decision.hex)
        self.intent = ruling.intent if ruling else None
        self.lines = {ruling.line[0]} if ruling else set()
        """The numbers of the plan's lines that decided anything."""

    def odds(self) -> DefenceOdds:
        state, mission, objective = self._state, self._state.current, self._state.current.objective
        assert objective is not None
        self._react()
        odds.assume_support(state, objective)
        if attacks.exposed_hexes(state):
            self._aim(Topic.GUNS, Step.GUNS, mission.guns)
            self._aim(Topic.DEFEND, Step.DEFENSIVE_FIRE, mission.defence)
        standing = odds.defence_odds(state.copy(), {}, guns_called=True).outcomes
        attackers = total_steps(state.surviving(mission.units))
        held = [e for e in standing if not e.cleared or e.enemy_losses >= attackers]
        free = state.stack(objective) and not mission.reacted_from
        leaving = None
        if free and retreat.priorities(state, objective):
            outcomes = odds.defence_odds(state, {}, guns_called=True, retreating=True).outcomes
            leaving = sum(each.chance * each.own_losses for each in outcomes)
        chosen = [event for event in self._events if isinstance(event, AnsweredFor)]
        numbers = {number for number, _ in plan.lines(self._pending.standing)}
        self.lines |= numbers.intersection(event.number for event in chosen)
        return DefenceOdds(
            reaction=_in_short([x for e in chosen if e.topic is Topic.REACT for x in e.orders]),
            points=sum(len(event.sources) for event in self._events if isinstance(event, Paid)),
            guns=tuple(dict.fromkeys(aim.unit for aim in mission.guns)),
            holds=round(sum(each.chance for each in held), 6),
            own_losses=round(sum(each.chance * each.own_losses for each in standing), 1),
            enemy_losses=round(sum(each.chance * each.enemy_losses for each in standing), 1),
            losses_in_retreat=leaving and round(leaving, 1),
        )

    @property
    def why(self) -> str:
        """The reason that the report would give for the answer about reacting."""
        told = (event for event in self._events if isinstance(event, AnsweredWithReason))
        return next((event.reason for event in told if event.topic is Topic.REACT), "")

    def _react(self) -> None:
        procedure = reaction.reaction_step(best_case.play(self._state, self._events.append))
        with suppress(StopIteration):
            decision = next(procedure)
            while True:
                decision = procedure.send(self._answer(decision))

    def _aim(self, topic: Topic, step: Step, aims: list[Aim]) -> None:
        self._state.current.step = step
        decision = Decision(topic, self._side, self._state.current.objective)
        while isinstance(aim := self._answer(decision), Aim):
            aims.append(aim)

    def _answer(self, decision: Decision) -> Answer:
        if decision.side is not self._side:
            return best_case.enemy_answer(self._state, decision)
        log = self._events.append
        answerer = Answerer(self._pending, self._state, decision, log, checking=True)
        while (answer := answerer.next_answer()) is None:
            self.asked |= decision.topic is Topic.REACT
            answerer.follow_default()
        return answer
