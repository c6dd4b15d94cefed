"""What a stack is for: where it should be heading, and which hexes are worth standing in."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt

from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.rules import cities
from engine.rules.headquarters import superior
from engine.rules.zones import zones_of
from engine.state import State, Unit, total_steps
from pbem.bot import works
from pbem.bot.objectives import fights
from pbem.bot.strong import defence, travel
from pbem.bot.strong.firepower import duel
from pbem.bot.strong.outlook import Outlook, gun_strength
from pbem.bot.strong.stakes import Lifeline, Prize

# Victory points, for each step unless it says otherwise.
_LEAST_HASTE = 0.35
"""For a turn's march toward the goal."""
_ON_GUARD = 0.25
_AT_WORK = 0.8
"""For an engineer."""
_IN_COMMAND = 1.5
"""For each of an HQ's command points, with all of its line in range."""
_IN_RANGE = 0.15
"""For each point of a gun's strength, with all of the front in range."""

# Shares of what is at stake.
_NEARLY_OUT = 0.75
_EARLY = 0.3
_GARRISON = 0.7
_BARRING = 0.25
"""Of what the enemy would score by getting past, for a stack on all of his ways."""
_ENGAGING = 0.8
"""Of the best post's worth, for attacking him instead."""
_ONE_ROAD = 0.4
_NEXT_TURNS_ATTACK = 0.3

_ROADBLOCK = 4
"""Steps beyond these bar the way no better."""
_ROAD_OUT = 8
"""Hexes from a city within which its roads are few enough to cut."""
_PRESSED = 9
"""Hexes from the enemy within which a place is in the fight."""
_HOT_SPOTS = 3
_CLOSE_ENOUGH = travel.TURN // 2


@dataclass
class Aim:
    to_go: Mapping[Hex, int] = field(default_factory=dict)
    haste: float = 0
    """Points for each quarter of a movement point nearer."""
    slack: int = 0
    """So near is near enough."""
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


def aim_of(outlook: Outlook, state: State, party: Sequence[Unit], posted: Sequence[Unit]) -> Aim:
    """`posted` are the side's other units that will stay where they are."""
    aim, unit = Aim(), party[0]
    line = [each for each in posted if fights(each)]
    has_prize = _seek_prize(aim, outlook, party)
    if fights(unit):
        _hold_cities(aim, outlook, state, line)
        roads = _cut_lifelines(aim, outlook, state, line)
        _seek_targets(aim, outlook, party)
        if not has_prize:
            _seek_ground(aim, outlook, state, party, line, roads)
    else:
        _serve(aim, outlook, state, unit, has_prize=has_prize)
    return aim


def _distances(outlook: Outlook, goals: Collection[Hex]) -> Mapping[Hex, int]:
    blocks = frozenset(unit.at for unit in outlook.enemies if fights(unit))
    shut = cities.closed_to(outlook.state, outlook.side).union(outlook.state.markers.mines)
    return travel.distances(outlook.roads, frozenset(goals), blocks, shut)


def _seek_prize(aim: Aim, outlook: Outlook, party: Sequence[Unit]) -> bool:
    """Head for the best that there is still time for. False if that leaves nowhere to go."""
    unit, steps, left = party[0], total_steps(list(party)), outlook.stakes.turns_left
    starts = [unit.hex] if unit.hex else _ways_in(outlook.state, unit)
    best, goal = 0.0, None
    for prize in (each for each in outlook.stakes.prizes if each.open_to(unit) and each.hexes):
        to_go = _distances(outlook, prize.hexes)
        turns = min((to_go[start] for start in starts), default=0) / travel.TURN
        if prize.exits:
            aim.exit = prize
            aim.leaving = prize.points * steps * (1 - _NEARLY_OUT * left / (left + 0.3))
            aim.leaving += 100 * prize.sudden
        else:
            for hex_ in prize.hexes:
                aim.bonus[hex_] += prize.points * steps * (_EARLY if left else 1)
        if (hope := prize.points * (1 - turns / (left + 2)) * (turns > 0 or prize.exits)) > best:
            best, goal, aim.to_go = hope, prize, to_go
    if goal and left:
        aim.haste = steps * max(_LEAST_HASTE, goal.points / (left + 1)) / travel.TURN
    return goal is not None


def _ways_in(state: State, unit: Unit) -> list[Hex]:
    assert unit.contingent is not None
    zones = state.scenario.contingents[unit.contingent].zones
    return [hex_ for zone in zones for hex_ in zone.hexes & state.scenario.area]


def _hold_cities(aim: Aim, outlook: Outlook, state: State, line: Sequence[Unit]) -> None:
    if outlook.stakes.turns_left or outlook.enemy_to_move:
        empty = cities.held_by(state, outlook.side) - {unit.at for unit in line}
        for hex_ in empty.intersection(outlook.stakes.cities):
            pressed = 1 if outlook.attacks_on(hex_) else _EARLY
            aim.bonus[hex_] += _GARRISON * pressed * outlook.stakes.cities[hex_]


def lifeline_road(
    state: State, lifeline: Lifeline, blockers: Sequence[Unit]
) -> tuple[list[Hex], set[Hex]]:
    """Its best road, and the hexes of that which these units cut."""
    units = [unit for unit in blockers if not unit.kind.airmobile]
    cut = zones_of(state, units) | {unit.at for unit in units}
    road = travel.supply_road(state.scenario, lifeline.city, lifeline.edge, frozenset(cut))
    return road, cut.intersection(road)


def _cut_lifelines(aim: Aim, outlook: Outlook, state: State, line: Sequence[Unit]) -> set[Hex]:
    """Returns the roads that the enemy's cities still have open."""
    found: set[Hex] = set()
    share = _ONE_ROAD / (1 + outlook.stakes.turns_left)
    for lifeline in outlook.stakes.lifelines:
        if lifeline.side is not outlook.side:
            road, cut = lifeline_road(state, lifeline, line)
            hexes = [] if cut else [h for h in road if h not in state.board.city_hexes][:_ROAD_OUT]
            found.update(hexes)
            for hex_ in hexes:
                aim.bonus[hex_] += share * lifeline.points
    return found


def _seek_targets(aim: Aim, outlook: Outlook, party: Sequence[Unit]) -> None:
    """It pays to end within reach of a stack that could be attacked at a profit next turn."""
    if not outlook.stakes.turns_left or party[0].formation.id in outlook.state.tracks.shattered:
        return
    force, gains = outlook.stakes.force(party), {}
    for foe in outlook.foes.values():
        site, guns = outlook.sites[foe.hex], int(outlook.defensive_guns(foe.hex))
        stations = outlook.stations(foe.hex, foe.reach)
        gains[foe] = max((duel(force, s, 0, foe.force, site, guns) for s in stations), default=0)
    best: dict[Hex, float] = {}
    for foe in sorted(gains, key=gains.__getitem__):
        best |= dict.fromkeys(foe.reach if gains[foe] > 0 else (), gains[foe])
    for hex_, gain in best.items():
        aim.bonus[hex_] += _NEXT_TURNS_ATTACK * gain


def _seek_ground(
    aim: Aim,
    outlook: Outlook,
    state: State,
    party: Sequence[Unit],
    line: Sequence[Unit],
    roads: set[Hex],
) -> None:
    """Take the enemy's cities; stand in his way if there is more to lose; or else find him."""
    stakes, steps = outlook.stakes, total_steps(list(party))
    if not (stakes.turns_left or outlook.enemy_to_move):
        return
    theirs = cities.held_by(state, outlook.side.enemy).intersection(stakes.cities)
    goals = set(theirs)
    if 2 * len(theirs) <= len(stakes.cities):
        posts = defence.posts(outlook, state, line)
        goals |= {hex_ for hex_ in posts if 2 * posts[hex_] >= max(posts.values())}
        solid = sqrt(min(1, steps / _ROADBLOCK))
        guard = _ON_GUARD * steps + _BARRING * solid * defence.at_stake(outlook)
        aim.guard = {hex_: guard * weight for hex_, weight in posts.items()}
        for hex_, worth in aim.guard.items():
            aim.bonus[hex_] += worth
    elif not party[0].kind.infantry:
        goals |= roads
    if stakes.turns_left and (goals := goals or set(outlook.foes)):
        aim.to_go, aim.haste = _distances(outlook, goals), _LEAST_HASTE * steps / travel.TURN


def _serve(aim: Aim, outlook: Outlook, state: State, unit: Unit, *, has_prize: bool) -> None:
    """HQs keep their line in command, guns keep its front in range, and engineers find work."""
    friends = state.on_map(unit.side)
    line = [each for each in friends if fights(each)]
    line = [each for each in line if _works_for(unit, each)] or line
    if not (line and (outlook.stakes.turns_left or outlook.enemy_to_move)):
        return
    goals = {each.at for each in line}
    if unit.kind.hq:
        steps = total_steps(line)
        for each in line:
            share = _IN_COMMAND * unit.kind.points * each.steps / steps / 2
            for hexes in (unit.kind.range, unit.kind.range - 3):
                for hex_ in within(each.at, hexes):
                    aim.bonus[hex_] += share
    elif unit.kind.artillery:
        _cover_the_front(aim, outlook, unit, line, friends)
    elif unit.kind.engineer and (site := works.site_for(state, unit)):
        aim.bonus[site] += _AT_WORK
    if outlook.stakes.turns_left and not has_prize:
        aim.to_go, aim.slack = _distances(outlook, goals), _CLOSE_ENOUGH
        aim.haste = 2 * _LEAST_HASTE * max(1, unit.steps) / travel.TURN


def _works_for(unit: Unit, other: Unit) -> bool:
    own, theirs = unit.formation, other.formation
    if unit.side is Side.PACT:
        return own.division in (None, theirs.division)
    return own == theirs or (own.independent and own.nation == theirs.nation)


def _cover_the_front(
    aim: Aim, outlook: Outlook, gun: Unit, line: Sequence[Unit], friends: Sequence[Unit]
) -> None:
    gaps = sorted((min(distance(at, unit.at) for unit in line), at) for at in outlook.foes)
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
            aim.bonus[hex_] += share
