"""Where the enemy has to pass, and what it is worth to stop him."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from engine.forces import Side
from engine.hexes import Hex, hexside
from engine.rules import cities
from engine.state import State, Unit
from pbem.bot.objectives import objective_of, threats
from pbem.bot.strong import travel
from pbem.bot.strong.outlook import Outlook
from pbem.bot.strong.stakes import Prize

_ROUTES_WATCHED = 5
_AT_A_RIVER = 1.4
_BESIDE_THE_WAY = 0.7
_BYPASSED = 0.6
"""What a post loses by being far from the enemy's goal, where he has more ways round it."""
_ROOM_TO_DELAY = 0.2
"""What it gains instead in a screen, which can fall back and hold him up again."""
_MOST_AT_STAKE = 40
"""Points. More than this decides the game just as well."""


def _his_prizes(outlook: Outlook) -> list[Prize]:
    return [prize for prize in outlook.stakes.prizes if prize.tally.of is not outlook.side]


def at_stake(outlook: Outlook) -> float:
    """What the enemy's steps would yet score by getting where they want to be."""
    prizes = _his_prizes(outlook)
    if prizes and not outlook.enemies:
        return _MOST_AT_STAKE
    hopes = (
        unit.steps * prize.points
        for unit in outlook.enemies
        for prize in prizes
        if prize.open_to(unit) and (prize.exits or unit.at not in prize.hexes)
    )
    return min(_MOST_AT_STAKE, sum(hopes))


def screens(outlook: Outlook) -> bool:
    """Against an enemy who scores only by leaving, NATO delays him with many small units."""
    prizes = _his_prizes(outlook)
    return outlook.side is Side.NATO and bool(prizes) and all(prize.exits for prize in prizes)


def posts(outlook: Outlook, state: State, line: Sequence[Unit]) -> dict[Hex, float]:
    """How much of the enemy's advance would pass each hex, as he goes round those in `line`.

    Where he scores by reaching some ground short of his objective, the ways there count too.
    """
    side = outlook.side
    if (objective := objective_of(state, side.enemy)) is None:
        return {}
    blocks, shut = frozenset(unit.at for unit in line), cities.closed_to(state, side.enemy)
    starts = threats(state, side, objective)
    ground = [prize for prize in _his_prizes(outlook) if not prize.exits]
    richest = max(ground, key=lambda prize: prize.points, default=None)
    found: dict[Hex, float] = {}
    for goals in filter(None, (objective.hexes, richest and richest.hexes)):
        to_go = travel.distances(outlook.roads, goals, blocks, shut)
        coming = [start for start in starts if to_go[start]][:_ROUTES_WATCHED]
        for hex_, weight in _traffic(outlook, to_go, coming).items():
            found[hex_] = max(weight, found.get(hex_, 0))
    return found


def _traffic(outlook: Outlook, to_go: Mapping[Hex, int], starts: Sequence[Hex]) -> dict[Hex, float]:
    """The way of the leading stack counts most."""
    total: dict[Hex, float] = defaultdict(float)
    scale = sum(1 / rank for rank in range(1, len(starts) + 1))
    forward = _ROOM_TO_DELAY if screens(outlook) else -_BYPASSED
    for rank, start in enumerate(starts, 1):
        weights: dict[Hex, float] = {}
        for before, hex_ in pairwise(travel.route(outlook.roads, to_go, start)):
            weight = _AT_A_RIVER if hexside(before, hex_) in outlook.state.board.river_at else 1
            weight *= 1 + forward * to_go[hex_] / to_go[start]
            for near in outlook.roads.links[hex_]:
                weights[near] = max(weights.get(near, 0), _BESIDE_THE_WAY * weight)
            weights[hex_] = max(weights.get(hex_, 0), weight)
        for hex_, weight in weights.items():
            total[hex_] += weight / rank / scale
    return total
