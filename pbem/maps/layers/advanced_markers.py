"""Draws the Advanced Game's markers: mines, obstacles, interdiction, gas and sorties.

In an empty hex they take the counter's place. Otherwise they are small, at its foot.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from engine.events import Event, Launched, MineAttack, TurnedBack
from engine.hexes import Hex, within
from engine.markers import Sortie
from engine.phrases import SIDE_LABEL, counted
from engine.view import View
from pbem.maps.counters import advanced_signs
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import CLOSE, Scale
from pbem.maps.drawing.lettering import caption, lead_in, tag
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.drawing.unit_colours import PLAIN
from pbem.maps.hotspots import due_by_air
from pbem.maps.layers.labels import pin

_IN_THE_LEGEND = 18


@dataclass(frozen=True)
class HexMarker:
    """A marker that lies in a hex, with its words for the legend."""

    hex: Hex
    meaning: str
    sign: Callable[[int], Sprite]
    """A function that draws the marker at a given size."""
    bulk: float = 1
    """A factor for its height: round signs are drawn taller than long ones."""


def hex_markers(view: View, events: Sequence[Event]) -> dict[Hex, list[HexMarker]]:
    """The markers in each hex, with one of each kind at most."""
    found: dict[Hex, dict[str, HexMarker]] = {}
    for marker in (*_markers(view), *_traces(events, view.markers.sorties)):
        found.setdefault(marker.hex, {})[marker.meaning] = marker
    return {hex_: list(found[hex_].values()) for hex_ in sorted(found)}


def draw_hex_markers(canvas: Canvas, view: View, events: Sequence[Event]) -> list[Sprite]:
    """Draw the markers, and return those too crowded to read, to print under the map."""
    spreads = []
    scale = canvas.scale
    held = Counter(unit.hex for unit in view.units)
    for hex_, there in hex_markers(view, events).items():
        if hex_ not in canvas.hexes:
            continue
        if hex_ in held:
            signs = [marker.sign(round(marker.bulk**0.5 * scale.foot)) for marker in there]
            for sign in signs:
                canvas.add_to_foot(hex_, sign)
            lettered = scale.least_type and any(sign.least_type < inf for sign in signs)
            crowded = lettered or len(there) > (2 if scale == CLOSE else 1)
            crowded = crowded or bool(scale.least_type and held[hex_] > 1)
        else:
            box, group = counter_box(scale, 0.44), _grouped(there, scale)
            sprite = canvas.fitted(hex_, group, box.width, box.height)
            canvas.put_on_top(sprite, canvas.hexes[hex_] + box.middle)
            crowded = group.within(*box.size).least_type < scale.least_type
        if crowded and canvas.shows(hex_):
            spreads.append(in_a_row([lead_in(f"{hex_}"), *map(_sample, there)], 4))
        canvas.highlight([hex_])
        for marker in there:
            canvas.explain([hex_], marker.meaning, _sample(marker))
    return spreads


def _sample(marker: HexMarker) -> Sprite:
    return marker.sign(round(marker.bulk**0.5 * _IN_THE_LEGEND))


def _grouped(there: Sequence[HexMarker], scale: Scale) -> Sprite:
    """One sprite of a hex's markers: one large, or several in two rows."""
    size = max(scale.size * (0.3 if len(there) == 1 else 0.22), 0.9 * scale.least_type)
    sprites = [marker.sign(round(marker.bulk * size)) for marker in there]
    half = len(sprites) // 2
    rows = [in_a_row(row, 1).centred() for row in (sprites[:half], sprites[half:]) if row]
    above, below = rows[0], rows[-1]
    if len(rows) > 1:
        below = below.moved((above.box.bottom + 1 - below.box.top) * 1j)
        return layered(above, below).centred()
    return above


def _markers(view: View) -> Iterator[HexMarker]:
    """The markers now on the map. A minefield not known to be a dummy looks real."""
    markers = view.markers
    for hex_, field in markers.mines.items():
        meaning = "your dummy minefield" if field.dummy else "minefield"
        yield HexMarker(hex_, meaning, partial(advanced_signs.minefield, dummy=bool(field.dummy)))
    for hex_ in markers.obstacles:
        yield HexMarker(hex_, "obstacles", advanced_signs.obstacles)
    for each in markers.interdictions:
        value = "value unknown" if each.value is None else "with its value"
        meaning = f"{SIDE_LABEL[each.side]} interdiction, {value}"
        sign = partial(advanced_signs.interdiction, side=each.side, value=each.value)
        yield HexMarker(each.hex, meaning, sign, 1.2)
    occupied = {unit.hex for unit in view.units}
    for zone in markers.gas:  # counters hide the zone's own pattern
        for hex_ in {zone.hex} | (within(zone.hex, 1) & occupied):
            yield HexMarker(hex_, "in a gas zone", advanced_signs.cloud, 1.2)
    for sortie in markers.sorties:
        yield _flier(sortie, present=True)


def _traces(events: Sequence[Event], present: Sequence[Sortie]) -> Iterator[HexMarker]:
    still_there = {(sortie.side, sortie.unit, sortie.hex) for sortie in present}
    for event in events:
        match event:
            case Launched(sortie=sortie):
                if (sortie.side, sortie.unit, sortie.hex) not in still_there:
                    yield _flier(sortie, present=False)
            case MineAttack():
                yield HexMarker(event.hex, "mine attack", advanced_signs.mine_blast, 1.2)
            case TurnedBack(hex=hex_) if hex_:
                yield HexMarker(hex_, "flight turned back to here", advanced_signs.about_turn, 1.2)


def _flier(sortie: Sortie, *, present: bool) -> HexMarker:
    what = "helicopters" if sortie.helicopter else "aircraft"
    meaning = f"{SIDE_LABEL[sortie.side]} {what}{', here now' if present else ': attack position'}"
    sign = partial(
        advanced_signs.flier, side=sortie.side, helicopter=sortie.helicopter, present=present
    )
    return HexMarker(sortie.hex, meaning, sign, 1.7 if present else 1.45)


def label_sorties(canvas: Canvas, view: View) -> None:
    for sortie in view.markers.sorties:
        if canvas.shows(sortie.hex):
            colours = PLAIN[sortie.side]
            words = f"{_name(view, sortie)}: {sortie.steps or '?'}"
            size = canvas.scale.type_size(7 + 0.1 * canvas.scale.size)
            label = tag(words, size, colours.type_colour, colours.face, colours.type_colour)
            pin(canvas, label, canvas.scale.centre(sortie.hex))


def list_sorties(view: View) -> list[Sprite]:
    """A line for each sortie, to print under the map."""
    return [
        in_a_row(
            [
                advanced_signs.flier(26, sortie.side, helicopter=sortie.helicopter),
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
    """A sortie's name. A helicopter goes by its counter, as in orders."""
    if sortie.helicopter:
        return sortie.unit
    return view.scenario.forces.aircraft[sortie.airframe].name


def _described(view: View, sortie: Sortie) -> str:
    profile = sortie.profile
    how = profile.mode if sortie.helicopter else f"{profile.altitude} {profile.mode}"
    steps = counted(sortie.steps, "step") if sortie.steps else "steps unknown"
    return f"{_name(view, sortie)} over {sortie.hex}, {steps}, {how}"
