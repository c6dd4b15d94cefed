"""What is told when something goes wrong."""

import traceback
from pathlib import Path

_SOURCE = Path(__file__).parents[1]


class Failure(Exception):
    """Something that the host or a player can put right. One line: the cause and the cure."""


def in_words(error: Exception) -> str:
    """Only a Failure's own words are fit for the log. Any other's may hold a secret."""
    if isinstance(error, Failure):
        return str(error)
    return f"a fault in pbem itself, please report it: {type(error).__name__}{_place(error)}"


def _place(error: Exception) -> str:
    """The last line of our own code that it passed through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if any(path.is_relative_to(_SOURCE / package) for package in ("pbem", "engine")):
            return f" at {path.relative_to(_SOURCE)}:{frame.lineno}"
    return ""
