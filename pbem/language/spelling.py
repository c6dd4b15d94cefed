"""Which known words a mistyped one may have been meant for."""

from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.work import spend

_KEYS = {
    letter: (row, column + row / 2)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}


def nearest(word: str, known: Iterable[str], edits: int = 2) -> list[str]:
    """The known words that are fewest edits away: up to `edits`, or one if under six letters."""
    reach = 1 if len(word) < 6 else edits
    words = list(known)
    spend(5 + len(words) // 8)
    found = process.extract(word, words, scorer=OSA.distance, score_cutoff=reach, limit=None)
    return sorted(name for name, taken, _ in found if taken == found[0][1])


def is_slip(word: str, meant: str) -> bool:
    """Whether a finger slipped: letters swapped, dropped or doubled, or the next key was hit.

    That is stricter than one edit, which would take "Max" for `map` and "Chuck" for `check`.
    """
    spend(1)
    if len(word) < 3 or OSA.distance(word, meant) != 1:
        return False
    if len(word) < len(meant) or sorted(word) == sorted(meant):
        return True
    at = next((at for at, letter in enumerate(meant) if letter != word[at]), len(meant))
    aimed_at = meant[at] if len(word) == len(meant) else meant[max(0, at - 1) : at + 1]
    return any(_touching(word[at], letter) for letter in aimed_at)


def _touching(one: str, other: str) -> bool:
    if one not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[one], _KEYS[other], strict=True))
