"""Choosing the easy player's attacks, and writing their lines."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.decisions import Activity, FireKind, Topic
from engine.events import Shot
from engine.forces import Side
from engine.hexes import Hex, distance, neighbours
from engine.interpreting.losses import mean_kills
from engine.judgement.objectives import Objective, frontline, objective_of
from engine.orders import Area, Attack, Group, Move, Route
from engine.rules import cities, fire
from engine.rules.terrain import POINT
from engine.rules.zones import beside
from engine.state import State, Unit
from pbem.bot.activations import reachable, with_support
from pbem.bot.easy.marches import exit_hex, own_objective
from pbem.bot.mail_draft import MailDraft

# What things are worth, in enemy steps eliminated.
_OWN_STEP = 0.6
_CITY_HEX = 3.0
_CLEARING_THE_WAY = 0.75
_POINT_OUT_OF_THE_WAY = 0.15
_INFILTRATION = 0.7


@dataclass(frozen=True)
class AttackOption:
    """An attack that could be made, with its worth in enemy steps."""

    objective: Hex
    stations: tuple[tuple[str, Hex], ...]
    """Each unit, and where it fires from."""
    worth: float


def attacks_for(
    state: State, team: Sequence[Unit], activity: Activity, skip: Collection[Hex] = ()
) -> list[AttackOption]:
    """The attacks that these units could gain by together, the best first."""
    team = [unit for unit in team if frontline(unit)]
    if not team:
        return []
    side = team[0].side
    objective = own_objective(state, side)
    if any(_has_better_to_do(state, unit, objective) for unit in team):
        return []
    ways = {unit.id: reachable(state, [unit], activity) for unit in team}
    fires = {id_: {hex_: way.fires for hex_, way in found.items()} for id_, found in ways.items()}
    targets = {unit.at for unit in state.on_map(side.enemy)}
    targets |= cities.closed_to(state, side) & objective.hexes if objective else set()
    found = [_weigh(state, team, hex_, fires, objective) for hex_ in sorted(targets - set(skip))]
    return sorted((f for f in found if f.stations and f.worth > 0), key=lambda f: -f.worth)


def _has_better_to_do(state: State, unit: Unit, objective: Objective | None) -> bool:
    """Whether a unit can leave the map for points, or holds a city hex that the enemy wants."""
    if objective and objective.exits:
        near = unit.hex is not None and objective.to_go[unit.hex] < objective.ground.allowance
        return near and exit_hex(objective, reachable(state, [unit], Activity.MARCH)) is not None
    theirs = objective_of(state, unit.side.enemy) if unit.hex in state.board.city_hexes else None
    return theirs is not None and unit.hex in theirs.hexes and unit.side is Side.NATO


def _weigh(
    state: State,
    team: Sequence[Unit],
    target: Hex,
    fires: dict[str, dict[Hex, int]],
    objective: Objective | None,
) -> AttackOption:
    side = team[0].side
    stations: dict[Hex, Unit] = {}
    shots: list[Shot] = []
    cost = 0.0
    for unit in team:
        costs = {
            hex_: _cost(state, unit, hex_, objective) + _INFILTRATION * fires[unit.id][hex_]
            for hex_ in neighbours(target)
            if hex_ in fires[unit.id] and hex_ not in stations
        }
        if costs:
            options = {hex_: _shot(state, unit, hex_, target) for hex_ in costs}
            hex_ = max(costs, key=lambda h: (options[h].strength or 0) / 6 - costs[h])
            stations[hex_] = unit
            shots.append(options[hex_])
            cost += costs[hex_]
    if not stations:
        return AttackOption(target, (), 0)
    shots += [
        Shot(gun.id, gun.at, gun.steps, gun.kind.fire * gun.steps, indirect=True)
        for gun in state.on_map(side)
        if gun.kind.artillery and not gun.fired and 1 < distance(gun.at, target) <= gun.kind.range
    ]
    gain = mean_kills(fire.targets_of(state, state.stack(target), FireKind.OFFENSIVE), shots)
    if objective:
        gain += _CITY_HEX if target in objective.hexes else _CLEARING_THE_WAY
    team_at = tuple((unit.id, hex_) for hex_, unit in stations.items())
    return AttackOption(target, team_at, gain - cost)


def _shot(state: State, unit: Unit, hex_: Hex, target: Hex) -> Shot:
    return fire.direct_shot(state, Unit(unit.counter, hex_, unit.steps), target, unit.steps)


def _cost(state: State, unit: Unit, hex_: Hex, objective: Objective | None) -> float:
    """The cost of firing from a hex: the defensive fire there, and the ground given up."""
    enemies = [enemy for enemy in beside(state, unit.side.enemy, hex_) if not enemy.kind.hq]
    shots = [fire.direct_shot(state, enemy, hex_, enemy.steps) for enemy in enemies]
    exposed = fire.targets_of(state, [Unit(unit.counter, hex_, unit.steps)], FireKind.DEFENSIVE)
    lost = objective.to_go[hex_] - objective.to_go[unit.hex] if objective and unit.hex else 0
    return _OWN_STEP * mean_kills(exposed, shots) + _POINT_OUT_OF_THE_WAY * max(0, lost) / POINT


def write_attack(
    draft: MailDraft, option: AttackOption, activity: Activity, names: Sequence[str] = ()
) -> bool:
    """Add an attack. `names` are its regiments, if it has any."""
    group = Group(tuple(names) or tuple(id_ for id_, _ in option.stations))
    attack = Attack(activity, group, option.objective)
    return with_support(draft, option.objective, attack, *moves_for(draft.state, option))


def moves_for(state: State, option: AttackOption) -> list[Move]:
    return [
        Move(Topic.MOVE, Group((id_,)), Route(goal=Area((hex_,))))
        for id_, hex_ in option.stations
        if state.units[id_].hex != hex_
    ]
