"""Which guns may strike, interdict or deliver mines (25.14, 26.1, 29.32)."""

from collections.abc import Sequence

from engine.events import Shot
from engine.forces import Role, Side
from engine.hexes import Hex, distance
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.rules import artillery
from engine.rules.counters import unit_on_map
from engine.rules.headquarters import hqs, in_range
from engine.rules.procedure import allowed
from engine.rules.stacking import unmasked_steps
from engine.state import State, Unit


def check_gun(state: State, gun: Unit, target: Hex | None) -> None:
    """Check that one gun could fire at a hex or, with None, at any."""
    active = state.active
    unit_on_map(state, active.side, gun.id)
    artillery.check_free_to_fire(state, gun)
    artillery.check_manned(state, gun)
    if active.side is Side.NATO and gun.formation.nation != active.nation:
        raise IllegalOrder("25.14", f"{gun.id} is not of the same nationality as {active.id}")
    army = gun.formation.role is Role.INDEPENDENT
    if active.side is Side.PACT and not (army or artillery.pooled(state, active, gun.formation)):
        raise IllegalOrder("25.14", f"{gun.id} belongs neither to {active.id} nor to the army")
    if not directors(state, [gun]):
        raise IllegalOrder("25.14", f"{gun.id} is out of range of every HQ that could direct it")
    if target is not None:
        artillery.check_range(gun, target, [distance(gun.at, target)])


def directors(state: State, guns: Sequence[Unit]) -> list[Unit]:
    """The HQs that may direct the active formation's strikes, and have all of these in range."""
    active = state.active
    return [
        hq
        for hq in hqs(state, active.side)
        if hq.formation.nation == active.nation
        if active.side is Side.NATO or artillery.pooled(state, active, hq.formation)
        if all(in_range(hq, gun.hex) for gun in guns)
    ]


def available(state: State, target: Hex | None = None) -> list[Unit]:
    guns = (unit for unit in state.on_map(state.active.side) if unit.kind.artillery)
    return sorted((g for g in guns if allowed(check_gun, state, g, target)), key=lambda g: g.id)


def check_battery(state: State, side: Side, names: Sequence[str], target: Hex) -> None:
    guns = [unit_on_map(state, side, id_) for id_ in names]
    if not guns or len(set(guns)) < len(guns):
        raise IllegalOrder("25.14", "Name at least one gun, and each only once")
    for gun in guns:
        check_gun(state, gun, target)
    if not directors(state, guns):
        raise IllegalOrder("25.14", f"No single HQ has {listed(names)} within its command range")


def shots(state: State, names: Sequence[str]) -> list[Shot]:
    guns = state.surviving(tuple(names))
    return [artillery.gun_shot(state, gun, unmasked_steps(state, gun)) for gun in guns]


def fire(state: State, names: Sequence[str]) -> list[Shot]:
    """Give each of these guns a Fired marker (13.21), and return their shots."""
    for gun in state.surviving(tuple(names)):
        gun.fired, gun.fired_from = True, gun.hex
    return shots(state, names)
