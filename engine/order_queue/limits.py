"""The refusals of a mail that takes too much work, or that leaves too much waiting."""

from dataclasses import is_dataclass

from engine.briefing import Problem
from engine.order_queue.pending import PendingOrders
from engine.orders import Order
from engine.work import MOST_WORK

MOST_ORDERS_KEPT = 1_000
MOST_DETAILS_KEPT = 10_000
"""The limit on the names, hexes and conditions in all the orders that a side has pending."""

_USUAL_ANSWERS = 200
_AN_ANSWER = 1_000
_ALWAYS_LEFT = 100_000


def work_of_loading(answers: int) -> int:
    """The charge for piling up answers in one set-up or attack. Enough is left to finish it."""
    return min(max(0, answers - _USUAL_ANSWERS) * _AN_ANSWER, MOST_WORK - _ALWAYS_LEFT)


def too_much_work(line: int | None) -> Problem:
    """The error for a mail that has used up its budget, at the line being tried if there is one."""
    return Problem(
        line or None,
        "Trying these orders takes more work than the referee does for one mail"
        + (", and it got no further than this line" if line else ""),
        advice="Send fewer orders at a time, with shorter lists of units and `via` hexes, "
        "and ask for maps in another mail.",
    )


def overfull(before: PendingOrders, after: PendingOrders) -> Problem | None:
    """The error if a mail adds to what a side has waiting, and that is then over a limit.

    Every later mail of the game loads what is kept, and the side's reports list it.
    """
    was, kept = _kept(before), _kept(after)
    if len(kept) > max(MOST_ORDERS_KEPT, len(was)):
        amount = f"{len(kept):,} orders; the limit is {MOST_ORDERS_KEPT:,}"
    elif (details := _details(kept)) > MOST_DETAILS_KEPT and details > _details(was):
        amount = f"{details:,} names, hexes and conditions; the limit is {MOST_DETAILS_KEPT:,}"
    else:
        return None
    return Problem(
        None,
        f"With your standing, sealed and waiting orders, this would leave {amount}",
        advice="Send fewer or shorter orders, or first `cancel` some.",
    )


def _kept(pending: PendingOrders) -> list[Order]:
    return [
        *(order for _, order in pending.standing),
        *(order for block in pending.sealed for order in block.orders),
        *(entry.order for entry in pending.lines + pending.riders + pending.held),
        *pending.stops,
        *(order for each in pending.lasting for order in (each.order, *each.despite)),
    ]


def _details(value: object) -> int:
    if isinstance(value, list):
        return sum(map(_details, value))
    if isinstance(value, tuple):
        return len(value) + sum(map(_details, value))
    return sum(map(_details, vars(value).values())) if is_dataclass(value) else 0
