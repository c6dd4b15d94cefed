"""A game that checks, after every decision, what must hold whatever is played."""

from collections import Counter

from engine.events import HeldUp, Retreated, TurnedBack
from engine.forces import MAX_STEPS
from engine.game import Game
from engine.rules.stacking import may_stack
from engine.serialization import to_json


class AuditedGame(Game):
    def __init__(self, *arguments, **options):
        self.forced_into = set()
        super().__init__(*arguments, **options)

    def _log(self, event):
        super()._log(event)
        if isinstance(event, Retreated | HeldUp | TurnedBack):
            self.forced_into.add(event.hex)

    def _feed(self, answer):
        super()._feed(answer)
        check_steps(self.state)
        check_helicopters(self.state)
        check_stacks(self.state, self.forced_into)
        saved = self.save()
        loaded = Game.load(self.state.scenario, self._seed, saved)
        assert loaded.save() == saved
        assert to_json(loaded.state) == to_json(self.state)


def check_steps(state):
    """Each step that has become due is on a counter, waiting, eliminated or gone."""
    tracks, pools = state.tracks, state.scenario.forces.pools
    due, found = Counter(), Counter()
    for contingent in state.scenario.contingents:
        if (
            tracks.due(contingent) <= tracks.turn
            if contingent.turn
            else contingent.stage <= tracks.stage
        ):
            due.update(contingent.steps)
    for unit in state.units.values():
        assert 0 <= unit.steps <= MAX_STEPS, unit
        found[unit.counter.pool] += unit.steps
    for waiting in state.waiting:
        found[waiting.pool] += waiting.steps
    found.update(tracks.exited)
    found.update({pool: steps for pool, steps in tracks.losses.items() if not pools[pool].kind.hq})
    found.update(state.scenario.forces.counters[id_].pool for id_ in tracks.lost_hqs)

    def by_kind(steps):  # NATO may pass steps between the like units of one nation (6.26)
        totals = Counter()
        for pool, number in steps.items():
            kind = pools[pool].kind
            totals[pools[pool].formation.nation, kind.type, kind.fire, kind.defense] += number
        return totals

    assert by_kind(found) == by_kind(due)


def check_helicopters(state):
    """Each step that has been sent is on a counter or lost, and no stock is overspent."""
    tracks, types = state.tracks, state.scenario.forces.helicopter_counters
    sent = sum((Counter(t.helicopters) for t in state.scenario.turns[: tracks.turn]), Counter())
    found = Counter(tracks.helicopters_lost)
    for id_, flight in state.flights.items():
        assert 0 < flight.steps <= MAX_STEPS, flight
        found[types[id_].id] += flight.steps
    assert found == sent
    assert min(tracks.stocks.values(), default=0) >= 0


def check_stacks(state, forced_into):
    """Nothing mixes the sides, and only a stack that had no choice puts too much in a hex.

    It is passing through, has retreated, was held up by mines or interdiction, or was turned back.
    """
    travel = state.mission and state.mission.travel
    passing = travel.units + travel.pickups if travel else ()
    for hex_ in {unit.hex for unit in state.units.values() if unit.hex}:
        stack = state.stack(hex_)
        assert hex_ in state.scenario.area
        assert len({unit.side for unit in stack}) == 1, stack
        assert hex_ in forced_into or may_stack([u for u in stack if u.id not in passing]), stack
