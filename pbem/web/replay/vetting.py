"""Checking a step's events before they are drawn. An archive's events may be made up."""

from collections.abc import Sequence
from itertools import pairwise

from engine.board import Board
from engine.events import Event
from engine.hexes import distance
from pbem.maps import hotspots
from pbem.maps.routes import routes

_LONGEST_STRIDE = 3
"""Hexes, on the ground. An arrow's picture grows with the square of its stride."""
_PER_EVENT = 10


def drawing_work(events: Sequence[Event], board: Board) -> int:
    """About one unit for each piece of an arrow. Raises ValueError for an impossible event."""
    moves, fights = routes(events), [fight.fired for fight in hotspots.fights(events)]
    hexes = [hex_ for move in moves for hex_ in move.hexes]
    hexes += [fired.hex for fired in fights]
    shots = [shot.hex for fired in fights for shot in fired.shots if shot.hex is not None]
    if not all(hex_ in board.terrain for hex_ in hexes) or not all(0 <= h < 10_000 for h in shots):
        raise ValueError("it names a hex that is off the map")
    work = _PER_EVENT * len(events) + len(shots)
    for move in moves:
        strides = [distance(*pair) for pair in pairwise(move.hexes)]
        if not move.way.by_air and max(strides, default=0) > _LONGEST_STRIDE:
            raise ValueError("a unit leaps across the map")
        work += _PER_EVENT * len(move.units) + sum(strides) * (6 if move.way.by_air else 3)
    return work
