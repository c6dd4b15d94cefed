"""The result of interpreting a line of orders."""

from dataclasses import dataclass

from engine.decisions import Answer
from engine.orders import PlayOrder


@dataclass(frozen=True)
class Interpretation:
    """The next answer that a line gives, and what is left of the line."""

    answer: Answer
    rest: PlayOrder | None = None
    """What is left of the line once the answer has been played, if anything may be."""
