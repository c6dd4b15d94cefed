"""What was made of the text of one mail: types only."""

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
    """It was taken as prose: a greeting, a signature."""


@dataclass(frozen=True)
class Reading:
    """If there is any error, none of the lines may be run."""

    written: tuple[Written, ...] = ()
    """Every line that is neither blank nor only a comment."""
    lines: tuple[Line, ...] = ()
    requests: tuple[tuple[int, Request], ...] = ()
    """Each with its line number."""
    errors: tuple[Problem, ...] = ()
