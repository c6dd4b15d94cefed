"""A scenario as the rules use it: every zone already worked out as hexes (19, 20)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from engine.board import Board
from engine.forces import Forces, Side
from engine.hexes import Hex, Hexside, neighbours


@dataclass(frozen=True)
class Zone:
    text: str
    """Its description for players, such as "south of the upper autobahn"."""
    hexes: frozenset[Hex]


class Stock(StrEnum):
    """The points that a nation spends (25.31, 27.11, 28.41, 29.31)."""

    AIR = "air"
    MINES = "mines"
    ADM = "adm"
    PERSISTENT_GAS = "persistent_gas"
    GAS = "gas"


@dataclass(frozen=True)
class Supply:
    stock: Stock
    nation: str
    points: int


@dataclass(frozen=True)
class Surprise:
    """A surprised side: no EW or engineering, and units start used, with no infiltration fire."""

    side: Side
    alert: tuple[str, ...] = ()
    """Formations whose units are spared."""


@dataclass(frozen=True)
class GameTurn:
    """One turn's time of day, and the support that each side has in it."""

    day: int
    time: str
    night: bool
    off_map_points: Mapping[Side, int]
    initiative: Side | None = None
    """Who has the Initiative Phase without a roll."""
    reserve_initiative: Side | None = None
    """Who has the Reserve and Engineering Phases without a roll."""
    free_positions: Mapping[Side, int] = field(default_factory=dict)
    """Improved positions that a side may dig in the Bookkeeping Phase."""
    charges: bool = True
    """Whether set charges may be fired (16.1)."""
    intelligence: Mapping[Side, int] = field(default_factory=dict)
    sam: Mapping[Side, int] = field(default_factory=dict)
    transport: Mapping[Side, int] = field(default_factory=dict)
    """The levels in force (25.43, 24.12, 30.13); 0 for a side that is left out."""
    supplies: tuple[Supply, ...] = ()
    helicopters: Mapping[str, int] = field(default_factory=dict)
    """Points, and steps by type, that are added as the turn starts; turn 1's, before the set-up."""
    surprise: Surprise | None = None


@dataclass(frozen=True)
class Tether:
    """A limit that keeps a set-up within some hexes of one of these counters."""

    counters: tuple[str, ...]
    within: int


@dataclass(frozen=True)
class Contingent:
    """Steps that set up together (19.12) or arrive together (19.2)."""

    id: int
    """Its place in `Scenario.contingents`."""
    side: Side
    steps: Mapping[str, int]
    """The steps by pool id."""
    zones: tuple[Zone, ...]
    """Where it sets up, all in one of these; or the one stretch of map edge where it enters."""
    stage: int | None = None
    """The set-up stage that deploys it or marches it on; None for a reinforcement."""
    turn: int = 0
    """The turn from which it may enter; 1 for a pre-game march; 0 if it sets up on the map."""
    own_zone: bool = False
    """No two contingents of a stage that have this may choose the same zone."""
    clear_of_enemy: bool = False
    """Whether it must set up away from enemy units, not next to one."""
    near: Tether | None = None
    exact_steps: Mapping[str, int] = field(default_factory=dict)
    """By pool id: what each of its counters must set up with."""
    fewer: int = 0
    """The number of its steps that never set up. Its player chooses which, in secret."""
    moves_from: int = 1
    """Before this turn the counters of its pools may only fire and retreat."""
    trigger: "Trigger | None" = None
    """What brings it on. Its `turn` is then past the scenario's last; see `Tracks.due`."""
    by_air: bool = False
    """Whether it enters by airmobile movement (30.15). Its one zone then has no hexes."""
    rest_by_air: int | None = None
    """Any part may stay out of the set-up, and joins this contingent: of turn 1, with no steps."""


class StageKind(StrEnum):
    BLOW = "blow"
    BUILD = "build"
    DEPLOY = "deploy"
    DIG = "dig"
    PLAN = "plan"
    MARCH = "march"
    LAY = "lay"
    STRIKE = "strike"


@dataclass(frozen=True)
class Stage:
    """One player's part of the set-up."""

    side: Side
    kind: StageKind
    bridges: tuple[Hexside, ...] = ()
    """BLOW: those that may be blown, in the board's order. BUILD: the hexsides to choose from."""
    positions: int = 0
    """DIG: how many improved positions, each in a hex that holds a friendly counter."""
    formations: tuple[str, ...] = ()
    """DIG: if any are given, the counter must be of one of these.

    STRIKE: those whose units gain defense from terrain.
    """
    count: int = 0
    """BUILD: how many bridges. LAY: how many real minefields. STRIKE: how many air points."""
    dummies: int = 0
    """LAY: how many dummy minefields."""
    zone: Zone | None = None
    """LAY: where the minefields may go."""


@dataclass(frozen=True)
class Exit:
    side: Side
    zone: Zone


class Counted(StrEnum):
    """The things that a victory condition can count."""

    LOSSES = "losses"
    """Steps of the side that were eliminated, helicopters and aircraft too (19.32)."""
    STEPS = "steps"
    """Steps of the side that are on the map."""
    EXITED = "exited"
    """Steps of the side that left the map."""
    SHATTERED = "shattered"
    UNSHATTERED = "unshattered"
    """Brigades or regiments of the side, of those that can shatter."""
    CITY_HEXES = "city_hexes"
    """City hexes that the side controls."""
    CROSSINGS = "crossings"
    """Hexsides that a real unit of the side has ever crossed."""
    FLOWN_IN = "flown_in"
    """Formations of the side of which anything has ever entered by air, or tried to."""
    OVERDRAWN = "overdrawn"
    """Air points that the side spent without having them (25.31)."""


@dataclass(frozen=True)
class Tally:
    """Something to count for victory."""

    what: Counted
    of: Side
    hexes: frozenset[Hex] | None = None
    """CITY_HEXES, STEPS: only these. UNSHATTERED: those with every step in these, or `exited`."""
    line_to: frozenset[Hex] | None = None
    """CITY_HEXES: only those with a line of communication to one of these (19.34)."""
    hexsides: frozenset[Hexside] = frozenset()
    """CROSSINGS: the river hexsides that count."""
    no_line_to: frozenset[Hex] | None = None
    """CITY_HEXES: only those with no such line."""
    exited: bool = False
    """UNSHATTERED: steps that have left the map are where they should be."""
    formations: tuple[str, ...] = ()
    """STEPS, SHATTERED, UNSHATTERED, FLOWN_IN: if any are given, only these."""
    airmobile: bool | None = None
    """STEPS, EXITED: if it is given, only the steps that are airmobile, or that are not."""
    due: bool = False
    """STEPS: also those that could have entered by road, and have not."""

    @property
    def secret(self) -> bool:
        """Whether it depends on where steps are, which only their owner knows (6.31)."""
        placed = self.what is Counted.UNSHATTERED and self.hexes is not None
        return placed or self.what is Counted.STEPS


class Test(StrEnum):
    """How a count scores: for each one, once if there is any, or once if there is none."""

    EACH = "each"
    ANY = "any"
    NONE = "none"


@dataclass(frozen=True)
class Trigger:
    """A test that brings reinforcements, so many turns after it first holds as a turn ends."""

    text: str
    """Its wording for players, such as "the Pact controls all of Schweinfurt"."""
    turns: int
    test: Test
    tally: Tally


@dataclass(frozen=True)
class Award:
    """Victory points that a side earns when a count passes a test."""

    side: Side
    text: str
    """Its wording for players, without the points: "each enemy step eliminated"."""
    points: int
    test: Test
    tally: Tally | None
    """What is counted, or None for points that the side always has."""
    best_of: str | None = None
    """A name shared by awards of which only the one worth most scores."""


@dataclass(frozen=True)
class DecisiveWin:
    """A condition that wins the game whatever the points."""

    side: Side
    text: str
    test: Test
    """ANY or NONE, judged when the game ends."""
    tally: Tally
    at_once: bool = False
    """The game ends as soon as it holds."""


@dataclass(frozen=True)
class Victory:
    awards: tuple[Award, ...]
    decisive: tuple[DecisiveWin, ...]
    scale: tuple[tuple[int, str], ...]
    """(least margin, name of the victory), rising. A smaller margin is a draw."""

    @property
    def tallies(self) -> list[Tally]:
        scored = [award.tally for award in self.awards if award.tally]
        return scored + [win.tally for win in self.decisive]


class Cue(StrEnum):
    """What a report must hold for a lesson to go in it."""

    FIGHT = "fight"
    END = "end"


class Blank(StrEnum):
    """What a lesson leaves to be filled in from the position."""

    UNIT = "{unit}"
    ENEMY = "{enemy}"
    HERE = "{here}"


@dataclass(frozen=True)
class Lesson:
    """One idea for the top of a report. It has no effect on play."""

    title: str
    """Lessons with one title are ways to teach one idea, and a side gets only one of them."""
    side: Side
    text: tuple[str, ...]
    requests: tuple[str, ...]
    """Lines to try first, each a mail of its own that moves nothing."""
    answers: Mapping[str, tuple[str, ...]]
    """By the topic of the question: mails that may answer it, the best first."""
    from_turn: int
    cue: Cue | None
    repeats: bool


@dataclass(frozen=True, eq=False)
class Scenario:
    """Everything about a game that is fixed before play."""

    id: str
    title: str
    summary: str
    notes: Mapping[Side, tuple[str, ...]]
    """Special rules and warnings for each side's first mail."""
    board: Board
    forces: Forces
    """Only the formations and pools that take part, under the commands that they have here."""
    area: frozenset[Hex]
    turns: tuple[GameTurn, ...]
    blown: frozenset[Hexside]
    """Bridges that are down before the set-up."""
    stages: tuple[Stage, ...]
    contingents: tuple[Contingent, ...]
    exits: tuple[Exit, ...]
    victory: Victory
    liaisons: frozenset[tuple[str, str]] = frozenset()
    """HQs, each with another nation whose guns it may coordinate in its side's own attacks."""
    advanced: bool = False
    """Whether chapters 21 to 30 are in play."""
    jammers: frozenset[str] = frozenset()
    """The HQs that start with an EW asset (22.11)."""
    shared_guns: frozenset[frozenset[str]] = frozenset()
    """Sets of Pact divisions that count as one for artillery (31.46)."""
    lessons: tuple[Lesson, ...] = ()

    @property
    def has_gas(self) -> bool:
        """Whether it gives a side gas points, for a game with chemical weapons (27.12)."""
        supplies = (supply for turn in self.turns for supply in turn.supplies)
        gases = (Stock.GAS, Stock.PERSISTENT_GAS)
        return self.advanced and any(each.points and each.stock in gases for each in supplies)

    @cached_property
    def edge(self) -> frozenset[Hex]:
        """The hexes in play that have a side on the edge of the play area."""
        return frozenset(hex_ for hex_ in self.area if not self.area.issuperset(neighbours(hex_)))

    @cached_property
    def bridges(self) -> tuple[Hexside, ...]:
        """The bridges with both ends in play, in the board's order."""
        return tuple(bridge for bridge in self.board.bridges if self.area.issuperset(bridge))
