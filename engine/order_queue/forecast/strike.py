"""Forecasts a fire strike, allowing for flak and for the enemy's choice to be disrupted."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.briefing import StrikeOdds
from engine.decisions import Decision, Target, Topic
from engine.interpreting import air
from engine.interpreting.losses import best_losses, lightest_losses
from engine.markers import Sortie
from engine.order_queue.forecast import flak
from engine.orders import AtHex
from engine.policies.defaults import default_orders
from engine.rules import fire, sorties
from engine.rules.advanced import aircraft, batteries, disruption, strikes
from engine.rules.fire import HIT_MODIFIER, Losses
from engine.state import State, total_steps


@dataclass(frozen=True)
class Result:
    """One way in which a strike can end, and its chance."""

    chance: float
    hits: int
    losses: Losses
    disrupted: bool

    @property
    def kills(self) -> int:
        return sum(self.losses.values())


def weigh(state: State, air_points: int, guesses: Mapping[str, int]) -> tuple[StrikeOdds, Result]:
    """The odds and a typical result of the strike in progress. This changes the state.

    The result is the median of those that leave something in the hex, since orders that go on
    to attack it run only then.
    """
    hex_, calls = state.strike.hex, _calls(state, air_points)
    totals, acquisition = _totals(state, calls), air.acquisition_chance(state, hex_)
    targets = strikes.targets_in(state, hex_)
    results = [
        _result(state, targets, hits, chance, acquired=acquired)
        for (acquired, hits), chance in air.hit_chances(totals, acquisition).items()
    ]
    steps = total_steps(state.stack(hex_))
    survived = [result for result in results if result.kills < steps]
    odds = StrikeOdds(
        hex_,
        acquisition,
        strength=sum(total * chance for total, chance in totals.items()),
        hits=sum(result.hits * result.chance for result in results),
        kills=sum(result.kills * result.chance for result in results),
        guessed=tuple((t.unit, guesses[t.unit]) for t in targets if t.unit in guesses),
        disrupts=sum(result.chance for result in survived if result.disrupted),
        empties=sum(result.chance for result in results if 0 < steps == result.kills),
        flak=tuple(flak.sortie_odds(state, cases, guesses) for cases in zip(*calls, strict=True)),
    )
    return odds, _median(survived or results)


def _calls(state: State, air_points: int) -> list[list[Sortie]]:
    """The strike's sorties, for each face of the air call's die if it has one."""
    placed = sorties.aloft(state, state.strike.side)
    return [
        [s if s.helicopter else _called(state, s, air_points, roll) for s in placed]
        for roll in (HIT_MODIFIER if air_points else [1])
    ]


def _called(state: State, hoped: Sortie, air_points: int, roll: int) -> Sortie:
    """The sortie that a roll brings, attacking as nearly as it can like the one hoped for."""
    type_, steps = aircraft.arrival(state, hoped.side, air_points, roll)
    way = hoped.profile
    profile = max(type_.profiles, key=lambda p: (p.altitude is way.altitude, p.mode is way.mode))
    return replace(hoped, airframe=type_.id, steps=steps, profile=profile)


def _totals(state: State, calls: list[list[Sortie]]) -> dict[int, float]:
    guns = batteries.shots(state, state.strike.guns)
    totals: dict[int, float] = defaultdict(float)
    for call in calls:
        for left, chance in flak.after_flak(state, call):
            shots = guns + [sorties.shot(state, sortie, state.strike.hex) for sortie in left]
            totals[fire.total_strength(shots)] += chance / len(calls)
    return totals


def _result(
    state: State, targets: tuple[Target, ...], hits: int, chance: float, *, acquired: bool
) -> Result:
    strike = state.tracks.strike = replace(state.strike, acquired=acquired)
    choice = Decision(Topic.DISRUPT, strike.side.enemy, strike.hex, hits=hits, targets=targets)
    disrupted = default_orders(state, choice) == [AtHex(Topic.DISRUPT)]
    left = max(0, hits - disruption.absorbed(state, targets) * disrupted)
    losses = (best_losses if acquired else lightest_losses)(state, targets, left)
    return Result(chance, hits, losses, disrupted)


def _median(results: list[Result]) -> Result:
    to_go = sum(result.chance for result in results) / 2
    for result in sorted(results, key=lambda result: (result.kills, result.disrupted)):
        if (to_go := round(to_go - result.chance, 9)) <= 0:
            break
    return result
