"""Weighs up hits: which steps to kill or to lose."""

from collections import Counter as Multiset
from collections.abc import Sequence
from functools import lru_cache

from engine.decisions import Decision, Target
from engine.events import Shot
from engine.forces import Counter, UnitType
from engine.orders import KILL_CLASSES
from engine.rules import fire
from engine.rules.advanced import disruption
from engine.rules.fire import HIT_MODIFIER, Losses
from engine.state import State
from engine.work import spend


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
    state: State, targets: Sequence[Target], hits: int, first: Sequence[str] = ()
) -> Losses:
    """The firer's best kills: most of each kind in `first`, then most steps, an HQ, most fire."""
    counters = state.scenario.forces.counters

    def worth(losses: Losses) -> tuple[int, ...]:
        taken = [(counters[id_], steps) for id_, steps in losses.items()]
        spend((2 + len(first)) * (1 + 2 * len(taken)))
        return (
            *(sum(steps for c, steps in taken if _in_class(c, name)) for name in first),
            sum(losses.values()),
            sum(counter.kind.hq for counter, _ in taken),
            sum(counter.kind.fire * steps for counter, steps in taken),
            *(losses.get(target.unit, 0) for target in targets),
        )

    return max(fire.legal_losses(targets, hits), key=worth)


def lightest_losses(
    state: State, targets: Sequence[Target], hits: int, first: Sequence[str] = ()
) -> Losses:
    """The owner's best losses: most of `first`, then sparing HQs, guns and steps in that order."""
    counters = state.scenario.forces.counters

    def harm(losses: Losses) -> tuple[int, ...]:
        taken = [(counters[id_], steps) for id_, steps in losses.items()]
        spend((2 + len(first)) * (1 + 2 * len(taken)))
        return (
            *(-sum(steps for c, steps in taken if _in_class(c, name)) for name in first),
            sum(counter.kind.hq for counter, _ in taken),
            sum(steps for counter, steps in taken if counter.kind.artillery),
            sum(losses.values()),
            sum(counter.kind.fire * steps for counter, steps in taken),
        )

    return min(disruption.heaviest_losses(targets, hits), key=harm)


def step_by_step(losses: Losses) -> tuple[str, ...]:
    """Losses as a list that names a unit once for each step."""
    return tuple(Multiset(losses).elements())


def saved_by_disruption(state: State, decision: Decision) -> Losses:
    """The steps that disruption saves each unit, with default losses. Some may be negative."""
    targets, choose = decision.targets, best_losses if state.strike.acquired else lightest_losses
    saved = Multiset(choose(state, targets, decision.hits))
    saved.subtract(
        choose(state, targets, max(0, decision.hits - disruption.absorbed(state, targets)))
    )
    return saved
