"""Tells what part each kind of line plays in a mail.

A main line is part of the player's own move, and runs in the order written. A step line answers a
step inside a mission, such as `support` or `fire`, and waits until that step comes.
"""

from engine import orders as o
from engine.decisions import MAIN_TOPICS, Decision, Topic, Trait, topics_with
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import Order, topic_of
from engine.state import State

END = o.Word("end")
PASS = o.Word("pass")
LOOK = o.Word("look")
CONTINUE = o.Word("continue")
SKIP = o.Word("skip")

BY_SUBJECT = topics_with(Trait.BY_SUBJECT)
INTERRUPTS = topics_with(Trait.INTERRUPT)
ALSO_IN_MISSIONS = topics_with(Trait.IN_MISSIONS)


def bare(order: Order) -> Order:
    """The order without its `if` conditions."""
    return order.order if isinstance(order, o.Conditional) else order


def is_main(order: Order) -> bool:
    return order == END or topic_of(order) in MAIN_TOPICS


def is_step_line(order: Order) -> bool:
    """Whether an order waits for a step inside a mission."""
    return topic_of(order) not in {*MAIN_TOPICS, None}


def opens_attack(order: Order) -> bool:
    return isinstance(bare(order), o.Attack)


def moves_units(order: Order) -> bool:
    return isinstance(bare(order), o.Move | o.MarchOn | o.Attack)


def objective_of(order: Order) -> Hex | None:
    """The hex that a line attacks or strikes."""
    if isinstance(order := bare(order), o.Strike):
        return order.hex
    return order.objective if isinstance(order, o.Attack) else None


def strikes(order: Order) -> bool:
    return bare(order).strikes


def fits(order: Order, decision: Decision) -> bool:
    """Whether an order that is no step line can be read at a decision on one of the MAIN_TOPICS."""
    topic, order = decision.topic, bare(order)
    if order == LOOK or order.reorganises:
        return True
    if order == END:
        return topic is not Topic.ACTIVATE
    if isinstance(order, o.Form):
        return topic in (Topic.MARCH, Topic.MISSION)
    if topic is Topic.MISSION:
        return topic_of(order) in (topic, *ALSO_IN_MISSIONS)
    return belongs_to(order, topic)


def belongs_to(order: Order, topic: Topic) -> bool:
    """Whether a line is part of the answer on a topic. Free positions go with the reserve moves."""
    return topic_of(order) is topic or (topic is Topic.REDEPLOY and topic_of(order) is Topic.DIG)


def says_nothing(order: Order, decision: Decision) -> bool:
    """Whether an order is like `blow none` in an activation, which must not be taken for `end`."""
    return decision.topic is Topic.MISSION and isinstance(order, o.Decline)


def in_own_attack(state: State, side: Side) -> bool:
    mission = state.mission
    return mission is not None and mission.side is side and mission.activity.attack


def in_own_move(state: State, decision: Decision) -> bool:
    if decision.topic in MAIN_TOPICS or decision.topic is Topic.SPOTTER:
        return True
    under_way = state.mission or state.tracks.strike
    return under_way is not None and under_way.side is decision.side
