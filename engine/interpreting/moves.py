"""Interprets `march`, `move`, `react` and `redeploy` lines, one stack at a time."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from engine.decisions import Activity, BlockedEntry, Decision, Done, Forming, Topic, Travel
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.interpreting import groups
from engine.interpreting.groups import hexes_of
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.travel import plan_travel
from engine.orders import ALL, Approaching, Group, IllegalOrder, Move, Route
from engine.rules import (
    attacks,
    leads,
    marker_effects,
    missions,
    movement,
    reaction,
    reinforcements,
    reserves,
    setup,
    stacking,
)
from engine.rules.advanced import airmobile
from engine.rules.counters import own_unit
from engine.rules.procedure import allowed
from engine.state import State, Unit, ids

_CHECKS: dict[Topic, Callable[[State, list[Unit]], None]] = {
    Topic.MARCH: setup.check_early_marchers,
    Topic.MISSION: missions.check_marchers,
    Topic.MOVE: attacks.check_movers,
    Topic.REACT: reaction.check_reactors,
    Topic.REDEPLOY: reserves.check_reserves,
}
_ENTERING = (Topic.MARCH, Topic.MISSION, Topic.MOVE)


def activity_at(state: State, decision: Decision) -> Activity:
    if decision.topic is Topic.MOVE:
        return state.current.activity
    moves = {Topic.REACT: Activity.REACTION, Topic.REDEPLOY: Activity.RESERVE}
    return moves.get(decision.topic, Activity.MARCH)


def may_move(state: State, decision: Decision, unit: Unit) -> bool:
    return allowed(_CHECKS[decision.topic], state, [unit])


def read_move(
    state: State, decision: Decision, order: Move, *, begun: bool
) -> Interpretation | None:
    """The next thing that the line does; None once it has `begun` and has nothing more to do."""
    side, check = decision.side, _CHECKS[decision.topic]
    groups.check_own(state, side, order.group.names)
    if order.share:
        return _share_out(state, decision, order)
    names, by_air = _spelt_out(state, decision, order.group), order.route.by_air
    if forming := _forming(state, decision, order, names):
        return Interpretation(forming, order)
    collected = tuple(id_ for id_, _ in order.route.pickups)
    starters = replace(order.group, without=order.group.without + collected)

    def meant(unit: Unit) -> None:
        """A formation reacts with those of its units that can get there (12.16)."""
        check(state, [unit])
        _check_means(state, order, unit)
        if decision.topic is Topic.REACT and unit not in reaction.apparent_reactors(
            state, or_by_air=by_air
        ):
            raise IllegalOrder("12.16", f"{unit.id} cannot reach the objective")

    by_name = [groups.members(state, side, starters, name, meant) for name in names]
    if not begun:
        groups.all_members(state, side, order.group, meant)
    if not any(by_name):
        if begun:
            return None
        raise IllegalOrder(None, "None of those units can move now")
    stack = _next_stack(state, decision, order, by_name)
    check(state, stack)
    contingent = stack[0].contingent
    entering = stack[0].hex is None
    if entering and contingent is not None and reinforcements.awaits_diversion(state, contingent):
        return Interpretation(BlockedEntry(contingent), order)
    plan = _plan_flight if by_air else plan_travel
    travel = plan(state, activity_at(state, decision), stack, order)
    done = travel.units + travel.pickups
    group = Group(
        tuple(name for name in order.group.names if name not in done),
        order.group.without + tuple(id_ for id_ in done if id_ not in order.group.names),
    )
    rest = replace(order, group=group, route=replace(order.route, pickups=(), dropoffs=()))
    return Interpretation(travel, rest if group.names else None)


def read_onward(state: State, decision: Decision, route: Route) -> Travel | Done:
    """How a paused stack goes on by a new route. With none, it keeps to the old."""
    if route == Route():
        return Done()
    activity, stack = state.current.activity, state.surviving(decision.units)
    order = Move(Topic.MOVE if activity.attack else Topic.MARCH, Group(ids(stack)), route)
    if activity is Activity.RESERVE:
        order = replace(order, verb=Topic.REDEPLOY)
    if not (route.by_air or movement.rest_of_move(state).by_air):
        return plan_travel(state, activity, stack, order)
    if route.via or route.along or route.exit or route.pickups or route.dropoffs:
        raise IllegalOrder("30.15", "A move by air goes straight to one hex")
    return _plan_flight(state, activity, stack, order)


def led_by(state: State, order: Move, chosen: list[Unit]) -> Move:
    """The line without those of a regiment that its chosen lead unit will leave behind (4.48)."""
    far = tuple(
        unit.id
        for lead in chosen
        if lead.formation.regiment and missions.newcomers(state, [lead])
        for unit in leads.unused(state, lead.formation.id)
        if not leads.near_lead(lead.hex, unit) and unit.id not in order.group.names
    )
    return replace(order, group=replace(order.group, without=order.group.without + far))


def _share_out(state: State, decision: Decision, order: Move) -> Interpretation | None:
    """`steps N`: put that many on a counter of their own, which then moves."""
    assert order.share is not None
    id_, whole = groups.only_counter(state, order.group), replace(order, share=None)
    if id_ not in state.units and decision.topic in _ENTERING:
        return Interpretation(Forming(id_, order.share.steps), whole)
    unit = own_unit(state, decision.side, id_)
    _CHECKS[decision.topic](state, [unit])
    if shift := groups.split_off(state, unit, order.share):
        return Interpretation(shift, replace(whole, group=Group((shift.receiver,))))
    return read_move(state, decision, whole, begun=False)


def _spelt_out(state: State, decision: Decision, group: Group) -> list[str]:
    """The names, with `all` as the formations that it stands for: regiments before the rest."""
    formations = [f for f in state.scenario.forces.formations.values() if f.side is decision.side]
    if decision.topic is Topic.MISSION:
        active = state.tracks.active
        formations = [f for f in formations if active in (f.id, f.division)]
    everyone = [f.id for f in sorted(formations, key=lambda formation: formation.independent)]
    return [each for name in group.names for each in (everyone if name == ALL else [name])]


def _forming(state: State, decision: Decision, order: Move, names: list[str]) -> Forming | None:
    """The next counter for arriving steps, if the line could bring them on."""
    route = order.route
    if decision.topic not in _ENTERING or not (
        route.goal or route.entry or route.via or route.exit
    ):
        return None
    for name in names:
        if forming := groups.next_forming(state, decision.side, order.group, name):
            trial = state.copy()
            reinforcements.form(trial, decision.side, forming)
            unit = trial.units[forming.unit]
            if name in order.group.names and (
                groups.is_counter(state, name) or not _on_the_map(state, name)
            ):
                _check_means(trial, order, unit)
                return forming
            if may_move(trial, decision, unit) and allowed(_check_means, trial, order, unit):
                return forming
    return None


def _check_means(state: State, order: Move, unit: Unit) -> None:
    """Refuse a unit that cannot go as the line says, by air or on the ground."""
    if order.route.by_air:
        airmobile.check_fliers(state, [unit])
    else:
        reinforcements.check_grounded(state, unit)


def _on_the_map(state: State, formation: str) -> bool:
    return any(unit.hex and unit.formation.id == formation for unit in state.units.values())


def _next_stack(
    state: State, decision: Decision, order: Move, by_name: list[list[Unit]]
) -> list[Unit]:
    """The units that move next: of the first name, or with `to` of all names, from one hex."""
    units = next(units for units in by_name if units)
    goal = order.route.goal
    first = units[0]
    if first.formation.regiment and missions.newcomers(state, units):
        first = max(units, key=lambda u: (leads.steps_kept(state, u), u.steps))  # so it can lead
    elif goal:
        first = min(
            units, key=lambda u: (u.hex is None, distance(u.hex or goal.hexes[0], goal.hexes[0]))
        )
    if order.route.how is Approaching.TO:
        units = [unit for units in by_name for unit in units]
    stack = [first]
    for unit in dict.fromkeys(units):
        together = unit.hex == first.hex and (unit.hex or unit.contingent == first.contingent)
        if unit is not first and together and _may_join(state, decision, order, stack, unit):
            stack.append(unit)
    return state.surviving(sorted(ids(stack)))


def _may_join(state: State, decision: Decision, order: Move, stack: list[Unit], unit: Unit) -> bool:
    """Whether a unit may join a stack. One that would slow it or lead it astray goes alone."""
    joined = [*stack, unit]
    if order.route.by_air:
        if not allowed(airmobile.check_fliers, state, joined):
            return False
    elif marker_effects.pace(state, [unit]) != marker_effects.pace(state, stack) and not (
        order.route.dropoffs or _same_way(state, decision, order, (stack, [unit], joined))
    ):
        return False
    one_mission = decision.side is Side.PACT and decision.topic is Topic.MISSION
    if one_mission and len(missions.regiments_of(joined)) > 1:
        return False
    return order.route.how is Approaching.TO or stacking.may_stack(joined)


def _same_way(state: State, decision: Decision, order: Move, stacks: Iterable[list[Unit]]) -> bool:
    activity = activity_at(state, decision)
    try:
        return len({plan_travel(state, activity, stack, order).path for stack in stacks}) == 1
    except IllegalOrder:
        return False


def _plan_flight(state: State, activity: Activity, stack: list[Unit], order: Move) -> Travel:
    """The flight to the suitable hex nearest the goal, which may be the stack's own."""
    airmobile.check_fliers(state, stack)
    goals = _landing_goals(state, activity, order)
    toward, start = order.route.how is Approaching.TOWARD, stack[0].hex
    perils = _landing_perils(state, stack) - (goals if len(goals) == 1 else frozenset())

    def flight(hex_: Hex) -> Travel:
        return Travel(ids(stack), (hex_,), by_air=True)

    def legal(hex_: Hex) -> bool:
        return allowed(airmobile.check_flight, state, activity, stack, flight(hex_))

    def suits(hex_: Hex) -> bool:
        masks = stacking.masked_by_designation(state.stack(hex_) + stack)
        return hex_ not in perils and not masks and legal(hex_)

    def away(hex_: Hex) -> int:
        return min(distance(hex_, goal) for goal in goals)

    hexes = sorted(_landing_hexes(state, stack) if toward else goals, key=lambda h: (away(h), h))
    best = next(chain(filter(suits, hexes), filter(legal, hexes)), None)
    if start and (not away(start) or (toward and best and away(start) <= away(best))):
        return Travel(ids(stack), ())
    return flight(best or min(goals))


def _landing_goals(state: State, activity: Activity, order: Move) -> frozenset[Hex]:
    if order.route.goal:
        return hexes_of(state, order.route.goal)
    if activity is Activity.REACTION and state.current.objective:
        return frozenset({state.current.objective})
    raise IllegalOrder("30.15", "A move by air needs a hex to land in")


def _landing_perils(state: State, stack: list[Unit]) -> frozenset[Hex]:
    """The hexes to avoid: minefields, real or not, and persistent gas while any unit is clean."""
    known = marker_effects.hazards(state, stack[0].side)
    if all(unit.marks.contaminated for unit in stack):
        return known.minefields
    return known.minefields | known.persistent_gas


def _landing_hexes(state: State, stack: list[Unit]) -> frozenset[Hex]:
    """Where a stack may land: anywhere from beside an HQ or off the map, else by an HQ (30.15)."""
    start, area = stack[0].hex, state.scenario.area
    near = frozenset().union(*(within(hq.at, 1) for hq in airmobile.bases(state, stack[0])))
    return area if start is None or start in near else area & near
