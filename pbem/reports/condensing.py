"""Shortens a report's events to one group for each attack or march, and sums up their results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from engine import events as ev
from engine.decisions import Activity, FireKind, Topic
from engine.events import Event
from engine.forces import Side
from engine.hexes import adjacent
from engine.orders import Moment
from engine.view import View
from pbem.maps.hotspots import begins_anew
from pbem.reports.event_groups import EventGroup
from pbem.reports.story import ASIDES, grouped

_MARCHES = (Activity.MARCH, Activity.RESERVE)
_ON_THE_WAY = (
    ev.Moved,
    ev.LeftBehind,
    ev.Paid,
    ev.Delayed,
    ev.MinesRemoved,
    ev.PositionChanged,
    *ASIDES,
)
_OF_AN_ATTACK = (
    ev.AttackOpened,
    ev.CombatJammed,
    ev.Declined,
    ev.GunsDeclared,
    ev.Launched,
    ev.Fired,
)


def abridged(events: Sequence[Event]) -> list[EventGroup]:
    """Group the events for a report, joining each attack and each run of marches."""
    story = [joined for scene in _scenes(grouped(events)) for joined in _as_one_attack(scene)]
    return list(_without_formalities(_in_columns(story)))


def rehearsed(events: Sequence[Event], view: View) -> list[EventGroup]:
    """Group a dry run's events. A move is broken only where it may draw fire."""
    enemies = [unit.hex for unit in view.units if unit.hex and unit.side is not view.side]
    story: list[EventGroup] = []
    for group in grouped(events):
        move = group.events[0]
        if (
            isinstance(move, ev.Moved)
            and group.resumed
            and "moved" in story[-1].kinds
            and not (move.start and any(adjacent(move.start, hex_) for hex_ in enemies))
        ):
            story[-1].events = _folded(story[-1].events + group.events)
        else:
            story.append(group)
    return story


def _scenes(story: list[EventGroup]) -> Iterator[list[EventGroup]]:
    """Split the story into stretches that each hold at most one attack."""
    scene: list[EventGroup] = []
    for group in story:
        other_fight = group.fight and any(p.fight not in (None, group.fight) for p in scene)
        if scene and (other_fight or any(map(begins_anew, group.events))):
            yield scene
            scene = []
        scene.append(group)
    yield scene


def _as_one_attack(scene: list[EventGroup]) -> list[EventGroup]:
    parts = [index for index, group in enumerate(scene) if _is_of_an_attack(group)]
    if not parts:
        return scene
    start, end = parts[0], parts[-1] + 1
    attack = scene[start:end]
    events: list[Event] = []
    for moving, run in groupby(_events_of(attack), lambda event: isinstance(event, _ON_THE_WAY)):
        stretch = list(run)
        events += _folded(stretch) if moving else stretch
    fight = next((group.fight for group in attack if group.fight), None)
    return [*scene[:start], EventGroup(events, fight, attack[0].resumed), *scene[end:]]


def _is_of_an_attack(group: EventGroup) -> bool:
    if "strike_opened" in group.kinds or (group.blow and group.blow.fire is FireKind.STRIKE):
        return False
    return any(
        event.activity not in _MARCHES
        if isinstance(event, ev.Moved | ev.Flew)
        else isinstance(event, (*_OF_AN_ATTACK, ev.LossesTaken, ev.Retreated, ev.Advanced))
        for event in group.events
    )


def _in_columns(story: list[EventGroup]) -> list[EventGroup]:
    """Join the marches that one side made in a row into one group, with what they cost."""
    marchers = [_marcher(group.events[0]) for group in story]
    for index, group in reversed(list(enumerate(story[:-1]))):
        subject = group.events[0]
        if isinstance(subject, ev.Paid | ev.Delayed | ev.LeftBehind) or subject in group.razed:
            marchers[index] = marchers[index + 1]
    joined: list[EventGroup] = []
    for side, pairs in groupby(zip(marchers, story, strict=True), lambda pair: pair[0]):
        run = [group for _, group in pairs]
        joined += [replace(run[0], events=_folded(_events_of(run)))] if side else run
    return joined


def _marcher(event: Event) -> Side | None:
    return event.side if isinstance(event, ev.Moved) and event.activity in _MARCHES else None


def _events_of(story: Iterable[EventGroup]) -> list[Event]:
    return [event for group in story for event in group.events]


def _folded(events: list[Event]) -> list[Event]:
    """Each unit's whole move, and then what happened on the way, kind by kind."""
    kinds = [event.kind for event in events]
    rest = [event for event in events if not isinstance(event, ev.Moved)]
    rest.sort(key=lambda event: (isinstance(event, ev.Paid), kinds.index(event.kind)))
    return [*_whole_moves(event for event in events if isinstance(event, ev.Moved)), *rest]


def _whole_moves(pieces: Iterable[ev.Moved]) -> list[ev.Moved]:
    """Join the pieces of each unit's move, and put together units that went the same way."""
    journeys: dict[str, ev.Moved] = {}
    for piece in pieces:
        for unit in piece.units:
            so_far = journeys.get(unit, replace(piece, path=()))
            journeys[unit] = replace(so_far, path=so_far.path + piece.path, quarters=piece.quarters)
    together: dict[ev.Moved, list[str]] = {}
    for unit, move in journeys.items():
        together.setdefault(replace(move, units=()), []).append(unit)
    return [replace(move, units=tuple(units)) for move, units in together.items()]


def _without_formalities(story: list[EventGroup]) -> Iterator[EventGroup]:
    """Drop repeated events, and the phases in which nothing was rolled or done."""
    spent: set[Side] = set()
    setting_up = False
    for group, following in pairwise([*story, None]):
        assert group is not None
        events = []
        for event in group.events:
            match event:
                case ev.TurnBegan():
                    spent.clear()
                case ev.Passed(forced=True):
                    if event.side in spent:
                        continue
                    spent.add(event.side)
                case ev.Unsealed(moment=Moment.SETUP):
                    if setting_up:
                        continue
                    setting_up = True
                case ev.InitiativeWon(roll=None) if group.heads and following and following.heads:
                    continue
            events.append(event)
        if events:
            yield replace(group, events=events)


def steps_lost(events: Iterable[Event], side: Side) -> int:
    """The steps that a side lost in fights."""
    taken = (event for event in events if isinstance(event, ev.LossesTaken) and event.side is side)
    return sum(loss.steps for event in taken for loss in event.losses)


def steps_lost_otherwise(events: Iterable[Event], side: Side) -> int:
    """The steps that a side lost to mines, gas and anti-aircraft fire."""

    def lost(event: Event) -> Iterator[int]:
        match event:
            case ev.MineAttack() if event.side is side:
                yield from (loss.steps for loss in event.losses)
            case ev.Gassed(loss=ev.Loss(steps=steps)) | ev.WrittenOff(steps=steps) if (
                event.side is side
            ):
                yield steps
            case ev.AntiAircraftFired(killed=True) if event.side is not side:
                yield 1

    return sum(steps for event in events for steps in lost(event))


def choices(events: Iterable[Event]) -> list[list[ev.AnsweredFor]]:
    """The choices made for the side, gathered by the standing order or default that made them.

    The default sends a helicopter only where the player's own strike named it.
    """
    gathered: dict[tuple[Topic, int | None], list[ev.AnsweredFor]] = {}
    for event in events:
        if isinstance(event, ev.AnsweredFor) and (event.topic, event.number) != (Topic.HELI, None):
            gathered.setdefault((event.topic, event.number), []).append(event)
    return [list(dict.fromkeys(run)) for run in gathered.values()]
