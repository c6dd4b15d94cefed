"""Weighs up sorties and strikes: where to attack from, and what it would do."""

from collections import Counter as Multiset
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from engine.briefing import StrikeOdds
from engine.decisions import AIR_UNIT, Bombardment, Launch
from engine.events import Shot
from engine.forces import Airframe, Altitude, FlightMode, Profile, Side
from engine.hexes import Hex, adjacent, distance, within
from engine.interpreting import losses
from engine.markers import Sortie
from engine.orders import Send
from engine.public_state import Phase
from engine.rules import fire, helicopter_display, sorties
from engine.rules.advanced import acquisition, aircraft, anti_aircraft, batteries, strikes
from engine.rules.fire import HIT_MODIFIER
from engine.state import State

USUAL_ALTITUDE = {Side.NATO: Altitude.LOW, Side.PACT: Altitude.HIGH}


def danger(state: State, side: Side, hex_: Hex, altitude: Altitude = Altitude.LOW) -> int | None:
    """The anti-aircraft strength that a side's unit would meet there; None for no fire at all."""
    if state.tracks.phase is Phase.SETUP and state.tracks.strike:
        return None
    if altitude is Altitude.HIGH:
        return state.game_turn.sam.get(side.enemy, 0)
    if not anti_aircraft.gunners(state, side.enemy, hex_):
        return None
    return int(anti_aircraft.flak_left(state, side.enemy, hex_))


def mean_aborts(state: State, strength: int | None, steps: int) -> float:
    if strength is None:
        return 0
    rolls = (roll + strength - state.night for roll in HIT_MODIFIER)
    return fmean(min(steps, anti_aircraft.result(roll)[0]) for roll in rolls)


def best_launch(
    state: State, type_: Airframe, unit: str, steps: int, targets: Sequence[Hex], order: Send
) -> Launch:
    """Fill in what an order leaves open, for the most fire after flak and then the least risk.

    If nothing fits the order, the result is for the rules to refuse.
    """
    ranked = []
    for profile in type_.profiles:
        if order.mode not in (None, profile.mode) or order.altitude not in (None, profile.altitude):
            continue
        stations = frozenset().union(*(within(target, profile.range) for target in targets))
        for hex_ in stations & state.scenario.area:
            if order.hex in (None, hex_):
                strength = danger(state, type_.side, hex_, profile.altitude)
                worth = profile.fire * (steps - mean_aborts(state, strength, steps))
                risk = -1 if strength is None else strength
                merit = (-worth, risk, -profile.defense, distance(hex_, targets[0]), hex_)
                ranked.append((merit, Launch(unit, hex_, profile.mode, profile.altitude)))
    if ranked:
        return min(ranked, key=lambda pair: pair[0])[1]
    mode = order.mode or FlightMode.STANDOFF
    usual = Altitude.LOW if type_.counters else Altitude.HIGH
    return Launch(unit, order.hex or targets[0], mode, order.altitude or usual)


def shot_at(state: State, type_: Airframe, profile: Profile, steps: int, target: Hex) -> Shot:
    """An aircraft's shot as if from the target's own hex, with no step aborted."""
    unit = type_.counters[0] if type_.counters else AIR_UNIT
    return sorties.shot(state, Sortie(unit, type_.side, type_.id, target, steps, profile), target)


def _hardest(type_: Airframe, altitude: Altitude) -> Profile:
    return max(type_.profiles, key=lambda profile: (profile.altitude is altitude, profile.fire))


def acquisition_chance(state: State, hex_: Hex) -> float:
    if state.tracks.phase is Phase.SETUP:
        return 1
    if not (spotters := acquisition.spotters(state, hex_)):
        return 0
    if adjacent(spotters[0].at, hex_):
        return 1
    factors = acquisition.factors(state, spotters[0], hex_)
    needed = acquisition.NEEDED[state.board.terrain[hex_]] - sum(amount for _, amount in factors)
    return fmean(roll >= needed for roll in HIT_MODIFIER)


def _totals(state: State, side: Side, strike: Bombardment) -> list[int]:
    """The strike's strength, for each face of the air call's die if it has one."""
    shots = batteries.shots(state, strike.guns)
    if strike.helicopter:
        type_ = state.scenario.forces.helicopter_counters[strike.helicopter]
        steps = helicopter_display.steps_on(state, strike.helicopter)
        shots.append(shot_at(state, type_, _hardest(type_, Altitude.LOW), steps, strike.hex))
    if not strike.air_points:
        return [fire.total_strength(shots)]
    calls = (aircraft.arrival(state, side, strike.air_points, roll) for roll in HIT_MODIFIER)
    return [
        fire.total_strength(
            [
                *shots,
                shot_at(state, type_, _hardest(type_, USUAL_ALTITUDE[side]), steps, strike.hex),
            ]
        )
        for type_, steps in calls
    ]


def hit_chances(totals: Mapping[int, float], acquisition: float) -> dict[tuple[bool, int], float]:
    """The chance of each outcome (hex acquired or not, hits), from the chance of each strength."""
    chances: dict[tuple[bool, int], float] = defaultdict(float)
    for acquired, weight in ((True, acquisition), (False, 1 - acquisition)):
        for total, chance in totals.items() if weight else ():
            for roll in HIT_MODIFIER:
                hits = fire.hits_for(total, roll, acquired=acquired)
                chances[acquired, hits] += weight * chance / len(HIT_MODIFIER)
    return chances


def strike_odds(
    state: State, side: Side, strike: Bombardment, guesses: Mapping[str, int]
) -> StrikeOdds:
    """A quick measure of a legal strike, with no flak and no disruption.

    Aircraft bomb at the usual altitude, and a helicopter uses gunnery.
    """
    totals, chance = _totals(state, side, strike), acquisition_chance(state, strike.hex)
    targets = strikes.targets_in(state, strike.hex)
    shares = {total: faces / len(totals) for total, faces in Multiset(totals).items()}
    results = [(hits, p) for (_, hits), p in hit_chances(shares, chance).items()]
    hits = round(sum(each * p for each, p in results), 9)
    kills = round(sum(losses.most_kills(targets, each) * p for each, p in results), 9)
    guessed = tuple((t.unit, guesses[t.unit]) for t in targets if t.unit in guesses)
    return StrikeOdds(strike.hex, chance, fmean(totals), hits, kills, guessed)
