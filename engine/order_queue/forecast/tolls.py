"""The steps that chance takes out of a fight before it begins, which a rehearsal leaves in.

They go to gas, mines, flak, a failed acquisition (30.17), or an earlier attack on the same hex.
"""

from collections import Counter as Multiset
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import comb

from engine import events as ev
from engine.briefing import Odds
from engine.forces import Altitude
from engine.hexes import adjacent, within
from engine.interpreting import air
from engine.interpreting.losses import best_losses
from engine.order_queue.forecast import flak
from engine.rules import attacks
from engine.rules.advanced import gas, mines
from engine.rules.fire import HIT_MODIFIER
from engine.rules.intelligence import take_off
from engine.rules.marker_effects import in_gas
from engine.state import State, Unit
from engine.work import spend

Steps = tuple[tuple[str, int], ...]
"""Units in order of id, each with the steps that it is short."""
Toll = dict[Steps, float]
"""Each result of one hazard, with its chance."""

NO_TOLL: Toll = {(): 1}
_MOST_CASES = 6
"""How many positions one attack is weighed in. Rarer results count as the nearest of those."""
_MOST_RESULTS = 40


def _steps(losses: Iterable[tuple[str, int]]) -> Steps:
    total: Multiset[str] = Multiset()
    for id_, steps in losses:
        total[id_] += steps
    return tuple(sorted((+total).items()))


def _toll(results: Iterable[tuple[Iterable[tuple[str, int]], float]]) -> Toll:
    toll: Toll = defaultdict(float)
    for losses, chance in results:
        spend(2)
        if chance > 0:
            toll[_steps(losses)] += chance
    return dict(toll)


def together(tolls: Iterable[Toll]) -> Toll:
    """The toll of several hazards, each with its own dice."""
    total = NO_TOLL
    for toll in tolls:
        total = _toll((a + b, p * q) for a, p in total.items() for b, q in toll.items())
        total = _fewer(total, _MOST_RESULTS)
    return total


def _size(steps: Steps) -> int:
    return sum(count for _, count in steps)


def _fewer(toll: Toll, most: int) -> Toll:
    """A toll's likeliest results, each of which also stands for the rarer ones most like it."""
    kept = sorted(toll, key=lambda steps: -toll[steps])[:most]

    def nearest(steps: Steps) -> Steps:
        mine = Multiset(dict(steps))
        gaps = ((mine - Multiset(dict(k)), Multiset(dict(k)) - mine) for k in kept)
        return min(zip((a.total() + b.total() for a, b in gaps), kept, strict=True))[1]

    return _toll((steps if steps in kept else nearest(steps), p) for steps, p in toll.items())


def _perhaps(chance: float, toll: Toll) -> Toll:
    return _toll([((), 1 - chance), *((steps, chance * p) for steps, p in toll.items())])


def _each_step(unit: Unit, fatal: int) -> Toll:
    """The toll of a roll for each of a unit's steps, which dies on `fatal` or less."""
    p, n = fatal / len(HIT_MODIFIER), unit.steps
    return _toll(([(unit.id, k)], comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1))


def of_gas(state: State, release: ev.GasReleased) -> Iterator[Toll]:
    """The toll in each hex that a gas strike has just covered, unless gas as bad was there."""
    persistent, others = release.persistent, state.copy()
    others.markers.gas.pop()
    for hex_ in sorted(state.hexes_held(release.side.enemy) & within(release.hex, 1)):
        units = [unit for unit in state.stack(hex_) if not unit.marks.contaminated]
        if not in_gas(others, hex_, persistent=persistent):
            each = (
                _perhaps(
                    gas.chance_of_loss(unit, persistent=persistent), _each_step(unit, gas.FATAL)
                )
                for unit in units
            )
            yield _perhaps(air.acquisition_chance(state, hex_), together(each))


def of_mines(stack: list[Unit], chance: float = 1) -> Toll:
    """The toll of a mine attack that has this chance of being made (29.24)."""
    return _perhaps(chance, together(_each_step(unit, mines.fatal_roll(stack)) for unit in stack))


def of_flight(state: State, flight: ev.Flew) -> Iterator[Toll]:
    """The steps that flak turns back at each end, if all of it fires at the largest unit."""
    unit = max(state.surviving(flight.units), key=lambda unit: unit.steps)
    for hex_ in filter(None, (flight.start, flight.hex)):
        hits = flak.hit_chances(state, air.danger(state, unit.side, hex_, Altitude.LOW), 0)
        yield _toll(([(unit.id, hit.aborted)], chance) for hit, chance in hits.items())


def chance_of(attempt: ev.Spotted) -> float:
    """The chance that an attempt to acquire a hex had."""
    needed = attempt.needed - sum(amount for _, amount in attempt.factors)
    faces = [roll >= needed if attempt.roll else attempt.acquired for roll in HIT_MODIFIER]
    return sum(faces) / len(faces)


def of_landing(state: State, attempt: ev.Spotted) -> Toll:
    """The fliers next to an objective, who all go back if it is not acquired (30.17)."""
    fliers = state.surviving(tuple(state.current.flown))
    landed = _steps((u.id, u.steps) for u in fliers if u.hex and adjacent(u.hex, attempt.hex))
    return _perhaps(1 - chance_of(attempt), {landed: 1})


def of_attack(state: State, odds: Odds) -> Toll:
    """The defenders' losses in an attack that leaves them in the hex."""
    most = sum(target.steps * target.defense for target in odds.targets)
    by_kills: dict[int, Steps] = {}
    for hits in range(most + 1):
        losses = _steps(best_losses(state, odds.targets, hits).items())
        by_kills.setdefault(_size(losses), losses)
    held = [each for each in odds.outcomes if not each.cleared]
    total, largest = sum(each.chance for each in held), max(by_kills)
    toll = _toll((by_kills[min(o.enemy_losses, largest)], o.chance / total) for o in held)
    return toll or NO_TOLL


def on(units: Collection[str], tolls: Iterable[Toll]) -> Toll:
    """What some tolls together take from these units."""
    return together(
        _toll(([each for each in steps if each[0] in units], p) for steps, p in toll.items())
        for toll in tolls
    )


def cases(state: State, toll: Toll) -> list[tuple[Steps, float]]:
    """The results to weigh an attack after. It is made only if the objective is still held."""
    mission = state.current
    holders = state.stack(mission.objective, mission.side.enemy) if mission.objective else []
    held = {s: p for s, p in toll.items() if any(u.steps > dict(s).get(u.id, 0) for u in holders)}
    possible = _fewer(held or toll, _MOST_CASES)
    return [(steps, chance / sum(possible.values())) for steps, chance in possible.items()]


def median(results: Sequence[tuple[Steps, float]], units: Collection[str]) -> Steps:
    """The middle result, by what it takes from these units alone."""
    theirs = _toll(([each for each in steps if each[0] in units], p) for steps, p in results)
    to_go = 0.5
    for steps in sorted(theirs, key=_size):
        if (to_go := round(to_go - theirs[steps], 9)) <= 0:
            break
    return steps


def after(state: State, steps: Steps) -> State:
    """A copy of an attack's position without these steps. Guns need an attacker to observe."""
    state = state.copy()
    for id_, count in steps:
        unit = state.units[id_]
        unit.steps = max(0, unit.steps - count)
        if not unit.steps:
            take_off(state, unit)
    if steps and not attacks.at_the_objective(state):
        state.current.support = []
    return state
