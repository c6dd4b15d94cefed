"""Turns the Advanced Game's orders into exact answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine import decisions
from engine import orders as o
from engine.decisions import Answer, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting import aim_and_retreat, air, groups
from engine.interpreting.interpretation import Interpretation
from engine.orders import IllegalOrder
from engine.phrases import counted
from engine.rules import helicopter_display, legality
from engine.rules.advanced import aircraft, anti_aircraft, batteries, helicopters, jamming, strikes
from engine.rules.headquarters import hqs
from engine.rules.night import point_cost
from engine.rules.procedure import allowed
from engine.state import State, ids

SupportOrder = (
    o.Regroup
    | o.Jam
    | o.Strike
    | o.Interdict
    | o.Gas
    | o.Scatter
    | o.Send
    | o.Flak
    | o.Abort
    | o.Lay
    | o.Work
)


def read_support(state: State, decision: Decision, order: SupportOrder) -> Interpretation:
    match order:
        case o.Send():
            return _send(state, decision, order)
        case o.Regroup():
            return Interpretation(decisions.Regrouping(order.unit, order.steps))
        case o.Jam():
            return Interpretation(_jam(state, decision, order))
        case o.Strike():
            return Interpretation(_strike(state, decision, order))
        case o.Interdict():
            return Interpretation(
                decisions.InterdictionStrike(
                    order.hex, _guns(state, decision.side, order.guns, order.hex)
                )
            )
        case o.Gas():
            return Interpretation(decisions.GasStrike(order.hex, order.persistent))
        case o.Scatter():
            return Interpretation(decisions.MinePlacement(order.hex, order.dummy, order.gun))
        case o.Lay():
            return Interpretation(decisions.MinePlacement(order.hex, order.dummy))
        case o.Flak():
            return Interpretation(_flak(state, decision, order))
        case o.Abort():
            return Interpretation(decisions.AbortChoice(order.whole))
        case o.Work():
            return Interpretation(_work(state, decision, order))


def _first_legal(state: State, decision: Decision, answers: Sequence[Answer]) -> Answer:
    """The first legal answer, or else the first of all, so that the rules say what is wrong."""
    legal = (answer for answer in answers if allowed(legality.check, state, decision, answer))
    return next(legal, answers[0])


def _jam(state: State, decision: Decision, order: o.Jam) -> Answer:
    """The answer for a `jam`. With no HQ named, the one with the best chance jams."""
    side, objective = decision.side, decision.hex
    if order.hq:
        return decisions.Jamming(order.hq, order.hex, order.regiment)
    if not (assets := jamming.assets(state, side)):
        raise IllegalOrder("22.13", "You have no EW asset left to use this turn")
    hexes = (
        [objective]
        if objective
        else [u.at for u in jamming.affected(state, order.hex, order.regiment)]
    )
    assets.sort(key=lambda hq: -sum(amount for _, amount in jamming.factors(state, hq, [], hexes)))
    return _first_legal(
        state, decision, [decisions.Jamming(hq.id, order.hex, order.regiment) for hq in assets]
    )


def _guns(state: State, side: Side, group: o.Group, target: Hex) -> tuple[str, ...]:
    """The guns that a group means: those that can fire there, under the HQ that has most."""
    if state.tracks.active is None:
        raise IllegalOrder(state.scenario.id, "Strikes before play are by aircraft alone")
    strikes.check_segment(state)
    guns = groups.all_members(
        state, side, group, lambda gun: batteries.check_gun(state, gun, target), target
    )
    named = [gun for gun in guns if gun.id in group.names]
    ways = [
        [gun for gun in guns if hq in batteries.directors(state, [gun])]
        for hq in batteries.directors(state, named)
    ]
    return ids(max(ways, key=lambda way: sum(g.kind.fire * g.steps for g in way), default=guns))


def _strike(state: State, decision: Decision, order: o.Strike) -> decisions.Bombardment:
    side = decision.side
    guns = _guns(state, side, order.guns, order.hex) if order.guns else ()
    points = (order.points or point_cost(state)) if order.air else 0
    strike = decisions.Bombardment(order.hex, guns, order.helicopter, points)
    if (short := aircraft.shortfall(state, side, points)) and not order.overdraw:
        legality.check(state, decision, strike)
        raise IllegalOrder(
            "25.31",
            f"This air call takes {counted(short, 'air point')} more than you have",
            "To pay a victory point for each:",
            (replace(order, overdraw=True),),
        )
    return strike


def _send(state: State, decision: Decision, order: o.Send) -> Interpretation:
    targets = decision.hexes
    if decision.topic is Topic.AIR:
        type_, steps = aircraft.called(state), state.strike.air_steps
        if state.strike.helicopter:
            mode, altitude = aircraft.WITH_A_HELICOPTER
            order = replace(order, mode=order.mode or mode, altitude=order.altitude or altitude)
        return Interpretation(
            air.best_launch(state, type_, decisions.AIR_UNIT, steps, targets, order)
        )
    id_ = order.unit or next(iter(decision.units), None) or _strongest(state, decision)
    type_, steps = (
        helicopter_display.own_helicopter(state, decision.side, id_),
        helicopter_display.steps_on(state, id_),
    )
    if order.steps not in (None, steps):
        regrouping, rest = (
            decisions.Regrouping(id_, order.steps or 0),
            replace(order, unit=id_, steps=None),
        )
        helicopter_display.move_steps(trial := state.copy(), decision.side, regrouping)
        legality.check(trial, decision, _send(trial, decision, rest).answer)
        return Interpretation(regrouping, rest)
    if decision.topic is Topic.COVER and order.hex is None:
        profile = type_.profiles[0]
        shots = {hex_: air.shot_at(state, type_, profile, steps, hex_) for hex_ in targets}
        targets = (aim_and_retreat.best_addition(state, shots)[0],)
    return Interpretation(air.best_launch(state, type_, id_, steps, targets, order))


def able_helicopters(state: State, decision: Decision) -> list[str]:
    """The helicopter counters that could fly now, the strongest first."""
    able: Callable[[State, Side], list[str]]
    able = helicopters.defenders if decision.topic is Topic.COVER else helicopters.attackers
    found = [id_ for id_ in able(state, decision.side) if id_ in (decision.units or (id_,))]
    return sorted(found, key=lambda id_: -helicopter_display.steps_on(state, id_))


def _strongest(state: State, decision: Decision) -> str:
    if not (
        found := able_helicopters(state, decision) or helicopter_display.ready(state, decision.side)
    ):
        raise IllegalOrder("23.13", "You have no helicopter that is ready")
    return found[0]


def flak_targets(state: State, decision: Decision) -> list[str]:
    """The enemy units that no flak is aimed at yet, the one that looks largest first."""
    steps = {unit.id: unit.steps for unit in state.surviving(decision.units)}
    steps |= {sortie.unit: sortie.size for sortie in state.markers.sorties}
    free = (id_ for id_ in decision.units if id_ not in anti_aircraft.claims(state, decision))
    return sorted(free, key=lambda id_: -steps.get(id_, 0))


def flak_for(state: State, decision: Decision, target: str) -> int:
    hex_ = anti_aircraft.hex_of(decision, target)
    return int(anti_aircraft.flak_left(state, decision.side, hex_, landing=decision.landing))


def _flak(state: State, decision: Decision, order: o.Flak) -> decisions.FlakAllocation:
    target = order.target or next(iter(flak_targets(state, decision)), decision.units[0])
    most = flak_for(state, decision, target) if order.at_most else order.strength
    return decisions.FlakAllocation(target, min(most, order.strength))


def _work(state: State, decision: Decision, order: o.Work) -> Answer:
    """The answer for an engineer's task. With no unit named, the first that can do it does."""
    side, places = decision.side, order.bridge or (order.hex,)
    if not (order.hex or order.bridge):
        raise IllegalOrder(
            "28.8", "After the set-up only engineers dig", "Write `dig` and the hex of each."
        )
    if order.unit:
        names = [order.unit]
    elif order.task is decisions.Task.DECONTAMINATE:
        names = [hq.id for hq in hqs(state, side) if hq.hex and hq.kind.decontaminates]
        if not names:
            raise IllegalOrder("27.43", "You have no HQ on the map that can decontaminate")
    else:
        names = sorted(u.id for u in state.on_map(side) if u.kind.engineer and u.hex in places)
        if not names:
            raise IllegalOrder("28.13", f"You have no engineer at {order.bridge or order.hex}")
    actions = [decisions.EngineerAction(order.task, id_, order.hex, order.bridge) for id_ in names]
    return _first_legal(state, decision, actions)
