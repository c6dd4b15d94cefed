"""Units that move as one, and what each hex that they could end in is worth."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from engine.board import Terrain
from engine.decisions import Activity
from engine.forces import MAX_STEPS, Kind, Side, UnitType
from engine.hexes import Hex, distance, hexside
from engine.interpreting.routes import Way
from engine.rules import cities
from engine.rules.movement_costs import survey
from engine.rules.reaction import same_command
from engine.rules.stacking import STACKING_LIMIT
from engine.state import State, Unit, ids, total_steps
from pbem.bot.marches import reachable
from pbem.bot.objectives import fights, serves_the_line
from pbem.bot.strikes import reaches
from pbem.bot.strong.aims import Aim, aim_of
from pbem.bot.strong.firepower import Force, Site, Troops, duel
from pbem.bot.strong.outlook import REACTION_RANGE, Outlook, gun_strength

_ATTACKED = 0.4
"""The chance that the enemy takes an opening."""
_ATTACKED_ALONE = 0.55
"""The same for a stack in reach of several enemies, with no friend near enough to avenge it."""
_ATTACKED_UNESCORTED = 0.6
"""The same for guns, engineers and HQs by themselves."""
_MUTUAL_SUPPORT = 4
"""Hexes."""
_PRUDENCE = 0.12
"""How much cover counts where no enemy can reach yet."""
_ANY_ENEMY = (Troops(Kind("", "", UnitType.MECH, 3, 3), MAX_STEPS, 1),)
_STAYING = 0.1
"""Points for a stack that stays unused, so that it can react or work."""
_HEXES_WEIGHED = 24
"""Of those within the enemy's reach."""


class Choice(NamedTuple):
    value: float
    hex: Hex
    exits: bool = False


def parties_of(units: Iterable[Unit]) -> list[list[Unit]]:
    """A formation's vehicles in one hex keep together, and so does a Pact regiment."""
    found: dict[object, list[Unit]] = {}
    for unit in units:
        together = fights(unit) and (unit.formation.regiment or not unit.kind.infantry)
        key = (unit.hex, unit.contingent, unit.formation.id, unit.kind.foot)
        party = found.setdefault(key if together else unit.id, [])
        if total_steps(party) + unit.steps > STACKING_LIMIT:
            party = found[unit.id] = []
        party.append(unit)
    return list(found.values())


class Party:
    """It is weighed in the state that it was made with. `unsettled` units may yet move away."""

    def __init__(
        self, outlook: Outlook, state: State, units: Sequence[Unit], unsettled: Collection[str]
    ) -> None:
        self.outlook, self.state, self.units = outlook, state, list(units)
        self.ids, self.start = ids(self.units), units[0].hex
        self.force = outlook.stakes.force(units)
        self._posted = [
            unit
            for unit in state.on_map(outlook.side)
            if unit.id not in unsettled and unit.id not in self.ids
        ]
        self._guns = [unit for unit in state.on_map(outlook.side) if unit.kind.artillery]
        self._line = [unit for unit in self._posted if fights(unit)]
        self._company = {unit.at for unit in self._posted}
        self._ways: dict[Activity, dict[Hex, Way]] = {}
        self._covers: dict[Site, float] = {}
        self._risks: dict[tuple[Hex, Hex | None], float] = {}

    @cached_property
    def aim(self) -> Aim:
        return aim_of(self.outlook, self.state, self.units, self._posted)

    def ways(self, activity: Activity) -> dict[Hex, Way]:
        if activity not in self._ways:
            self._ways[activity] = reachable(self.state, self.units, activity)
        return self._ways[activity]

    def value(self, hex_: Hex, beaten: Hex | None = None) -> float:
        """Of ending its move there, once the enemy in `beaten` is out of the fight."""
        return self._promise(hex_) - self._risk(hex_, beaten)

    def _promise(self, hex_: Hex) -> float:
        site = self.outlook.sites[hex_]
        if site not in self._covers:
            danger = duel(_ANY_ENEMY, (Terrain.CLEAR, False), 0, self.force, site, 0)
            self._covers[site] = -_PRUDENCE * danger * bool(self.outlook.stakes.turns_left)
        return self.aim.at(hex_) + self._covers[site]

    def _risk(self, hex_: Hex, beaten: Hex | None = None) -> float:
        """What it adds to the danger of any friends there. With its help, that may be less."""
        if (hex_, beaten) not in self._risks:
            there = self._force_in(hex_)
            risk = self._danger(there + self.force, hex_, beaten)
            self._risks[hex_, beaten] = risk - (self._danger(there, hex_, beaten) if there else 0)
        return self._risks[hex_, beaten]

    def _danger(self, force: Force, hex_: Hex, beaten: Hex | None) -> float:
        outlook = self.outlook
        danger = outlook.strike_risk(force, hex_)
        if outlook.attacks_on(hex_):
            exposure = outlook.exposure(force, hex_, self._help(hex_), beaten)
            danger += self._temptation(force, hex_) * exposure
        return danger

    def _temptation(self, force: Force, hex_: Hex) -> float:
        if all(serves_the_line(kind) for kind, *_ in force):
            return _ATTACKED_UNESCORTED
        supported = any(distance(unit.at, hex_) <= _MUTUAL_SUPPORT for unit in self._line)
        return _ATTACKED_ALONE if self.outlook.attacks_on(hex_)[1:] and not supported else _ATTACKED

    def _help(self, hex_: Hex) -> int:
        """The defensive fire that guns and neighbours are likely to add."""
        guns = gun_strength(gun for gun in self._guns if reaches(gun, hex_))
        beside = gun_strength(unit for unit in self._line if distance(unit.at, hex_) == 1)
        return (min(guns, 24 if self.outlook.side is Side.NATO else 12) + beside) // 9 * 3

    def on_the_way(self, way: Way) -> float:
        """Points won by passing through cities and over rivers, less what fire and mines take."""
        stakes, side = self.outlook.stakes, self.outlook.side
        gain = -self.outlook.passage(self.force, self.start, way)
        if self._cities_to_retake:
            gain += sum(stakes.cities[h] for h in self._cities_to_retake.intersection(way.path))
        if self._may_score_a_crossing and way.path:
            crossed = (hexside(*step) for step in pairwise((self.start or way.path[0], *way.path)))
            gain += max(stakes.crossings.get((side, each), 0) for each in crossed)
        return gain

    @cached_property
    def _cities_to_retake(self) -> frozenset[Hex]:
        theirs = cities.held_by(self.state, self.outlook.side.enemy)
        return theirs.intersection(self.outlook.stakes.cities) - cities.closed_to(
            self.state, self.outlook.side
        )

    @cached_property
    def _may_score_a_crossing(self) -> bool:
        side, crossed = self.outlook.side, self.state.real_crossings
        wanted = {each for each in self.outlook.stakes.crossings if each[0] is side}
        return bool(wanted and self.force) and wanted.isdisjoint(crossed)

    def best_move(self, activity: Activity) -> Choice | None:
        """With no objective. In an attack it is fired on if it ends next to the enemy (11.82)."""
        ways, outlook = self.ways(activity), self.outlook
        eventful = self._cities_to_retake or self._may_score_a_crossing
        extras = {h: self.on_the_way(w) if eventful or w.fires else 0 for h, w in ways.items()}
        for hex_ in (ways.keys() & outlook.beside.keys()) - {self.start} if activity.attack else ():
            guns = outlook.defensive_guns(hex_)
            extras[hex_] -= outlook.fire_at(self.force, hex_, outlook.beside[hex_], guns)
        if self.start in extras:
            extras[self.start] += _STAYING + self._in_reserve
        choices = [self.best_of(extras), self._best_exit(activity)]
        return max(filter(None, choices), default=None)

    @cached_property
    def _in_reserve(self) -> float:
        """What staying unused is worth, since it could react to any stack near by (12.1)."""
        outlook, unit = self.outlook, self.units[0]
        if not (outlook.enemy_to_move and fights(unit)) or self.start in outlook.beside:
            return 0
        wards = {
            friend.at
            for friend in self._posted
            if same_command(unit.formation, friend.formation)
            and 0 < distance(friend.at, unit.at) <= REACTION_RANGE
        }
        saved = (
            outlook.exposure(there := self._force_in(hex_), hex_, help_ := self._help(hex_))
            - outlook.exposure(there + self.force, hex_, help_)
            for hex_ in wards
        )
        return _ATTACKED * sum(max(0, each) for each in saved)

    def _force_in(self, hex_: Hex) -> Force:
        return self.outlook.stakes.force(unit for unit in self._posted if unit.hex == hex_)

    def best_of(self, extras: Mapping[Hex, float]) -> Choice | None:
        """The best of some hexes, each with what getting there adds."""
        promises = sorted(
            ((self._promise(h) + more, h) for h, more in extras.items()), reverse=True
        )
        best, weighed = None, 0
        for promise, hex_ in promises:
            if hex_ not in self._company and hex_ != self.start:
                if best and promise <= best.value:
                    continue
                weighed += (threatened := bool(self.outlook.attacks_on(hex_)))
                if threatened and weighed > _HEXES_WEIGHED:
                    continue
            choice = Choice(promise - self._risk(hex_), hex_)
            best = max(best, choice) if best else choice
        return best

    def _best_exit(self, activity: Activity) -> Choice | None:
        prize, ways = self.aim.exit, self.ways(activity)
        if prize is None or prize.hexes.isdisjoint(ways):
            return None
        ground = survey(self.state, self.outlook.side, activity, self.ids)
        outlook, found = self.outlook, []
        for hex_ in prize.hexes.intersection(ways) - ground.halts:
            way = ways[hex_]
            if way.cost + ground.edge_cost(hex_) <= ground.allowance or not way.path:
                parting = outlook.fire_at(self.force, hex_, outlook.beside.get(hex_, ()))
                found.append(Choice(self.aim.leaving + self.on_the_way(way) - parting, hex_, True))
        return max(found, default=None)
