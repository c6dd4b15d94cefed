"""Chapter 13: indirect fire."""

from engine.decisions import Activity, Aim
from engine.events import Modifier, Shot
from engine.forces import Formation, Side
from engine.hexes import Hex, distance
from engine.markers import CombatJamming
from engine.orders import CuredBy, IllegalOrder
from engine.rules import marker_effects
from engine.rules.counters import unit_on_map
from engine.rules.fire import check_unaimed
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.procedure import allowed
from engine.rules.stacking import looks_masked, unmasked_steps
from engine.rules.terrain import weakened
from engine.rules.zones import beside, controllers
from engine.state import State, Unit


def declared(state: State, side: Side) -> list[Aim]:
    """The side's indirect fire so far in this mission."""
    return state.current.support if side is state.current.side else state.current.guns


def pooled(state: State, one: Formation, other: Formation) -> bool:
    """Whether two Pact formations are of one division, as far as artillery goes (31.46)."""
    divisions = {one.division, other.division}
    return None not in divisions and (
        len(divisions) == 1 or any(divisions <= shared for shared in state.scenario.shared_guns)
    )


def _observes_for(state: State, unit: Unit, hq: Unit) -> bool:
    """Whether a unit may observe for an HQ. An attached regiment counts as active (30.32)."""
    attached = unit.formation.id == state.tracks.attached
    formation = state.active if attached else unit.formation
    return superior(hq.counter, formation) or pooled(state, hq.formation, formation)


def observers(state: State, hq: Unit, target: Hex) -> list[Unit]:
    """The units that can observe a hex for this HQ (13.42, 13.43), or a bridge from one end."""
    mission = state.current
    if hq.side is not mission.side:
        near = beside(state, hq.side, target)
    elif mission.bridge:
        near = [unit for unit in state.surviving(mission.units) if unit.hex in mission.bridge]
    else:
        near = [unit for unit in beside(state, hq.side, target) if unit.id in mission.units]
    return [unit for unit in near if _observes_for(state, unit, hq) and in_range(hq, unit.hex)]


def coordinators(state: State, gun: Unit, target: Hex) -> list[Unit]:
    """The HQs through which a gun looks able to fire, which a dummy does too."""
    if not allowed(check_gun, state, gun, target):
        return []
    return [hq for hq in hqs(state, gun.side) if allowed(_check_hq, state, gun, target, hq)]


def why_uncoordinated(state: State, gun: Unit, target: Hex) -> IllegalOrder:
    """What stops a gun that has no coordinator: its own fault, or else its likeliest HQ's."""
    on_map = [hq for hq in hqs(state, gun.side) if hq.hex]
    assault = state.current.side is gun.side and state.current.activity is Activity.ASSAULT

    def unlikely(hq: Unit) -> tuple[bool, bool, bool, int]:
        barred = gun.side is Side.NATO and hq.kind.divisional and not assault  # 13.53
        foreign = hq.formation.nation != gun.formation.nation
        return foreign, barred, not superior(hq.counter, gun.formation), distance(hq.at, gun.at)

    try:
        check_gun(state, gun, target)
        for hq in sorted(on_map, key=unlikely):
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
    check_manned(state, gun)
    check_unaimed(state, gun, aim.steps)


def check_manned(state: State, gun: Unit) -> None:
    """Check that a gun is no dummy and is not masked, which only its owner can see."""
    if gun.dummy:
        raise IllegalOrder("6.42", f"{gun.id} is a dummy and cannot fire", secret=True)
    if not unmasked_steps(state, gun):
        raise IllegalOrder("9.23", f"{gun.id} is masked and cannot fire", secret=True)


def check_free_to_fire(state: State, gun: Unit) -> None:
    if not gun.kind.artillery:
        raise IllegalOrder("13.11", f"{gun.id} is not artillery", unrelated=True)
    if gun.fired:
        raise IllegalOrder("13.21", f"{gun.id} has a Fired marker")
    if state.mission and gun.id in state.mission.units:
        raise IllegalOrder("13.23", f"{gun.id} is in the attack itself, so it fires only directly")
    if controllers(state, gun.side.enemy, gun.at):
        raise IllegalOrder(
            "13.32", f"{gun.id} is in an enemy zone of control", curable=CuredBy.TIME
        )
    if looks_masked(state, gun):
        raise IllegalOrder("11.25", f"{gun.id} is masked and cannot fire")


def check_range(gun: Unit, target: Hex, ranges: list[int]) -> None:
    """Check a gun's range to its target. A bridge has a range to each of its ends."""
    if min(ranges) > gun.kind.range:
        reason = f"{target} is {min(ranges)} hexes from {gun.id}, whose range is {gun.kind.range}"
        raise IllegalOrder("13.41", reason)
    if max(ranges) < 2:
        raise IllegalOrder(
            "13.11", f"{gun.id} is too close to {target} for indirect fire", unrelated=True
        )


def check_gun(state: State, gun: Unit, target: Hex) -> None:
    """Check that a gun may fire at a hex, as far as both sides can see. HQs are checked apart."""
    mission = state.current
    offensive = gun.side is mission.side
    check_free_to_fire(state, gun)
    ends = mission.bridge if offensive and mission.bridge else (target,)
    check_range(gun, target, [distance(gun.at, end) for end in ends])
    second = not offensive and any(aim.unit != gun.id for aim in mission.guns)
    if not offensive and mission.silence >= (
        CombatJamming.ONE_GUN if second else CombatJamming.NO_GUNS
    ):
        guns = (
            "all but one of your guns" if mission.silence is CombatJamming.ONE_GUN else "your guns"
        )
        raise IllegalOrder("22.36", f"Jamming keeps {guns} out of this attack")
    if gun.side is Side.NATO:
        return
    if gun.formation.division is None and not (offensive and mission.activity is Activity.ASSAULT):
        raise IllegalOrder("13.62", f"{gun.id} is army artillery, which supports only assaults")
    if second:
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
    elif gun.formation.division and not pooled(state, hq.formation, gun.formation):
        raise IllegalOrder("13.61", f"{hq.id} is not an HQ of the division of {gun.id}")
    if not in_range(hq, gun.hex):
        raise IllegalOrder("13.43", f"{gun.id} is out of the command range of {hq.id}")
    if not observers(state, hq, target):
        raise IllegalOrder(
            "13.42", f"No subordinate of {hq.id} within its range is placed to observe {target}"
        )


def gun_shot(state: State, gun: Unit, steps: int) -> Shot:
    """A gun's indirect fire, which terrain never changes (13.12)."""
    full = Shot(gun.id, gun.at, steps, float(gun.kind.fire * steps), indirect=True)
    return weakened(full, marker_effects.halvings(state, gun, None))


def indirect_shot(state: State, aim: Aim) -> Shot:
    """A gun's declared fire. In an attack, losing every observer halves it (13.42)."""
    gun, mission = state.units[aim.unit], state.current
    blind = gun.side is mission.side and not any(hq == aim.hq for hq, _ in mission.observers)
    shot = gun_shot(state, gun, aim.steps or unmasked_steps(state, gun))
    return weakened(shot, [Modifier.NO_OBSERVER] * blind)
