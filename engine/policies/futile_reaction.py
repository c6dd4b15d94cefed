"""Tells when no reaction could matter, so that the player need not be asked about one.

The attacker sees whether play pauses. So the test uses only what both sides know: it tries every
strength that the units out of his sight could have, and never the true one.
"""

from collections import Counter as Multiset
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from engine.advice import odds
from engine.decisions import Activity, Aim
from engine.forces import MAX_STEPS
from engine.hexes import Hex
from engine.interpreting.aim_and_retreat import aim_defence, best_hq
from engine.rules import artillery, attacks, reaction, retreat
from engine.rules.procedure import allowed
from engine.rules.stacking import STACKING_LIMIT
from engine.rules.zones import hexes_beside
from engine.state import State, total_steps

_MORE_CHANCE, _MORE_STEPS = 0.05, 0.5
"""The least that counts as a gain in the chance of holding, and in steps."""


class _Result(NamedTuple):
    holds: float
    kills: float
    losses: float

    def beats(self, other: "_Result") -> bool:
        """Whether it is likelier to hold, loses fewer steps, or kills more at a fair price."""
        kills, losses = self.kills - other.kills, self.losses - other.losses
        return (
            self.holds >= other.holds + _MORE_CHANCE
            or kills - losses >= _MORE_STEPS
            or kills >= max(_MORE_STEPS, losses)
        )


def is_futile(state: State, objective: Hex) -> bool:
    """Whether no reaction could help to hold the objective, or better the exchange of steps."""
    known = _at_its_strongest(state)
    for guns, support in product((False, True), repeat=2):
        ways = (False, True) if known.stack(objective) and _may_retreat(known) else (False,)
        alone = [_result(known, guns=guns, support=support, retreating=each) for each in ways]
        for reinforced in _reactions(known, objective):
            result = _result(reinforced, guns=guns, support=support, retreating=False)
            if all(map(result.beats, alone)):
                return False
    return True


def _may_retreat(state: State) -> bool:
    objective = state.current.objective
    return objective is not None and bool(retreat.priorities(state, objective))


def _at_its_strongest(state: State) -> State:
    """A copy in which each defender out of the attacker's sight has all the steps of its kind."""
    known, attacker = state.copy(), state.current.side
    left: Multiset[str] = Multiset()
    for contingent in state.scenario.contingents:
        left.update(contingent.steps)
    left.subtract(state.tracks.losses)
    watched = hexes_beside(state, attacker)
    for unit in known.on_map(attacker.enemy):
        if unit.hex not in watched:
            unit.steps = 1 if unit.kind.hq else max(1, min(MAX_STEPS, left[unit.counter.pool]))
    return known


def _reactions(state: State, objective: Hex) -> Iterator[State]:
    """The positions after each size of reaction, led by each kind of unit that looks able."""
    able = [unit for unit in reaction.apparent_reactors(state) if not unit.kind.hq]
    able.sort(key=lambda unit: (-unit.kind.fire, unit.id))
    room = STACKING_LIMIT - total_steps(state.stack(objective))
    assault, tried = state.current.activity is Activity.ASSAULT, set()
    for size, first in product(range(room, 0, -1), able):
        sent, left = {}, size
        for unit in (
            first,
            *(u for u in able if u is not first and (assault or u.hex == first.hex)),
        ):
            if steps := min(left, unit.steps):
                sent[unit.id], left = steps, left - steps
        makeup = frozenset((state.units[id_].kind, steps) for id_, steps in sent.items())
        if makeup not in tried:
            tried.add(makeup)
            after = state.copy()
            for id_, steps in sent.items():
                after.units[id_].hex, after.units[id_].steps = objective, steps
            yield after


def _result(state: State, *, guns: bool, support: bool, retreating: bool) -> _Result:
    """The defender's mean result, with all his guns or none, against all the enemy's or none."""
    state = state.copy()
    mission, side = state.current, state.current.side.enemy
    targets = attacks.exposed_hexes(state)
    firing = artillery.available_guns(state, side, targets) if guns else []
    for gun in firing:
        aims = (Aim(gun.id, hex_, hq=best_hq(state, gun, targets, firing)) for hex_ in targets)
        mission.guns += [a for a in aims if allowed(artillery.check_aim, state, side, a)][:1]
    mission.defence += aim_defence(state, attacks.defensive_firers(state))
    outcomes = odds.defence_odds(state, {}, guns_called=not support, retreating=retreating).outcomes
    return _Result(
        sum(each.chance for each in outcomes if not each.cleared),
        sum(each.chance * each.enemy_losses for each in outcomes),
        sum(each.chance * each.own_losses for each in outcomes),
    )
