"""A game's permanent history, as it is handed out piece by piece."""

from dataclasses import dataclass, field

from engine.decisions import Answer, Topic
from engine.events import Event
from engine.forces import Side
from engine.state import State


@dataclass(frozen=True)
class Answered:
    side: Side
    topic: Topic
    answer: Answer


@dataclass(frozen=True)
class Rolled:
    stream: str
    number: int
    value: int


@dataclass(frozen=True)
class Happened:
    """An event in full, and as each side saw it; None for a side that saw nothing."""

    full: Event
    nato: Event | None
    pact: Event | None


@dataclass(frozen=True)
class Snapshot:
    """The position at the start, and as a set-up stage, phase, activation or side's move ends."""

    answers: int
    """How many answers the game had taken by then."""
    state: State


@dataclass
class Record:
    """The answers, rolls, events and snapshots of one stretch of play."""

    answers: list[Answered] = field(default_factory=list)
    rolls: list[Rolled] = field(default_factory=list)
    events: list[Happened] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
