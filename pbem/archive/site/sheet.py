"""The one picture under a replay: the base map of the mails, with its place names."""

import hashlib
from io import BytesIO

from engine.scenario import Scenario
from pbem.archive.format import GameArchive
from pbem.maps import palette
from pbem.maps.basemap import DRAWING_VERSION
from pbem.maps.canvas import Canvas
from pbem.maps.geometry import Box, Scale
from pbem.maps.names import draw_names
from pbem.maps.tiles import Tiles

_PRINTED = Scale(74)
_FINER = 2
SCALE = Scale(_FINER * _PRINTED.size)
"""Of all that lies on the map, so that it stays sharp. Its rows are just twice as far apart."""


def sheet_name(game: GameArchive, scenario: Scenario) -> str:
    """Games on the same ground share a sheet."""
    content = (DRAWING_VERSION, _PRINTED, game.files.map.text, sorted(scenario.area))
    return f"{hashlib.sha256(repr(content).encode()).hexdigest()[:16]}.png"


def sheet_box(scenario: Scenario) -> Box:
    """Where the sheet lies at `SCALE`."""
    return Box(*(_FINER * side for side in _PRINTED.extent(scenario.area)))


def draw_sheet(scenario: Scenario, tiles: Tiles) -> bytes:
    window = _PRINTED.extent(scenario.area)
    image = tiles.base(scenario.board, scenario.area, _PRINTED, window)
    canvas = Canvas(image, _PRINTED, window, scenario.area)
    for bridge in scenario.bridges:
        canvas.take(Box.around([_PRINTED.bridge(bridge)], 0.2 * _PRINTED.size))
    draw_names(canvas, scenario.board)
    file = BytesIO()
    palette.in_palette(image).save(file, "PNG")
    return file.getvalue()
