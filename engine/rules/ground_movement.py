"""Carrying out a checked move on the ground, hex by hex (8.15)."""

from typing import Literal

from engine.decisions import Activity, FireKind, Travel
from engine.events import Event, Exited, HeldUp, Moved
from engine.hexes import Hex
from engine.public_state import Pause
from engine.rules import positions
from engine.rules.advanced import hex_effects, interdiction
from engine.rules.entering import enter
from engine.rules.fire import fire_from_zones
from engine.rules.intelligence import remove_dummy, take_off
from engine.rules.movement_costs import survey
from engine.rules.procedure import Pausing, Play, Procedure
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


def drive(play: Play, activity: Activity, travel: Travel, pause: Pausing) -> Procedure[list[str]]:
    """Move a stack as far as it gets. Returns the units that were ever part of it."""
    move = _Move(play, activity, travel, pause)
    if activity is Activity.REACTION and not move.pay_for_interdiction():
        return move.aboard
    while move.steps and move.stack and (yield from move.leave_hex()) and move.take_step():
        pass
    move.finish(stayed_put=not (travel.path or travel.exits))
    return move.aboard


class _Move:
    """One stack's move in progress."""

    def __init__(self, play: Play, activity: Activity, travel: Travel, pause: Pausing) -> None:
        self._play, self._activity, self._pause = play, activity, pause
        self.stack, self.aboard = play.state.surviving(travel.units), list(travel.units)
        self._log = _MoveLog(play, activity, self.stack)
        self._under_way = False
        self._lost = 0
        self._cut_short = False
        """Whether interdiction has left too few points, and the owner has chosen no other way."""
        self._follow(travel)

    def _follow(self, travel: Travel) -> None:
        """Take up a route from where the stack stands."""
        state, first = self._play.state, self.stack[0]
        self._travel = travel
        self._ground = survey(
            state, first.side, self._activity, travel.units, travel.pickups, travel.dropoffs
        )
        costs = self._ground.costs(first.hex, travel.path, exits=travel.exits)
        stops: list[Hex | None] = [*travel.path, *[None] * travel.exits]
        self.steps = list(zip(stops, costs, strict=True))
        """Each hex still to enter, or None to leave the map, with its cost."""

    def pay_for_interdiction(self) -> bool:
        """Roll for all of a reaction's interdiction first. False if it cannot arrive (12.22)."""
        for index, hex_ in enumerate((self.stack[0].at, *self._travel.path[:-1])):
            end, cost = self.steps[index]
            self.steps[index] = end, cost + interdiction.delay(self._play, self.stack, hex_)
            if self._beyond_means(len(self.steps)):
                self._held_up("interdiction")
                return False
        return True

    def _beyond_means(self, steps: int) -> bool:
        """Whether so many more steps cost too much. A whole move of one hex never does (8.13)."""
        cost = self._log.spent + sum(cost for _, cost in self.steps[:steps])
        return steps + self._under_way > 1 and cost > self._ground.allowance

    def leave_hex(self) -> Procedure[bool]:
        """Meet interdiction (26.3), infiltration fire (11.84) and razing (17.3). True to go on."""
        play, log, hex_ = self._play, self._log, self.stack[0].hex
        if self._activity is not Activity.REACTION and hex_ in self._ground.hazards.interdicted:
            log.flush()
            log.spent += interdiction.delay(play, self.stack, self.stack[0].at)
            if not (yield from self._goes_on("interdiction")):
                return False
        if self._beyond_means(1):  # 26.4
            self._cut_short = True
            return False
        if self._draws_fire():
            log.flush()
            before = total_steps(self.stack)
            fired = yield from fire_from_zones(play, FireKind.INFILTRATION, self.stack)
            self.stack = play.state.surviving(ids(self.stack))
            lost = before - total_steps(self.stack)
            if not self.stack or (fired and not (yield from self._goes_on("fire", lost))):
                return False
        if hex_ in play.state.markers.positions:
            log.flush()
            yield from positions.leave(play, self.stack)
        return True

    def _draws_fire(self) -> bool:
        """Whether the next step is from an enemy zone, other than a first step clear (7.2)."""
        state, enemy = self._play.state, self.stack[0].side.enemy
        start, end = self.stack[0].hex, self.steps[0][0]
        if start is None or not controllers(state, enemy, start):
            return False
        return self._under_way or bool(end and controllers(state, enemy, end))

    def _goes_on(self, cause: Literal["fire", "interdiction"], lost: int = 0) -> Procedure[bool]:
        """Let the owner choose the rest of the way afresh. False if the stack stays here."""
        if self._activity is Activity.REACTION or self._play.state.rules_before(3):
            return True
        self._lost += lost
        rest, too_far = self._rest(), self._beyond_means(len(self.steps))
        pause = Pause(cause, rest.units, self._log.spent, self._under_way)
        chosen = yield from self._pause(self._play, pause, rest, lost and self._lost)
        along = chosen.path == rest.path[: len(chosen.path)]
        self._cut_short = along and (self._cut_short or too_far)
        self._follow(chosen)
        return bool(self.steps)

    def _rest(self) -> Travel:
        travel, units = self._travel, ids(self.stack)
        waiting = self._play.state.surviving(travel.pickups)
        pickups = tuple(unit.id for unit in waiting if unit.id not in self.aboard)
        dropoffs = tuple(each for each in travel.dropoffs if each[0] in units + pickups)
        path = tuple(hex_ for hex_, _ in self.steps if hex_)
        return Travel(units, path, travel.exits, pickups, dropoffs)

    def take_step(self) -> bool:
        """Enter the next hex, or leave the map. False if that ends the move."""
        play, (hex_, cost) = self._play, self.steps.pop(0)
        if hex_ is None:
            self._log.flush()
            _exit(play, self.stack)
            return False
        self._log.step(self.stack, hex_, cost)
        self._under_way = True
        if hex_effects.any_in(play.state, hex_):
            self._log.flush()
            if hex_effects.meet(play, self.stack) and self.steps:  # 29.21
                self._cut_short = False
                self._held_up("mines")
                return False
        self.stack = _carried_on(play.state, self._travel, self.stack, self.aboard)
        self.aboard += [id_ for id_ in ids(self.stack) if id_ not in self.aboard]
        return True

    def finish(self, *, stayed_put: bool) -> None:
        self._log.flush(even_if_still=stayed_put)
        if self._cut_short:
            self._held_up("interdiction")

    def _held_up(self, why: Literal["mines", "interdiction"]) -> None:
        if stack := self._play.state.surviving(ids(self.stack)):
            self._play.log(HeldUp(stack[0].side, ids(stack), stack[0].at, why))


def _carried_on(state: State, travel: Travel, stack: list[Unit], aboard: list[str]) -> list[Unit]:
    """The stack after this hex's losses, drop-offs and pick-ups (8.14)."""
    hex_ = stack[0].at
    staying_on = [u for u in state.surviving(ids(stack)) if (u.id, hex_) not in travel.dropoffs]
    waiting = (unit for unit in state.surviving(travel.pickups) if unit.id not in aboard)
    return staying_on + [unit for unit in waiting if unit.hex == hex_]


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
