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
from engine.markers import CombatJamming, Sortie
from engine.orders import Moment, Order
from engine.scenario import Supply


@dataclass(frozen=True)
class TurnBegan:
    rule: ClassVar[str] = "3.1"
    turn: int
    kind: Literal["turn_began"] = "turn_began"


@dataclass(frozen=True)
class InitiativeWon:
    rule: ClassVar[str] = "3.1"
    side: Side
    phase: Literal["mission", "reserve", "engineering"]
    roll: int | None
    """The die roll, or None where the scenario fixes the initiative."""
    kind: Literal["initiative_won"] = "initiative_won"


@dataclass(frozen=True)
class Placed:
    rule: ClassVar[str] = "19.12"
    side: Side
    unit: str
    hex: Hex
    steps: int | None
    """The steps on the counter; 0 for a dummy."""
    kind: Literal["placed"] = "placed"


@dataclass(frozen=True)
class ReinforcementsDue:
    rule: ClassVar[str] = "19.2"
    side: Side
    contingent: int
    kind: Literal["reinforcements_due"] = "reinforcements_due"


@dataclass(frozen=True)
class Diverted:
    """A side chose where the enemy's reinforcements enter."""

    rule: ClassVar[str] = "19.28"
    side: Side
    hex: Hex
    kind: Literal["diverted"] = "diverted"


@dataclass(frozen=True)
class Planned:
    """The Pact made its plan. NATO gets a copy, with `shown`, as the turn ends."""

    rule: ClassVar[str] = "4.43"
    plots: tuple[tuple[str, Activity | None], ...]
    shown: bool
    kind: Literal["planned"] = "planned"


@dataclass(frozen=True)
class Activated:
    rule: ClassVar[str] = "4.13"
    side: Side
    formation: str
    attached: str | None = None
    kind: Literal["activated"] = "activated"


@dataclass(frozen=True)
class Passed:
    rule: ClassVar[str] = "4.15"
    side: Side
    forced: bool
    """Whether the side had no formation left to activate (4.14)."""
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
    """The hex that they left, or None if they came from off the map."""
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
    """The steps that passed to the receiver."""
    kind: Literal["reorganised"] = "reorganised"


@dataclass(frozen=True)
class Sighted:
    """A side came next to an enemy unit and learnt something new of its steps."""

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
class DummiesShown:
    """The game is over, and these counters of a side turn out to have been dummies."""

    side: Side
    units: tuple[str, ...]
    kind: Literal["dummies_shown"] = "dummies_shown"


@dataclass(frozen=True)
class Declined:
    """A side did not react, or did not retreat. It never says whether the side could have."""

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
    """Each gun with its target."""
    hqs: tuple[str, ...]
    kind: Literal["guns_declared"] = "guns_declared"


class Modifier(StrEnum):
    CLOSE_TERRAIN = "close terrain"
    """One point a step (11.34)."""
    RIVER = "river"
    """Halved (11.35)."""
    NO_OBSERVER = "no observer"
    """Halved (13.42)."""
    GAS = "gas"
    """Halved, by a gas zone or contamination (27.31, 27.42)."""
    MINES = "mines"
    """Halved (29.23)."""
    DISRUPTED = "disrupted"
    """Halved (25.63)."""
    HIDDEN_TARGET = "hidden target"
    """From the air, halved by the target's terrain (23.32)."""
    NIGHT = "night"
    """From the air, halved (23.33, 25.37)."""


@dataclass(frozen=True)
class Shot:
    """One unit's part in a fire. The enemy is not told the steps or strength of distant units."""

    unit: str
    hex: Hex
    steps: int | None
    strength: float | None
    indirect: bool = False
    modifiers: tuple[Modifier, ...] = ()
    airframe: str | None = None
    """Set for a helicopter or the air unit, neither of which is among the forces' counters."""


@dataclass(frozen=True)
class Fired:
    """A fire was resolved: hits = max(0, total // 2 + modifier); // 4 if not acquired (25.52)."""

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
    acquired: bool = True
    """Whether the hex was acquired. If not, the firer's copy has no targets."""
    kind: Literal["fired"] = "fired"


@dataclass(frozen=True)
class Loss:
    """The steps that one unit lost, and those that it has left."""

    unit: str
    steps: int
    left: int | None


@dataclass(frozen=True)
class LossesTaken:
    """A side lost these steps to the last fire; perhaps none."""

    rule: ClassVar[str] = "11.55"
    side: Side
    hex: Hex
    losses: tuple[Loss, ...]
    absorbed: int | None
    """Hits absorbed by retreating (11.54) or by disruption (25.61)."""
    acquired: bool = True
    """Whether the hex was acquired. If not, the firer is not told what was absorbed or is left."""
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
    by: Literal["setup", "charges", "fire", "engineers"]
    destroyed: bool
    roll: int | None = None
    """The die roll, for set charges and engineers."""
    engineer: str | None = None
    kind: Literal["bridge_attacked"] = "bridge_attacked"


@dataclass(frozen=True)
class BridgeBuilt:
    rule: ClassVar[str] = "28.2"
    side: Side
    bridge: Hexside
    engineer: str | None = None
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
    """Whether the position was dug, not removed."""
    engineer: str | None = None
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
    """The game ended. The result is in the view."""

    rule: ClassVar[str] = "19.31"
    kind: Literal["game_ended"] = "game_ended"


@dataclass(frozen=True)
class Resupplied:
    rule: ClassVar[str] = "31"
    side: Side
    supplies: tuple[Supply, ...]
    helicopters: tuple[tuple[str, int], ...]
    """Each type with its steps."""
    kind: Literal["resupplied"] = "resupplied"


@dataclass(frozen=True)
class Regrouped:
    """A helicopter counter now has these steps. Only its own side is told."""

    rule: ClassVar[str] = "23.14"
    side: Side
    unit: str
    steps: int
    kind: Literal["regrouped"] = "regrouped"


class Factor(StrEnum):
    """What changes a roll for jamming (22.43) or acquisition (25.73)."""

    OUT_OF_COMMAND = "out of command"
    POSITION = "improved position"
    DISTANCE = "distance"
    TOWN = "town"
    CITY = "city"
    INTELLIGENCE = "intelligence"
    NIGHT = "night"


Factors = tuple[tuple[Factor, int], ...]


@dataclass(frozen=True)
class ManeuverJammed:
    """A side tried to jam a hex or a regiment, with or without success."""

    rule: ClassVar[str] = "22.2"
    side: Side
    hq: str
    hex: Hex | None
    regiment: str | None
    units: tuple[str, ...]
    roll: int
    factors: Factors
    thirds: int
    """The thirds taken off the units' movement; with 3 they became used."""
    asset_lost: bool
    kind: Literal["maneuver_jammed"] = "maneuver_jammed"


@dataclass(frozen=True)
class CombatJammed:
    """A side tried to jam the defenders in its attack, with or without success."""

    rule: ClassVar[str] = "22.3"
    side: Side
    hq: str
    hex: Hex
    roll: int
    factors: Factors
    silence: CombatJamming
    asset_lost: bool
    kind: Literal["combat_jammed"] = "combat_jammed"


@dataclass(frozen=True)
class StrikeOpened:
    rule: ClassVar[str] = "25.2"
    side: Side
    hex: Hex
    guns: tuple[str, ...]
    helicopter: str | None
    air_points: int
    kind: Literal["strike_opened"] = "strike_opened"


@dataclass(frozen=True)
class AirCalled:
    """A side called aircraft. The table is read at the roll less the air hits."""

    rule: ClassVar[str] = "25.33"
    side: Side
    nation: str
    overdrawn: int
    """Victory points paid."""
    roll: int
    air_hits: int
    aircraft: str
    steps: int
    kind: Literal["air_called"] = "air_called"


@dataclass(frozen=True)
class Launched:
    rule: ClassVar[str] = "23.25"
    side: Side
    sortie: Sortie
    kind: Literal["launched"] = "launched"


@dataclass(frozen=True)
class AntiAircraftFired:
    """A side fired SAMs or flak. The table is read at roll + strength, less 1 at night."""

    rule: ClassVar[str] = "24.2"
    side: Side
    sam: bool
    target: str
    """A ground counter, a helicopter counter or AIR_UNIT."""
    airframe: str | None
    hex: Hex
    strength: int
    night: bool
    roll: int
    aborted: int
    """The steps aborted, as the table has it. A smaller unit aborts all that it has."""
    hit_check: tuple[int, int] | None
    """The hit check's roll, and the defense that the roll had to beat."""
    killed: bool
    """Whether one of the aborted steps was eliminated."""
    kind: Literal["anti_aircraft_fired"] = "anti_aircraft_fired"


@dataclass(frozen=True)
class TurnedBack:
    """Airmobile units, or a helicopter that had no counter to spare, went back where they began."""

    rule: ClassVar[str] = "24.22"
    side: Side
    units: tuple[str, ...]
    hex: Hex | None
    """The hex that they went back to. None for a helicopter, and for off the map."""
    why: Literal["flak", "unacquired"]
    kind: Literal["turned_back"] = "turned_back"


@dataclass(frozen=True)
class WrittenOff:
    """Aborted steps were eliminated for want of a counter, so that the rest could go on."""

    rule: ClassVar[str] = "24.22"
    side: Side
    unit: str
    steps: int
    kind: Literal["written_off"] = "written_off"


@dataclass(frozen=True)
class Flew:
    rule: ClassVar[str] = "30.1"
    side: Side
    activity: Activity
    units: tuple[str, ...]
    start: Hex | None
    """The hex that they left, or None if they came from off the map."""
    hex: Hex
    kind: Literal["flew"] = "flew"


@dataclass(frozen=True)
class Spotted:
    """An attempt by `side` to acquire a hex.

    There is no roll from next to the hex, nor before play, nor with no spotter, when it fails.
    """

    rule: ClassVar[str] = "25.4"
    side: Side
    hex: Hex
    spotter: str | None
    roll: int | None
    factors: Factors
    needed: int
    acquired: bool
    units: tuple[tuple[str, int], ...]
    """What it showed: each with its steps, 0 for a dummy."""
    kind: Literal["spotted"] = "spotted"


@dataclass(frozen=True)
class Disrupted:
    rule: ClassVar[str] = "25.61"
    side: Side
    hex: Hex
    units: tuple[str, ...]
    kind: Literal["disrupted"] = "disrupted"


@dataclass(frozen=True)
class Interdicted:
    rule: ClassVar[str] = "26.2"
    side: Side
    hex: Hex
    guns: tuple[str, ...]
    value: int | None
    kind: Literal["interdicted"] = "interdicted"


@dataclass(frozen=True)
class InterdictionLifted:
    """A unit of the side that was firing on the hex entered it."""

    rule: ClassVar[str] = "26.5"
    side: Side
    hex: Hex
    kind: Literal["interdiction_lifted"] = "interdiction_lifted"


@dataclass(frozen=True)
class Delayed:
    """Units paid max(0, value + modifier) more movement points to leave an interdicted hex."""

    rule: ClassVar[str] = "26.3"
    side: Side
    units: tuple[str, ...]
    hex: Hex
    value: int
    roll: int
    modifier: int
    points: int
    kind: Literal["delayed"] = "delayed"


@dataclass(frozen=True)
class HeldUp:
    """A move ended in this hex, short of its goal."""

    rule: ClassVar[str] = "26.4"
    side: Side
    units: tuple[str, ...]
    hex: Hex
    why: Literal["mines", "interdiction"]
    kind: Literal["held_up"] = "held_up"


@dataclass(frozen=True)
class GasReleased:
    rule: ClassVar[str] = "27.13"
    side: Side
    hex: Hex
    persistent: bool
    kind: Literal["gas_released"] = "gas_released"


@dataclass(frozen=True)
class Gassed:
    """What a gas strike did to one acquired unit of `side`."""

    rule: ClassVar[str] = "27.22"
    side: Side
    unit: str
    hex: Hex
    roll: int
    modifier: int
    step_rolls: tuple[int, ...] | None
    """One for each step, if it was subject to loss."""
    loss: Loss | None
    contaminated: bool
    kind: Literal["gassed"] = "gassed"


@dataclass(frozen=True)
class Contaminated:
    """These units entered persistent gas."""

    rule: ClassVar[str] = "27.34"
    side: Side
    units: tuple[str, ...]
    hex: Hex
    kind: Literal["contaminated"] = "contaminated"


@dataclass(frozen=True)
class Decontaminated:
    rule: ClassVar[str] = "27.43"
    side: Side
    hq: str
    units: tuple[str, ...]
    hex: Hex
    kind: Literal["decontaminated"] = "decontaminated"


@dataclass(frozen=True)
class ObstaclesChanged:
    rule: ClassVar[str] = "28.6"
    side: Side
    hex: Hex
    engineer: str
    placed: bool
    kind: Literal["obstacles_changed"] = "obstacles_changed"


@dataclass(frozen=True)
class MinesLaid:
    rule: ClassVar[str] = "29.11"
    side: Side
    hex: Hex
    unit: str | None
    """The engineer or the gun; None at set-up."""
    dummy: bool | None
    kind: Literal["mines_laid"] = "mines_laid"


@dataclass(frozen=True)
class MinesRemoved:
    rule: ClassVar[str] = "29.12"
    side: Side
    hex: Hex
    engineer: str | None
    """The engineer who swept it, or None if the units of `side` found it to be a dummy (29.13)."""
    kind: Literal["mines_removed"] = "mines_removed"


@dataclass(frozen=True)
class MineAttack:
    """Mines attacked units of `side`. Each step is lost on a roll of `fatal` or less."""

    rule: ClassVar[str] = "29.24"
    side: Side
    units: tuple[str, ...]
    hex: Hex
    fatal: int | None
    rolls: tuple[int, ...] | None
    losses: tuple[Loss, ...]
    kind: Literal["mine_attack"] = "mine_attack"


@dataclass(frozen=True)
class AnsweredFor:
    """A standing order, or with no number the default, chose for a side. Only it is told."""

    side: Side
    topic: Topic
    hex: Hex | None
    orders: tuple[Order, ...]
    number: int | None = None
    standing: Order | None = None
    """The standing order itself, whose scope and conditions say why it applied."""
    kind: Literal["answered_for"] = "answered_for"


@dataclass(frozen=True)
class AnsweredWithReason(AnsweredFor):
    """A choice that was made for a side by weighing the position, and why it fell as it did."""

    kind: Literal["answered_with_reason"] = "answered_with_reason"  # type: ignore[assignment]
    reason: str = ""


@dataclass(frozen=True)
class Lapsed:
    """Lines were dropped because their step never came. Only their side is told."""

    side: Side
    orders: tuple[Order, ...]
    kind: Literal["lapsed"] = "lapsed"


@dataclass(frozen=True)
class Stopped:
    """The rest of a mail, or a whole sealed block, is held. Only its side is told."""

    side: Side
    reason: str
    """A sentence without its full stop."""
    rule: str | None
    orders: tuple[Order, ...]
    """The lines that did not run."""
    sealed: Moment | None = None
    kind: Literal["stopped"] = "stopped"


@dataclass(frozen=True)
class LastingHalted:
    """A lasting order has ended, or must miss this turn. Only its side is told."""

    side: Side
    order: Order
    reason: str
    """A sentence without its full stop."""
    rule: str | None = None
    ended: bool = True
    kind: Literal["lasting_halted"] = "lasting_halted"


@dataclass(frozen=True)
class Unsealed:
    """A sealed block began to run. Only its side is told."""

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
    | DummiesShown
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
    | Resupplied
    | Regrouped
    | ManeuverJammed
    | CombatJammed
    | StrikeOpened
    | AirCalled
    | Launched
    | AntiAircraftFired
    | TurnedBack
    | WrittenOff
    | Flew
    | Spotted
    | Disrupted
    | Interdicted
    | InterdictionLifted
    | Delayed
    | HeldUp
    | GasReleased
    | Gassed
    | Contaminated
    | Decontaminated
    | ObstaclesChanged
    | MinesLaid
    | MinesRemoved
    | MineAttack
    | AnsweredFor
    | AnsweredWithReason
    | Lapsed
    | Stopped
    | LastingHalted
    | Unsealed,
    Field(discriminator="kind"),
]
