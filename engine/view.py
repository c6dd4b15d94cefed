"""What one side may know. Tracks, Markers and Mission lie open on the table for both."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.decisions import Activity, Aim, Decision, Travel
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.scenario import Contingent, GameTurn
from engine.stored import CounterRef, ScenarioRef, SortedSet


class Phase(StrEnum):
    """In the order of play (3.1)."""

    SETUP = "setup"
    PLANNING = "planning"
    INITIATIVE = "initiative"
    MISSION = "mission"
    RESERVE = "reserve"
    BOOKKEEPING = "bookkeeping"
    OVER = "over"


@dataclass
class Tracks:
    """Where the game stands, and the open counts."""

    turn: int = 1
    phase: Phase = Phase.SETUP
    stage: int = 0
    """The set-up stage under way."""
    to_act: list[Side] = field(default_factory=list)
    """The sides yet to act in this phase, the present one first."""
    active: str | None = None
    """The formation whose activation is under way."""
    missions_run: int = 0
    """In this activation."""
    activated: SortedSet[str] = field(default_factory=set)
    regiments_run: SortedSet[str] = field(default_factory=set)
    """Pact regiments that have had their mission this turn."""
    passes: int = 0
    dug: int = 0
    """Positions dug, or bridges built, in this set-up stage."""
    spent: dict[str, int] = field(default_factory=dict)
    """NATO's command points spent this turn, by source (5.36)."""
    shattered: SortedSet[str] = field(default_factory=set)
    lost_hqs: dict[str, int] = field(default_factory=dict)
    """Each with the turn at whose end it may return (5.41)."""
    resting_dummies: dict[Side, int] = field(default_factory=dict)
    """Dummy markers out of use until Bookkeeping (6.43)."""
    losses: dict[str, int] = field(default_factory=dict)
    """Steps eliminated, by pool."""
    exited: dict[str, int] = field(default_factory=dict)
    """Steps that left the map, by pool."""
    diverted: dict[int, Hex] = field(default_factory=dict)
    """By contingent: the entry hex that the enemy chose, for this activation (19.28)."""
    crossings: SortedSet[tuple[Side, Hexside]] = field(default_factory=set)
    """River hexsides that any counter has crossed, dummy or not."""
    triggered: dict[int, int] = field(default_factory=dict)
    """By contingent, once its trigger has held: the turn from which it may enter."""

    def due(self, contingent: Contingent) -> int:
        """The turn from which a contingent may enter; 0 if it sets up on the map."""
        return self.triggered.get(contingent.id, contingent.turn)


@dataclass
class Markers:
    blown: SortedSet[Hexside] = field(default_factory=set)
    no_charges: SortedSet[Hexside] = field(default_factory=set)
    """Bridges that set charges can no longer destroy (16.1)."""
    pact_cities: SortedSet[Hex] = field(default_factory=set)
    """Every other city hex is NATO's (15)."""
    positions: SortedSet[Hex] = field(default_factory=set)
    built: SortedSet[Hexside] = field(default_factory=set)
    """Military bridges (28.23)."""


class Step(StrEnum):
    """The steps of an attack, in order (10.1). A march or reserve move has only the first."""

    MOVEMENT = "movement"
    REACTION = "reaction"
    SUPPORT = "support"
    GUNS = "guns"
    DEFENSIVE_FIRE = "defensive fire"
    OFFENSIVE_FIRE = "offensive fire"
    RETREAT = "retreat"
    ADVANCE = "advance"


@dataclass
class Mission:
    """The mission in progress, or one side's reserve moves."""

    side: Side
    activity: Activity
    objective: Hex | None = None
    bridge: Hexside | None = None
    step: Step = Step.MOVEMENT
    units: list[str] = field(default_factory=list)
    """The mission group."""
    moved: list[str] = field(default_factory=list)
    """Those of the group whose move is over."""
    leads: dict[str, Hex | None] = field(default_factory=dict)
    """Each Pact regiment in it, and where its lead unit stood."""
    paid: list[tuple[Hex | None, str]] = field(default_factory=list)
    """NATO's command points spent on it, as hex (None off the map) and source."""
    travel: Travel | None = None
    """The move in progress. Only its owner's view has it."""
    defenders: list[str] = field(default_factory=list)
    """The counters in the objective as the Reaction Step began."""
    reacted_from: list[Hex] = field(default_factory=list)
    support: list[Aim] = field(default_factory=list)
    """The attacker's indirect fire."""
    observers: list[tuple[str, str]] = field(default_factory=list)
    """Each HQ that coordinates `support`, with each unit that observes for it."""
    guns: list[Aim] = field(default_factory=list)
    """The defender's indirect fire."""
    defence: list[Aim] = field(default_factory=list)
    """The defender's direct fire."""
    firers: list[str] = field(default_factory=list)
    hits: int = 0
    """Scored by offensive fire."""


@dataclass(frozen=True)
class Sighting:
    steps: int
    turn: int


@dataclass(frozen=True)
class SeenUnit:
    counter: CounterRef
    hex: Hex | None
    """None for the viewer's own reinforcements, on a counter but not yet on the map."""
    steps: int | None
    """0 for the viewer's own dummy; None for an enemy that is not adjacent (6.32)."""
    last_seen: Sighting | None = None
    """Only where `steps` is None."""
    used: bool = False
    fired: bool = False
    """Has a Fired marker (13.21)."""
    masked: bool = False
    fired_from: Hex | None = None
    """Where it last fired this turn, which fixes the order of that stack (9.24)."""
    contingent: int | None = None
    """For the viewer's own units, while off the map or being set up."""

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
        """If not, the totals leave out what is secret, and no winner is named."""
        return None not in (*self.awards, *self.decisive)


@dataclass(frozen=True)
class View:
    scenario: ScenarioRef
    side: Side
    tracks: Tracks
    markers: Markers
    mission: Mission | None
    units: tuple[SeenUnit, ...]
    """Both sides', by hex, each stack from the top; the viewer's off-map units come first."""
    waiting: tuple[Waiting, ...]
    """The viewer's own."""
    plan: dict[str, Activity | None]
    """The Pact's roster for this turn; empty in NATO's view."""
    real_crossings: tuple[Hexside, ...]
    """Those of the viewer's own crossings that real units made."""
    awaited: Side | None
    """None when the game is over."""
    decision: Decision | None
    """Only if the viewer is awaited."""
    earmarks: tuple[Hex, ...] | None = None
    """Where the viewer will dig this turn's free positions; None if it has not said."""

    @property
    def game_turn(self) -> GameTurn:
        return self.scenario.turns[self.tracks.turn - 1]
