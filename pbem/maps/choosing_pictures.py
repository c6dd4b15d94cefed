"""Which pictures a mail gets.

One close-up, if it can hold everything. Otherwise close-ups of what matters most, and an overview.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from engine.briefing import DryRun, Reach
from engine.events import Event
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.view import View
from pbem.maps import hotspots
from pbem.maps.drawing import framing
from pbem.maps.drawing.framing import CLOSEST, Frame, gather
from pbem.maps.drawing.geometry import SCALES, WHOLE, Box, Scale
from pbem.maps.layers import plans
from pbem.maps.layers.reach import home, reached
from pbem.maps.routes import routes

Subject = Sequence[Hex]
"""Hexes that are shown together or not at all, the chief one first."""
_Chosen = list[tuple[Frame, Subject]]
"""Close-ups, each with what it is chiefly of."""

_MOST_CLOSE_UPS = 2
_ALONE, _PAIRED = range(7, framing.CLOSE_UP_ROWS + 1), range(5, 7)
"""The rows that a close-up may have."""
_BUDGETS = (166_000, 135_000, 100_000)
"""Bytes for the maps in a report's pictures, without their legends. The first is the usual."""
_TWO_CLOSE_UPS_FROM = 130_000
"""The least budget that allows two close-ups."""
_BYTES_A_PIXEL = dict(zip(SCALES, (0.115, 0.13, 0.145), strict=True))
"""A PNG's size at each scale, for a crowded position in wooded country."""
_NEAR = 8
"""An enemy within this many hexes of a unit comes before the others."""
_THREAT = 3
"""An enemy who ends a move within this many hexes of a unit or a city threatens it."""


@dataclass(frozen=True)
class CloseUp:
    """One close-up picture, and what its caption says."""

    frame: Frame
    place: str
    """The town nearest to its subject; failing that, a hex."""
    fights: tuple[int, ...]
    """The numbers of the fights that it shows."""
    threat: bool
    """Whether it shows where the enemy has just moved up."""
    apart: bool
    """Whether it lies outside the overview, and so needs a legend of its own."""


@dataclass(frozen=True)
class Coverage:
    """The pictures chosen for one mail."""

    close_ups: tuple[CloseUp, ...]
    main: Frame

    def left_out(self, view: View) -> int:
        """How many units on the map the main picture does not show."""
        return sum(not self.main.shows([unit.hex]) for unit in view.units if unit.hex)


def shrinking(view: View, events: Sequence[Event]) -> Iterator[Coverage]:
    """Ever smaller choices for a report, down to one picture as large as a close-up."""
    for budget in _BUDGETS:
        yield (last := of_report(view, events, budget))
    if last.close_ups:
        yield Coverage((), last.close_ups[0].frame)
    else:
        middle = last.main.scale.hex_near(last.main.window.middle)
        yield Coverage((), framing.frame_around(middle, view.scenario.area))


def of_report(view: View, events: Sequence[Event], budget: int = _BUDGETS[0]) -> Coverage:
    """Choose a report's pictures. The overview grows until it shows all, or spends `budget`."""
    area = view.scenario.area
    pressing, fights = _pressing(view), _fights(view, events)
    chief = [*pressing, *reversed(fights), *_setup(view)]
    news = _news(view, events)
    rest = [*news, *_forces(view)]
    far = [[hex_] for hex_ in hotspots.held_by(view, view.side.enemy)]
    ways = [route.hexes for route in reversed(routes(events))]
    everything = {hex_ for subject in (*chief, *rest, *far, *ways) for hex_ in subject}
    if not everything:
        return Coverage((), _middle(area))
    if framing.fits_close_up(everything):
        return Coverage((), framing.frame_close_up(everything, area, _ALONE[0]))
    threats = _threats(view, events)
    if chief or threats:
        chosen = _close_ups(view, pressing, fights)
        if threats and not any(frame.shows(threats[0][:1]) for frame, _ in chosen):
            first, second = (pressing, threats[:1]) if pressing else (threats, fights)
            chosen = _close_ups(view, first, second)
        chosen = chosen[: _MOST_CLOSE_UPS if budget >= _TWO_CLOSE_UPS_FROM else 1]
        chief = [*(subject for _, subject in chosen), *chief, *threats]
    else:
        front = _front(view)
        chosen = _close_ups(view, [], front)
        chief = [*_by_distance(news, front[0])[:1], *front] if front else news[:1]
    subjects = [*chief, *(_by_distance(rest, chief[0]) if chief else rest)]
    subjects += [*(_by_distance(far, subjects[0]) if subjects else far), *ways]
    allowance = budget - sum(_bytes(frame.scale, frame.window) for frame, _ in chosen)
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
    """Choose pictures that show every one of these hexes, however large the overview must be."""
    area = view.scenario.area
    if not hexes:
        return Coverage((), of_report(view, ()).main)
    main = framing.frame_all(hexes, area)
    subjects = [_with_neighbours(each, area) for each in chief if each]
    return _coverage(
        view, (), [] if main.scale == CLOSEST else _close_ups(view, [], subjects), main
    )


def _coverage(view: View, events: Sequence[Event], chosen: _Chosen, main: Frame) -> Coverage:
    untold = hotspots.chief_fires(hotspots.fights(events))
    threats = _threats(view, events)
    close_ups = []
    for frame, subject in chosen:
        told = [each.number for each in untold if frame.shows([each.fired.hex])]
        untold = [each for each in untold if each.number not in told]
        place, apart = _place(view, subject[0]), not main.shows(subject[:1])
        threat = any(frame.shows(each[:1]) for each in threats)
        close_ups.append(CloseUp(frame, place, tuple(told), threat, apart))
    return Coverage(tuple(close_ups), main)


def _close_ups(
    view: View, pressing: Sequence[Subject], others: Sequence[Subject], rows: range = _ALONE
) -> _Chosen:
    """Choose close-ups: first of what is pressing, then of where most others lie together."""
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
    """How many of the subjects one close-up would show, and then how near together they are."""
    fit = partial(framing.fits_close_up, rows=rows)
    taken = gather(subjects, fit)
    held = [each for each in subjects if fit(taken.union(each))]
    return len(held), -sum(distance(each[0], subjects[0][0]) for each in held)


def _close_up(view: View, subjects: Sequence[Subject], heights: range) -> Frame:
    """Frame a close-up of the subjects, and give any spare room to the nearest counters."""
    core = gather(subjects, partial(framing.fits_close_up, rows=heights[-1]))
    rows = max(heights[0], framing.rows_of(core))
    near = {unit.hex for unit in view.units if unit.hex and distance(unit.hex, subjects[0][0]) <= 3}
    stacks = ([hex_] for hex_ in _nearest(near, subjects[0][:1]))
    hexes = gather([core, *stacks], partial(framing.fits_close_up, rows=rows))
    return framing.frame_close_up(hexes, view.scenario.area, rows)


def _pressing(view: View) -> list[Subject]:
    """What the viewer's question, or the mission or strike in progress, is about."""
    area = view.scenario.area
    named = [*hotspots.asked_about(view), *hotspots.objective(view)]
    group = view.mission.units if view.mission else []
    acting = [unit.hex for unit in view.units if unit.id in group and unit.hex]
    concerned = hotspots.concerned(view)
    hexes = [
        *named,
        *_nearest(acting, named),
        *(sortie.hex for sortie in view.markers.sorties),
        *_nearest(concerned, named or concerned[:1]),
    ]
    return [*(_with_neighbours([hex_], area) for hex_ in hexes[:1]), *([hex_] for hex_ in hexes)]


def _fights(view: View, events: Sequence[Event]) -> list[Subject]:
    """Each target with the hexes round it, from which it was attacked."""
    chief = hotspots.chief_fires(hotspots.fights(events))
    return [_with_neighbours([each.fired.hex], view.scenario.area) for each in chief]


def _threats(view: View, events: Sequence[Event]) -> list[Subject]:
    """Each enemy that has just moved up, with what it threatens; the closest first.

    Those that stand at a fight belong to that.
    """
    enemy, area = view.side.enemy, view.scenario.area
    moved = {id_ for route in routes(events) if route.side is enemy for id_ in route.units}
    fought = {hex_ for fight in _fights(view, events) for hex_ in fight}
    ends = {unit.hex for unit in view.units if unit.hex and unit.id in moved} - fought
    cities, taken = view.scenario.board.city_hexes & area, view.markers.pact_cities
    prizes = {hex_ for hex_ in cities if (hex_ in taken) == (view.side is Side.PACT)}
    prizes.update(hotspots.held_by(view, view.side))
    return [
        [*_with_neighbours([hex_], area), *_nearest(near, [hex_])[:1]]
        for hex_ in _nearest(ends, prizes)
        if (near := within(hex_, _THREAT) & prizes)
    ]


def _front(view: View) -> list[Subject]:
    """The viewer's stack that is nearest to the enemy."""
    own = _nearest(hotspots.held_by(view, view.side), hotspots.enemy_approaches(view))
    return [_with_neighbours(own[:1], view.scenario.area)] if own else []


def _setup(view: View) -> list[Subject]:
    """The hexes that the viewer sets up in, with those towards the enemy first."""
    zones = {hex_ for zone in hotspots.setup_zones(view) for hex_ in zone.hexes}
    if mines := hotspots.mine_zone(view):
        zones |= mines.hexes
    hexes = zones.union(*hotspots.bridges_on_offer(view), *hotspots.sites_on_offer(view))
    if not hexes:
        return []
    threat = hotspots.enemy_approaches(view) or sorted(hexes)
    return [[hex_] for hex_ in _nearest(hexes, [threat[len(threat) // 2]])]


def _news(view: View, events: Sequence[Event]) -> list[Subject]:
    """Where moves ended, and other deeds were done: the latest first."""
    ends = (route.hexes[-1 if route.way.by_air else -2 :] for route in reversed(routes(events)))
    scenes = (sorted(hotspots.scene(event) & view.scenario.area) for event in reversed(events))
    return [*ends, *filter(None, scenes)]


def _forces(view: View) -> list[Subject]:
    """The viewer's units and the enemies near them, then his entry hexes and the nearest enemy."""
    own, enemy = hotspots.held_by(view, view.side), hotspots.held_by(view, view.side.enemy)
    near = [hex_ for hex_ in enemy if any(distance(hex_, mine) <= _NEAR for mine in own)]
    nearest = [] if near else _nearest(enemy, own)[: 1 if own else None]
    return [[hex_] for hex_ in (*own, *near, *hotspots.entry_hexes(view), *nearest)]


def _with_neighbours(hexes: Subject, area: frozenset[Hex]) -> list[Hex]:
    """These hexes, followed by their neighbours."""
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
