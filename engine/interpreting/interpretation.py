"""What a line of orders says to do next."""

from dataclasses import dataclass

from engine.decisions import Answer
from engine.orders import PlayOrder


@dataclass(frozen=True)
class Interpretation:
    answer: Answer
    rest: PlayOrder | None = None
    """What is left of the line once the answer has been played, if anything may be."""
