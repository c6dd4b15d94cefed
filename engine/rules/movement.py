"""Chapter 8: one stack's move, and whether it is allowed."""

from collections.abc import Iterator
from dataclasses import replace

from engine.decisions import Activity, Decision, Topic, Travel
from engine.forces import Side
from engine.hexes import Hex, neighbours
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import listed, points
from engine.public_state import Pause
from engine.rules import ground_movement, stacking
from engine.rules.advanced import airmobile
from engine.rules.counters import own_unit
from engine.rules.movement_costs import ALLOWANCE_RULE, Ground, survey
from engine.rules.procedure import Play, Procedure, allowed, offer
from engine.rules.reinforcements import check_entry
from engine.rules.terrain import check_in_area
from engine.state import State, Unit


def travellers(state: State, side: Side, travel: Travel) -> list[Unit]:
    """All the units in a move: the stack, and those that it picks up."""
    names = travel.units + travel.pickups
    if not travel.units or len(set(names)) < len(names):
        raise IllegalOrder("8.14", "A move must name each of its units once")
    return [own_unit(state, side, id_) for id_ in names]


def exit_hexes(state: State, side: Side) -> frozenset[Hex]:
    zones = [exit_.zone.hexes for exit_ in state.scenario.exits if exit_.side is side]
    return frozenset().union(*zones)


def check_travel(state: State, side: Side, activity: Activity, travel: Travel) -> None:
    """Check the move itself. Who may take part is for the mission to say."""
    stack = travellers(state, side, travel)[: len(travel.units)]
    start = stack[0].hex
    if any(unit.hex != start for unit in stack):
        raise IllegalOrder("8.14", f"{listed(travel.units)} do not start in the same hex")
    if travel.by_air:
        airmobile.check_flight(state, activity, stack, travel)
        return
    if start is None:
        if not travel.path:
            raise IllegalOrder("19.27", f"{stack[0].id} is off the map and needs a hex to go to")
        for unit in stack:
            check_entry(state, unit, travel.path[0])
    ground = survey(state, side, activity, travel.units, travel.pickups, travel.dropoffs)
    _check_path(state, ground, start, travel)
    end = travel.path[-1] if travel.path else stack[0].at
    if travel.exits:
        check_exit(state, side, end)
    cost = sum(ground.costs(start, travel.path, exits=travel.exits))
    if cost > ground.allowance and len(travel.path) + travel.exits + ground.under_way > 1:  # 8.13
        raise too_far(
            ground, travel.units, cost, "leave the map" if travel.exits else f"reach {end}"
        )
    _check_stops(state, travel, end)


def too_far(ground: Ground, units: tuple[str, ...], cost: int, aim: str) -> IllegalOrder:
    needs, has = ("needs", "has") if len(units) == 1 else ("need", "have")
    if ground.pace.mined:
        return IllegalOrder("29.21", f"From a minefield {listed(units)} can move only one hex")
    if ground.pace.foot:
        rule = "30.22" if ground.scenario.forces.counters[units[0]].side is Side.NATO else "30.34"
        return IllegalOrder(rule, f"On foot {listed(units)} can move only one hex")
    return IllegalOrder(
        "22.28" if ground.pace.jammed else ALLOWANCE_RULE[ground.activity],
        f"{listed(units)} {needs} {points(cost)} movement points to {aim} "
        f"and {has} {points(ground.allowance)}{' left' * bool(ground.spent)}"
        f"{', being jammed' * bool(ground.pace.jammed)}",
    )


def check_exit(state: State, side: Side, hex_: Hex | None) -> None:
    if not exit_hexes(state, side):
        raise IllegalOrder("19.33", "Your units may not leave the map in this scenario")
    if hex_ is not None and hex_ not in exit_hexes(state, side):
        ways = listed((e.zone.text for e in state.scenario.exits if e.side is side), "or")
        raise IllegalOrder("19.33", f"{hex_} is no way off the map; yours is {ways}")


def check_enterable(state: State, ground: Ground, hex_: Hex) -> None:
    check_in_area(state.scenario, hex_)
    if hex_ not in ground.barred:
        return
    if hex_ in ground.enemies:
        raise IllegalOrder("8.16", f"{hex_} holds an enemy unit", curable=CuredBy.TIME)
    if hex_ in ground.closed:
        raise IllegalOrder("15.2", f"{hex_} is a city hex under NATO control, taken only by attack")
    if ground.activity is Activity.REACTION and hex_ not in ground.zones:
        reason = f"{hex_} has a minefield marker, and a reaction passes only your own dummies"
        raise IllegalOrder("29.21", reason)
    if ground.activity is Activity.REACTION:
        raise IllegalOrder("12.23", f"{hex_} is in an enemy zone of control")
    raise IllegalOrder(
        "8.22",
        f"{hex_} is next to the enemy, and only an attack may go there before a friend has",
        curable=CuredBy.TIME,
    )


def _check_path(state: State, ground: Ground, start: Hex | None, travel: Travel) -> None:
    before = start
    for index, hex_ in enumerate(travel.path, 1):
        check_enterable(state, ground, hex_)
        if before is not None and hex_ not in ground.links[before]:
            raise IllegalOrder("8.11", f"{hex_} is not next to {before}")
        if hex_ in ground.halts and (index < len(travel.path) or travel.exits):
            reason = f"The move must stop in {hex_}"
            if hex_ in ground.hazards.real_minefields:
                raise IllegalOrder("29.21", reason)
            if ground.activity is Activity.REACTION:
                raise IllegalOrder("12.22", reason)
            raise IllegalOrder("8.22", reason, curable=CuredBy.TIME)
        before = hex_


def _check_stops(state: State, travel: Travel, end: Hex) -> None:
    """Check pick-ups and drop-offs (8.14), and stacking wherever a unit stops (9.12)."""
    boards = dict.fromkeys(travel.units, -1)
    for unit in state.surviving(travel.pickups):
        if unit.hex not in travel.path:
            advice = "A unit that starts with the stack is named with it."
            raise IllegalOrder("8.14", f"The route does not enter the hex of {unit.id}", advice)
        boards[unit.id] = travel.path.index(unit.at)
    stops: dict[str, Hex | None] = dict.fromkeys(boards, None if travel.exits else end)
    if len(dict(travel.dropoffs)) < len(travel.dropoffs):
        raise IllegalOrder("8.14", "A unit is dropped off only once, and goes no farther")
    for id_, hex_ in travel.dropoffs:
        if id_ not in boards or hex_ not in travel.path[boards[id_] + 1 :]:
            raise IllegalOrder("8.14", f"The stack does not carry {id_} into {hex_}")
        stops[id_] = hex_
    if not travel.path:
        return
    _check_carried(travel, boards)
    for stop in dict.fromkeys(hex_ for hex_ in stops.values() if hex_):
        staying = [unit for unit in state.stack(stop) if unit.id not in stops]
        arriving = state.surviving([id_ for id_, hex_ in stops.items() if hex_ == stop])
        stacking.check_stack(stop, staying + arriving)


def _check_carried(travel: Travel, boards: dict[str, int]) -> None:
    """Check that some unit is still moving at each pick-up."""
    leaves = {id_: travel.path.index(hex_, boards[id_] + 1) for id_, hex_ in travel.dropoffs}
    for id_ in travel.pickups:
        carriers = [other for other in boards if boards[other] < boards[id_]]
        if all(leaves.get(other, len(travel.path)) < boards[id_] for other in carriers):
            raise IllegalOrder("8.14", f"Every unit is dropped off before the stack reaches {id_}")


def move(play: Play, activity: Activity, travel: Travel) -> Procedure[list[Unit]]:
    """Carry out a checked move, as far as it gets (8.15). Returns those of its units in play."""
    state = play.state
    starts = [unit.hex for unit in state.surviving(travel.units + travel.pickups) if unit.hex]
    state.current.travel = travel
    go = airmobile.fly if travel.by_air else ground_movement.drive
    moved = state.surviving((yield from go(play, activity, travel, _pause)))
    state.current.travel = None
    left = starts if activity is Activity.MARCH else []  # an attack's were offered as it opened
    for stop in dict.fromkeys([*(unit.hex for unit in moved if unit.hex), *left]):
        yield from stacking.restack(play, stop)
    return moved


def _pause(play: Play, pause: Pause, rest: Travel, lost: int) -> Procedure[Travel]:
    """Let a stack halt or turn, and return the rest of its move (11.84, 26.3, 30.12).

    A reaction is not asked, since it has to end in the objective (12.22).
    """
    state, mission = play.state, play.state.current
    stack = state.surviving(rest.units)
    mission.pause, mission.travel = pause, rest
    decision = Decision(Topic.HALT, stack[0].side, stack[0].hex, rest.units, hits=lost)
    mission.travel = (yield from offer(decision, Travel)) or as_far_as_legal(state)
    mission.pause = None
    return mission.travel


def rest_of_move(state: State) -> Travel:
    """What a paused stack has yet to do of its move, as it was written."""
    assert state.current.travel is not None
    return state.current.travel


def as_far_as_legal(state: State) -> Travel:
    """The rest of a paused move, cut back to where the stack can still get and has room."""
    rest = rest_of_move(state)
    if rest.by_air:
        return rest
    return next(_ways_on(state, rest), Travel(rest.units, ()))


def _ways_on(state: State, rest: Travel) -> Iterator[Travel]:
    """The legal ends of a paused move: along its route, the farthest first, then one hex aside."""
    stack, activity = state.surviving(rest.units), state.current.activity
    shortened = (_cut(state, rest, rest.path[:length]) for length in range(len(rest.path), -1, -1))
    aside = (Travel(rest.units, (hex_,)) for hex_ in sorted(neighbours(stack[0].at)))
    for travel in (rest, *shortened, *aside):
        if travel.path or travel.exits:
            if allowed(check_travel, state, stack[0].side, activity, travel):
                yield travel
        elif stacking.may_stack(state.stack(stack[0].at)):
            yield travel


def _cut(state: State, rest: Travel, path: tuple[Hex, ...]) -> Travel:
    pickups = tuple(unit.id for unit in state.surviving(rest.pickups) if unit.hex in path)
    dropoffs = tuple(each for each in rest.dropoffs if each[1] in path)
    return replace(rest, path=path, exits=False, pickups=pickups, dropoffs=dropoffs)


def check_onward(state: State, decision: Decision, travel: Travel) -> None:
    """Check how a paused stack goes on. It stops without room only if it has no way on (9.12)."""
    rest, hex_ = rest_of_move(state), decision.hex
    assert hex_ is not None
    if sorted(travel.units) != sorted(rest.units):
        raise IllegalOrder("8.15", f"The move of {listed(rest.units)} must be finished first")
    if not set(travel.pickups) <= set(rest.pickups):
        raise IllegalOrder("8.14", "Only units that the move was to pick up can join it now")
    if not (travel.path or travel.exits):
        if not rest.by_air and next(_ways_on(state, rest), None):
            stacking.check_stack(hex_, state.stack(hex_))
    elif travel.by_air is not rest.by_air:
        raise IllegalOrder("30.11", "A move is made all by air, or all on the ground")
    else:
        check_travel(state, decision.side, state.current.activity, travel)
