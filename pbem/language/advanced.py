"""Builds the orders that only the Advanced Game has."""

from collections.abc import Callable
from dataclasses import replace

from engine import orders as o
from engine.decisions import AIR_UNIT, Task, Topic
from engine.forces import Altitude, FlightMode
from engine.hexes import Hex
from engine.phrases import listed
from pbem.language.node import Node, route
from pbem.language.unreadable import Unreadable


def _spot(node: Node) -> Hex:
    return node.names.hex(node.every("spot")[0].tokens)


def _jam(node: Node) -> o.Jam:
    names, target, hq = node.names, node.find("jammed"), node.counter("with")
    if target and target.names_unit():
        counter = names.forces.counters.get(target.word)
        if counter and counter.kind.hq and not hq:
            reason = f"{counter.id} is an HQ, and the one that jams goes after `with`"
            raise Unreadable(reason)
        return o.Jam(hq, regiment=names.formation(target.word))
    return o.Jam(hq, node.hex("jammed"))


def _strike(node: Node) -> o.Strike:
    hex_, air, overdraw = _spot(node), node.find("air"), node.find("overdraw")
    guns, helicopter = _strikers(node)
    if overdraw and not air:
        reason = "`overdraw` pays for air support, so it needs `air`"
        raise Unreadable(reason)
    if not (guns or helicopter or air):
        raise Unreadable("`strike` needs `with` and guns or a helicopter, or else `air`")
    points = int(air.tokens[1]) if air and air.tokens[1:] else None
    if air and points == 0:
        raise Unreadable("`air` takes a number of points from 1 up")
    return o.Strike(hex_, guns, helicopter, bool(air), points, bool(overdraw))


def _strikers(node: Node) -> tuple[o.Group | None, str | None]:
    """The guns and the helicopter of a strike."""
    names, clause = node.names, node.find("strikers")
    tokens = clause.tokens if clause else []
    named = [o.ALL if token == o.ALL else names.unit_or_helicopter(token) for token in tokens]
    helicopters = [name for name in named if name in names.forces.helicopter_counters]
    guns = tuple(name for name in named if name not in helicopters)
    if helicopters[1:]:
        raise Unreadable(f"A strike takes one helicopter counter: {listed(helicopters, 'or')}")
    if o.ALL in guns and guns[1:]:
        raise Unreadable("`all` is every gun, so only a helicopter may be named beside it")
    if node.excepted and not guns:
        raise Unreadable("`except` leaves out guns, and this strike names none")
    group = o.Group(guns, tuple(map(names.unit, node.excepted))) if guns else None
    return group, next(iter(helicopters), None)


def _gas(node: Node) -> o.Gas:
    return o.Gas(_spot(node), node.every("persistence")[0].word == "persistent")


def _scatter(node: Node) -> o.Scatter:
    hex_, gun = _spot(node), node.names.counter(node.every("with")[0].word)
    return o.Scatter(hex_, gun, bool(node.every("dummy")))


def _send(node: Node) -> o.Send:
    unit, altitude = node.find("unit"), node.find("altitude")
    return o.Send(
        verb=node.verb(),
        unit=node.names.helicopter(unit.word) if unit else None,
        mode=_flight_mode(node),
        altitude=Altitude(altitude.word) if altitude else None,
        hex=node.hex("at"),
        steps=node.steps(),
    )


def _flight_mode(node: Node) -> FlightMode | None:
    """The flight mode named.

    Helicopters and aircraft have their own words for it (23.26, 25.34).
    """
    part = node.find("flight")
    if part is None:
        return None
    aircraft = node.word == Topic.AIR
    close = FlightMode.BOMBING if aircraft else FlightMode.GUNNERY
    if part.word not in (close, FlightMode.STANDOFF):
        who = "Aircraft" if aircraft else "Helicopters"
        reason = f"{who} attack by `{close}` or `standoff`, not `{part.word}`"
        raise Unreadable(reason)
    return FlightMode(part.word)


def _flak(node: Node) -> o.Flak:
    strength, *fliers = node.tokens
    targets = (AIR_UNIT if f == AIR_UNIT else node.names.counter_or_helicopter(f) for f in fliers)
    return o.Flak(int(strength), next(targets, None), bool(node.every("max")))


def _fly(node: Node) -> o.Fly:
    return o.Fly(node.group(), replace(route(node), by_air=False), node.share())


def sites(node: Node) -> tuple[Hex, tuple[Hex, ...]]:
    """The first hex of a `dig` or a `lay`, and any others."""
    first, *more = node.names.hexes(node.every("spots")[0].tokens)
    if more and node.find("with"):
        reason = "An engineer works in one hex, so a line with several takes no `with`"
        raise Unreadable(reason)
    return first, tuple(more)


def _lay(node: Node) -> o.Lay | o.Work:
    dummy, (first, more) = bool(node.every("dummy")), sites(node)
    if unit := node.counter("with"):
        return o.Work(Task.LAY_DUMMY if dummy else Task.LAY, first, unit=unit)
    return o.Lay(first, dummy, more)


def bridge_work(node: Node) -> o.Work:
    """The engineer's order for a `build` or a `demolish` line."""
    bridge = node.names.crossing(node.parts[0].tokens)
    return o.Work(Task(node.rule), bridge=bridge, unit=node.counter("with"))


BUILDERS: dict[str, Callable[[Node], o.Order]] = {
    "jam": _jam,
    "strike": _strike,
    "gas": _gas,
    "scatter": _scatter,
    "send": _send,
    "flak": _flak,
    "abort": lambda node: o.Abort(whole=node.tokens[1] == o.ALL),
    "fly": _fly,
    "demolish": bridge_work,
    "lay": _lay,
    "work": lambda node: o.Work(Task(node.word), _spot(node), unit=node.counter("with")),
}
