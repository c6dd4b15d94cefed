"""Where a side wants to go, read from the scenario's victory conditions, and by what way."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.advice.routes import costs_to
from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.rules import cities
from engine.rules.ground import Ground
from engine.rules.movement import exit_hexes
from engine.scenario import Counted, Tally
from engine.state import State, Unit


@dataclass(frozen=True)
class Objective:
    hexes: frozenset[Hex]
    exits: bool
    """The points are for leaving the map from them."""
    ground: Ground
    """The map as it would be with no counters on it."""

    @property
    def to_go(self) -> Mapping[Hex, int]:
        """The movement cost from every hex, in quarter points."""
        return costs_to(self.ground, self.hexes)

    def route(self, start: Hex) -> list[Hex]:
        """The cheapest way there, with both of its ends."""
        ground, to_go, route = self.ground, self.to_go, [start]
        while (here := route[-1]) not in self.hexes:
            route.append(
                min(ground.links[here], key=lambda h: ground.step_cost(here, h) + to_go[h])
            )
        return route

    def without(self, bridges: set[Hexside]) -> "Objective":
        """The same, once these bridges are down."""
        return replace(self, ground=replace(self.ground, blown=self.ground.blown | bridges))


def objective_of(state: State, side: Side) -> Objective | None:
    """A way off the map, else city hexes to take, else a river to cross. None for a defender."""
    tallies = [
        Tally(Counted.EXITED, tally.of) if tally.exited else tally
        for tally in state.scenario.victory.tallies
    ]
    for what in (Counted.EXITED, Counted.CITY_HEXES, Counted.CROSSINGS):
        counted = [tally for tally in tallies if (tally.what, tally.of) == (what, side)]
        if hexes := frozenset(h for tally in counted for h in _wanted(state, tally)):
            return _objective(state, side, hexes, exits=what is Counted.EXITED)
    return None


def hunt(state: State, side: Side) -> Objective | None:
    """With nothing else to take or to guard, the enemy himself."""
    hexes = frozenset(unit.at for unit in state.on_map(side.enemy))
    return _objective(state, side, hexes, exits=False) if hexes else None


def _objective(state: State, side: Side, hexes: frozenset[Hex], *, exits: bool) -> Objective:
    none: frozenset[Hex] = frozenset()
    blown, closed = frozenset(state.markers.blown), cities.closed_to(state, side)
    built = frozenset(state.markers.built)
    bare = Ground(
        state.scenario, Activity.MARCH, blown, none, closed, none, closed - hexes, none, built
    )
    return Objective(hexes, exits, bare)


def _wanted(state: State, tally: Tally) -> frozenset[Hex]:
    area, side = state.scenario.area, tally.of
    if tally.what is Counted.EXITED:
        return exit_hexes(state, side) & area
    if tally.what is Counted.CITY_HEXES:
        return cities.held_by(state, side.enemy) & (tally.hexes or area)
    if any((side, crossed) in state.real_crossings for crossed in tally.hexsides):
        return frozenset()
    return area.intersection(hex_ for river in tally.hexsides for hex_ in river)


def fights(unit: Unit) -> bool:
    """Whether its place is in the line."""
    return not (unit.kind.hq or unit.kind.artillery or unit.dummy)


def threats(state: State, side: Side, theirs: Objective) -> list[Hex]:
    """The enemy's stacks, nearest their objective first; with none, where he will come from."""
    hexes = {unit.at for unit in state.on_map(side.enemy) if fights(unit)}
    to_go = theirs.to_go
    if not hexes:
        zones = [c.zones[0] for c in state.scenario.contingents if c.side is side.enemy]
        roads = state.scenario.area.intersection(state.board.road_in)
        starts = (sorted(zone.hexes & roads) for zone in zones)
        hexes = {min(start, key=to_go.__getitem__) for start in starts if start}
    return sorted(hexes, key=lambda hex_: (to_go[hex_], hex_))
