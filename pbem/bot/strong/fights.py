"""Which attacks pay: who joins each, from where, and with which guns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance, hexside, neighbours
from engine.rules import artillery, bridges, cities, fire, headquarters, stacking
from engine.rules.zones import controllers
from engine.state import State, Unit
from pbem.bot.strikes import reaches
from pbem.bot.strong.aims import lifeline_road
from pbem.bot.strong.firepower import Site, strength, toll
from pbem.bot.strong.outlook import REACTION_RANGE, Outlook, gun_strength
from pbem.bot.strong.parties import Party

_STATIONS_WEIGHED = 2
_SOME_GUNS = 6
_STRENGTH_TO_A_POINT = 7
_LARGEST_TEAM = 4
_GUN_PRICE = 0.02
"""Points for each point of strength, since a gun fires only once in a turn."""
_POINT_PRICE = 0.2
"""For a command point."""
_OTHER_CHANCES = 0.6
"""How much of its own best attack a stack gives up by joining another's."""
_KEPT = 0.8
"""The chance that a city hex, once taken, is still held at the end."""
_ROAD_OPENED = 0.4
_WAY_CLEARED = 4.0
"""Points, for what those who follow are spared."""
_WORN_DOWN = 0.8
"""How much of a hex's worth goes with its garrison, step by step."""
_REACTION = 0.4
"""The chance that an unused stack near the objective comes to its help."""


class AttackPosition(NamedTuple):
    """A party's part in an attack."""

    party: Party
    station: Hex


@dataclass(frozen=True)
class Fight:
    objective: Hex
    posts: tuple[AttackPosition, ...]
    guns: tuple[Unit, ...]
    gain: float
    """In victory points, over what its parties could do otherwise."""
    cleared: float
    advancing: Party | None


class Planner:
    """For one side's attacks in one state. `otherwise` is each party's value with no attack."""

    def __init__(
        self,
        outlook: Outlook,
        state: State,
        activity: Activity,
        otherwise: Mapping[Party, float],
        spent: Collection[str] = (),
    ) -> None:
        self.outlook, self.state, self.activity = outlook, state, activity
        self._otherwise = otherwise
        friends = state.on_map(outlook.side)
        self._hqs = [unit for unit in friends if unit.kind.hq]
        self._guns = [
            unit
            for unit in friends
            if unit.kind.artillery and unit.steps and not unit.fired and unit.id not in spent
            if not controllers(state, outlook.side.enemy, unit.at)
        ]
        self._directed = {hq: [g for g in self._guns if self._directs(hq, g)] for hq in self._hqs}
        self._bounties = self._find_bounties()
        self._shots: dict[tuple[Unit, Hex, Hex], float] = {}
        self._batteries: dict[tuple[Hex, AttackPosition], list[Unit]] = {}

    def _find_bounties(self) -> dict[Hex, float]:
        """What clearing a hex is worth in itself: a city, a road to one, or the way ahead."""
        state, outlook, stakes = self.state, self.outlook, self.outlook.stakes
        kept = _KEPT if stakes.turns_left else 1
        theirs = cities.held_by(state, outlook.side.enemy).intersection(stakes.cities)
        found = {hex_: kept * stakes.cities[hex_] for hex_ in theirs}
        for lifeline in (each for each in stakes.lifelines if each.side is outlook.side):
            _, cut = lifeline_road(state, lifeline, outlook.enemies)
            blockers = [at for at in outlook.foes if any(distance(at, h) <= 1 for h in cut)]
            for hex_ in blockers:
                share = _ROAD_OPENED / len(blockers) / (1 + stakes.turns_left / 2)
                found[hex_] = found.get(hex_, 0) + share * lifeline.points
        for hex_ in outlook.roadblocks:
            found[hex_] = found.get(hex_, 0) + _WAY_CLEARED
        return found

    def fights(self, *, teams: bool, skip: Collection[Hex] = ()) -> list[Fight]:
        """Those that gain anything, the best first."""
        empty_cities = cities.closed_to(self.state, self.outlook.side).intersection(self._bounties)
        alone = {
            target: found
            for target in sorted(empty_cities.union(self.outlook.foes).difference(skip))
            if (found := [f for party in self._otherwise for f in self._alone(party, target)])
        }
        found = [fight for fights in alone.values() for fight in fights]
        for target, fights in alone.items() if teams else ():
            elsewhere = dict.fromkeys(self._otherwise, 0.0)
            for fight in (f for other in alone.keys() - {target} for f in alone[other]):
                party = fight.posts[0].party
                elsewhere[party] = max(elsewhere[party], _OTHER_CHANCES * fight.gain)
            found += self._together(fights, elsewhere)
        return sorted((fight for fight in found if fight.gain > 0), key=lambda fight: -fight.gain)

    def _alone(self, party: Party, target: Hex) -> list[Fight]:
        ways = party.ways(self.activity)
        board, beside = self.state.board, self.outlook.beside

        def at_a_glance(hex_: Hex) -> float:
            river = hexside(hex_, target) in board.river_at
            shot = strength(party.force, board.terrain[hex_], board.terrain[target], river=river)
            lost = self.outlook.fire_at(party.force, hex_, beside.get(hex_, ()), _SOME_GUNS)
            return shot / _STRENGTH_TO_A_POINT - lost + party.on_the_way(ways[hex_])

        stations = sorted(
            filter(ways.__contains__, neighbours(target)), key=at_a_glance, reverse=True
        )
        return [
            self._weigh(target, (AttackPosition(party, h),)) for h in stations[:_STATIONS_WEIGHED]
        ]

    def _together(self, alone: Sequence[Fight], elsewhere: Mapping[Party, float]) -> list[Fight]:
        """Add one party after another, even at a loss: the defender fires only once at them all."""
        team = max(alone, key=lambda fight: fight.gain)
        best, found, forgone = team.gain, [], 0.0
        while len(team.posts) < _LARGEST_TEAM:
            larger = [(*team.posts, *f.posts) for f in alone if self._fits(team.posts, f.posts[0])]
            if not larger:
                break
            team = max(
                (self._weigh(team.objective, posts) for posts in larger),
                key=lambda fight: fight.gain - elsewhere[fight.posts[-1].party],
            )
            forgone += elsewhere[team.posts[-1].party]
            if team.gain - forgone > best:
                best = team.gain - forgone
                found.append(replace(team, gain=best))
        return found

    def _fits(self, posts: Sequence[AttackPosition], post: AttackPosition) -> bool:
        if any(post.party is other.party for other in posts):
            return False
        there = [u for other in posts if other.station == post.station for u in other.party.units]
        if not there:
            return True
        stack = list(dict.fromkeys([*self.state.stack(post.station), *there, *post.party.units]))
        return stacking.may_stack(stack) and not stacking.masked_by_designation(stack)

    def _weigh(self, target: Hex, posts: tuple[AttackPosition, ...]) -> Fight:
        state, outlook = self.state, self.outlook
        gain = -_POINT_PRICE * len({post.party.start for post in posts})
        direct = watching = 0.0
        for station, incoming in self._defensive_fire(target, posts).items():
            here = [post.party for post in posts if post.station == station]
            force = tuple(troops for party in here for troops in party.force)
            lost = toll(force, Site(state.board.terrain[station]), int(incoming))
            shots = (self._shot(unit, station, target) for party in here for unit in party.units)
            direct += (1 - lost.share) * sum(shots)
            gain += (1 - lost.share) * sum(party.aim.engaging(station) for party in here)
            gain, watching = gain - lost.worth, max(watching, 1 - lost.share**2 / 2)  # 13.42
        foe, site = outlook.foes.get(target), outlook.sites[target]
        defenders, bounty = foe.force if foe else (), self._bounties.get(target, 0)

        def outcome(guns: Sequence[Unit]) -> float:
            result = toll(
                defenders, site, int(direct + watching * gun_strength(guns)), offensive=True
            )
            progress = max(result.cleared, _WORN_DOWN * result.share)
            return result.worth + bounty * progress - _GUN_PRICE * gun_strength(guns)

        battery = self._battery(target, posts[0])
        guns = max((battery[:number] for number in range(len(battery) + 1)), key=outcome)
        result = toll(defenders, site, int(direct + watching * gun_strength(guns)), offensive=True)
        gain += outcome(guns)
        beaten = target if result.share > 0.5 else None
        advances: dict[Party, float] = {}
        for party, station in posts:
            staying = party.value(station, beaten)
            gain += staying + party.on_the_way(party.ways(self.activity)[station])
            gain -= self._otherwise[party]
            if not bridges.unbridged_river(state, station, target):
                advances[party] = party.value(target, target) - staying
        advancing = max(advances, key=advances.__getitem__, default=None)
        taking = bounty if target in state.board.city_hexes else 0
        if advancing is None or advances[advancing] + taking <= 0:
            gain, advancing = gain - taking * result.cleared, None
        else:
            gain += result.cleared * advances[advancing]
        return Fight(target, posts, tuple(guns), gain, result.cleared, advancing)

    def _shot(self, unit: Unit, start: Hex, target: Hex) -> float:
        if (key := (unit, start, target)) not in self._shots:
            moved = Unit(unit.counter, start, unit.steps, marks=unit.marks)
            shot = fire.direct_shot(self.state, moved, target, unit.steps)
            self._shots[key] = 0 if unit.kind.hq else shot.strength or 0
        return self._shots[key]

    def _defensive_fire(self, target: Hex, posts: Sequence[AttackPosition]) -> dict[Hex, float]:
        """Each enemy beside the attackers fires where he is strongest, and the guns join in."""
        outlook = self.outlook
        incoming = dict.fromkeys((post.station for post in posts), 0.0)
        for unit in dict.fromkeys(u for hex_ in incoming for u in outlook.beside.get(hex_, ())):
            shot, hex_ = max(
                (self._shot(unit, unit.at, h), h) for h in incoming if adjacent(unit.at, h)
            )
            incoming[hex_] += shot
        hardest = max(incoming, key=incoming.__getitem__)
        if hardest in outlook.beside:
            incoming[hardest] += outlook.defensive_guns(hardest)
        reactors = (
            self._shot(unit, target, hardest)
            for unit in outlook.reserves
            if 0 < distance(unit.at, target) <= REACTION_RANGE and not adjacent(unit.at, hardest)
        )
        incoming[hardest] += _REACTION * max(reactors, default=0)
        return incoming

    def _battery(self, target: Hex, post: AttackPosition) -> list[Unit]:
        """The most guns that one HQ could bring to bear (13.4 to 13.6), shortest range first."""
        if (target, post) not in self._batteries:
            formation = post.party.units[0].formation
            batteries = (
                [gun for gun in self._directed[hq] if reaches(gun, target)]
                for hq in self._hqs
                if headquarters.superior(hq.counter, formation)
                and headquarters.in_range(hq, post.station)
            )
            guns = max(batteries, key=gun_strength, default=[])
            self._batteries[target, post] = sorted(guns, key=lambda gun: (gun.kind.range, gun.id))
        return self._batteries[target, post]

    def _directs(self, hq: Unit, gun: Unit) -> bool:
        assault = self.activity is Activity.ASSAULT
        if not headquarters.in_range(hq, gun.hex):
            return False
        if hq.side is Side.NATO:
            return hq.formation.nation == gun.formation.nation and (
                assault or not hq.kind.divisional
            )
        army = gun.formation.division is None
        return assault if army else artillery.pooled(self.state, hq.formation, gun.formation)
