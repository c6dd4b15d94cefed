"""What the Advanced Game's markers do to a unit's moves and fire."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from engine.events import Modifier
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.markers import Minefield
from engine.state import State, Unit


class Pace(NamedTuple):
    """What slows a stack, which moves no faster than its slowest unit."""

    jammed: int = 0
    """The thirds taken off its allowance (22.28)."""
    contaminated: bool = False
    mined: bool = False
    """Whether it starts in a minefield, and so moves one hex (29.21)."""
    foot: bool = False
    """Whether it has no vehicles, and so moves one hex (30.22, 30.34)."""


class Hazards(NamedTuple):
    """The hexes with markers that bear on a move, as the mover knows them."""

    obstacles: frozenset[Hex] = frozenset()
    gas: frozenset[Hex] = frozenset()
    persistent_gas: frozenset[Hex] = frozenset()
    minefields: frozenset[Hex] = frozenset()
    real_minefields: frozenset[Hex] = frozenset()
    interdicted: frozenset[Hex] = frozenset()


def pace(state: State, units: Iterable[Unit]) -> Pace:
    units = list(units)
    return Pace(
        jammed=max((unit.marks.jammed for unit in units if not unit.used), default=0),
        contaminated=any(unit.marks.contaminated for unit in units),
        mined=any(in_minefield(state, unit) for unit in units),
        foot=any(unit.kind.foot for unit in units),
    )


def hazards(state: State, side: Side) -> Hazards:
    markers = state.markers
    known = (m for m in markers.mines.values() if m.shown or (m.side is side and not m.dummy))
    return Hazards(
        obstacles=frozenset(markers.obstacles),
        gas=frozenset().union(*(within(zone.hex, 1) for zone in markers.gas)),
        persistent_gas=frozenset().union(*(within(z.hex, 1) for z in markers.gas if z.persistent)),
        minefields=frozenset(markers.mines),
        real_minefields=frozenset(minefield.hex for minefield in known),
        interdicted=frozenset(each.hex for each in markers.interdictions if each.side is not side),
    )


def known_dummy_mines(state: State, side: Side) -> frozenset[Hex]:
    """The hexes of a side's own dummy minefields, through which it may react (29.13)."""
    return _mines_of(state, side, lambda minefield: bool(minefield.dummy))


def possible_dummy_mines(state: State, side: Side) -> frozenset[Hex]:
    """The hexes of a side's minefields that may be dummies, for all its enemy knows."""
    return _mines_of(state, side, lambda minefield: not minefield.shown)


def _mines_of(state: State, side: Side, test: Callable[[Minefield], bool]) -> frozenset[Hex]:
    minefields = () if state.rules_before(3) else state.markers.mines.values()
    return frozenset(each.hex for each in minefields if each.side is side and test(each))


def in_gas(state: State, hex_: Hex, *, persistent: bool = False) -> bool:
    """Whether a hex is in any gas zone (27.2) or, with `persistent`, in one of that kind."""
    return any(distance(z.hex, hex_) <= 1 and z.persistent >= persistent for z in state.markers.gas)


def in_minefield(state: State, unit: Unit) -> bool:
    return unit.hex in state.markers.mines and not unit.marks.immune  # 28.44


def halvings(state: State, unit: Unit, target: Hex | None) -> list[Modifier]:
    """The markers that halve a ground unit's fire, with any gas at its target (27.32)."""
    hexes = (unit.at,) if target is None else (unit.at, target)
    causes = {
        Modifier.GAS: unit.marks.contaminated or any(in_gas(state, hex_) for hex_ in hexes),
        Modifier.MINES: in_minefield(state, unit),
        Modifier.DISRUPTED: unit.marks.disrupted,
    }
    return [modifier for modifier, applies in causes.items() if applies]


def surprised(state: State, side: Side) -> bool:
    """Whether the scenario denies a side its EW and its engineering this turn (31.46)."""
    surprise = state.game_turn.surprise
    return surprise is not None and surprise.side is side


def starts_used(state: State, unit: Unit) -> bool:
    """Whether a unit starts this turn used, and has no infiltration fire in it (31.46)."""
    surprise = state.game_turn.surprise
    return bool(surprise and surprise.side is unit.side and unit.formation.id not in surprise.alert)


def share(one: Unit, other: Unit) -> None:
    """Give two units that exchange steps each other's markers (6.25, 27.42)."""
    pair = (one.marks, other.marks)
    one.mark(
        jammed=max(marks.jammed for marks in pair),
        disrupted=any(marks.disrupted for marks in pair),
        contaminated=any(marks.contaminated for marks in pair),
        worked=any(marks.worked for marks in pair),
        immune=all(marks.immune for marks in pair),
    )
    other.marks = one.marks
