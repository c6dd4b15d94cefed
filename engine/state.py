"""The whole position, secrets included. Only `sight.view` may show it to a side."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from engine.board import Board
from engine.decisions import Activity
from engine.forces import Formation, Kind, Side
from engine.hexes import Hex, Hexside
from engine.markers import UNMARKED, FireStrike, Flight, Marks
from engine.public_state import Markers, Mission, Pause, Tracks
from engine.scenario import GameTurn, Stage
from engine.serialization import CounterRef, ScenarioRef, SortedSet
from engine.view import Sighting, Waiting
from engine.work import spend

T = TypeVar("T", Tracks, Markers, Mission)
K = TypeVar("K")

_CONTAINERS = frozenset({list, set, dict})


@dataclass(eq=False)
class Unit:
    """A counter in play, with the marker under it. A unit equals only itself."""

    counter: CounterRef
    hex: Hex | None
    """The unit's hex, or None for a reinforcement that has yet to enter."""
    steps: int
    used: bool = False
    fired: bool = False
    fired_from: Hex | None = None
    contingent: int | None = None
    """Kept until the stage that sets it up, or the mission that brings it on, is over."""
    marks: Marks = UNMARKED

    def __post_init__(self) -> None:
        """Take over the counter's facts, which the rules read too often for properties."""
        counter = self.counter
        self.id: str = counter.id
        self.side: Side = counter.side
        self.kind: Kind = counter.kind
        self.formation: Formation = counter.formation

    def copy(self) -> "Unit":
        twin = object.__new__(Unit)
        twin.__dict__ = self.__dict__.copy()
        return twin

    def mark(self, **changes: Any) -> None:
        self.marks = replace(self.marks, **changes)

    @property
    def dummy(self) -> bool:
        return self.steps == 0

    @property
    def at(self) -> Hex:
        """The hex of a unit that is known to be on the map."""
        assert self.hex is not None, self.id
        return self.hex


@dataclass
class State:
    """Everything about a game that changes in play."""

    scenario: ScenarioRef
    tracks: Tracks = field(default_factory=Tracks)
    markers: Markers = field(default_factory=Markers)
    mission: Mission | None = None
    units: dict[str, Unit] = field(default_factory=dict)
    """The units by id. Within a hex, an earlier unit lies on top of a later one."""
    waiting: list[Waiting] = field(default_factory=list)
    plan: dict[str, Activity | None] = field(default_factory=dict)
    real_crossings: SortedSet[tuple[Side, Hexside]] = field(default_factory=set)
    seen: dict[str, Sighting] = field(default_factory=dict)
    """What each unit's enemy last saw of it."""
    earmarks: dict[Side, tuple[Hex, ...]] = field(default_factory=dict)
    """Where each side that has said so will dig this turn's free positions."""
    flights: dict[str, Flight] = field(default_factory=dict)
    """The helicopter counters that carry steps."""
    lifted: dict[Side, int] = field(default_factory=dict)
    """Steps that have moved by air this turn (30.13)."""
    secrets: Annotated[dict[Side, str], Field(exclude=True)] = field(
        default_factory=dict, compare=False, repr=False
    )
    """The secret by which each side's steps are shared out. It comes from the seed and is not
    stored.

    Without one, steps are shared as under version 1 of the rules, which anyone can repeat.
    """

    @property
    def board(self) -> Board:
        return self.scenario.board

    @property
    def game_turn(self) -> GameTurn:
        return self.scenario.turns[self.tracks.turn - 1]

    @property
    def night(self) -> bool:
        return self.game_turn.night

    @property
    def current(self) -> Mission:
        """The mission in progress. Use it only where there must be one."""
        assert self.mission is not None
        return self.mission

    @property
    def active(self) -> Formation:
        """The active formation. Use it only where there must be one."""
        assert self.tracks.active is not None
        return self.formation(self.tracks.active)

    @property
    def strike(self) -> FireStrike:
        """The fire strike in progress. Use it only where there must be one."""
        assert self.tracks.strike is not None
        return self.tracks.strike

    @property
    def stage(self) -> Stage:
        """The set-up stage under way. Use it only during the set-up."""
        return self.scenario.stages[self.tracks.stage]

    def rules_before(self, version: int) -> bool:
        """Whether play is by older rules than these: in an archive, or just after an upgrade."""
        return self.tracks.rules < version

    def pause_of(self, units: tuple[str, ...]) -> Pause | None:
        """The pause in the present move, if there is one and these units are in it."""
        pause = self.mission.pause if self.mission else None
        return pause if pause and not set(units).isdisjoint(pause.units) else None

    def enters_by_air(self, unit: Unit) -> bool:
        """Whether a unit is off the map, and can come on only by air."""
        waiting = unit.contingent if unit.hex is None else None
        return waiting is not None and self.scenario.contingents[waiting].by_air

    def formation(self, id_: str) -> Formation:
        return self.scenario.forces.formations[id_]

    def arrived(self) -> set[str]:
        """The formations of which anything has set up or become due, wiped out or not."""
        pools = self.scenario.forces.pools
        return {
            pools[pool].formation.id
            for contingent in self.scenario.contingents
            if self.tracks.due(contingent) <= self.tracks.turn
            for pool in contingent.steps
        }

    def on_map(self, side: Side) -> list[Unit]:
        self._look_through()
        return [u for u in self.units.values() if u.side is side and u.hex]

    def hexes_held(self, side: Side) -> set[Hex]:
        self._look_through()
        return {u.hex for u in self.units.values() if u.side is side and u.hex}

    def stack(self, hex_: Hex, side: Side | None = None) -> list[Unit]:
        """The units in a hex, from the top; only one side's, if it is given."""
        self._look_through()
        return [
            unit
            for unit in self.units.values()
            if unit.hex == hex_ and (side is None or unit.side is side)
        ]

    def surviving(self, ids: list[str] | tuple[str, ...]) -> list[Unit]:
        return [self.units[id_] for id_ in ids if id_ in self.units]

    def _look_through(self) -> None:
        """Count the work of one pass through the units, which nearly every rule makes."""
        spend(2 + len(self.units) // 8)

    def copy(self) -> "State":
        spend(20 + len(self.units))
        return State(
            self.scenario,
            duplicate(self.tracks),
            duplicate(self.markers),
            self.mission and duplicate(self.mission),
            {id_: unit.copy() for id_, unit in self.units.items()},
            list(self.waiting),
            dict(self.plan),
            set(self.real_crossings),
            dict(self.seen),
            dict(self.earmarks),
            dict(self.flights),
            dict(self.lifted),
            self.secrets,
        )


def duplicate(record: T) -> T:
    """An independent copy. These records hold only values, and containers of values."""
    twin = object.__new__(type(record))
    twin.__dict__ = {
        name: value.copy() if type(value) in _CONTAINERS else value
        for name, value in vars(record).items()
    }
    return twin


def ids(units: list[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)


def total_steps(units: list[Unit]) -> int:
    return sum(unit.steps for unit in units)


def add_to(counts: dict[K, int], key: K, amount: int) -> None:
    counts[key] = counts.get(key, 0) + amount
