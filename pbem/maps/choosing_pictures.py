"""Which pictures a mail gets.

Close-ups show what matters most, with every counter and hex number. An overview of the whole play
area follows when the reader has moves to plan, or when they leave out something that he asked for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from engine.briefing import Cover, DryRun, Reach, Threats
from engine.decisions import Activity
from engine.events import Event
from engine.hexes import Hex, within
from engine.view import View
from pbem.maps import hotspots, subjects
from pbem.maps.drawing import framing
from pbem.maps.drawing.framing import ROWS, Frame
from pbem.maps.drawing.geometry import CLOSE, WIDE, WIDTH
from pbem.maps.layers import plans
from pbem.maps.layers.reach import home, reached
from pbem.maps.routes import routes
from pbem.maps.subjects import NEEDED, Subject

MOST_CLOSE_UPS = 3
_BYTES_A_ROW = 0.155 * WIDTH
"""What each row of pixels adds to a PNG, with its share of the legend."""
_ROOMY = 11
"""The least rows of a wide close-up, if the budget has enough left for another as well."""
_Chosen = tuple[Frame, Hex]
"""A close-up, with the hex that it is chiefly of."""


@dataclass(frozen=True)
class CloseUp:
    """One close-up picture, and what its caption says."""

    frame: Frame
    place: str
    """A city in it, or the town nearest to its subject; failing that, a hex."""
    fights: tuple[int, ...] = ()
    """The numbers of the fights that it shows."""
    threat: bool = False
    """Whether it shows where the enemy has just moved up."""


@dataclass(frozen=True)
class Coverage:
    """The pictures chosen for one mail."""

    close_ups: tuple[CloseUp, ...]
    """The pictures before the last, the most important first."""
    last: CloseUp | Frame
    """The last picture: a close-up, or the overview."""

    @property
    def overview(self) -> bool:
        return isinstance(self.last, Frame)

    @property
    def frames(self) -> list[Frame]:
        last = self.last if isinstance(self.last, Frame) else self.last.frame
        return [*(each.frame for each in self.close_ups), last]

    def left_out(self, view: View) -> int:
        """How many units on the map are in none of the pictures."""
        frames, hexes = self.frames, (unit.hex for unit in view.units if unit.hex)
        return sum(not any(frame.shows([hex_]) for frame in frames) for hex_ in hexes)


class Room(IntEnum):
    """How much room a mail has for its pictures, in bytes."""

    ONE_PICTURE = 72_000
    ROUTINE = 230_000
    AMPLE = 400_000


def shrinking(view: View, events: Sequence[Event], room: Room) -> Iterator[Coverage]:
    """Ever fewer pictures for a report, down to one."""
    yield (chosen := of_report(view, events, room))
    for count in reversed(range(1, len(chosen.close_ups))):
        yield Coverage(chosen.close_ups[:count], chosen.last)
    if chosen.close_ups:
        yield Coverage((), chosen.close_ups[0])


def of_report(view: View, events: Sequence[Event], room: Room = Room.AMPLE) -> Coverage:
    """Choose a report's pictures: its question, its news, and the units that can act.

    The question comes first, and then the fights in the order of the story.
    """
    brief = room is Room.ONE_PICTURE
    moving = not brief and subjects.is_moving(view)
    wanted = [*subjects.news(view, events), *subjects.approaches(view, events)]
    if moving or not wanted:
        wanted += [*subjects.setup(view), *subjects.forces(view)]
    chosen = []
    if pressing := subjects.pressing(view):
        chosen.append(_close_up_of_question(view, pressing, wanted))
    most = 1 if brief else MOST_CLOSE_UPS if moving else 2
    budget: float = room
    if moving:
        budget -= _BYTES_A_ROW * framing.overview_frame(view.scenario.area).window.height
    fought = [each.fired.hex for each in hotspots.chief_fires(hotspots.fights(events))]
    others = _close_ups(view, wanted, most, chosen, budget)[len(chosen) :]
    chosen += sorted(others, key=lambda each: [not each[0].shows([hex_]) for hex_ in fought])
    return _coverage(view, events, chosen, overview=moving)


def of_bulletin(view: View, events: Sequence[Event]) -> Coverage:
    """Choose an observer's pictures: the chief news, and the overview."""
    chosen = _close_ups(view, list(subjects.news(view, events)), 2)
    return _coverage(view, events, chosen, overview=True)


def of_area(view: View) -> Coverage:
    return _coverage(view, (), [], overview=True)


def of_hex(view: View, hex_: Hex) -> Coverage:
    return Coverage((), CloseUp(framing.frame_around(hex_, view.scenario.area), f"{hex_}"))


def of_reach(reach: Reach) -> Coverage:
    attacks = set(reach.hexes.get(Activity.HASTY, ()))
    wanted = [Subject([hex_], NEEDED * (1 + (hex_ in attacks))) for hex_ in sorted(reached(reach))]
    wanted += [subjects.surrounded(reach.view, hex_, 100 * NEEDED) for hex_ in home(reach)]
    return _of_all(reach.view, wanted)


def of_plan(dry_run: DryRun) -> Coverage:
    view, events = dry_run.view, dry_run.events
    aims = [hexes[0] for _, hexes in plans.objectives(events)]
    ends = [route.hexes[-1] for route in routes(events)]
    wanted = [
        *(subjects.surrounded(view, hex_, 8 * NEEDED) for hex_ in aims),
        *(Subject([hex_], 2 * NEEDED) for hex_ in ends),
        *(subjects.surrounded(view, hex_, 2) for hex_ in ends),
        *(Subject([hex_], NEEDED) for event in events for hex_ in sorted(hotspots.scene(event))),
        *(Subject([hex_], 1) for hex_ in sorted(plans.planned_hexes(events))),
    ]
    return _of_all(view, wanted)


def of_threats(view: View, threats: Threats) -> Coverage:
    wanted = [subjects.surrounded(view, each.hex, 2 * NEEDED) for each in threats.targets]
    sources = {one.hex for each in threats.targets for one in each.attackers if one.hex}
    wanted += [Subject([hex_], 2) for hex_ in sorted(sources)]
    return _coverage(view, (), _close_ups(view, wanted, 2), overview=True)


def of_cover(view: View, cover: Cover) -> Coverage:
    enemy = set(hotspots.held_by(view, view.side.enemy))
    front = [h for h in hotspots.held_by(view, view.side) if not enemy.isdisjoint(within(h, 4))]
    wanted = [subjects.surrounded(view, hex_, NEEDED) for hex_ in front]
    wanted += [Subject([gun.hex], 2) for gun in cover.guns]
    return _coverage(view, (), _close_ups(view, wanted, 2), overview=True)


def _of_all(view: View, wanted: Sequence[Subject]) -> Coverage:
    """Choose pictures that show every subject, with the overview if close-ups cannot."""
    if not wanted:
        return of_report(view, (), Room.ONE_PICTURE)
    wanted = [each for each in wanted if each.hexes[0] in view.scenario.area]
    chosen = _close_ups(view, wanted, MOST_CLOSE_UPS)
    return _coverage(view, (), chosen, overview=bool(_unshown(wanted, chosen)))


def _close_up_of_question(view: View, hexes: Sequence[Hex], others: Sequence[Subject]) -> _Chosen:
    """A close-up of the first hex, with as many of the rest as fit.

    Any choice that is left goes to the ground and own units near it, and then to the `others`.
    """
    wanted = [subjects.surrounded(view, hexes[0], 10**8), *(Subject([h], 10**4) for h in hexes)]
    helpers = within(hexes[0], 3).intersection(hotspots.held_by(view, view.side))
    wanted += [
        subjects.surrounded(view, hexes[0], 200, 2),
        *(Subject([h], 50) for h in sorted(helpers)),
    ]
    wanted += [*others, *subjects.counters(view)]
    core = [*wanted[0].hexes, *hexes]
    scale = WIDE if framing.fits(core, WIDE) and not framing.fits(core, CLOSE) else CLOSE
    shown = [h for i in framing.most_shown(wanted, scale, ROWS[scale][-1]) for h in wanted[i].hexes]
    return framing.frame_close_up(shown, view.scenario.area, scale), hexes[0]


def _close_ups(
    view: View,
    wanted: Sequence[Subject],
    most: int,
    first: Sequence[_Chosen] = (),
    budget: float = Room.AMPLE,
) -> list[_Chosen]:
    """Add close-ups, each where it shows the most, while anything that is needed is left out."""
    chosen, area, stacks = list(first), view.scenario.area, subjects.counters(view)
    while len(chosen) < most and (left := _unshown(wanted, chosen)):
        needed = [each for each in left if each.worth >= NEEDED]
        height = budget / _BYTES_A_ROW - sum(frame.window.height for frame, _ in chosen)
        spare = int(height / WIDE.pitch - 0.5)
        rows = min(spare, ROWS[WIDE][-1])
        if chosen and not (needed and rows in ROWS[WIDE]):
            break
        near = frozenset().union(*(within(each.hexes[0], 2) for each in needed or left))
        left += [Subject(hexes, 0.1) for hexes, _ in stacks if hexes[0] in near]
        if needed:  # then the rest only settle where the picture's edges fall
            left = [each if each.worth >= NEEDED else _slight(each) for each in left]
        held = [left[index] for index in framing.most_shown(left, WIDE, max(rows, ROWS[WIDE][0]))]
        hexes = [hex_ for each in held for hex_ in each.hexes]
        scale = (
            CLOSE
            if framing.fits(hexes, CLOSE) and not (chosen and spare < ROWS[WIDE][-1])
            else WIDE
        )
        chief = max(held, key=lambda each: each.worth).hexes[0]
        least = _ROOMY if scale == WIDE and spare >= _ROOMY + ROWS[WIDE][-1] else 0
        chosen.append((framing.frame_close_up(hexes, area, scale, least), chief))
    return chosen


def _slight(subject: Subject) -> Subject:
    return subject._replace(worth=subject.worth / 10)


def _unshown(wanted: Sequence[Subject], chosen: Sequence[_Chosen]) -> list[Subject]:
    return [each for each in wanted if not any(frame.shows(each.hexes[:1]) for frame, _ in chosen)]


def _coverage(
    view: View, events: Sequence[Event], chosen: Sequence[_Chosen], *, overview: bool
) -> Coverage:
    untold = hotspots.chief_fires(hotspots.fights(events))
    approaches = subjects.approaches(view, events) if view.side else []
    close_ups = []
    for frame, chief in chosen:
        told = [each.number for each in untold if frame.shows([each.fired.hex])]
        untold = [each for each in untold if each.number not in told]
        threat = any(frame.shows(each.hexes[:1]) for each in approaches)
        cities = [hex_ for hex_ in view.scenario.board.city_hexes if frame.shows([hex_])]
        named = chief if len(told) in (1, 2) or not cities else subjects.nearest(cities, [chief])[0]
        close_ups.append(CloseUp(frame, _place(view, named), tuple(told), threat))
    if overview or not close_ups:
        return Coverage(tuple(close_ups), framing.overview_frame(view.scenario.area))
    return Coverage(tuple(close_ups[:-1]), close_ups[-1])


def _place(view: View, hex_: Hex) -> str:
    places = view.scenario.board.place_at
    near = subjects.nearest(within(hex_, 3) & places.keys(), [hex_])
    return places[near[0]] if near else f"{hex_}"
