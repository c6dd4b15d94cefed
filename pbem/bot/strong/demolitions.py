"""Against an enemy who has only to get past, every bridge that he could use is worth blowing."""

from collections.abc import Collection

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.rules import cities
from engine.state import State
from pbem.bot import demolitions
from pbem.bot.objectives import bare_ground, objective_of, threats
from pbem.bot.strong import travel

_LONGEST_DETOUR = 3 * travel.TURN // 2


def bridges_to_blow(state: State, side: Side, possible: Collection[Hexside]) -> tuple[Hexside, ...]:
    """Those in cities are spared: he cannot use them, and its own side can (15.2)."""
    theirs = objective_of(state, side.enemy)
    if not (theirs and theirs.exits and (starts := threats(state, side, theirs))):
        return demolitions.bridges_to_blow(state, side, possible)
    ground, shut = bare_ground(state, Activity.MARCH), cities.closed_to(state, side.enemy)
    none: frozenset[Hex] = frozenset()
    to_go = travel.distances(ground, theirs.hexes, none, shut)
    come = travel.distances(ground, frozenset(starts), none, shut)
    longest = min(to_go[start] for start in starts) + _LONGEST_DETOUR

    def on_his_way(bridge: Hexside) -> bool:
        near, far = sorted(bridge, key=come.__getitem__)
        return shut.isdisjoint(bridge) and come[near] + to_go[far] <= longest

    return tuple(sorted(filter(on_his_way, possible)))
