"""Carrying out a checked move on the ground, hex by hex (8.15)."""

from engine.decisions import Activity, FireKind, Travel
from engine.events import Event, Exited, HeldUp, Moved
from engine.hexes import Hex
from engine.rules import positions
from engine.rules.advanced import hex_effects, interdiction
from engine.rules.entering import enter
from engine.rules.fire import fire_from_zones
from engine.rules.intelligence import remove_dummy, take_off
from engine.rules.movement_costs import Ground, survey
from engine.rules.procedure import Play, Procedure
from engine.rules.zones import controllers
from engine.state import State, Unit, add_to, ids, total_steps


class _MoveLog:
    """Logs a move as few events as it can: a new one when the stack changes or is shot at."""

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


def drive(play: Play, activity: Activity, travel: Travel) -> Procedure[list[str]]:
    """Move a stack as far as it gets. Returns the units that were ever part of it."""
    state, aboard = play.state, list(travel.units)
    stack = state.surviving(travel.units)
    ground = survey(state, stack[0].side, activity, travel.units, travel.pickups)
    costs = ground.costs(stack[0].hex, travel.path, exits=travel.exits)
    if activity is Activity.REACTION and not (
        costs := _reaction_costs(play, ground, travel, costs)
    ):
        return aboard
    log = _MoveLog(play, activity, stack)
    stops: list[Hex | None] = [*travel.path, *[None] * travel.exits]
    for number, (hex_, usual) in enumerate(zip(stops, costs, strict=True), 1):
        cost = usual + _delay(play, log, ground, stack)
        if number > 1 and log.spent + cost > ground.allowance:  # 26.4, 8.13
            log.flush()
            play.log(HeldUp(stack[0].side, ids(stack), stack[0].at, "interdiction"))
            break
        if not (stack := (yield from _leave(play, log, stack, hex_, first=number == 1))):
            break
        if hex_ is None:
            log.flush()
            _exit(play, stack)
            break
        log.step(stack, hex_, cost)
        if _stopped_short(play, log, stack, last=number == len(stops)):
            break
        stack = _carried_on(state, travel, stack, aboard)
        aboard += [id_ for id_ in ids(stack) if id_ not in aboard]
        if not stack:
            break
    log.flush(even_if_still=not stops)
    return aboard


def _reaction_costs(play: Play, ground: Ground, travel: Travel, usual: list[int]) -> list[int]:
    """A reaction's costs with interdiction rolled first; empty if it cannot arrive (12.22)."""
    stack, costs = play.state.surviving(travel.units), list(usual)
    for index, hex_ in enumerate((stack[0].at, *travel.path[:-1])):
        costs[index] += interdiction.delay(play, stack, hex_)
        if len(costs) > 1 and sum(costs) > ground.allowance:
            play.log(HeldUp(stack[0].side, ids(stack), stack[0].at, "interdiction"))
            return []
    return costs


def _delay(play: Play, log: _MoveLog, ground: Ground, stack: list[Unit]) -> int:
    """What interdiction adds to the next step (26.3). A reaction has rolled already."""
    if ground.activity is Activity.REACTION or stack[0].hex not in ground.hazards.interdicted:
        return 0
    log.flush()
    return interdiction.delay(play, stack, stack[0].at)


def _stopped_short(play: Play, log: _MoveLog, stack: list[Unit], *, last: bool) -> bool:
    """Apply the markers in the stack's hex. True if mines keep it from going on (29.21)."""
    side, hex_ = stack[0].side, stack[0].at
    if not hex_effects.any_in(play.state, hex_):
        return False
    log.flush()
    stopped = hex_effects.meet(play, stack) and not last
    if stopped and (survivors := play.state.surviving(ids(stack))):
        play.log(HeldUp(side, ids(survivors), hex_, "mines"))
    return stopped


def _carried_on(state: State, travel: Travel, stack: list[Unit], aboard: list[str]) -> list[Unit]:
    """The stack after this hex's losses, drop-offs and pick-ups (8.14)."""
    hex_ = stack[0].at
    staying_on = [u for u in state.surviving(ids(stack)) if (u.id, hex_) not in travel.dropoffs]
    waiting = (unit for unit in state.surviving(travel.pickups) if unit.id not in aboard)
    return staying_on + [unit for unit in waiting if unit.hex == hex_]


def _leave(
    play: Play, log: _MoveLog, stack: list[Unit], to: Hex | None, *, first: bool
) -> Procedure[list[Unit]]:
    """Resolve infiltration fire (7.2, 11.84) and razing (17.3). Returns the survivors."""
    state, enemy, hex_ = play.state, stack[0].side.enemy, stack[0].hex
    if hex_ is None:
        return stack
    if controllers(state, enemy, hex_) and (not first or (to and controllers(state, enemy, to))):
        log.flush()
        yield from fire_from_zones(play, FireKind.INFILTRATION, stack)
        stack = state.surviving(ids(stack))
    if stack and hex_ in state.markers.positions:
        log.flush()
        yield from positions.leave(play, stack)
    return stack


def _exit(play: Play, stack: list[Unit]) -> None:
    """Take a stack off the map for good (19.33). Dummies are shown up and score nothing."""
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
