"""Chapter 13: indirect fire."""

from engine.decisions import Activity, Aim
from engine.events import Modifier, Shot
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import IllegalOrder
from engine.rules.fire import check_unaimed, halved
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.procedure import allowed
from engine.rules.stacking import looks_masked, unmasked_steps
from engine.rules.steps import unit_on_map
from engine.rules.zones import beside, controllers
from engine.state import State, Unit


def declared(state: State, side: Side) -> list[Aim]:
    """The side's indirect fire so far in this mission."""
    return state.current.support if side is state.current.side else state.current.guns


def observers(state: State, hq: Unit, target: Hex) -> list[Unit]:
    """The units that can observe a hex for this HQ (13.42, 13.43), or a bridge from one end."""
    mission = state.current
    if hq.side is not mission.side:
        near = beside(state, hq.side, target)
    elif mission.bridge:
        near = [unit for unit in state.surviving(mission.units) if unit.hex in mission.bridge]
    else:
        near = [unit for unit in beside(state, hq.side, target) if unit.id in mission.units]
    return [
        unit for unit in near if superior(hq.counter, unit.formation) and in_range(hq, unit.hex)
    ]


def coordinators(state: State, gun: Unit, target: Hex) -> list[Unit]:
    """The HQs through which a gun looks able to fire, which a dummy does too."""
    if not allowed(check_gun, state, gun, target):
        return []
    return [hq for hq in hqs(state, gun.side) if allowed(_check_hq, state, gun, target, hq)]


def why_uncoordinated(state: State, gun: Unit, target: Hex) -> IllegalOrder:
    """What stops a gun that has no coordinator: its own fault, or else its nearest HQ's."""
    on_map = [hq for hq in hqs(state, gun.side) if hq.hex]
    kin = [hq for hq in on_map if superior(hq.counter, gun.formation)] or on_map
    try:
        check_gun(state, gun, target)
        for hq in sorted(kin, key=lambda hq: distance(hq.at, gun.at)):
            _check_hq(state, gun, target, hq)
    except IllegalOrder as error:
        return error
    return IllegalOrder("13.43", f"You have no HQ on the map to coordinate the fire of {gun.id}")


def available_guns(state: State, side: Side, targets: list[Hex]) -> list[Unit]:
    return [
        gun
        for gun in state.on_map(side)
        if gun.kind.artillery and any(coordinators(state, gun, target) for target in targets)
    ]


def check_aim(state: State, side: Side, aim: Aim) -> None:
    gun = unit_on_map(state, side, aim.unit)
    check_gun(state, gun, aim.target)
    if aim.hq is None:
        raise IllegalOrder("13.43", f"The fire of {gun.id} needs an HQ to coordinate it")
    _check_hq(state, gun, aim.target, unit_on_map(state, side, aim.hq))
    if gun.dummy:
        raise IllegalOrder("6.42", f"{gun.id} is a dummy and cannot fire")
    if not unmasked_steps(state, gun):
        raise IllegalOrder("9.23", f"{gun.id} is masked and cannot fire")
    check_unaimed(state, gun, aim.steps)


def check_gun(state: State, gun: Unit, target: Hex) -> None:
    """What both sides can see of whether a gun may fire at a hex, HQs apart."""
    mission = state.current
    offensive = gun.side is mission.side
    if not gun.kind.artillery:
        raise IllegalOrder("13.11", f"{gun.id} is not artillery")
    if gun.fired:
        raise IllegalOrder("13.21", f"{gun.id} has a Fired marker")
    if gun.id in mission.units:
        raise IllegalOrder("13.23", f"{gun.id} is in the attack itself, so it fires only directly")
    if controllers(state, gun.side.enemy, gun.at):
        raise IllegalOrder("13.32", f"{gun.id} is in an enemy zone of control")
    if looks_masked(state, gun):
        raise IllegalOrder("11.25", f"{gun.id} is masked and cannot fire")
    ends = mission.bridge if offensive and mission.bridge else (target,)
    ranges = [distance(gun.at, end) for end in ends]
    if min(ranges) > gun.kind.range:
        reason = f"{target} is {min(ranges)} hexes from {gun.id}, whose range is {gun.kind.range}"
        raise IllegalOrder("13.41", reason)
    if max(ranges) < 2:
        raise IllegalOrder("13.11", f"{gun.id} is too close to {target} for indirect fire")
    if gun.side is Side.NATO:
        return
    if gun.formation.division is None and not (offensive and mission.activity is Activity.ASSAULT):
        raise IllegalOrder("13.62", f"{gun.id} is army artillery, which supports only assaults")
    if not offensive and any(aim.unit != gun.id for aim in mission.guns):
        raise IllegalOrder("13.63", "Only one Pact artillery unit may support defensive fire")


def _check_hq(state: State, gun: Unit, target: Hex, hq: Unit) -> None:
    mission = state.current
    if not hq.kind.hq or hq.hex is None:
        raise IllegalOrder("13.43", f"{hq.id} is not an HQ on the map")
    others = state.surviving([aim.hq for aim in declared(state, gun.side) if aim.hq])
    for other in others:
        if other is not hq and other.formation.nation == hq.formation.nation:
            rule = "13.52" if gun.side is Side.NATO else "13.61"
            raise IllegalOrder(rule, f"{other.id} already coordinates this mission's fire")
    if gun.side is Side.NATO:
        lent = gun.side is mission.side and (hq.id, gun.formation.nation) in state.scenario.liaisons
        if hq.formation.nation != gun.formation.nation and not lent:
            raise IllegalOrder("13.51", f"{hq.id} and {gun.id} are of different nationalities")
        own_assault = gun.side is mission.side and mission.activity is Activity.ASSAULT
        if hq.kind.divisional and not own_assault:
            raise IllegalOrder("13.53", f"{hq.id} is a division HQ: it coordinates only assaults")
    elif gun.formation.division and not superior(hq.counter, gun.formation):
        raise IllegalOrder("13.61", f"{hq.id} is not an HQ of the division of {gun.id}")
    if not in_range(hq, gun.hex):
        raise IllegalOrder("13.43", f"{gun.id} is out of the command range of {hq.id}")
    if not observers(state, hq, target):
        raise IllegalOrder(
            "13.42", f"No subordinate of {hq.id} within its range is placed to observe {target}"
        )


def indirect_shot(state: State, aim: Aim) -> Shot:
    """Terrain never changes it (13.12); losing every observer halves it (13.42)."""
    gun, mission = state.units[aim.unit], state.current
    steps = aim.steps or unmasked_steps(state, gun)
    strength = float(gun.kind.fire * steps)
    if gun.side is mission.side and not any(hq == aim.hq for hq, _ in mission.observers):
        return Shot(gun.id, gun.at, steps, halved(strength, steps), True, (Modifier.NO_OBSERVER,))
    return Shot(gun.id, gun.at, steps, strength, indirect=True)
