"""Where each side must go to score, by what routes, and who is in the front line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.decisions import Activity
from engine.forces import Kind, Side
from engine.hexes import Hex, Hexside, within
from engine.judgement import distances
from engine.rules import cities
from engine.rules.deployment import open_hexes
from engine.rules.movement import exit_hexes
from engine.rules.movement_costs import Ground
from engine.scenario import Contingent, Counted, Tally, Test
from engine.state import State, Unit

_ROUTES_WATCHED = 3


@dataclass(frozen=True)
class Objective:
    """The hexes that a side must reach to score, with the routes to them."""

    hexes: frozenset[Hex]
    exits: bool
    """Whether the points are for leaving the map from these hexes."""
    ground: Ground
    """The map as it would be with no counters on it."""
    airmobile: bool = True
    """Whether airmobile units score there too."""

    @property
    def to_go(self) -> Mapping[Hex, int]:
        """The movement cost from every hex, in quarter points."""
        ground = self.ground
        return distances.to_goals(ground.for_costing, self.hexes, frozenset(), ground.barred)

    def route(self, start: Hex) -> tuple[Hex, ...]:
        """The cheapest way there, with both of its ends."""
        return tuple(distances.route(self.ground.for_costing, self.to_go, start))

    def without(self, bridges: set[Hexside]) -> "Objective":
        """The same objective, once these bridges are down."""
        return replace(self, ground=replace(self.ground, blown=self.ground.blown | bridges))


def objective_of(state: State, side: Side) -> Objective | None:
    """Where a side must go: an exit, else cities, a river or other ground. None for a defender."""
    victory = state.scenario.victory
    tallies = [
        Tally(Counted.EXITED, tally.of) if tally.exited else tally for tally in victory.tallies
    ]
    tallies += [  # a win for leaving the enemy none of some city
        replace(win.tally, of=side)
        for win in victory.decisive
        if (win.side, win.test, win.tally.of) == (side, Test.NONE, side.enemy)
        if win.tally.what is Counted.CITY_HEXES
    ]
    penalties = [award.tally for award in victory.awards if award.side is not side]
    for what in (Counted.EXITED, Counted.CITY_HEXES, Counted.CROSSINGS, Counted.STEPS):
        counted = [t for t in tallies if (t.what, t.of) == (what, side) and t not in penalties]
        if hexes := frozenset().union(*(_wanted(state, tally) for tally in counted)):
            found = _objective(state, side, hexes, exits=what is Counted.EXITED)
            return replace(found, airmobile=any(t.airmobile is not False for t in counted))
    return None


def enemy_as_objective(state: State, side: Side) -> Objective | None:
    """The enemy's own hexes, as the objective of a side with nothing else to take or guard."""
    hexes = frozenset(unit.at for unit in state.on_map(side.enemy))
    return _objective(state, side, hexes, exits=False) if hexes else None


def _objective(state: State, side: Side, hexes: frozenset[Hex], *, exits: bool) -> Objective:
    closed = cities.closed_to(state, side)
    ground = replace(bare_ground(state, Activity.MARCH), closed=closed, barred=closed - hexes)
    return Objective(hexes, exits, ground)


def bare_ground(state: State, activity: Activity) -> Ground:
    """The map with its bridges as they are, and nothing else on it."""
    none: frozenset[Hex] = frozenset()
    blown, built = frozenset(state.markers.blown), frozenset(state.markers.built)
    return Ground(state.scenario, activity, blown, none, none, none, none, none, built)


def _wanted(state: State, tally: Tally) -> frozenset[Hex]:
    area, side = state.scenario.area, tally.of
    if tally.what is Counted.EXITED:
        return exit_hexes(state, side) & area
    if tally.what is Counted.CITY_HEXES:
        return cities.held_by(state, side.enemy) & (tally.hexes or area)
    if tally.what is Counted.STEPS:
        return tally.hexes or frozenset()
    if any((side, crossed) in state.real_crossings for crossed in tally.hexsides):
        return frozenset()
    return area.intersection(hex_ for river in tally.hexsides for hex_ in river)


def is_support_unit(kind: Kind) -> bool:
    return kind.hq or kind.artillery or kind.engineer


def frontline(unit: Unit) -> bool:
    """Whether a unit belongs in the front line: it is no HQ, gun, engineer or dummy."""
    return not (is_support_unit(unit.kind) or unit.dummy)


def threats(state: State, side: Side, theirs: Objective) -> list[Hex]:
    """The enemy's stacks, nearest their objective first; with none, where he will come from."""
    hexes = {unit.at for unit in state.on_map(side.enemy) if frontline(unit)}
    to_go = theirs.to_go
    if not hexes:
        zones = [c.zones[0] for c in state.scenario.contingents if c.side is side.enemy]
        roads = state.scenario.area.intersection(state.board.road_in)
        starts = (sorted(zone.hexes & roads) for zone in zones)
        hexes = {min(start, key=to_go.__getitem__) for start in starts if start}
    return sorted(hexes, key=lambda hex_: (to_go[hex_], hex_))


def own_routes(state: State, side: Side) -> list[tuple[Hex, ...]]:
    """The routes of the side's leading stacks on the ground. A defender has none."""
    if (objective := objective_of(state, side)) is None:
        return []
    hexes = {unit.at for unit in state.on_map(side) if frontline(unit) and not unit.kind.airmobile}
    to_go = objective.to_go
    starts = sorted(hexes - objective.hexes, key=lambda hex_: (to_go[hex_], hex_))
    return [objective.route(start) for start in starts[:_ROUTES_WATCHED]]


def enemy_routes(state: State, side: Side) -> list[tuple[Hex, ...]]:
    """The routes of the enemy's leading stacks, if he has somewhere to go."""
    if (theirs := objective_of(state, side.enemy)) is None:
        return []
    return [theirs.route(start) for start in threats(state, side, theirs)[:_ROUTES_WATCHED]]


def _enemies_to_set_up(state: State, side: Side) -> list[Contingent]:
    return [
        each
        for each in state.scenario.contingents
        if each.side is not side and not each.turn and (each.stage or 0) > state.tracks.stage
    ]


def enemy_set_up_area(state: State, side: Side) -> frozenset[Hex]:
    """The zones in which the enemy has yet to set up."""
    zones = (zone.hexes for each in _enemies_to_set_up(state, side) for zone in each.zones)
    return frozenset().union(*zones)


def cities_saved_from(state: State, side: Side) -> dict[Hex, set[Hex]]:
    """By hex, the city hexes that a unit set up there would keep from the Pact's set-up (15.1)."""
    saved: dict[Hex, set[Hex]] = {}
    for later in _enemies_to_set_up(state, side) if side is Side.NATO else ():
        for zone in later.zones:
            for city in open_hexes(state, later, zone) & state.board.city_hexes:
                for hex_ in within(city, 1) if later.clear_of_enemy else [city]:
                    saved.setdefault(hex_, set()).add(city)
    return saved
