"""Which attacks pay: who joins each, from where, and with which guns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance, hexside, neighbours
from engine.judgement.firepower import (
    MeanLosses,
    Site,
    gun_strength,
    losses_from,
    reaches,
    strength,
)
from engine.judgement.outlook import REACTION_RANGE
from engine.judgement.position import COMMAND_POINT, Judgement
from engine.rules import artillery, bridges, cities, fire, headquarters, stacking
from engine.rules.zones import controllers
from engine.state import State, Unit
from pbem.bot.strong.stack_goals import best_supply_road
from pbem.bot.strong.stack_moves import MovingStack

_STATIONS_WEIGHED = 2
_SOME_GUNS = 6
_STRENGTH_TO_A_POINT = 7
_LARGEST_TEAM = 4
_OTHER_CHANCES = 0.6
"""How much of its own best attack a stack gives up by joining another's."""
_KEPT = 0.8
"""The chance that a city hex, once taken, is still held at the end."""
_ROAD_OPENED = 0.4
_WAY_CLEARED = 4.0
"""The points for clearing an enemy off the route of those who follow."""
_WORN_DOWN = 0.8
"""How much of a hex's worth goes with its garrison, step by step."""
_REACTION = 0.4
"""The chance that an unused stack near the objective comes to its help."""


class Attacker(NamedTuple):
    """A stack in an attack, and the hex that it fires from."""

    stack: MovingStack
    station: Hex


@dataclass(frozen=True)
class AttackOption:
    """An attack that could be made, with what it is expected to gain."""

    objective: Hex
    team: tuple[Attacker, ...]
    guns: tuple[Unit, ...]
    gain: float
    """The gain in victory points, over what its stacks could do otherwise."""
    cleared: float
    advancing: MovingStack | None


class AttackPlanner:
    """Weighs one side's possible attacks. `otherwise` is each stack's value with no attack."""

    def __init__(
        self,
        judgement: Judgement,
        state: State,
        activity: Activity,
        otherwise: Mapping[MovingStack, float],
        spent: Collection[str] = (),
    ) -> None:
        self.judgement, self.state, self.activity = judgement, state, activity
        self._otherwise = otherwise
        friends = state.on_map(judgement.side)
        self._hqs = [unit for unit in friends if unit.kind.hq]
        self._guns = [
            unit
            for unit in friends
            if unit.kind.artillery and unit.steps and not unit.fired and unit.id not in spent
            if not controllers(state, judgement.side.enemy, unit.at)
        ]
        self._directed = {hq: [g for g in self._guns if self._directs(hq, g)] for hq in self._hqs}
        self._prices = {gun: judgement.gun_worth(gun) for gun in self._guns}
        self._bounties = self._find_bounties()
        self._shots: dict[tuple[Unit, Hex, Hex], float] = {}
        self._batteries: dict[tuple[Hex, Attacker], list[Unit]] = {}

    def _find_bounties(self) -> dict[Hex, float]:
        """What clearing a hex is worth in itself: a city, a road to one, or the way ahead."""
        state, judgement, values = self.state, self.judgement, self.judgement.values
        kept = _KEPT if values.turns_left else 1
        theirs = judgement.enemy_cities(state)
        found = {hex_: kept * values.cities[hex_] for hex_ in theirs}
        for supply_line in (each for each in values.supply_lines if each.side is judgement.side):
            _, cut = best_supply_road(state, supply_line, judgement.enemies)
            blockers = [
                at for at in judgement.enemy_stacks if any(distance(at, h) <= 1 for h in cut)
            ]
            for hex_ in blockers:
                share = _ROAD_OPENED / len(blockers) / (1 + values.turns_left / 2)
                found[hex_] = found.get(hex_, 0) + share * supply_line.points
        for hex_ in judgement.roadblocks:
            found[hex_] = found.get(hex_, 0) + _WAY_CLEARED
        return found

    def candidates(self, *, teams: bool, skip: Collection[Hex] = ()) -> list[AttackOption]:
        """The attacks that gain anything, the best first."""
        empty_cities = cities.closed_to(self.state, self.judgement.side).intersection(
            self._bounties
        )
        alone = {
            target: found
            for target in sorted(empty_cities.union(self.judgement.enemy_stacks).difference(skip))
            if (found := [f for stack in self._otherwise for f in self._alone(stack, target)])
        }
        found = [option for options in alone.values() for option in options]
        for target, options in alone.items() if teams else ():
            elsewhere = dict.fromkeys(self._otherwise, 0.0)
            for option in (f for other in alone.keys() - {target} for f in alone[other]):
                stack = option.team[0].stack
                elsewhere[stack] = max(elsewhere[stack], _OTHER_CHANCES * option.gain)
            found += self._together(options, elsewhere)
        return sorted((each for each in found if each.gain > 0), key=lambda each: -each.gain)

    def _alone(self, stack: MovingStack, target: Hex) -> list[AttackOption]:
        ways = stack.ways(self.activity)
        board, beside = self.state.board, self.judgement.beside

        def at_a_glance(hex_: Hex) -> float:
            river = hexside(hex_, target) in board.river_at
            shot = strength(stack.force, board.terrain[hex_], board.terrain[target], river=river)
            lost = self.judgement.fire_at(stack.force, hex_, beside.get(hex_, ()), _SOME_GUNS)
            return shot / _STRENGTH_TO_A_POINT - lost + stack.on_the_way(ways[hex_])

        stations = sorted(
            filter(ways.__contains__, neighbours(target)), key=at_a_glance, reverse=True
        )
        return [self._weigh(target, (Attacker(stack, h),)) for h in stations[:_STATIONS_WEIGHED]]

    def _together(
        self, alone: Sequence[AttackOption], elsewhere: Mapping[MovingStack, float]
    ) -> list[AttackOption]:
        """Joint attacks, adding a stack at a time even at a loss: the defender fires only once."""
        joint = max(alone, key=lambda option: option.gain)
        best, found, forgone = joint.gain, [], 0.0
        while len(joint.team) < _LARGEST_TEAM:
            larger = [(*joint.team, *f.team) for f in alone if self._fits(joint.team, f.team[0])]
            if not larger:
                break
            joint = max(
                (self._weigh(joint.objective, team) for team in larger),
                key=lambda option: option.gain - elsewhere[option.team[-1].stack],
            )
            forgone += elsewhere[joint.team[-1].stack]
            if joint.gain - forgone > best:
                best = joint.gain - forgone
                found.append(replace(joint, gain=best))
        return found

    def _fits(self, team: Sequence[Attacker], member: Attacker) -> bool:
        if any(member.stack is other.stack for other in team):
            return False
        there = [u for other in team if other.station == member.station for u in other.stack.units]
        if not there:
            return True
        there = [*self.state.stack(member.station), *there, *member.stack.units]
        stack = list(dict.fromkeys(there))
        return stacking.may_stack(stack) and not stacking.masked_by_designation(stack)

    def _weigh(self, target: Hex, team: tuple[Attacker, ...]) -> AttackOption:
        state, judgement = self.state, self.judgement
        gain = -COMMAND_POINT * len({member.stack.start for member in team})
        direct = watching = 0.0
        for station, incoming in self._defensive_fire(target, team).items():
            here = [member.stack for member in team if member.station == station]
            force = tuple(troops for stack in here for troops in stack.force)
            lost = losses_from(force, Site(state.board.terrain[station]), int(incoming))
            shots = (self._shot(unit, station, target) for stack in here for unit in stack.units)
            direct += (1 - lost.share) * sum(shots)
            gain += (1 - lost.share) * sum(stack.goal.engaging(station) for stack in here)
            gain, watching = gain - lost.worth, max(watching, 1 - lost.share**2 / 2)  # 13.42
        enemy, site = judgement.enemy_stacks.get(target), judgement.sites[target]
        defenders, bounty = enemy.force if enemy else (), self._bounties.get(target, 0)

        def losses(guns: Sequence[Unit]) -> MeanLosses:
            total = int(direct + watching * gun_strength(guns))
            return losses_from(defenders, site, total, offensive=True)

        def outcome(guns: Sequence[Unit]) -> float:
            result = losses(guns)
            progress = max(result.cleared, _WORN_DOWN * result.share)
            return result.worth + bounty * progress - sum(self._prices[gun] for gun in guns)

        battery = self._battery(target, team[0])
        guns = max((battery[:number] for number in range(len(battery) + 1)), key=outcome)
        result = losses(guns)
        gain += outcome(guns)
        beaten = target if result.share > 0.5 else None
        advances: dict[MovingStack, float] = {}
        for stack, station in team:
            staying = stack.value(station, beaten)
            gain += staying + stack.on_the_way(stack.ways(self.activity)[station])
            gain -= self._otherwise[stack]
            if not bridges.unbridged_river(state, station, target):
                advances[stack] = stack.value(target, target) - staying
        advancing = max(advances, key=advances.__getitem__, default=None)
        taking = bounty if target in state.board.city_hexes else 0
        if advancing is None or advances[advancing] + taking <= 0:
            gain, advancing = gain - taking * result.cleared, None
        else:
            gain += result.cleared * advances[advancing]
        return AttackOption(target, team, tuple(guns), gain, result.cleared, advancing)

    def _shot(self, unit: Unit, start: Hex, target: Hex) -> float:
        if (key := (unit, start, target)) not in self._shots:
            moved = Unit(unit.counter, start, unit.steps, marks=unit.marks)
            shot = fire.direct_shot(self.state, moved, target, unit.steps)
            self._shots[key] = 0 if unit.kind.hq else shot.strength or 0
        return self._shots[key]

    def _defensive_fire(self, target: Hex, team: Sequence[Attacker]) -> dict[Hex, float]:
        """The fire on each attacking hex. Each enemy fires where he is strongest; guns join in."""
        judgement = self.judgement
        incoming = dict.fromkeys((member.station for member in team), 0.0)
        for unit in dict.fromkeys(u for hex_ in incoming for u in judgement.beside.get(hex_, ())):
            shot, hex_ = max(
                (self._shot(unit, unit.at, h), h) for h in incoming if adjacent(unit.at, h)
            )
            incoming[hex_] += shot
        hardest = max(incoming, key=incoming.__getitem__)
        if hardest in judgement.beside:
            incoming[hardest] += judgement.defensive_guns(hardest)
        reactors = (
            self._shot(unit, target, hardest)
            for unit in judgement.reserves
            if 0 < distance(unit.at, target) <= REACTION_RANGE and not adjacent(unit.at, hardest)
        )
        incoming[hardest] += _REACTION * max(reactors, default=0)
        return incoming

    def _battery(self, target: Hex, member: Attacker) -> list[Unit]:
        """The most guns that one HQ could bring to bear (13.4 to 13.6), shortest range first."""
        if (target, member) not in self._batteries:
            formation = member.stack.units[0].formation
            batteries = (
                [gun for gun in self._directed[hq] if reaches(gun, target)]
                for hq in self._hqs
                if headquarters.superior(hq.counter, formation)
                and headquarters.in_range(hq, member.station)
            )
            guns = max(batteries, key=gun_strength, default=[])
            self._batteries[target, member] = sorted(guns, key=lambda gun: (gun.kind.range, gun.id))
        return self._batteries[target, member]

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
