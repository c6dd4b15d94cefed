"""Bridges, city control, improved positions, and the hexes that matter right now."""

from functools import cache
from itertools import pairwise

from engine.hexes import Hex
from engine.view import View
from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import KEY_SCALE, SAMPLE_HEX, Canvas
from pbem.maps.drawing.geometry import WIDE, Point, Scale, border, unit
from pbem.maps.drawing.outlines import hex_ring, rule_hexsides
from pbem.maps.drawing.sprites import Sketch, Sprite, star
from pbem.maps.hotspots import asked_about, bridges_on_offer, objective, sites_on_offer


def draw_bridges(canvas: Canvas, view: View) -> None:
    _draw_bridging(canvas, view)
    _draw_printed_bridges(canvas, view)


def _draw_bridging(canvas: Canvas, view: View) -> None:
    """Military bridges (28.23), and where the viewer may build them."""
    scale = canvas.scale
    for side in sites_on_offer(view):
        if canvas.window.holds(at := scale.middle(side)):
            canvas.put(_site(canvas.signs), at)
            canvas.highlight(side)
            canvas.key["where you may build a bridge"] = _site(KEY_SCALE)
    for side in sorted(view.markers.built):
        if canvas.window.holds(at := scale.bridge(side)):
            heading = unit(scale.step(*side))
            canvas.put(_bridge(canvas.signs, heading, True, palette.ORANGE), at)
            canvas.key["military bridge"] = _bridge(KEY_SCALE, 1, True, palette.ORANGE)


def _draw_printed_bridges(canvas: Canvas, view: View) -> None:
    scale = canvas.scale
    on_offer = bridges_on_offer(view)
    for bridge in view.scenario.bridges:
        at = scale.bridge(bridge)
        if not canvas.window.holds(at):
            continue
        if bridge in on_offer:
            canvas.put(_halo(Scale(32) if scale.overview else scale), at)
            canvas.highlight(bridge)
            canvas.key["bridge you may blow"] = _halo(KEY_SCALE)
        if bridge in view.markers.blown:
            canvas.put(_blown_bridge(canvas.signs), at)
            canvas.key["blown bridge"] = _blown_bridge(KEY_SCALE)
        elif bridge in on_offer or not scale.overview:
            main = view.scenario.board.river_at[bridge].main
            canvas.put(_bridge(scale, unit(scale.step(*bridge)), main), at)
            canvas.key["bridge"] = _bridge(KEY_SCALE, 1, True)


def draw_cities(canvas: Canvas, view: View) -> None:
    """Mark the cities that the Pact controls (15)."""
    scale = canvas.scale
    if not scale.overview:
        rule_hexsides(canvas, border(view.markers.pact_cities), palette.RED, 0.06)
    for hex_ in sorted(view.markers.pact_cities & canvas.hexes.keys()):
        if scale.overview:
            canvas.stamp(_red_star(WIDE), canvas.hexes[hex_])
        else:
            canvas.add_to_foot(hex_, _red_star(scale))
        canvas.explain([hex_], "Pact-held city hex", _red_star(KEY_SCALE))


def draw_positions(canvas: Canvas, view: View) -> None:
    for hex_ in sorted(view.markers.positions & canvas.hexes.keys()):
        canvas.stamp(_earthworks(canvas.scale), canvas.hexes[hex_])
        canvas.highlight([hex_])
        canvas.explain([hex_], "improved position", _earthworks(SAMPLE_HEX))


def draw_attention(canvas: Canvas, view: View) -> None:
    """Ring the objective of the mission or strike, and the hexes that the viewer is asked about."""
    aim = objective(view)
    asked = tuple(hex_ for hex_ in asked_about(view) if hex_ not in aim)
    ring_hexes(canvas, asked, palette.VIOLET, "hex in question", dashed=True)
    meaning = "target of this strike" if view.tracks.strike else "objective of this attack"
    ring_hexes(canvas, aim, palette.INK, meaning)


def ring_hexes(
    canvas: Canvas,
    hexes: tuple[Hex, ...],
    colour: palette.Colour,
    meaning: str,
    *,
    dashed: bool = False,
) -> None:
    for hex_ in hexes:
        if hex_ in canvas.hexes:
            canvas.stamp(hex_ring(canvas.scale, colour, dashed=dashed), canvas.hexes[hex_])
            canvas.highlight([hex_])
            canvas.explain([hex_], meaning, hex_ring(SAMPLE_HEX, colour, dashed=dashed))


@cache
def _bridge(
    scale: Scale, heading: Point, main: bool, colour: palette.Colour = palette.WHITE
) -> Sprite:
    """A deck between two flared parapets."""
    span = 0.13 if main else 0.09
    east = heading * scale.size
    sketch = Sketch.within(0.3 * scale.size)
    deck = (span + 0.06j, -span + 0.06j, -span - 0.06j, span - 0.06j)
    sketch.polygon([east * corner for corner in deck], colour)
    for side in (1j, -1j):
        parapet = (-span - 0.04 + 0.115 * side, -span + 0.068 * side)
        corners = (*parapet, *(-corner.conjugate() for corner in reversed(parapet)))
        sketch.line([east * corner for corner in corners], 0.036 * scale.size, palette.INK)
    return sketch.sprite()


@cache
def _blown_bridge(scale: Scale) -> Sprite:
    size = scale.size
    sketch = Sketch.within(0.2 * size)
    sketch.disc(0, 0.145 * size, palette.INK)
    sketch.disc(0, 0.125 * size, palette.WHITE)
    for arm in (0.064 + 0.064j, 0.064 - 0.064j):
        sketch.line([arm * size, -arm * size], 0.055 * size, palette.RED)
    return sketch.sprite()


@cache
def _halo(scale: Scale) -> Sprite:
    sketch = Sketch.within(0.27 * scale.size)
    sketch.disc(0, 0.27 * scale.size, palette.VIOLET)
    sketch.disc(0, 0.22 * scale.size, palette.YELLOW)
    return sketch.sprite()


@cache
def _site(scale: Scale) -> Sprite:
    sketch = Sketch.within(0.12 * scale.size)
    sketch.disc(0, 0.12 * scale.size, palette.VIOLET)
    sketch.disc(0, 0.08 * scale.size, palette.YELLOW)
    return sketch.sprite()


@cache
def _red_star(scale: Scale) -> Sprite:
    sketch = Sketch.within(0.2 * scale.size)
    sketch.shape(star(0.125 * scale.size, 5, 0.42), palette.RED, palette.WHITE, 0.025 * scale.size)
    return sketch.sprite()


@cache
def _earthworks(scale: Scale) -> Sprite:
    """A toothed line round the hex, as a staff map shows a fortified one."""
    sketch = Sketch.within(0.65 * scale.size)
    corners = [0.86 * corner for corner in scale.hexagon]
    sketch.loop(corners, 0.04 * scale.size, palette.INK)
    for start, end in pairwise([*corners, corners[0]]):
        for along in (0.1, 0.41, 0.72):
            tooth = (along, along - 0.19j, along + 0.18 - 0.19j, along + 0.18)
            sketch.polygon([start + (end - start) * corner for corner in tooth], palette.INK)
    return sketch.sprite()
