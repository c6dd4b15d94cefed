"""Evaluates the conditions after `if`, in a state assumed from their owner's view."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

from engine.decisions import Decision, Topic
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting import aim_and_retreat, losses
from engine.orders import Compare, Condition, During, EnemyWithin, Measure, Unactivated
from engine.public_state import Step
from engine.rules import artillery, attacks
from engine.rules.victory import steps_lost
from engine.state import State, Unit, total_steps
from engine.work import spend

_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Situation:
    """The circumstances in which an order's conditions are judged."""

    state: State
    decision: Decision
    units: Sequence[Unit] = ()
    """The owner's units that the order is about."""
    hexes: Sequence[Hex] = ()
    """The places that it is about, if it names any."""
    lost_before: int = 0
    """The steps that the side had lost when its present orders began."""
    victims: Sequence[Unit] = ()
    """The enemy units that the order is aimed at, if it names any. Only they count as near."""

    def satisfies(self, conditions: Sequence[Condition]) -> bool:
        return all(self.holds(condition) for condition in conditions)

    def holds(self, condition: Condition) -> bool:
        state = self.state
        spend(3)
        match condition:
            case Compare():
                value = self._measure(condition.measure)
                return value is not None and bool(_SIGNS[condition.sign](value, condition.value))
            case EnemyWithin() if self.victims:
                places = [condition.of] if condition.of else state.hexes_held(self.decision.side)
                gaps = (distance(unit.at, hex_) for unit in self.victims for hex_ in places)
                return any(gap <= condition.hexes for gap in gaps)
            case EnemyWithin():
                hexes = [condition.of] if condition.of else self._places()
                away = (aim_and_retreat.enemy_distance(state, self.decision.side, h) for h in hexes)
                return any(hexes is not None and hexes <= condition.hexes for hexes in away)
            case Unactivated():
                return condition.formation not in state.tracks.activated
            case During():
                return state.mission is not None and state.mission.activity is condition.activity

    def _places(self) -> Sequence[Hex]:
        own = [unit.hex for unit in self.units if unit.hex]
        here = [self.decision.hex] if self.decision.hex else []
        everywhere = [unit.at for unit in self.state.on_map(self.decision.side)]
        return self.hexes or own or here or everywhere

    def _measure(self, measure: Measure) -> float | None:
        """A measure's present value; None where it has no meaning, so that the condition fails."""
        state, decision = self.state, self.decision
        mission, side = state.mission, decision.side
        match measure:
            case Measure.ATTACKERS if mission and mission.side is not side:
                group = decision.units if decision.topic is Topic.SHOOT else mission.units
                return sum(state.seen[id_].steps for id_ in group if id_ in state.seen)
            case Measure.STEPS:
                here = state.stack(decision.hex, side) if decision.hex else []
                return total_steps(list(self.units) or here)
            case Measure.HITS if decision.targets:
                return decision.hits
            case Measure.SAVES if decision.topic is Topic.DISRUPT:
                return sum(losses.saved_by_disruption(state, decision).values())
            case Measure.SAVES if decision.topic is Topic.RETREAT:
                return aim_and_retreat.best_retreat(state, decision)[1]
            case Measure.LOSSES:
                return steps_lost(state, side) - self.lost_before
            case Measure.ENEMY_GUNS if mission:
                return _enemy_guns(state, side.enemy)
        return None


def _enemy_guns(state: State, enemy: Side) -> int:
    """How many guns the enemy has declared or, until then, that look able to fire (13.31)."""
    mission, steps = state.current, list(Step)
    attacking = mission.side is enemy
    if steps.index(mission.step) > steps.index(Step.SUPPORT if attacking else Step.GUNS):
        return len({aim.unit for aim in artillery.declared(state, enemy)})
    target = attacks.aim_point(state)
    targets = [target] if attacking and target else attacks.exposed_hexes(state) * (not attacking)
    return len(artillery.available_guns(state, enemy, targets))


def reads_a_secret(condition: Condition) -> bool:
    """Whether the enemy could learn something from knowing that it failed."""
    return isinstance(condition, Compare) and condition.measure in (Measure.STEPS, Measure.SAVES)
