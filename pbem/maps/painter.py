"""The pictures that the referee mails."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from engine.briefing import Cover, DryRun, Reach, Threats
from engine.events import Event
from engine.hexes import Hex
from engine.public_state import Phase
from engine.view import View
from pbem.maps import choosing_pictures, hotspots, title_and_footer
from pbem.maps.background.tiles import Tiles
from pbem.maps.choosing_pictures import CloseUp, Coverage
from pbem.maps.counters.stacks import draw_stacks
from pbem.maps.drawing import framing, palette
from pbem.maps.drawing.canvas import Canvas
from pbem.maps.drawing.framing import Frame
from pbem.maps.drawing.sprites import Sprite
from pbem.maps.layers import advanced_markers, fights, markers, overlays, overview, plans, zones
from pbem.maps.layers.arrows import draw_arrows
from pbem.maps.layers.gas import draw_gas
from pbem.maps.layers.place_names import draw_names
from pbem.maps.layers.reach import draw_reach, list_covered
from pbem.maps.legend import locator, terrain_samples
from pbem.maps.routes import routes

Layer = Callable[[Canvas], None]
Shown = Coverage | CloseUp
Lists = Mapping[str, Sequence[Sprite]]
"""What is printed under a map, by its headings."""

_COVERED = "In occupied hexes:"


def _nothing(_: Canvas) -> None:
    pass


class Painter:
    """Draws the pictures. Each method returns a PNG that depends on its arguments alone.

    Base maps are cached in `cache_dir`, which may be shared, and emptied at any time.
    """

    def __init__(self, cache_dir: Path | None) -> None:
        self._tiles = Tiles(cache_dir)

    def whole(self, view: View, events: Sequence[Event]) -> bytes:
        """The play area in full detail, with the moves and fights in `events`: a file to open."""
        whole = Coverage((), framing.whole_frame(view.scenario.area))
        return self._paint(view, whole, events, terrain=True)

    def action(self, view: View, events: Sequence[Event], shown: Shown | None = None) -> bytes:
        """Draw the moves and fights in `events`, but only where the viewer most needs to look.

        Here and below, `shown` is one of the close-ups that `choosing_pictures` chooses; or its
        whole choice, for the last picture. The default is the choice's first picture.
        """
        shown = shown or _first(choosing_pictures.of_report(view, events))
        return self._paint(view, shown, events, terrain=view.tracks.phase is Phase.SETUP)

    def around(self, view: View, hex: Hex) -> bytes:
        """A close-up with this hex in the middle, or as near it as the map's edge allows."""
        return self._paint(
            view,
            choosing_pictures.of_hex(view, hex),
            terrain=True,
            under=lambda canvas: markers.ring_hexes(canvas, (hex,), palette.VIOLET, f"hex {hex}"),
        )

    def reach(self, reach: Reach, shown: Shown | None = None) -> bytes:
        """Every hex where the unit could end a march, a hasty attack or an assault."""
        return self._paint(
            reach.view,
            shown or _first(choosing_pictures.of_reach(reach)),
            subject=f"Reach of {reach.unit}",
            under=lambda canvas: draw_reach(canvas, reach),
            figures=lambda canvas: {
                _COVERED: list_covered(reach, Frame(canvas.scale, canvas.window))
            },
        )

    def plan(self, dry_run: DryRun, shown: Shown | None = None) -> bytes:
        """The routes and objectives of a dry run, over the position as it is now."""
        events = dry_run.events
        return self._paint(
            plans.deployed(dry_run.view, events),
            shown or _first(choosing_pictures.of_plan(dry_run)),
            events,
            subject="Plan only",
            planned=True,
            under=lambda canvas: plans.draw_objectives(canvas, dry_run.view, events),
            over=lambda canvas: plans.label_plan(canvas, events),
        )

    def threats(self, view: View, threats: Threats, shown: Shown) -> bytes:
        """Where the enemy can attack next."""
        return self._paint(
            view,
            shown,
            subject="Threats",
            under=lambda canvas: overlays.draw_threats(canvas, view, threats),
            figures=lambda canvas: {"Can be attacked:": overlays.list_threats(canvas, threats)},
        )

    def cover(self, view: View, cover: Cover, shown: Shown) -> bytes:
        """What the viewer's guns and HQs reach, and the enemy's flak."""
        return self._paint(
            view,
            shown,
            subject="Cover",
            under=lambda canvas: overlays.draw_cover(canvas, view, cover),
            over=lambda canvas: overlays.label_ranges(canvas, cover),
            figures=lambda canvas: {_COVERED: overlays.list_cover(canvas, view, cover)},
        )

    def _paint(
        self,
        view: View,
        shown: Shown,
        events: Sequence[Event] = (),
        *,
        subject: str = "",
        planned: bool = False,
        terrain: bool = False,
        under: Layer = _nothing,
        over: Layer = _nothing,
        figures: Callable[[Canvas], Lists] = lambda _: {},
    ) -> bytes:
        """Draw one picture, layer by layer.

        `under` draws on the bare map, and `over` after the counters. `figures` gives further
        lists for under the map. With `planned`, the moves are listed. `terrain` is whether the
        last picture's legend explains the ground.
        """
        picture = shown if isinstance(shown, CloseUp) else shown.last
        frame = picture.frame if isinstance(picture, CloseUp) else picture
        board, area = view.scenario.board, view.scenario.area
        image = self._tiles.base(board, area, frame.scale, frame.window)
        canvas = Canvas(image, frame.scale, frame.window, area)

        zones.draw_setup_zones(canvas, view)
        zones.draw_mine_zone(canvas, view)
        draw_gas(canvas, view)
        markers.draw_cities(canvas, view)
        under(canvas)
        zones.draw_exits(canvas, view)
        zones.draw_entries(canvas, view)
        if isinstance(shown, Coverage) and frame.scale.overview:
            overview.outline_close_ups(canvas, shown.frames[:-1])
            details = _draw_overview(canvas, view, events, over, planned=planned)
        else:
            details = _draw_in_detail(canvas, view, events, over, planned=planned)
        canvas.finish()
        details = {**details, **figures(canvas)}
        legend = title_and_footer.Legend(canvas.key, None, "")
        if isinstance(shown, Coverage):
            details |= {
                "Fights:": fights.list_fights(canvas, _unplaced(shown, events)),
                "In the air:": advanced_markers.list_sorties(view),
                "Waiting to fly in:": advanced_markers.list_arrivals(view),
            }
            ground = terrain_samples(board, filter(canvas.shows, canvas.hexes)) if terrain else {}
            inset = locator(view, shown.frames) if isinstance(picture, CloseUp) else None
            legend = title_and_footer.Legend(canvas.key | ground, inset, board.credit)
        name = _name(picture) if isinstance(picture, CloseUp) else ""
        heading = title_and_footer.title(view, subject, name)
        return title_and_footer.compose(canvas.image, heading, details, legend)


def _draw_in_detail(
    canvas: Canvas, view: View, events: Sequence[Event], over: Layer, *, planned: bool
) -> Lists:
    """Draw the counters, moves and fights. Returns the lists to print under the map."""
    fought = hotspots.fights(events)
    fights.draw_targets(canvas, fought)
    fights.ring_strikes(canvas, events)
    markers.draw_attention(canvas, view)
    markers.draw_positions(canvas, view)
    fights.draw_direct_fire(canvas, fought)
    arrows = draw_arrows(canvas, routes(events), {unit.hex for unit in view.units if unit.hex})
    markers.draw_bridges(canvas, view)
    spreads = draw_stacks(canvas, view)
    crowded = advanced_markers.draw_hex_markers(canvas, view, events)
    canvas.set_feet()
    fights.number_fights(canvas, fought, arrows)
    moves = plans.letter_destinations(canvas, events, arrows) if planned else []
    for box in arrows:
        canvas.take(box)
    advanced_markers.label_sorties(canvas, view)
    over(canvas)
    zones.label_setup_zones(canvas, view)
    draw_names(canvas, view.scenario.board)
    return {"Moves:": moves, "Stacks, from the top:": spreads, "Markers:": crowded}


def _draw_overview(
    canvas: Canvas, view: View, events: Sequence[Event], over: Layer, *, planned: bool
) -> Lists:
    """Draw only what can be made out at a small scale: who is where, who moved, and the fights."""
    draw_arrows(canvas, routes(events), {unit.hex for unit in view.units if unit.hex})
    markers.draw_bridges(canvas, view)
    overview.draw_chips(canvas, view, events)
    fights.number_fights(canvas, hotspots.fights(events))
    moves = plans.letter_destinations(canvas, events, ()) if planned else []
    over(canvas)
    zones.label_setup_zones(canvas, view)
    overview.label_formations(canvas, view)
    overview.name_cities(canvas, view.scenario.board)
    overview.explain_numbers(canvas)
    return {"Moves:": moves}


def _first(coverage: Coverage) -> Shown:
    return coverage.close_ups[0] if coverage.close_ups else coverage


def _unplaced(coverage: Coverage, events: Sequence[Event]) -> list[hotspots.Fight]:
    """The fights that no close-up before the last picture shows."""
    told = {number for each in coverage.close_ups for number in each.fights}
    return [fight for fight in hotspots.fights(events) if fight.number not in told]


def _name(close_up: CloseUp) -> str:
    if not 0 < len(close_up.fights) <= 4:
        return f"Near {close_up.place}"
    numbers = ", ".join(map(str, close_up.fights))
    return f"Fight{'s' if len(close_up.fights) > 1 else ''} {numbers}, near {close_up.place}"
