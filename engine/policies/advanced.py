"""The defaults for the Advanced Game's choices."""

from collections.abc import Callable, Collection

from engine.board import Terrain
from engine.decisions import Decision, EngineerAction, FlakAllocation, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting import aim_and_retreat
from engine.interpreting.advanced import flak_for, flak_targets, read_support
from engine.interpreting.losses import (
    best_losses,
    lightest_losses,
    step_by_step,
    survivors,
)
from engine.judgement.firepower import strength
from engine.judgement.position import Judgement
from engine.orders import Abort, AtHex, Choose, Flak, Group, Jam, Kill, PlayOrder, Work
from engine.phrases import counted, listed
from engine.policies.choice import Choice
from engine.rules.advanced import anti_aircraft, disruption, gas, jamming
from engine.state import State, Unit, total_steps

_WORTH_JAMMING = 6
"""The greatest distance from the jammer's side at which a target is worth jamming."""
_WORST_JAMMING_MODIFIER = -1
_ON_THIS_HEX = 0.3
"""The chance that an attack which could fall on a hex does."""


def support_orders(state: State, decision: Decision, spared: Collection[str]) -> list[PlayOrder]:
    """The default on an Advanced topic.

    Combat jamming, attack helicopters and engineers do nothing.
    """
    match decision.topic:
        case Topic.JAM if state.mission is None:
            return [*_jams(state, decision.side, spared)]
        case Topic.FLAK:
            return [*_flak(state, decision)]
        case Topic.ABORT:
            return [Abort(whole=True)]
        case Topic.SPOTTER:
            return [Choose(Topic.SPOTTER, Group(decision.units[:1]))]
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


def disrupt(
    judgement: Judgement,
    decision: Decision,
    readiness: Callable[[Unit], float] = lambda _: 0,
) -> Choice:
    """Disrupt to save an HQ, or steps worth more than the turn and the fire of the survivors.

    `readiness` is what a defence plan would give to have a survivor undisrupted.
    """
    state, values, hex_ = judgement.state, judgement.values, decision.hex
    assert hex_ is not None
    choose = best_losses if state.strike.acquired else lightest_losses
    fewer = max(0, decision.hits - disruption.absorbed(state, decision.targets))
    losses = choose(state, decision.targets, decision.hits, values=values)
    lighter = choose(state, decision.targets, fewer, values=values)
    if (gain := values.cost(losses) - values.cost(lighter)) <= 0:
        return Choice(reason="it would save no step")
    if hqs := [id_ for id_ in losses if state.units[id_].kind.hq and id_ not in lighter]:
        return Choice((AtHex(Topic.DISRUPT),), f"it saves {listed(hqs)}")
    steps = sum(losses.values()) - sum(lighter.values())
    saved = counted(steps, "step") if steps > 0 else "a step of more worth"
    left = survivors(state.stack(hex_), losses)
    halved = strength(values.force(left), state.board.terrain[hex_], Terrain.CLEAR) / 2  # 25.63
    prices = {
        "turn": judgement.turn_worth(left),
        "part in your plan": sum(map(readiness, left)),
        "guns' fire": sum(judgement.gun_worth(unit) for unit in left if unit.kind.artillery),
        "full fire": _ON_THIS_HEX
        * judgement.chance_of_attack(hex_, 0)
        * halved
        * judgement.fire_worth,
    }
    if gain > sum(prices.values()):
        return Choice((AtHex(Topic.DISRUPT),), f"it saves {saved}")
    dearest = max(prices, key=prices.__getitem__)
    return Choice(reason=f"it would save {saved}, but the stack's {dearest} is worth more")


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
