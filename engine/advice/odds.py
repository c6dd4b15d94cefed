"""The chances of an attack, by running every face of every die through the rules of fire."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from engine.advice.fight import choose_guns
from engine.briefing import Odds, Outcome
from engine.decisions import Aim, FireKind, Target
from engine.events import Shot
from engine.hexes import Hex
from engine.interpreting import aim_and_retreat
from engine.interpreting.losses import best_losses, most_kills
from engine.judgement.position import Judgement
from engine.markers import Sortie
from engine.rules import artillery, attacks, bridges, cities, fire
from engine.rules.fire import HIT_MODIFIER, Losses
from engine.rules.retreat import absorbed_by_retreat
from engine.state import State

Skies = Sequence[tuple[Sequence[Sortie], float]]
"""Each set of sorties that flak may leave in the air, and its chance. Empty with no flak."""
_Ending = tuple[int, int, bool]
"""The attacker's losses, the defender's, and whether the objective falls."""


def declare_defence(state: State) -> None:
    """Have the defender aim his guns and units as the default policies would."""
    mission = state.current
    mission.guns += choose_guns(Judgement(state, mission.side.enemy), state).aims
    mission.defence += aim_and_retreat.aim_defence(state, attacks.defensive_firers(state))


def assume_support(state: State, objective: Hex) -> None:
    """Add the fire of every enemy gun that looks able to support the attack."""
    mission = state.current
    guns = artillery.available_guns(state, mission.side, [objective])
    for gun in guns:
        if hq := aim_and_retreat.best_hq(state, gun, [objective], guns):
            mission.support.append(Aim(gun.id, objective, hq=hq))
            watchers = artillery.observers(state, state.units[hq], objective)
            mission.observers += [(hq, unit.id) for unit in watchers]


def _results(
    state: State, targets: tuple[Target, ...], shots: Sequence[Shot]
) -> list[tuple[Losses, float]]:
    """The different losses that one fire can cause, each with its chance."""
    total = fire.total_strength(shots)
    faces: dict[tuple[tuple[str, int], ...], int] = defaultdict(int)
    for roll in HIT_MODIFIER:
        faces[tuple(best_losses(state, targets, fire.hits_for(total, roll)).items())] += 1
    return [(dict(losses), number / 10) for losses, number in faces.items()]


def _after_defensive_fire(state: State) -> Iterator[tuple[State, int, float]]:
    """Each position that the defensive fire can leave, the steps lost, and its chance."""
    exposed = aim_and_retreat.exposed_targets(state)
    fires = [
        _results(state, exposed[hex_], shots)
        for hex_, shots in attacks.defensive_shots(state).items()
    ]
    for results in product(*fires):
        after = state.copy()
        for losses, _ in results:
            fire.eliminate(after, losses)
        lost = sum(sum(losses.values()) for losses, _ in results)
        yield after, lost, prod(chance for _, chance in results)


def defenders(state: State) -> tuple[Target, ...]:
    mission = state.current
    units = state.stack(mission.objective, mission.side.enemy) if mission.objective else []
    return fire.targets_of(state, units, FireKind.OFFENSIVE)


def _with_sorties(state: State, flying: Sequence[Sortie]) -> State:
    """A copy of the state with only these sorties aloft, none aiming more steps than it has."""
    after = state.copy()
    mission, left = after.current, {sortie.unit: sortie.size for sortie in flying}
    after.markers.sorties, aims, mission.defence = list(flying), mission.defence, []
    for aim in aims:
        if aim.unit not in left or aim.steps is None:
            mission.defence.append(aim)
        elif steps := min(aim.steps, left[aim.unit]):
            left[aim.unit] -= steps
            mission.defence.append(replace(aim, steps=steps))
    return after


def _results_of_fire(state: State, *, retreating: bool) -> Iterator[tuple[_Ending, float]]:
    mission, targets = state.current, defenders(state)
    steps = sum(target.steps for target in targets)
    city = mission.objective in cities.closed_to(state, mission.side)
    absorbed = absorbed_by_retreat(targets) if retreating else 0
    for after, lost, chance in _after_defensive_fire(state):
        total = fire.total_strength(attacks.offensive_shots(after))
        for roll in HIT_MODIFIER:
            hits = fire.hits_for(total, roll)
            kills = most_kills(targets, hits - absorbed)
            if mission.bridge:
                cleared = hits >= bridges.hits_to_destroy(state, mission.bridge)
            elif hits:
                cleared = mission.objective is not None and (retreating or kills == steps)
            else:
                cleared = mission.objective is not None and not (steps or city)
            yield (lost, kills, cleared), chance / 10


def outcomes(state: State, skies: Skies = (), *, retreating: bool = False) -> tuple[Outcome, ...]:
    """How the attack can end, once both sides' fire and firers are declared."""
    cases = [(_with_sorties(state, flying), chance) for flying, chance in skies] or [(state, 1)]
    chances: dict[_Ending, float] = defaultdict(float)
    for case, weight in cases:
        for ending, chance in _results_of_fire(case, retreating=retreating):
            chances[ending] += weight * chance
    found = [Outcome(round(chance, 9), *ending) for ending, chance in chances.items()]
    return tuple(sorted(found, key=lambda o: (-o.chance, o.own_losses, -o.enemy_losses)))


def attack_odds(
    state: State,
    firers: Sequence[str],
    guesses: Mapping[str, int],
    *,
    fired_on: bool,
    skies: Skies = (),
) -> Odds:
    """The odds of an attack with its moves and support in; `fired_on` if defensive fire is over."""
    trial = state.copy()
    mission = trial.current
    mission.firers = list(firers)
    mission.guns, mission.defence = [], []
    if not fired_on:
        declare_defence(trial)
    return _odds(trial, guesses, outcomes(trial, skies))


def defence_odds(
    state: State,
    guesses: Mapping[str, int],
    *,
    guns_called: bool,
    retreating: bool = False,
    skies: Skies = (),
) -> Odds:
    """The odds for the defender, once he has aimed his fire. This changes the state.

    Every attacker is taken to fire and, until they are called, every gun that looks able to.
    """
    mission = state.current
    mission.firers = [unit.id for unit in attacks.offensive_firers(state)]
    if not guns_called and mission.objective:
        assume_support(state, mission.objective)
    theirs = outcomes(state, skies, retreating=retreating)
    turned = tuple(Outcome(o.chance, o.enemy_losses, o.own_losses, o.cleared) for o in theirs)
    return replace(_odds(state, guesses, turned), defending=True, retreating=retreating)


def _odds(state: State, guesses: Mapping[str, int], results: tuple[Outcome, ...]) -> Odds:
    mission, targets, shots = state.current, defenders(state), attacks.offensive_shots(state)
    defensive = [shot for fire_ in attacks.defensive_shots(state).values() for shot in fire_]
    involved = {shot.unit for shot in shots + defensive} | {target.unit for target in targets}
    return Odds(
        mission.activity,
        mission.objective,
        mission.bridge,
        shots=tuple(shots),
        targets=targets,
        defensive=tuple(defensive),
        guessed=tuple((id_, guesses[id_]) for id_ in sorted(involved & guesses.keys())),
        outcomes=results,
    )
