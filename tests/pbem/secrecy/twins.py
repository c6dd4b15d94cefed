"""Making a game, or a mail, that differs from another only in one side's secrets."""

from dataclasses import replace

from engine.decisions import STANDING_TOPICS, Activity, Aim, Placement, Task, Topic
from engine.dice import PUBLIC
from engine.forces import MAX_STEPS, Side
from engine.game import CannotResume
from engine.order_queue.pending import Block, PendingOrders, QueuedLine
from engine.orders import (
    Area,
    Decline,
    Defence,
    Group,
    IllegalOrder,
    Intent,
    Lay,
    Mode,
    Moment,
    Place,
    Plan,
    Reorganise,
    Scatter,
    Standing,
    Word,
    Work,
)
from engine.rules import reinforcements
from engine.rules.counters import spare_counters
from engine.rules.intelligence import free_dummies
from engine.rules.stacking import STACKING_LIMIT
from engine.state import Unit, total_steps
from tests.pbem.secrecy.disclosure import Watched, compare, question
from tests.pbem.secrecy.ledger import in_sight

_TRIES = 6


class Forger:
    """Changes the owner's secrets in a saved game: each with the chance `rate`."""

    def __init__(self, saved, now, owner, rng, rate):
        self.saved, self.state, self.owner = saved, saved.snapshot, owner
        self.rng, self.rate = rng, rate
        shown = {unit.id for state in (self.state, now) for unit in in_sight(state, owner.enemy)}
        units = (unit for unit in self.state.on_map(owner) if not unit.kind.hq)  # 6.16
        self.hidden = [unit for unit in units if unit.id not in shown]

    def some(self, things):
        return [thing for thing in things if self.rng.random() < self.rate]

    def other(self, value, values):
        return self.rng.choice([each for each in values if each != value] or [value])

    def steps(self):
        """Mostly by transfers, since losses are open and the totals follow from them."""
        for unit in self.some(unit for unit in self.hidden if unit.steps):
            mates = self._mates(unit)
            if mates and unit.steps > 1:
                self._give(unit, self.rng.choice(mates), self.rng.randrange(1, unit.steps))
            elif not mates:
                steps = self.other(unit.steps, range(1, unit.steps + 2))
                unit.steps += min(steps - unit.steps, self._room(unit))

    def dummies(self):
        for unit in self.rng.sample(self.hidden, min(2, len(self.hidden))):
            if unit.dummy:
                unit.steps = min(1, self._room(unit))
            elif free_dummies(self.state, self.owner) > 0:
                for mate in self._mates(unit):
                    self._give(unit, mate, unit.steps)
                unit.steps = 0

    def _mates(self, unit):
        pool = unit.counter.pool
        return [u for u in self.hidden if u.counter.pool == pool and u is not unit and u.steps]

    def _room(self, unit):
        """Now and then a stack is overfull, as after a retreat (9.24)."""
        limit = STACKING_LIMIT + 3 * (self.rng.random() < 0.1)
        return max(0, min(MAX_STEPS - unit.steps, limit - total_steps(self.state.stack(unit.at))))

    def _give(self, unit, mate, steps):
        steps = min(steps, self._room(mate))
        unit.steps, mate.steps = unit.steps - steps, mate.steps + steps

    def arrivals(self):
        state, contingents = self.state, self.state.scenario.contingents
        due = [w for w in state.waiting if contingents[w.contingent].side is self.owner]
        for waiting in self.some(w for w in due if contingents[w.contingent].turn):
            for id_ in spare_counters(state, waiting.pool)[:1]:
                steps = self.rng.randint(1, min(MAX_STEPS, waiting.steps))
                counter = state.scenario.forces.counters[id_]
                state.units[id_] = Unit(counter, None, steps, contingent=waiting.contingent)
                reinforcements.add_waiting(state, waiting.contingent, waiting.pool, -steps)

    def order_of_writing(self):
        state, mines = self.state, self.state.markers.mines
        rank = {hex_: self.rng.random() for hex_ in sorted(state.hexes_held(self.owner))}
        mine = iter(sorted(state.on_map(self.owner), key=lambda unit: rank[unit.hex]))
        units = [next(mine) if u.hex in rank else u for u in state.units.values()]
        state.units = {unit.id: unit for unit in units}
        state.markers.mines = dict(self.rng.sample(list(mines.items()), len(mines)))

    def plan(self):
        """A regiment that has run has shown its plot."""
        plan, run = self.state.plan, self.state.tracks.regiments_run
        for id_ in self.some(id_ for id_ in plan if id_ not in run and self.owner is Side.PACT):
            plots = (None, Activity.MARCH, Activity.HASTY, Activity.ASSAULT, Activity.RESERVE)
            plan[id_] = self.other(plan[id_], plots)

    def crossings(self):
        crossed = sorted(each for each in self.state.tracks.crossings if each[0] is self.owner)
        self.state.real_crossings ^= set(self.some(crossed))

    def positions_to_dig(self):
        if self.state.game_turn.free_positions.get(self.owner):
            hexes = sorted(self.state.hexes_held(self.owner))
            self.state.earmarks[self.owner] = tuple(self.rng.sample(hexes, min(1, len(hexes))))

    def transport_used(self):
        if most := self.state.game_turn.transport.get(self.owner):
            lifted = self.state.lifted
            lifted[self.owner] = self.other(lifted.get(self.owner, 0), range(most + 1))

    def shares_of_guns(self):
        """Only the defender's may be shared out (10.21)."""
        defending = self.state.tracks.to_act[:1] != [self.owner]
        hidden = {unit.id: unit.steps for unit in self.hidden if defending}
        for index, answer in enumerate(self.saved.answers):
            if isinstance(answer, Aim) and answer.hq and (steps := hidden.get(answer.unit)):
                share = self.other(answer.steps, [None, *range(1, steps + 1)])
                self.saved.answers[index] = replace(answer, steps=share)

    def mines(self):
        mines = self.state.markers.mines
        for field in self.some(m for m in mines.values() if m.side is self.owner and not m.shown):
            mines[field.hex] = replace(field, dummy=not field.dummy)

    def interdiction(self):
        self.state.markers.interdictions = [
            replace(each, value=self.other(each.value, range(6)))
            if each.side is self.owner and not each.shown
            else each
            for each in self.state.markers.interdictions
        ]

    def helicopter_steps(self):
        flights = self.state.flights
        for flight in self.some(each for each in flights.values() if each.side is self.owner):
            flights[flight.unit] = replace(flight, steps=self.other(flight.steps, range(1, 5)))

    def his_mail(self):
        self.saved.answers_given += self.rng.randint(1, 9)
        self.saved.unreported[self.owner] = []

    def secret_rolls(self):
        self._skip(str(self.owner))

    def dice_to_come(self):
        self._skip(PUBLIC)

    def _skip(self, stream):
        self.saved.dice_used[stream] = self.saved.dice_used.get(stream, 0) + self.rng.randint(1, 99)

    def standing_orders(self):
        desk = self.saved.desks[self.owner]
        order = Standing(topic=self.rng.choice(STANDING_TOPICS), mode=Mode.ASK)
        if (hexes := sorted(self.state.hexes_held(self.owner))) and self.rng.randrange(2):
            intent = self.rng.choice((Intent.HOLD, Intent.GIVE_GROUND))
            order = Standing(Defence(intent, places=(Area((self.rng.choice(hexes),), radius=2),)))
        desk.standing_issued += 1
        desk.standing = [*desk.standing[self.rng.randrange(2) :], (desk.standing_issued, order)]

    def sealed_orders(self):
        desk, turn = self.saved.desks[self.owner], self.state.tracks.turn
        passing = Block(Topic.ACTIVATE, Moment.ACTIVATION, turn, (QueuedLine(Word("pass")),))
        desk.sealed = desk.sealed[:-1] if desk.sealed else [passing]

    def waiting_lines(self):
        old = self.saved.desks[self.owner]
        new = PendingOrders(old.standing, old.standing_issued, old.sealed, lasting=old.lasting)
        if new == old or not (old.lines or old.riders or old.held):
            new.riders, new.lost_before, new.alarm = [QueuedLine(Decline(Topic.RAZE))], 1, "A twin"
        self.saved.desks[self.owner] = new


CHANGES = {
    Forger.steps: 0.9,
    Forger.dummies: 0.5,
    Forger.arrivals: 0.5,
    Forger.order_of_writing: 0.5,
    Forger.plan: 0.6,
    Forger.crossings: 0.7,
    Forger.positions_to_dig: 0.7,
    Forger.transport_used: 0.7,
    Forger.shares_of_guns: 0.7,
    Forger.mines: 0.9,
    Forger.interdiction: 0.9,
    Forger.helicopter_steps: 0.7,
    Forger.his_mail: 0.5,
    Forger.secret_rolls: 0.9,
    Forger.dice_to_come: 0.1,
    Forger.standing_orders: 0.12,
    Forger.sealed_orders: 0.12,
    Forger.waiting_lines: 0.12,
}
"""Each with its chance. The last four soon part the twins, which would cut their play short."""


def twin_of(game, seed, viewer, rng, changes=CHANGES):
    """A game that has disclosed the same to the viewer. `game` has just been loaded.

    The change is made at the last point between missions, and the answers since are fed back.
    """
    scenario, text = game.state.scenario, game.save()
    run = game.take_runs()[viewer]
    for tries_left in reversed(range(_TRIES)):
        twin = Watched.load_to_rewind(scenario, seed, text)
        rate = rng.choice((0.2, 0.5, 1)) * (tries_left + 1) / _TRIES
        forger = Forger(twin._saved, game.state, viewer.enemy, rng, rate)
        for change, chance in changes.items():
            if rng.random() < chance * (tries_left + 1) / _TRIES:
                change(forger)
        fits = _replays(twin, viewer) and question(twin.pending) == question(game.pending)
        if fits and not compare(run, twin.take_runs()[viewer], viewer, set())[1]:
            return twin
    return None


def _replays(twin, viewer):
    """As `Game.load` does, but for the check that the position is the one that was saved."""
    twin.watching, twin.state = (viewer,), twin._saved.snapshot.copy()
    twin._replay = iter(twin._saved.rolls)
    try:
        twin._start_runner()
        for answer in twin._saved.answers:
            twin._feed(answer)
    except (IllegalOrder, CannotResume):
        return False
    twin._replay = None
    return True


def varied(orders, answers, forces, rng):
    """The same mail with other secrets in it. `answers` are those that the first one gave."""
    placements = {each.unit: each for each in answers if isinstance(each, Placement)}
    places = [index for index, order in enumerate(orders) if isinstance(order, Place)]
    if places:
        redealt = _redealt(list(placements.values()), forces, rng)
        orders = [*orders[: places[0]], *redealt, *orders[places[-1] + 1 :]]
    dummies = [order.dummy for order in orders if isinstance(order, Lay)]
    dummies = iter([not dummies[0]] if len(dummies) == 1 else rng.sample(dummies, len(dummies)))
    return [
        replace(order, dummy=next(dummies)) if isinstance(order, Lay) else _varied(order, rng)
        for order in orders
    ]


def _redealt(placements, forces, rng):
    """The counters of a pool that stand alone change steps with each other."""
    hexes = [each.hex for each in placements]
    pools = {}
    for each in placements:
        if hexes.count(each.hex) == 1:
            pools.setdefault(forces.counters[each.unit].pool, []).append(each)
    steps = {each.unit: each.steps for each in placements}
    for pool in pools.values():
        for each, other in zip(pool, rng.sample(pool, len(pool)), strict=True):
            steps[each.unit] = other.steps
    return [
        Place(
            Group((p.unit,)), Area((p.hex,)), steps=steps[p.unit] or None, dummy=not steps[p.unit]
        )
        for p in placements
    ]


def _varied(order, rng):
    match order:
        case Plan() if rng.random() < 0.5:
            return replace(order, activity=rng.choice((None, Activity.MARCH, Activity.RESERVE)))
        case Scatter():
            return replace(order, dummy=not order.dummy)
        case Work(task=Task.LAY | Task.LAY_DUMMY):
            return replace(order, task=Task.LAY if order.task is Task.LAY_DUMMY else Task.LAY_DUMMY)
        case Reorganise(steps=int(steps)):
            return replace(order, steps=steps - 1 or 2)
    return order
