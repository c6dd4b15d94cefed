"""Holds the lines that a stop keeps back, and gives them up again for `continue` and `skip`."""

from collections.abc import Sequence
from dataclasses import replace

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import COMPULSORY, REPEATING, STANDING_TOPICS, Decision
from engine.order_queue.line_roles import CONTINUE, SKIP, is_main, is_step_line
from engine.order_queue.pending import Block, PendingOrders, QueuedLine
from engine.orders import IllegalOrder, Order, topic_of

Mission = list[QueuedLine]
"""A main line with the lines for its steps, or any other line by itself."""


def hold(pending: PendingOrders, failed: QueuedLine | None = None) -> tuple[Order, ...]:
    """Put aside every line that has not run, after the one that has `failed`, and return them."""
    waiting = [entry for entry in pending.riders + pending.lines if not entry.auto]
    if pending.lines and pending.lines[0].begun and pending.lines[0] in waiting:
        first = pending.lines[0]  # its step lines go after it
        waiting = [first, *(entry for entry in waiting if entry is not first)]
    waiting[:0] = [failed] if failed else []
    pending.held = [replace(entry, number=0, prospect=None) for entry in waiting]
    pending.lines, pending.riders, pending.answering = [], [], []
    pending.stopped = True
    pending.sealed = [
        replace(block, entries=tuple(replace(entry, setback=None) for entry in block.entries))
        for block in pending.sealed
    ]
    return tuple(entry.order for entry in pending.held)


def missions_of(lines: Sequence[QueuedLine]) -> list[Mission]:
    """Divide lines into missions, in their order."""
    missions: list[Mission] = []
    opened = None
    for entry in lines:
        if is_step_line(entry.order) and opened is not None:
            between = [line for later in missions[opened + 1 :] for line in later]
            missions[opened:] = [[*missions[opened], *between, entry]]
            continue
        if is_main(entry.order):
            opened = len(missions)
        missions.append([entry])
    return missions


def overtaken(pending: PendingOrders) -> tuple[Problem, ...]:
    """What is wrong with the held missions. Each `line` counts from 1 among the held lines."""
    return _problems(pending.held, 1)


def overtaken_in(pending: PendingOrders, block: Block) -> tuple[Problem, ...]:
    """What the present stop found wrong with a sealed block. `line` counts among its orders."""
    return _problems(block.entries, len(block.stops) + 1) if pending.held else ()


def _problems(lines: Sequence[QueuedLine], first: int) -> tuple[Problem, ...]:
    return tuple(
        Problem(number, setback.reason, setback.rule, setback.advice, setback.fix)
        for number, entry in enumerate(lines, first)
        if (setback := entry.setback)
    )


def replies(pending: PendingOrders) -> list[o.Word]:
    """The one-word replies that would mean something, if their lines are legal."""
    setbacks = [entry.setback for entry in pending.held if entry.setback]
    words = [SKIP] if setbacks else []
    if pending.held and not any(setback.illegal for setback in setbacks):
        words.append(CONTINUE)
    return words


def release(pending: PendingOrders, decision: Decision | None, word: Order) -> list[QueuedLine]:
    """Take out the held lines. `skip` drops the overtaken missions, and `continue` illegal ones."""
    if not (pending.stopped and decision):
        raise IllegalOrder(None, "No lines of yours are being held")
    if word == SKIP and not overtaken(pending):
        raise IllegalOrder(
            None,
            "None of your held missions has been overtaken, so there is none to skip",
            "Reply `continue` to run them all, or send those that you still want.",
        )
    lines = [
        replace(entry, setback=None)
        for mission in missions_of(pending.held)
        if not ((setback := mission[0].setback) and (word == SKIP or setback.illegal))
        for entry in mission
    ]
    if word == SKIP:
        pending.sealed = list(map(_without_overtaken, pending.sealed))
    pending.held, topic = [], decision.topic
    unanswered = all(topic_of(entry.order) is not topic for entry in lines)
    if word == SKIP and unanswered and topic in {*STANDING_TOPICS, *REPEATING}:
        nothing = o.Defer(topic, o.Mode.AUTO) if topic in COMPULSORY else o.Decline(topic)
        lines.insert(0, QueuedLine(nothing))
    return lines


def _without_overtaken(block: Block) -> Block:
    standing = (mission for mission in missions_of(block.entries) if not mission[0].setback)
    return replace(block, entries=tuple(entry for mission in standing for entry in mission))
