"""The types for a side's orders that have not run: lines, sealed blocks and standing orders."""

from copy import copy
from dataclasses import dataclass, field

from engine.decisions import Topic
from engine.hexes import Hex
from engine.orders import Moment, Order, Standing, Stop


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


@dataclass(frozen=True)
class Expectation:
    """The position that a sealed block's author could expect it to find when it came due."""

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
    """A reason to stop before the next move or mission."""
    activating: bool = False
    """Whether the side has activated a formation, and has yet to see if it is jammed."""
    reserves_answered: int = 0
    """The last turn in which the player wrote about his reserve moves."""

    def copy(self) -> "PendingOrders":
        return PendingOrders(**{name: copy(value) for name, value in vars(self).items()})

    def begin(self, stops: tuple[Stop, ...], lost: int) -> None:
        """Start on new lines, forgetting whatever stopped the old ones."""
        self.stops, self.lost_before = list(stops), lost
        self.held, self.stopped, self.alarm, self.attack = [], False, None, None
