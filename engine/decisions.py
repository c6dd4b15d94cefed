"""The decisions that the rules put to a player, and the exact answers that they take.

An answer names counters and hexes one by one, so feeding it back needs no route or policy.
"""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from typing import Annotated, Literal

from pydantic import Field

from engine.forces import Altitude, FlightMode, Side
from engine.hexes import Hex, Hexside

OFF_MAP = "offmap"
"""The name of the source of command points that is off the map (5.11)."""
AIR_UNIT = "air"
"""What the air unit of a strike goes by, since it has no counter of its own (25.38)."""


class Topic(StrEnum):
    """The kinds of decision. Each but MISSION is named for the order word that answers it."""

    BLOW = "blow"
    BUILD = "build"
    PLACE = "place"
    DIG = "dig"
    MARCH = "march"
    """The march before play that some scenarios give."""
    PLAN = "plan"
    ACTIVATE = "activate"
    MISSION = "mission"
    """What the active formation does next: a strike, a mission, set charges, or `end`."""
    MOVE = "move"
    DIVERT = "divert"
    LEAD = "lead"
    PAY = "pay"
    RAZE = "raze"
    TOP = "top"
    SHOOT = "shoot"
    REACT = "react"
    SUPPORT = "support"
    GUNS = "guns"
    DEFEND = "defend"
    FIRE = "fire"
    RETREAT = "retreat"
    KILL = "kill"
    ADVANCE = "advance"
    REDEPLOY = "redeploy"
    RESTORE = "restore"
    HALT = "halt"
    """Whether a stack stops, turns or goes on, after fire, interdiction or flak at take-off."""
    ENTRENCH = "entrench"
    """Where the free positions that some scenarios give are dug, in Bookkeeping."""
    LAY = "lay"
    STRIKE = "strike"
    """The mines and the air strikes before play that some scenarios give."""
    JAM = "jam"
    """Combat jamming during a mission, and otherwise maneuver jamming."""
    COVER = "cover"
    HELI = "heli"
    AIR = "air"
    FLAK = "flak"
    ABORT = "abort"
    SPOTTER = "spotter"
    DISRUPT = "disrupt"
    LOSE = "lose"
    ENGINEER = "engineer"
    """Answered by `build`, `demolish`, `lay`, `sweep`, `obstruct`, `unblock` and `dig`."""
    DECONTAMINATE = "decontaminate"

    def has(self, trait: "Trait") -> bool:
        return trait in TOPICS[self].flags


class Trait(Flag):
    """The ways in which decisions on one topic are treated differently from others."""

    SETUP = auto()
    """The decision comes before play begins. Such a topic is also MAIN."""
    MAIN = auto()
    """The decision is part of a player's own move, whose lines run in the order written."""
    STANDING = auto()
    """The topic can be set to `ask`, `auto` or `never`, and has a default policy."""
    ADVANCED = auto()
    """Only the Advanced Game has the decision."""
    REPEATING = auto()
    """The decision takes any number of lines, and is over when they run out."""
    BY_UNIT = auto()
    """Each unit follows the standing order that is narrowest for it."""
    BY_SUBJECT = auto()
    """A line names what it is about, so it may stand anywhere in an activation."""
    ATTACK_STEP = auto()
    """The decision is a step of one's own attack, so its lines go below the attack's line."""
    INTERRUPT = auto()
    """The decision never arises in the player's own move."""
    DEFENCE = auto()
    """The decision is one of the defender's steps before fire, which one mail may all answer."""
    IN_MISSIONS = auto()
    """The orders of this set-up topic may also be given in an activation."""
    MID_STEP = auto()
    """The decision comes in the middle of a step, so play cannot restart there from the state."""
    REORGANISING = auto()
    """The player may first reorganise, as he may not in the middle of a move or a fire."""
    ROUTINE = auto()
    """The report does not mention what the default policy chose."""
    RARE = auto()
    """The report does not mention the default policy if it chose to do nothing."""


@dataclass(frozen=True)
class Traits:
    """One topic's row in TOPICS."""

    flags: Trait
    compulsory_by: str | None = None
    """The number of the rule that forbids declining the decision, if there is one."""


T = Trait
TOPICS = {
    Topic.BLOW: Traits(T.SETUP | T.MAIN | T.REPEATING | T.IN_MISSIONS | T.REORGANISING),
    Topic.BUILD: Traits(T.SETUP | T.MAIN | T.REPEATING | T.REORGANISING),
    Topic.PLACE: Traits(T.SETUP | T.MAIN),
    Topic.DIG: Traits(T.SETUP | T.MAIN | T.REPEATING | T.REORGANISING),
    Topic.MARCH: Traits(T.SETUP | T.MAIN | T.REPEATING | T.IN_MISSIONS | T.REORGANISING),
    Topic.PLAN: Traits(T.MAIN | T.REPEATING | T.REORGANISING),
    Topic.ACTIVATE: Traits(T.MAIN | T.REORGANISING),
    Topic.MISSION: Traits(T.MAIN | T.REORGANISING),
    Topic.MOVE: Traits(T.REPEATING | T.ATTACK_STEP | T.REORGANISING),
    Topic.LAY: Traits(T.SETUP | T.MAIN | T.ADVANCED | T.REPEATING | T.REORGANISING),
    Topic.STRIKE: Traits(
        T.SETUP | T.MAIN | T.ADVANCED | T.REPEATING | T.IN_MISSIONS | T.REORGANISING
    ),
    Topic.REACT: Traits(
        T.STANDING | T.REPEATING | T.BY_UNIT | T.INTERRUPT | T.DEFENCE | T.REORGANISING
    ),
    Topic.GUNS: Traits(
        T.STANDING | T.REPEATING | T.BY_UNIT | T.INTERRUPT | T.DEFENCE | T.REORGANISING
    ),
    Topic.DEFEND: Traits(
        T.STANDING | T.REPEATING | T.BY_UNIT | T.INTERRUPT | T.DEFENCE | T.REORGANISING
    ),
    Topic.SHOOT: Traits(T.STANDING | T.BY_UNIT | T.MID_STEP),
    Topic.RETREAT: Traits(T.STANDING | T.INTERRUPT),
    Topic.KILL: Traits(T.STANDING | T.MID_STEP, compulsory_by="11.55"),
    Topic.DIVERT: Traits(T.STANDING | T.INTERRUPT | T.MID_STEP, compulsory_by="19.28"),
    Topic.HALT: Traits(T.STANDING | T.MID_STEP | T.RARE),
    Topic.RAZE: Traits(T.STANDING | T.BY_SUBJECT | T.MID_STEP),
    Topic.TOP: Traits(T.STANDING | T.BY_SUBJECT | T.MID_STEP | T.ROUTINE),
    Topic.PAY: Traits(T.STANDING | T.MID_STEP | T.ROUTINE, compulsory_by="5.34"),
    Topic.LEAD: Traits(T.STANDING | T.BY_SUBJECT | T.MID_STEP | T.ROUTINE, compulsory_by="4.48"),
    Topic.SUPPORT: Traits(
        T.STANDING | T.REPEATING | T.BY_UNIT | T.ATTACK_STEP | T.REORGANISING | T.ROUTINE
    ),
    Topic.FIRE: Traits(T.STANDING | T.BY_UNIT | T.ATTACK_STEP | T.REORGANISING | T.ROUTINE),
    Topic.ADVANCE: Traits(T.STANDING | T.REPEATING | T.BY_UNIT | T.ATTACK_STEP | T.REORGANISING),
    Topic.REDEPLOY: Traits(
        T.MAIN | T.STANDING | T.REPEATING | T.BY_UNIT | T.REORGANISING | T.ROUTINE
    ),
    Topic.ENTRENCH: Traits(T.STANDING | T.INTERRUPT | T.ROUTINE),
    Topic.RESTORE: Traits(T.STANDING | T.REPEATING | T.REORGANISING),
    Topic.JAM: Traits(
        T.STANDING | T.ADVANCED | T.REPEATING | T.BY_UNIT | T.ATTACK_STEP | T.REORGANISING | T.RARE
    ),
    Topic.COVER: Traits(
        T.STANDING | T.ADVANCED | T.INTERRUPT | T.DEFENCE | T.REORGANISING | T.RARE
    ),
    Topic.HELI: Traits(T.STANDING | T.ADVANCED | T.ATTACK_STEP | T.REORGANISING | T.RARE),
    Topic.AIR: Traits(T.STANDING | T.ADVANCED, compulsory_by="25.34"),
    Topic.FLAK: Traits(T.STANDING | T.ADVANCED | T.REPEATING | T.MID_STEP),
    Topic.ABORT: Traits(T.STANDING | T.ADVANCED | T.MID_STEP, compulsory_by="24.22"),
    Topic.SPOTTER: Traits(T.STANDING | T.ADVANCED | T.MID_STEP | T.ROUTINE, compulsory_by="25.41"),
    Topic.DISRUPT: Traits(T.STANDING | T.ADVANCED | T.INTERRUPT),
    Topic.LOSE: Traits(T.STANDING | T.ADVANCED | T.INTERRUPT | T.RARE, compulsory_by="25.62"),
    Topic.ENGINEER: Traits(
        T.MAIN | T.STANDING | T.ADVANCED | T.REPEATING | T.BY_UNIT | T.REORGANISING | T.RARE
    ),
    Topic.DECONTAMINATE: Traits(
        T.STANDING | T.ADVANCED | T.REPEATING | T.BY_UNIT | T.INTERRUPT | T.REORGANISING
    ),
}
"""The traits of every topic. Players are shown the STANDING topics in this order."""


def topics_with(trait: Trait) -> frozenset[Topic]:
    return frozenset(topic for topic in TOPICS if topic.has(trait))


SETUP_TOPICS = topics_with(Trait.SETUP)
MAIN_TOPICS = topics_with(Trait.MAIN)
ADVANCED_TOPICS = topics_with(Trait.ADVANCED)
REPEATING = topics_with(Trait.REPEATING)
REORGANISING = topics_with(Trait.REORGANISING)
ATTACK_STEPS = topics_with(Trait.ATTACK_STEP)
STANDING_TOPICS = tuple(topic for topic in TOPICS if topic.has(Trait.STANDING))
COMPULSORY = {topic: row.compulsory_by for topic, row in TOPICS.items() if row.compulsory_by}


class Activity(StrEnum):
    """The rows of the activity summary (4.7)."""

    MARCH = "march"
    HASTY = "hasty"
    ASSAULT = "assault"
    RESERVE = "reserve"
    REACTION = "reaction"

    @property
    def attack(self) -> bool:
        return self in (Activity.HASTY, Activity.ASSAULT)


class FireKind(StrEnum):
    """The occasions on which units fire."""

    OFFENSIVE = "offensive"
    DEFENSIVE = "defensive"
    INFILTRATION = "infiltration"
    RETREAT = "retreat"
    STRIKE = "strike"


class Task(StrEnum):
    """The tasks of an engineer (28), and one of an HQ (27.43). The values are the order words."""

    BUILD = "build"
    DEMOLISH = "demolish"
    LAY = "lay mines"
    LAY_DUMMY = "lay dummy mines"
    SWEEP = "sweep"
    OBSTRUCT = "obstruct"
    UNBLOCK = "unblock"
    DIG = "dig"
    DECONTAMINATE = "decontaminate"


@dataclass(frozen=True)
class Target:
    """A unit under fire, with the defense of each of its steps there (11.53)."""

    unit: str
    steps: int
    defense: int


@dataclass(frozen=True)
class Decision:
    """A choice that one side must make. It holds only what that side may know."""

    topic: Topic
    side: Side
    hex: Hex | None = None
    """Where: the objective, the hex under fire, the stack or the position."""
    units: tuple[str, ...] = ()
    """SHOOT, FLAK: the enemy units to be fired on. LEAD, SPOTTER: those to choose from.

    RAZE: who leaves. ABORT: who was hit. HELI, in a strike: the helicopter that was named.
    HALT: the moving stack.
    """
    hexes: tuple[Hex, ...] = ()
    """DIVERT: the entry hexes to choose from. FLAK: where each of the units is.

    COVER, HELI, AIR: those of which one must be in range.
    """
    fire: FireKind | None = None
    """SHOOT, KILL."""
    hits: int = 0
    """RETREAT, KILL, DISRUPT, LOSE: those to be absorbed. ABORT: the steps aborted.

    HALT: the steps that the move has cost so far, or 0 if it has just cost none.
    """
    targets: tuple[Target, ...] = ()
    """RETREAT, KILL, DISRUPT, LOSE."""
    ways: tuple[tuple[str, ...], ...] = ()
    """PAY: each way to pay, as one source per point; the thriftiest first."""
    landing: bool = False
    """FLAK: at an airmobile move's destination."""


@dataclass(frozen=True)
class Done:
    """Nothing, or nothing more: a pass, the end of an activation, `none`."""

    kind: Literal["done"] = "done"


@dataclass(frozen=True)
class Placement:
    """A counter put on the map: at set-up (no steps for a dummy), or an HQ returning."""

    unit: str
    hex: Hex
    steps: int
    kind: Literal["placement"] = "placement"


@dataclass(frozen=True)
class Forming:
    """Arriving steps put on a counter, still off the map (19.25)."""

    unit: str
    steps: int
    kind: Literal["forming"] = "forming"


@dataclass(frozen=True)
class Demolition:
    """Bridges to be blown."""

    bridges: tuple[Hexside, ...]
    kind: Literal["demolition"] = "demolition"


@dataclass(frozen=True)
class Construction:
    """A bridge to be built at set-up."""

    bridge: Hexside
    kind: Literal["construction"] = "construction"


@dataclass(frozen=True)
class Plot:
    """The mission that the Pact plots for some regiments; None for no mission."""

    regiments: tuple[str, ...]
    activity: Activity | None
    kind: Literal["plot"] = "plot"


@dataclass(frozen=True)
class Activation:
    """The formation that a side activates."""

    formation: str
    attached: str | None = None
    """An airmobile regiment that is activated along with it (30.32)."""
    kind: Literal["activation"] = "activation"


@dataclass(frozen=True)
class AttackDeclaration:
    """The start of a hasty attack or an assault."""

    activity: Activity
    units: tuple[str, ...]
    regiments: tuple[str, ...] = ()
    """Pact regiments that take part with whatever is near their lead units, beside `units`."""
    objective: Hex | None = None
    bridge: Hexside | None = None
    without: tuple[str, ...] = ()
    """Units of those regiments that the choice of lead units must leave behind."""
    kind: Literal["opening"] = "opening"


@dataclass(frozen=True)
class BlockedEntry:
    """Reinforcements announce that they are about to go round a blocked entry (19.28)."""

    contingent: int
    kind: Literal["approach"] = "approach"


@dataclass(frozen=True)
class Travel:
    """One stack's move. `path` is the hexes entered, so it may be empty."""

    units: tuple[str, ...]
    path: tuple[Hex, ...]
    exits: bool = False
    pickups: tuple[str, ...] = ()
    """Each joins when the stack enters its hex."""
    dropoffs: tuple[tuple[str, Hex], ...] = ()
    by_air: bool = False
    """`path` is then the one hex where it lands (30.15)."""
    kind: Literal["travel"] = "travel"


@dataclass(frozen=True)
class UnitChoice:
    """Units that lead, go on top, spot, fire or advance; or for losses, a unit for each step."""

    units: tuple[str, ...]
    kind: Literal["pick"] = "pick"


@dataclass(frozen=True)
class HexChoice:
    """A hex to retreat to, to enter by, to dig, to raze or to disrupt."""

    hex: Hex
    kind: Literal["spot"] = "spot"


@dataclass(frozen=True)
class FreePositionChoice:
    """A hex for a free position, chosen with the reserve moves; None to dig no more."""

    hex: Hex | None
    kind: Literal["earmark"] = "earmark"


@dataclass(frozen=True)
class Entrenchment:
    """The hexes in which all of a turn's free positions are dug (31.37, 31.68)."""

    hexes: tuple[Hex, ...]
    kind: Literal["entrenchment"] = "entrenchment"


@dataclass(frozen=True)
class Payment:
    """The source of each command point that is paid."""

    sources: tuple[str, ...]
    kind: Literal["payment"] = "payment"


@dataclass(frozen=True)
class Aim:
    """One unit's steps turned on a hex: defensive fire or, with an HQ, indirect fire."""

    unit: str
    target: Hex
    steps: int | None = None
    """None for all."""
    hq: str | None = None
    kind: Literal["aim"] = "aim"


@dataclass(frozen=True)
class Reorganisation:
    """Steps pass from one counter to another, which may be new to the map (6.2).

    With no steps the new counter is a dummy; with `leaves_dummy` the old one is (6.41).
    """

    source: str
    receiver: str
    steps: int
    leaves_dummy: bool = False
    kind: Literal["shift"] = "shift"


@dataclass(frozen=True)
class DummyRemoval:
    """A dummy is taken off by its owner (6.42)."""

    unit: str
    kind: Literal["lift"] = "lift"


@dataclass(frozen=True)
class Regrouping:
    """A helicopter counter takes or gives up steps within its box, to end with these (23.14)."""

    unit: str
    steps: int
    kind: Literal["regrouping"] = "regrouping"


@dataclass(frozen=True)
class Jamming:
    """An attempt on a hex or a regiment (22.2) or, with neither, combat jamming (22.3)."""

    hq: str
    hex: Hex | None = None
    regiment: str | None = None
    kind: Literal["jamming"] = "jamming"


@dataclass(frozen=True)
class Bombardment:
    """A fire strike (25.1)."""

    hex: Hex
    guns: tuple[str, ...] = ()
    helicopter: str | None = None
    air_points: int = 0
    kind: Literal["bombardment"] = "bombardment"


@dataclass(frozen=True)
class InterdictionStrike:
    """An interdiction strike (26)."""

    hex: Hex
    guns: tuple[str, ...]
    kind: Literal["barrage"] = "barrage"


@dataclass(frozen=True)
class GasStrike:
    """A chemical strike on a hex (27)."""

    hex: Hex
    persistent: bool
    kind: Literal["gassing"] = "gassing"


@dataclass(frozen=True)
class MinePlacement:
    """A minefield fired by a gun (29.3) or, with none, laid at set-up."""

    hex: Hex
    dummy: bool
    gun: str | None = None
    kind: Literal["mining"] = "mining"


@dataclass(frozen=True)
class Launch:
    """A helicopter counter, or AIR_UNIT, is put on the map (23.25, 25.36)."""

    unit: str
    hex: Hex
    mode: FlightMode
    altitude: Altitude = Altitude.LOW
    kind: Literal["launch"] = "launch"


@dataclass(frozen=True)
class FlakAllocation:
    """So much flak strength turned on one enemy unit (24.13, 24.15)."""

    target: str
    strength: int
    kind: Literal["claim"] = "claim"


@dataclass(frozen=True)
class AbortChoice:
    """Whether a flight with no counter for aborted steps goes home whole or loses them (24.22)."""

    whole: bool
    kind: Literal["recall"] = "recall"


@dataclass(frozen=True)
class EngineerAction:
    """One unit's task. BUILD and DEMOLISH have a bridge; every other task has a hex."""

    task: Task
    unit: str
    hex: Hex | None = None
    bridge: Hexside | None = None
    kind: Literal["action"] = "action"


Answer = Annotated[
    Done
    | Placement
    | Forming
    | Demolition
    | Construction
    | Plot
    | Activation
    | AttackDeclaration
    | BlockedEntry
    | Travel
    | UnitChoice
    | HexChoice
    | FreePositionChoice
    | Entrenchment
    | Payment
    | Aim
    | Reorganisation
    | DummyRemoval
    | Regrouping
    | Jamming
    | Bombardment
    | InterdictionStrike
    | GasStrike
    | MinePlacement
    | Launch
    | FlakAllocation
    | AbortChoice
    | EngineerAction,
    Field(discriminator="kind"),
]
