"""Where each stack should be heading, and which hexes are worth standing in."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt

from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.judgement import distances
from engine.judgement.firepower import duel, gun_strength
from engine.judgement.objectives import frontline
from engine.judgement.position import EARLY, IN_COMMAND, Judgement
from engine.judgement.victory_values import Prize, SupplyLine
from engine.rules import cities
from engine.rules.headquarters import superior
from engine.rules.zones import zones_of
from engine.state import State, Unit, total_steps
from pbem.bot import engineering
from pbem.bot.strong import defence

# Victory points, for each step unless it says otherwise.
_LEAST_HASTE = 0.35
"""The least worth of a turn's march toward the goal."""
_ON_GUARD = 0.25
_ENGINEER_AT_WORK = 0.8
_IN_RANGE = 0.15
"""The worth of each point of a gun's strength, with all of the front in range."""

# Shares of what is at stake.
_NEARLY_OUT = 0.75
_GARRISON = 0.7
_BARRING = 0.25
"""The share of the enemy's prize that a stack earns by standing on all of his routes."""
_ENGAGING = 0.8
"""The share of the best blocking hex's worth that a stack earns by attacking him instead."""
_ONE_ROAD = 0.4
_NEXT_TURNS_ATTACK = 0.3

_ROADBLOCK = 4
"""The number of steps beyond which a stack blocks a road no better."""
_ROAD_OUT = 8
"""The distance in hexes from a city within which its roads are few enough to cut."""
_PRESSED = 9
"""The distance in hexes from the enemy within which a place is in the fight."""
_HOT_SPOTS = 3
_CLOSE_ENOUGH = distances.TURN // 2


@dataclass
class StackGoal:
    """What each hex is worth to one stack, in victory points, before any danger is counted."""

    to_go: Mapping[Hex, int] = field(default_factory=dict)
    haste: float = 0
    """The points for coming nearer by a quarter of a movement point."""
    slack: int = 0
    """The movement cost from the goal that counts as having arrived."""
    bonus: dict[Hex, float] = field(default_factory=lambda: defaultdict(float))
    guard: dict[Hex, float] = field(default_factory=dict)
    """The part of the bonus that is for standing in the enemy's way."""
    exit: Prize | None = None
    leaving: float = 0
    """What leaving the map gains over standing at its edge."""

    def at(self, hex_: Hex) -> float:
        to_go = self.to_go.get(hex_, 0)
        return self.bonus.get(hex_, 0) - self.haste * (to_go if to_go > self.slack else self.slack)

    @cached_property
    def _best_guard(self) -> float:
        return max(self.guard.values(), default=0)

    def engaging(self, hex_: Hex) -> float:
        """What attacking from a hex adds to its worth: that too holds the enemy up."""
        return _ENGAGING * (self._best_guard - self.guard.get(hex_, 0))


def goal_of(
    judgement: Judgement, state: State, stack: Sequence[Unit], posted: Sequence[Unit]
) -> StackGoal:
    """The goal of a stack. `posted` are the side's other units that will stay where they are."""
    goal, unit = StackGoal(), stack[0]
    line = [each for each in posted if frontline(each)]
    has_prize = _seek_prize(goal, judgement, stack)
    if frontline(unit):
        _hold_cities(goal, judgement, state, line)
        roads = _cut_supply_lines(goal, judgement, state, line)
        _seek_targets(goal, judgement, stack)
        if not has_prize:
            _seek_ground(goal, judgement, state, stack, line, roads)
    else:
        _serve(goal, judgement, state, unit, has_prize=has_prize)
    return goal


def _distances(judgement: Judgement, goals: Collection[Hex]) -> Mapping[Hex, int]:
    blocks = frozenset(unit.at for unit in judgement.enemies if frontline(unit))
    shut = cities.closed_to(judgement.state, judgement.side).union(judgement.state.markers.mines)
    return distances.to_goals(judgement.roads, frozenset(goals), blocks, shut)


def _seek_prize(goal: StackGoal, judgement: Judgement, stack: Sequence[Unit]) -> bool:
    """Head for the best that there is still time for. False if that leaves nowhere to go."""
    unit, steps, left = stack[0], total_steps(list(stack)), judgement.values.turns_left
    starts = [unit.hex] if unit.hex else _ways_in(judgement.state, unit)
    best, best_prize = 0.0, None
    for prize in (each for each in judgement.values.prizes if each.open_to(unit) and each.hexes):
        to_go = _distances(judgement, prize.hexes)
        turns = min((to_go[start] for start in starts), default=0) / distances.TURN
        if prize.exits:
            goal.exit = prize
            goal.leaving = prize.points * steps * (1 - _NEARLY_OUT * left / (left + 0.3))
            goal.leaving += 100 * prize.sudden
        else:
            for hex_ in prize.hexes:
                goal.bonus[hex_] += prize.points * steps * (EARLY if left else 1)
        if (hope := prize.points * (1 - turns / (left + 2)) * (turns > 0 or prize.exits)) > best:
            best, best_prize, goal.to_go = hope, prize, to_go
    if best_prize and left:
        goal.haste = steps * max(_LEAST_HASTE, best_prize.points / (left + 1)) / distances.TURN
    return best_prize is not None


def _ways_in(state: State, unit: Unit) -> list[Hex]:
    assert unit.contingent is not None
    zones = state.scenario.contingents[unit.contingent].zones
    return [hex_ for zone in zones for hex_ in zone.hexes & state.scenario.area]


def _hold_cities(goal: StackGoal, judgement: Judgement, state: State, line: Sequence[Unit]) -> None:
    if judgement.values.turns_left or judgement.enemy_to_move:
        empty = cities.held_by(state, judgement.side) - {unit.at for unit in line}
        for hex_ in empty.intersection(judgement.values.cities):
            pressed = 1 if judgement.attacks_on(hex_) else EARLY
            goal.bonus[hex_] += _GARRISON * pressed * judgement.values.cities[hex_]


def best_supply_road(
    state: State, supply_line: SupplyLine, blockers: Sequence[Unit]
) -> tuple[list[Hex], set[Hex]]:
    """A line of communication's best road, and the hexes of it that these units cut."""
    units = [unit for unit in blockers if not unit.kind.airmobile]
    cut = zones_of(state, units) | {unit.at for unit in units}
    road = distances.supply_road(state.scenario, supply_line.city, supply_line.edge, frozenset(cut))
    return road, cut.intersection(road)


def _cut_supply_lines(
    goal: StackGoal, judgement: Judgement, state: State, line: Sequence[Unit]
) -> set[Hex]:
    """Reward cutting the roads that the enemy's cities still have open, and return those roads."""
    found: set[Hex] = set()
    share = _ONE_ROAD / (1 + judgement.values.turns_left)
    for supply_line in judgement.values.supply_lines:
        if supply_line.side is not judgement.side:
            road, cut = best_supply_road(state, supply_line, line)
            hexes = [] if cut else [h for h in road if h not in state.board.city_hexes][:_ROAD_OUT]
            found.update(hexes)
            for hex_ in hexes:
                goal.bonus[hex_] += share * supply_line.points
    return found


def _seek_targets(goal: StackGoal, judgement: Judgement, stack: Sequence[Unit]) -> None:
    """Reward ending within reach of a stack that could be attacked at a profit next turn."""
    if not judgement.values.turns_left or stack[0].formation.id in judgement.state.tracks.shattered:
        return
    force, gains = judgement.values.force(stack), {}
    for enemy in judgement.enemy_stacks.values():
        site, guns = judgement.sites[enemy.hex], int(judgement.defensive_guns(enemy.hex))
        stations = judgement.stations(enemy.hex, enemy.reach)
        duels = (duel(force, s, 0, enemy.force, site, guns) for s in stations)
        gains[enemy] = max(duels, default=0)
    best: dict[Hex, float] = {}
    for enemy in sorted(gains, key=gains.__getitem__):
        best |= dict.fromkeys(enemy.reach if gains[enemy] > 0 else (), gains[enemy])
    for hex_, gain in best.items():
        goal.bonus[hex_] += _NEXT_TURNS_ATTACK * gain


def _seek_ground(
    goal: StackGoal,
    judgement: Judgement,
    state: State,
    stack: Sequence[Unit],
    line: Sequence[Unit],
    roads: set[Hex],
) -> None:
    """Take the enemy's cities; stand in his way if there is more to lose; or else find him."""
    values, steps = judgement.values, total_steps(list(stack))
    if not (values.turns_left or judgement.enemy_to_move):
        return
    theirs = judgement.enemy_cities(state)
    goals = set(theirs)
    if 2 * len(theirs) <= len(values.cities):
        posts = defence.blocking_hexes(judgement, state, line)
        goals |= {hex_ for hex_ in posts if 2 * posts[hex_] >= max(posts.values())}
        solid = sqrt(min(1, steps / _ROADBLOCK))
        guard = _ON_GUARD * steps + _BARRING * solid * judgement.at_stake
        goal.guard = {hex_: guard * weight for hex_, weight in posts.items()}
        for hex_, worth in goal.guard.items():
            goal.bonus[hex_] += worth
    elif not stack[0].kind.infantry:
        goals |= roads
    if values.turns_left and (goals := goals or set(judgement.enemy_stacks)):
        goal.to_go, goal.haste = _distances(judgement, goals), _LEAST_HASTE * steps / distances.TURN


def _serve(
    goal: StackGoal, judgement: Judgement, state: State, unit: Unit, *, has_prize: bool
) -> None:
    """Reward an HQ for commanding its line, a gun for covering it, and an engineer for work."""
    friends = state.on_map(unit.side)
    line = [each for each in friends if frontline(each)]
    line = [each for each in line if _works_for(unit, each)] or line
    if not (line and (judgement.values.turns_left or judgement.enemy_to_move)):
        return
    goals = {each.at for each in line}
    if unit.kind.hq:
        steps = total_steps(line)
        for each in line:
            share = IN_COMMAND * unit.kind.points * each.steps / steps / 2
            for hexes in (unit.kind.range, unit.kind.range - 3):
                for hex_ in within(each.at, hexes):
                    goal.bonus[hex_] += share
    elif unit.kind.artillery:
        _cover_the_front(goal, judgement, unit, line, friends)
    elif unit.kind.engineer and (site := engineering.site_for(state, unit)):
        goal.bonus[site] += _ENGINEER_AT_WORK
    if judgement.values.turns_left and not has_prize:
        goal.to_go, goal.slack = _distances(judgement, goals), _CLOSE_ENOUGH
        goal.haste = 2 * _LEAST_HASTE * max(1, unit.steps) / distances.TURN


def _works_for(unit: Unit, other: Unit) -> bool:
    own, theirs = unit.formation, other.formation
    if unit.side is Side.PACT:
        return own.division in (None, theirs.division)
    return own == theirs or (own.independent and own.nation == theirs.nation)


def _cover_the_front(
    goal: StackGoal, judgement: Judgement, gun: Unit, line: Sequence[Unit], friends: Sequence[Unit]
) -> None:
    gaps = sorted(
        (min(distance(at, unit.at) for unit in line), at) for at in judgement.enemy_stacks
    )
    spots = [at for gap, at in gaps[:_HOT_SPOTS] if gap <= _PRESSED]
    spots += [min((unit.at for unit in line), key=lambda h: distance(h, at)) for at in spots]
    spots = spots or [unit.at for unit in line]
    hqs = [
        hq for hq in friends if hq.kind.hq and any(superior(hq.counter, u.formation) for u in line)
    ]
    commanded = frozenset().union(*(within(hq.at, hq.kind.range) for hq in hqs))
    share = _IN_RANGE * gun_strength([gun]) / len(spots)
    for spot in spots:
        for hex_ in within(spot, gun.kind.range) & commanded:
            goal.bonus[hex_] += share
