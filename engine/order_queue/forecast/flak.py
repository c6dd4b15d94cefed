"""Forecasts what the anti-aircraft fire that a side knows of would do to its units in the air."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from statistics import fmean

from engine.briefing import FlakOdds
from engine.decisions import Decision, Topic
from engine.events import Flew
from engine.forces import Altitude, Side
from engine.interpreting.air import danger
from engine.markers import Sortie
from engine.orders import Flak
from engine.policies.defaults import default_orders
from engine.rules import helicopter_display
from engine.rules.advanced import anti_aircraft
from engine.rules.advanced.anti_aircraft import AirTarget, Hit
from engine.rules.fire import HIT_MODIFIER
from engine.state import State


def hit_chances(state: State, strength: int | None, defense: int) -> dict[Hit, float]:
    """Each result of one fire, with its chance (24.4)."""
    if strength is None:
        return {Hit(0, killed=False): 1}
    chances: dict[Hit, float] = defaultdict(float)
    for roll, check in product(HIT_MODIFIER, repeat=2):
        aborted, checked = anti_aircraft.result(roll + strength - state.night)
        chances[Hit(aborted, checked and check > defense)] += 0.01
    return chances


def _odds(
    state: State,
    side: Side,
    cases: Sequence[AirTarget],
    altitude: Altitude,
    guesses: Mapping[str, int],
) -> FlakOdds:
    """The flak odds for one unit in one hex, which is equally likely to be any of the `cases`."""
    unit, hex_, sam = cases[0].unit, cases[0].hex, altitude is Altitude.HIGH
    strength = danger(state, side, hex_, altitude)
    results = [hit_chances(state, strength, case.defense) for case in cases]
    gunners = [] if sam or strength is None else anti_aircraft.gunners(state, side.enemy, hex_)
    return FlakOdds(
        unit,
        hex_,
        sam,
        strength,
        abort=fmean(sum(p for hit, p in each.items() if hit.aborted) for each in results),
        kill=fmean(sum(p for hit, p in each.items() if hit.killed) for each in results),
        guessed=any(gunner.id in guesses for gunner in gunners),
    )


def sortie_odds(state: State, cases: Sequence[Sortie], guesses: Mapping[str, int]) -> FlakOdds:
    """A sortie's odds under all the flak in reach. An air call has a case for each die face."""
    targets = [AirTarget(s.unit, s.hex, s.size, s.profile.defense) for s in cases]
    return _odds(state, cases[0].side, targets, cases[0].profile.altitude, guesses)


def flight_odds(state: State, flight: Flew, guesses: Mapping[str, int]) -> Iterator[FlakOdds]:
    """The odds for a stack's largest unit, at each end of its flight that flak reaches (30.14)."""
    unit = max(state.surviving(flight.units), key=lambda unit: unit.steps)
    for hex_ in filter(None, (flight.start, flight.hex)):
        target = AirTarget(unit.id, hex_, unit.steps, unit.kind.defense)
        odds = _odds(state, unit.side, [target], Altitude.LOW, guesses)
        if odds.strength is not None:
            yield odds


def after_flak(state: State, flying: Sequence[Sortie]) -> Iterator[tuple[list[Sortie], float]]:
    """What may be left to fire of sorties that are in the air together, and the chance of each."""
    strengths, fates = _strengths(state, flying), []
    for sortie in flying:
        left: dict[int, float] = defaultdict(float)
        for hit, chance in hit_chances(
            state, strengths.get(sortie.unit), sortie.profile.defense
        ).items():
            left[_going_on(state, sortie, hit)] += chance
        fates.append([(replace(sortie, steps=steps), chance) for steps, chance in left.items()])
    for fate in product(*fates):
        yield [sortie for sortie, _ in fate if sortie.size], prod(chance for _, chance in fate)


def _strengths(state: State, flying: Sequence[Sortie]) -> dict[str, int | None]:
    """The flak on each sortie, if the enemy shares it out as the default policy would."""
    met = {s.unit: danger(state, s.side, s.hex, s.profile.altitude) for s in flying}
    low = [s for s in flying if s.profile.altitude is Altitude.LOW and met[s.unit] is not None]
    if len(low) < 2:
        return met
    low.sort(key=lambda sortie: sortie.helicopter)  # as they are placed, which breaks a tie
    trial = state.copy()
    trial.markers.sorties, trial.tracks.volleys = list(flying), []
    units, hexes = tuple(s.unit for s in low), tuple(s.hex for s in low)
    orders = default_orders(trial, Decision(Topic.FLAK, low[0].side.enemy, hexes[0], units, hexes))
    shares = {order.target: order.strength for order in orders if isinstance(order, Flak)}
    return met | {unit: shares.get(unit) for unit in units}


def _going_on(state: State, sortie: Sortie, hit: Hit) -> int:
    """The steps that fly on after a hit. With no counter for aborted steps, none do (24.22)."""
    stranded = sortie.helicopter and not helicopter_display.takes_aborts(state, sortie.unit)
    return 0 if stranded and hit.aborted > hit.killed else max(0, sortie.size - hit.aborted)
