"""A game that checks, after every decision, what must hold whatever is played."""

from collections import Counter

from engine.events import Retreated
from engine.forces import MAX_STEPS
from engine.game import Game
from engine.rules.stacking import may_stack
from engine.stored import to_json


class AuditedGame(Game):
    def __init__(self, *arguments, **options):
        self.retreated_into = set()
        super().__init__(*arguments, **options)

    def _log(self, event):
        super()._log(event)
        if isinstance(event, Retreated):
            self.retreated_into.add(event.hex)

    def _feed(self, answer):
        super()._feed(answer)
        check_steps(self.state)
        check_stacks(self.state, self.retreated_into)
        saved = self.save()
        loaded = Game.load(self.state.scenario, self._seed, saved)
        assert loaded.save() == saved
        assert to_json(loaded.state) == to_json(self.state)


def check_steps(state):
    """Each step that has become due is on a counter, waiting, eliminated or gone."""
    tracks, pools = state.tracks, state.scenario.forces.pools
    due, found = Counter(), Counter()
    for contingent in state.scenario.contingents:
        if contingent.turn <= tracks.turn if contingent.turn else contingent.stage <= tracks.stage:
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


def check_stacks(state, retreated_into):
    """Only passing through or a retreat puts too much in a hex, and nothing mixes the sides."""
    travel = state.mission and state.mission.travel
    passing = travel.units + travel.pickups if travel else ()
    for hex_ in {unit.hex for unit in state.units.values() if unit.hex}:
        stack = state.stack(hex_)
        assert hex_ in state.scenario.area
        assert len({unit.side for unit in stack}) == 1, stack
        assert hex_ in retreated_into or may_stack([u for u in stack if u.id not in passing]), stack
