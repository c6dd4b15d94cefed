"""Turns the tree of a line into a typed order or request, looking up its names."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from itertools import chain, pairwise
from typing import Any, cast

from engine import orders as o
from engine.decisions import OFF_MAP, STANDING_TOPICS, Activity, Task, Topic
from pbem.language import advanced
from pbem.language import requests as r
from pbem.language.help import ALIASES
from pbem.language.names import Names, middle
from pbem.language.node import Node, one_hex_after, route
from pbem.language.syntax import parse
from pbem.language.unreadable import Unreadable, quoted

_PLAIN_REQUESTS: dict[str, r.Request] = {
    "check": r.Check(),
    "confirm": r.Confirm(),
    "auto": r.Auto(),
    "status": r.Status(),
    "resend": r.Resend(),
}

_WORDED: dict[str, Any] = {
    vars(type_)["kind"]: type_ for type_ in o.BaseOrder.__subclasses__() if type_.wording
}
"""The types of order that have a `wording`, by their `kind`."""
_PARTS: dict[str, Callable[[Node], object]] = {
    "unit": lambda node: node.counter("unit") or node.counter("with"),
    "hex": lambda node: node.hex("spot") or node.hex("at") or node.hex("on") or node.hex("to"),
    "steps": Node.steps,
}
"""How to read a field of such a type, by the field's name."""


def build(words: Sequence[str], names: Names) -> o.Order | r.Request:
    """What the words of one line say. Raises Misworded or Unreadable."""
    said: o.Order | r.Request = _built(Node(parse(words), names))
    return said


def _built(node: Node) -> Any:
    return _BUILDERS.get(node.rule, _by_fields)(node)


def _by_fields(node: Node) -> Any:
    """Build an order that has a `wording`, by filling each field from the part that suits it."""
    assert node.rule in _WORDED, f"`{node.rule}` needs a type with a `wording`, or a builder"
    type_ = _WORDED[node.rule]
    wanted = [field for field in fields(type_) if field.name != "kind"]
    return type_(*(node.group() if f.type is o.Group else _PARTS[f.name](node) for f in wanted))


def _move(node: Node) -> o.Move | o.MarchOn:
    move = o.Move(node.verb(), node.group(), route(node), node.share())
    if not node.every("until"):
        return move
    if move.verb is not Topic.MARCH:
        raise Unreadable("Only a `march` can go on `until arrival`")
    if clauses := node.every("via", "pickup", "dropoff", "by", "steps"):
        reason = f"A march `until arrival` finds its own way each turn, with no `{clauses[0].rule}`"
        raise Unreadable(reason)
    if not (move.route.goal or move.route.exit):
        raise Unreadable("A march `until arrival` needs a place to go, such as `to` and a hex")
    return o.MarchOn(move.group, move.route)


def _place(node: Node) -> o.Place:
    group, site, steps = node.group(), node.find("at", "near"), node.steps()
    dummy = bool(node.every("dummy"))
    if site is None:
        raise Unreadable("`place` needs `at` and a hex, or `near` and a place")
    if dummy and steps:
        raise Unreadable("A dummy has no steps, so write `dummy` or `steps` but not both")
    return o.Place(group, one_hex_after(site, "at", "near"), site.rule == "near", steps, dummy)


def _blow(node: Node) -> o.Blow:
    lists = [node.names.bridges(part.tokens) for part in node.parts]
    stretches = tuple((one[-1], other[0]) for one, other in pairwise(lists))
    last = len(lists) - 1
    alone = (each[(at > 0) : len(each) - (at < last)] for at, each in enumerate(lists))
    return o.Blow(tuple(chain.from_iterable(alone)), stretches)


def _build(node: Node) -> o.Build | o.Work:
    if node.every("with"):
        return advanced.bridge_work(node)
    return o.Build(node.names.crossing(node.tokens))


def _dig(node: Node) -> o.AtHex | o.Work:
    first, more = advanced.sites(node)
    if unit := node.counter("with"):
        return o.Work(Task.DIG, first, unit=unit)
    return o.AtHex(Topic.DIG, first, more)


def _activate(node: Node) -> o.Activate:
    formation, *attached = map(node.names.formation, node.tokens)
    return o.Activate(formation, next(iter(attached), None))


def _form(node: Node) -> o.Form | o.Regroup:
    unit, steps = node.names.counter_or_helicopter(node.word), node.parts[1]
    if unit in node.names.forces.helicopter_counters:
        return o.Regroup(unit, int(steps.word))
    return o.Form(unit, steps.count())


def _choose(node: Node) -> o.Choose:
    return o.Choose(node.verb(), node.group(helicopters=node.word == Topic.SHOOT), node.share())


def _plan(node: Node) -> o.Plan:
    mission = node.every("mission")[0].word
    return o.Plan(node.group(), None if mission == "none" else Activity(mission))


def _attack(node: Node) -> o.Attack:
    names, spot, bridge = node.names, node.find("spot"), node.find("bridge")
    if spot and names.is_only_bridge(spot.tokens):
        reason = f"{quoted(*spot.tokens)} is a bridge, so it needs `bridge` before it"
        raise Unreadable(reason)
    objective, target = node.hex("spot"), names.crossing(bridge.tokens) if bridge else None
    return o.Attack(Activity(node.word), node.group(), objective, target)


def _pay(node: Node) -> o.Pay:
    return o.Pay(tuple(OFF_MAP if t == OFF_MAP else node.names.counter(t) for t in node.tokens))


def _direct(node: Node) -> o.Direct:
    group = node.group(helicopters=node.word == Topic.DEFEND)
    return o.Direct(node.verb(), group, node.hex("on"), node.steps(), node.counter("hq"))


def _kill(node: Node) -> o.Kill:
    victims, first = node.tokens[1:], bool(node.every("first"))
    kinds = [victim for victim in victims if victim in o.KILL_CLASSES]
    if kinds and not first:
        reason = f"{quoted(kinds[0])} is a preference, so it needs `first`"
        raise Unreadable(reason)
    names = tuple(str(v) if v in kinds else node.names.counter(v) for v in victims)
    return o.Kill(names, first, node.verb())


def _reorganise(node: Node) -> o.Reorganise:
    source, receiver = (node.names.counter(part.word) for part in node.every("unit", "receiver"))
    order = o.Reorganise(cast(Any, node.rule), source, receiver, node.steps())
    if node.every("dummy", "leaving"):
        return replace(order, dummy="new" if node.every("dummy") else "old")
    return order


def _setting(node: Node) -> o.Decline | o.Defer:
    topic, mode = _topic_and_mode(node)
    if mode is None:
        return o.Decline(topic)
    if mode is o.Mode.NEVER:
        reason = f"`never` is for standing orders; to decline this once, write `{topic} none`"
        raise Unreadable(reason)
    return o.Defer(topic, mode)


def _topic_and_mode(node: Node) -> tuple[Topic, o.Mode | None]:
    topic, word = Topic(node.word), node.parts[1]
    if word.word == "none":
        return topic, None
    mode = o.Mode(word.word)
    if topic not in STANDING_TOPICS:
        hint = "; `auto` alone lets the computer answer" if mode is o.Mode.AUTO else ""
        raise Unreadable(f"`{topic}` cannot be set to `{mode}`{hint}")
    return topic, mode


def _standing(node: Node) -> o.Standing:
    what = node.parts[0]
    if what.rule == "always":
        standing = o.Standing(mode=o.Mode(what.word))
    elif what.rule == "setting" and what.parts[1].word != "none":
        topic, mode = _topic_and_mode(what)
        standing = o.Standing(topic=topic, mode=mode)
    else:
        standing = o.Standing(order=_built(what))
    return replace(_scoped(standing, node.find("for")), conditions=_conditions(node))


def _scoped(standing: o.Standing, scope: Node | None) -> o.Standing:
    if scope is None:
        return standing
    if scope.word in scope.names.forces.helicopter_counters:
        reason = "`for` takes a counter on the ground, a formation or a hex, but no helicopter"
        raise Unreadable(reason)
    if scope.names_unit():
        return replace(standing, for_name=scope.names.unit(scope.word))
    return replace(standing, for_hex=scope.names.hex(scope.tokens))


def _defence(node: Node) -> o.Standing:
    line = node.parts[0]
    intent = o.Intent(line.rule.replace("cancel_defence", "release").replace("_", " "))
    group = None
    if line.every("group"):
        group = line.group()
    elif intent is o.Intent.KEEP:
        group = o.Group((o.ALL,), tuple(map(line.names.unit, line.excepted)))
    places = [area for spots in line.every("spots") for area in line.names.areas(spots.tokens)]
    places += [replace(part.area(), radius=int(part.word)) for part in line.every("around")]
    return o.Standing(o.Defence(intent, group, tuple(places)), conditions=_conditions(node))


def _conditions(node: Node) -> tuple[o.Condition, ...]:
    return tuple(_built(condition) for clause in node.every("if") for condition in clause.parts)


def _compare(node: Node) -> o.Compare:
    *measure, sign, value = node.tokens
    return o.Compare(o.Measure(" ".join(measure)), cast(Any, str(sign)), int(value))


def _cancel(node: Node) -> o.Cancel:
    if node.every("moment"):
        return o.Cancel(moment=o.Moment(node.word))
    return o.Cancel(number=int(node.word))


def _map(node: Node) -> r.ShowMap:
    if overlay := node.find("overlay"):
        return r.ShowMap(overlay=r.Overlay(overlay.word))
    return r.ShowMap(middle(node.area()) if node.parts else None)


def _help(node: Node) -> r.Help:
    return r.Help(next((ALIASES.get(word, str(word)) for word in node.tokens), None))


_BUILDERS: dict[str, Callable[[Node], o.Order | o.Condition | r.Request]] = {
    "move": _move,
    "proceed": lambda node: o.Proceed(route(node)),
    "entrench": lambda node: o.AtHex(Topic.ENTRENCH, *advanced.sites(node)),
    "place": _place,
    "place_rest": lambda _: o.Place(),
    "blow": _blow,
    "build": _build,
    "dig": _dig,
    "dig_all": lambda _: o.AtHex(Topic.DIG),
    "blow_all": lambda _: o.Blow(),
    "at_hex": lambda node: o.AtHex(node.verb(), node.hex("spot")),
    "plan": _plan,
    "activate": _activate,
    "form": _form,
    "attack": _attack,
    "choose": _choose,
    "pay": _pay,
    "direct": _direct,
    "kill": _kill,
    "split": _reorganise,
    "merge": _reorganise,
    "transfer": _reorganise,
    "word": lambda node: o.Word(cast(Any, str(node.word))),
    "setting": _setting,
    "compare": _compare,
    "enemy_within": lambda node: o.EnemyWithin(int(node.word), node.hex("spot")),
    "unactivated": lambda node: o.Unactivated(node.names.formation(node.word)),
    "activity": lambda node: o.During(Activity(node.word)),
    "conditional": lambda node: o.Conditional(_built(node.parts[0]), _conditions(node)),
    "standing": _standing,
    "everything": _standing,
    "defence": _defence,
    "next": lambda node: o.Next(o.Moment(node.word)),
    "cancel": _cancel,
    "stop": lambda node: o.Stop(_conditions(node)),
    "plain_request": lambda node: _PLAIN_REQUESTS[node.word],
    "map": _map,
    "reach": lambda node: r.ShowReach(node.names.counter(node.word)),
    "pad": lambda node: r.SendPad({"always": True, "never": False}.get(node.tokens[-1])),
    "help": _help,
    **advanced.BUILDERS,
}
