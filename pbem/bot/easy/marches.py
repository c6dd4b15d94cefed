"""Where each unit should go when it does not fight."""

from collections.abc import Collection
from random import Random
from typing import Literal

from engine.decisions import Activity, FireKind, Topic
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.interpreting.routes import Way
from engine.judgement.objectives import (
    Objective,
    enemy_as_objective,
    enemy_routes,
    frontline,
    objective_of,
)
from engine.orders import Approaching, Area, Group, Move, Route
from engine.rules import fire
from engine.rules.terrain import POINT
from engine.state import State, Unit
from pbem.bot.activations import reachable

Verb = Literal[Topic.MARCH, Topic.MOVE]

_FIRE_COST = 3 * POINT
"""What a hex of infiltration fire is reckoned to cost, as movement."""
_AHEAD = slice(2, 9)
"""The part of an enemy's route on which he is met."""
_PLACES_WEIGHED = 5
_SAFE_DISTANCE = 5
"""The distance in hexes that HQs and guns keep from the enemy."""
_BEHIND = 3
"""The distance in hexes that HQs and guns keep from the nearest combat unit."""


def own_objective(state: State, side: Side) -> Objective | None:
    """Where the side is heading. None if its task is to stand in the enemy's way."""
    found = objective_of(state, side)
    return found if found or objective_of(state, side.enemy) else enemy_as_objective(state, side)


def exit_hex(objective: Objective | None, ways: dict[Hex, Way]) -> Hex | None:
    """Where a unit with these ways could leave the map, if that scores."""
    if objective is None or not objective.exits:
        return None
    ground = objective.ground
    exits = [
        hex_
        for hex_, way in ways.items()
        if hex_ in objective.hexes and way.cost + ground.edge_cost(hex_) <= ground.allowance
    ]
    return min(exits, key=ways.__getitem__, default=None)


def move_for(state: State, unit: Unit, verb: Verb, activity: Activity, rng: Random) -> Move | None:
    """A unit's best move, or None to stay. `toward` keeps it legal if the hex is taken by then."""
    ways, objective = reachable(state, [unit], activity), own_objective(state, unit.side)
    if not ways:
        return None
    line = [friend for friend in state.on_map(unit.side) if frontline(friend)]
    if objective and unit.kind.airmobile and not objective.airmobile:
        objective = enemy_as_objective(state, unit.side) if frontline(unit) else None
    leaving = exit_hex(objective, ways)
    if leaving:
        goal = leaving
    elif line and not frontline(unit):
        goal = _follow(state, unit, ways, line, objective)
    elif objective:
        goal = _press_on(state, unit, ways, objective, rng)
    else:
        goal = _block(state, unit, ways, rng)
    if goal == unit.hex and not leaving:
        return None
    route = Route(how=Approaching.TOWARD, goal=Area((goal,)), exit=leaving is not None)
    return Move(verb, Group((unit.id,)), route)


def _press_on(
    state: State, unit: Unit, ways: dict[Hex, Way], objective: Objective, rng: Random
) -> Hex:
    to_go = objective.to_go
    return min(ways, key=lambda h: to_go[h] + _FIRE_COST * ways[h].fires + 2 * rng.random())


def _block(state: State, unit: Unit, ways: dict[Hex, Way], rng: Random) -> Hex:
    """A hex with cover on a leading enemy's route; for infantry, a city hex that he wants."""
    theirs = objective_of(state, unit.side.enemy)
    if theirs is None or not (routes := enemy_routes(state, unit.side)):
        return unit.hex or min(ways)
    leaders = [route[0] for route in routes]
    posts = {hex_ for route in routes for hex_ in route[_AHEAD]}
    city = theirs.hexes & state.board.city_hexes
    if city and unit.kind.infantry:
        posts = set(city)
    held = {friend.at for friend in state.on_map(unit.side) if frontline(friend) and friend != unit}
    posts = posts - held or posts or set(theirs.hexes)

    near = _nearest(posts, ways)
    away = {hex_: min(distance(hex_, post) for post in near) for hex_ in ways}
    nearest = min(away.values())

    def badness(hex_: Hex) -> float:
        nearness = min(distance(hex_, start) for start in leaders)
        (target,) = fire.targets_of(state, [Unit(unit.counter, hex_, 1)], FireKind.OFFENSIVE)
        return 3 * away[hex_] + nearness / 2 - target.defense + rng.random()

    return min((hex_ for hex_ in ways if away[hex_] <= nearest + 1), key=badness)


def _nearest(places: Collection[Hex], ways: dict[Hex, Way]) -> list[Hex]:
    """The few of these places that are nearest to a unit with these ways."""
    start = min(ways, key=ways.__getitem__)
    return sorted(places, key=lambda place: (distance(start, place), place))[:_PLACES_WEIGHED]


def _follow(
    state: State, unit: Unit, ways: dict[Hex, Way], line: list[Unit], objective: Objective | None
) -> Hex:
    """A hex for an HQ or gun: close behind its formation's line, and out of the enemy's way."""
    formation = unit.formation
    own = [u.at for u in line if formation.id in (u.formation.id, u.formation.division)]
    front = _nearest(set(own) or {friend.at for friend in line}, ways)
    to_go = objective.to_go if objective else None
    enemies = _nearest({enemy.at for enemy in state.on_map(unit.side.enemy)}, ways)
    danger = {
        h: _SAFE_DISTANCE - r
        for r in reversed(range(_SAFE_DISTANCE))
        for e in enemies
        for h in within(e, r)
    }

    def badness(hex_: Hex) -> float:
        gaps = [max(_BEHIND, distance(hex_, place)) for place in front]
        progress = to_go[hex_] / (4 * POINT) if to_go else 0
        return sum(gaps) / len(gaps) + 3 * danger.get(hex_, 0) + progress + (hex_ != unit.hex) / 2

    return min(ways, key=badness)
