"""What lies open on the table for both sides: the tracks, the markers and the mission in hand."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from engine import markers
from engine.decisions import Activity, Aim, Jamming, Travel
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.scenario import Contingent, GameTurn, Stock
from engine.serialization import SortedSet

UNMARKED_RULES = 2
"""The version that stands for rules 1 and 2, whose positions were stored without one."""


class Phase(StrEnum):
    """The phases, in the order of play (3.1, 21.2)."""

    SETUP = "setup"
    PLANNING = "planning"
    INITIATIVE = "initiative"
    MISSION = "mission"
    RESERVE = "reserve"
    ENGINEERING = "engineering"
    DECONTAMINATION = "decontamination"
    """The start of the Bookkeeping Phase, before any marker is cleared."""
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
    """The number of missions so far in this activation."""
    activated: SortedSet[str] = field(default_factory=set)
    regiments_run: SortedSet[str] = field(default_factory=set)
    """Pact regiments that have had their mission this turn."""
    passes: int = 0
    dug: int = 0
    """Positions dug, bridges built or air points spent in this set-up stage."""
    spent: dict[str, int] = field(default_factory=dict)
    """NATO's command points spent this turn, by source (5.36)."""
    shattered: SortedSet[str] = field(default_factory=set)
    lost_hqs: dict[str, int] = field(default_factory=dict)
    """The lost HQs, each with the turn at whose end it may return (5.41)."""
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
    chemical: bool = False
    """Whether the game was made with the optional chapter 27."""
    attached: str | None = None
    """The airmobile regiment that was activated along with the active formation (30.32)."""
    jams: list[Jamming] | None = None
    """The attempts declared, while the Maneuver Jamming Segment lasts."""
    jammed: SortedSet[str] = field(default_factory=set)
    """The units that jamming has slowed or used up in this activation."""
    ew_used: SortedSet[str] = field(default_factory=set)
    ew_lost: SortedSet[str] = field(default_factory=set)
    """The scenario's `jammers` that have lost their asset (22.11, 22.13)."""
    strike: markers.FireStrike | None = None
    struck: SortedSet[Hex] = field(default_factory=set)
    """The targets of this segment's fire strikes (25.11)."""
    volleys: list[markers.Volley] = field(default_factory=list)
    """The flak fired at units that are in the air together (24.15)."""
    stocks: dict[str, int] = field(default_factory=dict)
    """Points left. Read them with `stock`."""
    air_spent: dict[str, int] = field(default_factory=dict)
    """The air points spent this turn, by nation (25.32)."""
    overdrawn: dict[Side, int] = field(default_factory=dict)
    """Air points paid for with victory points (25.31)."""
    air_hits: dict[Side, int] = field(default_factory=dict)
    helicopters_lost: dict[str, int] = field(default_factory=dict)
    """The helicopter steps lost, by type."""
    transport_lost: dict[Side, int] = field(default_factory=dict)
    flown_in: SortedSet[str] = field(default_factory=set)
    """Formations of which a counter has come onto the map by air, or has tried to."""
    receivers: SortedSet[str] = field(default_factory=set)
    """The units that have had their point paid, in the transfers now being made (6.26)."""
    rules: int = UNMARKED_RULES
    """The version of the rules by which the present mission is played."""

    def stock(self, stock: Stock, nation: str) -> int:
        return self.stocks.get(f"{stock}:{nation}", 0)

    def add_stock(self, stock: Stock, nation: str, points: int) -> None:
        self.stocks[f"{stock}:{nation}"] = self.stock(stock, nation) + points

    def transport(self, turn: GameTurn, side: Side) -> int:
        """The airmobile steps that a side can fly in a turn (30.13)."""
        return max(0, turn.transport.get(side, 0) - self.transport_lost.get(side, 0))

    def due(self, contingent: Contingent) -> int:
        """The turn from which a contingent may enter; 0 if it sets up on the map."""
        return self.triggered.get(contingent.id, contingent.turn)


@dataclass
class Markers:
    blown: SortedSet[Hexside] = field(default_factory=set)
    no_charges: SortedSet[Hexside] = field(default_factory=set)
    """Bridges that set charges can no longer destroy (16.1)."""
    pact_cities: SortedSet[Hex] = field(default_factory=set)
    """The city hexes that the Pact controls. Every other is NATO's (15)."""
    positions: SortedSet[Hex] = field(default_factory=set)
    built: SortedSet[Hexside] = field(default_factory=set)
    """Military bridges (28.23)."""
    obstacles: SortedSet[Hex] = field(default_factory=set)
    mines: dict[Hex, markers.Minefield] = field(default_factory=dict)
    interdictions: list[markers.Interdiction] = field(default_factory=list)
    gas: list[markers.GasZone] = field(default_factory=list)
    sorties: list[markers.Sortie] = field(default_factory=list)


class Step(StrEnum):
    """The steps of an attack, in order (10.1, 21.3). A march or reserve move has only the first."""

    MOVEMENT = "movement"
    LANDING = "landing"
    """Units that came by air must find their objective (30.17)."""
    JAMMING = "jamming"
    REACTION = "reaction"
    COVER = "cover"
    SUPPORT = "support"
    GUNS = "guns"
    DEFENSIVE_FIRE = "defensive fire"
    HELICOPTER = "helicopter"
    OFFENSIVE_FIRE = "offensive fire"
    RETREAT = "retreat"
    ADVANCE = "advance"


@dataclass(frozen=True)
class Pause:
    """A move that waits for its owner to say how it goes on (11.84, 26.3, 30.12)."""

    cause: Literal["fire", "interdiction", "flak"]
    units: tuple[str, ...]
    spent: int = 0
    """The quarter points spent so far, with those of any interdiction in this hex."""
    under_way: bool = False
    """Whether the stack has entered a hex, and so has lost its right to one at any cost (8.13)."""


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
    """The units of the group whose move is over."""
    leads: dict[str, Hex | None] = field(default_factory=dict)
    """Each Pact regiment in it, and where its lead unit stood."""
    paid: list[tuple[Hex | None, str]] = field(default_factory=list)
    """NATO's command points spent on it, as hex (None off the map) and source."""
    travel: Travel | None = None
    """The move in progress, or after a pause the rest of it. Only its owner's view has it."""
    pause: Pause | None = None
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
    """The hits scored by offensive fire."""
    flown: dict[str, Hex | None] = field(default_factory=dict)
    """The units of the group that moved by air, and from where."""
    silence: markers.CombatJamming = markers.CombatJamming.NONE
