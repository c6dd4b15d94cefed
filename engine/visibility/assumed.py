"""Builds a state back from one side's view, guessing at what the side cannot see."""

from collections import defaultdict
from dataclasses import replace
from itertools import cycle, islice
from operator import attrgetter

from engine.forces import MAX_STEPS
from engine.markers import Flight
from engine.public_state import Phase
from engine.state import State, Unit, duplicate
from engine.view import SeenUnit, Sighting, View


def assume(seen: View) -> State:
    """A state that agrees with a view, for trying the real rules on.

    Every enemy counter has the steps given by `guessed_steps`. The enemy has no plan and nothing
    waiting to enter. Mines and interdiction that are not known do no harm.
    """
    guesses, turn = guessed_steps(seen), seen.tracks.turn
    enemy = [unit for unit in seen.units if unit.side is not seen.side]
    flights = {flight.unit: _guessed_flight(seen, flight) for flight in seen.flights}
    markers = duplicate(seen.markers)
    markers.sorties = [
        replace(each, steps=flights[each.unit].steps) if each.steps is None else each
        for each in markers.sorties
    ]
    return State(
        seen.scenario,
        duplicate(seen.tracks),
        markers,
        seen.mission and duplicate(seen.mission),
        units={
            unit.id: Unit(
                unit.counter,
                unit.hex,
                guesses[unit.id] if unit.steps is None else unit.steps,
                unit.used,
                unit.fired,
                unit.fired_from,
                unit.contingent,
                unit.marks,
            )
            for unit in seen.units
        },
        waiting=list(seen.waiting),
        plan=dict(seen.plan),
        real_crossings={(seen.side, hexside) for hexside in seen.real_crossings}
        | {crossing for crossing in seen.tracks.crossings if crossing[0] is not seen.side},
        seen={unit.id: unit.last_seen for unit in enemy if unit.last_seen}
        | {unit.id: Sighting(unit.steps, turn) for unit in enemy if unit.steps is not None},
        earmarks={} if seen.earmarks is None else {seen.side: seen.earmarks},
        flights=flights,
        lifted={seen.side: seen.lifted},
        secrets={seen.side: seen.secret} if seen.secret else {},
    )


def _guessed_flight(seen: View, flight: Flight) -> Flight:
    """A helicopter counter with its steps. The enemy's are taken to be shared evenly."""
    if flight.steps is not None:
        return flight
    type_ = seen.scenario.forces.helicopter_counters[flight.unit]
    sent = sum(t.helicopters.get(type_.id, 0) for t in seen.scenario.turns[: seen.tracks.turn])
    left = sent - seen.tracks.helicopters_lost.get(type_.id, 0)
    counters = sum(other.unit in type_.counters for other in seen.flights)
    return replace(flight, steps=max(1, left // counters))


def guessed_steps(seen: View) -> dict[str, int]:
    """The steps of each enemy out of sight: deduced, as last seen, or a share of what is left."""
    tracks = seen.tracks
    left: defaultdict[str, int] = defaultdict(int)
    for contingent in seen.scenario.contingents:
        later_stage = tracks.phase is Phase.SETUP and (contingent.stage or 0) > tracks.stage
        if tracks.due(contingent) <= tracks.turn and not later_stage:
            for pool, steps in contingent.steps.items():
                left[pool] += steps
            for pool in islice(cycle(contingent.steps), contingent.fewer):
                left[pool] -= 1
    for pool, steps in (*tracks.losses.items(), *tracks.exited.items()):
        left[pool] -= steps
    guesses: dict[str, int] = {}
    never_seen: dict[str, list[SeenUnit]] = {}
    for unit in sorted(seen.units, key=attrgetter("counter.id")):
        if unit.steps is not None:
            left[unit.counter.pool] -= unit.steps
        elif unit.last_seen or unit.known_steps is not None:
            guesses[unit.id] = _possible(unit, unit.last_seen.steps if unit.last_seen else 0)
            left[unit.counter.pool] -= guesses[unit.id]
        else:
            never_seen.setdefault(unit.counter.pool, []).append(unit)
    for pool, counters in never_seen.items():
        share, extra = divmod(max(left[pool], len(counters)), len(counters))
        for index, unit in enumerate(counters):
            guesses[unit.id] = _possible(unit, min(MAX_STEPS, share + (index < extra)))
    return guesses


def uncertain_steps(seen: View) -> dict[str, int]:
    """Those of the `guessed_steps` that may be wrong."""
    sure = {unit.id for unit in seen.units if unit.known_steps is not None}
    return {id_: steps for id_, steps in guessed_steps(seen).items() if id_ not in sure}


def _possible(unit: SeenUnit, guess: int) -> int:
    """The steps nearest to a guess that agree with what has been deduced."""
    return max(unit.deduced.least, min(guess, unit.deduced.most)) if unit.deduced else guess
