"""Where the enemy has to pass, and which bridges to blow."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside, hexside
from engine.judgement import distances
from engine.judgement.objectives import bare_ground, objective_of, threats
from engine.judgement.position import Judgement
from engine.rules import cities
from engine.state import State, Unit
from pbem.bot import demolition

_ROUTES_WATCHED = 5
_AT_A_RIVER = 1.4
_BESIDE_THE_WAY = 0.7
_BYPASSED = 0.6
"""What a blocking hex loses far from the enemy's goal, where he has more ways round it."""
_ROOM_TO_DELAY = 0.2
"""What that hex gains instead in a screen, which can fall back and hold him up again."""
_LONGEST_DETOUR = 3 * distances.TURN // 2


def screens(judgement: Judgement) -> bool:
    """Whether NATO should spread out in small units, to delay an enemy who scores by leaving."""
    prizes = judgement.enemy_prizes
    return judgement.side is Side.NATO and bool(prizes) and all(prize.exits for prize in prizes)


def blocking_hexes(judgement: Judgement, state: State, line: Sequence[Unit]) -> dict[Hex, float]:
    """How much of the enemy's advance would pass each hex, as he goes round those in `line`.

    Where he scores by reaching some ground short of his objective, the ways there count too.
    """
    side = judgement.side
    if (objective := objective_of(state, side.enemy)) is None:
        return {}
    blocks, shut = frozenset(unit.at for unit in line), cities.closed_to(state, side.enemy)
    starts = threats(state, side, objective)
    ground = [prize for prize in judgement.enemy_prizes if not prize.exits]
    richest = max(ground, key=lambda prize: prize.points, default=None)
    found: dict[Hex, float] = {}
    for goals in filter(None, (objective.hexes, richest and richest.hexes)):
        to_go = distances.to_goals(judgement.roads, goals, blocks, shut)
        coming = [start for start in starts if to_go[start]][:_ROUTES_WATCHED]
        for hex_, weight in _traffic(judgement, to_go, coming).items():
            found[hex_] = max(weight, found.get(hex_, 0))
    return found


def _traffic(
    judgement: Judgement, to_go: Mapping[Hex, int], starts: Sequence[Hex]
) -> dict[Hex, float]:
    """How much of the enemy's advance passes each hex. The leading stack counts most."""
    total: dict[Hex, float] = defaultdict(float)
    scale = sum(1 / rank for rank in range(1, len(starts) + 1))
    forward = _ROOM_TO_DELAY if screens(judgement) else -_BYPASSED
    for rank, start in enumerate(starts, 1):
        weights: dict[Hex, float] = {}
        for before, hex_ in pairwise(distances.route(judgement.roads, to_go, start)):
            weight = _AT_A_RIVER if hexside(before, hex_) in judgement.state.board.river_at else 1
            weight *= 1 + forward * to_go[hex_] / to_go[start]
            for near in judgement.roads.links[hex_]:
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
        return demolition.bridges_to_blow(state, side, possible)
    ground, shut = bare_ground(state, Activity.MARCH), cities.closed_to(state, side.enemy)
    none: frozenset[Hex] = frozenset()
    to_go = distances.to_goals(ground, theirs.hexes, none, shut)
    come = distances.to_goals(ground, frozenset(starts), none, shut)
    longest = min(to_go[start] for start in starts) + _LONGEST_DETOUR

    def on_his_way(bridge: Hexside) -> bool:
        near, far = sorted(bridge, key=come.__getitem__)
        return shut.isdisjoint(bridge) and come[near] + to_go[far] <= longest

    return tuple(sorted(filter(on_his_way, possible)))
