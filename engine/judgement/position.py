"""What a step, a hex and an unfired gun are worth to one side, with the enemy's attacks to come.

The defaults and the computer both judge by this. Every figure is in victory points, and comes from
a state that was assumed from the side's view.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from math import prod
from statistics import fmean

from engine.board import Terrain
from engine.decisions import Activity
from engine.forces import Airframe, Side
from engine.hexes import Hex, distance, hexside, neighbours, within
from engine.judgement.firepower import (
    gun_strength,
    reaches,
)
from engine.judgement.objectives import (
    frontline,
    objective_of,
    threats,
)
from engine.judgement.outlook import ATTACKED, CLOSE, NATO_ATTACKS, REACTION_RANGE, Outlook
from engine.judgement.victory_values import SupplyLine
from engine.rules import victory
from engine.rules.bridges import intact
from engine.rules.missions import serves
from engine.state import State, Unit
from engine.work import spend

_USUAL_STEP = 1.6
"""The worth of a step where each loss scores a point, early in the game."""
_FIRE_SILENCED = 1.25
"""What a kill in defence counts for, since the step that is killed does not fire back."""
_FIRST_GUN, _LAST_GUN = 0.3, 3.0
"""A gun kept back is worth this many that fire: a little while many are left, then far more."""
_SPARE_GUN = 0.02
"""The least worth of each point of strength, while its side can still attack."""
_IN_OWN_MOVE = 0.35
"""What fire that is saved for the side's own move counts for, against fire in defence."""
_STRONGPOINTS = {Terrain.CITY: 1.0, Terrain.TOWN: 1.0, Terrain.HEAVY_WOODS: 0.3}
_DUG_IN, _AT_A_BRIDGE, _ANY_GROUND = 0.5, 0.7, 0.15
_BARS_THE_WAY = 0.03
"""The share of what the enemy has at stake that each point of a strongpoint on his way bars."""
EARLY = 0.3
"""The share of a prize that standing on it is worth before the last turn."""
_PRESSING_ON, _FREE_TO_MOVE, _IN_RESERVE = 0.25, 0.08, 0.04
"""The worth of each step's turn: with a prize or a target, with neither, or as a reserve."""
_READY_TO_REACT = 0.15
COMMAND_POINT = 0.2
IN_COMMAND = 1.5
"""The worth of each of an HQ's command points, with all of its line in range."""
_A_ROUTE = 60
"""The work of following an enemy stack's way."""


class Judgement(Outlook):
    """One side's reckoning of one position: the enemy's threats, and what things are worth.

    `hex_worths` are the player's own values for hexes, which take the place of `hex_worth`.
    """

    def __init__(
        self, state: State, side: Side, hex_worths: Mapping[Hex, float] | None = None
    ) -> None:
        super().__init__(state, side)
        self._hex_worths = dict(hex_worths or {})
        self._cuts: dict[tuple[frozenset[str], Hex], float] = {}

    @cached_property
    def scale(self) -> float:
        """How dear steps are here, as a share of the usual. What merely saves steps goes by it."""
        line = [unit for unit in self._friends + self.enemies if frontline(unit)]
        return fmean([self.values.worth(unit) for unit in line] or [_USUAL_STEP]) / _USUAL_STEP

    @cached_property
    def fire_worth(self) -> float:
        """What each point of strength gains when it is fired at an attacker (11.42)."""
        line = [unit for unit in self.enemies if frontline(unit)]
        each = [self.values.worth(unit) / (2 * unit.kind.defense + 1) for unit in line]
        return _FIRE_SILENCED * fmean(each or [0])

    def gun_worth(self, gun: Unit, firing: Collection[str] = ()) -> float:
        """What keeping a gun unfired is worth, if those in `firing` fire. The last is dearest."""
        if gun.fired or not gun.steps:
            return 0
        return gun_strength([gun]) * max(self._in_defence(gun, firing), self._in_own_move(gun))

    def kept_for_defence(self, gun: Unit, firing: Collection[str] = ()) -> bool:
        """Whether a gun's worth comes from the enemy's attacks to come, and not from its side's."""
        return self._in_defence(gun, firing) > self._in_own_move(gun)

    def _in_defence(self, gun: Unit, firing: Collection[str]) -> float:
        """The worth of each point of a gun's strength against the attacks to come."""
        own, formation = gun_strength([gun]), gun.formation
        if self.side is Side.PACT:  # one gun of the division defends (13.63)
            kin = [g for g in self._own_guns if g.formation.division == formation.division]
        else:
            kin = [g for g in self._own_guns if g.formation.nation == formation.nation]
        others = [
            other
            for other in kin
            if other.id != gun.id and not other.fired
            if distance(other.at, gun.at) <= max(other.kind.range, gun.kind.range)
        ]
        gone = gun_strength(other for other in others if other.id in firing) + own / 2
        scarcity = _FIRST_GUN + _LAST_GUN * (gone / (own + gun_strength(others))) ** 2
        if self.side is Side.PACT:
            scarcity = min(1, scarcity) * (formation.division is not None)
        return self.chance_of_attack(gun.at, gun.kind.range) * scarcity * self.fire_worth

    def _in_own_move(self, gun: Unit) -> float:
        """The worth of each point of a gun's strength to the side's own missions to come."""
        state = self.state
        if state.tracks.active and state.active.side is self.side:
            return _SPARE_GUN * self.scale  # the side is choosing among those missions now
        majors = map(state.formation, self._to_act)
        if not any(serves(each, gun.formation, Activity.ASSAULT) for each in majors):
            return 0
        plotted = any(
            activity and activity.attack and state.formation(id_).division == gun.formation.division
            for id_, activity in state.plan.items()
        )
        wanted = (plotted or state.scenario.advanced) and any(
            reaches(gun, hex_) for hex_ in self.enemy_stacks
        )
        return _IN_OWN_MOVE * self.fire_worth if wanted else _SPARE_GUN * self.scale

    def helicopter_worth(self, type_: Airframe) -> float:
        """What each point of a helicopter's strength would gain later this turn, if kept back."""
        own_move = any(self.state.formation(id_).nation == type_.nation for id_ in self._to_act)
        chance = 1 - prod(1 - chance for chance in self.attacks_to_come.values())
        return self.fire_worth * max(own_move * _IN_OWN_MOVE, chance / 2)

    def turn_worth(self, units: Sequence[Unit]) -> float:
        """What staying unused is worth to these units: their mission, a reaction or a move."""
        return self.scale * sum(u.steps * self._turn_of(u) for u in units if not u.used)

    def _turn_of(self, unit: Unit) -> float:
        plot = self.state.plan.get(unit.formation.id, Activity.HASTY)
        if plot is None:
            return 0
        if not self._yet_to_act(unit) or plot is Activity.RESERVE:
            worth = _IN_RESERVE * bool(self.values.turns_left)
        elif frontline(unit) and plot.attack and self.has_targets(unit.at):
            worth = _PRESSING_ON if self.side is Side.PACT else _PRESSING_ON * NATO_ATTACKS
        elif any(prize.open_to(unit) for prize in self.values.prizes):
            worth = _PRESSING_ON
        else:
            worth = _FREE_TO_MOVE * bool(self.values.turns_left)
        reserve = self.side is Side.NATO or plot is Activity.RESERVE
        if reserve and frontline(unit) and unit.at not in self.beside:
            worth += _READY_TO_REACT * self.chance_of_attack(unit.at, REACTION_RANGE)
        return worth

    def hex_worth(self, hex_: Hex) -> float:
        """What it costs to let the enemy have a hex: its points, and its use as a strongpoint."""
        if hex_ not in self._hex_worths:
            self._hex_worths[hex_] = self.points_in(hex_) + self._as_a_strongpoint(hex_)
        return self._hex_worths[hex_]

    def cost_of_leaving(self, hex_: Hex, left: Sequence[Unit]) -> float:
        """What is risked of a hex's worth when only these units stay in it."""
        exposed = not any(unit.steps for unit in left) and self.attacks_on(hex_)
        return ATTACKED * self.hex_worth(hex_) if exposed else 0

    def points_in(self, hex_: Hex) -> float:
        """The points that hang on a hex: as a city, or as the far end of a crossing that scores."""
        state, enemy = self.state, self.side.enemy
        crossings = (
            self.values.crossings.get((enemy, bridge), 0)
            for near in neighbours(hex_)
            if intact(state, bridge := hexside(hex_, near)) and state.stack(near, enemy)
        )
        return self.values.cities.get(hex_, 0) + ATTACKED * max(crossings, default=0)

    def _as_a_strongpoint(self, hex_: Hex) -> float:
        state = self.state
        if not (self.values.turns_left or self.attacks_to_come):
            return 0
        worth = _STRONGPOINTS.get(state.board.terrain[hex_], _ANY_GROUND)
        worth += _DUG_IN * (hex_ in state.markers.positions)
        worth += _AT_A_BRIDGE * any(intact(state, hexside(hex_, h)) for h in neighbours(hex_))
        worth *= self.scale
        if self.at_stake and (theirs := objective_of(state, self.side.enemy)):
            spend(_A_ROUTE * len(self.enemy_stacks))
            near = (at for at in threats(state, self.side, theirs) if distance(at, hex_) <= CLOSE)
            if any(not within(hex_, 1).isdisjoint(theirs.route(at)[1:]) for at in near):
                worth *= 1 + _BARS_THE_WAY * self.at_stake
        return worth

    def post_worth(self, units: Sequence[Unit], hex_: Hex) -> float:
        """What these units earn by standing in a hex: a prize, or a cut line, less the danger."""
        left = self.values.turns_left
        prizes = sum(
            prize.points * unit.steps * (EARLY if left else 1)
            for prize in self.values.prizes
            for unit in units
            if hex_ in prize.hexes and not prize.exits and prize.open_to(unit)
        )
        cut = self._lines_cut(units, hex_) if left <= 1 else 0
        return prizes + cut * (EARLY if left else 1) - self.danger(units, hex_)

    def _lines_cut(self, units: Sequence[Unit], hex_: Hex) -> float:
        """The points of the enemy's lines of communication that only these units there cut."""
        lines = [line for line in self.values.supply_lines if line.side is not self.side]
        key = (frozenset(unit.id for unit in units), hex_)
        if lines and units and key not in self._cuts:
            without = self.state.copy()
            without.units = {id_: u for id_, u in without.units.items() if id_ not in key[0]}
            there = without.copy()
            there.units |= {unit.id: Unit(unit.counter, hex_, unit.steps) for unit in units}
            spend(len(lines) * len(self.state.scenario.area))

            def is_open(state: State, line: SupplyLine) -> bool:
                reached = victory.in_communication(state, line.side, line.edge)
                return not line.city.isdisjoint(reached)

            self._cuts[key] = sum(
                line.points for line in lines if is_open(without, line) and not is_open(there, line)
            )
        return self._cuts.get(key, 0)
