"""What every rule procedure works with.

A procedure is a generator: it yields a Decision and is sent an answer that has already passed
`legality.check`. Whether a decision arises never depends on a secret.
"""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import ParamSpec, Protocol, TypeAlias, TypeVar

from engine.decisions import Answer, Decision, Done, Travel
from engine.events import Event
from engine.forces import Side
from engine.orders import IllegalOrder
from engine.public_state import Pause
from engine.state import State

P = ParamSpec("P")
T = TypeVar("T")

Procedure: TypeAlias = Generator[Decision, Answer, T]


class Die(Protocol):
    def __call__(self, *, hazard: bool = False, secret: Side | None = None) -> int:
        """A roll of 1 to 10, which both sides see unless it is one side's `secret`.

        `hazard` marks a roll against the moving player, who would wish it low.
        """


@dataclass(frozen=True)
class Play:
    """What a procedure acts on: the state, the die and the log of events."""

    state: State
    roll: Die
    log: Callable[[Event], None]

    def log_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.log(event)


Pausing: TypeAlias = Callable[[Play, Pause, Travel, int], Procedure[Travel]]
"""Asks how a move goes on, given the rest of it as written and the steps that it has cost."""


def require(decision: Decision, expected: type[T]) -> Procedure[T]:
    """Ask something that must be answered."""
    answer = yield decision
    assert isinstance(answer, expected), answer
    return answer


def offer(decision: Decision, expected: type[T]) -> Procedure[T | None]:
    """Ask something that may be declined."""
    answer = yield decision
    if isinstance(answer, Done):
        return None
    assert isinstance(answer, expected), answer
    return answer


def allowed(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether one of the rules' checks lets something pass."""
    try:
        check(*args, **kwargs)
    except IllegalOrder:
        return False
    return True
