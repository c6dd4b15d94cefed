"""Weighs up fires: where to aim, and where to fall back to."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from engine.decisions import Aim, Decision, FireKind, Target
from engine.events import Shot
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance
from engine.interpreting.losses import best_losses, mean_kills, survivors
from engine.judgement.position import Judgement
from engine.rules import artillery, attacks, fire, retreat, sorties
from engine.rules.advanced import mines
from engine.rules.bridges import unbridged_river
from engine.rules.fire import Losses
from engine.rules.headquarters import nearest_superior
from engine.rules.procedure import allowed
from engine.state import State, Unit, total_steps

_FAR = 99
_HEXES_IN_TOUCH = 12
_WITH_NO_ADVANCE = 0.3
"""The share of a hex's worth that is lost if it is left empty, but no attacker can get in."""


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

    found: dict[Unit, list[Unit]] = {}

    def coordinators(one: Unit) -> list[Unit]:
        if one not in found:
            hqs = (hq for target in targets for hq in artillery.coordinators(state, one, target))
            found[one] = list(dict.fromkeys(hqs))
        return found[one]

    def served(hq: Unit, guns: Sequence[Unit]) -> int:
        return sum(max(1, one.kind.fire * one.steps) for one in guns if hq in coordinators(one))

    able = coordinators(gun)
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


class Ending(NamedTuple):
    """Where offensive fire leaves a stack, and what that is worth to its owner."""

    worth: float
    lost: float
    """The steps lost, with the mean for retreat fire and mines."""
    hex: Hex | None
    """Where the stack ends; None if nothing is left of it."""


class Stand:
    """A stack in the objective, and what it comes to if it takes some hits there or retreats."""

    def __init__(self, judgement: Judgement, state: State, hex_: Hex) -> None:
        self._judgement, self._state, self.hex = judgement, state, hex_
        self.stack = state.stack(hex_, judgement.side)
        self.targets = fire.targets_of(state, self.stack, FireKind.OFFENSIVE)
        self._endings: dict[tuple[Hex, tuple[tuple[str, int], ...]], Ending] = {}
        firers = state.surviving(state.current.firers)
        barred = firers and all(unbridged_river(state, unit.at, hex_) for unit in firers)
        self.given_up = judgement.hex_worth(hex_) * (_WITH_NO_ADVANCE if barred else 1)
        """What it costs to leave the hex empty."""

    @cached_property
    def _ways_out(self) -> list[Hex]:
        return retreat.retreat_hexes(self._state, self.hex) if self.stack else []

    def staying(self, hits: int) -> Ending:
        return self._ending(self.hex, self._losses(hits))

    def leaving(self, hits: int) -> Ending:
        """The best retreat. There must be one."""
        losses = self._losses(hits - retreat.absorbed_by_retreat(self.targets))
        endings = ((self._ending(hex_, losses), hex_) for hex_ in self._ways_out)
        ending, hex_ = max(endings, key=lambda e: (round(e[0].worth, 2), self._comfort(e[1])))
        return ending._replace(hex=hex_)

    def best(self, hits: int) -> Ending:
        """The better of the two, if the stack may retreat (11.64). It goes only to save steps."""
        staying = self.staying(hits)
        if not (hits and self._ways_out) or self._state.current.reacted_from:
            return staying
        leaving = self.leaving(hits)
        return leaving if leaving.lost < staying.lost and leaving.worth > staying.worth else staying

    def _losses(self, hits: int) -> Losses:
        return best_losses(self._state, self.targets, max(0, hits), values=self._judgement.values)

    def _comfort(self, hex_: Hex) -> tuple[int, int]:
        """What settles a tie between hexes: the best cover, then the nearest to an HQ."""
        moved = [Unit(unit.counter, hex_, unit.steps) for unit in self.stack]
        there = fire.targets_of(self._state, moved, FireKind.OFFENSIVE)
        cover = sum(target.defense * target.steps for target in there)
        return cover, -(nearest_superior(self._state, self.stack, hex_) or 0)

    def _ending(self, hex_: Hex, losses: Losses) -> Ending:
        if (key := (hex_, tuple(losses.items()))) not in self._endings:
            judgement, left = self._judgement, survivors(self.stack, losses)
            lost: float = sum(losses.values())
            worth = judgement.post_worth(left, hex_) - judgement.values.cost(losses)
            if hex_ != self.hex or not left:
                worth -= self.given_up
            if hex_ != self.hex and left:
                more = min(_retreat_fire(self._state, left, hex_), total_steps(left))
                worth -= more * fmean(map(judgement.values.worth, left))
                worth -= judgement.turn_worth(left)  # 11.67
                lost += more
            self._endings[key] = Ending(worth, lost, hex_ if left else None)
        return self._endings[key]


def _retreat_fire(state: State, stack: list[Unit], hex_: Hex) -> float:
    moved = [Unit(unit.counter, hex_, unit.steps) for unit in stack]
    enemy = stack[0].side.enemy
    shots = [fire.direct_shot(state, unit, hex_) for unit in fire.zone_firers(state, enemy, hex_)]
    shots += [sorties.shot(state, s, hex_) for s in sorties.controlling(state, enemy, hex_)]
    to_mines = total_steps(moved) * mines.fatal_roll(moved) / 10 * (hex_ in state.markers.mines)
    return to_mines + mean_kills(fire.targets_of(state, moved, FireKind.RETREAT), shots)


def best_retreat(state: State, decision: Decision) -> tuple[Hex, float]:
    """Where to retreat, and the steps that it saves once retreat fire and mines are allowed for."""
    assert decision.hex is not None
    stand = Stand(Judgement(state, decision.side), state, decision.hex)
    leaving = stand.leaving(decision.hits)
    assert leaving.hex is not None
    return leaving.hex, round(stand.staying(decision.hits).lost - leaving.lost, 9)


def enemy_distance(state: State, side: Side, hex_: Hex) -> int | None:
    """How far a hex is from the nearest counter of a side's enemy."""
    return min((distance(hex_, u.at) for u in state.on_map(side.enemy)), default=None)


def distance_to_enemy(state: State, side: Side, formation: str) -> int:
    """The distance in hexes between a brigade or division and the enemy."""
    units = [u for u in state.on_map(side) if formation in (u.formation.id, u.formation.division)]
    return min((enemy_distance(state, side, u.at) or _FAR for u in units), default=_FAR)


def in_touch(state: State, side: Side, formation: str) -> bool:
    """Whether a formation is so near the enemy that his next move may change its best one."""
    return distance_to_enemy(state, side, formation) <= _HEXES_IN_TOUCH
