"""Markers, moves and fights, drawn by the code that draws the mails, but kept as stamps."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.events import Event
from engine.hexes import Hex
from engine.public_state import Phase, Tracks
from engine.scenario import Scenario
from engine.view import View
from pbem.maps import hotspots
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.geometry import Box, Point
from pbem.maps.drawing.sprites import Sprite, in_a_row
from pbem.maps.layers import fights, markers, zones
from pbem.maps.layers.advanced_markers import HexMarker, hex_markers
from pbem.maps.layers.arrows import draw_arrows
from pbem.maps.layers.gas import draw_gas
from pbem.maps.routes import routes
from pbem.reports.advanced_lists import gas_zones
from pbem.web.tabletop.grid import SCALE, sheet_box
from pbem.web.tabletop.pools import Pictures, Pool, Stamp

Layer = tuple[Stamp, ...]
Words = tuple[tuple[Hex, str], ...]

_BADGE_AT = (-0.44 - 0.3j) * SCALE.size


class _Tracing(Canvas):
    """A canvas with no image. It notes what is stamped on it, and keeps no place clear."""

    def __init__(self, scenario: Scenario, pictures: Pictures) -> None:
        self.scale, self.window, self.area = SCALE, sheet_box(scenario), scenario.area
        self.hexes = {hex_: SCALE.centre(hex_) for hex_ in sorted(scenario.area)}
        self.key = {}
        self._pictures = pictures
        self._stamps: list[Stamp] = []

    def stamp(self, sprite: Sprite, at: Point) -> None:
        self._stamps.append(self._pictures.stamp(sprite, at))

    def stamp_under_numbers(self, sprite: Sprite, at: Point) -> None:
        self.stamp(sprite, at)

    def add_to_foot(self, hex_: Hex, sprite: Sprite) -> None:
        self.stamp(sprite, self.hexes[hex_] + 0.48j * SCALE.size)

    def take(self, box: Box) -> None:
        pass

    def highlight(self, hexes: Iterable[Hex]) -> None:
        pass

    def lift(self) -> Layer:
        """Take all that was stamped since the last call, as one layer."""
        layer, self._stamps = tuple(self._stamps), []
        return layer


class Overlay:
    """Draws the layers over the map. Each method returns the number of a layer in `layers`."""

    def __init__(self, scenario: Scenario, pictures: Pictures) -> None:
        self.layers: Pool[Layer] = Pool()
        self._canvas = _Tracing(scenario, pictures)
        self._grounds: dict[object, int] = {}

    @property
    def key(self) -> dict[str, Sprite]:
        """The legend's entry for each kind of thing that was drawn."""
        return self._canvas.key

    def ground(self, view: View) -> int:
        """Gas, cities, exits, improved positions and bridges, which seldom change."""
        marks, canvas = view.markers, self._canvas
        shown = (marks.gas, marks.pact_cities, marks.positions, marks.blown, marks.built)
        key = tuple(map(frozenset, shown))
        if key not in self._grounds:
            view = replace(view, tracks=Tracks(phase=Phase.OVER))  # so that nothing is on offer
            draw_gas(canvas, view)
            markers.draw_cities(canvas, view)
            zones.draw_exits(canvas, view)
            markers.draw_positions(canvas, view)
            markers.draw_bridges(canvas, view)
            self._grounds[key] = self._lift()
        return self._grounds[key]

    def action(self, view: View, events: Sequence[Event]) -> int:
        """Arrows, lines of fire and rings, which lie under the counters."""
        canvas, fought = self._canvas, hotspots.fights(events)
        fights.draw_targets(canvas, fought)
        fights.ring_strikes(canvas, events)
        markers.draw_attention(canvas, replace(view, decision=None))
        draw_arrows(canvas, routes(events), {unit.hex for unit in view.units if unit.hex})
        return self._lift()

    def fights(self, events: Sequence[Event]) -> int:
        """The darts and numbers of fights, which lie over the counters."""
        fought = hotspots.fights(events)
        fights.draw_direct_fire(self._canvas, fought)
        badges: dict[Hex, list[Sprite]] = {}
        for fired, numbers in fights.by_target(fought):
            badges.setdefault(fired.hex, []).append(fights.badge(numbers, SCALE))
        for hex_, column in badges.items():
            for row, badge in enumerate(column):
                down = row * badge.box.height * 1j
                self._canvas.stamp(badge, SCALE.centre(hex_) + _BADGE_AT + down)
        return self._lift()

    def hex_markers(self, view: View, events: Sequence[Event]) -> int:
        """Mines, obstacles, interdiction and sorties: in an empty hex large, else at its foot."""
        canvas, occupied = self._canvas, {unit.hex for unit in view.units}
        for hex_, there in hex_markers(view, events).items():
            if hex_ not in canvas.area:
                continue
            size = SCALE.foot if hex_ in occupied else 0.27 * SCALE.size
            signs = tuple(marker.sign(round(marker.bulk**0.5 * size)) for marker in there)
            if hex_ in occupied:
                canvas.add_to_foot(hex_, _row(signs))
            else:
                canvas.stamp(_row(signs), canvas.hexes[hex_] + counter_box(SCALE).middle)
            for marker, sign in zip(there, signs, strict=True):
                canvas.key.setdefault(_meaning(marker), sign)
        return self._lift()

    def _lift(self) -> int:
        return self.layers.number(self._canvas.lift())


def markers_in_words(view: View, events: Sequence[Event]) -> Words:
    lying = (marker for there in hex_markers(view, events).values() for marker in there)
    gassed = sorted(gas_zones(view))
    words = (
        *((hex_, "in a gas zone") for hex_ in gassed),
        *((hex_, "Pact-held") for hex_ in sorted(view.markers.pact_cities)),
        *((hex_, "improved position") for hex_ in sorted(view.markers.positions)),
        *((marker.hex, _meaning(marker)) for marker in lying),
    )
    return tuple(dict.fromkeys(words))


def _meaning(marker: HexMarker) -> str:
    """A marker's meaning without "your", since a replay's reader is neither side."""
    return marker.meaning.removeprefix("your ")


@lru_cache(maxsize=256)
def _row(signs: tuple[Sprite, ...]) -> Sprite:
    return in_a_row(signs, 1).within(0.9 * SCALE.size, SCALE.size)
