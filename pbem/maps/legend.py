"""The legend's samples of terrain, drawn by the same hand as the map."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from engine.board import Board, River, Road, RoadKind, Terrain
from engine.hexes import Hex, neighbours
from pbem.maps.drawing.geometry import Box, Scale
from pbem.maps.drawing.lettering import Face, text
from pbem.maps.drawing.sprites import Sprite, layered
from pbem.maps.terrain.basemap import draw_terrain

_SCALE = Scale(36)
_HEX = Hex(2020)
_WEST, _EAST = Hex(2021), Hex(2019)
_WOODS = (Terrain.LIGHT_WOODS, Terrain.HEAVY_WOODS)


def terrain_key(board: Board, hexes: Iterable[Hex]) -> Sprite:
    """One row of samples, each over its name, of what is in these hexes."""
    shown = set(hexes)
    terrains = {board.terrain[hex_] for hex_ in shown}
    hills = {board.terrain[hex_] in _WOODS for hex_ in shown & board.hills}
    roads = {road.kind for road in board.roads if not shown.isdisjoint(road.hexes)}
    rivers = [each for each in board.rivers if not shown.isdisjoint(chain(*each.banks))]
    main = ", ".join(river.name for river in rivers if river.main)
    samples = {
        **{str(terrain): _sample(terrain) for terrain in Terrain if terrain in terrains},
        **({"hill": _sample(hill=True)} if False in hills else {}),
        **({"wooded hill": _sample(Terrain.LIGHT_WOODS, hill=True)} if True in hills else {}),
        **{str(kind): _sample(road=kind) for kind in reversed(RoadKind) if kind in roads},
        **({"river": _sample(main=False)} if any(not each.main for each in rivers) else {}),
        **({main: _sample(main=True)} if main else {}),
    }
    return _row(tuple(samples.items()))


@lru_cache(maxsize=64)
def _row(samples: tuple[tuple[str, Sprite], ...]) -> Sprite:
    columns = (
        layered(sample, text(name, 14, face=Face.REGULAR, width=90).moved(30j))
        for name, sample in samples
    )
    return layered(*_spaced(columns))


def _spaced(columns: Iterable[Sprite]) -> Iterator[Sprite]:
    left = 0
    for column in columns:
        yield column.moved(left - column.box.left)
        left += column.box.width + 8


@cache
def _sample(
    terrain: Terrain = Terrain.CLEAR,
    *,
    hill: bool = False,
    road: RoadKind | None = None,
    main: bool | None = None,
) -> Sprite:
    """One hex; or, for a river, the hexside between two."""
    around = neighbours(_HEX)
    banks = ((Hex(1920), Hex(1919)), (_HEX, Hex(1919)), (_HEX, _EAST), (_HEX, Hex(2119)))
    board = Board(
        terrain={**dict.fromkeys(around, Terrain.CLEAR), _HEX: terrain},
        hills=frozenset([_HEX] if hill else []),
        cities={},
        towns={},
        rivers=() if main is None else (River("", main, banks),),
        roads=(Road("", road, (_WEST, _HEX, _EAST)),) if road else (),
        bridges={},
        credit="",
    )
    hexes = [_HEX] if main is None else [_HEX, *around]
    at = _SCALE.centre(_HEX) if main is None else _SCALE.middle((_HEX, _EAST)) - 4
    box = Box(-20, -23, 20, 23) if main is None else Box(-18, -20, 18, 20)
    return Sprite(draw_terrain(board, hexes, _SCALE, box.moved(at)).convert("RGBA"), box)
