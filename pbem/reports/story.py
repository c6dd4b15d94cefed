"""Groups a side's events into the passages that its report tells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from engine import events as ev
from engine.decisions import Activity, FireKind, Topic
from engine.events import Event
from engine.forces import Side
from pbem.maps.situation import fights

_TOLD_APART = (ev.AnsweredFor, ev.Lapsed, ev.Stopped)
_OUTCOMES = (ev.LossesTaken, ev.Retreated, ev.Advanced, ev.Disrupted)
_ASIDES = (
    ev.Sighted,
    ev.DummyRemoved,
    ev.CityTaken,
    ev.ChargesLifted,
    ev.Restacked,
    ev.LeftBehind,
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


@dataclass
class Passage:
    """Events that are told in one breath. The first is its subject."""

    events: list[Event] = field(default_factory=list)
    fight: int | None = None
    """The number of the fight in it, as on the picture."""
    resumed: bool = False
    """It begins with the rest of a move that was interrupted."""

    @property
    def heads(self) -> bool:
        """Whether it opens a part of the story. It then has one event."""
        return _heads(self.events[0])

    @property
    def kinds(self) -> set[str]:
        return {event.kind for event in self.events}

    @property
    def runs(self) -> list[list[Event]]:
        """The events, with neighbours of one kind together."""
        return [list(run) for _, run in groupby(self.events, lambda event: event.kind)]


def passages(events: Sequence[Event]) -> list[Passage]:
    """The story, less the lines that stopped or lapsed and the choices made for the side."""
    story: list[Passage] = []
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
            story.append(Passage([event], resumed=_resumes(event, last_move)))
        if isinstance(event, ev.Fired):
            story[-1].fight = next(numbers)
        elif isinstance(event, ev.Moved):
            last_move = event
        elif _heads(event) or isinstance(event, ev.AttackOpened):
            last_move = None
    return story


def in_columns(story: list[Passage]) -> list[Passage]:
    """The same story, with the marches that one side made in a row as one passage.

    What was paid for them comes last.
    """
    marchers = [_marcher(passage.events[0]) for passage in story]
    for index, passage in enumerate(story[:-1]):
        if passage.kinds == {"paid"}:
            marchers[index] = marchers[index + 1]
    joined: list[Passage] = []
    for side, pairs in groupby(zip(marchers, story, strict=True), lambda pair: pair[0]):
        run = [passage for _, passage in pairs]
        if side:
            events = [event for passage in run for event in passage.events]
            events.sort(key=lambda event: isinstance(event, ev.Paid))
            run = [replace(run[0], events=events)]
        joined += run
    return joined


def steps_lost(events: Iterable[Event], side: Side) -> int:
    """In fights."""
    taken = (event for event in events if isinstance(event, ev.LossesTaken) and event.side is side)
    return sum(loss.steps for event in taken for loss in event.losses)


def steps_lost_otherwise(events: Iterable[Event], side: Side) -> int:
    """To mines, gas and anti-aircraft fire."""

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
    """The choices made for the side, gathered by the standing order or default that made them."""
    gathered: dict[tuple[Topic, int | None], list[ev.AnsweredFor]] = {}
    for event in events:
        if isinstance(event, ev.AnsweredFor):
            gathered.setdefault((event.topic, event.number), []).append(event)
    return [list(dict.fromkeys(run)) for run in gathered.values()]


def _as_one_move(first: Event, second: Event) -> ev.Moved | None:
    """Units that took the same route, one after the other, are told together."""
    if isinstance(first, ev.Moved) and isinstance(second, ev.Moved):
        same_way = replace(second, units=first.units) == first
        if same_way and set(first.units).isdisjoint(second.units):
            return replace(first, units=first.units + second.units)
    return None


def _marcher(event: Event) -> Side | None:
    if isinstance(event, ev.Moved) and event.activity in (Activity.MARCH, Activity.RESERVE):
        return event.side
    return None


def _heads(event: Event) -> bool:
    if isinstance(event, ev.InitiativeWon):
        return event.phase != "mission"
    return isinstance(event, ev.TurnBegan | ev.Activated)


def _belongs(event: Event, passage: list[Event]) -> bool:
    subject = passage[0]
    if _heads(subject):
        return False
    if isinstance(event, _ASIDES) or _finds_dummy_mines(event):
        return True
    if _goes_on_striking(event, passage) or _goes_on_flying(event, passage):
        return True
    if any(isinstance(each, (ev.Fired, *_OUTCOMES)) for each in passage):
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


def _goes_on_striking(event: Event, passage: list[Event]) -> bool:
    """A strike runs up to its fire (25.2), and a sortie in an attack up to its flak (23.29).

    A report may begin anywhere in either.
    """
    subject = passage[0]
    begun = isinstance(subject, ev.StrikeOpened | ev.Spotted) or _is_airborne(subject)
    if not begun or any(isinstance(each, ev.Fired) for each in passage):
        return False
    if isinstance(event, ev.Fired):
        return event.fire is FireKind.STRIKE
    return isinstance(event, ev.Spotted) or _is_airborne(event)


def _goes_on_flying(event: Event, passage: list[Event]) -> bool:
    """A stack's flight has its flak at both ends, and its search for the objective (30.12)."""
    flown = {unit for each in passage if isinstance(each, ev.Flew) for unit in each.units}
    subject = passage[0]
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
        case ev.PositionChanged(dug=False):
            return True
    return isinstance(event, _OUTCOMES)


def _resumes(event: Event, last: ev.Moved | None) -> bool:
    return (
        isinstance(event, ev.Moved)
        and last is not None
        and event.activity is last.activity
        and not set(event.units).isdisjoint(last.units)
    )
