"""The legend's pictures: samples of terrain, and a thumbnail that shows where a close-up lies."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from PIL import ImageDraw

from engine.board import Board, River, Road, RoadKind, Terrain
from engine.forces import Side
from engine.hexes import Hex, neighbours
from engine.scenario import Scenario
from engine.view import View
from pbem.maps.background.base_map import draw_terrain
from pbem.maps.drawing import palette
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.geometry import WHOLE, Box, Point, Scale, pixel
from pbem.maps.drawing.lettering import Typeface, text
from pbem.maps.drawing.sprites import Sketch, Sprite, layered
from pbem.maps.hotspots import held_by

_SCALE = Scale(36)
_HEX = Hex(2020)
_WEST, _EAST = Hex(2021), Hex(2019)
_WOODS = (Terrain.LIGHT_WOODS, Terrain.HEAVY_WOODS)
_LOCATOR_SIZE = 150
"""The most pixels in the thumbnail's width or height."""


def terrain_key(board: Board, hexes: Iterable[Hex]) -> Sprite:
    """One row of samples, each over its name, of what is in these hexes."""
    return _row(tuple(terrain_samples(board, hexes).items()))


def terrain_samples(board: Board, hexes: Iterable[Hex]) -> dict[str, Sprite]:
    """A sample of each kind of ground in these hexes, by its name."""
    shown = set(hexes)
    terrains = {board.terrain[hex_] for hex_ in shown}
    hills = {board.terrain[hex_] in _WOODS for hex_ in shown & board.hills}
    roads = {road.kind for road in board.roads if not shown.isdisjoint(road.hexes)}
    rivers = [each for each in board.rivers if not shown.isdisjoint(chain(*each.banks))]
    main = ", ".join(river.name for river in rivers if river.main)
    return {
        **{str(terrain): _sample(terrain) for terrain in Terrain if terrain in terrains},
        **({"hill": _sample(hill=True)} if False in hills else {}),
        **({"wooded hill": _sample(Terrain.LIGHT_WOODS, hill=True)} if True in hills else {}),
        **{str(kind): _sample(road=kind) for kind in reversed(RoadKind) if kind in roads},
        **({"river": _sample(main=False)} if any(not each.main for each in rivers) else {}),
        **({main: _sample(main=True)} if main else {}),
    }


@lru_cache(maxsize=64)
def _row(samples: tuple[tuple[str, Sprite], ...]) -> Sprite:
    columns = (
        layered(sample, text(name, 14, face=Typeface.REGULAR, width=90).moved(30j))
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
    """A sample of one hex or, for a river, of the hexside between two."""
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


def locator(view: View, frames: Iterable[Frame]) -> Sprite:
    """A thumbnail of the play area, with each frame's outline and a dot for each stack."""
    scenario = view.scenario
    image = _thumbnail(scenario).image.copy()
    draw = ImageDraw.Draw(image)
    for side, fill, edge in (
        (Side.NATO, palette.WHITE, palette.NAVY),
        (Side.PACT, palette.RED, palette.RED),
    ):
        for hex_ in held_by(view, side):
            x, y = pixel(_shrunk(scenario, WHOLE.centre(hex_)))
            draw.rectangle((x - 2, y - 2, x + 2, y + 2), fill, edge)
    for frame in frames:
        window, zoom = frame.window, WHOLE.size / frame.scale.size
        corners = (window.origin, complex(window.right, window.bottom))
        left, top, right, bottom = Box.around(_shrunk(scenario, zoom * each) for each in corners)
        last = min(right, image.width) - 1, min(bottom, image.height) - 1
        draw.rectangle((max(left, 0), max(top, 0), *last), outline=palette.INK, width=2)
    return Sprite(image, Box(0, 0, *image.size))


def _shrunk(scenario: Scenario, point: Point) -> Point:
    whole = WHOLE.extent(scenario.area)
    return (point - whole.origin) * _LOCATOR_SIZE / max(whole.size)


@lru_cache(maxsize=16)
def _thumbnail(scenario: Scenario) -> Sprite:
    whole = WHOLE.extent(scenario.area)
    box = Box(0, 0, *pixel(_shrunk(scenario, complex(whole.right, whole.bottom))))
    sketch = Sketch(box)
    sketch.block(box, palette.GRID)
    sketch.block(box.grown(-1), palette.CLEAR)
    for hex_ in sorted(scenario.board.city_hexes & scenario.area):
        sketch.disc(_shrunk(scenario, WHOLE.centre(hex_)), 2.6, palette.GRID)
    for river in scenario.board.rivers:
        for banks, following in zip(river.banks, river.banks[1:], strict=False):
            if scenario.area.issuperset(banks):
                line = [_shrunk(scenario, WHOLE.middle(each)) for each in (banks, following)]
                sketch.line(line, 2 if river.main else 1, palette.WATER)
    return sketch.sprite()
