"""What one side may know."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from engine.decisions import Activity, Decision
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.markers import UNMARKED, Flight, Marks
from engine.public_state import Markers, Mission, Tracks
from engine.scenario import GameTurn
from engine.serialization import CounterRef, ScenarioRef


@dataclass(frozen=True)
class Sighting:
    """The steps that an enemy unit was seen to have, and when."""

    steps: int
    turn: int


@dataclass(frozen=True)
class StepRange:
    """The fewest and the most steps that something can have."""

    least: int
    most: int


@dataclass(frozen=True)
class SeenUnit:
    """A unit of either side, as the viewer knows it."""

    counter: CounterRef
    hex: Hex | None
    """The hex, or None for the viewer's own reinforcement that is not yet on the map."""
    steps: int | None
    """The steps: 0 for the viewer's own dummy, None for an enemy that is not adjacent (6.32)."""
    last_seen: Sighting | None = None
    """The last sighting, where `steps` is None. One of no steps showed it to be a dummy."""
    used: bool = False
    fired: bool = False
    """Has a Fired marker (13.21)."""
    masked: bool = False
    fired_from: Hex | None = None
    """Where it last fired this turn, which fixes the order of that stack (9.24)."""
    contingent: int | None = None
    """The contingent of the viewer's own unit, while it is off the map or being set up."""
    marks: Marks = UNMARKED
    deduced: Annotated[StepRange | None, Field(exclude_if=lambda steps: steps is None)] = None
    """What the viewer can be sure of, where `steps` is None."""

    def deduced_to_have(self, steps: StepRange) -> "SeenUnit":
        """A copy with `deduced` set. Every view makes dozens, and `replace` is slow."""
        twin = object.__new__(SeenUnit)
        vars(twin).update(vars(self), deduced=steps)
        return twin

    @property
    def known_steps(self) -> int | None:
        """The steps, if they are in sight or can be deduced exactly."""
        exact = self.deduced and self.deduced.least == self.deduced.most
        return self.deduced.least if self.deduced and exact else self.steps

    @property
    def id(self) -> str:
        return self.counter.id

    @property
    def side(self) -> Side:
        return self.counter.side


@dataclass(frozen=True)
class Waiting:
    """Steps that are due to set up or enter, and are on no counter yet."""

    contingent: int
    pool: str
    steps: int


@dataclass(frozen=True)
class Score:
    """Victory points as they would stand if the game ended now, as far as the viewer knows."""

    awards: tuple[int | None, ...]
    """The points from each of the scenario's `victory.awards`; None while that is secret."""
    totals: dict[Side, int]
    decisive: tuple[bool | None, ...]
    """Whether each of the scenario's `victory.decisive` conditions holds; None while secret."""
    winner: Side | None
    level: str | None
    """The name of the victory; None for a draw."""

    @property
    def complete(self) -> bool:
        """Whether nothing is secret. If not, the totals are partial and no winner is named."""
        return None not in (*self.awards, *self.decisive)


@dataclass(frozen=True)
class View:
    """The position as one side knows it."""

    scenario: ScenarioRef
    side: Side
    tracks: Tracks
    markers: Markers
    mission: Mission | None
    units: tuple[SeenUnit, ...]
    """Both sides' units by hex, each stack from the top; the viewer's off-map units come first."""
    waiting: tuple[Waiting, ...]
    """The viewer's steps that are on no counter yet."""
    plan: dict[str, Activity | None]
    """The Pact's roster for this turn; empty in NATO's view."""
    real_crossings: tuple[Hexside, ...]
    """The river hexsides that the viewer's real units have crossed."""
    awaited: Side | None
    """The side that must answer next, or None when the game is over."""
    decision: Decision | None
    """The pending decision, if it is the viewer's."""
    earmarks: tuple[Hex, ...] | None = None
    """Where the viewer will dig this turn's free positions; None if it has not said."""
    flights: tuple[Flight, ...] = ()
    """Both sides' helicopter counters that carry steps, by id."""
    lifted: int = 0
    """The viewer's steps that have moved by air this turn (30.13)."""
    secret: str | None = field(default=None, compare=False, repr=False)
    """The viewer's secret, by which the steps that it leaves to the referee are shared out."""

    @property
    def game_turn(self) -> GameTurn:
        return self.scenario.turns[self.tracks.turn - 1]


@dataclass(frozen=True)
class Overview(View):
    """The view of someone who plays neither side."""

    side: None  # type: ignore[assignment]
    secrets: bool = False
    """Whether it shows all that either side knows, and not just what both do."""
