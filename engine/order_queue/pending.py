"""The types for a side's orders that have not run: lines, sealed blocks and standing orders."""

from copy import copy
from dataclasses import dataclass, field

from engine.decisions import Topic
from engine.hexes import Hex
from engine.orders import MarchOn, Moment, Order, Sit, Standing, Stop


@dataclass(frozen=True)
class Prospect:
    """How a mission looked when it was written, to be compared with how it looks when it is due."""

    fires: tuple[Hex, ...] = ()
    """The hexes where its moves would be fired on."""
    hazards: tuple[Hex, ...] = ()
    """Those where they would meet mines, gas or interdiction."""
    chance: float | None = None
    """An attack's chance of success."""
    gain: float = 0
    """The steps that an attack should kill, less those that it should lose."""
    defenders: int | None = None
    """The steps in an attack's objective, seen or guessed."""
    targets: tuple[str, ...] = ()
    """The counters in that objective."""


@dataclass(frozen=True)
class Setback:
    """Why a mission must wait for its author. See IllegalOrder for the wording of the parts."""

    reason: str
    rule: str | None = None
    illegal: bool = False
    """Whether it cannot run at all, even on `continue`."""
    advice: str = ""
    fix: tuple[Order, ...] = ()


@dataclass(frozen=True)
class QueuedLine:
    """An order that waits for its decision."""

    order: Order
    number: int = 0
    """The line's number in the mail that is being checked; 0 if it came from an earlier mail."""
    begun: bool = False
    """Whether this is the rest of a line that has already given an answer."""
    auto: bool = False
    """Whether a standing order or a default policy wrote the line."""
    prospect: Prospect | None = None
    setback: Setback | None = None
    """It is set on the first line of a mission that has been overtaken. Play stops there.

    In a sealed block it is only what the latest stop foresaw, and is looked at afresh when due.
    """


@dataclass(frozen=True)
class Lasting:
    """An order that outlasts the turn."""

    number: int
    """The number that `cancel` takes, from the same series as the standing orders'."""
    order: MarchOn | Sit
    known: tuple[tuple[str, Hex], ...] = ()
    """The enemy units that were near when it was given. They do not end it unless they move."""
    lost: tuple[tuple[str, int], ...] = ()
    """The steps that its units' pools had lost. Units that sit are woken by a further loss."""
    despite: tuple[Order, ...] = ()
    """The missions written above it in its mail, which do not end it either."""


@dataclass(frozen=True)
class Expectation:
    """What earlier releases stored with a block, in place of each line's Prospect."""

    units: tuple[tuple[str, Hex | None, int, bool], ...] = ()
    """The id, hex, steps and used mark of each unit that the block names."""
    objectives: tuple[tuple[Hex, tuple[str, ...]], ...] = ()
    routes: tuple[Hex, ...] = ()
    enemies: tuple[tuple[str, Hex], ...] = ()
    """The enemy units that were already near the routes."""


@dataclass(frozen=True)
class Block:
    """A sealed block: the lines written ahead for one later moment of the player's own."""

    topic: Topic
    """The topic of the decision that opens the block."""
    moment: Moment
    turn: int
    entries: tuple[QueuedLine, ...]
    stops: tuple[Stop, ...] = ()
    watch: Expectation = Expectation()

    @property
    def orders(self) -> tuple[Order, ...]:
        return self.stops + tuple(entry.order for entry in self.entries)


@dataclass
class PendingOrders:
    """All that one side has ordered and that has not run yet. It is secret from the enemy."""

    standing: list[tuple[int, Standing]] = field(default_factory=list)
    standing_issued: int = 0
    sealed: list[Block] = field(default_factory=list)
    lines: list[QueuedLine] = field(default_factory=list)
    """The rest of the player's own move, in order."""
    riders: list[QueuedLine] = field(default_factory=list)
    """The step lines of the mission in progress, each taken when its step comes."""
    answering: list[Topic] = field(default_factory=list)
    """The topics of decisions that are over as soon as their lines run out."""
    held: list[QueuedLine] = field(default_factory=list)
    stopped: bool = False
    """Whether the present question must be answered by mail, whatever standing orders say."""
    stops: list[Stop] = field(default_factory=list)
    lost_before: int = 0
    """Steps that the side had lost when its present lines began."""
    attack: tuple[int, int] | None = None
    """The steps that went into the latest attack, and those that the side had lost by then."""
    objective_manned: bool = False
    """Whether that attack's objective held enemy counters, and has not proved empty."""
    alarm: str | None = None
    """A reason to stop before the attack's next move, or after jamming before any mission."""
    activating: bool = False
    """Whether the side has activated a formation, and has yet to see if it is jammed."""
    reserves_answered: int = 0
    """The last turn in which the player wrote about his reserve moves."""
    fought: bool = False
    """Whether it has struck or attacked since its waiting missions were last reviewed."""
    lasting: list[Lasting] = field(default_factory=list)

    def copy(self) -> "PendingOrders":
        return PendingOrders(**{name: copy(value) for name, value in vars(self).items()})

    def begin(self, stops: tuple[Stop, ...], lost: int) -> None:
        """Start on new lines, forgetting whatever stopped the old ones."""
        self.stops, self.lost_before = list(stops), lost
        self.held, self.stopped, self.alarm, self.attack = [], False, None, None
