"""Where the enemy has to pass, what it is worth to stop him, and which bridges to blow."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside, hexside
from engine.rules import cities
from engine.state import State, Unit
from pbem.bot import objectives
from pbem.bot.objectives import bare_ground, objective_of, threats
from pbem.bot.strong import distances
from pbem.bot.strong.position_analysis import Analysis
from pbem.bot.strong.victory_values import Prize

_ROUTES_WATCHED = 5
_AT_A_RIVER = 1.4
_BESIDE_THE_WAY = 0.7
_BYPASSED = 0.6
"""What a blocking hex loses far from the enemy's goal, where he has more ways round it."""
_ROOM_TO_DELAY = 0.2
"""What that hex gains instead in a screen, which can fall back and hold him up again."""
_MOST_AT_STAKE = 40
"""The most points that are counted, since more would decide the game no better."""
_LONGEST_DETOUR = 3 * distances.TURN // 2


def _his_prizes(analysis: Analysis) -> list[Prize]:
    return [prize for prize in analysis.values.prizes if prize.tally.of is not analysis.side]


def at_stake(analysis: Analysis) -> float:
    """What the enemy's steps would yet score by getting where they want to be."""
    prizes = _his_prizes(analysis)
    if prizes and not analysis.enemies:
        return _MOST_AT_STAKE
    hopes = (
        unit.steps * prize.points
        for unit in analysis.enemies
        for prize in prizes
        if prize.open_to(unit) and (prize.exits or unit.at not in prize.hexes)
    )
    return min(_MOST_AT_STAKE, sum(hopes))


def screens(analysis: Analysis) -> bool:
    """Whether NATO should spread out in small units, to delay an enemy who scores by leaving."""
    prizes = _his_prizes(analysis)
    return analysis.side is Side.NATO and bool(prizes) and all(prize.exits for prize in prizes)


def blocking_hexes(analysis: Analysis, state: State, line: Sequence[Unit]) -> dict[Hex, float]:
    """How much of the enemy's advance would pass each hex, as he goes round those in `line`.

    Where he scores by reaching some ground short of his objective, the ways there count too.
    """
    side = analysis.side
    if (objective := objective_of(state, side.enemy)) is None:
        return {}
    blocks, shut = frozenset(unit.at for unit in line), cities.closed_to(state, side.enemy)
    starts = threats(state, side, objective)
    ground = [prize for prize in _his_prizes(analysis) if not prize.exits]
    richest = max(ground, key=lambda prize: prize.points, default=None)
    found: dict[Hex, float] = {}
    for goals in filter(None, (objective.hexes, richest and richest.hexes)):
        to_go = distances.to_goals(analysis.roads, goals, blocks, shut)
        coming = [start for start in starts if to_go[start]][:_ROUTES_WATCHED]
        for hex_, weight in _traffic(analysis, to_go, coming).items():
            found[hex_] = max(weight, found.get(hex_, 0))
    return found


def _traffic(
    analysis: Analysis, to_go: Mapping[Hex, int], starts: Sequence[Hex]
) -> dict[Hex, float]:
    """How much of the enemy's advance passes each hex. The leading stack counts most."""
    total: dict[Hex, float] = defaultdict(float)
    scale = sum(1 / rank for rank in range(1, len(starts) + 1))
    forward = _ROOM_TO_DELAY if screens(analysis) else -_BYPASSED
    for rank, start in enumerate(starts, 1):
        weights: dict[Hex, float] = {}
        for before, hex_ in pairwise(distances.route(analysis.roads, to_go, start)):
            weight = _AT_A_RIVER if hexside(before, hex_) in analysis.state.board.river_at else 1
            weight *= 1 + forward * to_go[hex_] / to_go[start]
            for near in analysis.roads.links[hex_]:
                weights[near] = max(weights.get(near, 0), _BESIDE_THE_WAY * weight)
            weights[hex_] = max(weights.get(hex_, 0), weight)
        for hex_, weight in weights.items():
            total[hex_] += weight / rank / scale
    return total


def bridges_to_blow(state: State, side: Side, possible: Collection[Hexside]) -> tuple[Hexside, ...]:
    """The bridges to blow: against an enemy who has only to get past, all that he could use.

    Those in cities are spared, since only the defender can use them (15.2).
    """
    theirs = objective_of(state, side.enemy)
    if not (theirs and theirs.exits and (starts := threats(state, side, theirs))):
        return objectives.bridges_to_blow(state, side, possible)
    ground, shut = bare_ground(state, Activity.MARCH), cities.closed_to(state, side.enemy)
    none: frozenset[Hex] = frozenset()
    to_go = distances.to_goals(ground, theirs.hexes, none, shut)
    come = distances.to_goals(ground, frozenset(starts), none, shut)
    longest = min(to_go[start] for start in starts) + _LONGEST_DETOUR

    def on_his_way(bridge: Hexside) -> bool:
        near, far = sorted(bridge, key=come.__getitem__)
        return shut.isdisjoint(bridge) and come[near] + to_go[far] <= longest

    return tuple(sorted(filter(on_his_way, possible)))
