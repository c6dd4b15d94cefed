"""Sorts a side's events into the groups that its report tells one by one."""

from collections.abc import Sequence
from dataclasses import replace

from engine import events as ev
from engine.decisions import FireKind, Topic
from engine.events import Event
from pbem.maps.hotspots import fights
from pbem.reports.event_groups import EventGroup, heads, suffered

_TOLD_APART = (ev.AnsweredFor, ev.Lapsed, ev.LastingHalted, ev.Stopped)
_OUTCOMES = (ev.LossesTaken, ev.Retreated, ev.Advanced, ev.Disrupted)
ASIDES = (
    ev.Sighted,
    ev.DummyRemoved,
    ev.CityTaken,
    ev.ChargesLifted,
    ev.Restacked,
    ev.TurnedBack,
    ev.WrittenOff,
    ev.InterdictionLifted,
    ev.HeldUp,
    ev.Gassed,
    ev.Contaminated,
    ev.MineAttack,
)
_LISTED = (
    ev.Placed,
    ev.ReinforcementsDue,
    ev.BridgeAttacked,
    ev.BridgeBuilt,
    ev.PositionChanged,
    ev.ShatterChanged,
    ev.Reorganised,
    ev.Regrouped,
    ev.ObstaclesChanged,
    ev.Decontaminated,
)


def grouped(events: Sequence[Event]) -> list[EventGroup]:
    """Group the events, leaving out stopped and lapsed lines and choices made for the side."""
    story: list[EventGroup] = []
    numbers = (fight.number for fight in fights(events))
    last_move: ev.Moved | None = None
    for event in events:
        if isinstance(event, _TOLD_APART):
            continue
        if story and (joint := _as_one_move(story[-1].events[0], event)):
            story[-1].events[0] = joint
        elif story and _belongs(event, story[-1].events):
            story[-1].events.append(event)
        else:
            story.append(EventGroup([event], resumed=_resumes(event, last_move)))
        if isinstance(event, ev.Fired):
            story[-1].fight = next(numbers)
        elif isinstance(event, ev.Moved):
            last_move = event
        elif heads(event) or isinstance(event, ev.AttackOpened):
            last_move = None
    return story


def _as_one_move(first: Event, second: Event) -> ev.Moved | None:
    """Join the moves of units that took the same route, one after the other."""
    if isinstance(first, ev.Moved) and isinstance(second, ev.Moved):
        same_way = replace(second, units=first.units) == first
        if same_way and set(first.units).isdisjoint(second.units):
            return replace(first, units=first.units + second.units)
    return None


def _belongs(event: Event, group: list[Event]) -> bool:
    subject = group[0]
    if heads(subject):
        return False
    if isinstance(event, ASIDES) or _finds_dummy_mines(event):
        return True
    if isinstance(event, ev.PositionChanged) and not event.dug:
        return suffered(group, event.hex)
    if _goes_on_striking(event, group) or _goes_on_flying(event, group):
        return True
    if any(isinstance(each, (ev.Fired, *_OUTCOMES)) for each in group):
        return _follows_fire(event)
    if isinstance(subject, ev.GasReleased | ev.MinesLaid) and isinstance(event, ev.Spotted):
        return True
    if isinstance(subject, ev.AttackOpened):
        return isinstance(event, ev.Paid)
    if isinstance(subject, (ev.Passed, ev.InitiativeWon)):
        return isinstance(event, ev.Passed)
    if isinstance(subject, (ev.GunsDeclared, ev.Declined)):
        return isinstance(event, ev.GunsDeclared) or _follows_fire(event)
    if isinstance(subject, ev.MinesLaid) and isinstance(event, ev.MinesLaid):
        return subject.unit is None and event.unit is None and event.side is subject.side
    return (
        isinstance(event, _LISTED)
        and isinstance(subject, _LISTED)
        and (event.kind, event.side) == (subject.kind, subject.side)
    )


def _finds_dummy_mines(event: Event) -> bool:
    return isinstance(event, ev.MinesRemoved) and event.engineer is None


def _is_airborne(event: Event) -> bool:
    """Whether it is about a helicopter or an air unit."""
    if isinstance(event, ev.AntiAircraftFired):
        return event.airframe is not None
    return isinstance(event, ev.AirCalled | ev.Launched)


def _goes_on_striking(event: Event, group: list[Event]) -> bool:
    """Whether the event continues a strike before its fire (25.2), or a sortie (23.29).

    A report may begin anywhere in either.
    """
    subject = group[0]
    begun = isinstance(subject, ev.StrikeOpened | ev.Spotted) or _is_airborne(subject)
    if not begun or any(isinstance(each, ev.Fired) for each in group):
        return False
    if isinstance(event, ev.Fired):
        return event.fire is FireKind.STRIKE
    return isinstance(event, ev.Spotted) or _is_airborne(event)


def _goes_on_flying(event: Event, group: list[Event]) -> bool:
    """Whether the event is part of a flight: its flak, or its search for the objective (30.12)."""
    flown = {unit for each in group if isinstance(each, ev.Flew) for unit in each.units}
    subject = group[0]
    taking_off = isinstance(subject, ev.AntiAircraftFired) and not (subject.airframe or flown)
    match event:
        case ev.Flew():
            return taking_off
        case ev.AntiAircraftFired(airframe=None):
            return taking_off or event.target in flown
    return isinstance(event, ev.Spotted) and bool(flown)


def _follows_fire(event: Event) -> bool:
    match event:
        case ev.Declined(topic=Topic.RETREAT | Topic.DISRUPT) | ev.BridgeAttacked(by="fire"):
            return True
    return isinstance(event, _OUTCOMES)


def _resumes(event: Event, last: ev.Moved | None) -> bool:
    return (
        isinstance(event, ev.Moved)
        and last is not None
        and event.activity is last.activity
        and not set(event.units).isdisjoint(last.units)
    )
