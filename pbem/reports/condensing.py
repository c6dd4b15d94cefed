"""Shortens a story: an attack is one passage, and so is a column's march."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from engine import events as ev
from engine.decisions import Activity, FireKind
from engine.events import Event
from engine.forces import Side
from engine.hexes import adjacent
from engine.orders import Moment
from engine.view import View
from pbem.maps.hotspots import begins_anew
from pbem.reports.event_groups import EventGroup
from pbem.reports.story import ASIDES, passages

_MARCHES = (Activity.MARCH, Activity.RESERVE)
_ON_THE_WAY = (ev.Moved, ev.Paid, ev.Delayed, ev.MinesRemoved, ev.PositionChanged, *ASIDES)
_OF_AN_ATTACK = (
    ev.AttackOpened,
    ev.CombatJammed,
    ev.Declined,
    ev.GunsDeclared,
    ev.Launched,
    ev.Fired,
)


def abridged(events: Sequence[Event]) -> list[EventGroup]:
    story = [joined for scene in _scenes(passages(events)) for joined in _as_one_attack(scene)]
    return list(_without_formalities(_in_columns(story)))


def rehearsed(events: Sequence[Event], view: View) -> list[EventGroup]:
    """A dry run's story, in which a move is broken only where it may draw fire."""
    enemies = [unit.hex for unit in view.units if unit.hex and unit.side is not view.side]
    story: list[EventGroup] = []
    for passage in passages(events):
        move = passage.events[0]
        if (
            isinstance(move, ev.Moved)
            and passage.resumed
            and "moved" in story[-1].kinds
            and not (move.start and any(adjacent(move.start, hex_) for hex_ in enemies))
        ):
            story[-1].events = _folded(story[-1].events + passage.events)
        else:
            story.append(passage)
    return story


def _scenes(story: list[EventGroup]) -> Iterator[list[EventGroup]]:
    """Stretches that hold no more than one attack."""
    scene: list[EventGroup] = []
    for passage in story:
        other_fight = passage.fight and any(p.fight not in (None, passage.fight) for p in scene)
        if scene and (other_fight or any(map(begins_anew, passage.events))):
            yield scene
            scene = []
        scene.append(passage)
    yield scene


def _as_one_attack(scene: list[EventGroup]) -> list[EventGroup]:
    parts = [index for index, passage in enumerate(scene) if _is_of_an_attack(passage)]
    if not parts:
        return scene
    start, end = parts[0], parts[-1] + 1
    attack = scene[start:end]
    events: list[Event] = []
    for moving, run in groupby(_events_of(attack), lambda event: isinstance(event, _ON_THE_WAY)):
        stretch = list(run)
        events += _folded(stretch) if moving else stretch
    fight = next((passage.fight for passage in attack if passage.fight), None)
    return [*scene[:start], EventGroup(events, fight, attack[0].resumed), *scene[end:]]


def _is_of_an_attack(passage: EventGroup) -> bool:
    if "strike_opened" in passage.kinds or (passage.blow and passage.blow.fire is FireKind.STRIKE):
        return False
    return any(
        event.activity not in _MARCHES
        if isinstance(event, ev.Moved | ev.Flew)
        else isinstance(event, (*_OF_AN_ATTACK, ev.LossesTaken, ev.Retreated, ev.Advanced))
        for event in passage.events
    )


def _in_columns(story: list[EventGroup]) -> list[EventGroup]:
    """The marches that one side made in a row are one passage, with what they cost."""
    marchers = [_marcher(passage.events[0]) for passage in story]
    for index, passage in reversed(list(enumerate(story[:-1]))):
        subject = passage.events[0]
        if isinstance(subject, ev.Paid | ev.Delayed) or subject in passage.razed:
            marchers[index] = marchers[index + 1]
    joined: list[EventGroup] = []
    for side, pairs in groupby(zip(marchers, story, strict=True), lambda pair: pair[0]):
        run = [passage for _, passage in pairs]
        joined += [replace(run[0], events=_folded(_events_of(run)))] if side else run
    return joined


def _marcher(event: Event) -> Side | None:
    return event.side if isinstance(event, ev.Moved) and event.activity in _MARCHES else None


def _events_of(story: Iterable[EventGroup]) -> list[Event]:
    return [event for passage in story for event in passage.events]


def _folded(events: list[Event]) -> list[Event]:
    """Each unit's whole move, and then what happened on the way, kind by kind."""
    kinds = [event.kind for event in events]
    rest = [event for event in events if not isinstance(event, ev.Moved)]
    rest.sort(key=lambda event: (isinstance(event, ev.Paid), kinds.index(event.kind)))
    return [*_whole_moves(event for event in events if isinstance(event, ev.Moved)), *rest]


def _whole_moves(pieces: Iterable[ev.Moved]) -> list[ev.Moved]:
    """Units that went the same way are together."""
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
    """Less what would only be said again, and the phases with neither a roll nor a deed."""
    spent: set[Side] = set()
    setting_up = False
    for passage, following in pairwise([*story, None]):
        assert passage is not None
        events = []
        for event in passage.events:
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
                case ev.InitiativeWon(roll=None) if passage.heads and following and following.heads:
                    continue
            events.append(event)
        if events:
            yield replace(passage, events=events)
