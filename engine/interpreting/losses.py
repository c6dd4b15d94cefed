"""Weighs up hits: which steps to kill or to lose."""

from collections import Counter as Multiset
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engine.decisions import Decision, Target
from engine.events import Shot
from engine.forces import Counter, UnitType
from engine.judgement.victory_values import VictoryValues
from engine.orders import KILL_CLASSES
from engine.rules import attacks, fire
from engine.rules.advanced import disruption
from engine.rules.fire import HIT_MODIFIER, Losses
from engine.state import State, Unit
from engine.work import spend

_SHOT_STOPPED = 0.15
"""The points that each point of an attacker's strength is about to take."""


def most_kills(targets: Sequence[Target], hits: int) -> int:
    """The most steps that so many hits can eliminate."""
    kills = 0
    for target in sorted(targets, key=lambda target: target.defense):
        steps = min(target.steps, max(0, hits) // target.defense)
        kills, hits = kills + steps, hits - steps * target.defense
    return kills


@lru_cache(maxsize=4096)
def _mean_kills(targets: tuple[Target, ...], total: int) -> float:
    return sum(most_kills(targets, fire.hits_for(total, roll)) for roll in HIT_MODIFIER) / 10


def mean_kills(targets: tuple[Target, ...], shots: Sequence[Shot]) -> float:
    """Steps eliminated, on average over the ten faces of the die."""
    return _mean_kills(targets, fire.total_strength(shots))


def _in_class(counter: Counter, name: str) -> bool:
    kind = counter.kind
    armor = kind.type in (UnitType.ARMOR, UnitType.CAVALRY, UnitType.ANTITANK)
    classes = dict(zip(KILL_CLASSES, (armor, kind.infantry, kind.artillery, kind.hq), strict=True))
    return classes.get(name, name in (counter.id, counter.formation.id))


def best_losses(
    state: State,
    targets: Sequence[Target],
    hits: int,
    first: Sequence[str] = (),
    values: VictoryValues | None = None,
) -> Losses:
    """The firer's best kills: most of each kind in `first`, then the most worth, then most fire."""
    return _choose(state, list(fire.legal_losses(targets, hits)), first, values, sign=1)


def lightest_losses(
    state: State,
    targets: Sequence[Target],
    hits: int,
    first: Sequence[str] = (),
    values: VictoryValues | None = None,
) -> Losses:
    """The owner's best losses: most of each kind in `first`, then the least worth."""
    return _choose(state, disruption.heaviest_losses(targets, hits), first, values, sign=-1)


def _choose(
    state: State,
    options: Sequence[Losses],
    first: Sequence[str],
    values: VictoryValues | None,
    sign: int,
) -> Losses:
    """The losses that harm their owner most, or with a `sign` of -1 least."""
    if len(options) == 1:
        return options[0]
    units = state.surviving(sorted({id_ for losses in options for id_ in losses}))
    side = units[0].side
    values = values or VictoryValues(state, side.enemy if sign > 0 else side)
    harm = {unit.id: values.worth(unit) + _threat(state, unit) for unit in units}

    def rank(losses: Losses) -> tuple[float, ...]:
        taken = [(state.units[id_].counter, steps) for id_, steps in losses.items()]
        spend((2 + len(first)) * (1 + 2 * len(taken)))
        return (
            *(sum(steps for c, steps in taken if _in_class(c, name)) for name in first),
            sign * round(sum(harm[id_] * steps for id_, steps in losses.items()), 3),
            sign * sum(counter.kind.points for counter, _ in taken),
            sign * sum(counter.kind.fire * steps for counter, steps in taken),
            *(sign * losses.get(unit.id, 0) for unit in units),
        )

    return max(options, key=rank)


def _threat(state: State, unit: Unit) -> float:
    """What else the death of a step gains: an attacker's no longer fires on the objective."""
    mission = state.mission
    if not (mission and unit.id in mission.units and attacks.placed_to_fire(state, unit)):
        return 0
    return _SHOT_STOPPED * (fire.direct_shot(state, unit, mission.objective, 1).strength or 0)


def step_by_step(losses: Losses) -> tuple[str, ...]:
    """Losses as a list that names a unit once for each step."""
    return tuple(Multiset(losses).elements())


def survivors(units: Sequence[Unit], losses: Losses) -> list[Unit]:
    """Copies of these units, less their losses. Those with no step left are left out."""
    left = [replace(unit, steps=unit.steps - losses.get(unit.id, 0)) for unit in units]
    return [unit for unit in left if unit.steps]


def saved_by_disruption(state: State, decision: Decision) -> Losses:
    """The steps that disruption saves each unit, with default losses. Some may be negative."""
    targets, choose = decision.targets, best_losses if state.strike.acquired else lightest_losses
    saved = Multiset(choose(state, targets, decision.hits))
    saved.subtract(
        choose(state, targets, max(0, decision.hits - disruption.absorbed(state, targets)))
    )
    return saved
