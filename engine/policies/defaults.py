"""What `auto` answers on each topic, as orders that the player could have typed."""

from collections.abc import Collection

from engine import orders as o
from engine.advice.options import candidates
from engine.board import Terrain
from engine.decisions import Decision, Placement, Topic
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting import aim_and_retreat
from engine.interpreting.losses import best_losses, step_by_step
from engine.judgement.firepower import fire_in
from engine.judgement.objectives import objective_of
from engine.judgement.position import IN_COMMAND, Judgement
from engine.orders import PlayOrder
from engine.policies import advanced, defence, flying
from engine.policies.advance import advance
from engine.policies.choice import Choice
from engine.policies.halting import way_out
from engine.rules import leads, positions, reconstitution, sorties, stacking
from engine.rules.headquarters import superior
from engine.rules.procedure import allowed
from engine.rules.terrain import cover
from engine.rules.zones import controlled_by
from engine.state import State, Unit, ids, total_steps

_WEIGHED = (
    *(Topic.REACT, Topic.GUNS, Topic.RETREAT, Topic.ADVANCE, Topic.RESTORE),
    *(Topic.DISRUPT, Topic.COVER, Topic.HELI, Topic.AIR),
)
"""The topics whose defaults go by a `Judgement`."""
_RAZE_RANGE = 3
_HQ_SOUGHT_OUT = 0.6
"""The chance of losing an HQ that stands without cover where the enemy can reach it."""


def asks_by_default(decision: Decision, *, reserves_answered: bool) -> bool:
    """Whether a player with no standing order is asked. The Pact has plotted its reaction already.

    Engineers get their orders with the reserve moves, so they are asked about only without those.
    """
    if decision.topic is Topic.ENGINEER:
        return not reserves_answered
    if decision.topic is Topic.REACT:
        return decision.side is Side.NATO
    return decision.topic is Topic.REDEPLOY


def default_choice(
    state: State,
    decision: Decision,
    spared: Collection[str] = (),
    judgement: Judgement | None = None,
) -> Choice:
    """A legal answer on any of STANDING_TOPICS, which leaves the `spared` units out of it."""
    orders, reason = _choice(state, decision, spared, judgement)
    return Choice(orders or (o.Decline(decision.topic),), reason)


def default_orders(
    state: State, decision: Decision, spared: Collection[str] = ()
) -> list[PlayOrder]:
    return list(default_choice(state, decision, spared).orders)


def _choice(
    state: State, decision: Decision, spared: Collection[str], judgement: Judgement | None
) -> Choice:
    if decision.topic not in _WEIGHED:
        return Choice(tuple(_orders(state, decision, spared)))
    judgement = judgement or Judgement(state, decision.side)
    match decision.topic:
        case Topic.REACT:
            return defence.react(judgement, decision, spared)
        case Topic.GUNS:
            return defence.guns(judgement, spared)
        case Topic.RETREAT:
            return defence.retreat(judgement, decision)
        case Topic.ADVANCE if decision.hex:
            return advance(judgement, decision.hex, _able(state, decision, spared))
        case Topic.RESTORE:
            return Choice(tuple(_restorations(judgement)))
        case Topic.DISRUPT:
            return advanced.disrupt(judgement, decision)
        case Topic.COVER:
            return flying.cover(judgement, decision, spared)
    return flying.strike(judgement, decision)


def _orders(state: State, decision: Decision, spared: Collection[str]) -> list[PlayOrder]:
    """The default on a topic that needs no judgement of the position."""
    topic, hex_ = decision.topic, decision.hex
    match topic:
        case Topic.KILL:
            losses = best_losses(state, decision.targets, decision.hits)
            return [o.Kill(step_by_step(losses))]
        case Topic.DIVERT:
            return [o.AtHex(Topic.DIVERT, _farthest(state, decision))]
        case Topic.RAZE if hex_ and _should_raze(state, decision, hex_):
            return [o.AtHex(Topic.RAZE, hex_)]
        case Topic.TOP if hex_:
            return [o.Choose(Topic.TOP, o.Group(_strongest_order(state, hex_)))]
        case Topic.HALT if order := way_out(state, decision):
            return [order]
        case Topic.ENTRENCH if sites := positions.planned_sites(state, decision.side):
            return [o.AtHex(Topic.ENTRENCH, sites[0], tuple(sites[1:]))]
        case Topic.PAY:
            return [o.Pay(decision.ways[0])]
        case Topic.LEAD:
            return [o.Choose(Topic.LEAD, o.Group((_best_lead(state, decision),)))]
        case Topic.SHOOT if hex_:
            aloft = sorties.controlling(state, decision.side, hex_)
            above = (sortie.unit for sortie in aloft if sortie.unit not in spared)
            names = (*ids(_able(state, decision, spared)), *above)
            return [o.Choose(Topic.SHOOT, o.Group(names))] if names else []
        case Topic.FIRE if units := _able(state, decision, spared):
            return [o.Choose(Topic.FIRE, o.Group(ids(units)))]
        case Topic.DEFEND:
            aims = aim_and_retreat.aim_defence(state, _able(state, decision, spared))
            return [o.Direct(Topic.DEFEND, o.Group((aim.unit,)), aim.target) for aim in aims]
    return advanced.support_orders(state, decision, spared)


def _able(state: State, decision: Decision, spared: Collection[str]) -> list[Unit]:
    units = (unit for unit in candidates(state, decision) if unit.id not in spared)
    return sorted(units, key=lambda unit: unit.id)


def _farthest(state: State, decision: Decision) -> Hex:
    """The entry from which the enemy has farthest to go: to his goal, or else to the side."""
    enemy = decision.side.enemy
    to_go = goal.to_go if (goal := objective_of(state, enemy)) else {}
    return max(
        decision.hexes,
        key=lambda h: (to_go.get(h, 0), aim_and_retreat.enemy_distance(state, enemy, h) or 0),
    )


def _should_raze(state: State, decision: Decision, hex_: Hex) -> bool:
    away = aim_and_retreat.enemy_distance(state, decision.side, hex_)
    last = all(unit.id in decision.units for unit in state.stack(hex_))
    return last and away is not None and away <= _RAZE_RANGE


def _strongest_order(state: State, hex_: Hex) -> tuple[str, ...]:
    """The order from the top that leaves the most fire strength unmasked; as it lies if equal."""
    stack, terrain = state.stack(hex_), state.board.terrain[hex_]
    by_fire = sorted(stack, key=lambda unit: -fire_in(unit.kind, terrain))
    orders = [stack, *([top] + [u for u in by_fire if u is not top] for top in by_fire)]

    def strength(order: list[Unit]) -> int:
        unmasked = stacking.unmasked_in(order)
        return sum(fire_in(unit.kind, terrain) * unmasked.get(unit.id, 0) for unit in order)

    return ids(max(orders, key=strength))


def _best_lead(state: State, decision: Decision) -> str:
    return max(state.surviving(decision.units), key=lambda u: leads.steps_kept(state, u)).id


def _restorations(judgement: Judgement) -> list[o.Restore]:
    """Restore each HQ at once, with the most steps of its own formation in range.

    Danger, and the other units that it may command, decide only among such hexes.
    """
    state, side = judgement.state, judgement.side
    trial, orders = state.copy(), []
    zones = controlled_by(state, side.enemy)
    for id_ in reconstitution.due(state, side):
        hq = state.scenario.forces.counters[id_]
        under = [unit for unit in state.on_map(side) if superior(hq, unit.formation)]
        brigade = side is Side.NATO and not hq.kind.divisional
        own = [unit for unit in under if not brigade or unit.formation.id == hq.formation.id]
        ranked = []
        for hex_ in reconstitution.subordinate_hexes(trial, id_):
            if allowed(reconstitution.check_return, trial, side, Placement(id_, hex_, 1)):
                stack = trial.stack(hex_)
                near = [unit for unit in under if distance(hex_, unit.at) <= hq.kind.range]
                share = total_steps(near) / max(1, total_steps(under))
                danger = judgement.danger([*stack, Unit(hq, hex_, 1)], hex_)
                danger -= judgement.danger(stack, hex_)
                command, site = IN_COMMAND * hq.kind.points, judgement.sites[hex_]
                if judgement.shelling(hex_) or judgement.attacks_on(hex_):
                    shelter = cover(
                        hq.kind, site.terrain, hill=site.hill, position=site.dug, offensive=False
                    )
                    at_risk = command + judgement.values.worth(Unit(hq, hex_, 1))
                    danger += _HQ_SOUGHT_OUT * at_risk / (1 + shelter + site.dug)
                fortress = site.dug and site.terrain is Terrain.CITY
                worth = command * share - danger
                reached = total_steps([unit for unit in near if unit in own])
                ranked.append((-reached, hex_ in zones and not fortress, -round(worth, 3), hex_))
        if ranked:
            hex_ = min(ranked)[-1]
            trial.units[id_] = Unit(hq, hex_, 1)
            orders.append(o.Restore(id_, hex_))
    return orders
