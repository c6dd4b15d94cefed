"""Telling from a folder's UIDs whether mail has been deleted before it could be fetched.

Most servers number mails 1, 2, 3, and then a gap is a deleted mail. Others count in larger steps or
in uneven ones. The UIDs of the mails that were fetched as they came show which kind this one is.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import gcd
from statistics import mode

_REMEMBERED = 50
_ENOUGH = 3
"""How many steps between UIDs it takes to show a server's habit."""


def deleted_before(
    fetched: Sequence[int], new: Sequence[int], next_uid: int | None, *, last_is_gone: bool
) -> list[int]:
    """How many mails seem to be missing before each of `new`, and then after them all.

    Both lists are of rising UIDs. `last_is_gone` says that the last of `fetched` has been deleted,
    which shows that someone deletes mail here.
    """
    end = next_uid or (new or fetched)[-1] + 1
    gaps = [max(0, step - 1) for step in _steps([fetched[-1], *new, end])]
    if step := _usual_step(_steps(fetched[-_REMEMBERED:]), _steps([fetched[-1], *new])):
        return [gap // step for gap in gaps]
    return [int(last_is_gone and gap > 0) for gap in gaps]


def _usual_step(old: list[int], new: list[int]) -> int | None:
    """The step by which a server's UIDs usually rise, or None if its steps are uneven."""
    if len(old) < _ENOUGH:
        return gcd(*old, *new) if len(old + new) >= _ENOUGH else 1
    usual = mode(sorted(old))
    return usual if 2 * old.count(usual) >= len(old) else None


def _steps(uids: Sequence[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(uids)]
