"""Rivers, which follow hexsides, and roads, which cross them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from engine.board import Board, River, RoadKind
from engine.hexes import Hex, Hexside, hexside, neighbours
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import WHOLE, Point, Scale, bends, curve, outward
from pbem.maps.drawing.sprites import Sketch

Strokes = tuple[tuple[float, palette.Colour], ...]
"""Lines drawn one over another, each with its width in hexes."""

_MAIN: Strokes = ((0.2, palette.SHORE), (0.15, palette.WATER))
_STREAM: Strokes = ((0.095, palette.SHORE), (0.05, palette.WATER))
_ROADS: Mapping[RoadKind, Strokes] = {
    RoadKind.ROAD: ((0.034, palette.ROAD),),
    RoadKind.HIGHWAY: ((0.066, palette.HIGHWAY),),
    RoadKind.AUTOBAHN: ((0.115, palette.ROOF), (0.066, palette.YELLOW)),
}


def draw_rivers(sketch: Sketch, scale: Scale, board: Board) -> None:
    near = sketch.box.grown(scale.size)
    for main, strokes in ((False, _STREAM), (True, _MAIN)):
        lines = [
            curve(*bend)
            for river in board.rivers
            if river.main == main
            for bend in bends(_course(scale, river))
            if near.holds(bend[1])
        ]
        _stroke(sketch, scale, lines, strokes)


def draw_roads(sketch: Sketch, scale: Scale, board: Board, hexes: Sequence[Hex]) -> None:
    spokes = [spoke for hex_ in hexes for spoke in _spokes(scale, board, hex_)]
    for kind, strokes in _ROADS.items():
        _stroke(sketch, scale, [line for its, line in spokes if its is kind], strokes)


def _stroke(sketch: Sketch, scale: Scale, lines: list[list[Point]], strokes: Strokes) -> None:
    size = max(scale.size, 32) if scale.overview else scale.size
    for width, colour in strokes:
        for line in lines:
            sketch.line(line, width * size, colour)


@lru_cache(maxsize=64)
def _course(scale: Scale, river: River) -> list[Point]:
    """The hex corners that a river passes, from its source."""
    sides = [
        [scale.centre(right) + end for end in scale.ends(scale.step(right, left))]
        for right, left in river.banks
    ]
    return [sides[0][0], *(downstream for _, downstream in sides)]


def _spokes(scale: Scale, board: Board, hex_: Hex) -> Iterator[tuple[RoadKind, list[Point]]]:
    """A curve from each side that a road crosses to one hub, where the best road bends."""
    exits = _exits(board).get(hex_, {})
    crossings = [_crossing(scale, board, hexside(hex_, other)) for other in exits]
    controls = [at - scale.step(hex_, to) / 4 for at, to in zip(crossings, exits, strict=True)]
    hub = sum(controls[:2]) / 2 if len(controls) > 1 else scale.centre(hex_)
    for kind, crossing, control in zip(exits.values(), crossings, controls, strict=True):
        yield kind, curve(crossing, control, hub, 4)


def _crossing(scale: Scale, board: Board, side: Hexside) -> Point:
    return scale.bridge(side) if side in board.bridges else scale.middle(side)


@lru_cache(maxsize=4)
def _exits(board: Board) -> dict[Hex, dict[Hex, RoadKind]]:
    """For each road hex, the neighbours that its roads lead to; the best through road's first."""
    exits: dict[Hex, dict[Hex, RoadKind]] = {}
    for road in sorted(board.roads, key=lambda road: list(RoadKind).index(road.kind)):
        ahead = [*road.hexes[1:], _off_the_map(board, road.hexes[-1])]
        behind = [_off_the_map(board, road.hexes[0]), *road.hexes[:-1]]
        for hex_, *others in zip(road.hexes, behind, ahead, strict=True):
            for other in filter(None, others):
                kind = board.road_at.get(hexside(hex_, other), road.kind)
                exits.setdefault(hex_, {}).setdefault(other, kind)
    return exits


def _off_the_map(board: Board, end: Hex) -> Hex | None:
    """Where a road that ends on the edge of the map runs on to."""
    heading = outward(end, board.terrain)
    beyond = (other for other in neighbours(end) if other not in board.terrain)
    return max(beyond, key=lambda other: (WHOLE.step(end, other) / heading).real, default=None)
