"""The pictures that the referee mails."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from engine.briefing import DryRun, Reach
from engine.events import Event
from engine.hexes import Hex
from engine.view import View
from pbem.maps import air, fights, framing, markers, page, palette, plans, situation, zones
from pbem.maps.arrows import draw_arrows
from pbem.maps.canvas import Canvas
from pbem.maps.framing import Frame
from pbem.maps.gas import draw_gas
from pbem.maps.legend import terrain_key
from pbem.maps.lettering import text
from pbem.maps.locator import locator
from pbem.maps.names import draw_names
from pbem.maps.reach import draw_reach, reached
from pbem.maps.routes import routes
from pbem.maps.sprites import Sprite
from pbem.maps.stacks import draw_stacks
from pbem.maps.tiles import Tiles
from pbem.maps.tokens import draw_tokens

Layer = Callable[[Canvas], None]


class Painter:
    """Each method returns a PNG that depends on its arguments alone.

    Base maps are cached in `cache_dir`, which may be shared, and emptied at any time.
    """

    def __init__(self, cache_dir: Path | None) -> None:
        self._tiles = Tiles(cache_dir)

    def whole(self, view: View, events: Sequence[Event]) -> bytes:
        """The play area, with the moves and fights in `events`."""
        return self._paint(view, framing.whole_frame(view.scenario.area), events)

    def action(self, view: View, events: Sequence[Event]) -> bytes:
        """The same, but only where the viewer most needs to look."""
        return self._paint(view, framing.frame_action(view, events), events)

    def around(self, view: View, hex: Hex) -> bytes:
        """A close-up with this hex in the middle, or as near it as the map's edge allows."""
        return self._paint(
            view,
            framing.frame_around(hex, view.scenario.area),
            subject=f"Around {hex}",
            under=lambda canvas: markers.ring_hexes(canvas, (hex,), palette.VIOLET, f"hex {hex}"),
        )

    def reach(self, reach: Reach) -> bytes:
        """Every hex where the unit could end a march, a hasty attack or an assault."""
        return self._paint(
            reach.view,
            _frame_of(reached(reach), reach.view),
            subject=f"Reach of {reach.unit}",
            under=lambda canvas: draw_reach(canvas, reach),
        )

    def plan(self, dry_run: DryRun) -> bytes:
        """The routes and objectives of a dry run, over the position as it is now."""
        events = dry_run.events
        return self._paint(
            plans.deployed(dry_run.view, events),
            _frame_of(plans.planned_hexes(events), dry_run.view),
            events,
            subject="Plan only",
            under=lambda canvas: plans.draw_objectives(canvas, dry_run.view, events),
            over=lambda canvas: plans.label_plan(canvas, events),
        )

    def _paint(
        self,
        view: View,
        frame: Frame,
        events: Sequence[Event] = (),
        *,
        subject: str = "",
        under: Layer = lambda _: None,
        over: Layer = lambda _: None,
    ) -> bytes:
        """`under` draws on the bare map, and `over` after the counters."""
        board, area = view.scenario.board, view.scenario.area
        image = self._tiles.base(board, area, frame.scale, frame.window)
        canvas = Canvas(image, frame.scale, frame.window, area)
        fought = situation.fights(events)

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
        draw_arrows(canvas, routes(events), {unit.hex for unit in view.units if unit.hex})
        markers.draw_bridges(canvas, view)
        spreads = draw_stacks(canvas, view)
        crowded = draw_tokens(canvas, view, events)
        canvas.set_feet()
        fights.number_fights(canvas, fought)
        air.label_sorties(canvas, view)
        over(canvas)
        zones.label_setup_zones(canvas, view)
        draw_names(canvas, board)
        canvas.finish()
        details = {
            "Fights:": fights.list_fights(canvas, fought),
            "In the air:": air.list_sorties(view),
            "Waiting to fly in:": air.list_arrivals(view),
            "Stacks, top counter first:": spreads,
            "Markers:": crowded,
        }
        return _finish(canvas, view, frame, subject, details)


def _frame_of(hexes: set[Hex], view: View) -> Frame:
    if hexes:
        return framing.frame_all(hexes, view.scenario.area)
    return framing.frame_action(view, ())


def _finish(
    canvas: Canvas,
    view: View,
    frame: Frame,
    subject: str,
    details: Mapping[str, Sequence[Sprite]],
) -> bytes:
    scenario, width = view.scenario, canvas.image.width
    lists = [[text(heading, 19), *items] for heading, items in details.items() if items]
    legend = (
        page.entries(canvas.key, width),
        terrain_key(scenario.board, filter(canvas.shows, canvas.hexes)),
    )
    inset = None if frame == framing.whole_frame(scenario.area) else locator(view, frame)
    heading = page.title(view, subject)
    return page.compose(canvas.image, heading, lists, *legend, inset, scenario.board.credit)
