"""Random answers to the questions that arise inside a mission, and at the end of a turn."""

from random import Random
from typing import Literal

from engine import orders as o
from engine.briefing import Question
from engine.decisions import COMPULSORY, REORGANISING, STANDING_TOPICS, Activity, Task, Topic
from engine.hexes import Hex, within
from engine.interpreting.interpret import interpret
from engine.interpreting.losses import step_by_step
from engine.orders import Group, Order, PlayOrder
from engine.rules import fire, headquarters, sorties
from engine.rules.advanced import disruption
from engine.rules.procedure import allowed
from engine.state import State, ids
from pbem.bot.random_player import order_parts
from pbem.bot.random_player.order_parts import one_in, some


def answer(rng: Random, state: State, asked: Question) -> list[Order]:
    topic, side = asked.decision.topic, asked.decision.side
    if topic in STANDING_TOPICS and one_in(rng, 15):
        return [o.Defer(topic, o.Mode.AUTO)]
    if topic in COMPULSORY:
        return [*_choices(rng, state, asked)]
    lines = [order_parts.perhaps_if(rng, state, order) for order in _choices(rng, state, asked)]
    if not lines or one_in(rng, 6):
        lines = [o.Decline(topic)]
    if topic in REORGANISING and one_in(rng, 10):
        return order_parts.reorganisation(rng, state, side) + lines
    return lines


def _choices(rng: Random, state: State, asked: Question) -> list[PlayOrder]:
    decision, names = asked.decision, asked.names
    match topic := decision.topic:
        case Topic.DIVERT | Topic.RETREAT:
            unsaid = [None] if topic is Topic.RETREAT else []
            return [o.AtHex(topic, rng.choice([*asked.hexes, *unsaid]))]
        case Topic.HALT:
            return [_onward(rng, state, asked)]
        case Topic.ENTRENCH:
            first, *more = some(rng, asked.hexes, state.game_turn.free_positions[decision.side])
            return [o.AtHex(topic, first, tuple(more))]
        case Topic.RAZE:
            return [o.AtHex(topic, rng.choice([decision.hex, None]))]
        case Topic.PAY:
            return [o.Pay(rng.choice(decision.ways))]
        case Topic.KILL | Topic.LOSE if one_in(rng, 3):
            return [o.Kill(tuple(some(rng, [*o.KILL_CLASSES, *names], 2)), first=True, verb=topic)]
        case Topic.KILL | Topic.LOSE:
            ways = fire.legal_losses if topic is Topic.KILL else disruption.heaviest_losses
            losses = rng.choice(list(ways(decision.targets, decision.hits)))
            return [o.Kill(step_by_step(losses), verb=topic)] if losses else [o.Decline(topic)]
        case Topic.RESTORE:
            return [o.Restore(id_, rng.choice(asked.hexes)) for id_ in some(rng, names)]
        case Topic.LEAD | Topic.SPOTTER:
            return [o.Choose(topic, Group((rng.choice(names),)))]
        case Topic.TOP:
            return [o.Choose(topic, Group(tuple(some(rng, names))))]
        case Topic.SHOOT | Topic.FIRE if names:
            return [o.Choose(topic, order_parts.group(rng, names))]
        case Topic.ADVANCE if names:
            unit = state.units[rng.choice(names)]
            return [o.Choose(topic, Group((unit.id,)), order_parts.share(rng, state, unit))]
        case Topic.REACT:
            return _reactions(rng, state, asked)
        case Topic.SUPPORT if names:
            return [o.Direct(topic, order_parts.group(rng, names), hq=_hq(rng, state, asked))]
        case Topic.DEFEND if (aloft := sorties.aloft(state, decision.side)) and one_in(rng, 2):
            target = rng.choice([None, *asked.hexes])
            return [o.Direct(topic, Group((aloft[0].unit,)), target, rng.choice([None, 1]))]
        case Topic.GUNS | Topic.DEFEND if names:
            return _aims(rng, state, asked, topic)
    return _advanced_choices(rng, asked)


def _advanced_choices(rng: Random, asked: Question) -> list[PlayOrder]:
    decision, names = asked.decision, asked.names
    match topic := decision.topic:
        case Topic.JAM:
            targets: list[tuple[Hex | None, str | None]] = [(hex_, None) for hex_ in asked.hexes]
            aims = some(rng, [*targets, *((None, id_) for id_ in names)]) or [(None, None)]
            hqs = some(rng, asked.jammers)
            return [o.Jam(rng.choice([hq, None]), *aim) for hq, aim in zip(hqs, aims, strict=False)]
        case Topic.COVER | Topic.HELI | Topic.AIR:
            return [order_parts.send(rng, topic, names, decision.hexes)]
        case Topic.FLAK if len(names) > 1:
            shares = zip(names, asked.flak, strict=True)
            return [o.Flak(rng.randint(0, most), id_, at_most=True) for id_, most in shares]
        case Topic.FLAK:
            strength = rng.choice([asked.flak[0], rng.randint(0, asked.flak[0])])
            return [o.Flak(strength, rng.choice([None, *names]), at_most=one_in(rng, 3))]
        case Topic.ABORT:
            return [o.Abort(whole=one_in(rng, 2))]
        case Topic.DISRUPT:
            return [o.AtHex(topic)]
        case Topic.DECONTAMINATE:
            hq = rng.choice([None, *names])
            return [o.Work(Task.DECONTAMINATE, hex_, unit=hq) for hex_ in some(rng, asked.hexes, 1)]
    return []


def _onward(rng: Random, state: State, asked: Question) -> PlayOrder:
    """Halt, go on, or turn toward some hex nearby."""
    assert asked.decision.hex is not None
    goal = o.Area((rng.choice(sorted(within(asked.decision.hex, 3) & state.scenario.area)),))
    turn = o.Proceed(o.Route(how=o.Approaching.TOWARD, goal=goal))
    orders: list[PlayOrder] = [o.Halt(), o.Proceed(), turn]
    order = rng.choice(orders)
    return order if allowed(interpret, state, asked.decision, order) else o.Proceed()


def _reactions(rng: Random, state: State, asked: Question) -> list[PlayOrder]:
    """One or two reaction moves. Units that can fly come first, since their chance is rare."""
    units = state.surviving(asked.names)
    chosen = some(rng, [unit for unit in units if unit.kind.airmobile] or units, 2)
    hex_ = asked.decision.hex
    return [order_parts.move(rng, state, Topic.REACT, Activity.REACTION, u, hex_) for u in chosen]


def _hq(rng: Random, state: State, asked: Question) -> str | None:
    hqs = ids(headquarters.hqs(state, asked.decision.side))
    return rng.choice(hqs) if hqs and one_in(rng, 3) else None


def _aims(
    rng: Random, state: State, asked: Question, topic: Literal[Topic.GUNS, Topic.DEFEND]
) -> list[PlayOrder]:
    """Fire orders, left to the referee or unit by unit. A unit may split between two hexes."""
    hq = _hq(rng, state, asked) if topic is Topic.GUNS else None
    if one_in(rng, 3):
        return [o.Direct(topic, order_parts.group(rng, asked.names), hq=hq)]
    aims: list[PlayOrder] = []
    for unit in state.surviving(some(rng, asked.names)):
        if unit.steps > 1 and one_in(rng, 2):
            steps = rng.randrange(1, unit.steps)
            shares: list[int | None] = [steps, unit.steps - steps]
        else:
            shares = [None]
        aims += [o.Direct(topic, Group((unit.id,)), rng.choice(asked.hexes), n, hq) for n in shares]
    return aims
