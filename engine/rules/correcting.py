"""Carrying out a moderator's corrections, so that the position stays one that play could reach."""

from engine.corrections import Correction, SetBridge, SetCity, SetMarker, SetUnit
from engine.forces import Counter, Side
from engine.hexes import Hex
from engine.markers import Minefield
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import counted
from engine.rules import bridges, fire, stacking
from engine.rules.counters import check_load
from engine.rules.entering import claim
from engine.rules.intelligence import take_off
from engine.rules.terrain import check_in_area
from engine.state import State, Unit, add_to


def correct(state: State, correction: Correction) -> None:
    """Apply a correction. Raises IllegalOrder, whose reason may tell of either side's steps."""
    if not isinstance(correction, SetBridge) and correction.hex is not None:
        check_in_area(state.scenario, correction.hex)
    match correction:
        case SetUnit():
            _set_unit(state, correction)
        case SetBridge():
            _set_bridge(state, correction)
        case SetCity():
            _set_city(state, correction)
        case SetMarker():
            _set_marker(state, correction)


def _set_unit(state: State, change: SetUnit) -> None:
    counter = state.scenario.forces.counters.get(change.unit)
    if counter is None:
        raise IllegalOrder("6.13", f"This scenario has no counter {change.unit}")
    unit = state.units.get(counter.id) or _bring_back(state, counter, change)
    if unit.hex is None:
        raise IllegalOrder("19.2", f"{unit.id} has not entered the map", unrelated=True)
    if change.steps is not None:
        _set_steps(state, unit, change.steps)
    if unit.id not in state.units:
        return
    if change.used is not None:
        unit.used = change.used
    _put(state, unit, change.hex or unit.hex)


def _bring_back(state: State, counter: Counter, change: SetUnit) -> Unit:
    if not (change.hex and change.steps):
        raise IllegalOrder(
            "6.15", f"{counter.id} is not in play, so it needs a hex and steps", secret=True
        )
    state.tracks.lost_hqs.pop(counter.id, None)
    return state.units.setdefault(counter.id, Unit(counter, change.hex, 0))


def _set_steps(state: State, unit: Unit, steps: int) -> None:
    pool, more = unit.counter.pool, steps - unit.steps
    if more < 0:
        fire.eliminate(state, {unit.id: -more}, in_sight=False)
    elif steps == 0:
        take_off(state, unit)
    elif more > (lost := state.tracks.losses.get(pool, 0)):
        raise IllegalOrder(
            "6.15",
            f"{unit.id} would gain {counted(more, 'step')}, and its kind has lost only {lost}",
            "To move steps between counters, take them off the other one first.",
            secret=True,
        )
    else:
        check_load(unit.counter, steps)
        add_to(state.tracks.losses, pool, -more)
        unit.steps = steps


def _put(state: State, unit: Unit, hex_: Hex) -> None:
    if state.stack(hex_, unit.side.enemy):
        raise IllegalOrder("8.16", f"{hex_} holds an enemy unit", curable=CuredBy.TIME)
    if hex_ != unit.hex:
        stacking.check_joining(state, hex_, [unit])
        unit.hex = hex_
        unit.mark(immune=False)
        stacking.put_at_bottom(state, [unit])
    claim(state, unit.side, hex_)


def _set_bridge(state: State, change: SetBridge) -> None:
    bridge, markers = change.bridge, state.markers
    if bridge not in state.board.river_at or not state.scenario.area.issuperset(bridge):
        raise IllegalOrder("8.17", f"{bridge} is not a river hexside in this scenario's area")
    if change.standing == bridges.intact(state, bridge):
        return
    if not change.standing:
        bridges.destroy(state, bridge)
    elif bridge in markers.blown:
        markers.blown.remove(bridge)
    else:
        markers.built.add(bridge)
        markers.no_charges.add(bridge)


def _set_city(state: State, change: SetCity) -> None:
    if change.hex not in state.board.city_hexes:
        raise IllegalOrder("15.1", f"{change.hex} is not a city hex")
    if state.stack(change.hex, change.side.enemy):
        raise IllegalOrder("15.3", f"{change.hex} holds a unit of the other side")
    state.markers.pact_cities.discard(change.hex)
    if change.side is Side.PACT:
        state.markers.pact_cities.add(change.hex)


def _set_marker(state: State, change: SetMarker) -> None:
    markers, hex_ = state.markers, change.hex
    if change.marker != "position" and not state.scenario.advanced:
        raise IllegalOrder("21.1", f"The Standard Game has no {change.marker}")
    if change.marker == "mines":
        markers.mines.pop(hex_, None)
        if change.present:
            markers.mines[hex_] = Minefield(hex_, Side.NATO, dummy=False, shown=True)
        return
    hexes = markers.positions if change.marker == "position" else markers.obstacles
    hexes.discard(hex_)
    if change.present:
        hexes.add(hex_)
