"""Chapter 7: zones of control. A dummy has one until it is removed (6.42)."""

from functools import lru_cache

from engine.board import Board
from engine.forces import Kind, Side
from engine.hexes import Hex, neighbours
from engine.rules.terrain import projects_zone
from engine.state import State, Unit


def controlled_by(state: State, side: Side) -> set[Hex]:
    """Every hex in the zone of one of this side's units (7.1)."""
    return zones_of(state, state.on_map(side))


def zones_of(state: State, units: list[Unit]) -> set[Hex]:
    board = state.board
    zones: set[Hex] = set()
    return zones.union(*[_zone(board, unit.kind, unit.hex) for unit in units])


@lru_cache(maxsize=4096)
def _zone(board: Board, kind: Kind, at: Hex) -> tuple[Hex, ...]:
    terrain = board.terrain
    return tuple(h for h in neighbours(at) if h in terrain and projects_zone(kind, terrain[h]))


def controllers(state: State, side: Side, hex_: Hex) -> list[Unit]:
    """This side's units that have the hex in their zones."""
    terrain = state.board.terrain[hex_]
    return [unit for unit in beside(state, side, hex_) if projects_zone(unit.kind, terrain)]


def beside(state: State, side: Side, hex_: Hex) -> list[Unit]:
    """This side's units next to a hex, zone or no zone."""
    around = neighbours(hex_)
    return [unit for unit in state.units.values() if unit.side is side and unit.hex in around]


def hexes_beside(state: State, side: Side) -> set[Hex]:
    hexes: set[Hex] = set()
    return hexes.union(*map(neighbours, state.hexes_held(side)))
