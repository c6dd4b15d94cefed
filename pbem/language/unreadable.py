"""The error for a line that follows the grammar and still cannot be read, and its wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.phrases import listed

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Mend:
    """Put `text` in place of the words from `start` up to `stop`."""

    start: int
    stop: int
    text: str


class Unreadable(Exception):
    """`reason` is a sentence without its full stop, about the word at index `at`."""

    def __init__(self, at: int, reason: str, mend: Mend | None = None) -> None:
        super().__init__(reason)
        self.at = at
        self.reason = reason
        self.mend = mend


def quoted(*words: str) -> str:
    text = " ".join(words)
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '...'}`"


def or_else(reason: str, near: Sequence[str]) -> str:
    """A reason, followed by the names that come nearest."""
    if not near:
        return reason
    return f"{reason}; the nearest {'is' if len(near) == 1 else 'are'} {listed(near)}"
