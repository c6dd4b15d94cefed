"""The error for a line that follows the grammar and still cannot be read, and its wording."""

from collections.abc import Sequence

from engine.phrases import listed

_LONGEST_QUOTE = 60


class Unreadable(Exception):
    """A name is unknown, or two parts do not go together. `reason` has no full stop."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def quoted(*words: str) -> str:
    text = " ".join(words)
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '...'}`"


def or_else(reason: str, near: Sequence[str]) -> str:
    """A reason, followed by the names that come nearest."""
    if not near:
        return reason
    return f"{reason}; the nearest {'is' if len(near) == 1 else 'are'} {listed(near)}"
