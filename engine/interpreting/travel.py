"""Turns a route as written into the hexes that one stack will enter."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from engine.decisions import Activity, Travel
from engine.hexes import Hex, distance
from engine.interpreting.groups import hexes_of
from engine.interpreting.routes import Search, Way, costs_to
from engine.orders import Approaching, Area, CuredBy, Group, IllegalOrder, Move, Route
from engine.phrases import listed
from engine.rules import movement, reinforcements, stacking
from engine.rules.counters import unit_on_map
from engine.rules.movement_costs import survey
from engine.state import State, Unit, ids
from engine.work import spend


def search_for(state: State, activity: Activity, stack: list[Unit], route: Route) -> Search:
    first = stack[0]
    reinforcements.check_grounded(state, first)
    pickups = tuple(id_ for id_, _ in route.pickups)
    ground = survey(state, first.side, activity, ids(stack), pickups, route.dropoffs)
    entries: tuple[Hex, ...] = ()
    if first.hex is None and first.contingent is not None:
        if route.entry:
            reinforcements.check_entry(state, first, route.entry)
            movement.check_enterable(state, ground, route.entry)
        open_ = reinforcements.entry_hexes(state, first.contingent)
        entries = (route.entry,) if route.entry else tuple(open_)
    for id_, hex_ in route.pickups:
        if unit_on_map(state, first.side, id_).hex != hex_:
            raise IllegalOrder("8.14", f"{id_} is not in {hex_}")
    via = _with_stops(route, first.hex or next(iter(entries), None))
    spend(2 * len(via) + (len(state.board.roads) if route.along else 0))
    for hex_ in dict.fromkeys(via):
        movement.check_enterable(state, ground, hex_)
    roads = [road.hexes for road in state.board.roads if road.name == route.along]
    return Search(ground, first.hex, entries, via, frozenset().union(*roads) if roads else None)


def reaction_cost(state: State, stack: list[Unit]) -> int | None:
    """The cost of reacting by ground; None if it is too far, perhaps because gas is in the way."""
    search = search_for(state, Activity.REACTION, stack, Route())
    ways = (way for way in search.in_reach() if search.end_of(way) == state.current.objective)
    return min((way.cost for way in ways), default=None)


def _with_stops(route: Route, start: Hex | None) -> tuple[Hex, ...]:
    """The `via` hexes in their order, with each pick-up and drop-off where it adds the least.

    A unit is never dropped off before it is picked up.
    """
    via, boards = list(route.via), dict(route.pickups)
    end = list(route.goal.hexes[:1]) if route.goal else []

    def length(hexes: list[Hex]) -> int:
        spend(2 + len(hexes) // 2)
        return sum(distance(*pair) for pair in pairwise([start or hexes[0], *hexes, *end]))

    for id_, hex_ in route.pickups + route.dropoffs:
        spend(1 + len(via) // 16)
        boarding = boards.get(id_, hex_)
        earliest = 0 if boarding == hex_ else via.index(boarding) + 1
        if hex_ not in via[earliest:]:
            tries = ([*via[:at], hex_, *via[at:]] for at in range(earliest, len(via) + 1))
            via = min(tries, key=length)
    return tuple(via)


def plan_travel(state: State, activity: Activity, stack: list[Unit], order: Move) -> Travel:
    """The best way to do what the order says. Raises IllegalOrder, with the nearest it can get."""
    route = order.route
    if route.entry and stack[0].hex not in (None, route.entry) and _named(order, stack):
        raise IllegalOrder("19.27", f"{stack[0].id} is on the map already, so it needs no `from`")
    search = search_for(state, activity, stack, route)
    goal = route.goal
    if goal is None and activity is Activity.REACTION:
        goal = Area(tuple(search.ground.halts))
    if goal is None and not route.exit:
        last = search.via[-1:] or ((route.entry,) if route.entry and not search.start else ())
        if not last:
            return Travel(ids(stack), ())
        goal = Area(last)
    planner = _Planner(state, stack, order, search)
    if route.exit:
        return planner.off_the_map(goal)
    assert goal is not None
    if route.how is Approaching.TOWARD:
        return planner.toward(hexes_of(state, goal))
    return planner.to(hexes_of(state, goal), goal.name or listed(goal.hexes))


def _named(order: Move, stack: list[Unit]) -> bool:
    return stack[0].id in order.group.names


class _Planner:
    def __init__(self, state: State, stack: list[Unit], order: Move, search: Search) -> None:
        self.state, self.stack, self.order, self.search = state, stack, order, search
        self.ground = search.ground
        self.ways = search.in_reach()
        spend(len(self.ways) // 4)

    def travel(self, way: Way, *, exits: bool = False) -> Travel:
        route = self.order.route
        pickups = tuple(id_ for id_, _ in route.pickups)
        return Travel(ids(self.stack), way.path, exits, pickups, route.dropoffs)

    def fits(self, way: Way) -> bool:
        """Whether the stack can end there without overstacking or masking anyone."""
        there = [u for u in self.state.stack(self.search.end_of(way)) if u not in self.stack]
        together = there + self.stack
        masked_anyway = len(stacking.masked_by_designation(there)) + len(
            stacking.masked_by_designation(self.stack)
        )
        return not way.path or (
            stacking.may_stack(together)
            and len(stacking.masked_by_designation(together)) <= masked_anyway
        )

    def nearest(self, goals: frozenset[Hex]) -> Way | None:
        """The way that ends nearest the goals. It avoids mines and gas, except in hexes named."""
        end_of, named = self.search.end_of, {*self.search.via, *(goals if len(goals) == 1 else ())}
        spend(2 * len(self.ways))
        perils = self.search.perils - named
        ways = [way for way in self.ways if perils.isdisjoint(way.path)] or self.ways
        if way := self._first_to_fit(sorted(w for w in ways if end_of(w) in goals)):
            return way
        to_go = costs_to(self.ground, goals)
        return self._first_to_fit(sorted(ways, key=lambda w: (to_go[end_of(w)], w)))

    def _first_to_fit(self, ways: list[Way]) -> Way | None:
        on_course = (way for way in ways if self.search.road is None or self._on_course(way))
        return next(filter(self.fits, on_course), None)

    def _on_course(self, way: Way) -> bool:
        """Whether a way ends on the `along` road, and leaves it no more than it must."""
        on_road = self.search.end_of(way) in (self.search.road or ())
        return self._fewest_strays is None or (on_road and way.strays == self._fewest_strays)

    @cached_property
    def _fewest_strays(self) -> int | None:
        road = self.search.road or frozenset()
        return min((w.strays for w in self.ways if self.search.end_of(w) in road), default=None)

    def toward(self, goals: frozenset[Hex]) -> Travel:
        way = self.nearest(goals)
        if way:
            return self.travel(way)
        if self.ways:
            raise IllegalOrder(
                "9.1",
                f"{listed(ids(self.stack))} can reach no hex that has room",
                secret=True,
                curable=CuredBy.LOSSES,
            )
        via = self.search.via
        raise self.unreachable(frozenset(via[-1:]) or goals, f"pass {listed(via or goals)}")

    def to(self, goals: frozenset[Hex], name: str) -> Travel:
        ways = sorted(way for way in self.ways if self.search.end_of(way) in goals)
        if len(goals) > 1:
            if roomy := [way for way in ways if self.fits(way)]:
                return self.travel(roomy[0])
            if ways:
                reason = f"{listed(ids(self.stack))} can reach no hex there that has room"
                raise self.with_hint(
                    IllegalOrder("9.1", reason, secret=True, curable=CuredBy.LOSSES), goals
                )
            raise self.unreachable(goals, "get there")
        if not ways:
            raise self.unreachable(goals, f"reach {name}")
        self._check_room(ways[0])
        return self.travel(ways[0])

    def _check_room(self, way: Way) -> None:
        """Refuse an overstack, as the rules would, but with a cure."""
        route = self.order.route
        if not way.path or route.dropoffs or self.ground.activity is Activity.REACTION:
            return
        try:
            stacking.check_joining(self.state, way.path[-1], self.stack)
        except IllegalOrder as error:
            spread = replace(self.order, route=replace(route, how=Approaching.TOWARD))
            error.advice, error.fix = "To stop where there is room:", (spread,)
            raise

    def off_the_map(self, goal: Area | None) -> Travel:
        """Exit (19.33). With `toward`, a stack that cannot get off yet goes as far as it can."""
        state, side = self.state, self.stack[0].side
        movement.check_exit(state, side, None)
        exits = movement.exit_hexes(state, side)
        toward = goal is not None and self.order.route.how is Approaching.TOWARD
        if goal is not None and not toward:
            hexes = hexes_of(state, goal)
            if not (exits := exits & hexes):
                movement.check_exit(state, side, min(hexes))
        ways = [
            way._replace(cost=sum(self.ground.costs(self.search.start, way.path, exits=True)))
            for way in self.ways
            if (end := self.search.end_of(way)) in exits
            if not (way.path and end in self.ground.halts)
        ]
        if ways := [way for way in ways if way.cost <= self.ground.allowance or not way.path]:
            return self.travel(min(ways), exits=True)
        if goal is not None and toward:
            return self.toward(hexes_of(state, goal))
        raise self.unreachable(exits, "leave the map", exiting=True)

    def unreachable(
        self, goals: frozenset[Hex], aim: str, *, exiting: bool = False
    ) -> IllegalOrder:
        units = ids(self.stack)
        for hexes in (frozenset(self.search.entries), goals):
            try:
                if hexes and (len(hexes) == 1 or hexes <= self.ground.barred):
                    movement.check_enterable(self.state, self.ground, min(hexes))
            except IllegalOrder as error:
                return self.with_hint(error, goals)
        search, beyond = self.search, self.search.first_out_of_reach()
        if beyond is not None and search.via[beyond + 1 :]:  # the rest of the route is not searched
            search, waypoint = search._replace(via=search.via[: beyond + 1]), search.via[beyond]
            if way := search.cheapest({waypoint}):
                too_far = movement.too_far(self.ground, units, way.cost, f"pass {waypoint}")
                return self.with_hint(too_far, goals)
        elif way := search.cheapest(goals):
            cost = way.cost + exiting * self.ground.edge_cost(self.search.end_of(way))
            return self.with_hint(movement.too_far(self.ground, units, cost, aim), goals)
        if mined := [
            hex_ for hex_ in self.search.via if hex_ in self.ground.hazards.real_minefields
        ]:
            reason = f"The move must stop in the minefield at {mined[0]}"
            return self.with_hint(IllegalOrder("29.21", reason), goals)
        reason = f"The enemy leaves {listed(units)} no way to {aim}"
        if self.ground.activity is Activity.REACTION:
            return self.with_hint(IllegalOrder("12.23", reason), goals)
        rule = "8.16" if self.ground.activity.attack else "8.22"
        return self.with_hint(IllegalOrder(rule, reason, curable=CuredBy.TIME), goals)

    def with_hint(self, error: IllegalOrder, goals: frozenset[Hex]) -> IllegalOrder:
        way = None if self.ground.activity is Activity.REACTION else self.nearest(goals)
        if way and way.path:
            order = self.order
            route = replace(order.route, how=Approaching.TO, goal=Area(way.path[-1:]), exit=False)
            fix = Move(order.verb, Group(ids(self.stack)), route)
            error.advice, error.fix = "Nearest it can get:", (fix,)
        return error
