"""Random parts of orders. They are only likely to be legal: the caller tries them."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Literal, TypeVar

from engine import orders as o
from engine.decisions import Activity, Topic
from engine.forces import Altitude, FlightMode, Side
from engine.hexes import Hex, distance
from engine.interpreting.routes import Way
from engine.interpreting.travel import search_for
from engine.orders import Group, Order, PlayOrder, Route
from engine.rules.advanced.airmobile import lift_left
from engine.rules.counters import spare_counters
from engine.rules.movement import exit_hexes
from engine.state import State, Unit, ids
from pbem.bot.random_player import blocked_entry

T = TypeVar("T")
Verb = Literal[Topic.MARCH, Topic.MOVE, Topic.REACT, Topic.REDEPLOY]


def one_in(rng: Random, times: int) -> bool:
    return rng.randrange(times) == 0


def some(rng: Random, things: Sequence[T], most: int = 3) -> list[T]:
    """A random sample of one to `most` things, or none if there are none."""
    return rng.sample(things, min(len(things), rng.randint(1, most)))


def group(rng: Random, names: Sequence[str]) -> Group:
    """Some of these counters, all of them, or all but one."""
    if one_in(rng, 3):
        return Group((o.ALL,), (rng.choice(names),) if len(names) > 1 and one_in(rng, 3) else ())
    return Group(tuple(some(rng, names)))


def share(rng: Random, state: State, unit: Unit) -> o.Share | None:
    spare = spare_counters(state, unit.counter.pool)
    if unit.steps < 2 or not spare or not one_in(rng, 4):
        return None
    return o.Share(rng.randrange(1, unit.steps), rng.choice([None, *spare]))


def condition(rng: Random, state: State) -> o.Condition:
    majors = [f.id for f in state.scenario.forces.formations.values() if f.major]
    measure, value = rng.choice(list(o.Measure)), rng.randrange(6)
    signs: list[Literal["<", "<=", "=", ">=", ">"]] = ["<", "<=", "=", ">=", ">"]
    conditions: list[o.Condition] = [
        o.Compare(measure, rng.choice(signs), value),
        o.EnemyWithin(rng.randint(1, 12), rng.choice([None, min(state.scenario.area)])),
        o.Unactivated(rng.choice(majors)),
        o.During(rng.choice([Activity.HASTY, Activity.ASSAULT])),
    ]
    return rng.choice(conditions)


def perhaps_if(rng: Random, state: State, order: PlayOrder) -> Order:
    return o.Conditional(order, (condition(rng, state),)) if one_in(rng, 12) else order


def reorganisation(rng: Random, state: State, side: Side) -> list[Order]:
    """A split, a merger, a transfer, a dummy made or lifted, or helicopters shared out anew."""
    if state.flights and one_in(rng, 3):
        own = [t for t in state.scenario.forces.helicopters.values() if t.side is side]
        return [o.Regroup(rng.choice(t.counters), rng.randrange(4)) for t in some(rng, own, 1)]
    if not (units := [unit for unit in state.on_map(side) if not unit.kind.hq]):
        return []
    unit = rng.choice(units)
    if unit.dummy:
        return [o.RemoveDummy(unit.id)]
    steps = rng.randint(1, max(1, unit.steps - 1))
    options: list[Order] = []
    for other in state.stack(unit.at):
        if other is not unit and other.kind.type is unit.kind.type:
            options += [o.Reorganise("merge", unit.id, other.id)] * 2
            options += [o.Reorganise("transfer", unit.id, other.id, steps)] * 2
    for spare in spare_counters(state, unit.counter.pool)[:1]:
        options += [o.Reorganise("split", unit.id, spare, steps)] * 2
        options += [o.Reorganise("split", unit.id, spare, dummy=rng.choice(["new", "old"]))]
    return some(rng, options, 1)


def send(
    rng: Random,
    verb: Literal[Topic.HELI, Topic.COVER, Topic.AIR],
    helicopters: Sequence[str],
    targets: Sequence[Hex],
) -> o.Send:
    """An order for a helicopter or aircraft. Any of its parts may be left to the referee."""
    hex_ = rng.choice(targets) if targets and one_in(rng, 3) else None
    if verb is Topic.AIR:
        mode = rng.choice([None, FlightMode.BOMBING, FlightMode.STANDOFF])
        return o.Send(verb, None, mode, rng.choice([None, *Altitude]), hex_)
    mode = rng.choice([None, FlightMode.GUNNERY, FlightMode.STANDOFF])
    steps = rng.randint(1, 3) if one_in(rng, 4) else None
    return o.Send(verb, rng.choice([None, *helicopters, *helicopters]), mode, None, hex_, steps)


def move(
    rng: Random, state: State, verb: Verb, activity: Activity, unit: Unit, near: Hex | None = None
) -> o.Move:
    """A unit's move, in any of its wordings: mostly towards `near`, the enemy or a friend."""
    stack = [unit]
    if unit.hex and one_in(rng, 3):
        stack = state.stack(unit.hex)
    flies = unit.kind.airmobile and not one_in(rng, 5 if verb is Topic.REACT else 2)
    if flies or any(map(state.enters_by_air, stack)):
        return _flight(rng, state, verb, unit, near)
    search = search_for(state, activity, stack, Route())
    order = o.Move(
        verb, Group(ids(stack)), share=share(rng, state, unit) if stack == [unit] else None
    )
    if not (ways := [way for way in search.in_reach() if way.path]) or one_in(rng, 20):
        return order
    exits = exit_hexes(state, unit.side)
    if near is None and one_in(rng, 3) and any(way.path[-1] in exits for way in ways):
        return replace(order, route=Route(exit=True))
    if one_in(rng, 3) and (route := _through_a_marker(rng, state, ways)):
        return replace(order, route=route)
    lure = near or _lure(rng, state, unit)
    way = min(ways, key=lambda way: distance(way.path[-1], lure) + rng.random() / 2)
    route = _route(rng, state, stack, way)
    if route.how is not o.Approaching.TO and not order.share and one_in(rng, 3):
        order = replace(order, group=Group((unit.formation.id,)))
    return replace(order, route=route)


def _through_a_marker(rng: Random, state: State, ways: list[Way]) -> Route | None:
    """A route through mines or interdiction, which the referee's own routes avoid."""
    marked = {*state.markers.mines, *(each.hex for each in state.markers.interdictions)}
    passes = [(hex_, way.path[-1]) for way in ways for hex_ in way.path[:-1] if hex_ in marked]
    return next((Route(goal=o.Area((end,)), via=(via,)) for via, end in some(rng, passes, 1)), None)


def _flight(rng: Random, state: State, verb: Verb, unit: Unit, near: Hex | None) -> o.Move:
    """A move by air, with as many steps as there is transport for, or fewer."""
    lift = lift_left(state, unit.side)
    part = o.Share(rng.randint(1, lift)) if 0 < lift < unit.steps else share(rng, state, unit)
    goal = o.Area((near or _lure(rng, state, unit),))
    routes = [Route(how=o.Approaching.TOWARD, goal=goal)] * 2
    routes.append(Route(how=o.Approaching.INTO, goal=replace(goal, radius=2)))
    route = Route() if verb is Topic.REACT else rng.choice(routes)
    return o.Move(verb, Group((unit.id,)), replace(route, by_air=True), part)


def _lure(rng: Random, state: State, unit: Unit) -> Hex:
    """A hex to head for, chosen so that rare things happen: lost HQs, mixed stacks, mines met."""
    entering = unit.contingent if unit.hex is None else None
    if entering is not None and (blocks := blocked_entry.places(state, entering)):
        return rng.choice(blocks)
    markers = state.markers
    marked = [*markers.mines, *sorted(markers.obstacles), *(m.hex for m in markers.interdictions)]
    if unit.kind.engineer:
        marked += [bridge.low for bridge in state.scenario.bridges]
    if marked and unit.hex and one_in(rng, 2 if unit.kind.engineer else 6):
        return min(marked, key=lambda hex_: distance(hex_, unit.at) + 3 * rng.random())
    enemies = state.on_map(unit.side.enemy)
    lures = [enemy.at for enemy in enemies for _ in range(4 if enemy.kind.hq else 2)]
    lures += [friend.at for friend in state.on_map(unit.side)]
    lures += some(rng, sorted(exit_hexes(state, unit.side)))
    return rng.choice([*lures, rng.choice(sorted(state.scenario.area))])


def _route(rng: Random, state: State, stack: list[Unit], way: Way) -> Route:
    *passed, end = way.path
    entry = way.path[0] if stack[0].hex is None and one_in(rng, 2) else None
    route = Route(entry, goal=o.Area((end,)))
    friends = [u for u in state.on_map(stack[0].side) if u.hex in passed and not u.used]
    if friends and one_in(rng, 2):
        friend = rng.choice(friends)
        return replace(route, pickups=((friend.id, friend.at),))
    if passed and len(stack) > 1 and one_in(rng, 3):
        return replace(route, dropoffs=((rng.choice(stack).id, rng.choice(passed)),))
    roads = [road.name for road in state.board.roads if end in road.hexes]
    wordings = [route] * 8 + [
        replace(route, how=o.Approaching.TOWARD),
        replace(route, how=o.Approaching.TOWARD),
        replace(route, how=o.Approaching.INTO, goal=o.Area((end,), radius=rng.randint(1, 2))),
        *(replace(route, via=(hex_,)) for hex_ in some(rng, passed, 2)),
        *(replace(route, along=road) for road in roads[:1]),
    ]
    for name, hexes in state.board.cities.items():
        if end in hexes and len(hexes) > 1:
            wordings.append(replace(route, how=o.Approaching.INTO, goal=o.Area(hexes, name)))
    return rng.choice(wordings)
