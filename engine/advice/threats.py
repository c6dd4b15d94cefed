"""Works out where the enemy can attack next, from one side's view, for `map threats`.

It counts moves on the ground, with every unit where it stands now. It leaves out what might keep
the enemy from using them: his command points, and the Pact's secret plan.
"""

from collections.abc import Iterator
from typing import NamedTuple

from engine.briefing import Attacker, Threat, Threats
from engine.decisions import Activity
from engine.forces import Formation, Kind, Side
from engine.hexes import Hex, neighbours
from engine.interpreting.routes import Search
from engine.public_state import Phase
from engine.rules import cities, marker_effects, reinforcements
from engine.rules.marker_effects import Pace
from engine.rules.missions import ready_formations, serves
from engine.rules.movement_costs import ALLOWANCE, Ground, survey
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.view import View
from engine.visibility.assumed import assume
from engine.work import spend


class _Force(NamedTuple):
    """An enemy counter, or the steps of a formation that have yet to enter."""

    name: str
    formation: Formation
    steps: int
    fire: int
    this_turn: bool
    search: Search


def threats(view: View) -> Threats:
    """Every hex that the enemy could attack with his next mission, and who could attack whom."""
    state, side = assume(view), view.side
    held = state.hexes_held(side)
    prizes = held | (cities.held_by(state, side) if side is Side.NATO else set())
    in_sight = {unit.id for unit in view.units if unit.steps is not None}
    exposed: dict[Activity, set[Hex]] = {Activity.ASSAULT: set(), Activity.HASTY: set()}
    attackers: dict[Hex, list[Attacker]] = {}
    places: dict[Search, dict[Activity, set[Hex]]] = {}
    for force in (*_on_the_map(state, side.enemy), *_arriving(state, side.enemy)):
        if force.search not in places:
            places[force.search] = _places(force.search)
        left = set(prizes)
        for activity, stands in places[force.search].items():
            spend(len(stands))
            around = stands.union(*map(neighbours, stands))
            exposed[activity] |= around
            for target in left & around:
                attackers.setdefault(target, []).append(
                    Attacker(
                        force.name,
                        force.formation.id,
                        force.search.start,
                        force.steps,
                        force.name not in in_sight,
                        force.fire,
                        activity,
                        tuple(hex_ for hex_ in neighbours(target) if hex_ in stands),
                        force.this_turn,
                    )
                )
            left -= around
    open_ground = state.scenario.area - state.hexes_held(side.enemy)
    assault, hasty = exposed[Activity.ASSAULT], exposed[Activity.HASTY]
    targets = [Threat(hex_, tuple(attackers[hex_])) for hex_ in sorted(attackers)]
    return Threats(
        tuple(sorted(targets, key=lambda each: _urgency(state, each), reverse=True)),
        tuple(sorted(assault & open_ground)),
        tuple(sorted((hasty - assault) & open_ground)),
    )


def _places(search: Search) -> dict[Activity, set[Hex]]:
    """Where a force could stand after an assault's move, and after a hasty attack's."""
    most = search.ground.allowance
    short = most * ALLOWANCE[Activity.ASSAULT] // ALLOWANCE[Activity.HASTY]
    ways = list(search.ways(most))
    return {
        Activity.ASSAULT: {
            search.end_of(way)
            for way in ways
            if way.cost <= short or len(way.path) == 1  # 8.13
        },
        Activity.HASTY: {search.end_of(way) for way in ways},
    }


def _on_the_map(state: State, enemy: Side) -> Iterator[_Force]:
    grounds: dict[Pace, Ground] = {}
    waits = {
        pool
        for contingent in state.scenario.contingents
        if contingent.moves_from > state.tracks.turn + 1
        for pool in contingent.steps
    }
    for unit in state.on_map(enemy):
        if (
            unit.dummy
            or unit.counter.pool in waits
            or not _fights(state, unit.formation, unit.kind)
        ):
            continue
        pace = marker_effects.pace(state, [unit])
        if pace not in grounds:
            grounds[pace] = survey(state, enemy, Activity.HASTY, (unit.id,))
        fire, search = unit.kind.fire * unit.steps, Search(grounds[pace], unit.hex)
        yield _Force(unit.id, unit.formation, unit.steps, fire, _free(state, unit), search)


def _arriving(state: State, enemy: Side) -> Iterator[_Force]:
    """The reinforcements due by next turn, of formations that have not been seen to enter."""
    tracks, pools = state.tracks, state.scenario.forces.pools
    entered = {unit.formation for unit in state.on_map(enemy)}
    entered.update(pools[pool].formation for pool in (*tracks.losses, *tracks.exited))
    ground = survey(state, enemy, Activity.HASTY)
    for contingent in state.scenario.contingents:
        due = tracks.due(contingent)
        last = min(tracks.turn + 1, len(state.scenario.turns))
        if contingent.side is not enemy or contingent.by_air or not 0 < due <= last:
            continue
        search = Search(ground, None, tuple(reinforcements.entry_hexes(state, contingent.id)))
        brought = [(pools[pool], steps) for pool, steps in contingent.steps.items()]
        for formation in dict.fromkeys(pool.formation for pool, _ in brought):
            fighting = [
                (pool.kind, steps)
                for pool, steps in brought
                if pool.formation == formation and _fights(state, formation, pool.kind)
            ]
            if fighting and formation not in entered:
                yield _Force(
                    formation.id,
                    formation,
                    sum(steps for _, steps in fighting),
                    sum(kind.fire * steps for kind, steps in fighting),
                    due <= tracks.turn and _yet_to_act(state, formation),
                    search,
                )


def _fights(state: State, formation: Formation, kind: Kind) -> bool:
    """Whether such a unit would lead an attack. A shattered formation only marches (14.21)."""
    return not (kind.hq or kind.artillery or formation.id in state.tracks.shattered)


def _free(state: State, unit: Unit) -> bool:
    """Whether a unit could still attack in this game turn (4.63, 13.22)."""
    held_back = not allowed(reinforcements.check_free_to_move, state, unit)
    return not (unit.used or unit.fired or held_back) and _yet_to_act(state, unit.formation)


def _yet_to_act(state: State, formation: Formation) -> bool:
    """Whether a formation could still have a mission in this game turn (4.14, 4.31, 4.45)."""
    tracks = state.tracks
    if tracks.phase is not Phase.MISSION:
        return tracks.phase in (Phase.SETUP, Phase.PLANNING, Phase.INITIATIVE)
    if formation.id in tracks.regiments_run:
        return state.mission is not None and formation.id in state.mission.leads
    active = [tracks.active] if tracks.active else []
    return any(
        formation.attachable or serves(state.formation(id_), formation, Activity.ASSAULT)
        for id_ in (*active, *ready_formations(state, formation.side))
    )


def _urgency(state: State, threat: Threat) -> tuple[bool, float]:
    """Whether a hex can be attacked this turn, and then the fire on it against its defense."""
    soonest = [each for each in threat.attackers if each.this_turn] or threat.attackers
    fire = sum(each.fire * (2 if each.activity is Activity.ASSAULT else 1) for each in soonest)
    defense = sum(unit.kind.defense * unit.steps for unit in state.stack(threat.hex))
    return soonest[0].this_turn, fire / (1 + defense)
