"""What happened, as data. The wording is in the templates.

A field that may be None is None in the copy for a side that may not know it.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.decisions import Activity, FireKind, Target, Topic
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.orders import Moment, Order


@dataclass(frozen=True)
class TurnBegan:
    rule: ClassVar[str] = "3.1"
    turn: int
    kind: Literal["turn_began"] = "turn_began"


@dataclass(frozen=True)
class InitiativeWon:
    rule: ClassVar[str] = "3.1"
    side: Side
    reserve_phase: bool
    roll: int | None
    """None where the scenario fixes it."""
    kind: Literal["initiative_won"] = "initiative_won"


@dataclass(frozen=True)
class Placed:
    rule: ClassVar[str] = "19.12"
    side: Side
    unit: str
    hex: Hex
    steps: int | None
    """0 for a dummy."""
    kind: Literal["placed"] = "placed"


@dataclass(frozen=True)
class ReinforcementsDue:
    rule: ClassVar[str] = "19.2"
    side: Side
    contingent: int
    kind: Literal["reinforcements_due"] = "reinforcements_due"


@dataclass(frozen=True)
class Diverted:
    """`side` chose where the enemy's reinforcements enter."""

    rule: ClassVar[str] = "19.28"
    side: Side
    hex: Hex
    kind: Literal["diverted"] = "diverted"


@dataclass(frozen=True)
class Planned:
    """The Pact's roster: to the Pact when made, and with `shown` to NATO as the turn ends."""

    rule: ClassVar[str] = "4.43"
    plots: tuple[tuple[str, Activity | None], ...]
    shown: bool
    kind: Literal["planned"] = "planned"


@dataclass(frozen=True)
class Activated:
    rule: ClassVar[str] = "4.13"
    side: Side
    formation: str
    kind: Literal["activated"] = "activated"


@dataclass(frozen=True)
class Passed:
    rule: ClassVar[str] = "4.15"
    side: Side
    forced: bool
    """It had no formation left to activate (4.14)."""
    kind: Literal["passed"] = "passed"


@dataclass(frozen=True)
class AttackOpened:
    rule: ClassVar[str] = "10.1"
    side: Side
    activity: Activity
    units: tuple[str, ...]
    """The enemy's copy leaves out those still off the map."""
    objective: Hex | None
    bridge: Hexside | None
    kind: Literal["attack_opened"] = "attack_opened"


@dataclass(frozen=True)
class LeftBehind:
    """Pact units too far from the lead unit became used."""

    rule: ClassVar[str] = "4.48"
    lead: str
    units: tuple[str, ...]
    kind: Literal["left_behind"] = "left_behind"


@dataclass(frozen=True)
class Paid:
    """NATO spent command points: one source for each."""

    rule: ClassVar[str] = "5.33"
    sources: tuple[str, ...]
    kind: Literal["paid"] = "paid"


@dataclass(frozen=True)
class Moved:
    """A move, or the part of it up to a fire, a pick-up, a drop-off or a dummy's removal."""

    rule: ClassVar[str] = "8.1"
    side: Side
    activity: Activity
    units: tuple[str, ...]
    start: Hex | None
    """None for units that came from off the map."""
    path: tuple[Hex, ...]
    """The hexes entered; none if the units stayed put."""
    quarters: int
    """Movement points spent so far in the whole move, in quarters."""
    kind: Literal["moved"] = "moved"


@dataclass(frozen=True)
class Exited:
    rule: ClassVar[str] = "19.33"
    side: Side
    units: tuple[str, ...]
    hex: Hex
    steps: int
    kind: Literal["exited"] = "exited"


@dataclass(frozen=True)
class Restacked:
    rule: ClassVar[str] = "9.24"
    side: Side
    hex: Hex
    top: str
    kind: Literal["restacked"] = "restacked"


@dataclass(frozen=True)
class Reorganised:
    rule: ClassVar[str] = "6.2"
    side: Side
    how: Literal["split", "merge", "transfer"]
    source: str
    receiver: str
    hex: Hex
    steps: int | None
    """Those that passed to the receiver."""
    kind: Literal["reorganised"] = "reorganised"


@dataclass(frozen=True)
class Sighted:
    """`side` came next to an enemy unit and learnt something new of its steps."""

    rule: ClassVar[str] = "6.32"
    side: Side
    unit: str
    hex: Hex
    steps: int
    kind: Literal["sighted"] = "sighted"


@dataclass(frozen=True)
class DummyRemoved:
    rule: ClassVar[str] = "6.42"
    side: Side
    unit: str
    hex: Hex
    kind: Literal["dummy_removed"] = "dummy_removed"


@dataclass(frozen=True)
class Declined:
    """No reaction, or no retreat. It never says whether `side` could not or would not."""

    rule: ClassVar[str] = "10.1"
    side: Side
    topic: Topic
    hex: Hex
    kind: Literal["declined"] = "declined"


@dataclass(frozen=True)
class GunsDeclared:
    rule: ClassVar[str] = "13.31"
    side: Side
    guns: tuple[tuple[str, Hex], ...]
    """Each with its target."""
    hqs: tuple[str, ...]
    kind: Literal["guns_declared"] = "guns_declared"


class Modifier(StrEnum):
    CLOSE_TERRAIN = "close terrain"
    """One point a step (11.34)."""
    RIVER = "river"
    """Halved (11.35)."""
    NO_OBSERVER = "no observer"
    """Halved (13.42)."""


@dataclass(frozen=True)
class Shot:
    """One unit's part in a fire. The enemy is not told the steps or strength of distant guns."""

    unit: str
    hex: Hex
    steps: int | None
    strength: float | None
    indirect: bool = False
    modifiers: tuple[Modifier, ...] = ()


@dataclass(frozen=True)
class Fired:
    """hits = max(0, total // 2 + modifier)."""

    rule: ClassVar[str] = "11.4"
    side: Side
    fire: FireKind
    hex: Hex
    bridge: Hexside | None
    """Set if the target was this bridge (16.2); `hex` is then one of its ends."""
    shots: tuple[Shot, ...]
    targets: tuple[Target, ...]
    total: int
    roll: int
    modifier: int
    hits: int
    kind: Literal["fired"] = "fired"


@dataclass(frozen=True)
class Loss:
    unit: str
    steps: int
    left: int


@dataclass(frozen=True)
class LossesTaken:
    """`side` lost these steps to the last fire; perhaps none."""

    rule: ClassVar[str] = "11.55"
    side: Side
    hex: Hex
    losses: tuple[Loss, ...]
    absorbed: int
    """Hits absorbed by retreating (11.54)."""
    kind: Literal["losses_taken"] = "losses_taken"


@dataclass(frozen=True)
class Retreated:
    rule: ClassVar[str] = "11.6"
    side: Side
    units: tuple[str, ...]
    start: Hex
    hex: Hex
    kind: Literal["retreated"] = "retreated"


@dataclass(frozen=True)
class Advanced:
    rule: ClassVar[str] = "11.7"
    side: Side
    units: tuple[str, ...]
    start: Hex
    hex: Hex
    kind: Literal["advanced"] = "advanced"


@dataclass(frozen=True)
class CityTaken:
    rule: ClassVar[str] = "15"
    side: Side
    hex: Hex
    kind: Literal["city_taken"] = "city_taken"


@dataclass(frozen=True)
class BridgeAttacked:
    rule: ClassVar[str] = "16"
    side: Side
    bridge: Hexside
    by: Literal["setup", "charges", "fire"]
    destroyed: bool
    roll: int | None = None
    """For set charges."""
    kind: Literal["bridge_attacked"] = "bridge_attacked"


@dataclass(frozen=True)
class BridgeBuilt:
    rule: ClassVar[str] = "28.2"
    side: Side
    bridge: Hexside
    kind: Literal["bridge_built"] = "bridge_built"


@dataclass(frozen=True)
class ChargesLifted:
    """The Pact reached an intact bridge, so set charges can no longer destroy it."""

    rule: ClassVar[str] = "16.1"
    bridge: Hexside
    kind: Literal["charges_lifted"] = "charges_lifted"


@dataclass(frozen=True)
class PositionChanged:
    rule: ClassVar[str] = "17"
    side: Side
    hex: Hex
    dug: bool
    """False if it was removed."""
    kind: Literal["position_changed"] = "position_changed"


@dataclass(frozen=True)
class ShatterChanged:
    rule: ClassVar[str] = "14.1"
    side: Side
    formation: str
    shattered: bool
    kind: Literal["shatter_changed"] = "shatter_changed"


@dataclass(frozen=True)
class HqRestored:
    rule: ClassVar[str] = "5.43"
    side: Side
    unit: str
    hex: Hex
    kind: Literal["hq_restored"] = "hq_restored"


@dataclass(frozen=True)
class GameEnded:
    """The result is in the view."""

    rule: ClassVar[str] = "19.31"
    kind: Literal["game_ended"] = "game_ended"


@dataclass(frozen=True)
class AnsweredFor:
    """To `side` alone: a standing order, or with no number the default policy, chose for it."""

    side: Side
    topic: Topic
    hex: Hex | None
    orders: tuple[Order, ...]
    number: int | None = None
    standing: Order | None = None
    """The standing order itself, whose scope and conditions say why it applied."""
    kind: Literal["answered_for"] = "answered_for"


@dataclass(frozen=True)
class Lapsed:
    """To `side` alone: the step that these lines were written for never came."""

    side: Side
    orders: tuple[Order, ...]
    kind: Literal["lapsed"] = "lapsed"


@dataclass(frozen=True)
class Stopped:
    """To `side` alone: the rest of its mail is held, or a sealed block cancelled itself."""

    side: Side
    reason: str
    """A sentence without its full stop."""
    rule: str | None
    orders: tuple[Order, ...]
    """The lines that did not run."""
    sealed: Moment | None = None
    kind: Literal["stopped"] = "stopped"


@dataclass(frozen=True)
class Unsealed:
    """To `side` alone: a sealed block began to run."""

    side: Side
    moment: Moment
    kind: Literal["unsealed"] = "unsealed"


Event = Annotated[
    TurnBegan
    | InitiativeWon
    | Placed
    | ReinforcementsDue
    | Diverted
    | Planned
    | Activated
    | Passed
    | AttackOpened
    | LeftBehind
    | Paid
    | Moved
    | Exited
    | Restacked
    | Reorganised
    | Sighted
    | DummyRemoved
    | Declined
    | GunsDeclared
    | Fired
    | LossesTaken
    | Retreated
    | Advanced
    | CityTaken
    | BridgeAttacked
    | BridgeBuilt
    | ChargesLifted
    | PositionChanged
    | ShatterChanged
    | HqRestored
    | GameEnded
    | AnsweredFor
    | Lapsed
    | Stopped
    | Unsealed,
    Field(discriminator="kind"),
]
