"""Counts the work that a mail causes, so that it can be refused before it takes long.

Code that a mail can make repeat calls `spend`, with about one unit for each microsecond that it
takes. The count depends only on the inputs: never on a clock, and never on what a cache holds.
So nothing that is cached may call `spend`, unless it is cached by `remembered`. Nor may
a loop that can end early call it for the members of a set of strings, whose order varies.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MOST_WORK = 2_000_000
"""The budget for checking one mail's orders."""
MOST_IN_PLAY = MOST_WORK // 2
"""Each side's budget in the play that follows. Routes that the check found cost nothing more."""
MOST_IN_READING = MOST_WORK // 2
_MOST_FOR_STANDING_ORDERS = MOST_WORK // 8


class Limits(NamedTuple):
    """The budgets for the orders of one mail."""

    check: int = MOST_WORK
    play: int = MOST_IN_PLAY


class OverBudget(Exception):
    """The budget that is being charged has run out."""


@dataclass
class Budget:
    """An amount of work that may be done. With no `limit`, work is only counted."""

    limit: int | None
    spent: int = 0
    paid: dict[Hashable, Any] = field(default_factory=dict)
    """The results of `remembered` functions that have been charged for."""
    standing: "Budget | None" = None
    """What standing orders draw on, so that they can never use up the budget of a mail."""

    @property
    def used_up(self) -> bool:
        return self.limit is not None and self.spent > self.limit

    @classmethod
    def for_orders(cls, limit: int) -> "Budget":
        return cls(limit, standing=cls(min(limit, _MOST_FOR_STANDING_ORDERS)))


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def charged_to(budget: Budget | None) -> Iterator[None]:
    """Charge the work done inside the block to this budget, or with None to nobody."""
    token = _current.set(budget)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def charged_to_standing_orders() -> Iterator[None]:
    budget = _current.get()
    with charged_to(budget and (budget.standing or budget)):
        yield


def spend(units: int) -> None:
    """Charge the present budget, if there is one. Raises OverBudget once it is used up."""
    if budget := _current.get():
        budget.spent += units
        if budget.limit is not None and budget.spent > budget.limit:
            raise OverBudget


def remembered(most: int) -> Callable[[Callable[[*Arguments], T]], Callable[[*Arguments], T]]:
    """Cache this many results of a function. Each budget pays in full, once, for each it uses."""

    def decorate(function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
        @lru_cache(maxsize=most)
        def priced(arguments: tuple[*Arguments]) -> tuple[T, int]:
            with charged_to(tally := Budget(None)):
                return function(*arguments), tally.spent

        @wraps(function)
        def charged(*arguments: *Arguments) -> T:
            if (budget := _current.get()) is None:
                return priced(arguments)[0]
            if (key := (function, arguments)) not in budget.paid:
                budget.paid[key], price = priced(arguments)
                spend(price)
            result: T = budget.paid[key]
            return result

        return charged

    return decorate
