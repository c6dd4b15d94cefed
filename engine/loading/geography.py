"""The shapes that zones are made of: rows, edges, river banks, roads and their sides."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from engine.board import Board, River, Road
from engine.hexes import Hex, Hexside, hexside, neighbours, row_of
from engine.loading.files import Key
from engine.loading.scenario_file import Compass

Hexes = frozenset[Hex]


def in_rows(board: Board, rows: Sequence[int], key: Key) -> Hexes:
    first, last = rows
    top, bottom = row_of(min(board.terrain)), row_of(max(board.terrain))
    if not top <= first <= last <= bottom:
        raise key.error(f"Write two rows from {top} to {bottom}, the northern one first.")
    return frozenset(hex_ for hex_ in board.terrain if first <= row_of(hex_) <= last)


def edges(area: Hexes) -> dict[Compass, list[Hex]]:
    """Each edge of the play area, corners included, going round it anticlockwise."""
    rows = [list(row) for _, row in groupby(sorted(area), row_of)]
    return {
        "north": rows[0],
        "west": [row[-1] for row in rows],
        "south": rows[-1][::-1],
        "east": [row[0] for row in reversed(rows)],
    }


def edge_between(area: Hexes, ends: Sequence[Hex], key: Key) -> Hexes:
    """The edge hexes from one end to the other, the short way round."""
    ring = list(dict.fromkeys(hex_ for edge in edges(area).values() for hex_ in edge))
    for end in ends:
        if end not in ring:
            corners = [edges(area)[edge][0] for edge in ("north", "west", "south", "east")]
            raise key.error(
                f"{end} is not on the edge of the play area. Name a hex that is; "
                f"with these `rows`, its corners are {', '.join(map(str, sorted(corners)))}."
            )
    first, last = sorted(ring.index(end) for end in ends)
    one_way, other_way = ring[first : last + 1], ring[last:] + ring[: first + 1]
    return frozenset(one_way if len(one_way) <= len(other_way) else other_way)


def road_between(road: Road, ends: Sequence[Hex] | None, key: Key) -> Hexes:
    if ends is None:
        return frozenset(road.hexes)
    for end in ends:
        if end not in road.hexes:
            raise key.error(f"{end} is not on the road {road.name}. Name a hex that is.")
    first, last = sorted(road.hexes.index(end) for end in ends)
    return frozenset(road.hexes[first : last + 1])


def river_between(river: River, ends: Sequence[Hex] | None, key: Key) -> frozenset[Hexside]:
    """The hexsides of a river, from the first that touches either end to the last that does."""
    sides = [hexside(*pair) for pair in river.banks]
    if ends is None:
        return frozenset(sides)
    for end in ends:
        if not any(end in side for side in sides):
            raise key.error(f"{end} is not beside the {river.name}. Name a hex on its bank.")
    touching = [index for index, side in enumerate(sides) if not set(side).isdisjoint(ends)]
    return frozenset(sides[touching[0] : touching[-1] + 1])


def bank(board: Board, river: River, key: Key, *, right: bool) -> Hexes:
    """All of the map on one side of a river, however the river winds."""
    near, far = river.banks[0] if right else reversed(river.banks[0])
    found = _flood(near, board.terrain, {hexside(*pair) for pair in river.banks})
    if far in found:
        raise key.error(f"The {river.name} does not cut the map in two. Name a river that does.")
    return found


def side_of(board: Board, line: Hexes, containing: Hex, key: Key) -> Hexes:
    """What can be reached from a hex without entering the line."""
    if containing in line:
        raise (key / "containing").error(f"{containing} is on the line. Name a hex to one side.")
    rest = board.terrain.keys() - line
    found = _flood(containing, rest)
    if found == rest:
        raise (key / "side_of").error("This does not cut the map in two. Run it from edge to edge.")
    return found


def around(board: Board, centre: Iterable[Hex], radius: int) -> Hexes:
    found = set(centre)
    rim = set(found)
    while rim and radius:
        rim = {near for hex_ in rim for near in neighbours(hex_) if near in board.terrain} - found
        found |= rim
        radius -= 1
    return frozenset(found)


def _flood(start: Hex, open_hexes: Collection[Hex], walls: Collection[Hexside] = ()) -> Hexes:
    found = {start}
    waiting = [start]
    while waiting:
        hex_ = waiting.pop()
        for near in neighbours(hex_):
            if near in open_hexes and near not in found and hexside(hex_, near) not in walls:
                found.add(near)
                waiting.append(near)
    return frozenset(found)
