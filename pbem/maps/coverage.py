"""Which pictures a mail gets.

One close-up, if it can hold everything. Otherwise close-ups of what matters most, and an overview.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from engine.briefing import DryRun, Reach
from engine.events import Event
from engine.hexes import Hex, distance, within
from engine.view import View
from pbem.maps import framing, plans, situation
from pbem.maps.framing import CLOSEST, Frame, gather
from pbem.maps.geometry import SCALES, WHOLE, Box, Scale
from pbem.maps.reach import home, reached
from pbem.maps.routes import routes

Subject = Sequence[Hex]
"""Hexes that are shown together or not at all, the chief one first."""
_Chosen = list[tuple[Frame, Subject]]
"""Close-ups, each with what it is chiefly of."""

_MOST_CLOSE_UPS = 2
_ALONE, _PAIRED = range(7, framing.CLOSE_UP_ROWS + 1), range(5, 7)
"""The rows that a close-up may have."""
_REPORT_BYTES = 166_000
"""For the maps in a report's pictures. With their legends and its words, it is under 400 kB."""
_BYTES_A_PIXEL = dict(zip(SCALES, (0.115, 0.13, 0.145), strict=True))
"""Of a crowded position in wooded country."""
_NEAR = 8
"""An enemy within this many hexes of a unit belongs in its picture."""


@dataclass(frozen=True)
class CloseUp:
    frame: Frame
    place: str
    """The town nearest to its subject; failing that, a hex."""
    fights: tuple[int, ...]
    """The numbers of those that it shows."""
    apart: bool
    """It lies outside the overview, and so needs a legend of its own."""


@dataclass(frozen=True)
class Coverage:
    close_ups: tuple[CloseUp, ...]
    main: Frame


def of_report(view: View, events: Sequence[Event]) -> Coverage:
    """The overview grows outwards from the close-ups for as long as the mail stays small."""
    area = view.scenario.area
    pressing, fights = _pressing(view), _fights(view, events)
    chief = [*pressing, *reversed(fights), *_setup(view)]
    news = _news(view, events)
    rest = [*news, *_forces(view)]
    ways = [route.hexes for route in reversed(routes(events))]
    everything = {hex_ for subject in (*chief, *rest, *ways) for hex_ in subject}
    if not everything:
        return Coverage((), _middle(area))
    if framing.fits_close_up(everything):
        return Coverage((), framing.frame_close_up(everything, area, _ALONE[0]))
    if chief:
        chosen = _close_ups(view, pressing, fights)
        chief = [*(subject for _, subject in chosen), *chief]
    else:
        front = _front(view)
        chosen = _close_ups(view, [], front)
        chief = [*_by_distance(news, front[0])[:1], *front] if front else news[:1]
    subjects = [*chief, *(_by_distance(rest, chief[0]) if chief else rest), *ways]
    allowance = _REPORT_BYTES - sum(_bytes(frame.scale, frame.window) for frame, _ in chosen)
    allowance = max(allowance, _bytes(WHOLE, framing.outline(subjects[0])))
    shown = gather(subjects, lambda hexes: _bytes(WHOLE, framing.outline(hexes)) <= allowance)
    main = framing.frame_all(shown, area)
    if (chosen and main.scale == CLOSEST) or _bytes(main.scale, main.window) > allowance:
        main = framing.frame_overview(shown, area)
    return _coverage(view, events, chosen, main)


def of_reach(reach: Reach) -> Coverage:
    return _of_all(reach.view, reached(reach), [home(reach)])


def of_plan(dry_run: DryRun) -> Coverage:
    events = dry_run.events
    aims = [hexes for _, hexes in plans.objectives(events)]
    ends = [route.hexes[-1:] for route in routes(events)]
    return _of_all(dry_run.view, plans.planned_hexes(events), aims or ends)


def _of_all(view: View, hexes: set[Hex], chief: Iterable[Subject]) -> Coverage:
    """Every one of these hexes, however large the overview must be."""
    area = view.scenario.area
    if not hexes:
        return Coverage((), of_report(view, ()).main)
    main = framing.frame_all(hexes, area)
    subjects = [_with_neighbours(each, area) for each in chief if each]
    return _coverage(
        view, (), [] if main.scale == CLOSEST else _close_ups(view, [], subjects), main
    )


def _coverage(view: View, events: Sequence[Event], chosen: _Chosen, main: Frame) -> Coverage:
    untold = situation.chief_fires(situation.fights(events))
    close_ups = []
    for frame, subject in chosen:
        told = [each.number for each in untold if frame.shows([each.fired.hex])]
        untold = [each for each in untold if each.number not in told]
        place, apart = _place(view, subject[0]), not main.shows(subject[:1])
        close_ups.append(CloseUp(frame, place, tuple(told), apart))
    return Coverage(tuple(close_ups), main)


def _close_ups(
    view: View, pressing: Sequence[Subject], others: Sequence[Subject], rows: range = _ALONE
) -> _Chosen:
    """What presses comes first. Then, in their order, wherever most of the others lie together."""
    chosen = [(_close_up(view, [*pressing, *others], rows), pressing[0])] if pressing else []
    while left := [each for each in others if not any(one.shows(each[:1]) for one, _ in chosen)]:
        if chosen and rows is _ALONE:
            return _close_ups(view, pressing, others, _PAIRED)
        groups = (_by_distance(left, seed) for seed in reversed(left))
        group = max(groups, key=partial(_worth, rows=rows[-1]))
        chosen.append((_close_up(view, group, rows), group[0]))
        if len(chosen) == _MOST_CLOSE_UPS:
            break
    if not pressing:
        chosen.sort(key=lambda each: [not each[0].shows(other[:1]) for other in others])
    return chosen


def _worth(subjects: Sequence[Subject], rows: int) -> tuple[int, int]:
    """How many of these one close-up would show; and then, how near together they are."""
    fit = partial(framing.fits_close_up, rows=rows)
    taken = gather(subjects, fit)
    held = [each for each in subjects if fit(taken.union(each))]
    return len(held), -sum(distance(each[0], subjects[0][0]) for each in held)


def _close_up(view: View, subjects: Sequence[Subject], heights: range) -> Frame:
    """The room that these leave over goes to the nearest counters."""
    core = gather(subjects, partial(framing.fits_close_up, rows=heights[-1]))
    rows = max(heights[0], framing.rows_of(core))
    near = {unit.hex for unit in view.units if unit.hex and distance(unit.hex, subjects[0][0]) <= 3}
    stacks = ([hex_] for hex_ in _nearest(near, subjects[0][:1]))
    hexes = gather([core, *stacks], partial(framing.fits_close_up, rows=rows))
    return framing.frame_close_up(hexes, view.scenario.area, rows)


def _pressing(view: View) -> list[Subject]:
    """What the viewer's question, or the mission or strike in progress, is about."""
    area = view.scenario.area
    named = [*situation.asked_about(view), *situation.objective(view)]
    group = view.mission.units if view.mission else []
    acting = [unit.hex for unit in view.units if unit.id in group and unit.hex]
    concerned = situation.concerned(view)
    hexes = [
        *named,
        *_nearest(acting, named),
        *(sortie.hex for sortie in view.markers.sorties),
        *_nearest(concerned, named or concerned[:1]),
    ]
    return [*(_with_neighbours([hex_], area) for hex_ in hexes[:1]), *([hex_] for hex_ in hexes)]


def _fights(view: View, events: Sequence[Event]) -> list[Subject]:
    """Each target with the hexes round it, from which it was attacked."""
    chief = situation.chief_fires(situation.fights(events))
    return [_with_neighbours([each.fired.hex], view.scenario.area) for each in chief]


def _front(view: View) -> list[Subject]:
    """The viewer's stack that is nearest to the enemy."""
    own = _nearest(situation.held_by(view, view.side), situation.enemy_approaches(view))
    return [_with_neighbours(own[:1], view.scenario.area)] if own else []


def _setup(view: View) -> list[Subject]:
    """Of a zone or a river too long for one picture, the part towards the enemy."""
    zones = {hex_ for zone in situation.setup_zones(view) for hex_ in zone.hexes}
    if mines := situation.mine_zone(view):
        zones |= mines.hexes
    hexes = zones.union(*situation.bridges_on_offer(view), *situation.sites_on_offer(view))
    if not hexes:
        return []
    threat = situation.enemy_approaches(view) or sorted(hexes)
    return [[hex_] for hex_ in _nearest(hexes, [threat[len(threat) // 2]])]


def _news(view: View, events: Sequence[Event]) -> list[Subject]:
    """Where moves ended, and other deeds were done: the latest first."""
    ends = (route.hexes[-1 if route.way.by_air else -2 :] for route in reversed(routes(events)))
    scenes = (sorted(situation.scene(event) & view.scenario.area) for event in reversed(events))
    return [*ends, *filter(None, scenes)]


def _forces(view: View) -> list[Subject]:
    """The viewer's units and the enemies near them, then his entry hexes and the nearest enemy."""
    own, enemy = situation.held_by(view, view.side), situation.held_by(view, view.side.enemy)
    near = [hex_ for hex_ in enemy if any(distance(hex_, mine) <= _NEAR for mine in own)]
    nearest = [] if near else _nearest(enemy, own)[: 1 if own else None]
    return [[hex_] for hex_ in (*own, *near, *situation.entry_hexes(view), *nearest)]


def _with_neighbours(hexes: Subject, area: frozenset[Hex]) -> list[Hex]:
    """These first."""
    around = {other for hex_ in hexes for other in within(hex_, 1) & area}
    return [*hexes, *sorted(around.difference(hexes))]


def _nearest(hexes: Iterable[Hex], to: Collection[Hex]) -> list[Hex]:
    return sorted(
        hexes, key=lambda hex_: (min((distance(hex_, other) for other in to), default=0), hex_)
    )


def _by_distance(subjects: Sequence[Subject], to: Subject) -> list[Subject]:
    return sorted(subjects, key=lambda each: distance(each[0], to[0]))


def _place(view: View, hex_: Hex) -> str:
    places = view.scenario.board.place_at
    near = _nearest(within(hex_, 2) & places.keys(), [hex_])
    return places[near[0]] if near else f"{hex_}"


def _middle(area: frozenset[Hex]) -> Frame:
    middle = WHOLE.hex_near(WHOLE.extent(area).middle)
    return framing.frame_all(within(middle, 6), area)


def _bytes(scale: Scale, window: Box) -> float:
    return _BYTES_A_PIXEL[scale] * window.width * window.height
