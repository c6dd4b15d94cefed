"""Gets a side's answer in real play, from its sealed blocks, its lines or its standing orders."""

from collections.abc import Callable
from dataclasses import replace

from engine.advice.options import has_choice
from engine.decisions import MAIN_TOPICS, Answer, Decision, Done
from engine.events import Event, Lapsed, Stopped, Unsealed
from engine.forces import Side
from engine.order_queue import line_roles, sealed, stops
from engine.order_queue.answering import Answerer, Halted, LineFailed
from engine.order_queue.pending import Block, PendingOrders
from engine.order_queue.queue import lapse
from engine.order_queue.rehearsal import rehearse
from engine.order_queue.sealed_conditions import what_changed
from engine.orders import Decline, Word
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
    if block := sealed.take_due(pending, state, decision):
        _open(pending, view, state, block, log, budget)
    before, events = pending.copy(), list[Event]()
    try:
        with charged_to(budget):
            found = _from_lines(pending, state, decision, events.append)
    except OverBudget:
        vars(pending).update(vars(before))
        if not has_choice(state, decision):
            pending.answering = [
                topic for topic in pending.answering if topic is not decision.topic
            ]
            return Done()
        if not pending.stopped:
            log(Stopped(view.side, _OVER_BUDGET, None, stops.hold(pending)))
        return None
    for event in events:
        log(event)
    return found


def _from_lines(
    pending: PendingOrders, state: State, decision: Decision, log: Log
) -> Answer | None:
    answerer = Answerer(pending, state, decision, log)
    while True:
        try:
            return answerer.next_answer()
        except Halted as halt:
            log(Stopped(decision.side, str(halt), None, stops.hold(pending)))
            return None
        except LineFailed as failure:
            if failure.entry.auto:
                raise
            own_move, error = line_roles.in_own_move(state, decision), failure.error
            rest = stops.hold(pending) if own_move else ()
            log(Stopped(decision.side, error.reason, error.rule, (failure.entry.order, *rest)))
            if own_move:
                return None


def _open(
    pending: PendingOrders, view: View, state: State, block: Block, log: Log, budget: Budget
) -> None:
    """Start a sealed block, or hold it if things have changed or any of it has become illegal."""
    reason, rule = what_changed(state, view.side, block), None
    if reason is None:
        trial = pending.copy()
        trial.sealed = []
        entries = tuple(replace(e, number=number) for number, e in enumerate(block.entries, 1))
        sealed.unseal(trial, state, view.side, replace(block, entries=entries))
        with charged_to(budget):
            errors = rehearse(view, trial).errors
        if errors:
            reason, rule = errors[0].reason, errors[0].rule
    if reason is None:
        sealed.unseal(pending, state, view.side, block)
        log(Unsealed(view.side, block.moment))
        return
    pending.lines += block.entries
    log(Stopped(view.side, reason, rule, stops.hold(pending), sealed=block.moment))
