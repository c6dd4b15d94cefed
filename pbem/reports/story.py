"""Groups a side's events into the passages that its report tells."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from engine import events as ev
from engine.decisions import Topic
from engine.events import Event
from engine.forces import Side

_TOLD_APART = (ev.AnsweredFor, ev.Lapsed, ev.Stopped)
_OUTCOMES = (ev.LossesTaken, ev.Retreated, ev.Advanced)
_ASIDES = (ev.Sighted, ev.DummyRemoved, ev.CityTaken, ev.ChargesLifted, ev.Restacked, ev.LeftBehind)
_LISTED = (
    ev.Placed,
    ev.BridgeAttacked,
    ev.BridgeBuilt,
    ev.PositionChanged,
    ev.ShatterChanged,
    ev.Reorganised,
)


@dataclass(frozen=True)
class Passage:
    """Events that are told in one breath. The first is its subject."""

    events: list[Event] = field(default_factory=list)
    fight: int | None = None
    """The fight's number, as on the picture."""
    resumed: bool = False
    """It begins with the rest of a move that was interrupted."""

    @property
    def heads(self) -> bool:
        """Whether it opens a part of the story. It then has one event."""
        return _heads(self.events[0])

    @property
    def runs(self) -> list[list[Event]]:
        """The events, with neighbours of one kind together."""
        return [list(run) for _, run in groupby(self.events, lambda event: event.kind)]


def passages(events: Iterable[Event]) -> list[Passage]:
    """The story, less the lines that stopped or lapsed and the choices made for the side."""
    story: list[Passage] = []
    fights = count(1)
    last_move: ev.Moved | None = None
    for event in events:
        if isinstance(event, _TOLD_APART):
            continue
        if story and (joint := _as_one_move(story[-1].events[0], event)):
            story[-1].events[0] = joint
        elif story and _belongs(event, story[-1].events):
            story[-1].events.append(event)
        else:
            fight = next(fights) if isinstance(event, ev.Fired) else None
            story.append(Passage([event], fight, _resumes(event, last_move)))
        if isinstance(event, ev.Moved):
            last_move = event
        elif _heads(event) or isinstance(event, ev.AttackOpened):
            last_move = None
    return story


def steps_lost(events: Iterable[Event], side: Side) -> int:
    taken = (event for event in events if isinstance(event, ev.LossesTaken) and event.side is side)
    return sum(loss.steps for event in taken for loss in event.losses)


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


def _heads(event: Event) -> bool:
    if isinstance(event, ev.InitiativeWon):
        return event.phase != "mission"
    return isinstance(event, ev.TurnBegan | ev.Activated)


def _belongs(event: Event, passage: list[Event]) -> bool:
    subject = passage[0]
    if _heads(subject):
        return False
    if isinstance(event, _ASIDES):
        return True
    if isinstance(subject, (ev.Fired, *_OUTCOMES)):
        return _follows_fire(event)
    if isinstance(subject, ev.AttackOpened):
        return isinstance(event, ev.Paid)
    if isinstance(subject, (ev.Passed, ev.InitiativeWon)):
        return isinstance(event, ev.Passed)
    if isinstance(subject, (ev.GunsDeclared, ev.Declined)):
        return isinstance(event, ev.GunsDeclared) or _follows_fire(event)
    return (
        isinstance(event, _LISTED)
        and isinstance(subject, _LISTED)
        and (event.kind, event.side) == (subject.kind, subject.side)
    )


def _follows_fire(event: Event) -> bool:
    match event:
        case ev.Declined(topic=Topic.RETREAT) | ev.BridgeAttacked(by="fire"):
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
