"""Where the hexes lie on a page."""

from engine.hexes import Hex
from engine.scenario import Scenario
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing.geometry import Box, Scale, pixel

PRINTED = Scale(74)
_FINER = 2
SCALE = Scale(_FINER * PRINTED.size)
"""The scale of all that lies on the map: twice the base map's, so that it stays sharp."""


def sheet_box(scenario: Scenario) -> Box:
    """Where the base map lies at `SCALE`."""
    return Box(*(_FINER * side for side in PRINTED.extent(scenario.area)))


def geography(scenario: Scenario) -> dict[str, object]:
    board = scenario.board

    def described(hex_: Hex) -> str:
        words = (board.place_at.get(hex_), board.terrain[hex_], hex_ in board.hills and "hill")
        return ", ".join(word for word in words if word)

    return {
        "sheet": sheet_box(scenario),
        "hexSize": SCALE.size,
        "hexagon": [pixel(corner) for corner in SCALE.hexagon],
        "counterBox": counter_box(SCALE),
        "hexes": {h: (*pixel(SCALE.centre(h)), described(h)) for h in sorted(scenario.area)},
    }
