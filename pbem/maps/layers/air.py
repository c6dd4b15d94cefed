"""Words about what is in the air, or waiting to come by air."""

from engine.markers import Sortie
from engine.view import View
from pbem.maps.counters import signs
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.lettering import caption, tag
from pbem.maps.drawing.sprites import Sprite, in_a_row
from pbem.maps.drawing.unit_colours import PLAIN
from pbem.maps.hotspots import due_by_air
from pbem.maps.layers.labels import pin


def label_sorties(canvas: Canvas, view: View) -> None:
    for sortie in view.markers.sorties:
        if canvas.shows(sortie.hex):
            livery = PLAIN[sortie.side]
            words = f"{_name(view, sortie)}: {sortie.steps}"
            size = 7 + 0.1 * canvas.scale.size
            label = tag(words, size, livery.type_colour, livery.face, livery.type_colour)
            pin(canvas, label, canvas.scale.centre(sortie.hex))


def list_sorties(view: View) -> list[Sprite]:
    """To print under the map."""
    return [
        in_a_row(
            [
                signs.flier(26, sortie.side, helicopter=sortie.helicopter),
                caption(_described(view, sortie)),
            ],
            6,
        )
        for sortie in view.markers.sorties
    ]


def list_arrivals(view: View) -> list[Sprite]:
    """The viewer's formations that have no entry hex, since they fly in (30.15)."""
    return [caption(formation.name) for formation in due_by_air(view)]


def _name(view: View, sortie: Sortie) -> str:
    """A helicopter goes by its counter, as in orders."""
    if sortie.helicopter:
        return sortie.unit
    return view.scenario.forces.aircraft[sortie.airframe].name


def _described(view: View, sortie: Sortie) -> str:
    profile = sortie.profile
    how = profile.mode if sortie.helicopter else f"{profile.altitude} {profile.mode}"
    steps = f"{sortie.steps} step{'' if sortie.steps == 1 else 's'}"
    return f"{_name(view, sortie)} over {sortie.hex}, {steps}, {how}"
