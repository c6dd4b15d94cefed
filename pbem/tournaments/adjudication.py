"""Deciding a game at its end date. docs/playing/tournament-rules.md publishes this rule."""

from collections.abc import Mapping
from datetime import timedelta

from engine.forces import Side
from engine.view import Score
from pbem.results import Ending, Result, Scale, awarded, on_points

_SLOW_RATIO = 1.5
_SLOW_LEAD = timedelta(days=3)


def unfinished(
    score: Score,
    scale: Scale,
    handicap: int,
    *,
    used: Mapping[Side, timedelta],
    held: Mapping[Side, timedelta],
    awaited: Side | None,
    turns_done: int,
    turns: int,
) -> Result:
    """Decide a game at its end date. The score must count what is secret, as at a game's end.

    `held` is how long the game waited for each side: what he `used`, and his grace.
    """
    for side in Side:
        mine, his = used[side], held[side.enemy]
        if side.enemy is not awaited and mine > his * _SLOW_RATIO and mine - his > _SLOW_LEAD:
            return awarded(side.enemy, Ending.SLOW_PLAY, scale)
    if 2 * turns_done < turns:
        return Result(ending=Ending.ADJUDICATED)
    return on_points(score, scale, handicap, Ending.ADJUDICATED)
