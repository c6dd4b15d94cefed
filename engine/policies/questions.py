"""A decision as it is put to a player, with answers ready to send."""

from dataclasses import replace

from engine.advice.deployment import offered_bridges, offered_placements, offered_positions
from engine.advice.interpret import interpret
from engine.advice.options import options
from engine.briefing import Question
from engine.decisions import Activity, Decision, Topic
from engine.orders import (
    ALL,
    STANDING_TOPICS,
    Activate,
    Area,
    AtHex,
    Blow,
    Build,
    Choose,
    Decline,
    Direct,
    Group,
    Move,
    Pay,
    Place,
    Plan,
    PlayOrder,
    Word,
)
from engine.policies.defaults import default_orders
from engine.rules.procedure import allowed
from engine.state import State

_MOST_QUICK_ANSWERS = 8


def question(state: State, decision: Decision) -> Question:
    asked = options(state, decision)
    quick = [o for o in _one_liners(asked) if allowed(interpret, state, decision, o)]
    offered = _offered(state, decision, quick)
    if len(offered) == 1 and offered[0] not in quick:
        quick.insert(0, offered[0])
    return replace(asked, offered=tuple(offered), quick=tuple(quick[:_MOST_QUICK_ANSWERS]))


def _offered(state: State, decision: Decision, quick: list[PlayOrder]) -> list[PlayOrder]:
    match decision.topic:
        case Topic.PLACE:
            placements = offered_placements(state, decision.side)
            return [
                *(Place(Group((p.unit,)), Area((p.hex,)), steps=p.steps) for p in placements),
                Word("end"),
            ]
        case Topic.BUILD if bridges := offered_bridges(state, decision.side):
            return [Build(bridge) for bridge in bridges]
        case Topic.DIG if hexes := offered_positions(state, decision.side):
            return [AtHex(Topic.DIG, hex_) for hex_ in hexes]
        case Topic.ACTIVATE:
            return [quick[1]]
        case topic if topic in STANDING_TOPICS:
            return default_orders(state, decision)
    return quick[:1]


def _one_liners(asked: Question) -> list[PlayOrder]:
    """Answers worth a link, the plainest first. Some may prove illegal."""
    decision, everyone = asked.decision, Group((ALL,))
    topic, none = decision.topic, Decline(decision.topic)
    match topic:
        case Topic.PLACE:
            return []
        case Topic.BLOW:
            return [none, Blow()]
        case Topic.PLAN:
            return [Plan(everyone, Activity.MARCH), Plan(everyone, None)]
        case Topic.ACTIVATE:
            return [Word("pass"), *map(Activate, asked.names)]
        case Topic.MISSION:
            return [Word("end")]
        case Topic.REACT:
            return [none, *(Move(topic, Group((id_,))) for id_ in asked.names)]
        case Topic.RETREAT | Topic.DIVERT:
            return [none, *(AtHex(topic, hex_) for hex_ in asked.hexes)]
        case Topic.RAZE:
            return [none, AtHex(topic, decision.hex)]
        case Topic.SUPPORT | Topic.GUNS | Topic.DEFEND:
            return [none, Direct(topic, everyone)]
        case Topic.SHOOT | Topic.FIRE:
            return [none, Choose(topic, everyone)]
        case Topic.LEAD | Topic.TOP | Topic.ADVANCE:
            return [none, *(Choose(topic, Group((id_,))) for id_ in asked.names)]
        case Topic.PAY:
            return [*map(Pay, decision.ways)]
    return [none]
