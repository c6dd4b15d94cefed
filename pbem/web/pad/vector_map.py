"""The printed map as outlines. It is a tenth of the size of a picture, and sharp at any zoom."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from engine.board import Board, River, Road, RoadKind, Terrain
from engine.hexes import Hex, hexside
from engine.scenario import Scenario
from pbem.maps.drawing.geometry import Point, bends, pixel
from pbem.reports.position_lists import spans
from pbem.web.tabletop.grid import SCALE


def vector_map(scenario: Scenario) -> dict[str, object]:
    """The map's shapes. The keys of `fills` and `lines` are CSS classes, the lowest first."""
    board, area = scenario.board, scenario.area
    fills = {"hill": area & board.hills} | {
        kind.replace(" ", "-"): frozenset(hex_ for hex_ in area if board.terrain[hex_] is kind)
        for kind in Terrain
        if kind is not Terrain.CLEAR
    }
    rivers = {
        name: _path(c for r in board.rivers if r.main is main for c in _courses(r, area))
        for name, main in (("stream", False), ("river", True))
    }
    roads = {
        kind: _path(c for r in board.roads if r.kind is kind for c in _stretches(board, r, area))
        for kind in reversed(RoadKind)
    }
    names = [
        (name, *pixel(sum(map(SCALE.centre, shown)) / len(shown)), name in board.cities)
        for name, hexes in {**board.towns, **board.cities}.items()
        if (shown := [hex_ for hex_ in hexes if hex_ in area])
    ]
    return {
        "fills": {name: spans(hexes) for name, hexes in fills.items()},
        "lines": rivers | roads,
        "names": names,
    }


def _courses(river: River, area: frozenset[Hex]) -> Iterator[list[Point]]:
    """The corners that a river passes, each time that it runs through the play area."""
    for inside, banks in groupby(river.banks, lambda pair: not area.isdisjoint(pair)):
        sides = [
            [SCALE.centre(right) + end for end in SCALE.ends(SCALE.step(right, left))]
            for right, left in banks
        ]
        if inside:
            yield [sides[0][0], *(downstream for _, downstream in sides)]


def _stretches(board: Board, road: Road, area: frozenset[Hex]) -> Iterator[list[Point]]:
    for inside, run in groupby(road.hexes, area.__contains__):
        hexes = list(run)
        points = [SCALE.centre(hexes[0])]
        for one, other in pairwise(hexes):
            side = hexside(one, other)
            points += [SCALE.bridge(side)] * (side in board.bridges) + [SCALE.centre(other)]
        if inside and len(points) > 1:
            yield points


def _path(lines: Iterable[Sequence[Point]]) -> str:
    """SVG path data, with the corners rounded."""
    pieces = []
    for line in lines:
        pieces.append(f"M{_pair(line[0])}")
        for bend in bends(line):
            start, control, end = (complex(*pixel(point)) for point in bend)
            pieces.append(f"q{_pair(control - start)} {_pair(end - start)}")
    return "".join(pieces)


def _pair(point: Point) -> str:
    return "{} {}".format(*pixel(point))
