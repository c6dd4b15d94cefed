"""The types that a menu is made of.

Each part is legal by itself, as things stand. What one line of a mail leaves for the next is told
by prices, and by `takes`: amounts of named things, of which there is one unless `limits` says more.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.decisions import Activity
from engine.hexes import Hex, Hexside
from engine.interpreting.routes import Way
from engine.orders import Form, Group, Order, PlayOrder
from engine.view import SeenUnit

SOME_HEX = Hex(9999)
SOME_STEPS = 8888
SOME_UNIT = "{units}"
SOME_UNITS = Group((SOME_UNIT,))
"""These stand in an order, and SOME_HEX also in a name of `takes`, for what is to be picked."""


class Price(NamedTuple):
    """Command points from any of some sources. A mission pays for each of its hexes once."""

    points: int
    sources: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Range:
    """Where a move can end, whether or not there will be room."""

    ways: tuple[Way, ...]
    """The way that the referee would take to each hex."""
    joins: frozenset[Hex] = frozenset()
    """The hexes that are open only while a friend is there (8.22, 30.16)."""


@dataclass(frozen=True)
class MoveOption:
    """One kind of move that one unit may make."""

    unit: str
    activity: Activity
    by_air: bool
    order: PlayOrder
    range: Range
    exit: PlayOrder | None = None
    stay: PlayOrder | None = None
    """A march to nowhere, which is mission enough for set charges (16.1)."""
    attack: tuple[PlayOrder, PlayOrder] | None = None
    """What must open the attack that it moves in: with an objective, and with none."""
    price: Price | None = None
    takes: Mapping[str, int] = field(default_factory=dict)
    regiment: str | None = None
    """The regiment that uses its one mission of the turn on this move (4.45)."""
    needs: tuple[str, ...] | None = None
    """The units of which an attack must have one for this unit to join it (4.31, 4.57)."""


@dataclass(frozen=True)
class Lead:
    """A unit that could lead its regiment, and the units that would be near enough (4.48)."""

    keeps: tuple[str, ...]
    order: PlayOrder | None
    """The line that names this lead; None if any lead is as good."""


class FiringPosition(NamedTuple):
    """A unit in a hex from which it could fire on an objective."""

    unit: str
    hex: Hex
    strength: float
    advances: bool


@dataclass(frozen=True)
class Objective:
    """A hex that could be attacked."""

    hex: Hex
    posts: tuple[FiringPosition, ...]
    chances: tuple[tuple[float, float], ...]
    """For each fire strength from 0, up to one that is sure: mean kills, and the chance of all."""
    guessed: bool
    """Whether some of the steps there are out of sight."""


@dataclass(frozen=True)
class Choice:
    """A line that is no move. Those with SOME_UNITS that otherwise read the same make one line."""

    order: PlayOrder
    unit: str | None = None
    hexes: frozenset[Hex] = frozenset()
    """What SOME_HEX may stand for, or else where the line has its effect."""
    bridge: Hexside | None = None
    takes: Mapping[str, int] = field(default_factory=dict)
    line_takes: str | None = None
    """The name of a thing that the line takes once, however many units it names."""
    hqs: tuple[str, ...] | None = None
    """The units of one line must have one of these in common."""
    price: Price | None = None
    lands: bool = False
    """Whether the unit comes to stand in the choice's hex."""
    fouls: int | None = None
    """The distance from its hex to which the choice changes the ground for later moves."""
    when: Literal["first", "any", "last", "in an attack"] = "any"
    needs_mission: bool = False


@dataclass(frozen=True)
class Branch:
    """What may follow one opening line, or the question itself."""

    opening: PlayOrder | None = None
    goings: tuple[MoveOption, ...] = ()
    leads: Mapping[str, tuple[Lead, ...]] = field(default_factory=dict)
    """The possible lead units of each regiment, the best first."""
    apart: tuple[tuple[str, str], ...] = ()
    """Regiments that cannot share an attack."""
    one_start: bool = False
    """Whether all who move must start in one hex (12.13)."""
    choices: tuple[Choice, ...] = ()
    limits: Mapping[str, int] = field(default_factory=dict)
    closing: PlayOrder | None = None


@dataclass(frozen=True)
class Supply:
    """Steps of one kind that are to be set up."""

    contingent: int
    steps: int
    counters: tuple[str, ...]
    loads: tuple[int, ...]
    """The steps that a counter may carry, with 0 for a dummy."""
    near: tuple[tuple[str, ...], int] | None
    """The counters of which one must be near, and within how many hexes."""


@dataclass(frozen=True)
class Deployment:
    """What a side has to set up, where it may go, and the placements that are offered."""

    supplies: tuple[Supply, ...]
    layouts: tuple[Mapping[int, frozenset[Hex]], ...]
    """Each way to give every contingent its hexes."""
    offered: tuple[tuple[str, int, Hex, int], ...]
    """A counter, the index of its supply, its hex and its steps."""
    dummies: int
    place: PlayOrder
    place_dummy: PlayOrder
    place_rest: PlayOrder


@dataclass(frozen=True)
class Menu:
    """The legal answers to one question."""

    courses: tuple[Branch, ...]
    answers: tuple[tuple[Order, ...], ...]
    """Whole mails, ready to send."""
    arrivals: tuple[SeenUnit, ...]
    """Waiting steps, on the counters that would bring them on."""
    forms: tuple[Form, ...]
    """Lines that must come before the first order for such a counter."""
    objectives: tuple[Objective, ...]
    advance: PlayOrder
    deployment: Deployment | None
    stacking: int
    divisions: Mapping[str, str]
    """Each counter's division. A hex holds one division, and `stacking` steps (9.1, 9.21)."""
    entry_lot: int
    """The number of steps off the map that pay as one hex (19.23)."""
