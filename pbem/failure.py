"""The errors that pbem explains to its users, and how any error is worded for the log."""

import traceback
from pathlib import Path

from engine.phrases import capitalised

_SOURCE = Path(__file__).parents[1]


class ExplainedError(Exception):
    """An error whose message is one line that holds no secret, and so may be shown and logged."""


class Failure(ExplainedError):
    """A refusal of something that the host or a player asked for, and can put right.

    Both parts are clauses, with no capital and no full stop. The command line prints them as
    "cause; cure", and a mail as two sentences.
    """

    def __init__(self, cause: str, cure: str = "") -> None:
        super().__init__(f"{cause}; {cure}" if cure else cause)
        self.cause, self.cure = cause, cure

    @property
    def reason(self) -> str:
        """The cause as a mail gives it, with a capital. The mail adds the full stop."""
        return capitalised(self.cause)

    @property
    def advice(self) -> str:
        """The cure as a sentence, or nothing if there is none."""
        return f"{capitalised(self.cure)}." if self.cure else ""


def in_words(error: Exception) -> str:
    """The error as the log gives it. An unexpected error's message may hold a secret."""
    if isinstance(error, ExplainedError):
        return str(error)
    return f"a fault in pbem itself, please report it: {type(error).__name__}{_place(error)}"


def _place(error: Exception) -> str:
    """The last line of pbem's own code that the error passed through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if any(path.is_relative_to(_SOURCE / package) for package in ("pbem", "engine")):
            return f" at {path.relative_to(_SOURCE)}:{frame.lineno}"
    return ""
