"""The Terrain Effects Chart (8.8). Movement costs are in quarters of a point."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.board import Board, RoadKind, Terrain
from engine.events import Modifier, Shot
from engine.forces import Kind, UnitType
from engine.hexes import Hex, Hexside, hexside, neighbours
from engine.orders import IllegalOrder
from engine.scenario import Scenario

POINT = 4
BRIDGE_COST = 1 * POINT
ROAD_COST = {RoadKind.AUTOBAHN: 1, RoadKind.HIGHWAY: 1, RoadKind.ROAD: 2}
CLOSE_TERRAIN = (Terrain.HEAVY_WOODS, Terrain.TOWN, Terrain.CITY)
"""The terrain where all but infantry fire at one point a step."""

_INFANTRY_COVER = {  # against offensive fire, and against any other
    Terrain.CLEAR: (0, 0),
    Terrain.LIGHT_WOODS: (2, 1),
    Terrain.HEAVY_WOODS: (3, 1),
    Terrain.TOWN: (4, 2),
    Terrain.CITY: (6, 2),
}


class Link(NamedTuple):
    """The step from one hex into the next, with its costs."""

    terrain: int
    river: int
    road: int | None
    bridge: Hexside | None
    crossing: Hexside | None = None
    """The river hexside, with a printed bridge or without."""


def hex_cost(board: Board, hex_: Hex) -> int:
    """The cost of a hex's own terrain, with its hill (8.12)."""
    base = 3 if board.terrain[hex_] is Terrain.HEAVY_WOODS else 1
    return (base + (hex_ in board.hills)) * POINT


@lru_cache(maxsize=16)
def links(scenario: Scenario) -> Mapping[Hex, Mapping[Hex, Link]]:
    """Every step that can be taken inside the play area (19.11)."""
    return {
        start: {
            end: _link(scenario.board, start, end)
            for end in neighbours(start)
            if end in scenario.area
        }
        for start in scenario.area
    }


def _link(board: Board, start: Hex, end: Hex) -> Link:
    side = hexside(start, end)
    river, road = board.river_at.get(side), board.road_at.get(side)
    return Link(
        terrain=hex_cost(board, end),
        river=0 if river is None else (5 if river.main else 3) * POINT,
        road=None if road is None else ROAD_COST[road],
        bridge=side if side in board.bridges else None,
        crossing=side if river else None,
    )


def projects_zone(kind: Kind, terrain: Terrain) -> bool:
    """Whether such a unit's zone of control reaches into such terrain (7.1)."""
    if kind.hq or terrain is Terrain.CITY:
        return False
    if terrain in (Terrain.HEAVY_WOODS, Terrain.TOWN):
        return kind.infantry or kind.type in (UnitType.CAVALRY, UnitType.ENGINEER)
    return True


def cover(kind: Kind, terrain: Terrain, *, hill: bool, position: bool, offensive: bool) -> int:
    """What terrain adds to the defense of each step (11.53, 17.2)."""
    if kind.infantry:
        base = _INFANTRY_COVER[terrain][0 if offensive else 1]
    else:
        base = 0 if terrain is Terrain.CLEAR else 1
    if not offensive:
        return base
    return base + hill + position * (2 if kind.infantry else 1)


def weakened(shot: Shot, halvings: Sequence[Modifier]) -> Shot:
    """A shot halved for each cause. It keeps fractions, and never falls below its steps (11.34)."""
    if not halvings:
        return shot
    strength = max((shot.strength or 0) / 2 ** len(halvings), shot.steps or 0)
    return replace(shot, strength=float(strength), modifiers=(*shot.modifiers, *halvings))


def check_in_area(scenario: Scenario, hex_: Hex) -> None:
    if hex_ not in scenario.area:
        raise IllegalOrder("19.11", f"{hex_} is outside this scenario's area")
