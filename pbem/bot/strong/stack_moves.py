"""Units that move as one, and what each hex that they could end in is worth."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from engine.board import Terrain
from engine.decisions import Activity
from engine.forces import MAX_STEPS, Kind, UnitType
from engine.hexes import Hex, distance, hexside
from engine.interpreting.routes import Way
from engine.judgement.firepower import Force, Site, Troops, duel
from engine.judgement.objectives import frontline
from engine.judgement.outlook import ATTACKED, REACTION_RANGE
from engine.judgement.position import Judgement
from engine.rules import cities
from engine.rules.movement_costs import survey
from engine.rules.reaction import same_command
from engine.rules.stacking import STACKING_LIMIT
from engine.state import State, Unit, ids, total_steps
from pbem.bot.activations import reachable
from pbem.bot.strong.stack_goals import StackGoal, goal_of

_PRUDENCE = 0.12
"""How much cover counts where no enemy can reach yet."""
_ANY_ENEMY = (Troops(Kind("", "", UnitType.MECH, 3, 3), MAX_STEPS, 1),)
_STAYING = 0.1
"""Points for a stack that stays unused, so that it can react or work."""
_HEXES_WEIGHED = 24
"""The most hexes within the enemy's reach that are weighed for one move."""


class MoveChoice(NamedTuple):
    """A hex to end a move in, or to leave the map from, with its value."""

    value: float
    hex: Hex
    exits: bool = False


def stacks_of(units: Iterable[Unit]) -> list[list[Unit]]:
    """Group units that move together: a Pact regiment, or a formation's vehicles, in one hex."""
    found: dict[object, list[Unit]] = {}
    for unit in units:
        together = frontline(unit) and (unit.formation.regiment or not unit.kind.infantry)
        key = (unit.hex, unit.contingent, unit.formation.id, unit.kind.foot)
        stack = found.setdefault(key if together else unit.id, [])
        if total_steps(stack) + unit.steps > STACKING_LIMIT:
            stack = found[unit.id] = []
        stack.append(unit)
    return list(found.values())


class MovingStack:
    """Units that move together, valued in one state. `unsettled` friends may yet move away."""

    def __init__(
        self, judgement: Judgement, state: State, units: Sequence[Unit], unsettled: Collection[str]
    ) -> None:
        self.judgement, self.state, self.units = judgement, state, list(units)
        self.ids, self.start = ids(self.units), units[0].hex
        self.force = judgement.values.force(units)
        self._posted = [
            unit
            for unit in state.on_map(judgement.side)
            if unit.id not in unsettled and unit.id not in self.ids
        ]
        self._guns = [unit for unit in state.on_map(judgement.side) if unit.kind.artillery]
        self._line = [unit for unit in self._posted if frontline(unit)]
        self._company = {unit.at for unit in self._posted}
        self._ways: dict[Activity, dict[Hex, Way]] = {}
        self._covers: dict[Site, float] = {}
        self._risks: dict[tuple[Hex, Hex | None], float] = {}

    @cached_property
    def goal(self) -> StackGoal:
        return goal_of(self.judgement, self.state, self.units, self._posted)

    def ways(self, activity: Activity) -> dict[Hex, Way]:
        if activity not in self._ways:
            self._ways[activity] = reachable(self.state, self.units, activity)
        return self._ways[activity]

    def value(self, hex_: Hex, beaten: Hex | None = None) -> float:
        """The value of ending its move in a hex, once the enemy in `beaten` is out of the fight."""
        return self._promise(hex_) - self._risk(hex_, beaten)

    def _promise(self, hex_: Hex) -> float:
        site = self.judgement.sites[hex_]
        if site not in self._covers:
            danger = duel(_ANY_ENEMY, (Terrain.CLEAR, False), 0, self.force, site, 0)
            self._covers[site] = -_PRUDENCE * danger * bool(self.judgement.values.turns_left)
        return self.goal.at(hex_) + self._covers[site]

    def _risk(self, hex_: Hex, beaten: Hex | None = None) -> float:
        """What it adds to the danger of any friends there. With its help, that may be less."""
        if (hex_, beaten) not in self._risks:
            there = self._force_in(hex_)
            risk = self._danger(there + self.force, hex_, beaten)
            self._risks[hex_, beaten] = risk - (self._danger(there, hex_, beaten) if there else 0)
        return self._risks[hex_, beaten]

    def _danger(self, force: Force, hex_: Hex, beaten: Hex | None) -> float:
        return self.judgement.risk(force, hex_, self._line, self._guns, beaten)

    def _help(self, hex_: Hex) -> int:
        return self.judgement.help_at(hex_, self._line, self._guns)

    def on_the_way(self, way: Way) -> float:
        """Points won by passing through cities and over rivers, less what fire and mines take."""
        values, side = self.judgement.values, self.judgement.side
        gain = -self.judgement.passage(self.force, self.start, way.path) if way.fires else 0
        if self._cities_to_retake:
            gain += sum(values.cities[h] for h in self._cities_to_retake.intersection(way.path))
        if self._may_score_a_crossing and way.path:
            crossed = (hexside(*step) for step in pairwise((self.start or way.path[0], *way.path)))
            gain += max(values.crossings.get((side, each), 0) for each in crossed)
        return gain

    @cached_property
    def _cities_to_retake(self) -> frozenset[Hex]:
        closed = cities.closed_to(self.state, self.judgement.side)
        return self.judgement.enemy_cities(self.state) - closed

    @cached_property
    def _may_score_a_crossing(self) -> bool:
        side, crossed = self.judgement.side, self.state.real_crossings
        wanted = {each for each in self.judgement.values.crossings if each[0] is side}
        return bool(wanted and self.force) and wanted.isdisjoint(crossed)

    def best_move(self, activity: Activity) -> MoveChoice | None:
        """Its best move with no objective. An attack draws fire next to the enemy (11.82)."""
        ways, judgement = self.ways(activity), self.judgement
        eventful = self._cities_to_retake or self._may_score_a_crossing
        extras = {h: self.on_the_way(w) if eventful or w.fires else 0 for h, w in ways.items()}
        under_fire = (ways.keys() & judgement.beside.keys()) - {self.start}
        for hex_ in under_fire if activity.attack else ():
            guns = judgement.defensive_guns(hex_)
            extras[hex_] -= judgement.fire_at(self.force, hex_, judgement.beside[hex_], guns)
        if self.start in extras:
            extras[self.start] += _STAYING + self._in_reserve
        choices = [self.best_of(extras), self._best_exit(activity)]
        return max(filter(None, choices), default=None)

    @cached_property
    def _in_reserve(self) -> float:
        """What staying unused is worth, since it could react to any stack near by (12.1)."""
        judgement, unit = self.judgement, self.units[0]
        if not (judgement.enemy_to_move and frontline(unit)) or self.start in judgement.beside:
            return 0
        wards = {
            friend.at
            for friend in self._posted
            if same_command(unit.formation, friend.formation)
            and 0 < distance(friend.at, unit.at) <= REACTION_RANGE
        }
        saved = (
            judgement.exposure(there := self._force_in(hex_), hex_, help_ := self._help(hex_))
            - judgement.exposure(there + self.force, hex_, help_)
            for hex_ in wards
        )
        return ATTACKED * sum(max(0, each) for each in saved)

    def _force_in(self, hex_: Hex) -> Force:
        return self.judgement.values.force(unit for unit in self._posted if unit.hex == hex_)

    def best_of(self, extras: Mapping[Hex, float]) -> MoveChoice | None:
        """The best of some hexes, each with what getting there adds."""
        promises = sorted(
            ((self._promise(h) + more, h) for h, more in extras.items()), reverse=True
        )
        best, weighed = None, 0
        for promise, hex_ in promises:
            if hex_ not in self._company and hex_ != self.start:
                if best and promise <= best.value:
                    continue
                weighed += (threatened := bool(self.judgement.attacks_on(hex_)))
                if threatened and weighed > _HEXES_WEIGHED:
                    continue
            choice = MoveChoice(promise - self._risk(hex_), hex_)
            best = max(best, choice) if best else choice
        return best

    def _best_exit(self, activity: Activity) -> MoveChoice | None:
        prize, ways = self.goal.exit, self.ways(activity)
        if prize is None or prize.hexes.isdisjoint(ways):
            return None
        ground = survey(self.state, self.judgement.side, activity, self.ids)
        judgement, found = self.judgement, []
        for hex_ in prize.hexes.intersection(ways) - ground.halts:
            way = ways[hex_]
            if way.cost + ground.edge_cost(hex_) <= ground.allowance or not way.path:
                parting = judgement.fire_at(self.force, hex_, judgement.beside.get(hex_, ()))
                value = self.goal.leaving + self.on_the_way(way) - parting
                found.append(MoveChoice(value, hex_, exits=True))
        return max(found, default=None)
