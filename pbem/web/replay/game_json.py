"""All that a game's page needs, as JSON: for each viewer, a frame for each step he sees."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from jinja2 import TemplateError

from engine.board import Board
from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.scenario import Scenario
from engine.view import Overview, View
from pbem.archive.errors import BadArchive
from pbem.archive.format import GameArchive, Json, Orders
from pbem.archive.limits import DRAWING, check_game
from pbem.archive.moments import Moment, moments
from pbem.maps import hotspots
from pbem.maps.legend import terrain_key
from pbem.maps.routes import routes
from pbem.reports.page import Bullets, Heading, Paragraph
from pbem.reports.wording import Wording
from pbem.web.replay.frames import Luck, Sight, Viewer, losses, sight_of, strength, viewers
from pbem.web.tabletop.counters import Counters
from pbem.web.tabletop.grid import geography
from pbem.web.tabletop.overlay import Overlay, Words, markers_in_words
from pbem.web.tabletop.pools import Pictures, Pool

Line = tuple[str, str, str, tuple[str, ...]]
"""A line of the story: its kind, its lead, its text and its small print."""
_LONGEST_STRIDE = 3
"""The most hexes in one step on the ground. An arrow's picture grows with its square."""
_PER_EVENT = 10


class _SharedData:
    """What the viewers' frames share."""

    def __init__(self, scenario: Scenario, wording: Wording) -> None:
        self.pictures = Pictures()
        self.overlay = Overlay(scenario, self.pictures)
        self.counters = Counters(self.pictures)
        self.lines: Pool[Line] = Pool()
        self.markers: Pool[Words] = Pool()
        self._wording = wording

    def story(self, sight: Sight) -> list[int]:
        return [self.lines.number(line) for line in self._told(sight)]

    def _told(self, sight: Sight) -> Iterator[Line]:
        seen: dict[str, Any] = vars(sight.view) | {"side": None}  # so that no one is "you"
        onlooker = Overview(**seen)
        facts = {"events": sight.events, "corrections": sight.corrections, "body": sight.deed}
        for block in self._wording.fill("site/story.j2", onlooker, **facts).blocks:
            match block:
                case Heading():
                    yield "heading", "", block.text, ()
                case Paragraph():
                    yield block.tone, "", block.text, ()
                case Bullets():
                    for it in block.items:
                        yield "item", it.lead, f"{it.gist} {it.text}".strip(), tuple(it.details)


class _ViewerFrames:
    """One viewer's frames. Each gives only the stacks that changed since the one before."""

    def __init__(self, viewer: Viewer, shared: _SharedData, game: GameArchive) -> None:
        self.viewer = viewer
        self.frames: list[Json] = []
        self._shared, self._game = shared, game
        self._work = 0
        self._stacks: dict[Hex, list[int]] = {}
        self._luck = Luck()

    def add(self, moment: Moment) -> None:
        sight = sight_of(moment, self.viewer)
        if sight is None or self._is_unnoticed(moment, sight):
            return
        view, events, overlay = sight.view, sight.events, self._shared.overlay
        if packed := self._game.packed:
            self._work += drawing_work(events, view.scenario.board)
            where = f"by step {moment.number}, {self._game.header.name}"
            check_game(where, self._work, DRAWING.of(packed), "things to draw")
        frame = {
            "number": moment.number,
            "at": moment.step.at.isoformat(),
            "turn": view.tracks.turn,
            "phase": view.tracks.phase,
            "deed": sight.deed,
            "story": self._shared.story(sight),
            "rolls": [(roll.stream, roll.number, roll.value) for roll in sight.rolls],
            "ground": overlay.ground(view),
            "action": overlay.action(view, events),
            "tokens": overlay.hex_markers(view, events),
            "fights": overlay.fights(events),
            "markers": self._shared.markers.number(markers_in_words(view, events)),
            "stacks": self._changes(self._shared.counters.stacks(view)),
            "scene": _scene(view, events),
            "strength": strength(view, self.viewer),
            "losses": losses(view),
            "points": [sight.score.totals[side] for side in Side],
            "luck": self._luck.after(events),
        }
        self.frames.append(frame)

    def _is_unnoticed(self, moment: Moment, sight: Sight) -> bool:
        """Whether this is an enemy's mail of which the viewer saw no result."""
        step = moment.step
        theirs = isinstance(step, Orders) and self.viewer is step.side.enemy
        return theirs and not (sight.events or sight.rolls)

    def _changes(self, stacks: dict[Hex, list[int]]) -> dict[Hex, list[int]]:
        before, self._stacks = self._stacks, stacks
        hexes = sorted(before.keys() | stacks.keys())
        return {h: stacks.get(h, []) for h in hexes if before.get(h) != stacks.get(h)}


def replay(game: GameArchive, scenario: Scenario, wording: Wording) -> Json:
    """The data for a game's page. Raises BadArchive for a step that cannot be shown."""
    shared = _SharedData(scenario, wording)
    reels = [_ViewerFrames(viewer, shared, game) for viewer in viewers(game.header)]
    for moment in moments(game):
        try:
            for reel in reels:
                reel.add(moment)
        except (LookupError, ValueError, ArithmeticError, TemplateError) as error:
            raise BadArchive(
                f"step {moment.number} of {game.header.name} cannot be shown "
                f"({type(error).__name__}: {error}): see whether `pbem verify` passes"
            ) from error
    key = {meaning: shared.pictures.number(sign) for meaning, sign in shared.overlay.key.items()}
    terrain = shared.pictures.number(terrain_key(scenario.board, scenario.area))
    return {
        **geography(scenario),
        "turns": [(turn.day, turn.time, turn.night) for turn in scenario.turns],
        "reels": {reel.viewer or "full": reel.frames for reel in reels},
        "lines": shared.lines.things(),
        "layers": shared.overlay.layers.things(),
        "markers": shared.markers.things(),
        "counters": shared.counters.printed,
        "faces": shared.counters.faces.things(),
        "flags": shared.counters.flags(),
        "key": key,
        "terrain": terrain,
        "pictures": shared.pictures.encoded(),
    }


def _scene(view: View, events: Sequence[Event]) -> list[Hex]:
    """The hexes that the page should bring into sight."""
    hexes = {fight.fired.hex for fight in hotspots.fights(events)}
    hexes.update(hotspots.objective(view) if events else ())
    hexes.update(*map(hotspots.scene, events), *(route.hexes for route in routes(events)))
    return sorted(hexes & view.scenario.area)


def drawing_work(events: Sequence[Event], board: Board) -> int:
    """Count the work of drawing some events, at about one unit for each piece of an arrow.

    An archive's events may be made up, so this raises ValueError for an impossible one.
    """
    moves, fights = routes(events), [fight.fired for fight in hotspots.fights(events)]
    hexes = [hex_ for move in moves for hex_ in move.hexes]
    hexes += [fired.hex for fired in fights]
    shots = [shot.hex for fired in fights for shot in fired.shots if shot.hex is not None]
    if not all(hex_ in board.terrain for hex_ in hexes) or not all(0 <= h < 10_000 for h in shots):
        raise ValueError("it names a hex that is off the map")
    work = _PER_EVENT * len(events) + len(shots)
    for move in moves:
        strides = [distance(*pair) for pair in pairwise(move.hexes)]
        if not move.way.by_air and max(strides, default=0) > _LONGEST_STRIDE:
            raise ValueError("a unit leaps across the map")
        work += _PER_EVENT * len(move.units) + sum(strides) * (6 if move.way.by_air else 3)
    return work
