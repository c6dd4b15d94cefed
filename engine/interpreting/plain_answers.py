"""Takes everyday orders, such as `move` or `dig`, as answers to `halt` and `entrench`."""

from collections.abc import Sequence
from dataclasses import replace

from engine import orders as o
from engine.decisions import MAIN_TOPICS, Decision, Topic
from engine.interpreting import groups
from engine.orders import Line, Order, topic_of
from engine.state import State

_MOVES = (Topic.MARCH, Topic.MOVE, Topic.REDEPLOY)
_CONTINUE = o.Word("continue")


def reword(
    state: State, decision: Decision | None, lines: Sequence[Line], *, stopped: bool
) -> list[Line]:
    """A mail's lines, with its answer in the words of the question. `stopped` if lines are held."""
    if decision and decision.topic is Topic.ENTRENCH:
        return _as_entrenching(lines)
    lines = [replace(line, order=_as_digging(line.order)) for line in lines]
    if decision and decision.topic is Topic.HALT:
        index = next((i for i, line in enumerate(lines) if _plays(line.order)), None)
        if index is not None and not (stopped and lines[index].order == _CONTINUE):
            lines[index] = replace(
                lines[index], order=_as_onward(state, decision, lines[index].order)
            )
    return lines


def _plays(order: Order) -> bool:
    return topic_of(order) is not None or isinstance(order, o.Fly) or order == _CONTINUE


def _as_onward(state: State, decision: Decision, order: Order) -> Order:
    match order:
        case o.Word(word="continue"):
            return o.Proceed()
        case o.Decline() if order.topic in _MOVES:
            return o.Halt()
        case o.Move(share=None) | o.Fly(share=None) if any(
            groups.in_group(state, order.group, id_) for id_ in decision.units
        ):
            route = replace(order.route, entry=None)
            return o.Halt() if route == o.Route() else o.Proceed(route)
    return order


def _as_digging(order: Order) -> Order:
    """What `entrench` means when it is not the question."""
    match order:
        case o.AtHex(verb=Topic.ENTRENCH):
            return replace(order, verb=Topic.DIG)
        case o.Decline(topic=Topic.ENTRENCH):
            return o.Decline(Topic.DIG)
    return order


def _as_entrenching(lines: Sequence[Line]) -> list[Line]:
    """The lines, with those that dig before any later move made into one answer."""
    digs, others = list[Line](), list[Line]()
    for line in lines:
        later = any(isinstance(e.order, o.Next) or topic_of(e.order) in MAIN_TOPICS for e in others)
        digging = topic_of(line.order) in (Topic.DIG, Topic.ENTRENCH)
        plain = isinstance(line.order, o.AtHex | o.Decline)
        (digs if digging and plain and not later else others).append(line)
    if not digs:
        return others
    sites = [line.order for line in digs if isinstance(line.order, o.AtHex)]
    hexes = [hex_ for site in sites for hex_ in (site.hex, *site.more) if hex_]
    answer = o.AtHex(Topic.ENTRENCH, next(iter(hexes), None), tuple(hexes[1:]))
    return [replace(digs[0], order=answer if sites else o.Decline(Topic.ENTRENCH)), *others]
