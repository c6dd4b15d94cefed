"""The defaults for the Advanced Game's choices."""

from collections.abc import Collection

from engine.decisions import Decision, EngineerAction, FlakAllocation, Launch, Topic
from engine.forces import FlightMode, Side
from engine.hexes import Hex
from engine.interpreting import aim_and_retreat, air
from engine.interpreting.advanced import able_helicopters, flak_for, flak_targets, read_support
from engine.interpreting.losses import lightest_losses, saved_by_disruption, step_by_step
from engine.orders import Abort, AtHex, Choose, Flak, Group, Jam, Kill, PlayOrder, Send, Work
from engine.rules import helicopter_display, sorties
from engine.rules.advanced import aircraft, anti_aircraft, gas, jamming
from engine.state import State, Unit, total_steps

_WORTH_JAMMING = 6
"""The greatest distance from the jammer's side at which a target is worth jamming."""
_WORST_JAMMING_MODIFIER = -1
_BEARABLE_FLAK = 2
_WORTH_A_HELICOPTER = 1.0
"""The mean kills that a helicopter must add to be sent."""


def support_orders(state: State, decision: Decision, spared: Collection[str]) -> list[PlayOrder]:
    """The default on an Advanced topic.

    Combat jamming, attack helicopters and engineers do nothing.
    """
    match decision.topic:
        case Topic.JAM if state.mission is None:
            return [*_jams(state, decision.side, spared)]
        case Topic.COVER:
            return _cover(state, decision)
        case Topic.HELI if decision.units and able_helicopters(state, decision):
            return [Send(Topic.HELI, decision.units[0])]
        case Topic.AIR:
            usual = (FlightMode.BOMBING, air.USUAL_ALTITUDE[decision.side])
            known = any((p.mode, p.altitude) == usual for p in aircraft.called(state).profiles)
            return [Send(Topic.AIR, None, *usual) if known else Send(Topic.AIR)]
        case Topic.FLAK:
            return [*_flak(state, decision)]
        case Topic.ABORT:
            return [Abort(whole=True)]
        case Topic.SPOTTER:
            return [Choose(Topic.SPOTTER, Group(decision.units[:1]))]
        case Topic.DISRUPT if _should_disrupt(state, decision):
            return [AtHex(Topic.DISRUPT)]
        case Topic.LOSE if losses := lightest_losses(state, decision.targets, decision.hits):
            return [Kill(step_by_step(losses), verb=Topic.LOSE)]
        case Topic.DECONTAMINATE:
            return [*_cleanings(state, decision.side, spared)]
    return []


def _spare_assets(state: State, side: Side) -> list[Unit]:
    """The EW assets free to jam. The Pact keeps one for each division that has yet to attack."""
    attacking = {
        state.formation(id_).division
        for id_, activity in state.plan.items()
        if activity
        and activity.attack
        and state.formation(id_).division not in state.tracks.activated
    }
    assets = jamming.assets(state, side)
    kept = {hq.formation.division: hq for hq in assets if hq.formation.division in attacking}
    return [hq for hq in assets if hq not in kept.values()]


def _jams(state: State, side: Side, spared: Collection[str]) -> list[Jam]:
    """Aim each asset at the largest unused target that is near and not too hard to jam."""
    victims = {target: jamming.affected(state, *target) for target in jamming.targets(state)}

    def near(hex_: Hex) -> bool:
        away = aim_and_retreat.enemy_distance(state, side.enemy, hex_)
        return away is not None and away <= _WORTH_JAMMING

    def size(units: list[Unit]) -> int:
        return total_steps([unit for unit in units if not unit.used])

    ranked = sorted(
        (
            target
            for target, units in victims.items()
            if size(units) and any(near(u.at) for u in units)
        ),
        key=lambda target: -size(victims[target]),
    )
    orders = []
    for hq in _spare_assets(state, side):
        for target in ranked * (hq.id not in spared):
            units = victims[target]
            factors = jamming.factors(state, hq, units, [unit.at for unit in units])
            if sum(amount for _, amount in factors) >= _WORST_JAMMING_MODIFIER:
                orders.append(Jam(hq.id, *target))
                ranked.remove(target)
                break
    return orders


def _cover(state: State, decision: Decision) -> list[PlayOrder]:
    """Cover from standoff, where the flak looks least, if that is bearable and adds a kill."""
    for id_ in able_helicopters(state, decision):
        launch = read_support(state, decision, Send(Topic.COVER, id_, FlightMode.STANDOFF)).answer
        assert isinstance(launch, Launch)
        type_, steps = (
            state.scenario.forces.helicopter_counters[id_],
            helicopter_display.steps_on(state, id_),
        )
        profile = sorties.profile_of(type_, launch)
        shots = {hex_: air.shot_at(state, type_, profile, steps, hex_) for hex_ in decision.hexes}
        safe = (air.danger(state, decision.side, launch.hex) or 0) <= _BEARABLE_FLAK
        if safe and round(aim_and_retreat.best_addition(state, shots)[1], 3) >= _WORTH_A_HELICOPTER:
            return [Send(Topic.COVER, id_, launch.mode, hex=launch.hex)]
    return []


def _flak(state: State, decision: Decision) -> list[Flak]:
    """Aim all flak at the largest unit, and at each other whatever could not reach the first."""
    trial = state.copy()
    orders: list[Flak] = []
    for target in flak_targets(state, decision):
        order = Flak(flak_for(trial, decision, target), target)
        hex_ = anti_aircraft.hex_of(decision, target)
        if order.strength or anti_aircraft.unengaged(trial, decision, hex_):
            claim = read_support(trial, decision, order).answer
            assert isinstance(claim, FlakAllocation)
            anti_aircraft.take_aim(trial, decision, claim)
            orders.append(order)
    return orders


def _should_disrupt(state: State, decision: Decision) -> bool:
    """Whether disruption saves a step of an HQ, a gun or a used stack, or a third of the stack."""
    assert decision.hex is not None
    stack, saved = state.stack(decision.hex), saved_by_disruption(state, decision)
    if any(saved.get(unit.id, 0) > 0 for unit in stack if unit.kind.hq or unit.kind.artillery):
        return True
    steps = sum(saved.values())
    return steps > 0 and (3 * steps >= total_steps(stack) or all(unit.used for unit in stack))


def _cleanings(state: State, side: Side, spared: Collection[str]) -> list[Work]:
    """The decontamination orders, for the stacks with the most steps first."""
    trial, orders = state.copy(), []

    def steps(action: EngineerAction) -> int:
        assert action.hex is not None
        return total_steps(gas.cleanable(trial, trial.units[action.unit], action.hex))

    while actions := [each for each in gas.cleanings(trial, side) if each.unit not in spared]:
        gas.clean(trial, best := max(actions, key=steps))
        orders.append(Work(best.task, best.hex, unit=best.unit))
    return orders
