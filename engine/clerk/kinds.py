"""The part that each kind of line plays in a mail."""

from engine.decisions import Decision, Topic
from engine.forces import Side
from engine.orders import Attack, Conditional, Decline, Form, Move, Order, Word
from engine.policies.topics import MAIN_TOPICS, reorganises, topic_of
from engine.state import State

END = Word("end")
LOOK = Word("look")
CONTINUE = Word("continue")

BY_SUBJECT = frozenset({Topic.LEAD, Topic.TOP, Topic.RAZE})
"""These name what they are about, so they may stand anywhere in an activation."""
ATTACK_STEPS = frozenset({Topic.MOVE, Topic.SUPPORT, Topic.FIRE, Topic.ADVANCE})
INTERRUPTS = frozenset({Topic.REACT, Topic.GUNS, Topic.DEFEND, Topic.RETREAT, Topic.DIVERT})
"""These arise only in the enemy's move."""


def bare(order: Order) -> Order:
    return order.order if isinstance(order, Conditional) else order


def is_main(order: Order) -> bool:
    return order == END or topic_of(order) in MAIN_TOPICS


def is_rider(order: Order) -> bool:
    """Whether it waits for a step inside a mission."""
    return topic_of(order) not in {*MAIN_TOPICS, None}


def opens_attack(order: Order) -> bool:
    return isinstance(bare(order), Attack)


def moves_units(order: Order) -> bool:
    return isinstance(bare(order), Move | Attack)


def fits(order: Order, decision: Decision) -> bool:
    """Whether a line that is no rider can be read at one of the MAIN_TOPICS."""
    topic, order = decision.topic, bare(order)
    if order == LOOK or reorganises(order):
        return True
    if order == END:
        return topic is not Topic.ACTIVATE
    if isinstance(order, Form):
        return topic in (Topic.MARCH, Topic.MISSION)
    if topic is Topic.MISSION:
        return topic_of(order) in (topic, Topic.MARCH, Topic.BLOW)
    return belongs_to(order, topic)


def belongs_to(order: Order, topic: Topic) -> bool:
    """Whether a line is part of the answer on a topic. Free positions go with the reserve moves."""
    return topic_of(order) is topic or (topic is Topic.REDEPLOY and topic_of(order) is Topic.DIG)


def says_nothing(order: Order, decision: Decision) -> bool:
    """`blow none` in an activation, which must not be taken for its `end`."""
    return decision.topic is Topic.MISSION and isinstance(order, Decline)


def in_own_attack(state: State, side: Side) -> bool:
    mission = state.mission
    return mission is not None and mission.side is side and mission.activity.attack


def in_own_move(state: State, decision: Decision) -> bool:
    mission = state.mission
    return decision.topic in MAIN_TOPICS or (mission is not None and mission.side is decision.side)
