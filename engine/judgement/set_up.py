"""Which hexes suit a counter at set-up: in the line, in the attack, or safe behind them.

Merit is reckoned in quarters of a movement point, and less is better. It never goes by the steps
on a counter, since the enemy will see where the counters stand.
"""

from collections import Counter as Multiset
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache

from engine.board import Board, Terrain
from engine.decisions import Activity
from engine.forces import Kind, Pool, Side
from engine.hexes import Hex, distance, hexside, neighbours, within
from engine.judgement import distances
from engine.judgement.objectives import (
    bare_ground,
    cities_saved_from,
    enemy_set_up_area,
    objective_of,
)
from engine.judgement.victory_values import VictoryValues
from engine.rules import cities
from engine.rules.advanced.acquisition import NEEDED
from engine.rules.headquarters import superior
from engine.rules.movement import exit_hexes
from engine.rules.terrain import CLOSE_TERRAIN, cover
from engine.scenario import Contingent
from engine.state import State, Unit
from engine.work import spend

_LINE_DEPTH = 24
"""How far the line stands from the enemy, where the zone leaves room: a turn's march."""
_NEAR_THE_EXIT = 1.5
"""What each quarter point from the enemy's exit counts for. Far from it he can go round."""
_BEHIND_A_RIVER = 6
_OUT_OF_REACH = 40
"""How far from the enemy guns and HQs are safe."""
_TO_BE_TAKEN = 16
"""What it delays the enemy to have to take a hex first."""
_JUMPING_OFF = 6
"""How near its goal an attacker need be."""
_RANGE_TO_SPARE = 2
"""The hexes by which the line can move and still be in range."""
_FARTHEST_BACK = 9
"""The most hexes between a gun or HQ and the line, where the zone has such hexes."""
_HEXES_TO_A_UNIT = 4
"""The work of a search of the map, allowing for those that are remembered."""


def is_rear(kind: Kind) -> bool:
    return kind.hq or kind.artillery


def out_of_place(state: State, kind: Kind, hex_: Hex) -> bool:
    """Whether a hex would leave vehicles with one point of fire a step (11.33)."""
    return _is_vehicle(kind) and state.board.terrain.get(hex_) in CLOSE_TERRAIN


def _is_vehicle(kind: Kind) -> bool:
    return not (is_rear(kind) or kind.engineer or kind.infantry)


def threats(state: State, side: Side) -> frozenset[Hex]:
    """Where the enemy is, or else where he will first appear."""
    if units := state.on_map(side.enemy):
        return frozenset(unit.at for unit in units)
    coming = [c for c in state.scenario.contingents if c.side is not side]
    turn = min((contingent.turn for contingent in coming), default=0)
    zones = (zone.hexes for c in coming if c.turn == turn for zone in c.zones)
    return frozenset().union(*zones).intersection(state.board.road_in)


def stakes(state: State) -> frozenset[Hex]:
    """What the scenario is fought for: city hexes that score, and ways off the map."""
    scoring = frozenset(VictoryValues(state, Side.NATO).cities)
    return scoring.union(*(exit_hexes(state, side) for side in Side))


def outskirts(state: State, side: Side) -> set[Hex]:
    """The city hexes that score, and that the enemy will be able to set up in front of."""
    theirs, streets = enemy_set_up_area(state, side), state.board.city_hexes
    open_ = theirs - streets
    exposed = stakes(state) & streets & theirs if theirs else frozenset()
    return {hex_ for hex_ in exposed if not open_.isdisjoint(neighbours(hex_))}


def marches_to(
    state: State,
    goals: frozenset[Hex],
    blocks: frozenset[Hex] = frozenset(),
    shut: frozenset[Hex] = frozenset(),
) -> Mapping[Hex, int]:
    """The cost of marching from each hex to the goals, past any blocks and shut hexes."""
    spend(len(state.scenario.area) // _HEXES_TO_A_UNIT)
    return distances.to_goals(bare_ground(state, Activity.MARCH), goals, blocks, shut)


@lru_cache(maxsize=32)
def _shelter(board: Board, kind: Kind, hexes: frozenset[Hex]) -> Mapping[Hex, float]:
    """How well each hex suits a kind of unit: cover, and for vehicles a field of fire.

    Vehicles cannot hit back at infantry that attacks out of a town or heavy woods (11.33).
    """
    blind = (Terrain.TOWN, Terrain.HEAVY_WOODS)

    def shelter(hex_: Hex) -> int:
        hill, around = hex_ in board.hills, map(board.terrain.get, neighbours(hex_))
        covered = cover(kind, board.terrain[hex_], hill=hill, position=False, offensive=True)
        return 2 * covered - 3 * (_is_vehicle(kind) and any(each in blind for each in around))

    return {hex_: shelter(hex_) for hex_ in hexes}


def by_merit(state: State, contingent: Contingent, pool: Pool, hexes: frozenset[Hex]) -> list[Hex]:
    """The hexes for a pool's next counter, the best first."""
    so_far = _SetUp(state, contingent, pool, hexes)
    merits = so_far.behind_the_line() if is_rear(pool.kind) else so_far.in_the_line()
    spend(len(so_far.threats) + len(hexes) * (2 + len(so_far.own) // 4))
    return sorted(hexes, key=lambda hex_: (merits.get(hex_, float("inf")), hex_))


class _SetUp:
    """A set-up as far as it has got, seen from the counter that is to be placed next."""

    def __init__(
        self, state: State, contingent: Contingent, pool: Pool, hexes: frozenset[Hex]
    ) -> None:
        self.state, self.contingent, self.pool, self.hexes = state, contingent, pool, hexes
        self.side = side = contingent.side
        self.threats = threats(state, side) or hexes
        self.stakes = stakes(state) or self.threats
        self.friends = sorted(state.on_map(side), key=lambda unit: unit.id)
        """In a fixed order, so that what is offered is what is placed."""
        self.line = [unit for unit in self.friends if not is_rear(unit.kind)]
        self.own = [unit for unit in self.line if unit.contingent == contingent.id] or self.line
        self.held = frozenset(unit.at for unit in self.line)
        self.shut = cities.closed_to(state, side.enemy)
        self.theirs = enemy_set_up_area(state, side)

    @cached_property
    def to_goal(self) -> Mapping[Hex, int] | None:
        """How far the side has to go from each hex; None if it only defends."""
        goal = objective_of(self.state, self.side)
        return goal.to_go if goal else None

    def in_the_line(self) -> dict[Hex, float]:
        """An attacker starts near his goal, and a defender on the best road still left open.

        NATO's infantry holds the cities that score, and vehicles keep to where they can fire.
        """
        state, board, kind = self.state, self.state.board, self.pool.kind
        taken = {unit.at for unit in self.friends}
        crowded = frozenset().union(*(within(hex_, 1) for hex_ in self.held))
        mates = {unit.at for unit in self.line if unit.contingent == self.contingent.id}
        shelter, saved = _shelter(board, kind, self.hexes), cities_saved_from(state, self.side)
        on_foot = self.side is Side.NATO and (kind.infantry or kind.engineer)
        garrisons = self.stakes & board.city_hexes if on_foot else frozenset()
        exposed = outskirts(state, self.side)
        unheld = {h for city in board.cities.values() if self.held.isdisjoint(city) for h in city}
        placed = self._starting_lines() if self.to_goal else self._roadblocks()

        def merit(hex_: Hex) -> float:
            from_own = min([distance(hex_, at) for at in mates]) if mates else 0
            return (
                placed[hex_] - shelter[hex_]
                - (hex_ in garrisons) * (60 + 60 * (hex_ in unheld) + 200 * (hex_ in exposed))
                - sum(60 if city in self.stakes else 50 for city in saved.get(hex_, ()))
                + 150 * self._among_the_enemy(hex_)
                + 400 * out_of_place(state, kind, hex_)
                + 70 * (hex_ in taken) + 2 * (hex_ in crowded) + 2 * max(0, from_own - 4)
            )  # fmt: skip

        return {hex_: merit(hex_) for hex_ in self.hexes}

    def _among_the_enemy(self, hex_: Hex) -> bool:
        """Whether the enemy will be able to set up all round a hex that is no city."""
        return hex_ in self.theirs and hex_ not in self.state.board.city_hexes

    def _starting_lines(self) -> dict[Hex, float]:
        assert self.to_goal is not None
        return {hex_: max(_JUMPING_OFF, self.to_goal[hex_]) for hex_ in self.hexes}

    def _roadblocks(self) -> dict[Hex, float]:
        """The length of the enemy's way through each hex, round the units that are placed."""
        state = self.state
        shut = self.shut - self.stakes
        come = marches_to(state, self.threats, self.held, shut)
        to_go = marches_to(state, self.stakes, self.held, shut)
        leaves = bool(exit_hexes(state, self.side.enemy))

        def misplaced(hex_: Hex) -> float:
            return _NEAR_THE_EXIT * to_go[hex_] if leaves else abs(come[hex_] - _LINE_DEPTH) / 2

        return {
            h: come[h] + to_go[h] + misplaced(h) - _BEHIND_A_RIVER * self._behind_a_river(h, come)
            for h in self.hexes
        }

    def _behind_a_river(self, hex_: Hex, come: Mapping[Hex, int]) -> bool:
        before = min((near for near in neighbours(hex_) if near in come), key=come.__getitem__)
        return hexside(before, hex_) in self.state.board.river_at

    def behind_the_line(self) -> dict[Hex, float]:
        """Guns and HQs stand apart, in range of their line, and hard for the enemy to reach.

        In the Advanced Game they also hide from strikes (25.73).
        """
        state, board, kind = self.state, self.state.board, self.pool.kind
        advanced, served = state.scenario.advanced, self._served()
        starts = self.threats | (self.theirs.intersection(board.road_in) - self.shut - self.held)
        come = marches_to(state, starts, self.held, self.shut)
        barred, there = self.shut | self.held, Multiset(unit.at for unit in self.friends)
        hqs = [unit for unit in self.friends if unit.kind.hq and self._directs(unit)]
        commanded = frozenset().union(*(within(hq.at, hq.kind.range) for hq in hqs))
        near = frozenset().union(*(within(hex_, _FARTHEST_BACK) for hex_ in served))
        to_go = self.to_goal or marches_to(state, self.stakes)
        if self.to_goal and served:  # an attacker's guns must also reach his first target
            front = min(sorted(served), key=self.to_goal.__getitem__)
            target = min(sorted(self.threats), key=lambda hex_: distance(hex_, front))
            if distance(target, front) <= _FARTHEST_BACK:
                served = [*served, *[target] * len(served)]

        def merit(hex_: Hex) -> float:
            ways = (come[h] + _TO_BE_TAKEN * (h in barred) for h in neighbours(hex_) if h in come)
            beyond = [max(0, distance(hex_, at) + _RANGE_TO_SPARE - kind.range) for at in served]
            return (
                max(0, _OUT_OF_REACH - min(ways))
                + 8 * sum(beyond) / max(1, len(beyond))
                + 150 * self._among_the_enemy(hex_)
                + 30 * (kind.artillery and bool(hqs) and hex_ not in commanded)
                + to_go[hex_] / (2 if self.to_goal else 8)
                + 6 * there[hex_] * (1 + advanced)
                - (2 if advanced else 0.3) * NEEDED[board.terrain[hex_]]
            )  # fmt: skip

        return {hex_: merit(hex_) for hex_ in self.hexes & near or self.hexes}

    def _served(self) -> Collection[Hex]:
        """The hexes of the units that a gun or HQ works for."""
        own = self.pool.formation
        mine = [unit for unit in self.line if unit.formation == own and not own.independent]
        kin = [
            unit
            for unit in self.line
            if unit.formation.nation == own.nation and not unit.kind.engineer
            if self.side is Side.NATO or own.division in (None, unit.formation.division)
        ]
        if self.side is Side.NATO and self.pool.kind.artillery and not mine:
            mine = self._least_supported(kin)
        return {unit.at for unit in mine or kin or self.own}

    def _least_supported(self, line: list[Unit]) -> list[Unit]:
        """The brigade with the fewest guns, of those in the zone: none can cover them all."""
        brigades: dict[str, list[Unit]] = {}
        for unit in line:
            if not self.hexes.isdisjoint(within(unit.at, 1)):
                brigades.setdefault(unit.formation.id, []).append(unit)
        guns = [unit for unit in self.friends if unit.kind.artillery]

        def support(units: list[Unit]) -> int:
            return sum(distance(gun.at, units[0].at) <= gun.kind.range for gun in guns)

        return min(brigades.values(), key=support, default=[])

    def _directs(self, hq: Unit) -> bool:
        own = self.pool.formation
        if self.side is Side.NATO:
            return hq.formation.nation == own.nation and not hq.kind.divisional
        return own.division is None or superior(hq.counter, own)
