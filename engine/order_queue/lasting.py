"""Keeps the orders that outlast a turn: marches that go on, and formations that sit.

Everything here works on the state assumed from the side's own view. Whether the player is asked
never turns on his steps or his plan, since the enemy can see a pause.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine import orders as o
from engine.advice.options import candidates
from engine.decisions import Activity, Decision, Plot, Topic, Travel
from engine.events import LastingHalted
from engine.forces import Formation, Side
from engine.hexes import Hex, distance
from engine.interpreting import groups
from engine.interpreting.interpret import interpret
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.routes import costs_to
from engine.interpreting.travel import plan_travel, search_for
from engine.order_queue import line_roles
from engine.order_queue.pending import Lasting, PendingOrders
from engine.orders import ALL, Approaching, Group, IllegalOrder, Order
from engine.phrases import counted
from engine.rules import legality, missions, movement, planning, positions
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.work import spend

NEAR = 3
"""The distance at which a new enemy ends a lasting order. A march halts one hex nearer."""


def enter(
    pending: PendingOrders,
    state: State,
    side: Side,
    order: o.MarchOn | o.Sit,
    despite: Sequence[Order] = (),
    *,
    active: str | None,
) -> None:
    """Add a lasting order, and take its units out of older ones.

    `active` is the formation in whose activation it stands, if any.
    """
    groups.check_own(state, side, order.group.names)
    if isinstance(order, o.MarchOn):
        _goals(state, side, order)
    group = _spelt_out(state, side, order.group, active, divisions=isinstance(order, o.Sit))
    if not _counters(state, group):
        raise IllegalOrder(None, "That leaves no unit on the ground to obey the order")
    below = [each for each in pending.lasting if order in each.despite]
    _take_out(pending, state, order, _counters(state, group))
    pending.standing_issued += 1
    known = tuple((u.id, u.at) for u in _enemies_near(state, side, _hexes(state, group), NEAR))
    given, lost = replace(order, group=group), tuple(sorted(_losses(state, group)))
    new = Lasting(pending.standing_issued, given, known, lost, tuple(despite))
    pending.lasting += _less(state, [new], _covered(state, below))


def gives_a_mission(order: Order) -> bool:
    """Whether an order takes its units out of the lasting orders that were written before it."""
    order = line_roles.bare(order)
    if isinstance(order, o.Plan):
        return order.activity not in (Activity.MARCH, None)
    marches = isinstance(order, o.Move) and order.verb in (Topic.MARCH, Topic.REDEPLOY)
    return marches or isinstance(order, o.Attack | o.MarchOn)


def make_way(pending: PendingOrders, state: State, side: Side, order: Order) -> None:
    """Take the units of a mission that is about to run out of the lasting orders."""
    if not (pending.lasting and gives_a_mission(order)) or isinstance(order, o.MarchOn):
        return
    assert isinstance(order, o.Move | o.Attack | o.Plan)
    group = order.group
    if isinstance(order, o.Plan):  # `all` or a division leaves them be
        group = replace(group, names=tuple(n for n in group.names if _is_regiment(state, n)))
    elif isinstance(order, o.Attack) and side is Side.PACT:  # `all` is those plotted for it
        group = replace(group, names=tuple(name for name in group.names if name != ALL))
    group = _spelt_out(state, side, group, state.tracks.active)
    _take_out(pending, state, order, _counters(state, group))


def _take_out(pending: PendingOrders, state: State, order: Order, taken: set[str]) -> None:
    """Take an order's counters out of the lasting orders, but for those written below it."""
    pending.lasting = [
        kept
        for each in pending.lasting
        for kept in ([each] if order in each.despite else _less(state, [each], taken))
    ]
    pending.lasting = [
        replace(each, despite=tuple(line for line in each.despite if line != order))
        for each in pending.lasting
    ]


def review(pending: PendingOrders, state: State, side: Side) -> list[LastingHalted]:
    """End the orders, formation by formation, whose units have arrived or have met the enemy."""
    pending.lasting, ended = _reviewed(pending.lasting, state, side)
    return ended


def _reviewed(
    book: Sequence[Lasting], state: State, side: Side
) -> tuple[list[Lasting], list[LastingHalted]]:
    kept, ended = list[Lasting](), list[LastingHalted]()
    for each in book:
        group, over = each.order.group, dict[str, list[str]]()
        for names in _by_formation(state, group.names):
            part = replace(each.order, group=replace(group, names=names))
            if reason := _why_over(state, side, part, each):
                over.setdefault(reason, []).extend(names)
        left = [each]
        for reason, gone in over.items():
            part = replace(each.order, group=replace(group, names=tuple(gone)))
            ended.append(LastingHalted(side, part, reason))
            left = _less(state, left, _counters(state, part.group))
        kept += left
    return kept, ended


def _by_formation(state: State, names: Iterable[str]) -> list[tuple[str, ...]]:
    counters, found = state.scenario.forces.counters, dict[str, tuple[str, ...]]()
    for name in names:
        formation = counters[name].formation.id if name in counters else name
        found[formation] = (*found.get(formation, ()), name)
    return list(found.values())


def looked_after(book: Sequence[Lasting], state: State, side: Side) -> tuple[str, ...]:
    """The major formations and Pact regiments of which every unit that could act has its order."""
    if not book:
        return ()
    forces, covered = state.scenario.forces, _covered(state, book)
    idle = [u for u in state.units.values() if u.side is side and not u.used]
    wanting = {unit.formation for unit in idle if unit.hex and unit.id not in covered}
    due = {w.pool for w in state.waiting} | {unit.counter.pool for unit in idle if not unit.hex}
    pools = (forces.pools[id_] for id_ in due)
    arriving = {pool.formation for pool in pools if covered.isdisjoint(pool.counters)}
    ordered = {forces.counters[id_].formation for id_ in covered}

    def needs_nothing(formation: Formation) -> bool:
        def own(others: Iterable[Formation]) -> bool:
            return any(formation.id in (other.id, other.division) for other in others)

        joins = formation.major and any(_may_join(formation, other) for other in arriving)
        return own(ordered) and not (joins or own(wanting | arriving))

    return tuple(
        formation.id
        for formation in forces.formations.values()
        if formation.side is side and (formation.major or formation.regiment)
        if needs_nothing(formation)
    )


def still_looked_after(book: Sequence[Lasting], state: State, side: Side) -> tuple[str, ...]:
    """What is `looked_after` by the orders that the next review will leave standing."""
    return looked_after(_reviewed(book, state, side)[0], state, side)


def answer_unasked(book: Sequence[Lasting], state: State, decision: Decision) -> o.PlayOrder | None:
    """The answer to a question that concerns only units with lasting orders, if it does."""
    side, topic = decision.side, decision.topic
    if not book:
        return None
    if topic in (Topic.PLAN, Topic.ACTIVATE):
        planned = topic is Topic.PLAN
        about = planning.regiments(state) if planned else missions.ready_formations(state, side)
        if set(about) <= set(looked_after(book, state, side)):
            return o.Decline(topic) if planned else line_roles.PASS
    if topic is Topic.ENGINEER or (
        topic is Topic.REDEPLOY and not positions.free_sites(state, side)
    ):
        units = {unit.id for unit in candidates(state, decision)}
        if units and units <= _covered(state, book):
            return o.Decline(topic)
    return None


def leaving_out(book: Sequence[Lasting], state: State, order: o.Plan) -> o.Plan:
    """A `plan` line in which `all`, or a division, does not mean regiments with lasting orders."""
    counters = state.scenario.forces.counters
    busy = {counters[id_].formation.id for id_ in _covered(state, book)} - {*order.group.names}
    return replace(order, group=Group(order.group.names, (*order.group.without, *sorted(busy))))


def plot(book: Sequence[Lasting], state: State) -> tuple[Plot | None, list[LastingHalted]]:
    """The next march that the Pact's plan must pay for (5.22); or else those that it cannot."""
    unpaid = []
    for each in book:
        for id_ in _regiments(state, each) if isinstance(each.order, o.MarchOn) else ():
            if id_ not in state.plan and planning.cost(state, id_, Activity.MARCH):
                if allowed(planning.check_plot, state, found := Plot((id_,), Activity.MARCH)):
                    return found, []
                reason = f"Your plan leaves no command point for the march of {id_}"
                unpaid.append(LastingHalted(Side.PACT, each.order, reason, "5.22", ended=False))
    return None, unpaid


def activation(pending: PendingOrders, state: State, side: Side) -> o.Activate | None:
    """The activation that a lasting march needs, unless the player has sealed one for it."""
    marches = [each.order for each in pending.lasting if isinstance(each.order, o.MarchOn)]
    if not marches:
        return None
    sealed = {
        order.formation
        for block in pending.sealed
        for order in map(line_roles.bare, block.orders)
        if block.turn == state.tracks.turn and isinstance(order, o.Activate)
    }
    counters = state.scenario.forces.counters
    marching = [counters[id_].formation for m in marches for id_ in _counters(state, m.group)]
    owners = {id_ for formation in marching for id_ in (formation.id, formation.division)}
    fliers = {f.id for f in marching if f.attachable} - state.tracks.activated
    ready = missions.ready_formations(state, side)
    for id_ in sorted(ready, key=lambda id_: id_ not in owners):
        trial = state.copy()
        trial.tracks.active = id_
        trial.tracks.attached = min(fliers & state.arrived(), default=None)
        if id_ not in sealed and legs(pending.lasting, trial, side):
            return o.Activate(id_, trial.tracks.attached)
    return None


def legs(book: Sequence[Lasting], state: State, side: Side) -> list[o.MarchOn]:
    """The lasting marches, each cut down to the names that can march in this activation."""
    found = []
    for order in (each.order for each in book if isinstance(each.order, o.MarchOn)):
        names = tuple(name for name in order.group.names if _can_march(state, side, order, name))
        if names:
            entry = order.route.entry if _off_the_map(state, order.group) else None
            group = replace(order.group, names=names)
            found.append(o.MarchOn(group, replace(order.route, entry=entry)))
    return found


def read_leg(
    book: Sequence[Lasting], state: State, decision: Decision, order: o.MarchOn, *, begun: bool
) -> Interpretation | None:
    """The next answer of this turn's march. Stacks that are as near as they can get stay unused."""
    side, move = decision.side, _as_move(state, decision.side, order)
    while reading := interpret(state, decision, move, begun=begun):
        answer, rest = reading.answer, reading.rest
        assert rest is None or isinstance(rest, o.Move)
        if isinstance(answer, Travel) and not (answer.path or answer.exits):
            if rest is None:
                return None
            move, begun = rest, True
            continue
        if isinstance(answer, Travel):
            answer = _short_of_the_enemy(book, state, side, answer)
            legality.check(state, decision, answer)
        return Interpretation(answer, rest and replace(order, group=rest.group))
    return None


def _short_of_the_enemy(
    book: Sequence[Lasting], state: State, side: Side, travel: Travel
) -> Travel:
    """A move that ends where it first comes close to an enemy who was not near at the outset."""
    own = (each for each in book if groups.in_group(state, each.order.group, travel.units[0]))
    known = {enemy for each in own for enemy in each.known}
    for hex_ in travel.path if travel.exits else travel.path[:-1]:
        if any((u.id, u.at) not in known for u in _enemies_near(state, side, [hex_], NEAR - 1)):
            route = o.Route(how=Approaching.TOWARD, goal=o.Area((hex_,)))
            stack = state.surviving(travel.units)
            route = route if stack[0].hex else replace(route, entry=travel.path[0])
            move = o.Move(Topic.MARCH, Group(travel.units), route)
            return plan_travel(state, Activity.MARCH, stack, move)
    return travel


def _why_over(state: State, side: Side, order: o.MarchOn | o.Sit, lasting: Lasting) -> str | None:
    """Why a lasting order is over for the part of it that is `order`, if it is."""
    hexes = _hexes(state, order.group)
    if isinstance(order, o.MarchOn) and not _off_the_map(state, order.group):
        if not hexes:
            return "None of its units is left on the map"
        units = _units(state, order.group)
        if not any(_gets_nearer(state, side, order, unit) for unit in units):
            there = not _goals(state, side, order).isdisjoint(hexes)
            return "It has arrived" if there else "It can get no nearer"
    # Who sits down close to the enemy is not woken by another who stays further off.
    faced = [distance(at, hex_) for _, at in lasting.known for hex_ in hexes]
    near = min([NEAR, *faced]) if isinstance(order, o.Sit) else NEAR
    for unit in _enemies_near(state, side, hexes, near):
        if (unit.id, unit.at) not in lasting.known:
            away = counted(min(distance(unit.at, hex_) for hex_ in hexes), "hex", "hexes")
            verb = "has moved to" if isinstance(order, o.Sit) else "is in"
            return f"The enemy's {unit.id} {verb} {unit.at}, {away} away"
    if isinstance(order, o.Sit) and not _losses(state, order.group) <= set(lasting.lost):
        return "Its units have lost steps"
    return None


def _gets_nearer(state: State, side: Side, order: o.MarchOn, unit: Unit) -> bool:
    """Whether a unit could reach an empty hex that is nearer its goal. Room in others is secret."""
    goals = _goals(state, side, order)
    if unit.hex in goals:
        return order.route.exit
    search = search_for(state, Activity.MARCH, [unit], o.Route())
    to_go, taken = costs_to(search.ground, goals), state.hexes_held(side)
    ends = {search.end_of(way) for way in search.in_reach()} - taken
    return any(to_go[end] < to_go[unit.at] for end in ends if end in to_go and unit.at in to_go)


def _losses(state: State, group: Group) -> set[tuple[str, int]]:
    """The steps lost so far by each pool that a group draws on, which both sides know."""
    pools = {state.scenario.forces.counters[id_].pool for id_ in _counters(state, group)}
    return {(pool, lost) for pool, lost in state.tracks.losses.items() if pool in pools}


def _can_march(state: State, side: Side, order: o.MarchOn, name: str) -> bool:
    group = Group((name,), order.group.without)
    if forming := groups.next_forming(state, side, group, name):
        counter = state.scenario.forces.counters[forming.unit]
        if allowed(missions.check_member, state, Unit(counter, None, 1), Activity.MARCH):
            return True
    goals = frozenset() if order.route.exit else _goals(state, side, order)
    return any(
        unit.hex not in goals and allowed(missions.check_member, state, unit, Activity.MARCH)
        for unit in _units(state, group)
    )


def _as_move(state: State, side: Side, order: o.MarchOn) -> o.Move:
    goal = order.route.goal or o.Area(tuple(sorted(_goals(state, side, order))))
    return o.Move(Topic.MARCH, order.group, replace(order.route, how=Approaching.TOWARD, goal=goal))


def _goals(state: State, side: Side, order: o.MarchOn) -> frozenset[Hex]:
    """The hexes that a march is heading for. Raises IllegalOrder if it has nowhere to go."""
    if order.route.exit:
        movement.check_exit(state, side, None)
    if order.route.goal:
        return groups.hexes_of(state, order.route.goal)
    return frozenset(movement.exit_hexes(state, side))


def _spelt_out(
    state: State, side: Side, group: Group, active: str | None, *, divisions: bool = False
) -> Group:
    """A group with `all` as formations: those of the `active` one, or else the side's.

    With `divisions`, a division's name takes in its regiments.
    """
    own = [f for f in state.scenario.forces.formations.values() if f.side is side]
    here = state.arrived()
    everyone = [f.id for f in own if f.id in here and active in (None, f.id, f.division or f.id)]
    names = [each for name in group.names for each in (everyone if name == ALL else [name])]
    names += [f.id for f in own if divisions and f.division in names and f.id in here]
    return replace(group, names=tuple(n for n in dict.fromkeys(names) if n not in group.without))


def _less(state: State, book: Sequence[Lasting], taken: set[str]) -> list[Lasting]:
    """The lasting orders without some counters. One that is left with no unit goes."""
    kept = []
    for each in book:
        group = each.order.group
        if gone := _counters(state, group) & taken:
            names = tuple(n for n in group.names if _counters(state, Group((n,))) - gone)
            gone &= _counters(state, Group(names))
            group = Group(names, (*group.without, *sorted(gone)))
            if not (_units(state, group) or _off_the_map(state, group)):
                continue
        kept.append(replace(each, order=replace(each.order, group=group)))
    return kept


def _counters(state: State, group: Group) -> set[str]:
    """The counters that a group takes in, spare ones too."""
    counters, names, without = state.scenario.forces.counters, set(group.names), set(group.without)
    spend(len(counters) // 4)
    return {
        id_
        for id_, counter in counters.items()
        if id_ in names or counter.formation.id in names
        if id_ not in without and counter.formation.id not in without
    }


def _covered(state: State, book: Sequence[Lasting]) -> set[str]:
    return {id_ for each in book for id_ in _counters(state, each.order.group)}


def _units(state: State, group: Group) -> list[Unit]:
    return state.surviving(sorted(_counters(state, group)))


def _hexes(state: State, group: Group) -> list[Hex]:
    return sorted({unit.hex for unit in _units(state, group) if unit.hex})


def _off_the_map(state: State, group: Group) -> bool:
    """Whether any of a group is waiting to enter, or all of it is due in a later turn."""
    pools, counters = state.scenario.forces.pools, _counters(state, group)
    coming = {waiting.pool for waiting in state.waiting} | {
        pool
        for contingent in state.scenario.contingents
        if state.tracks.due(contingent) > state.tracks.turn and not _hexes(state, group)
        for pool in contingent.steps
    }
    spare = counters - state.units.keys()
    return any(not spare.isdisjoint(pools[pool].counters) for pool in coming) or any(
        not unit.hex for unit in _units(state, group)
    )


def _regiments(state: State, lasting: Lasting) -> list[str]:
    counters = state.scenario.forces.counters
    named = {counters[id_].formation.id for id_ in _counters(state, lasting.order.group)}
    return [id_ for id_ in planning.regiments(state) if id_ in named]


def _is_regiment(state: State, name: str) -> bool:
    formation = state.scenario.forces.formations.get(name)
    return formation is not None and formation.regiment


def _may_join(major: Formation, other: Formation) -> bool:
    attachable = other.attachable and other.side is major.side
    return attachable or missions.serves(major, other, Activity.MARCH)


def _enemies_near(state: State, side: Side, hexes: Sequence[Hex], most: int) -> list[Unit]:
    spend(len(hexes) * len(state.units) // 8)
    return [
        unit
        for unit in sorted(state.on_map(side.enemy), key=lambda unit: unit.id)
        if any(distance(unit.at, hex_) <= most for hex_ in hexes)
    ]
