"""A lesson as one report shows it: types only."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    """A lesson with its blanks filled in for the present position."""

    title: str
    number: int | None
    """How many ideas the side has now been taught. None for a lesson that repeats."""
    text: tuple[str, ...]
    requests: tuple[str, ...]
    answer: tuple[str, ...]
    """The lines of a mail that answers the report's question, and would run at once."""
