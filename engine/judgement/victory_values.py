"""What things are worth in victory points, as the scenario's conditions stand now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

from engine.forces import MAX_STEPS, Airframe, Side
from engine.hexes import Hex, Hexside
from engine.judgement.firepower import Force, Troops
from engine.judgement.objectives import objective_of
from engine.rules import cities, victory
from engine.rules.fire import Losses
from engine.rules.movement import exit_hexes
from engine.scenario import Counted, Tally, Test
from engine.state import State, Unit

_DECISIVE = 12
"""Points that an outright win at the end is reckoned as."""
_SUDDEN = 24
_FOR_FIGHTING = 0.2
"""What a step is worth for each point of its power, while there are turns left to use it."""
_EXPENDABLE = 0.4
"""How much of that is left for an attacker whose losses score nothing."""
_TURNS_OF_USE = 4
_HQ_POWER = 8
_HELICOPTER_POWER = 2
_LEAST_WORTH = 0.15
_LIKELY_TO_SCORE = 0.3
_FEARED_TO_SCORE = 0.7
"""The chance that an enemy step will reach its prize."""


@dataclass(frozen=True)
class Prize:
    """Points for each step that ends the game in some hexes, or leaves the map from them."""

    tally: Tally
    hexes: frozenset[Hex]
    points: float
    exits: bool
    sudden: bool = False

    def open_to(self, unit: Unit) -> bool:
        tally, formation = self.tally, unit.formation
        return (
            unit.side is tally.of
            and tally.airmobile in (None, unit.kind.airmobile)
            and formation.id in (tally.formations or (formation.id,))
            and (tally.what is not Counted.UNSHATTERED or formation.shatter > 0)
        )


@dataclass(frozen=True)
class SupplyLine:
    """Points that hang on a side's line of communication from a city."""

    side: Side
    city: frozenset[Hex]
    edge: frozenset[Hex]
    points: float


class VictoryValues:
    """The worth in victory points of steps, cities, crossings and exits, for one side."""

    def __init__(self, state: State, side: Side) -> None:
        self._state, self._side = state, side
        self.turns_left = len(state.scenario.turns) - state.tracks.turn
        self.prizes: list[Prize] = []
        self.supply_lines: list[SupplyLine] = []
        self.cities: dict[Hex, float] = defaultdict(float)
        """How far the margin moves when each hex changes hands."""
        self.crossings: dict[tuple[Side, Hexside], float] = {}
        self._losses = dict.fromkeys(Side, 0.0)
        self._worths: dict[str, float] = {}
        conditions = state.scenario.victory
        for award in conditions.awards:
            if award.tally:
                self._read(award.side, award.test, award.tally, award.points)
        for win in conditions.decisive:
            points = _SUDDEN if win.at_once else _DECISIVE
            self._read(win.side, win.test, win.tally, points, sudden=win.at_once)
        self._must_attack = self._losses[side] < 1 and objective_of(state, side) is not None

    def _read(
        self, side: Side, test: Test, tally: Tally, points: int, *, sudden: bool = False
    ) -> None:
        state, area = self._state, self._state.scenario.area
        wanted = (side is tally.of) != (test is Test.NONE)
        each = points if test is Test.EACH else points / MAX_STEPS
        leaves = tally.what is Counted.EXITED or (
            tally.exited and tally.hexes is not None and not tally.hexes
        )
        match tally.what:
            case Counted.LOSSES:
                self._losses[tally.of] += points
            case Counted.CITY_HEXES:
                self._read_cities(test, tally, points, wanted=wanted)
            case Counted.CROSSINGS if wanted and not victory.count(state, tally):
                self.crossings |= {(tally.of, river): points for river in tally.hexsides}
            case _ if leaves:
                if wanted and (test is Test.EACH or not victory.count(state, tally)):
                    hexes = exit_hexes(state, tally.of) & area
                    self.prizes.append(Prize(tally, hexes, each, exits=True, sudden=sudden))
            case Counted.STEPS | Counted.UNSHATTERED if tally.hexes:
                hexes = tally.hexes & area if wanted else area - tally.hexes
                self.prizes.append(Prize(tally, hexes, each, exits=False))
            case Counted.SHATTERED | Counted.UNSHATTERED:
                self._losses[tally.of] += points / MAX_STEPS

    def _read_cities(self, test: Test, tally: Tally, points: int, *, wanted: bool) -> None:
        state = self._state
        hexes = state.board.city_hexes & state.scenario.area & (tally.hexes or state.scenario.area)
        held = hexes & cities.held_by(state, tally.of)
        for hex_ in hexes if wanted else ():
            self.cities[hex_] += points if test is Test.EACH else points / (1 + len(held)) / 2
        if edge := tally.line_to or tally.no_line_to:
            for city in filter(None, map(held.intersection, state.board.cities.values())):
                worth = points * len(city) if test is Test.EACH else points
                self.supply_lines.append(SupplyLine(tally.of, city, edge, worth))

    def worth(self, unit: Unit) -> float:
        """The worth of one step of a unit: what its loss scores, and what it might yet earn."""
        if (pool := unit.counter.pool) not in self._worths:
            kind = unit.kind
            power = kind.fire if kind.artillery else sqrt(kind.fire * kind.defense)
            hopes = max((p.points for p in self.prizes if p.open_to(unit)), default=0)
            likely = _LIKELY_TO_SCORE if unit.side is self._side else _FEARED_TO_SCORE
            worth = self._losses[unit.side] + likely * min(hopes, 2)
            worth += self._use(unit.side) * (_HQ_POWER if kind.hq else power)
            self._worths[pool] = round(max(_LEAST_WORTH, worth), 1)
        return self._worths[pool]

    def _use(self, side: Side) -> float:
        use = _FOR_FIGHTING * min(1, self.turns_left / _TURNS_OF_USE)
        return use * (_EXPENDABLE if side is self._side and self._must_attack else 1)

    def airframe_worth(self, type_: Airframe) -> float:
        """The worth of a step in the air. A helicopter could have flown again in every turn."""
        power = _HELICOPTER_POWER * max(profile.fire for profile in type_.profiles)
        return self._losses[type_.side] + self._use(type_.side) * power * bool(type_.counters)

    def cost(self, losses: Losses) -> float:
        """The worth of some steps of units that are in play."""
        return sum(self.worth(self._state.units[id_]) * steps for id_, steps in losses.items())

    def force(self, units: Iterable[Unit]) -> Force:
        return tuple(Troops(u.kind, u.steps, self.worth(u)) for u in units if u.steps)
