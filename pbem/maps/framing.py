"""Choosing what a close-up shows, and at what scale."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.events import Event, Fired
from engine.hexes import Hex, distance
from engine.view import View
from pbem.maps import situation
from pbem.maps.geometry import SCALES, WHOLE, Box, Scale, pixel
from pbem.maps.routes import routes

CLOSEST, CLOSE, WIDE, _ = SCALES
WIDTH = 940
"""The least width of a close-up: seven hexes at the largest scale."""
HEIGHT = 760
"""Likewise its least height."""
_MOST_HEIGHT = 1180
_MOST_PIXELS = 1_200_000
"""At the smallest scale, which may be of any shape; this keeps the file under 250 kB."""
_NEAR = 8
"""An enemy within this many hexes of a unit belongs in its picture."""
_BEHIND = 5
"""And likewise the viewer's units this near a fight."""


@dataclass(frozen=True)
class Frame:
    scale: Scale
    window: Box


@dataclass(frozen=True)
class _Subject:
    hexes: Collection[Hex]
    worth: Scale = WHOLE
    """The smallest scale that it is worth going down to, to get these hexes in."""


def whole_frame(area: frozenset[Hex]) -> Frame:
    return Frame(WHOLE, WHOLE.extent(area))


def frame_around(hex_: Hex, area: frozenset[Hex]) -> Frame:
    return _frame(CLOSEST, Box.around([CLOSEST.centre(hex_)], WIDTH / 2), area)


def frame_all(hexes: Collection[Hex], area: frozenset[Hex]) -> Frame:
    """The closest view of all these hexes, however large the picture must be."""
    scale = next((scale for scale in SCALES if _fits(scale, scale.extent(hexes))), WHOLE)
    return _frame(scale, scale.extent(hexes), area)


def frame_action(view: View, events: Sequence[Event]) -> Frame:
    """Take in one subject after another, the most pressing first, while the picture stays small."""
    area = view.scenario.area
    scale = CLOSEST
    taken: set[Hex] = set()
    for subject in _subjects(view, events):
        if not subject.hexes:
            continue
        hexes = taken.union(subject.hexes)
        least = min(scale.size, subject.worth.size) if taken else WHOLE.size
        allowed = (each for each in SCALES if least <= each.size <= scale.size)
        if fitting := next((each for each in allowed if _fits(each, each.extent(hexes))), None):
            scale, taken = fitting, _outermost(hexes)
    if not taken:
        return _frame(WHOLE, Box.around([WHOLE.extent(area).middle]), area)
    return _frame(scale, scale.extent(taken), area)


def _outermost(hexes: set[Hex]) -> set[Hex]:
    """The four that their extent depends on."""
    west_to_east = sorted(hexes, key=lambda hex_: WHOLE.centre(hex_).real)
    return {min(hexes), max(hexes), west_to_east[0], west_to_east[-1]}


def _subjects(view: View, events: Sequence[Event]) -> Iterator[_Subject]:
    """While a question is about one hex, older news may not shrink that hex out of legibility."""
    pressing = [*situation.asked_about(view), *situation.objective(view)]
    yield from (_Subject([hex_]) for hex_ in pressing)
    yield from (_Subject([hex_], WIDE) for hex_ in _nearest(_mission_hexes(view), pressing))
    yield from (_Subject([sortie.hex], WIDE) for sortie in view.markers.sorties)
    concerned = situation.concerned(view)
    worth = CLOSE if pressing else WHOLE
    yield from (_Subject([hex_], worth) for hex_ in _nearest(concerned, pressing or concerned[:1]))
    if pressing:
        yield from (_Subject(subject.hexes, CLOSE) for subject in _news(view, events))
        return
    setting_up = _setup(view)
    yield from setting_up
    news = _news(view, events)
    yield from news
    yield from _forces(view, setting_up + news, CLOSE if situation.fights(events) else WIDE)


def _mission_hexes(view: View) -> list[Hex]:
    group = view.mission.units if view.mission else []
    return [unit.hex for unit in view.units if unit.id in group and unit.hex is not None]


def _setup(view: View) -> list[_Subject]:
    """Of a zone or a river too long for one picture, the part towards the enemy."""
    zones = {hex_ for zone in situation.setup_zones(view) for hex_ in zone.hexes}
    if mines := situation.mine_zone(view):
        zones |= mines.hexes
    hexes = zones.union(*situation.bridges_on_offer(view))
    if not hexes:
        return []
    threat = situation.enemy_approaches(view) or sorted(hexes)
    return [_Subject([hex_]) for hex_ in _nearest(hexes, [threat[len(threat) // 2]])]


def _news(view: View, events: Sequence[Event]) -> list[_Subject]:
    """Fights and own units near, where moves ended, other deeds, the ways taken: latest first."""
    fires = [fight.fired for fight in reversed(situation.fights(events))]
    moves = routes(events)[::-1]
    own = situation.held_by(view, view.side)
    behind = [hex_ for hex_ in own if any(distance(hex_, each.hex) <= _BEHIND for each in fires)]
    return [
        *(_Subject(_front_line(fired)) for fired in fires),
        *(_Subject([hex_], CLOSE) for hex_ in behind),
        *(_Subject(route.hexes[-1 if route.way.by_air else -2 :]) for route in moves),
        *(_Subject(situation.scene(event) & view.scenario.area) for event in reversed(events)),
        *(_Subject(route.hexes, CLOSE if fires else WIDE) for route in moves),
    ]


def _front_line(fired: Fired) -> set[Hex]:
    return {fired.hex, *(shot.hex for shot in fired.shots if not shot.indirect)}


def _forces(view: View, earlier: Sequence[_Subject], worth: Scale) -> Iterator[_Subject]:
    """The viewer's units and the enemies near them; with none on the map, his entry hexes."""
    own = situation.held_by(view, view.side)
    enemy = situation.held_by(view, view.side.enemy)
    worth = worth if earlier else WHOLE
    focus = sorted(earlier[0].hexes) if earlier else enemy
    own = _nearest(own, focus)
    yield from (_Subject([hex_], worth) for hex_ in _nearest(own, own[:1]))
    near = [hex_ for hex_ in enemy if any(distance(hex_, mine) <= _NEAR for mine in own)]
    yield from (_Subject([hex_], worth) for hex_ in _nearest(near, own))
    yield from (_Subject([hex_], worth) for hex_ in situation.entry_hexes(view))
    yield from (_Subject([hex_], worth) for hex_ in _nearest(enemy, own)[: 1 if own else None])


def _nearest(hexes: Iterable[Hex], to: Collection[Hex]) -> list[Hex]:
    return sorted(
        hexes, key=lambda hex_: (min((distance(hex_, other) for other in to), default=0), hex_)
    )


def _fits(scale: Scale, box: Box) -> bool:
    if scale == WHOLE:
        return max(box.width, WIDTH) * max(box.height, HEIGHT) <= _MOST_PIXELS
    return box.width <= WIDTH and box.height <= _MOST_HEIGHT


def _frame(scale: Scale, box: Box, area: frozenset[Hex]) -> Frame:
    """Grow the box to the least size, and slide it off any bare paper beyond the map."""
    whole = scale.extent(area)
    width, height = max(box.width, WIDTH), max(box.height, HEIGHT)
    x, y = pixel(box.middle)
    left = _slide(x - width // 2, width, whole.left, whole.right)
    top = _slide(y - height // 2, height, whole.top, whole.bottom)
    return Frame(scale, Box(left, top, left + width, top + height))


def _slide(start: int, length: int, low: int, high: int) -> int:
    if length >= high - low:
        return (low + high - length) // 2
    return min(max(start, low), high - length)
