"""One side's secret papers: lines waiting their turn, sealed blocks and standing orders."""

from copy import copy
from dataclasses import dataclass, field

from engine.decisions import Topic
from engine.hexes import Hex
from engine.orders import Moment, Order, Standing, Stop


@dataclass(frozen=True)
class QueuedLine:
    order: Order
    number: int = 0
    """Its line in the mail that is being checked; 0 for any other."""
    begun: bool = False
    """It is the rest of a line that has given an answer already."""
    auto: bool = False
    """A standing order or a default policy wrote it."""


@dataclass(frozen=True)
class Watch:
    """What a sealed block's author could expect to find when it came due."""

    units: tuple[tuple[str, Hex | None, int, bool], ...] = ()
    """Each unit that it names: id, hex, steps, used."""
    objectives: tuple[tuple[Hex, tuple[str, ...]], ...] = ()
    routes: tuple[Hex, ...] = ()
    enemies: tuple[tuple[str, Hex], ...] = ()
    """Those already near the routes."""


@dataclass(frozen=True)
class Block:
    """The lines for one moment of a player's own."""

    topic: Topic
    """The decision that opens it."""
    moment: Moment
    turn: int
    entries: tuple[QueuedLine, ...]
    stops: tuple[Stop, ...] = ()
    watch: Watch = Watch()

    @property
    def orders(self) -> tuple[Order, ...]:
        return self.stops + tuple(entry.order for entry in self.entries)


@dataclass
class PendingOrders:
    standing: list[tuple[int, Standing]] = field(default_factory=list)
    standing_issued: int = 0
    sealed: list[Block] = field(default_factory=list)
    lines: list[QueuedLine] = field(default_factory=list)
    """The rest of the player's own move, in order."""
    riders: list[QueuedLine] = field(default_factory=list)
    """Lines for the steps of the mission in progress, each taken when its step comes."""
    answering: list[Topic] = field(default_factory=list)
    """Decisions that are over as soon as their lines run out."""
    held: list[QueuedLine] = field(default_factory=list)
    stopped: bool = False
    """The present question must be answered by mail, whatever the standing orders say."""
    stops: list[Stop] = field(default_factory=list)
    lost_before: int = 0
    """Steps that the side had lost when its present lines began."""
    attack: tuple[int, int] | None = None
    """For its latest attack: the steps that went in, and those that the side had lost by then."""
    objective_manned: bool = False
    """That attack's objective held enemy counters, and has not proved empty."""
    alarm: str | None = None
    """A reason to stop before the next move or mission."""
    activating: bool = False
    """It has activated a formation, and has yet to see what jamming does to it."""
    reserves_answered: int = 0
    """The last turn in which the player wrote about his reserve moves."""

    def copy(self) -> "PendingOrders":
        return PendingOrders(**{name: copy(value) for name, value in vars(self).items()})

    def begin(self, stops: tuple[Stop, ...], lost: int) -> None:
        """Start on new lines, forgetting whatever stopped the old ones."""
        self.stops, self.lost_before = list(stops), lost
        self.held, self.stopped, self.alarm, self.attack = [], False, None, None
