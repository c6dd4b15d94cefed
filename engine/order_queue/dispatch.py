"""Gets a side's answer in real play, from its sealed blocks, its lines or its standing orders."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from engine.advice.options import candidates, has_choice
from engine.briefing import Problem
from engine.decisions import MAIN_TOPICS, REPEATING, Answer, Decision, Done, Topic
from engine.events import Event, Lapsed, Stopped, Unsealed
from engine.forces import Side
from engine.interpreting.interpret import interpret
from engine.order_queue import held, line_roles, overtaken, sealed
from engine.order_queue.answering import Answerer, Halted, LineFailed
from engine.order_queue.pending import Block, PendingOrders, QueuedLine, Setback
from engine.order_queue.queue import lapse
from engine.orders import (
    Activate,
    Cancel,
    Conditional,
    Decline,
    IllegalOrder,
    Moment,
    Next,
    Standing,
    Stop,
    Word,
)
from engine.rules.reorganising import reorganiser
from engine.state import State
from engine.view import View
from engine.visibility.assumed import assume
from engine.work import Budget, OverBudget, charged_to

Log = Callable[[Event], None]
_OVER_BUDGET = "Your lines took more work than the referee does for one mail"


def drop_lapsed(
    pending: PendingOrders, side: Side, state: State, decision: Decision, log: Log
) -> None:
    """Between missions, drop a side's lines whose time has passed, and tell it so."""
    if decision.topic not in MAIN_TOPICS:
        return
    orders = tuple(entry.order for entry in lapse(pending, keep_named=decision.side is side))
    for block in sealed.expire(pending, state):
        orders += block.orders
    if not all(isinstance(order, Decline) or order == Word("pass") for order in orders):
        log(Lapsed(side, orders))


def answer(pending: PendingOrders, view: View, log: Log, budget: Budget) -> Answer | None:
    """The awaited side's next answer; None if the player must be asked.

    He is asked, and his lines are held, once they have used up his budget. So whatever he has
    written, the mail that set it off goes through.
    """
    decision, state = view.decision, assume(view)
    assert decision is not None
    block = _unseal_due(pending, state, decision, log)
    before, events = pending.copy(), list[Event]()
    try:
        with charged_to(budget):
            found = _from_lines(pending, view, state, block, events.append)
    except OverBudget:
        vars(pending).update(vars(before))
        if not has_choice(state, decision):
            pending.answering = [
                topic for topic in pending.answering if topic is not decision.topic
            ]
            return Done()
        if not pending.stopped:
            log(Stopped(view.side, _OVER_BUDGET, None, held.hold(pending)))
        return None
    for event in events:
        log(event)
    return found


def _unseal_due(pending: PendingOrders, state: State, decision: Decision, log: Log) -> Block | None:
    """Unseal the block that is due. One for a formation that has had its activation lapses."""
    while block := sealed.take_due(pending, state, decision):
        activations = (order for order in block.orders if isinstance(order, Activate))
        if not any(order.formation in state.tracks.activated for order in activations):
            noted = overtaken.with_prospects(state, block)
            sealed.unseal(pending, state, decision.side, noted)
            return block
        log(Lapsed(decision.side, block.orders))
    return None


def reorganisation(pending: PendingOrders, view: View, budget: Budget) -> Answer | None:
    """The answer of a split or merge that a side has sent in the enemy's activation (6.2).

    A line that gives none yet waits for the side's own next choice.
    """
    entry, anytime = pending.lines[0], Decision(Topic.MISSION, view.side)
    assert not isinstance(entry.order, Conditional | Standing | Next | Cancel | Stop)
    with suppress(IllegalOrder, OverBudget), charged_to(budget):
        state = assume(view)
        reading = interpret(state, anytime, entry.order)
        if reading and reorganiser(state, reading.answer):
            pending.lines[:1] = [replace(entry, order=reading.rest)] if reading.rest else []
            return reading.answer
    return None


def _from_lines(
    pending: PendingOrders, view: View, state: State, block: Block | None, log: Log
) -> Answer | None:
    """The answer from the side's lines. `block` is given if they have just been unsealed."""
    decision = view.decision
    assert decision is not None
    reviewing = block is not None or _needs_review(pending, state, decision)
    if reviewing and (dropped := overtaken.review(view, state, pending)):
        log(Lapsed(view.side, dropped))
    if block and overtaken.nothing_stands(pending.riders + pending.lines, block.topic):
        _stop(pending, view, state, log, moment=block.moment)
        return None
    if block:
        log(Unsealed(view.side, block.moment))
    if decision.topic is Topic.ENGINEER and not candidates(state, decision):
        _close_engineering(pending, view.side, log)
    answerer = Answerer(pending, state, decision, log)
    while True:
        try:
            return answerer.next_answer()
        except Halted as halt:
            _stop(pending, view, state, log, reason=str(halt))
            return None
        except LineFailed as failure:
            entry, error = failure.entry, failure.error
            if entry.auto:
                raise
            if not line_roles.in_own_move(state, decision):
                log(Stopped(view.side, error.reason, error.rule, (entry.order,)))
            elif overtaken.too_late(state, decision, entry.order):
                _lapse(pending, decision, entry, log)
            else:
                advice = error.advice if error.fix else ""
                setback = Setback(error.reason, error.rule, True, advice, error.fix)
                _stop(pending, view, state, log, failed=replace(entry, setback=setback))
                return None


def _needs_review(pending: PendingOrders, state: State, decision: Decision) -> bool:
    """Whether missions are waiting that jamming, or the side's own fire, may have overtaken."""
    if decision.topic is not Topic.MISSION or not any(e.prospect for e in pending.lines):
        return False
    if pending.activating and state.tracks.jammed:
        return pending.lines[0].prospect is not None
    commits = any(e.prospect and line_roles.moves_units(e.order) for e in pending.lines)
    head = pending.lines[0]
    return pending.fought and commits and not (head.begun or line_roles.strikes(head.order))


def _lapse(pending: PendingOrders, decision: Decision, entry: QueuedLine, log: Log) -> None:
    """Drop a line that no unit is left to obey, and a mission's step lines with it."""
    steps: list[QueuedLine] = []
    if decision.topic in MAIN_TOPICS:
        steps = [line for line in pending.riders if line_roles.is_step_line(line.order)]
        pending.lines[:0] = [line for line in pending.riders if line not in steps]
        pending.riders = []
    if decision.topic in REPEATING and decision.topic not in pending.answering:
        pending.answering.append(decision.topic)
    log(Lapsed(decision.side, tuple(line.order for line in (entry, *steps))))


def _close_engineering(pending: PendingOrders, side: Side, log: Log) -> None:
    """Drop the orders that are left when every engineer has worked: no reply could mend them."""
    left = [entry.order for entry in pending.lines if not (entry.auto or entry.order.reorganises)]
    pending.lines = [entry for entry in pending.lines if entry.order.reorganises]
    pending.answering = [Topic.ENGINEER]
    if orders := tuple(order for order in left if not isinstance(order, Decline)):
        log(Lapsed(side, orders))


def _stop(
    pending: PendingOrders,
    view: View,
    state: State,
    log: Log,
    *,
    reason: str | None = None,
    failed: QueuedLine | None = None,
    moment: Moment | None = None,
) -> None:
    """Hold the side's lines, and tell it why: for this reason, or else for their first setback."""
    orders = held.hold(pending, failed)
    first = next(iter(held.overtaken(pending)), None)
    cause = first if first and reason in (None, first.reason) else Problem(None, reason or "")
    log(Stopped(view.side, cause.reason, cause.rule, orders, moment))
    with suppress(OverBudget):
        overtaken.mark_held(view, state, pending)
        overtaken.mark_sealed(view, state, pending)
