"""The counters and the tables of organisation (6.1). Nothing here changes in play."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from functools import cached_property

MAX_STEPS = 9
"""The most steps on one counter (6.14)."""


class Side(StrEnum):
    NATO = "nato"
    PACT = "pact"

    @property
    def enemy(self) -> "Side":
        return Side.PACT if self is Side.NATO else Side.NATO


class UnitType(StrEnum):
    ARMOR = "armor"
    CAVALRY = "cavalry"
    ANTITANK = "antitank"
    INFANTRY = "infantry"
    MECH = "mech"
    TOWED = "towed"
    SELF_PROPELLED = "self-propelled"
    ROCKET = "rocket"
    ENGINEER = "engineer"
    HQ = "hq"


class Role(StrEnum):
    BRIGADE = "brigade"
    DIVISION = "division"
    REGIMENT = "regiment"
    INDEPENDENT = "independent"


@dataclass(frozen=True)
class Kind:
    """What is printed on a counter. Fire and defense are per step."""

    id: str
    name: str
    type: UnitType
    fire: int
    defense: int
    range: int = 0
    """The range of fire for artillery, or of command for an HQ."""
    points: int = 0
    """An HQ's command points each turn."""
    divisional: bool = False
    """Whether it is a division's HQ, not a brigade's."""
    flak: int = 0
    """An HQ's flak strength (24.13)."""
    airmobile: bool = False
    foot: bool = False
    """Whether it moves only one hex at a time on the ground (30.22, 30.34)."""
    adm: bool = False
    """Whether it is a gun that can deliver mines (29.36, 29.37)."""
    decontaminates: bool = False

    def __hash__(self) -> int:
        return hash(self.id)

    @cached_property
    def hq(self) -> bool:
        return self.type is UnitType.HQ

    @property
    def infantry(self) -> bool:
        return self.type in (UnitType.INFANTRY, UnitType.MECH)

    @property
    def engineer(self) -> bool:
        return self.type is UnitType.ENGINEER

    @cached_property
    def artillery(self) -> bool:
        return self.type in (UnitType.TOWED, UnitType.SELF_PROPELLED, UnitType.ROCKET)


@dataclass(frozen=True)
class Formation:
    """A brigade, division, regiment or group of independent units."""

    id: str
    name: str
    side: Side
    nation: str
    role: Role
    division: str | None = None
    """A Pact regiment's division, or a division's own id. None for NATO and army units."""
    shatter: int = 0
    """The steps at or below which it shatters; 0 if it never does (14.3)."""
    dtb: bool = False
    may_activate: bool = False
    """An independent formation that may be activated like a brigade."""
    air_assault: bool = False
    """Whether it has the four freedoms of air assault units (30.33)."""
    single_regiment: bool = False
    """Activated as a division, but plotted as one regiment (30.31)."""

    def __eq__(self, other: object) -> bool:
        """Compare all fields, as usual, but quickly: play compares formations very often."""
        return self is other or (
            isinstance(other, Formation) and self.id == other.id and astuple(self) == astuple(other)
        )

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def regiment(self) -> bool:
        """Whether the Pact plots a mission for it (4.43)."""
        return self.role is Role.REGIMENT or self.single_regiment

    @property
    def attachable(self) -> bool:
        """Whether it is a regiment of no division, which is activated along with any (30.32)."""
        return self.role is Role.REGIMENT and self.division is None

    @property
    def major(self) -> bool:
        """Whether it can be activated (4.11, 4.12)."""
        return self.role in (Role.BRIGADE, Role.DIVISION) or self.may_activate

    @cached_property
    def independent(self) -> bool:
        """Whether its own units have white symbols (4.5)."""
        return self.role in (Role.DIVISION, Role.INDEPENDENT) and not self.single_regiment


@dataclass(frozen=True)
class Pool:
    """A formation's steps of one kind, and the counters that may carry them (6.15)."""

    id: str
    """`FORMATION:KIND`, by the formation that the table of organisation lists it under."""
    formation: Formation
    kind: Kind
    steps: int
    """Full strength. A scenario may give more or fewer."""
    counters: tuple[str, ...]


@dataclass(frozen=True)
class Counter:
    """One printed counter. In play, a `Unit` puts steps on it."""

    id: str
    pool: str
    formation: Formation
    kind: Kind

    @cached_property
    def side(self) -> Side:
        return self.formation.side


class FlightMode(StrEnum):
    """Helicopters have gunnery and standoff (23.26); aircraft, bombing and standoff (25.34)."""

    GUNNERY = "gunnery"
    BOMBING = "bombing"
    STANDOFF = "standoff"


class Altitude(StrEnum):
    HIGH = "high"
    LOW = "low"


@dataclass(frozen=True)
class Profile:
    """One way for a helicopter or an aircraft to attack. Range 0 is from the target's own hex."""

    mode: FlightMode
    altitude: Altitude
    """Helicopters are always low."""
    fire: int
    range: int
    defense: int


@dataclass(frozen=True)
class Airframe:
    """A type of helicopter (23) or aircraft (25.3)."""

    id: str
    name: str
    side: Side
    nation: str
    profiles: tuple[Profile, ...]
    night_halved: bool = True
    counters: tuple[str, ...] = ()
    """The counters of a helicopter. Aircraft have none."""


@dataclass(frozen=True, eq=False)
class Forces:
    """All the forces in a scenario. Each mapping is by id, in the order of the data file."""

    formations: Mapping[str, Formation]
    pools: Mapping[str, Pool]
    counters: Mapping[str, Counter]
    dummy_markers: int
    """The number of dummy markers that each side has (6.41)."""
    helicopters: Mapping[str, Airframe] = field(default_factory=dict)
    aircraft: Mapping[str, Airframe] = field(default_factory=dict)
    air_calls: Mapping[str, tuple[tuple[str, int], ...]] = field(default_factory=dict)
    """By nation: the aircraft and its steps for each modified roll, from 1 up (25.72)."""
    steps_per_flak_point: Mapping[Side, int] = field(default_factory=dict)

    @cached_property
    def helicopter_counters(self) -> Mapping[str, Airframe]:
        return {id_: type_ for type_ in self.helicopters.values() for id_ in type_.counters}

    @cached_property
    def nations(self) -> Mapping[str, Side]:
        return {formation.nation: formation.side for formation in self.formations.values()}
