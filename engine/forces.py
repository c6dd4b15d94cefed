"""The counters and the tables of organisation (6.1). Nothing here changes in play."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

MAX_STEPS = 9
"""On one counter (6.14)."""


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
    """Of fire for artillery, of command for an HQ."""
    points: int = 0
    """An HQ's command points each turn."""
    divisional: bool = False
    """A division's HQ, not a brigade's."""

    @property
    def hq(self) -> bool:
        return self.type is UnitType.HQ

    @property
    def infantry(self) -> bool:
        return self.type in (UnitType.INFANTRY, UnitType.MECH)

    @property
    def artillery(self) -> bool:
        return self.type in (UnitType.TOWED, UnitType.SELF_PROPELLED, UnitType.ROCKET)


@dataclass(frozen=True)
class Formation:
    id: str
    name: str
    side: Side
    nation: str
    role: Role
    division: str | None = None
    """A Pact regiment's division, or a division's own id. None for NATO and army units."""
    shatter: int = 0
    """It shatters at this many steps or fewer; never at 0 (14.3)."""
    dtb: bool = False
    may_activate: bool = False
    """An independent formation that may be activated like a brigade."""

    @property
    def major(self) -> bool:
        """Whether it can be activated (4.11, 4.12)."""
        return self.role in (Role.BRIGADE, Role.DIVISION) or self.may_activate

    @property
    def independent(self) -> bool:
        """Whether its own units have white symbols (4.5)."""
        return self.role in (Role.DIVISION, Role.INDEPENDENT)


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
    id: str
    pool: str
    formation: Formation
    kind: Kind

    @property
    def side(self) -> Side:
        return self.formation.side


@dataclass(frozen=True, eq=False)
class Forces:
    """Each mapping is by id, in the order of the data file."""

    formations: Mapping[str, Formation]
    pools: Mapping[str, Pool]
    counters: Mapping[str, Counter]
    dummy_markers: int
    """For each side (6.41)."""
