"""The map and what lies on it, as the scripts of `templates/tabletop` take them."""

from collections.abc import Iterable

from engine.briefing import Briefing
from engine.view import SeenUnit
from pbem.web.pad.ground import ground
from pbem.web.tabletop.counters import Counters
from pbem.web.tabletop.grid import geography
from pbem.web.tabletop.overlay import Overlay, markers_in_words
from pbem.web.tabletop.pools import Pictures


def position(briefing: Briefing, extra: Iterable[SeenUnit]) -> dict[str, object]:
    """`extra` are counters that are not in play, but that orders could bring on."""
    view, pictures = briefing.view, Pictures()
    overlay, counters = Overlay(view.scenario, pictures), Counters(pictures)
    units = [
        {
            "id": unit.id,
            "hex": unit.hex,
            "steps": unit.steps,
            "face": counters.face(unit, view),
            "own": unit.side is view.side,
            "formation": unit.counter.formation.id,
            "contingent": unit.contingent,
            "range": unit.counter.kind.range,
        }
        for unit in (*view.units, *extra)
    ]
    frame = {
        "ground": overlay.ground(view),
        "action": overlay.action(view, ()),
        "tokens": overlay.tokens(view, ()),
        "fights": overlay.fights(()),
        "markers": 0,
    }
    return {
        **geography(view.scenario),
        "ground": ground(view.scenario),
        "frame": frame,
        "units": units,
        "layers": overlay.layers.things(),
        "markers": [markers_in_words(view, ())],
        "counters": counters.printed,
        "faces": counters.faces.things(),
        "flags": counters.flags(),
        "pictures": pictures.encoded(),
    }
