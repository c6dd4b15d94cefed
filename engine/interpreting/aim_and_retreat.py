"""Weighs up fires: where to aim, and where to fall back to."""

from collections.abc import Collection, Sequence

from engine.decisions import Aim, Decision, FireKind, Target
from engine.events import Shot
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance
from engine.interpreting.losses import best_losses, mean_kills, most_kills
from engine.rules import artillery, attacks, fire, retreat, sorties
from engine.rules.advanced import mines
from engine.rules.fire import Losses
from engine.rules.headquarters import nearest_superior
from engine.rules.procedure import allowed
from engine.state import State, Unit, total_steps


def exposed_targets(state: State) -> dict[Hex, tuple[Target, ...]]:
    """What defensive fire could hit in each hex."""
    units = attacks.exposed(state)
    return {
        hex_: fire.targets_of(state, [u for u in units if u.hex == hex_], FireKind.DEFENSIVE)
        for hex_ in attacks.exposed_hexes(state)
    }


class _Firing:
    """The defender's fire as declared so far, and what one more shot would add to it."""

    def __init__(self, state: State) -> None:
        self.targets = exposed_targets(state)
        self.shots = attacks.defensive_shots(state)
        self._objective = state.current.objective

    def gain(self, hex_: Hex, shot: Shot) -> float:
        targets, shots = self.targets[hex_], self.shots.get(hex_, [])
        return mean_kills(targets, [*shots, shot]) - mean_kills(targets, shots)

    def best(self, options: dict[Hex, Shot]) -> Hex:
        """The best shot: most kills, then beside the objective, then the lowest hex."""
        return max(
            sorted(options),
            key=lambda hex_: (
                round(self.gain(hex_, options[hex_]), 3),
                self._objective is not None and adjacent(hex_, self._objective),
            ),
        )

    def add(self, hex_: Hex, shot: Shot) -> None:
        self.shots.setdefault(hex_, []).append(shot)

    def aim_directly(self, state: State, units: Sequence[Unit]) -> list[Aim]:
        aims = []
        for unit in sorted(units, key=lambda unit: (-unit.kind.fire * unit.steps, unit.id)):
            steps = fire.unaimed_steps(state, unit)
            options = {
                hex_: fire.direct_shot(state, unit, hex_, steps)
                for hex_ in self.targets
                if steps and adjacent(unit.at, hex_)
            }
            if options:
                hex_ = self.best(options)
                self.add(hex_, options[hex_])
                aims.append(Aim(unit.id, hex_))
        return aims


def aim_defence(state: State, units: Sequence[Unit]) -> list[Aim]:
    """Aim whole units, strongest first, each where it adds the most kills."""
    return _Firing(state).aim_directly(state, units)


def best_addition(state: State, shots: dict[Hex, Shot]) -> tuple[Hex, float]:
    """Where one more shot adds most to the defenders' direct fire, and the kills that it adds."""
    firing = _Firing(state)
    firing.aim_directly(state, attacks.defensive_firers(state))
    hex_ = firing.best(shots)
    return hex_, firing.gain(hex_, shots[hex_])


def best_hq(state: State, gun: Unit, targets: Sequence[Hex], wanted: Sequence[Unit]) -> str | None:
    """The HQ for a gun that serves most of the guns wanted, then most of the side's strength."""

    def served(hq: Unit, guns: Sequence[Unit]) -> int:
        return sum(
            max(1, other.kind.fire * other.steps)
            for other in guns
            if any(hq in artillery.coordinators(state, other, target) for target in targets)
        )

    able = list(dict.fromkeys(hq for t in targets for hq in artillery.coordinators(state, gun, t)))
    if len(able) < 2:
        return able[0].id if able else None
    guns = [unit for unit in state.on_map(gun.side) if unit.kind.artillery]
    return max(able, key=lambda hq: (served(hq, wanted), served(hq, guns))).id


def aim_gun(
    state: State, gun: Unit, hq: str | None, steps: int | None = None
) -> tuple[Aim, float] | None:
    """A defensive gun's best target once the others fire directly, and the kills that it adds."""
    firing = _Firing(state)
    firing.aim_directly(state, [u for u in attacks.defensive_firers(state) if u is not gun])
    aims = {hex_: Aim(gun.id, hex_, steps, hq) for hex_ in firing.targets}
    options = {
        hex_: artillery.indirect_shot(state, aim)
        for hex_, aim in aims.items()
        if allowed(artillery.check_aim, state, gun.side, aim)
    }
    if not options:
        return None
    hex_ = firing.best(options)
    return aims[hex_], firing.gain(hex_, options[hex_])


WORTH_A_GUN = 0.5
"""The mean kills that a defensive gun must add to be fired."""


def aim_guns(state: State, spared: Collection[str] = ()) -> list[Aim]:
    """Aim defensive guns, shortest range first, while each is worth it. The Pact fires its best."""
    trial, side = state.copy(), state.current.side.enemy
    targets = attacks.exposed_hexes(trial)
    guns = [g for g in artillery.available_guns(trial, side, targets) if g.id not in spared]
    if side is Side.PACT:
        guns.sort(key=lambda gun: (-gun.kind.fire * gun.steps, gun.kind.range, gun.id))
    else:
        guns.sort(key=lambda gun: (gun.kind.range, gun.id))
    aims = []
    for gun in guns:
        aimed = aim_gun(trial, gun, best_hq(trial, gun, targets, guns))
        if aimed and round(aimed[1], 3) >= WORTH_A_GUN:
            trial.current.guns.append(aimed[0])
            aims.append(aimed[0])
    return aims


def _retreat_fire(state: State, stack: list[Unit], hex_: Hex, losses: Losses) -> float:
    moved = [Unit(u.counter, hex_, u.steps - losses.get(u.id, 0)) for u in stack]
    enemy = stack[0].side.enemy
    shots = [fire.direct_shot(state, unit, hex_) for unit in fire.zone_firers(state, enemy, hex_)]
    shots += [sorties.shot(state, s, hex_) for s in sorties.controlling(state, enemy, hex_)]
    to_mines = total_steps(moved) * mines.fatal_roll(moved) / 10 * (hex_ in state.markers.mines)
    return to_mines + mean_kills(fire.targets_of(state, moved, FireKind.RETREAT), shots)


def best_retreat(state: State, decision: Decision) -> tuple[Hex, float]:
    """Where to retreat, and the steps that it saves once retreat fire and mines are allowed for.

    Among the legal hexes: least retreat fire, then best defense, then nearest a superior HQ.
    """
    assert decision.hex is not None
    stack, targets = state.stack(decision.hex), decision.targets
    losses = best_losses(
        state, targets, max(0, decision.hits - retreat.absorbed_by_retreat(targets))
    )

    def badness(hex_: Hex) -> tuple[float, int, int]:
        moved = [Unit(unit.counter, hex_, unit.steps) for unit in stack]
        there = fire.targets_of(state, moved, FireKind.OFFENSIVE)
        return (
            _retreat_fire(state, stack, hex_, losses),
            -sum(target.defense * target.steps for target in there),
            nearest_superior(state, stack, hex_) or 0,
        )

    hex_ = min(retreat.retreat_hexes(state, decision.hex), key=badness)
    saved = most_kills(targets, decision.hits) - sum(losses.values())
    return hex_, saved - badness(hex_)[0]


def enemy_distance(state: State, side: Side, hex_: Hex) -> int | None:
    """How far a hex is from the nearest counter of a side's enemy."""
    return min((distance(hex_, u.at) for u in state.on_map(side.enemy)), default=None)
