"""What lies in a hex besides counters: mines, obstacles, interdiction, gas and sorties.

In an empty hex they take the counter's place. Otherwise they are small, at its foot.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from engine.events import Event, Launched, MineAttack, TurnedBack
from engine.hexes import Hex, within
from engine.markers import Sortie
from engine.view import View
from pbem.maps.counters import signs
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import WHOLE
from pbem.maps.drawing.lettering import Face, text
from pbem.maps.drawing.sprites import Sprite, in_a_row, layered
from pbem.maps.drawing.unit_colours import SIDE_NAMES

_IN_THE_LEGEND = 18


@dataclass(frozen=True)
class Token:
    hex: Hex
    meaning: str
    sign: Callable[[int], Sprite]
    """Draws it at a size."""
    bulk: float = 1
    """Round signs are drawn taller than long ones."""


def tokens(view: View, events: Sequence[Event]) -> dict[Hex, list[Token]]:
    """One of each kind in a hex."""
    found: dict[Hex, dict[str, Token]] = {}
    for token in (*_markers(view), *_traces(events, view.markers.sorties)):
        found.setdefault(token.hex, {})[token.meaning] = token
    return {hex_: list(found[hex_].values()) for hex_ in sorted(found)}


def draw_tokens(canvas: Canvas, view: View, events: Sequence[Event]) -> list[Sprite]:
    """Returns those that are too crowded to read in their hexes, to print under the map."""
    spreads = []
    scale = canvas.scale
    occupied = {unit.hex for unit in view.units}
    for hex_, there in tokens(view, events).items():
        if hex_ not in canvas.hexes:
            continue
        if hex_ in occupied:
            for token in there:
                canvas.add_to_foot(hex_, token.sign(round(token.bulk**0.5 * scale.foot)))
            if len(there) > (1 if scale == WHOLE else 2) and canvas.shows(hex_):
                heading = text(f"{hex_}", 18, face=Face.BOLD)
                spreads.append(in_a_row([heading, *map(_sample, there)], 4))
        else:
            box = counter_box(scale, 0.44)
            sprite = _grouped(there, scale.size).within(box.width, box.height)
            canvas.put_on_top(sprite, canvas.hexes[hex_] + box.middle)
        canvas.highlight([hex_])
        for token in there:
            canvas.explain([hex_], token.meaning, _sample(token))
    return spreads


def _sample(token: Token) -> Sprite:
    return token.sign(round(token.bulk**0.5 * _IN_THE_LEGEND))


def _grouped(there: Sequence[Token], hex_size: int) -> Sprite:
    """One large, or several in two rows."""
    size = hex_size * (0.3 if len(there) == 1 else 0.22)
    sprites = [token.sign(round(token.bulk * size)) for token in there]
    half = len(sprites) // 2
    rows = [in_a_row(row, 1).centred() for row in (sprites[:half], sprites[half:]) if row]
    above, below = rows[0], rows[-1]
    if len(rows) > 1:
        below = below.moved((above.box.bottom + 1 - below.box.top) * 1j)
        return layered(above, below).centred()
    return above


def _markers(view: View) -> Iterator[Token]:
    """A minefield that the viewer does not know to be a dummy looks real."""
    markers = view.markers
    for hex_, field in markers.mines.items():
        meaning = "your dummy minefield" if field.dummy else "minefield"
        yield Token(hex_, meaning, partial(signs.minefield, dummy=bool(field.dummy)))
    for hex_ in markers.obstacles:
        yield Token(hex_, "obstacles", signs.obstacles)
    for each in markers.interdictions:
        value = "value unknown" if each.value is None else "with its value"
        meaning = f"{SIDE_NAMES[each.side]} interdiction, {value}"
        sign = partial(signs.interdiction, side=each.side, value=each.value)
        yield Token(each.hex, meaning, sign, 1.2)
    occupied = {unit.hex for unit in view.units}
    for zone in markers.gas:  # counters hide the zone's own pattern
        for hex_ in {zone.hex} | (within(zone.hex, 1) & occupied):
            yield Token(hex_, "in a gas zone", signs.cloud, 1.2)
    for sortie in markers.sorties:
        yield _flier(sortie, present=True)


def _traces(events: Sequence[Event], present: Sequence[Sortie]) -> Iterator[Token]:
    still_there = {(sortie.side, sortie.unit, sortie.hex) for sortie in present}
    for event in events:
        match event:
            case Launched(sortie=sortie):
                if (sortie.side, sortie.unit, sortie.hex) not in still_there:
                    yield _flier(sortie, present=False)
            case MineAttack():
                yield Token(event.hex, "mine attack", signs.mine_blast, 1.2)
            case TurnedBack(hex=hex_) if hex_:
                yield Token(hex_, "flight turned back to here", signs.about_turn, 1.2)


def _flier(sortie: Sortie, *, present: bool) -> Token:
    what = "helicopters" if sortie.helicopter else "aircraft"
    meaning = f"{SIDE_NAMES[sortie.side]} {what}{', here now' if present else ': attack position'}"
    sign = partial(signs.flier, side=sortie.side, helicopter=sortie.helicopter, present=present)
    return Token(sortie.hex, meaning, sign, 1.7 if present else 1.45)
