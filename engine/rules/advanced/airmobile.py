"""Chapter 30: moving by air."""

from dataclasses import replace

from engine.decisions import AbortChoice, Activity, Decision, Topic, Travel
from engine.events import Flew, TurnedBack, WrittenOff
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance
from engine.orders import IllegalOrder
from engine.phrases import counted, listed
from engine.public_state import Pause
from engine.rules import cities, fire, positions, stacking
from engine.rules.advanced import acquisition, anti_aircraft, hex_effects
from engine.rules.advanced.anti_aircraft import AirTarget, Hit
from engine.rules.counters import spare_counters
from engine.rules.entering import enter
from engine.rules.headquarters import hqs, superior
from engine.rules.intelligence import make_contact
from engine.rules.procedure import Pausing, Play, Procedure, allowed, require
from engine.rules.terrain import check_in_area
from engine.rules.zones import controllers
from engine.state import State, Unit, add_to, ids, total_steps


def lift_left(state: State, side: Side) -> int:
    """The steps that a side can still fly this turn (30.13)."""
    return max(0, state.tracks.transport(state.game_turn, side) - state.lifted.get(side, 0))


def check_airmobile(state: State, unit: Unit) -> None:
    """Check that a unit may fly, as far as both sides can see."""
    if not unit.kind.airmobile:
        raise IllegalOrder("30.11", f"{unit.id} is not airmobile")
    if not state.tracks.transport(state.game_turn, unit.side):
        raise IllegalOrder("30.12", "You have no helicopter transport this turn")
    if unit.hex is None and not state.enters_by_air(unit):
        raise IllegalOrder("19.27", f"{unit.id} enters the map by road, not by air")


def check_fliers(state: State, stack: list[Unit]) -> None:
    for unit in stack:
        check_airmobile(state, unit)
    if state.pause_of(ids(stack)):  # it has its transport already
        return
    if (steps := total_steps(stack)) > (left := lift_left(state, stack[0].side)):
        raise IllegalOrder(
            "30.13",
            f"Flying {listed(ids(stack))} takes transport for {counted(steps, 'step')}, "
            f"and you have it for {left} this turn",
            "Send part of a unit with `steps N`." * bool(left),
            secret=True,
        )


def check_flight(state: State, activity: Activity, stack: list[Unit], travel: Travel) -> None:
    if len(travel.path) != 1 or travel.exits or travel.pickups or travel.dropoffs:
        raise IllegalOrder("30.15", "A move by air goes straight to one hex")
    check_fliers(state, stack)
    check_landing(state, activity, stack, travel.path[0])
    stacking.check_joining(state, travel.path[0], stack)


def check_landing(state: State, activity: Activity, stack: list[Unit], hex_: Hex) -> None:
    """Check that a stack may land in a hex (30.15, 30.16)."""
    side = stack[0].side
    check_in_area(state.scenario, hex_)
    if hex_ == stack[0].hex:
        raise IllegalOrder("30.15", f"{stack[0].id} is in {hex_} already")
    if state.stack(hex_, side.enemy):
        raise IllegalOrder("30.16", f"{hex_} holds an enemy unit")
    if hex_ in cities.held_by(state, side.enemy):
        raise IllegalOrder("30.16", f"{hex_} is a city hex that the enemy controls")
    if not (activity.attack or state.stack(hex_)) and controllers(state, side.enemy, hex_):
        reason = f"{hex_} is in an enemy zone of control, where only an attack may land"
        raise IllegalOrder("30.16", reason)
    for unit in stack:
        if unit.hex and not any(
            distance(hq.at, end) <= 1 for hq in bases(state, unit) for end in (unit.hex, hex_)
        ):
            reason = f"{unit.id} would neither start nor land at or next to an HQ above it"
            raise IllegalOrder("30.15", reason)


def bases(state: State, unit: Unit) -> list[Unit]:
    """The HQs that a unit may fly to or from. An attachable regiment borrows them (30.32)."""
    on_map = [hq for hq in hqs(state, unit.side) if hq.hex]
    if not unit.formation.attachable:
        return [hq for hq in on_map if superior(hq.counter, unit.formation)]
    attached = state.tracks.attached == unit.formation.id
    return [hq for hq in on_map if not attached or hq.formation == state.active]


def looks_able(state: State, activity: Activity, unit: Unit, hex_: Hex) -> bool:
    return (
        unit.kind.airmobile
        and allowed(check_airmobile, state, unit)
        and allowed(check_landing, state, activity, [unit], hex_)
    )


def fly(play: Play, activity: Activity, travel: Travel, pause: Pausing) -> Procedure[list[str]]:
    """Fly a stack, and return those that land. It meets flak at both ends only (30.14, 30.18)."""
    state, (hex_,) = play.state, travel.path
    stack = state.surviving(travel.units)
    side, start = stack[0].side, stack[0].hex
    add_to(state.lifted, side, total_steps(stack))
    if start is None:
        state.tracks.flown_in.update(unit.formation.id for unit in stack)
    else:
        steps, fired_on = total_steps(stack), anti_aircraft.gunners(state, side.enemy, start)
        stack = yield from _meet_flak(play, stack, start, landing=False)
        if stack and fired_on and not (activity is Activity.REACTION or state.rules_before(3)):
            lost = max(steps - total_steps(stack), len(travel.units) - len(stack))
            rest = replace(travel, units=ids(stack))
            if not (path := (yield from pause(play, Pause("flak", rest.units), rest, lost)).path):
                play.log_all(make_contact(state))
                return list(rest.units)
            (hex_,) = path
    if stack:
        play.log(Flew(side, activity, ids(stack), start, hex_))
        stack = stack if state.rules_before(3) else _come_in(play, stack, hex_)
    if stack:
        stack = yield from _meet_flak(play, stack, hex_, landing=True)
    if stack and start is not None:
        yield from positions.leave(play, stack)
    if stack:
        if side is state.current.side:
            state.current.flown |= dict.fromkeys(ids(stack), start)
        play.log_all(enter(state, stack, hex_))
        hex_effects.meet(play, stack)
    play.log_all(make_contact(state))
    return [unit.id for unit in stack]


def _come_in(play: Play, stack: list[Unit], hex_: Hex) -> list[Unit]:
    """Make contact from a stack's destination, before the flak there (30.12, 6.32, 6.42).

    Returns the units that are left. They count as in their old hex until they have landed.
    """
    start = stack[0].hex
    for unit in stack:
        unit.hex = hex_
    play.log_all(make_contact(play.state))
    for unit in stack:
        unit.hex = start
    return play.state.surviving(ids(stack))


def _meet_flak(play: Play, stack: list[Unit], hex_: Hex, *, landing: bool) -> Procedure[list[Unit]]:
    """Resolve the flak on a stack at one end of its flight. Returns the units that fly on."""
    units = sorted(stack, key=lambda unit: unit.id)
    fliers = [AirTarget(unit.id, hex_, unit.steps, unit.kind.defense) for unit in units]
    hits = yield from anti_aircraft.flak(play, stack[0].side.enemy, fliers, landing=landing)
    going_on = []
    for unit in units:
        if (yield from _apply_flak(play, unit, hits.get(unit.id, Hit(0, killed=False)))):
            going_on.append(unit)
    return going_on


def _apply_flak(play: Play, unit: Unit, hit: Hit) -> Procedure[bool]:
    """Apply flak to a unit, and say if any of it flies on. Aborted steps stay (24.22, 24.23)."""
    state, side = play.state, unit.side
    if not hit.aborted:
        return True
    aborted, whole = min(hit.aborted, unit.steps), hit.aborted >= unit.steps
    if hit.killed:
        fire.eliminate(state, {unit.id: 1}, in_sight=False)
        add_to(state.tracks.transport_lost, side, 1)
        add_to(state.lifted, side, -1)
    going_home, spare = aborted - hit.killed, spare_counters(state, unit.counter.pool)
    if unit.id not in state.units:
        return False
    if hit.aborted > hit.killed and not spare:  # even if all must go home, which is a secret
        decision = Decision(Topic.ABORT, side, unit.hex, (unit.id,), hits=going_home)
        whole |= (yield from require(decision, AbortChoice)).whole
    if whole:
        _drop_out(state, unit)
        play.log(TurnedBack(side, (unit.id,), unit.hex, "flak"))
    elif going_home and spare:
        unit.steps -= going_home
        counter = state.scenario.forces.counters[spare[0]]
        state.units[counter.id] = replace(unit, counter=counter, steps=going_home, used=True)
        play.log(TurnedBack(side, (spare[0],), unit.hex, "flak"))
    elif going_home:
        fire.eliminate(state, {unit.id: going_home}, in_sight=False)
        play.log(WrittenOff(side, unit.id, going_home))
    return not whole


def _drop_out(state: State, unit: Unit) -> None:
    """Mark a unit that turns back as used, and take it out of its mission (24.24, 30.17)."""
    unit.used = True
    for group in (state.current.units, state.current.moved):
        if unit.id in group:
            group.remove(unit.id)


def landing_step(play: Play) -> Procedure[None]:
    """Turn an attack by air alone back, unless another unit spots its objective (30.17)."""
    state, mission = play.state, play.state.current
    if (objective := mission.objective) is None:
        return
    movers = [u for u in state.surviving(mission.moved) if u.hex and adjacent(u.hex, objective)]
    if not movers or not all(unit.id in mission.flown for unit in movers):
        return
    if (yield from acquisition.attempt(play, objective, barred=mission.flown)):
        return
    for start in dict.fromkeys(mission.flown[unit.id] for unit in movers):
        stack = [unit for unit in movers if mission.flown[unit.id] == start]
        for unit in stack:
            unit.hex = start
            _drop_out(state, unit)
        stacking.put_at_bottom(state, stack)
        play.log(TurnedBack(mission.side, ids(stack), start, "unacquired"))
    play.log_all(make_contact(state))
