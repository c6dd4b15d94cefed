"""The types for what was read from the text of one mail."""

from dataclasses import dataclass

from engine.briefing import Problem
from engine.orders import Line
from pbem.language.requests import Request


@dataclass(frozen=True)
class Written:
    """A line as it was typed, less invisible characters. Lines are numbered from 1."""

    number: int
    text: str
    ignored: bool = False
    """Whether the line was taken as prose, such as a greeting or a signature."""
    standard: tuple[str, ...] = ()
    """The orders that it was read as, in the standard form, unless it is just one such."""


@dataclass(frozen=True)
class Reading:
    """The orders and errors read from one mail. If there is any error, no line may be run."""

    written: tuple[Written, ...] = ()
    """Every line that is neither blank nor only a comment."""
    lines: tuple[Line, ...] = ()
    requests: tuple[tuple[int, Request], ...] = ()
    """Each with its line number."""
    errors: tuple[Problem, ...] = ()
