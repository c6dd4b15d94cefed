"""Random answers to the questions that arise inside a mission, and at the end of a turn."""

from random import Random
from typing import Literal

from engine.briefing import Question
from engine.decisions import Activity, Topic
from engine.orders import (
    KILL_CLASSES,
    STANDING_TOPICS,
    AtHex,
    Choose,
    Decline,
    Defer,
    Direct,
    Group,
    Kill,
    Mode,
    Order,
    Pay,
    PlayOrder,
    Restore,
)
from engine.rules import fire, headquarters
from engine.rules.legality import COMPULSORY
from engine.rules.steps import REORGANISING
from engine.state import State, ids
from pbem.bot.gambler import picks
from pbem.bot.gambler.picks import one_in, some


def answer(rng: Random, state: State, asked: Question) -> list[Order]:
    topic, side = asked.decision.topic, asked.decision.side
    if topic in STANDING_TOPICS and one_in(rng, 15):
        return [Defer(topic, Mode.AUTO)]
    if topic in COMPULSORY:
        return [*_choices(rng, state, asked)]
    lines = [picks.perhaps_if(rng, state, order) for order in _choices(rng, state, asked)]
    if not lines or one_in(rng, 6):
        lines = [Decline(topic)]
    if topic in REORGANISING and one_in(rng, 10):
        return picks.reorganisation(rng, state, side) + lines
    return lines


def _choices(rng: Random, state: State, asked: Question) -> list[PlayOrder]:
    decision, names = asked.decision, asked.names
    match topic := decision.topic:
        case Topic.DIVERT | Topic.RETREAT:
            unsaid = [None] if topic is Topic.RETREAT else []
            return [AtHex(topic, rng.choice([*asked.hexes, *unsaid]))]
        case Topic.RAZE:
            return [AtHex(topic, rng.choice([decision.hex, None]))]
        case Topic.PAY:
            return [Pay(rng.choice(decision.ways))]
        case Topic.KILL if one_in(rng, 3):
            return [Kill(tuple(some(rng, [*KILL_CLASSES, *names], 2)), first=True)]
        case Topic.KILL:
            losses = rng.choice(list(fire.legal_losses(decision.targets, decision.hits)))
            return [Kill(tuple(id_ for id_, steps in losses.items() for _ in range(steps)))]
        case Topic.RESTORE:
            return [Restore(id_, rng.choice(asked.hexes)) for id_ in some(rng, names)]
        case Topic.LEAD:
            return [Choose(topic, Group((rng.choice(names),)))]
        case Topic.TOP:
            return [Choose(topic, Group(tuple(some(rng, names))))]
        case Topic.SHOOT | Topic.FIRE if names:
            return [Choose(topic, picks.group(rng, names))]
        case Topic.ADVANCE if names:
            unit = state.units[rng.choice(names)]
            return [Choose(topic, Group((unit.id,)), picks.share(rng, state, unit))]
        case Topic.REACT:
            return [
                picks.move(rng, state, topic, Activity.REACTION, unit, decision.hex)
                for unit in state.surviving(some(rng, names, 2))
            ]
        case Topic.SUPPORT if names:
            return [Direct(topic, picks.group(rng, names), hq=_hq(rng, state, asked))]
        case Topic.GUNS | Topic.DEFEND if names:
            return _aims(rng, state, asked, topic)
    return []


def _hq(rng: Random, state: State, asked: Question) -> str | None:
    hqs = ids(headquarters.hqs(state, asked.decision.side))
    return rng.choice(hqs) if hqs and one_in(rng, 3) else None


def _aims(
    rng: Random, state: State, asked: Question, topic: Literal[Topic.GUNS, Topic.DEFEND]
) -> list[PlayOrder]:
    """Left to the referee, or unit by unit; a unit may split its steps between two hexes."""
    hq = _hq(rng, state, asked) if topic is Topic.GUNS else None
    if one_in(rng, 3):
        return [Direct(topic, picks.group(rng, asked.names), hq=hq)]
    aims: list[PlayOrder] = []
    for unit in state.surviving(some(rng, asked.names)):
        if unit.steps > 1 and one_in(rng, 2):
            steps = rng.randrange(1, unit.steps)
            shares: list[int | None] = [steps, unit.steps - steps]
        else:
            shares = [None]
        aims += [Direct(topic, Group((unit.id,)), rng.choice(asked.hexes), n, hq) for n in shares]
    return aims
