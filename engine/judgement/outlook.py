"""The enemy as one side sees him: where he can still strike, and what that would cost a stack."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from engine.board import Terrain
from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, distance, hexside, neighbours, within
from engine.judgement import distances
from engine.judgement.firepower import (
    Force,
    Site,
    duel,
    gun_strength,
    losses_from,
    reaches,
    sites,
    steps_of,
    strength,
    strike_worth,
)
from engine.judgement.objectives import (
    bare_ground,
    frontline,
    is_support_unit,
    own_routes,
)
from engine.judgement.victory_values import Prize, VictoryValues
from engine.public_state import Phase
from engine.rules import cities
from engine.rules.advanced.acquisition import NEEDED
from engine.rules.headquarters import in_range
from engine.rules.missions import ready_formations, serves
from engine.rules.terrain import projects_zone
from engine.scenario import Stock
from engine.state import State, Unit, total_steps
from engine.work import spend

Station = tuple[Terrain, bool]

REACTION_RANGE = 3
ATTACKED = 0.4
"""The chance that the enemy takes an opening."""
_ATTACKED_ALONE = 0.55
"""That chance for a stack in reach of several enemies, with no friend near enough to hit back."""
_ATTACKED_UNESCORTED = 0.6
"""That chance for guns, engineers and HQs by themselves."""
_MUTUAL_SUPPORT_HEXES = 4

_SECOND_ATTACK = 0.4
_JOINT_ATTACK = 0.7
_ENEMIES_WEIGHED = 4
_JOINED = 3
"""The most enemy stacks that are expected in one attack."""
_GUNS_FREE = 0.6
"""The share of the guns in range that is expected to fire in any one attack."""
_USUAL_STRIKE = 12
_AIR_STRIKE = 20
_SHELLED = 0.3
"""The chance that guns in range are turned on any one stack."""
_BOMBED = 0.05
"""The chance of an air strike, for each point that it would gain: it seeks the best target."""
_SURELY_BOMBED = 0.8
_ABOUT_TO_SCORE = 0.5
_STRIKING_DISTANCE = 7
"""The distance in hexes of a hasty attack's move, and one more."""
_MINED = 0.25
"""The share of a stack that a minefield is expected to take."""
_MOST_AT_STAKE = 40
"""The most points that are counted, since more would decide the game no better."""

CLOSE = 3
"""The distance in hexes from which a stack can assault."""
_ATTACKS_FROM_CLOSE, _ATTACKS_FROM_AFAR = 0.3, 0.12
"""The chance that a full stack which can still attack this turn will do so."""
NATO_ATTACKS = 0.6
"""What is left of that chance for NATO, which pays for each stack as it attacks."""
_FULL_STACK = 6
_AN_OUTLOOK, _A_STACK, _A_DANGER = 100, 40, 60
"""Units of work."""


@dataclass(frozen=True)
class EnemyStack:
    hex: Hex
    force: Force
    reach: frozenset[Hex]
    """Where an attack could take it."""
    dangerous: bool


class Outlook:
    """The enemy's threats in one position. Each is worked out when it is first wanted."""

    def __init__(self, state: State, side: Side) -> None:
        spend(_AN_OUTLOOK + len(state.units))
        self.state, self.side, self.values = state, side, VictoryValues(state, side)
        self.roads = bare_ground(state, Activity.MARCH)
        self.sites = sites(state.board, frozenset(state.markers.positions))
        self.enemies = [unit for unit in state.on_map(side.enemy) if unit.steps]
        self.enemy_to_move = bool(ready_formations(state, side.enemy))
        self.beside: dict[Hex, list[Unit]] = {}
        for unit in self.enemies:
            for hex_ in neighbours(unit.at):
                self.beside.setdefault(hex_, []).append(unit)
        self._attacks: dict[Hex, list[tuple[EnemyStack, set[Station]]]] = {}
        self._shelling: dict[Hex, int] = {}
        self._answers: dict[Hex, float] = {}

    @cached_property
    def enemy_stacks(self) -> dict[Hex, EnemyStack]:
        state, found = self.state, {}
        ground, shut = bare_ground(state, Activity.HASTY), cities.closed_to(state, self.side.enemy)
        for hex_ in sorted({unit.at for unit in self.enemies}):
            spend(_A_STACK)
            stack = state.stack(hex_)
            on_foot = all(unit.kind.foot for unit in stack)
            reach = within(hex_, 1) if on_foot else distances.one_move(ground, hex_)
            dangerous = any(
                frontline(unit)
                and unit.formation.id not in state.tracks.shattered
                and (self.values.turns_left or (self.enemy_to_move and not unit.used))
                for unit in stack
            )
            found[hex_] = EnemyStack(hex_, self._priced(stack), reach - shut, dangerous)
        return found

    def _priced(self, stack: Sequence[Unit]) -> Force:
        """An enemy stack's steps with their worth, which is higher just before they exit."""
        more = 0.0
        for prize in (p for p in self.values.prizes if p.exits and p.open_to(stack[0])):
            to_go = distances.to_goals(self.roads, prize.hexes, frozenset(), frozenset())
            moves = min(2, self.values.turns_left + self.enemy_to_move)
            if to_go[stack[0].at] < distances.TURN * moves:
                more = _ABOUT_TO_SCORE * prize.points
        return tuple(each._replace(worth=each.worth + more) for each in self.values.force(stack))

    @cached_property
    def _dangerous(self) -> list[EnemyStack]:
        """The enemy stacks that could yet attack, the strongest first."""
        able = (enemy for enemy in self.enemy_stacks.values() if enemy.dangerous)
        return sorted(able, key=lambda enemy: -strength(enemy.force, Terrain.CLEAR, Terrain.CLEAR))

    @cached_property
    def enemy_prizes(self) -> list[Prize]:
        return [prize for prize in self.values.prizes if prize.tally.of is not self.side]

    @cached_property
    def at_stake(self) -> float:
        """What the enemy's steps would yet score by getting where they want to be."""
        if self.enemy_prizes and not self.enemies:
            return _MOST_AT_STAKE
        hopes = (
            unit.steps * prize.points
            for unit in self.enemies
            for prize in self.enemy_prizes
            if prize.open_to(unit) and (prize.exits or unit.at not in prize.hexes)
        )
        return min(_MOST_AT_STAKE, sum(hopes))

    @cached_property
    def roadblocks(self) -> set[Hex]:
        """The enemy's stacks on or next to the ways of a side that scores by getting past."""
        if not any(prize.tally.of is self.side for prize in self.values.prizes):
            return set()
        ways = {hex_ for route in own_routes(self.state, self.side) for hex_ in route}
        return {u.at for u in self.enemies if frontline(u) and not ways.isdisjoint(within(u.at, 1))}

    @cached_property
    def reserves(self) -> list[Unit]:
        """The enemy units that might react. A Pact regiment shows it by sitting out its turn."""
        done = self.state.tracks.activated
        return [
            unit
            for unit in self.enemies
            if not (unit.used or unit.kind.artillery)
            if unit.side is Side.NATO or unit.formation.division in done
        ]

    @cached_property
    def _guns(self) -> list[Unit]:
        hqs = [unit for unit in self.enemies if unit.kind.hq]
        guns = (unit for unit in self.enemies if unit.kind.artillery)
        return [gun for gun in guns if any(in_range(hq, gun.hex) for hq in hqs)]

    def shelling(self, hex_: Hex) -> int:
        """The strength of the enemy's guns that have a hex in range."""
        if hex_ not in self._shelling:
            self._shelling[hex_] = gun_strength(gun for gun in self._guns if reaches(gun, hex_))
        return self._shelling[hex_]

    def defensive_guns(self, hex_: Hex) -> float:
        """The strength of enemy guns against an attacker in a hex. The Pact fires one (13.63)."""
        if hex_ not in self._answers:
            each = [gun_strength([g]) for g in self._guns if not g.fired and reaches(g, hex_)]
            alone = self.side is Side.NATO
            self._answers[hex_] = max(each, default=0) if alone else _GUNS_FREE * sum(each)
        return self._answers[hex_]

    def stations(self, hex_: Hex, among: frozenset[Hex]) -> set[Station]:
        board = self.state.board
        return {
            (board.terrain[near], hexside(hex_, near) in board.river_at)
            for near in self.roads.links[hex_]
            if near in among
        }

    def attacks_on(self, hex_: Hex) -> list[tuple[EnemyStack, set[Station]]]:
        if hex_ not in self._attacks:
            around = neighbours(hex_)
            able = [f for f in self._dangerous if not f.reach.isdisjoint(around)][:_ENEMIES_WEIGHED]
            self._attacks[hex_] = [(f, self.stations(hex_, f.reach)) for f in able]
        return self._attacks[hex_]

    def exposure(self, force: Force, hex_: Hex, help_: int, beaten: Hex | None = None) -> float:
        """What the enemy would gain by his best attacks there, without the stack in `beaten`."""
        attacks = [each for each in self.attacks_on(hex_) if each[0].hex != beaten]
        if not (attacks and force):
            return 0
        site, guns = self.sites[hex_], int(_GUNS_FREE * self.shelling(hex_))
        gains = sorted(
            (
                (*max((duel(f.force, s, guns, force, site, help_), s) for s in stations), f.hex)
                for f, stations in attacks
            ),
            reverse=True,
        )
        best, station, _ = gains[0]
        if len(gains) == 1:
            return max(0, best)
        joint = tuple(
            troops for *_, at in gains[:_JOINED] for troops in self.enemy_stacks[at].force
        )
        together = duel(joint, station, guns, force, site, help_)
        return max(0, best + _SECOND_ATTACK * max(0, gains[1][0]), _JOINT_ATTACK * together)

    @cached_property
    def _air_threat(self) -> bool:
        state = self.state
        nations = {unit.formation.nation for unit in self.enemies}
        helicopters = state.scenario.forces.helicopter_counters
        return any(state.tracks.stock(Stock.AIR, nation) for nation in nations) or any(
            helicopters[id_].side is not self.side for id_ in state.flights
        )

    def strike_risk(self, force: Force, hex_: Hex) -> float:
        """What fire strikes there are likely to cost (25.4, 25.5)."""
        state = self.state
        if not (state.scenario.advanced and (self.values.turns_left or self.enemy_to_move)):
            return 0
        site = self.sites[hex_]
        edge = state.game_turn.intelligence.get(self.side.enemy, 0)
        seen = min(1, (11 - NEEDED[site.terrain] + edge) / 10)
        guns = min(_USUAL_STRIKE, self.shelling(hex_))
        bombed = strike_worth(force, site, _AIR_STRIKE, seen) if self._air_threat else 0
        shelled = strike_worth(force, site, guns, seen) if guns else 0
        return max(_SHELLED * shelled, min(_SURELY_BOMBED, _BOMBED * bombed) * bombed)

    def fire_at(self, force: Force, hex_: Hex, firers: Sequence[Unit], guns: float = 0) -> float:
        """What these enemies next to a hex would kill there."""
        board = self.state.board
        terrain = board.terrain[hex_]
        total = guns + sum(
            strength(
                self.values.force([unit]),
                board.terrain[unit.at],
                terrain,
                river=hexside(unit.at, hex_) in board.river_at,
            )
            for unit in firers
        )
        return losses_from(force, Site(terrain), int(total)).worth

    def _zone_firers(self, hex_: Hex) -> list[Unit]:
        terrain = self.state.board.terrain[hex_]
        return [unit for unit in self.beside.get(hex_, ()) if projects_zone(unit.kind, terrain)]

    def passage(self, force: Force, start: Hex | None, path: Sequence[Hex]) -> float:
        """What infiltration fire and mines would take on a path that meets them (7.2, 29.2)."""
        if not (path and force):
            return 0
        left = list(path[:-1])
        if start and self._zone_firers(path[0]):
            left.append(start)
        mines = sum(hex_ in self.state.markers.mines for hex_ in path)
        shot = sum(self.fire_at(force, h, self._zone_firers(h)) for h in left if h in self.beside)
        return shot + mines * _MINED * steps_of(force) * force[0].worth

    def enemy_cities(self, state: State) -> frozenset[Hex]:
        """The enemy's city hexes that are worth taking."""
        return cities.held_by(state, self.side.enemy).intersection(self.values.cities)

    def has_targets(self, hex_: Hex) -> bool:
        """Whether an attack from there could reach an enemy, or a city hex that is worth taking."""
        targets = self.enemy_cities(self.state).union(self.enemy_stacks)
        return any(distance(hex_, at) <= _STRIKING_DISTANCE for at in targets)

    def help_at(self, hex_: Hex, line: Sequence[Unit], guns: Sequence[Unit]) -> int:
        """The defensive fire that these guns and neighbours are likely to add."""
        indirect = gun_strength(gun for gun in guns if reaches(gun, hex_))
        beside = gun_strength(unit for unit in line if distance(unit.at, hex_) == 1)
        return (min(indirect, 24 if self.side is Side.NATO else 12) + beside) // 9 * 3

    def risk(
        self,
        force: Force,
        hex_: Hex,
        line: Sequence[Unit],
        guns: Sequence[Unit],
        beaten: Hex | None = None,
    ) -> float:
        """What attacks and strikes are likely to cost a force there, with these friends about."""
        risk = self.strike_risk(force, hex_)
        if not (attacks := self.attacks_on(hex_)):
            return risk
        if all(is_support_unit(kind) for kind, *_ in force):
            chance = _ATTACKED_UNESCORTED
        else:
            supported = any(distance(unit.at, hex_) <= _MUTUAL_SUPPORT_HEXES for unit in line)
            chance = _ATTACKED_ALONE if len(attacks) > 1 and not supported else ATTACKED
        return risk + chance * self.exposure(force, hex_, self.help_at(hex_, line, guns), beaten)

    @cached_property
    def _friends(self) -> list[Unit]:
        return [unit for unit in self.state.on_map(self.side) if unit.steps]

    @cached_property
    def _own_guns(self) -> list[Unit]:
        return [unit for unit in self._friends if unit.kind.artillery]

    def danger(self, units: Sequence[Unit], hex_: Hex) -> float:
        """What attacks and strikes to come would cost these units there, if no others moved."""
        spend(_A_DANGER)
        moved, force = {unit.id for unit in units}, self.values.force(units)
        line = [unit for unit in self._friends if frontline(unit) and unit.id not in moved]
        return self.risk(force, hex_, line, self._own_guns) if force else 0

    @cached_property
    def _to_act(self) -> set[str]:
        """Both sides' major formations that have missions still to come this turn."""
        state, tracks = self.state, self.state.tracks
        if tracks.phase not in (Phase.PLANNING, Phase.INITIATIVE, Phase.MISSION):
            return set()
        ready = {id_ for side in Side for id_ in ready_formations(state, side)}
        return ready.union(filter(None, [tracks.active]))

    def _yet_to_act(self, unit: Unit) -> bool:
        """Whether a unit could still have a mission this turn, besides any that is under way."""
        state, formation = self.state, unit.formation
        if unit.used or (state.mission and unit.id in state.mission.units):
            return False
        majors = map(state.formation, self._to_act)
        return formation.id not in state.tracks.regiments_run and any(
            serves(each, formation, Activity.MARCH)
            or (formation.attachable and each.side is unit.side)
            for each in majors
        )

    @cached_property
    def attacks_to_come(self) -> dict[EnemyStack, float]:
        """The enemy stacks that can still attack the side this turn, each with its chance."""
        held, found = {unit.at for unit in self._friends}, {}
        approaches = {near for hex_ in held for near in neighbours(hex_)}
        for hex_, enemy in self.enemy_stacks.items():
            if enemy.reach.isdisjoint(approaches) and hex_ not in approaches:
                continue
            fit = [
                unit
                for unit in self.state.stack(hex_)
                if frontline(unit) and unit.formation.id not in self.state.tracks.shattered
            ]
            if steps := total_steps([unit for unit in fit if self._yet_to_act(unit)]):
                close = any(distance(hex_, at) <= CLOSE for at in held)
                chance = _ATTACKS_FROM_CLOSE if close else _ATTACKS_FROM_AFAR
                chance *= NATO_ATTACKS if self.side is Side.PACT else 1
                found[enemy] = chance * min(1, steps / _FULL_STACK)
        return found

    def attackers_near(self, hex_: Hex, hexes: int) -> dict[EnemyStack, float]:
        """Those of `attacks_to_come` that can fall on a friendly hex within this range of a hex."""
        held = {unit.at for unit in self._friends if distance(unit.at, hex_) <= hexes}
        approaches = {near for at in held for near in neighbours(at)}
        return {
            enemy: chance
            for enemy, chance in self.attacks_to_come.items()
            if enemy.hex in approaches or not enemy.reach.isdisjoint(approaches)
        }

    def chance_of_attack(self, hex_: Hex, hexes: int) -> float:
        """The chance of another attack this turn within this range of a hex."""
        return 1 - prod(1 - chance for chance in self.attackers_near(hex_, hexes).values())
