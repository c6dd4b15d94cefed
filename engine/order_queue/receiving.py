"""Adds a mail's orders to a side's pending orders."""

from collections.abc import Sequence
from dataclasses import replace

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import MAIN_TOPICS, Decision, Topic
from engine.forces import Side
from engine.order_queue import disambiguation, line_roles, standing_orders
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.order_queue.sealed import seal
from engine.order_queue.sorting import Part, problem, sort_out
from engine.orders import IllegalOrder, topic_of
from engine.rules.victory import steps_lost
from engine.state import State
from engine.tracks import Step
from engine.work import spend


def receive(
    pending: PendingOrders,
    state: State,
    side: Side,
    decision: Decision | None,
    lines: Sequence[o.Line],
    *,
    overtaken: bool,
) -> list[Problem]:
    """Change the pending orders as a mail says. After an error they are fit only to find more."""
    _forget_numbers(pending)
    entries, errors = [], []
    for position, line in enumerate(lines, 1):
        entry = QueuedLine(line.order, line.number or position)
        spend(10 + len(pending.standing))
        try:
            entries += _take_in(pending, state, side, entry)
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    parts, slips = sort_out(state, side, decision, entries)
    present = parts[0]
    answers = [entry for entry in present.entries if not entry.order.reorganises]
    first = next(
        (e for e in entries if not (e.order.reorganises or isinstance(e.order, o.Stop))), None
    )
    if overtaken and first and not isinstance(first.order, o.Next):
        reason = "This answers an earlier report, and play has moved on since"
        return [Problem(first.number, reason, advice="Send your orders in reply to this mail.")]
    if decision is None and answers:
        errors.append(_out_of_turn(answers[0]))
    elif decision is None:
        pending.lines += present.entries
    elif (resuming := line_roles.CONTINUE in [line.order for line in lines]) or answers:
        _answer(pending, state, decision, present, resuming=resuming)
    else:
        (pending.lines if decision.topic in MAIN_TOPICS else pending.riders)[:0] = present.entries
    if slips:
        return errors + slips
    return errors + seal(pending, state, side, decision, parts)


def _forget_numbers(pending: PendingOrders) -> None:
    def plain(entries: Sequence[QueuedLine]) -> list[QueuedLine]:
        return [replace(entry, number=0) for entry in entries]

    pending.lines, pending.riders = plain(pending.lines), plain(pending.riders)
    pending.sealed = [
        replace(block, entries=tuple(plain(block.entries))) for block in pending.sealed
    ]


def _take_in(
    pending: PendingOrders, state: State, side: Side, entry: QueuedLine
) -> list[QueuedLine]:
    """Enter or cancel a standing order at once, or else return the lines that are left to sort."""
    disambiguation.check_rules(state, entry.order)
    match entry.order:
        case o.Standing(order=inner) if inner and state.scenario.advanced:
            standing_orders.enter(
                pending, state, side, replace(entry.order, order=disambiguation.as_work(inner))
            )
        case o.Standing():
            standing_orders.enter(pending, state, side, entry.order)
        case o.Cancel():
            standing_orders.cancel(pending, entry.order)
        case o.Pay() if side is Side.PACT:
            raise IllegalOrder(
                "5.22", "The Pact need not choose: any plan that its points can pay for is taken"
            )
        case o.Kill(verb=Topic.KILL) if own := [
            name for name in entry.order.names if _is_own(state, side, name)
        ]:
            raise IllegalOrder(
                "11.55", f"{own[0]} is yours, and the firer picks the enemy's losses"
            )
        case line_roles.CONTINUE:
            if not pending.stopped:
                raise IllegalOrder(None, "No lines of yours are being held")
            held, pending.held = pending.held, []
            return [replace(line, number=entry.number) for line in held]
        case _:
            return [entry]
    return []


def _is_own(state: State, side: Side, name: str) -> bool:
    counter = state.scenario.forces.counters.get(name)
    return counter is not None and counter.side is side


def _out_of_turn(entry: QueuedLine) -> Problem:
    return Problem(
        entry.number,
        "You are not being asked anything now",
        advice="Out of turn you can give standing orders, seal orders under `next activation`, "
        "or split and merge units.",
    )


def _answer(
    pending: PendingOrders, state: State, decision: Decision, part: Part, *, resuming: bool
) -> None:
    """Queue the present answer.

    Main lines replace all that wait; step lines, those of their step.
    """
    entries, side = part.entries, decision.side
    was_stopped = pending.stopped
    main = next(
        (i for i, entry in enumerate(entries) if line_roles.is_main(entry.order)), len(entries)
    )
    if main < len(entries) or was_stopped or part.stops:
        pending.begin(tuple(part.stops), steps_lost(state, side))
    if decision.topic in MAIN_TOPICS:
        pending.lines = list(entries)
        return
    topics = {topic_of(entry.order) for entry in entries[:main]}
    pending.riders = entries[:main] + [e for e in pending.riders if topic_of(e.order) not in topics]
    if main < len(entries):
        pending.lines = entries[main:]
    moving = line_roles.in_own_attack(state, side) and state.current.step is Step.MOVEMENT
    if moving and (was_stopped or decision.topic is Topic.MOVE):
        pending.answering = [Topic.MOVE]
    if was_stopped and not resuming and decision.topic not in {*topics, Topic.MOVE}:
        pending.stopped = True  # no default may answer in his place
