"""Which decision an order answers, and what it names."""

from engine.decisions import Task, Topic
from engine.orders import (
    Abort,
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
    Flak,
    Fly,
    Form,
    Gas,
    Interdict,
    Jam,
    Kill,
    Lay,
    Move,
    Order,
    Pay,
    Place,
    Plan,
    Regroup,
    RemoveDummy,
    Reorganise,
    Restore,
    Scatter,
    Send,
    Strike,
    Word,
    Work,
)

SETUP_TOPICS = frozenset(
    {Topic.BLOW, Topic.BUILD, Topic.PLACE, Topic.DIG, Topic.MARCH, Topic.LAY, Topic.STRIKE}
)
MAIN_TOPICS = SETUP_TOPICS | {
    Topic.PLAN,
    Topic.ACTIVATE,
    Topic.MISSION,
    Topic.REDEPLOY,
    Topic.ENGINEER,
}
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
    Topic.JAM,
    Topic.FLAK,
    Topic.ENGINEER,
    Topic.DECONTAMINATE,
}
"""The decisions that take any number of lines, and are over when those run out."""

ADVANCED_TOPICS = frozenset(
    {Topic.LAY, Topic.STRIKE, Topic.JAM, Topic.COVER, Topic.HELI, Topic.AIR, Topic.FLAK}
    | {Topic.ABORT, Topic.SPOTTER, Topic.DISRUPT, Topic.LOSE, Topic.ENGINEER, Topic.DECONTAMINATE}
)

_BY_TYPE = {
    Activate: Topic.ACTIVATE,
    Attack: Topic.MISSION,
    Blow: Topic.BLOW,
    Build: Topic.BUILD,
    Abort: Topic.ABORT,
    Flak: Topic.FLAK,
    Gas: Topic.MISSION,
    Interdict: Topic.MISSION,
    Jam: Topic.JAM,
    Lay: Topic.LAY,
    Scatter: Topic.MISSION,
    Strike: Topic.STRIKE,
    Pay: Topic.PAY,
    Place: Topic.PLACE,
    Plan: Topic.PLAN,
    Restore: Topic.RESTORE,
}


def topic_of(order: Order) -> Topic | None:
    """None for orders that fit many decisions, such as `end`, `form` and `split`.

    `march`, `blow` and `strike` have their set-up topics, though they also answer MISSION.
    """
    match order:
        case Conditional():
            return topic_of(order.order)
        case Move() | AtHex() | Choose() | Direct() | Kill() | Send():
            return order.verb
        case Work():
            return Topic.DECONTAMINATE if order.task is Task.DECONTAMINATE else Topic.ENGINEER
        case Decline() | Defer():
            return order.topic
        case Word(word="pass"):
            return Topic.ACTIVATE
    return _BY_TYPE.get(type(order))


def reorganises(order: Order) -> bool:
    return isinstance(order, Reorganise | RemoveDummy | Regroup)


def names_in(order: Order) -> tuple[str, ...]:
    """The side's own counters and formations that an order names."""
    match order:
        case Conditional():
            return names_in(order.order)
        case Move():
            return order.group.names + tuple(id_ for id_, _ in order.route.pickups)
        case Attack() | Choose() | Direct() | Plan() | Fly():
            return order.group.names
        case Reorganise():
            return (order.source, order.receiver)
        case Form() | Restore() | RemoveDummy() | Regroup():
            return (order.unit,)
        case Strike() | Interdict():
            return order.guns.names if order.guns else ()
        case Scatter():
            return (order.gun,)
        case Jam() if order.hq:
            return (order.hq,)
        case Work() | Send() if order.unit:
            return (order.unit,)
    return ()
