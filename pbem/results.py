"""How a game ended, and how one that is unfinished at its end date is decided."""

from collections.abc import Mapping
from datetime import timedelta
from enum import StrEnum

from engine.forces import Side
from engine.rules.victory import on_the_scale
from engine.scenario import Victory
from engine.view import Score
from pbem.value import Value

Scale = tuple[tuple[int, str], ...]
"""A scenario's `victory.scale`."""
_SLOW_RATIO = 1.5
_SLOW_LEAD = timedelta(days=3)


class Ending(StrEnum):
    """The way in which a game came to its end."""

    PLAYED = "played"
    RESIGNED = "resigned"
    AGREED = "agreed"
    DECLARED = "declared"
    ADJUDICATED = "adjudicated"
    SLOW_PLAY = "slow play"
    FORFEIT = "forfeit"
    DOUBLE_FORFEIT = "double forfeit"


class Result(Value):
    """Who won a game, how, and by how much."""

    ending: Ending
    winner: Side | None = None
    margin: int = 0
    """NATO's victory points less the Pact's, after the handicap, and within the scale's top."""
    level: str | None = None
    """The name of the victory, if it was won on the map."""


def awarded(winner: Side | None, ending: Ending, scale: Scale) -> Result:
    """A result that is not read from the map. Giving up never costs less than playing on."""
    margin = 0 if winner is None else _top(scale) if winner is Side.NATO else -_top(scale)
    return Result(ending=ending, winner=winner, margin=margin)


def played(score: Score, victory: Victory, handicap: int = 0) -> Result:
    """A game played out. `handicap` is added to NATO's margin; a decisive condition ignores it."""
    met = [win for win, holds in zip(victory.decisive, score.decisive, strict=True) if holds]
    if len({win.side for win in met}) == 1 or any(win.at_once for win in met):  # 19.31
        return awarded(score.winner, Ending.PLAYED, victory.scale).but(level=score.level)
    return on_points(score, victory.scale, handicap, Ending.PLAYED)


def on_points(score: Score, scale: Scale, handicap: int, ending: Ending) -> Result:
    if None in score.awards:
        raise ValueError("a result needs the score with its secret awards")
    margin = score.totals[Side.NATO] - score.totals[Side.PACT] + handicap
    winner, level = on_the_scale(scale, margin)
    if winner is None:
        return Result(ending=ending, margin=margin)
    top = _top(scale)
    return Result(ending=ending, winner=winner, margin=max(-top, min(top, margin)), level=level)


def _top(scale: Scale) -> int:
    return max((least for least, _ in scale), default=0)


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

    docs/playing/tournament-rules.md publishes this rule.
    `held` is how long the game waited for each side: what he `used`, and his grace.
    """
    for side in Side:
        mine, his = used[side], held[side.enemy]
        if side.enemy is not awaited and mine > his * _SLOW_RATIO and mine - his > _SLOW_LEAD:
            return awarded(side.enemy, Ending.SLOW_PLAY, scale)
    if 2 * turns_done < turns:
        return Result(ending=Ending.ADJUDICATED)
    return on_points(score, scale, handicap, Ending.ADJUDICATED)
