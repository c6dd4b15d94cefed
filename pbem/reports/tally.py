"""Sums up a report's events: the steps lost, and the choices made for the side."""

from collections.abc import Iterable, Iterator

from engine import events as ev
from engine.decisions import Topic
from engine.events import Event
from engine.forces import Side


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
    """The choices made for the side, gathered by the standing order or default that made them.

    The default sends a helicopter only where the player's own strike named it.
    """
    gathered: dict[tuple[Topic, int | None], list[ev.AnsweredFor]] = {}
    for event in events:
        if isinstance(event, ev.AnsweredFor) and (event.topic, event.number) != (Topic.HELI, None):
            gathered.setdefault((event.topic, event.number), []).append(event)
    return [list(dict.fromkeys(run)) for run in gathered.values()]
