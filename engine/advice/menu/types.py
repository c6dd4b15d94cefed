"""What a menu is made of: types only.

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
    """The one that the referee would take to each hex."""
    joins: frozenset[Hex] = frozenset()
    """Those that are open only while a friend is there (8.22, 30.16)."""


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
    """That has its one mission of the turn by it (4.45)."""
    needs: tuple[str, ...] | None = None
    """It joins only an attack that has one of these units (4.31, 4.57)."""


@dataclass(frozen=True)
class Lead:
    """A unit that could lead its regiment, and the units that would be near enough (4.48)."""

    keeps: tuple[str, ...]
    order: PlayOrder | None
    """None if any lead is as good."""


class FiringPosition(NamedTuple):
    """A unit in a hex from which it could fire on an objective."""

    unit: str
    hex: Hex
    strength: float
    advances: bool


@dataclass(frozen=True)
class Objective:
    hex: Hex
    posts: tuple[FiringPosition, ...]
    chances: tuple[tuple[float, float], ...]
    """For each fire strength from 0, up to one that is sure: mean kills, and the chance of all."""
    guessed: bool
    """Some of the steps there are not in sight."""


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
    """Once for its line, however many units that names."""
    hqs: tuple[str, ...] | None = None
    """The units of one line must have one of these in common."""
    price: Price | None = None
    lands: bool = False
    """Its unit comes to stand in its hex."""
    fouls: int | None = None
    """It changes the ground for the moves that follow, to this distance from its hex."""
    when: Literal["first", "any", "last", "in an attack"] = "any"
    needs_mission: bool = False


@dataclass(frozen=True)
class Branch:
    """What may follow one opening line, or the question itself."""

    opening: PlayOrder | None = None
    goings: tuple[MoveOption, ...] = ()
    leads: Mapping[str, tuple[Lead, ...]] = field(default_factory=dict)
    """By regiment, the best first."""
    apart: tuple[tuple[str, str], ...] = ()
    """Regiments that cannot share an attack."""
    one_start: bool = False
    """All who move start in one hex (12.13)."""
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
    """It must be within so many hexes of one of these counters."""


@dataclass(frozen=True)
class Deployment:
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
    """By counter. A hex holds no more than `stacking` steps, and one division (9.1, 9.21)."""
    entry_lot: int
    """Off the map, so many steps pay as one hex (19.23)."""
