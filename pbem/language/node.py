"""The parts of a parsed line, and the clauses that many orders share."""

from dataclasses import replace
from typing import Any

from lark import ParseTree, Token, Tree

from engine import orders as o
from engine.decisions import Topic
from engine.hexes import Hex
from engine.phrases import listed
from pbem.language.names import Names
from pbem.language.unreadable import Unreadable

_GOALS = ("to", "toward", "into", "within")
_ON_THE_GROUND = ("from", "via", "along", "pickup", "dropoff", "exit")


class Node:
    """A rule of the grammar as it was matched, with ways to read its parts."""

    def __init__(self, tree: ParseTree, names: Names) -> None:
        self.rule = str(tree.data)
        self.names = names
        self.parts = [Node(part, names) for part in tree.children if isinstance(part, Tree)]
        self._tree = tree

    @property
    def tokens(self) -> list[Token]:
        return list(self._tree.scan_values(lambda value: isinstance(value, Token)))

    @property
    def word(self) -> Token:
        return self.tokens[0]

    @property
    def keyword(self) -> str:
        """The word that a player knows this clause by."""
        if self.rule in ("flight", "altitude"):
            return self.word
        return "with" if self.rule == "strikers" else self.rule

    @property
    def excepted(self) -> list[Token]:
        return [token for part in self.every("except") for token in part.tokens]

    def every(self, *rules: str) -> list["Node"]:
        return [part for part in self.parts if part.rule in rules]

    def find(self, *rules: str) -> "Node | None":
        """The part that has one of these rules. A line may have only one."""
        first, second, *_ = [*self.every(*rules), None, None]
        if first and second:
            reason = (
                f"The line has both `{first.keyword}` and `{second.keyword}`; it takes only one"
            )
            twice = f"The line has `{first.keyword}` twice; it takes only one"
            same = first.keyword == second.keyword
            raise Unreadable(twice if same else reason)
        return first

    def hex(self, rule: str) -> Hex | None:
        part = self.find(rule)
        return self.names.hex(part.tokens) if part else None

    def counter(self, rule: str) -> str | None:
        part = self.find(rule)
        return self.names.counter(part.word) if part else None

    def names_unit(self) -> bool:
        """Whether a clause that takes either a unit or a hex names a unit."""
        alone = len(self.tokens) == 1
        return self.word.type in ("ID", "NUMBER") or (alone and self.names.is_unit(self.word))

    def steps(self) -> int | None:
        part = self.find("steps")
        return part.count() if part else None

    def count(self) -> int:
        """The number in a `steps` clause."""
        if int(self.word) == 0:
            raise Unreadable("`steps` takes a number from 1 up")
        return int(self.word)

    def group(self, *, helicopters: bool = False) -> o.Group:
        look_up = self.names.unit_or_helicopter if helicopters else self.names.unit
        named = self.every("group")[0].tokens
        names = (o.ALL,) if named[0] == o.ALL else tuple(map(look_up, named))
        return o.Group(names, tuple(map(look_up, self.excepted)))

    def share(self) -> o.Share | None:
        steps, counter = self.steps(), self.counter("as")
        if counter and not steps:
            reason = f"`as` needs `steps`, to say how many go on {counter}"
            raise Unreadable(reason)
        return o.Share(steps, counter) if steps else None

    def area(self) -> o.Area:
        """The area of a clause that names a hex, a place, or a radius around one."""
        area = self.names.area(self.parts[0].tokens)
        return replace(area, radius=int(self.word)) if self.rule == "within" else area

    def verb(self) -> Any:
        """The topic of the first word, which the grammar keeps among those of the order's type."""
        return Topic(self.word)


def route(node: Node) -> o.Route:
    by_air = node.rule == "fly" or bool(node.every("by"))
    if by_air:
        _check_flight(node)
    names, goal, road = node.names, node.find(*_GOALS), node.find("along")
    how = (
        o.Approaching("into" if goal.rule == "within" else goal.rule) if goal else o.Approaching.TO
    )
    return o.Route(
        entry=node.hex("from"),
        how=how,
        goal=one_hex_after(goal, "to", "into") if goal else None,
        via=tuple(hex_ for via in node.every("via") for hex_ in names.hexes(via.tokens)),
        along=names.road(road.tokens) if road else None,
        pickups=_changes(node, "pickup"),
        dropoffs=_changes(node, "dropoff"),
        exit=bool(node.every("exit")),
        by_air=by_air,
    )


def _check_flight(node: Node) -> None:
    """Refuse a flight with a route, or with no destination unless it is a reaction (30.15)."""
    if clauses := node.every(*_ON_THE_GROUND):
        reason = f"A move by air names only where it lands, so it takes no `{clauses[0].rule}`"
        raise Unreadable(reason)
    if not node.every(*_GOALS) and (node.rule == "fly" or node.word != Topic.REACT):
        raise Unreadable("A move by air needs a place to land, such as `to` and a hex")


def one_hex_after(clause: Node, exact: str, loose: str) -> o.Area:
    """A clause's area. If it needs one hex and has several, the looser word is the cure."""
    area = clause.area()
    if clause.rule == exact and area.name:
        reason = f"{area.name} covers {listed(area.hexes)}, and `{exact}` needs one hex"
        raise Unreadable(reason)
    return area


def _changes(node: Node, rule: str) -> tuple[tuple[str, Hex], ...]:
    return tuple(
        (node.names.counter(unit), node.names.hex(spot.tokens))
        for units, spot in (clause.parts for clause in node.every(rule))
        for unit in units.tokens
    )
