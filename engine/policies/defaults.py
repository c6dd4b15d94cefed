"""What `auto` answers on each topic, as orders that the player could have typed."""

from collections.abc import Collection

from engine import orders as o
from engine.advice.options import candidates
from engine.decisions import Decision, Placement, Topic
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting import aim_and_retreat
from engine.interpreting.losses import best_losses, step_by_step
from engine.orders import PlayOrder
from engine.policies.advanced import support_orders
from engine.policies.defence import react, should_retreat
from engine.rules import leads, reconstitution, sorties, stacking
from engine.rules.counters import spare_counters
from engine.rules.headquarters import superior
from engine.rules.procedure import allowed
from engine.rules.zones import controlled_by
from engine.state import State, Unit, ids, total_steps

_RAZE_RANGE = 3


def asks_by_default(decision: Decision, *, reserves_answered: bool) -> bool:
    """Whether a player with no standing order is asked. The Pact has plotted its reaction already.

    Engineers get their orders with the reserve moves, so they are asked about only without those.
    """
    if decision.topic is Topic.ENGINEER:
        return not reserves_answered
    if decision.topic is Topic.REACT:
        return decision.side is Side.NATO
    return decision.topic is Topic.REDEPLOY


def default_orders(
    state: State, decision: Decision, spared: Collection[str] = ()
) -> list[PlayOrder]:
    """A legal answer on any of STANDING_TOPICS, which leaves the `spared` units out of it."""
    return _orders(state, decision, spared) or [o.Decline(decision.topic)]


def _orders(state: State, decision: Decision, spared: Collection[str]) -> list[PlayOrder]:
    topic, hex_ = decision.topic, decision.hex
    match topic:
        case Topic.REACT:
            return [*react(state, decision, spared)]
        case Topic.GUNS:
            aims = aim_and_retreat.aim_guns(state, spared)
            return [o.Direct(Topic.GUNS, o.Group((a.unit,)), a.target, hq=a.hq) for a in aims]
        case Topic.RETREAT if should_retreat(state, decision):
            return [o.AtHex(Topic.RETREAT, aim_and_retreat.best_retreat(state, decision)[0])]
        case Topic.KILL:
            losses = best_losses(state, decision.targets, decision.hits)
            return [o.Kill(step_by_step(losses))]
        case Topic.DIVERT:
            return [o.AtHex(Topic.DIVERT, _farthest(state, decision))]
        case Topic.RAZE if hex_ and _should_raze(state, decision, hex_):
            return [o.AtHex(Topic.RAZE, hex_)]
        case Topic.TOP if hex_:
            return [o.Choose(Topic.TOP, o.Group(_strongest_order(state.stack(hex_))))]
        case Topic.PAY:
            return [o.Pay(decision.ways[0])]
        case Topic.LEAD:
            return [o.Choose(Topic.LEAD, o.Group((_best_lead(state, decision),)))]
        case Topic.RESTORE:
            return [*_restorations(state, decision.side)]
        case Topic.SHOOT | Topic.FIRE | Topic.DEFEND | Topic.ADVANCE:
            units = [unit for unit in candidates(state, decision) if unit.id not in spared]
            return _by_units(state, decision, sorted(units, key=lambda unit: unit.id), spared)
    return support_orders(state, decision, spared)


def _by_units(
    state: State, decision: Decision, units: list[Unit], spared: Collection[str]
) -> list[PlayOrder]:
    match decision.topic:
        case Topic.SHOOT if decision.hex:
            aloft = sorties.controlling(state, decision.side, decision.hex)
            names = (*ids(units), *(sortie.unit for sortie in aloft if sortie.unit not in spared))
            return [o.Choose(Topic.SHOOT, o.Group(names))] if names else []
        case Topic.FIRE if units:
            return [o.Choose(Topic.FIRE, o.Group(ids(units)))]
        case Topic.DEFEND:
            aims = aim_and_retreat.aim_defence(state, units)
            return [o.Direct(Topic.DEFEND, o.Group((aim.unit,)), aim.target) for aim in aims]
        case Topic.ADVANCE if decision.hex not in state.markers.mines:
            for unit in sorted(units, key=lambda unit: -unit.kind.fire * unit.steps):
                steps = stacking.unmasked_steps(state, unit)
                share = o.Share(steps) if steps < unit.steps else None
                room = decision.hex and stacking.may_stack([*state.stack(decision.hex), unit])
                if room and steps and (not share or spare_counters(state, unit.counter.pool)):
                    going = [unit] if share else _with_its_kind(state, decision, unit, units)
                    return [o.Choose(Topic.ADVANCE, o.Group(ids(going)), share)]
    return []


def _with_its_kind(state: State, decision: Decision, unit: Unit, units: list[Unit]) -> list[Unit]:
    """A unit and the like counters in its hex, which may be apart only to hide their steps."""
    assert decision.hex is not None
    going = [unit]
    for other in units if decision.side in state.secrets else ():
        alike = other is not unit and (other.hex, other.counter.pool) == (
            unit.hex,
            unit.counter.pool,
        )
        whole = alike and stacking.unmasked_steps(state, other) == other.steps > 0
        if whole and stacking.may_stack([*state.stack(decision.hex), *going, other]):
            going.append(other)
    return going


def _farthest(state: State, decision: Decision) -> Hex:
    return max(
        decision.hexes,
        key=lambda h: aim_and_retreat.enemy_distance(state, decision.side.enemy, h) or 0,
    )


def _should_raze(state: State, decision: Decision, hex_: Hex) -> bool:
    away = aim_and_retreat.enemy_distance(state, decision.side, hex_)
    last = all(unit.id in decision.units for unit in state.stack(hex_))
    return last and away is not None and away <= _RAZE_RANGE


def _strongest_order(stack: list[Unit]) -> tuple[str, ...]:
    """The order from the top that leaves the most fire strength unmasked; as it lies if equal."""
    by_fire = sorted(stack, key=lambda unit: -unit.kind.fire)
    orders = [stack, *([top] + [u for u in by_fire if u is not top] for top in by_fire)]

    def strength(order: list[Unit]) -> int:
        unmasked = stacking.unmasked_in(order)
        return sum(unit.kind.fire * unmasked.get(unit.id, 0) for unit in order)

    return ids(max(orders, key=strength))


def _best_lead(state: State, decision: Decision) -> str:
    return max(state.surviving(decision.units), key=lambda u: leads.steps_kept(state, u)).id


def _restorations(state: State, side: Side) -> list[o.Restore]:
    """Restore each HQ at once, outside enemy zones if possible, where it commands most steps."""
    trial, orders = state.copy(), []
    zones = controlled_by(state, side.enemy)
    for id_ in reconstitution.due(state, side):
        hq = state.scenario.forces.counters[id_]
        under = [unit for unit in state.on_map(side) if superior(hq, unit.formation)]
        ranked = [
            (
                hex_ in zones,
                -total_steps([u for u in under if distance(hex_, u.at) <= hq.kind.range]),
                hex_,
            )
            for hex_ in reconstitution.subordinate_hexes(trial, id_)
            if allowed(reconstitution.check_return, trial, side, Placement(id_, hex_, 1))
        ]
        if ranked:
            hex_ = min(ranked)[-1]
            trial.units[id_] = Unit(hq, hex_, 1)
            orders.append(o.Restore(id_, hex_))
    return orders
