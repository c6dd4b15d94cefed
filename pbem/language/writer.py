"""Writes typed orders as the lines that a player would. Reading a line gives its order back."""

from collections.abc import Iterable
from typing import assert_never

from engine import orders as o
from engine.board import Board
from engine.decisions import Task, Topic
from engine.hexes import Hexside
from pbem.language.cleaning import split_words
from pbem.language.gazetteer import gazetteer
from pbem.language.syntax import shape


def write_orders(orders: Iterable[o.Order], board: Board) -> str:
    """The text of some orders, one to a line, with no line break after the last."""
    return "\n".join(write_order(order, board) for order in orders)


def write_order(order: o.Order, board: Board) -> str:
    match order:
        case o.Conditional():
            return _join(write_order(order.order, board), _conditions(order.conditions))
        case o.Standing():
            return _standing(order, board)
        case o.Next():
            return f"next {order.moment}"
        case o.Cancel():
            return _join("cancel", order.number, _clause("next", order.moment))
        case o.Stop():
            return _join("stop", _conditions(order.conditions) or "never")
        case _:
            return _play(order, board)


def _play(order: o.PlayOrder, board: Board) -> str:
    match order:
        case o.Move():
            return _join(order.verb, _group(order.group), _route(order.route), _share(order.share))
        case o.MarchOn():
            return _join("march", _group(order.group), _route(order.route), "until arrival")
        case o.Proceed():
            return _join("proceed", _route(order.route))
        case o.Place():
            return _place(order)
        case o.Blow():
            return _blow(order, board)
        case o.Build():
            return f"build {_bridge(order.bridge, board)}"
        case o.AtHex(verb=Topic.DIG | Topic.ENTRENCH):
            return _join(order.verb, order.hex or o.ALL, *order.more)
        case o.AtHex():
            going = order.verb in (Topic.DIVERT, Topic.RETREAT)
            return _join(order.verb, _clause("to", order.hex) if going else order.hex)
        case o.Plan():
            return _join("plan", _group(order.group), order.activity or "none")
        case o.Activate():
            return _join("activate", order.formation, _clause("with", order.attached))
        case o.Attack():
            bridge = order.bridge and f"bridge {_bridge(order.bridge, board)}"
            return _join(order.activity, order.objective, bridge, "with", _group(order.group))
        case o.Choose():
            firing = "with" if order.verb in (Topic.SHOOT, Topic.FIRE) else None
            return _join(order.verb, firing, _group(order.group), _share(order.share))
        case o.Pay():
            return _join("pay", *order.sources)
        case o.Direct():
            aim = _clause("on", order.target), _clause("steps", order.steps)
            return _join(order.verb, _group(order.group), *aim, _clause("hq", order.hq))
        case o.Kill():
            return _join(order.verb, *order.names, "first" if order.first else None)
        case o.Reorganise():
            dummy = {"new": "dummy", "old": "leaving dummy", None: None}[order.dummy]
            steps = _clause("steps", order.steps)
            return _join(order.verb, order.source, "into", order.receiver, steps, dummy)
        case o.Jam():
            return _join("jam", order.hex, order.regiment, _clause("with", order.hq))
        case o.Strike():
            return _strike(order)
        case o.Gas():
            return f"gas {order.hex} {'persistent' if order.persistent else 'nonpersistent'}"
        case o.Scatter():
            return _join("scatter", "dummy" if order.dummy else None, order.hex, "with", order.gun)
        case o.Send():
            where = _clause("at", order.hex), _clause("steps", order.steps)
            return _join(order.verb, order.unit, order.altitude, order.mode, *where)
        case o.Flak():
            most = "max" if order.at_most else None
            return _join("flak", most, order.strength, _clause("on", order.target))
        case o.Abort():
            return "abort all" if order.whole else "abort lose"
        case o.Fly():
            goal = _area(order.route.how, order.route.goal)
            return _join("fly", _group(order.group), goal, _share(order.share))
        case o.Lay():
            return _join(Task.LAY_DUMMY if order.dummy else Task.LAY, "at", order.hex, *order.more)
        case o.Work():
            return _work(order, board)
        case o.Decline():
            return f"{order.topic} none"
        case o.Defer():
            return f"{order.topic} {order.mode}"
        case o.Word():
            return order.word
        case _:
            return _by_wording(order)


def _by_wording(order: o.PlayOrder) -> str:
    assert order.wording, f"{type(order).__name__} needs a `wording`, or a case in `_play`"
    values = vars(order)
    groups = {name: _group(value) for name, value in values.items() if isinstance(value, o.Group)}
    return order.wording.format_map(values | groups)


def _join(*parts: str | int | None) -> str:
    return " ".join(str(part) for part in parts if part not in (None, ""))


def _clause(word: str, value: str | int | None) -> str:
    return "" if value in (None, "") else f"{word} {value}"


def _group(group: o.Group) -> str:
    return _join(*group.names, _clause("except", _join(*group.without)))


def _share(share: o.Share | None) -> str:
    return _join("steps", share.steps, _clause("as", share.counter)) if share else ""


def _area(word: str, area: o.Area | None) -> str:
    if area is None:
        return ""
    return _join(f"within {area.radius} of" if area.radius else word, area.name or area.hexes[0])


def _route(route: o.Route) -> str:
    return _join(
        _clause("from", route.entry),
        _area(route.how, route.goal),
        _clause("via", _join(*route.via)),
        _clause("along", route.along),
        *(f"pickup {unit} at {hex_}" for unit, hex_ in route.pickups),
        *(f"dropoff {unit} at {hex_}" for unit, hex_ in route.dropoffs),
        "exit" if route.exit else None,
        "by air" if route.by_air else None,
    )


def _place(order: o.Place) -> str:
    return _join(
        "place",
        _group(order.group) if order.group else "rest",
        _area("near" if order.near else "at", order.area),
        _clause("steps", order.steps),
        "dummy" if order.dummy else None,
    )


def _blow(order: o.Blow, board: Board) -> str:
    parts = [_bridge(bridge, board) for bridge in order.bridges]
    parts += [f"{_bridge(one, board)} to {_bridge(other, board)}" for one, other in order.stretches]
    return "blow " + (", ".join(parts) or "all")


def _strike(order: o.Strike) -> str:
    guns = order.guns or o.Group(())
    return _join(
        "strike",
        order.hex,
        _join("air", order.points) if order.air else None,
        "overdraw" if order.overdraw else None,
        _clause("with", _join(*guns.names, order.helicopter)),
        _clause("except", _join(*guns.without)),
    )


def _work(order: o.Work, board: Board) -> str:
    at = "at" if order.task in (Task.LAY, Task.LAY_DUMMY) else None
    site = _bridge(order.bridge, board) if order.bridge else order.hex or o.ALL
    return _join(order.task, at, site, *order.more, _clause("with", order.unit))


def _bridge(hexside: Hexside, board: Board) -> str:
    """A bridge's name, if that is unique and has no number or order word; or else its hexes."""
    bridge = board.bridges.get(hexside)
    if bridge and bridge.name:
        words = split_words(bridge.name)
        unique = len(gazetteer(board).bridges.called(words)) == 1
        if unique and all(shape(word) == "WORD" for word in words):
            return bridge.name
    return str(hexside)


def _defence(order: o.Defence) -> str:
    named = ", ".join(_area("", area) for area in order.places if not area.radius)
    places = _join(named, *(_area("", area) for area in order.places if area.radius))
    if order.group is None:
        if order.intent is o.Intent.RELEASE:
            return _join("cancel defence", _clause("at", places))
        at = order.intent is o.Intent.GIVE_GROUND and named
        return _join(order.intent, "at" if at else None, places)
    group = order.group
    if order.intent is not o.Intent.KEEP:
        return _join(order.intent, _group(group), _clause("for", places))
    guns = o.Group(("guns",), group.without) if group.names == (o.ALL,) else group
    return _join("keep", _group(guns), _clause("for", places) or "back")


def _standing(order: o.Standing, board: Board) -> str:
    if isinstance(order.order, o.Defence):
        what = _defence(order.order)
    elif order.order:
        what = f"standing {write_order(order.order, board)}"
    elif order.topic:
        what = f"standing {order.topic} {order.mode}"
    else:
        what = f"{order.mode} everything"
    scope = _clause("for", order.for_name or order.for_hex)
    return _join(what, scope, _conditions(order.conditions))


def _conditions(conditions: Iterable[o.Condition]) -> str:
    return _clause("if", " and ".join(map(_condition, conditions)))


def _condition(condition: o.Condition) -> str:
    match condition:
        case o.Compare():
            return _join(condition.measure, condition.sign, condition.value)
        case o.EnemyWithin():
            return _join("enemy within", condition.hexes, _clause("of", condition.of))
        case o.Unactivated():
            return f"unactivated {condition.formation}"
        case o.During():
            return condition.activity
        case _:
            assert_never(condition)
