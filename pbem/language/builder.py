"""Turns the tree of a line into a typed order or request, looking up its names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, cast

from lark import ParseTree, Token, Tree

from engine import orders as o
from engine.decisions import OFF_MAP, Activity, Topic
from engine.hexes import Hex
from pbem.language import requests as r
from pbem.language.help import ALIASES
from pbem.language.names import Names, middle
from pbem.language.syntax import parse
from pbem.language.unreadable import Mend, Unreadable, listed, quoted

_GOALS = ("to", "toward", "into", "within")
_PLAIN_REQUESTS: dict[str, r.Request] = {
    "check": r.Check(),
    "confirm": r.Confirm(),
    "auto": r.Auto(),
    "status": r.Status(),
    "resend": r.Resend(),
}


def build(words: Sequence[str], names: Names) -> o.Order | r.Request:
    """Raises Misworded or Unreadable."""
    said: o.Order | r.Request = _Node(parse(words), names).built()
    return said


class _Node:
    """A rule of the grammar as it was matched, with ways to read its parts."""

    def __init__(self, tree: ParseTree, names: Names) -> None:
        self.rule = str(tree.data)
        self.names = names
        self.parts = [_Node(part, names) for part in tree.children if isinstance(part, Tree)]
        self._tree = tree

    def built(self) -> Any:
        return _BUILDERS[self.rule](self)

    @property
    def tokens(self) -> list[Token]:
        return list(self._tree.scan_values(lambda value: isinstance(value, Token)))

    @property
    def word(self) -> Token:
        return self.tokens[0]

    @property
    def at(self) -> int:
        return next((token.start_pos or 0 for token in self.tokens), 0)

    def every(self, *rules: str) -> list["_Node"]:
        return [part for part in self.parts if part.rule in rules]

    def find(self, *rules: str) -> "_Node | None":
        """The part that has one of these rules. A line may have only one."""
        first, second, *_ = [*self.every(*rules), None, None]
        if first and second:
            reason = f"The line has both `{first.rule}` and `{second.rule}`; it takes only one"
            twice = f"The line has `{first.rule}` twice; it takes only one"
            raise Unreadable(max(second.at - 1, 0), twice if first.rule == second.rule else reason)
        return first

    def hex(self, rule: str) -> Hex | None:
        part = self.find(rule)
        return self.names.hex(part.tokens) if part else None

    def counter(self, rule: str) -> str | None:
        part = self.find(rule)
        return self.names.counter(part.word) if part else None

    def steps(self) -> int | None:
        part = self.find("steps")
        return part.count() if part else None

    def count(self) -> int:
        """Of a `steps` clause."""
        if int(self.word) == 0:
            raise Unreadable(self.at, "`steps` takes a number from 1 up")
        return int(self.word)

    def group(self) -> o.Group:
        named = self.every("group")[0].tokens
        without = [token for part in self.every("except") for token in part.tokens]
        names = (o.ALL,) if named[0] == o.ALL else tuple(map(self.names.unit, named))
        return o.Group(names, tuple(map(self.names.unit, without)))

    def share(self) -> o.Share | None:
        steps, counter = self.steps(), self.counter("as")
        if counter and not steps:
            reason = f"`as` needs `steps`, to say how many go on {counter}"
            raise Unreadable(self.every("as")[0].at, reason)
        return o.Share(steps, counter) if steps else None

    def area(self) -> o.Area:
        """Of a clause that names a hex, a place, or a radius around one."""
        area = self.names.area(self.parts[0].tokens)
        return replace(area, radius=int(self.word)) if self.rule == "within" else area

    def verb(self) -> Any:
        """The topic of the first word, which the grammar keeps among those of the order's type."""
        return Topic(self.word)


def _move(node: _Node) -> o.Move:
    return o.Move(node.verb(), node.group(), _route(node), node.share())


def _route(node: _Node) -> o.Route:
    names, goal, road = node.names, node.find(*_GOALS), node.find("along")
    how = (
        o.Approaching("into" if goal.rule == "within" else goal.rule) if goal else o.Approaching.TO
    )
    return o.Route(
        entry=node.hex("from"),
        how=how,
        goal=_one_hex_after(goal, "to", "into") if goal else None,
        via=tuple(hex_ for via in node.every("via") for hex_ in names.hexes(via.tokens)),
        along=names.road(road.tokens) if road else None,
        pickups=_changes(node, "pickup"),
        dropoffs=_changes(node, "dropoff"),
        exit=bool(node.every("exit")),
    )


def _one_hex_after(clause: _Node, exact: str, loose: str) -> o.Area:
    """A clause's area. If it needs one hex and has several, the looser word is the cure."""
    area = clause.area()
    if clause.rule == exact and area.name:
        reason = f"{area.name} covers {listed(area.hexes, 'and')}, and `{exact}` needs one hex"
        raise Unreadable(clause.at, reason, Mend(clause.at - 1, clause.at, loose))
    return area


def _changes(node: _Node, rule: str) -> tuple[tuple[str, Hex], ...]:
    return tuple(
        (node.names.counter(unit), node.names.hex(spot.tokens))
        for units, spot in (clause.parts for clause in node.every(rule))
        for unit in units.tokens
    )


def _place(node: _Node) -> o.Place:
    group, site, steps = node.group(), node.find("at", "near"), node.steps()
    dummy = bool(node.every("dummy"))
    if site is None:
        raise Unreadable(0, "`place` needs `at` and a hex, or `near` and a place")
    if dummy and steps:
        raise Unreadable(0, "A dummy has no steps, so write `dummy` or `steps` but not both")
    return o.Place(group, _one_hex_after(site, "at", "near"), site.rule == "near", steps, dummy)


def _blow(node: _Node) -> o.Blow:
    lists = [node.names.bridges(part.tokens) for part in node.parts]
    stretches = tuple((one[-1], other[0]) for one, other in pairwise(lists))
    last = len(lists) - 1
    alone = (each[(at > 0) : len(each) - (at < last)] for at, each in enumerate(lists))
    return o.Blow(tuple(chain.from_iterable(alone)), stretches)


def _plan(node: _Node) -> o.Plan:
    mission = node.every("mission")[0].word
    return o.Plan(node.group(), None if mission == "none" else Activity(mission))


def _attack(node: _Node) -> o.Attack:
    names, spot, bridge = node.names, node.find("spot"), node.find("bridge")
    if spot and names.is_only_bridge(spot.tokens):
        reason = f"{quoted(*spot.tokens)} is a bridge, so it needs `bridge` before it"
        raise Unreadable(spot.at, reason, Mend(spot.at, spot.at, "bridge"))
    objective, target = node.hex("spot"), names.crossing(bridge.tokens) if bridge else None
    return o.Attack(Activity(node.word), node.group(), objective, target)


def _pay(node: _Node) -> o.Pay:
    return o.Pay(tuple(OFF_MAP if t == OFF_MAP else node.names.counter(t) for t in node.tokens))


def _direct(node: _Node) -> o.Direct:
    return o.Direct(node.verb(), node.group(), node.hex("on"), node.steps(), node.counter("hq"))


def _kill(node: _Node) -> o.Kill:
    victims, first = node.tokens, bool(node.every("first"))
    kinds = [victim for victim in victims if victim in o.KILL_CLASSES]
    if kinds and not first:
        after = node.parts[-1].at + 1
        reason = f"{quoted(kinds[0])} is a preference, so it needs `first`"
        raise Unreadable(after, reason, Mend(after, after, "first"))
    return o.Kill(tuple(str(v) if v in kinds else node.names.counter(v) for v in victims), first)


def _restore(node: _Node) -> o.Restore:
    unit, site = node.parts
    return o.Restore(node.names.counter(unit.word), node.names.hex(site.tokens))


def _reorganise(node: _Node) -> o.Reorganise:
    source, receiver = (node.names.counter(part.word) for part in node.every("unit", "receiver"))
    order = o.Reorganise(cast(Any, node.rule), source, receiver, node.steps())
    if node.every("dummy", "leaving"):
        return replace(order, dummy="new" if node.every("dummy") else "old")
    return order


def _setting(node: _Node) -> o.Decline | o.Defer:
    topic, mode = _topic_and_mode(node)
    if mode is None:
        return o.Decline(topic)
    if mode is o.Mode.NEVER:
        reason = f"`never` is for standing orders; to decline this once, write `{topic} none`"
        raise Unreadable(1, reason, Mend(0, 0, "standing"))
    return o.Defer(topic, mode)


def _topic_and_mode(node: _Node) -> tuple[Topic, o.Mode | None]:
    topic, word = Topic(node.word), node.parts[1]
    if word.word == "none":
        return topic, None
    mode = o.Mode(word.word)
    if topic not in o.STANDING_TOPICS:
        mend = Mend(word.at, word.at + 1, "none") if mode is o.Mode.NEVER else None
        hint = "; `auto` alone lets the computer answer" if mode is o.Mode.AUTO else ""
        raise Unreadable(word.at, f"`{topic}` cannot be set to `{mode}`{hint}", mend)
    return topic, mode


def _standing(node: _Node) -> o.Standing:
    what = node.parts[0]
    if what.rule == "always":
        standing = o.Standing(mode=o.Mode(what.word))
    elif what.rule == "setting" and what.parts[1].word != "none":
        topic, mode = _topic_and_mode(what)
        standing = o.Standing(topic=topic, mode=mode)
    else:
        standing = o.Standing(order=what.built())
    return replace(_scoped(standing, node.find("for")), conditions=_conditions(node))


def _scoped(standing: o.Standing, scope: _Node | None) -> o.Standing:
    if scope is None:
        return standing
    names, word = scope.names, scope.word
    if word.type in ("ID", "NUMBER") or (len(scope.tokens) == 1 and names.is_unit(word)):
        return replace(standing, for_name=names.unit(word))
    return replace(standing, for_hex=names.hex(scope.tokens))


def _conditions(node: _Node) -> tuple[o.Condition, ...]:
    return tuple(condition.built() for clause in node.every("if") for condition in clause.parts)


def _compare(node: _Node) -> o.Compare:
    *measure, sign, value = node.tokens
    return o.Compare(o.Measure(" ".join(measure)), cast(Any, str(sign)), int(value))


def _cancel(node: _Node) -> o.Cancel:
    if node.every("moment"):
        return o.Cancel(moment=o.Moment(node.word))
    return o.Cancel(number=int(node.word))


def _map(node: _Node) -> r.ShowMap:
    return r.ShowMap(middle(node.area()) if node.parts else None)


def _help(node: _Node) -> r.Help:
    return r.Help(next((ALIASES.get(word, str(word)) for word in node.tokens), None))


_BUILDERS: dict[str, Callable[[_Node], o.Order | o.Condition | r.Request]] = {
    "move": _move,
    "place": _place,
    "place_rest": lambda _: o.Place(),
    "blow": _blow,
    "build": lambda node: o.Build(node.names.crossing(node.tokens)),
    "blow_all": lambda _: o.Blow(),
    "at_hex": lambda node: o.AtHex(node.verb(), node.hex("spot")),
    "plan": _plan,
    "activate": lambda node: o.Activate(node.names.formation(node.word)),
    "form": lambda node: o.Form(node.names.counter(node.word), node.parts[1].count()),
    "attack": _attack,
    "choose": lambda node: o.Choose(node.verb(), node.group(), node.share()),
    "pay": _pay,
    "direct": _direct,
    "kill": _kill,
    "restore": _restore,
    "split": _reorganise,
    "merge": _reorganise,
    "transfer": _reorganise,
    "remove": lambda node: o.RemoveDummy(node.names.counter(node.word)),
    "word": lambda node: o.Word(cast(Any, str(node.word))),
    "setting": _setting,
    "compare": _compare,
    "enemy_within": lambda node: o.EnemyWithin(int(node.word), node.hex("spot")),
    "unactivated": lambda node: o.Unactivated(node.names.formation(node.word)),
    "activity": lambda node: o.During(Activity(node.word)),
    "conditional": lambda node: o.Conditional(node.parts[0].built(), _conditions(node)),
    "standing": _standing,
    "everything": _standing,
    "next": lambda node: o.Next(o.Moment(node.word)),
    "cancel": _cancel,
    "stop": lambda node: o.Stop(_conditions(node)),
    "plain_request": lambda node: _PLAIN_REQUESTS[node.word],
    "map": _map,
    "reach": lambda node: r.ShowReach(node.names.counter(node.word)),
    "help": _help,
}
