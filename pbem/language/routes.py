"""Builds a typed route from the route clauses of a line."""

from engine import orders as o
from engine.decisions import Topic
from engine.hexes import Hex
from pbem.language.node import Node
from pbem.language.unreadable import Mend, Unreadable, listed

_GOALS = ("to", "toward", "into", "within")
_ON_THE_GROUND = ("from", "via", "along", "pickup", "dropoff", "exit")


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
        raise Unreadable(0, reason)
    if not node.every(*_GOALS) and (node.rule == "fly" or node.word != Topic.REACT):
        raise Unreadable(0, "A move by air needs a place to land, such as `to` and a hex")


def one_hex_after(clause: Node, exact: str, loose: str) -> o.Area:
    """A clause's area. If it needs one hex and has several, the looser word is the cure."""
    area = clause.area()
    if clause.rule == exact and area.name:
        reason = f"{area.name} covers {listed(area.hexes, 'and')}, and `{exact}` needs one hex"
        raise Unreadable(clause.at, reason, Mend(clause.at - 1, clause.at, loose))
    return area


def _changes(node: Node, rule: str) -> tuple[tuple[str, Hex], ...]:
    return tuple(
        (node.names.counter(unit), node.names.hex(spot.tokens))
        for units, spot in (clause.parts for clause in node.every(rule))
        for unit in units.tokens
    )
