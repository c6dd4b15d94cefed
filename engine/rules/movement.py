"""Chapter 8: one stack's move, hex by hex."""

from engine.decisions import Activity, FireKind, Travel
from engine.events import Event, Exited, HeldUp, Moved
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import IllegalOrder
from engine.rules import positions, stacking
from engine.rules.advanced import airmobile, hazards, interdiction
from engine.rules.entering import enter
from engine.rules.fire import fire_from_zones
from engine.rules.ground import ALLOWANCE_RULE, Ground, survey
from engine.rules.intelligence import remove_dummy, take_off
from engine.rules.phrases import listed, points
from engine.rules.procedure import Play, Procedure
from engine.rules.reinforcements import check_entry
from engine.rules.steps import own_unit
from engine.rules.zones import controllers
from engine.state import State, Unit, add_to, ids, total_steps


def travellers(state: State, side: Side, travel: Travel) -> list[Unit]:
    """Everyone in a move: the stack, and those that it picks up."""
    names = travel.units + travel.pickups
    if not travel.units or len(set(names)) < len(names):
        raise IllegalOrder("8.14", "A move must name each of its units once")
    return [own_unit(state, side, id_) for id_ in names]


def exit_hexes(state: State, side: Side) -> frozenset[Hex]:
    zones = [exit_.zone.hexes for exit_ in state.scenario.exits if exit_.side is side]
    return frozenset().union(*zones)


def path_cost(ground: Ground, start: Hex | None, travel: Travel) -> int:
    return sum(ground.costs(start, travel.path, exits=travel.exits))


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
    ground = survey(state, side, activity, travel.units, travel.pickups)
    _check_path(state, ground, start, travel)
    end = travel.path[-1] if travel.path else stack[0].at
    if travel.exits:
        check_exit(state, side, end)
    cost = path_cost(ground, start, travel)
    if cost > ground.allowance and len(travel.path) + travel.exits > 1:  # 8.13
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
        f"and {has} {points(ground.allowance)}{', being jammed' * bool(ground.pace.jammed)}",
    )


def check_exit(state: State, side: Side, hex_: Hex | None) -> None:
    if not exit_hexes(state, side):
        raise IllegalOrder("19.33", "Your units may not leave the map in this scenario")
    if hex_ is not None and hex_ not in exit_hexes(state, side):
        ways = listed((e.zone.text for e in state.scenario.exits if e.side is side), "or")
        raise IllegalOrder("19.33", f"{hex_} is no way off the map; yours is {ways}")


def check_enterable(state: State, ground: Ground, hex_: Hex) -> None:
    if hex_ not in state.scenario.area:
        raise IllegalOrder("19.11", f"{hex_} is outside this scenario's area")
    if hex_ not in ground.barred:
        return
    if hex_ in ground.enemies:
        raise IllegalOrder("8.16", f"{hex_} holds an enemy unit")
    if hex_ in ground.closed:
        raise IllegalOrder("15.2", f"{hex_} is a city hex under NATO control, taken only by attack")
    if ground.activity is Activity.REACTION and hex_ in ground.hazards.minefields:
        raise IllegalOrder("29.21", f"{hex_} has a minefield marker, which a reaction cannot pass")
    if ground.activity is Activity.REACTION:
        raise IllegalOrder("12.23", f"{hex_} is in an enemy zone of control")
    raise IllegalOrder(
        "8.22", f"{hex_} is next to the enemy, and only an attack may go there before a friend has"
    )


def _check_path(state: State, ground: Ground, start: Hex | None, travel: Travel) -> None:
    before = start
    for index, hex_ in enumerate(travel.path, 1):
        check_enterable(state, ground, hex_)
        if before is not None and hex_ not in ground.links[before]:
            raise IllegalOrder("8.11", f"{hex_} is not next to {before}")
        if hex_ in ground.halts and (index < len(travel.path) or travel.exits):
            rule = "12.22" if ground.activity is Activity.REACTION else "8.22"
            rule = "29.21" if hex_ in ground.hazards.real_minefields else rule
            raise IllegalOrder(rule, f"The move must stop in {hex_}")
        before = hex_


def _check_stops(state: State, travel: Travel, end: Hex) -> None:
    """Pick-ups and drop-offs (8.14), and stacking wherever a unit stops (9.12)."""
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
    """A stack that has dropped off its last unit goes no farther, so it picks nobody up."""
    leaves = {id_: travel.path.index(hex_, boards[id_] + 1) for id_, hex_ in travel.dropoffs}
    for id_ in travel.pickups:
        carriers = [other for other in boards if boards[other] < boards[id_]]
        if all(leaves.get(other, len(travel.path)) < boards[id_] for other in carriers):
            raise IllegalOrder("8.14", f"Every unit is dropped off before the stack reaches {id_}")


class _Journal:
    """Tells a move in as few pieces as it can: a new one when the stack changes or is shot at."""

    def __init__(self, play: Play, activity: Activity, stack: list[Unit]) -> None:
        self._play, self._activity, self._side = play, activity, stack[0].side
        self._start = stack[0].hex
        self._units = ids(stack)
        self._path: list[Hex] = []
        self._results: list[Event] = []
        self.spent = 0

    def step(self, stack: list[Unit], hex_: Hex, cost: int) -> None:
        if ids(stack) != self._units:
            self.flush()
            self._units = ids(stack)
        self._path.append(hex_)
        self.spent += cost
        self._results += enter(self._play.state, stack, hex_)

    def flush(self, *, even_if_still: bool = False) -> None:
        if self._path or even_if_still:
            path = tuple(self._path)
            self._play.log(
                Moved(self._side, self._activity, self._units, self._start, path, self.spent)
            )
            self._play.log_all(self._results)
            self._start = path[-1] if path else self._start
            self._path, self._results = [], []


def move(play: Play, activity: Activity, travel: Travel) -> Procedure[list[Unit]]:
    """Carry out a checked move, as far as it gets (8.15). Returns those of its units in play."""
    state = play.state
    starts = [unit.hex for unit in state.surviving(travel.units + travel.pickups) if unit.hex]
    state.current.travel = travel
    if travel.by_air:
        yield from airmobile.fly(play, activity, travel)
        moved = state.surviving(travel.units)
    else:
        moved = state.surviving((yield from _drive(play, activity, travel)))
    state.current.travel = None
    left = starts if activity is Activity.MARCH else []  # an attack's were offered as it opened
    for stop in dict.fromkeys([*(unit.hex for unit in moved if unit.hex), *left]):
        yield from stacking.restack(play, stop)
    return moved


def _drive(play: Play, activity: Activity, travel: Travel) -> Procedure[list[str]]:
    """Returns those that were ever aboard."""
    state = play.state
    stack = state.surviving(travel.units)
    ground = survey(state, stack[0].side, activity, travel.units, travel.pickups)
    costs = ground.costs(stack[0].hex, travel.path, exits=travel.exits)
    journal = _Journal(play, activity, stack)
    aboard, to_collect = list(travel.units), list(travel.pickups)
    if activity is Activity.REACTION and not _gets_through(play, ground, stack, travel):
        return aboard
    stops: list[Hex | None] = [*travel.path, *[None] * travel.exits]
    for index, (hex_, cost) in enumerate(zip(stops, costs, strict=True)):
        if activity is not Activity.REACTION and stack[0].hex in ground.hazards.interdicted:
            journal.flush()
            cost += interdiction.delay(play, stack, stack[0].at)
        if index and journal.spent + cost > ground.allowance:  # 26.4
            journal.flush()
            play.log(HeldUp(stack[0].side, ids(stack), stack[0].at, "interdiction"))
            break
        stack = yield from _leave(play, journal, stack, hex_, first=index == 0)
        if not stack:
            break
        if hex_ is None:
            journal.flush()
            _exit(play, stack)
            break
        journal.step(stack, hex_, cost)
        if hazards.any_in(state, hex_):
            journal.flush()
            if hazards.meet(play, stack) and index + 1 < len(stops):  # 29.21
                if survivors := state.surviving(ids(stack)):
                    play.log(HeldUp(stack[0].side, ids(survivors), hex_, "mines"))
                break
        collected = [unit for unit in state.surviving(to_collect) if unit.hex == hex_]
        to_collect = [id_ for id_ in to_collect if id_ not in ids(collected)]
        aboard += ids(collected)
        staying_on = [u for u in state.surviving(ids(stack)) if (u.id, hex_) not in travel.dropoffs]
        if not (stack := staying_on + collected):
            break
    journal.flush(even_if_still=not stops)
    return aboard


def _gets_through(play: Play, ground: Ground, stack: list[Unit], travel: Travel) -> bool:
    """A reaction rolls for interdiction first, since it arrives or stays put (12.22, 26.4)."""
    start = stack[0].at
    delays = [interdiction.delay(play, stack, hex_) for hex_ in (start, *travel.path[:-1])]
    if len(travel.path) == 1 or path_cost(ground, start, travel) + sum(delays) <= ground.allowance:
        return True
    play.log(HeldUp(stack[0].side, ids(stack), start, "interdiction"))
    return False


def _leave(
    play: Play, journal: _Journal, stack: list[Unit], to: Hex | None, *, first: bool
) -> Procedure[list[Unit]]:
    """Infiltration fire (7.2, 11.84), then the chance to raze (17.3). Returns the survivors."""
    state, enemy, hex_ = play.state, stack[0].side.enemy, stack[0].hex
    if hex_ is None:
        return stack
    if controllers(state, enemy, hex_) and (not first or (to and controllers(state, enemy, to))):
        journal.flush()
        yield from fire_from_zones(play, FireKind.INFILTRATION, stack)
        stack = state.surviving(ids(stack))
    if stack and hex_ in state.markers.positions:
        journal.flush()
        yield from positions.leave(play, stack)
    return stack


def _exit(play: Play, stack: list[Unit]) -> None:
    """Steps that leave never come back (19.33). Dummies are shown up and score nothing."""
    state = play.state
    real = [unit for unit in stack if not unit.dummy]
    for unit in stack:
        if unit.dummy:
            play.log_all(remove_dummy(state, unit))
            continue
        add_to(state.tracks.exited, unit.counter.pool, unit.steps)
        take_off(state, unit)
    if real:
        play.log(Exited(real[0].side, ids(real), real[0].at, total_steps(real)))
