"""The pieces that the Advanced Game adds to the table (21.1): types only."""

from dataclasses import dataclass
from enum import IntEnum

from engine.decisions import AIR_UNIT
from engine.forces import Profile, Side
from engine.hexes import Hex


@dataclass(frozen=True)
class Marks:
    """The markers on a unit, which both sides see."""

    jammed: int = 0
    """The thirds taken off its movement allowance (22.28)."""
    disrupted: bool = False
    contaminated: bool = False
    immune: bool = False
    """An engineer still in the minefield that it laid (28.44)."""
    worked: bool = False
    """An engineer that has had its action this turn, or an HQ that has decontaminated."""


UNMARKED = Marks()


@dataclass(frozen=True)
class Minefield:
    hex: Hex
    side: Side
    """The side that laid it. It harms both alike (29.25)."""
    dummy: bool | None
    """Whether it is a dummy. None in the view of a side that does not know."""
    shown: bool = False
    """Both sides know that it is real."""


@dataclass(frozen=True)
class Interdiction:
    hex: Hex
    side: Side
    """The side whose guns fire on the hex."""
    value: int | None
    """The interdiction value. None in the enemy's view, until it is shown."""
    shown: bool = False


@dataclass(frozen=True)
class GasZone:
    """A gas marker, which covers its hex and the six around it (27.2)."""

    hex: Hex
    persistent: bool


@dataclass(frozen=True)
class Flight:
    """A helicopter counter that carries steps (23.11)."""

    unit: str
    side: Side
    steps: int | None
    """The steps on the counter. None in the enemy's view."""
    ready: bool = True
    """Whether it can fly. If not, it is on the map, or rearming until the turn ends."""


@dataclass(frozen=True)
class Sortie:
    """A helicopter or an air unit on the map."""

    unit: str
    """A helicopter counter, or AIR_UNIT."""
    side: Side
    airframe: str
    hex: Hex
    steps: int | None
    """The steps that have not been aborted. None in the view of an enemy not next to it (6.32)."""
    profile: Profile

    @property
    def size(self) -> int:
        """The steps of a sortie in a state, where they are always known."""
        assert self.steps is not None
        return self.steps

    @property
    def helicopter(self) -> bool:
        return self.unit != AIR_UNIT


@dataclass(frozen=True)
class FireStrike:
    """The fire strike in progress (25.2)."""

    side: Side
    hex: Hex
    guns: tuple[str, ...] = ()
    helicopter: str | None = None
    aircraft: str | None = None
    air_steps: int = 0
    """The steps that the air call brought."""
    acquired: bool | None = None
    """Whether the hex was acquired. None until that has been tried."""


@dataclass(frozen=True)
class Volley:
    """Flak that has been turned on one unit. It counts against what is left for the others."""

    target: str
    hex: Hex
    strength: int
    landing: bool = False
    """At an airmobile unit's destination, where every unit has its flak afresh (24.14)."""


class CombatJamming(IntEnum):
    """What combat jamming denies the defender. Each includes those before it (22.42)."""

    NONE = 0
    NO_HELICOPTERS = 1
    ONE_GUN = 2
    NO_GUNS = 3
    NO_REACTION = 4
