"""Checking a mail before it is sent, as the referee will check it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.briefing import Briefing, Problem, SealedBlock, Verdict
from engine.order_queue import line_roles, receiving, whole_turn
from engine.order_queue.pending import Block, Lasting, PendingOrders, QueuedLine, Setback
from engine.order_queue.rehearsal import rehearse
from engine.order_queue.sorting import MOMENTS
from engine.orders import Line, Next, Order, Stop, topic_of
from engine.visibility.assumed import assume

_MOST_CORRECTIONS = 6


def verdict(briefing: Briefing, lines: Sequence[Line]) -> Verdict:
    """What the referee would find in these lines."""
    view, pending = briefing.view, _pending_orders(briefing)
    state, side, decision = assume(view), view.side, view.decision
    mail = whole_turn.complete(state, side, decision, lines, ahead=decision is None)
    slips = mail.errors + receiving.receive(
        pending, state, side, decision, mail.lines, overtaken=False
    )
    if slips:
        return Verdict(tuple(slips))
    found = rehearse(view, pending)
    return Verdict(tuple(found.errors), (*found.warnings, *mail.warnings))


def errors(briefing: Briefing, orders: Sequence[Order]) -> list[Problem]:
    """The problems for which the referee would refuse these orders."""
    lines = [Line(order, number) for number, order in enumerate(orders, 1)]
    return list(verdict(briefing, lines).errors)


def corrected(briefing: Briefing, orders: Sequence[Order]) -> list[Order] | None:
    """The mail without the lines that would be refused; None if no answer is left."""
    orders = list(orders)
    for _ in range(_MOST_CORRECTIONS):
        if not orders or isinstance(orders[0], Next):
            return None
        if not (found := errors(briefing, orders)):
            return orders
        if not (numbers := [problem.line for problem in found if problem.line]):
            return None
        orders = _without(orders, min(numbers) - 1)
    return None


def _without(orders: list[Order], index: int) -> list[Order]:
    """The orders less one. An attack takes its lines along, and a sealed line all that follows."""
    seals = [i for i, order in enumerate(orders[: index + 1]) if isinstance(order, Next)]
    if seals:
        return orders[: seals[-1]]
    end = index + 1
    if line_roles.opens_attack(orders[index]):
        while end < len(orders) and not line_roles.is_main(orders[end]):
            end += 1
    return orders[:index] + orders[end:]


def _pending_orders(briefing: Briefing) -> PendingOrders:
    queued = _entries(briefing.queued)
    main = next(
        (i for i, entry in enumerate(queued) if line_roles.is_main(entry.order)), len(queued)
    )
    held = _entries(briefing.held)
    for problem in briefing.overtaken:
        index = (problem.line or 1) - 1
        held[index] = replace(held[index], setback=Setback(problem.reason, problem.rule))
    enemies = tuple((u.id, u.hex) for u in briefing.view.units if u.hex)
    return PendingOrders(
        standing=list(briefing.standing),
        sealed=[_block(block) for block in briefing.sealed],
        riders=queued[:main],
        lines=queued[main:],
        held=held,
        lasting=[Lasting(number, order, enemies) for number, order in briefing.lasting],
        stopped=bool(briefing.held),
        lost_before=briefing.lost_before,
    )


def _block(block: SealedBlock) -> Block:
    stops = tuple(order for order in block.orders if isinstance(order, Stop))
    topic = next(t for t in map(topic_of, block.orders) if t is not None and t in MOMENTS)
    entries = tuple(_entries([order for order in block.orders if order not in stops]))
    return Block(topic, block.moment, block.turn, entries, stops)


def _entries(orders: Sequence[Order]) -> list[QueuedLine]:
    return [QueuedLine(order) for order in orders]
