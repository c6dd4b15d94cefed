"""The pictures that the referee mails."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from engine.briefing import DryRun, Reach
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
from pbem.maps.layers import advanced_markers, fights, markers, plans, zones
from pbem.maps.layers.arrows import draw_arrows
from pbem.maps.layers.edge_pointers import draw_pointers
from pbem.maps.layers.gas import draw_gas
from pbem.maps.layers.place_names import draw_names
from pbem.maps.layers.reach import draw_reach, list_covered
from pbem.maps.legend import locator, terrain_key
from pbem.maps.routes import routes

Layer = Callable[[Canvas], None]
Shown = Coverage | CloseUp


def _nothing(_: Canvas) -> None:
    pass


class Painter:
    """Draws the pictures. Each method returns a PNG that depends on its arguments alone.

    Base maps are cached in `cache_dir`, which may be shared, and emptied at any time.
    """

    def __init__(self, cache_dir: Path | None) -> None:
        self._tiles = Tiles(cache_dir)

    def whole(self, view: View, events: Sequence[Event]) -> bytes:
        """The play area, with the moves and fights in `events`."""
        return self._paint(view, Coverage((), framing.whole_frame(view.scenario.area)), events)

    def action(self, view: View, events: Sequence[Event], shown: Shown | None = None) -> bytes:
        """Draw the moves and fights in `events`, but only where the viewer most needs to look.

        Here and below, `shown` is one of the close-ups that `coverage` chooses; or its whole
        choice, which is the default, for the main picture.
        """
        shown = shown or choosing_pictures.of_report(view, events)
        return self._paint(
            view,
            shown,
            events,
            terrain=view.tracks.phase is Phase.SETUP,
            over=partial(draw_pointers, view=view) if isinstance(shown, Coverage) else _nothing,
        )

    def around(self, view: View, hex: Hex) -> bytes:
        """A close-up with this hex in the middle, or as near it as the map's edge allows."""
        return self._paint(
            view,
            Coverage((), framing.frame_around(hex, view.scenario.area)),
            subject=f"Around {hex}",
            under=lambda canvas: markers.ring_hexes(canvas, (hex,), palette.VIOLET, f"hex {hex}"),
        )

    def reach(self, reach: Reach, shown: Shown | None = None) -> bytes:
        """Every hex where the unit could end a march, a hasty attack or an assault."""
        shown = shown or choosing_pictures.of_reach(reach)
        frame = shown.frame if isinstance(shown, CloseUp) else shown.main
        return self._paint(
            reach.view,
            shown,
            costs=list_covered(reach, frame),
            subject=f"Reach of {reach.unit}",
            under=lambda canvas: draw_reach(canvas, reach),
        )

    def plan(self, dry_run: DryRun, shown: Shown | None = None) -> bytes:
        """The routes and objectives of a dry run, over the position as it is now."""
        events = dry_run.events
        return self._paint(
            plans.deployed(dry_run.view, events),
            shown or choosing_pictures.of_plan(dry_run),
            events,
            subject="Plan only",
            planned=True,
            terrain=False,
            under=lambda canvas: plans.draw_objectives(canvas, dry_run.view, events),
            over=lambda canvas: plans.label_plan(canvas, events),
        )

    def _paint(
        self,
        view: View,
        shown: Shown,
        events: Sequence[Event] = (),
        *,
        subject: str = "",
        planned: bool = False,
        terrain: bool = True,
        under: Layer = _nothing,
        over: Layer = _nothing,
        costs: Sequence[Sprite] = (),
    ) -> bytes:
        """Draw one picture, layer by layer.

        `under` draws on the bare map, and `over` after the counters. With `planned`, the moves are
        listed. `terrain` is whether the legend explains the ground.
        """
        if isinstance(shown, CloseUp):
            frame, closer = shown.frame, []
        else:
            frame, closer = shown.main, [each.frame for each in shown.close_ups]
        board, area = view.scenario.board, view.scenario.area
        image = self._tiles.base(board, area, frame.scale, frame.window)
        canvas = Canvas(image, frame.scale, frame.window, area)
        fought = hotspots.fights(events)

        zones.draw_setup_zones(canvas, view)
        zones.draw_mine_zone(canvas, view)
        draw_gas(canvas, view)
        markers.draw_cities(canvas, view)
        under(canvas)
        zones.draw_exits(canvas, view)
        zones.draw_entries(canvas, view)
        fights.draw_targets(canvas, fought)
        fights.ring_strikes(canvas, events)
        markers.draw_attention(canvas, view)
        markers.draw_positions(canvas, view)
        fights.draw_direct_fire(canvas, fought)
        arrows = draw_arrows(canvas, routes(events), {unit.hex for unit in view.units if unit.hex})
        markers.draw_bridges(canvas, view)
        spreads = draw_stacks(canvas, view, closer)
        crowded = advanced_markers.draw_hex_markers(canvas, view, events)
        canvas.set_feet()
        fights.number_fights(canvas, fought, arrows)
        moves = plans.letter_destinations(canvas, events, arrows) if planned else []
        for box in arrows:
            canvas.take(box)
        advanced_markers.label_sorties(canvas, view)
        over(canvas)
        zones.label_setup_zones(canvas, view)
        draw_names(canvas, board)
        canvas.finish()
        details = {
            "Moves:": moves,
            "Costs in occupied hexes:": costs,
            "Stacks, from the top:": spreads,
            "Markers:": crowded,
        }
        if isinstance(shown, CloseUp):
            heading = title_and_footer.title(view, subject, _name(shown))
            legend = _legend(canvas, view, frame, terrain=False) if shown.apart else None
            return title_and_footer.compose(canvas.image, heading, details, legend)
        details |= {
            "Fights:": fights.list_fights(canvas, fought),
            "In the air:": advanced_markers.list_sorties(view),
            "Waiting to fly in:": advanced_markers.list_arrivals(view),
        }
        legend = _legend(canvas, view, frame, terrain=terrain)
        return title_and_footer.compose(
            canvas.image, title_and_footer.title(view, subject), details, legend
        )


def _name(close_up: CloseUp) -> str:
    if not close_up.fights:
        return f"Near {close_up.place}"
    numbers = ", ".join(map(str, close_up.fights))
    return f"Fight{'s' if len(close_up.fights) > 1 else ''} {numbers}, near {close_up.place}"


def _legend(canvas: Canvas, view: View, frame: Frame, *, terrain: bool) -> title_and_footer.Legend:
    board = view.scenario.board
    return title_and_footer.Legend(
        canvas.key,
        terrain_key(board, filter(canvas.shows, canvas.hexes)) if terrain else None,
        None if frame == framing.whole_frame(view.scenario.area) else locator(view, frame),
        board.credit,
    )
