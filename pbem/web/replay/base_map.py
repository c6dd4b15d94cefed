"""The one picture under a replay: the base map of the mails, with its place names."""

import hashlib
from io import BytesIO

from engine.scenario import Scenario
from pbem.archive.format import GameArchive
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import Box
from pbem.maps.layers.place_names import draw_names
from pbem.maps.terrain.basemap import DRAWING_VERSION
from pbem.maps.terrain.tiles import Tiles
from pbem.web.tabletop.grid import PRINTED


def sheet_name(game: GameArchive, scenario: Scenario) -> str:
    """Games on the same ground share a sheet."""
    content = (DRAWING_VERSION, PRINTED, game.files.map.text, sorted(scenario.area))
    return f"{hashlib.sha256(repr(content).encode()).hexdigest()[:16]}.png"


def draw_sheet(scenario: Scenario, tiles: Tiles) -> bytes:
    window = PRINTED.extent(scenario.area)
    image = tiles.base(scenario.board, scenario.area, PRINTED, window)
    canvas = Canvas(image, PRINTED, window, scenario.area)
    for bridge in scenario.bridges:
        canvas.take(Box.around([PRINTED.bridge(bridge)], 0.2 * PRINTED.size))
    draw_names(canvas, scenario.board)
    file = BytesIO()
    canvas.image.save(file, "PNG")
    return file.getvalue()
