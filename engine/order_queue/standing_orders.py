"""Enters and cancels standing orders."""

from engine.decisions import COMPULSORY, STANDING_TOPICS, Topic
from engine.forces import Side
from engine.interpreting.groups import check_own
from engine.order_queue.pending import PendingOrders
from engine.orders import Blow, Cancel, IllegalOrder, Mode, Standing, Word, names_in
from engine.policies.standing import subject_of
from engine.rules.phrases import listed
from engine.state import State

MOST_STANDING_ORDERS = 100


def enter(pending: PendingOrders, state: State, side: Side, order: Standing) -> None:
    """Add a standing order, and drop any that it leaves with nothing to say."""
    _check(state, side, order)
    pending.standing = [(n, old) for n, old in pending.standing if not _supersedes(order, old)]
    if len(pending.standing) >= MOST_STANDING_ORDERS:
        raise IllegalOrder(
            None, f"You have {MOST_STANDING_ORDERS} standing orders", "First `cancel` one."
        )
    pending.standing_issued += 1
    pending.standing.append((pending.standing_issued, order))


def _check(state: State, side: Side, order: Standing) -> None:
    topic, inner = subject_of(order), order.order
    check_own(state, side, (*(names_in(inner) if inner else ()), *filter(None, [order.for_name])))
    if isinstance(inner, Blow):
        if side is not Side.NATO:
            raise IllegalOrder("16.1", "Only NATO has set charges")
    elif (inner or topic) and topic not in STANDING_TOPICS and inner != Word("pass"):
        raise IllegalOrder(
            None,
            f"A standing order is about {listed((*STANDING_TOPICS, Topic.BLOW, 'pass'), 'or')}",
            "To write a later move ahead, put `next activation` or `next plan` above it.",
        )
    if topic in COMPULSORY and order.mode is Mode.NEVER:
        raise IllegalOrder(COMPULSORY[topic], f"The choice of `{topic}` has to be made")


def _supersedes(new: Standing, old: Standing) -> bool:
    if new == old:
        return True
    if new.mode is None or old.mode is None or new.conditions:
        return False
    return new.topic in (None, old.topic) and (
        (new.for_name, new.for_hex) == (old.for_name, old.for_hex)
    )


def cancel(pending: PendingOrders, order: Cancel) -> None:
    if order.moment is not None:
        if not any(block.moment is order.moment for block in pending.sealed):
            raise IllegalOrder(None, f"You have nothing sealed for the next {order.moment}")
        pending.sealed = [block for block in pending.sealed if block.moment is not order.moment]
        return
    numbers = [number for number, _ in pending.standing]
    if order.number not in numbers:
        raise IllegalOrder(
            None, f"You have no standing order {order.number}", f"You have {listed(numbers)}."
        )
    del pending.standing[numbers.index(order.number)]
