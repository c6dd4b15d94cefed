"""An archived game in the engine's types, step by step, for showing. No rule is run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from engine.events import Event
from engine.forces import Side
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.archive.errors import BadArchive
from pbem.archive.format import GameArchive, Json, Played, Step
from pbem.archive.outcomes import unpacked
from pbem.archive.positions import Position

T = TypeVar("T")


@dataclass(frozen=True)
class Moment:
    """One step of a game, with its events and the position after it."""

    number: int
    """The step's number, from 1: its line in steps.jsonl, and its number in the log."""
    step: Step
    position: Position
    """The position after the step: the same object as before, unless the engine took it."""
    events: dict[Side | None, tuple[Event, ...]]
    """The events as each side saw them, and under None in full."""


def scenario_of(game: GameArchive) -> Scenario:
    """Load the scenario from the game's own data files. Raises BadArchive."""
    try:
        return load_scenario(game.files)
    except DataError as error:
        raise BadArchive(f"the data files of {game.header.name} do not load: {error}") from error


def moments(game: GameArchive) -> Iterator[Moment]:
    """Go through a game's steps. Raises BadArchive at a value that is not well formed."""
    scenario, position = scenario_of(game), Position()
    for number, (step, outcome) in enumerate(unpacked(game.steps), 1):
        try:
            if outcome:
                position = typed(Position, outcome.position, scenario)
            events = {viewer: _events(step, viewer, scenario) for viewer in (None, *Side)}
        except (ValueError, KeyError) as error:
            raise BadArchive(
                f"step {number} of {game.header.name} holds a position or an event "
                "that is not well formed: get another copy"
            ) from error
        yield Moment(number, step, position, events)


def typed(type_: type[T], value: Json, scenario: Scenario) -> T:
    """Read an archived value as one of the engine's types, skipping keys of later versions.

    Raises ValueError, or KeyError for an unknown counter.
    """
    return from_json(type_, json.dumps(value), scenario, extra="ignore")


def _events(step: Step, viewer: Side | None, scenario: Scenario) -> tuple[Event, ...]:
    happenings = step.events if isinstance(step, Played) else ()
    copies = (getattr(each, viewer or "full") for each in happenings)
    return tuple(typed(cast(Any, Event), copy, scenario) for copy in copies if copy)
