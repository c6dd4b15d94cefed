"""Putting a mail's orders on a desk."""

from collections.abc import Sequence
from dataclasses import replace

from engine.briefing import Problem
from engine.decisions import MAIN_TOPICS, Decision, Topic
from engine.forces import Side
from engine.order_queue import disambiguation, line_roles, standing_orders
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.order_queue.sealed import seal
from engine.order_queue.sorting import Part, problem, sort_out
from engine.orders import (
    Cancel,
    IllegalOrder,
    Kill,
    Line,
    Next,
    Pay,
    Standing,
    Stop,
    topic_of,
)
from engine.rules.victory import steps_lost
from engine.state import State
from engine.tracks import Step
from engine.work import spend


def receive(
    desk: PendingOrders,
    state: State,
    side: Side,
    decision: Decision | None,
    lines: Sequence[Line],
    *,
    overtaken: bool,
) -> list[Problem]:
    """Change the desk as the mail says. If there are errors it is fit only for finding more."""
    _forget_numbers(desk)
    entries, errors = [], []
    for position, line in enumerate(lines, 1):
        entry = QueuedLine(line.order, line.number or position)
        spend(10 + len(desk.standing))
        try:
            entries += _take_in(desk, state, side, entry)
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    parts, slips = sort_out(state, side, decision, entries)
    present = parts[0]
    answers = [entry for entry in present.entries if not entry.order.reorganises]
    first = next(
        (e for e in entries if not (e.order.reorganises or isinstance(e.order, Stop))), None
    )
    if overtaken and first and not isinstance(first.order, Next):
        reason = "This answers an earlier report, and play has moved on since"
        return [Problem(first.number, reason, advice="Send your orders in reply to this mail.")]
    if decision is None and answers:
        errors.append(_out_of_turn(answers[0]))
    elif decision is None:
        desk.lines += present.entries
    elif (resuming := line_roles.CONTINUE in [line.order for line in lines]) or answers:
        _answer(desk, state, decision, present, resuming=resuming)
    else:
        (desk.lines if decision.topic in MAIN_TOPICS else desk.riders)[:0] = present.entries
    if slips:
        return errors + slips
    return errors + seal(desk, state, side, decision, parts)


def _forget_numbers(desk: PendingOrders) -> None:
    def plain(entries: Sequence[QueuedLine]) -> list[QueuedLine]:
        return [replace(entry, number=0) for entry in entries]

    desk.lines, desk.riders = plain(desk.lines), plain(desk.riders)
    desk.sealed = [replace(block, entries=tuple(plain(block.entries))) for block in desk.sealed]


def _take_in(desk: PendingOrders, state: State, side: Side, entry: QueuedLine) -> list[QueuedLine]:
    """Standing orders take effect at once. Returns the lines that are left to sort out."""
    disambiguation.check_rules(state, entry.order)
    match entry.order:
        case Standing(order=inner) if inner and state.scenario.advanced:
            standing_orders.enter(
                desk, state, side, replace(entry.order, order=disambiguation.as_work(inner))
            )
        case Standing():
            standing_orders.enter(desk, state, side, entry.order)
        case Cancel():
            standing_orders.cancel(desk, entry.order)
        case Pay() if side is Side.PACT:
            raise IllegalOrder(
                "5.22", "The Pact need not choose: any plan that its points can pay for is taken"
            )
        case Kill(verb=Topic.KILL) if own := [
            name for name in entry.order.names if _is_own(state, side, name)
        ]:
            raise IllegalOrder(
                "11.55", f"{own[0]} is yours, and the firer picks the enemy's losses"
            )
        case line_roles.CONTINUE:
            if not desk.stopped:
                raise IllegalOrder(None, "No lines of yours are being held")
            held, desk.held = desk.held, []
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
    desk: PendingOrders, state: State, decision: Decision, part: Part, *, resuming: bool
) -> None:
    """New lines of the player's own move replace those waiting; new riders, those of their step."""
    entries, side = part.entries, decision.side
    was_stopped = desk.stopped
    main = next(
        (i for i, entry in enumerate(entries) if line_roles.is_main(entry.order)), len(entries)
    )
    if main < len(entries) or was_stopped or part.stops:
        desk.begin(tuple(part.stops), steps_lost(state, side))
    if decision.topic in MAIN_TOPICS:
        desk.lines = list(entries)
        return
    topics = {topic_of(entry.order) for entry in entries[:main]}
    desk.riders = entries[:main] + [e for e in desk.riders if topic_of(e.order) not in topics]
    if main < len(entries):
        desk.lines = entries[main:]
    moving = line_roles.in_own_attack(state, side) and state.current.step is Step.MOVEMENT
    if moving and (was_stopped or decision.topic is Topic.MOVE):
        desk.answering = [Topic.MOVE]
    if was_stopped and not resuming and decision.topic not in {*topics, Topic.MOVE}:
        desk.stopped = True  # no default may answer in his place
