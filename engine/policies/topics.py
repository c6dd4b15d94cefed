"""Which decision an order answers, and what it names."""

from engine.decisions import Topic
from engine.orders import (
    Activate,
    AtHex,
    Attack,
    Blow,
    Build,
    Choose,
    Conditional,
    Decline,
    Defer,
    Direct,
    Form,
    Kill,
    Move,
    Order,
    Pay,
    Place,
    Plan,
    RemoveDummy,
    Reorganise,
    Restore,
    Word,
)

SETUP_TOPICS = frozenset({Topic.BLOW, Topic.BUILD, Topic.PLACE, Topic.DIG, Topic.MARCH})
MAIN_TOPICS = SETUP_TOPICS | {Topic.PLAN, Topic.ACTIVATE, Topic.MISSION, Topic.REDEPLOY}
"""The decisions that make up a player's own move. Their lines run in the order written."""

REPEATING = SETUP_TOPICS - {Topic.PLACE} | {
    Topic.PLAN,
    Topic.MOVE,
    Topic.REACT,
    Topic.SUPPORT,
    Topic.GUNS,
    Topic.DEFEND,
    Topic.ADVANCE,
    Topic.REDEPLOY,
    Topic.RESTORE,
}
"""The decisions that take any number of lines, and are over when those run out."""

_BY_TYPE = {
    Activate: Topic.ACTIVATE,
    Attack: Topic.MISSION,
    Blow: Topic.BLOW,
    Build: Topic.BUILD,
    Kill: Topic.KILL,
    Pay: Topic.PAY,
    Place: Topic.PLACE,
    Plan: Topic.PLAN,
    Restore: Topic.RESTORE,
}


def topic_of(order: Order) -> Topic | None:
    """None for orders that fit many decisions, such as `end`, `form` and `split`.

    `march` and `blow` have their set-up topics, though they also answer MISSION.
    """
    match order:
        case Conditional():
            return topic_of(order.order)
        case Move() | AtHex() | Choose() | Direct():
            return order.verb
        case Decline() | Defer():
            return order.topic
        case Word(word="pass"):
            return Topic.ACTIVATE
    return _BY_TYPE.get(type(order))


def reorganises(order: Order) -> bool:
    return isinstance(order, Reorganise | RemoveDummy)


def names_in(order: Order) -> tuple[str, ...]:
    """The side's own counters and formations that an order names."""
    match order:
        case Conditional():
            return names_in(order.order)
        case Move():
            return order.group.names + tuple(id_ for id_, _ in order.route.pickups)
        case Attack() | Choose() | Direct() | Plan():
            return order.group.names
        case Reorganise():
            return (order.source, order.receiver)
        case Form() | Restore() | RemoveDummy():
            return (order.unit,)
    return ()
