"""Where the computer sends its helicopters, and its airmobile units."""

from dataclasses import replace
from itertools import pairwise

from engine.decisions import Activity, Topic, Travel
from engine.hexes import Hex, distance, hexside, within
from engine.interpreting import air
from engine.judgement.objectives import enemy_routes, frontline, objective_of, own_routes
from engine.orders import Area, Group, Move, Route, Send, Share
from engine.rules import bridges, helicopter_display
from engine.rules.advanced import airmobile
from engine.rules.procedure import allowed
from engine.scenario import Counted, Test
from engine.state import State, Unit

_BEARABLE_FLAK = 2
_CLEAR_OF_THE_ENEMY = 2
"""The distance in hexes beyond which there is no flak (24.13)."""
_AHEAD = slice(3, 14)
"""The part of a route where a landing is in time, and not out of reach of help."""


def helicopter_for(state: State, id_: str, target: Hex) -> Send | None:
    """A helicopter's hardest attack on a hex that does not meet too much flak, if any."""
    type_, steps = (
        state.scenario.forces.helicopter_counters[id_],
        helicopter_display.steps_on(state, id_),
    )
    for profile in sorted(type_.profiles, key=lambda profile: -profile.fire):
        order = Send(Topic.HELI, id_, profile.mode)
        launch = air.best_launch(state, type_, id_, steps, [target], order)
        if (air.danger(state, type_.side, launch.hex) or 0) <= _BEARABLE_FLAK:
            return order
    return None


def flight_for(state: State, unit: Unit) -> Move | None:
    """A flight to a victory hex, bridge or road that matters, clear of flak. None to stay down."""
    if not allowed(airmobile.check_airmobile, state, unit) or _costs_points(state, unit):
        return None
    steps = min(unit.steps, airmobile.lift_left(state, unit.side))
    enemies = {enemy.at for enemy in state.on_map(unit.side.enemy)}
    flak = {hex_ for enemy in enemies for hex_ in within(enemy, _CLEAR_OF_THE_ENEMY)}
    if not steps or unit.hex in flak:
        return None
    stack = [replace(unit, steps=steps)]
    for hex_ in _landing_zones(state, unit):
        if hex_ == unit.hex:
            return None
        travel = Travel((unit.id,), (hex_,), by_air=True)
        free = hex_ not in flak and hex_ not in state.markers.mines and not state.stack(hex_)
        if free and allowed(airmobile.check_flight, state, Activity.MARCH, stack, travel):
            share = Share(steps) if steps < unit.steps else None
            route = Route(goal=Area((hex_,)), by_air=True)
            return Move(Topic.MARCH, Group((unit.id,)), route, share)
    return None


def _costs_points(state: State, unit: Unit) -> bool:
    """Whether flying a unit in would lose its side a reward for doing without it."""
    id_ = unit.formation.id
    return id_ not in state.tracks.flown_in and any(
        (award.side, award.test, tally.what) == (unit.side, Test.NONE, Counted.FLOWN_IN)
        and id_ in (tally.formations or (id_,))
        for award in state.scenario.victory.awards
        if (tally := award.tally)
    )


def _landing_zones(state: State, unit: Unit) -> list[Hex]:
    """The hexes to land in, the best first. HQs and guns only follow their own formation."""
    side = unit.side
    if not frontline(unit):
        line = [u.at for u in state.on_map(side) if frontline(u) and u.formation == unit.formation]
        return [hex_ for place in line for hex_ in sorted(within(place, 1))] * (unit.hex is None)
    routes = [route[_AHEAD] for route in own_routes(state, side) or enemy_routes(state, side)]
    steps = [step for route in routes for step in pairwise(route)]
    spans = [end for start, end in steps if bridges.intact(state, hexside(start, end))]
    objective = objective_of(state, side) or objective_of(state, side.enemy)
    cities = sorted(objective.hexes & state.board.city_hexes) if objective else []
    if routes and routes[0]:
        cities.sort(key=lambda hex_: distance(hex_, routes[0][-1]))
    return [*cities, *spans, *(hex_ for route in routes for hex_ in route if unit.hex is None)]
