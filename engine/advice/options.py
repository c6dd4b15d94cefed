"""Lists what there is to choose from at each decision."""

from engine.briefing import CommandPoints, Entry, Question
from engine.decisions import Decision, Topic
from engine.forces import Side
from engine.interpreting.advanced import able_helicopters, flak_for
from engine.interpreting.moves import may_move
from engine.interpreting.travel import reaction_cost
from engine.public_state import Phase
from engine.rules import (
    artillery,
    attacks,
    bridges,
    deployment,
    fire,
    missions,
    movement,
    planning,
    positions,
    reaction,
    reconstitution,
    reinforcements,
    retreat,
    setup,
    sorties,
)
from engine.rules.advanced import (
    anti_aircraft,
    batteries,
    engineers,
    gas,
    helicopters,
    jamming,
    strikes,
)
from engine.rules.command_points import allowances, settlements, unspent
from engine.rules.counters import spare_counters
from engine.rules.procedure import allowed
from engine.state import State, Unit, ids


def candidates(state: State, decision: Decision) -> list[Unit]:
    """The side's units that a decision is about, as far as its enemy can tell."""
    side, hex_ = decision.side, decision.hex
    match decision.topic:
        case Topic.REACT:
            return reaction.apparent_reactors(state)
        case Topic.GUNS:
            return artillery.available_guns(state, side, attacks.exposed_hexes(state))
        case Topic.SUPPORT if hex_:
            return artillery.available_guns(state, side, [hex_])
        case Topic.DEFEND:
            return attacks.defensive_firers(state)
        case Topic.FIRE:
            return attacks.offensive_firers(state)
        case Topic.SHOOT if hex_:
            return fire.zone_firers(state, side, hex_)
        case Topic.ADVANCE if hex_:
            firers = state.surviving(state.current.firers)
            return [unit for unit in firers if allowed(retreat.check_advancer, state, unit, hex_)]
        case Topic.RETREAT | Topic.TOP | Topic.COVER | Topic.DISRUPT | Topic.LOSE if hex_:
            return state.stack(hex_, side)
        case Topic.JAM:
            return jamming.combat_assets(state) if state.mission else jamming.assets(state, side)
        case Topic.FLAK:
            near = (anti_aircraft.gunners(state, side, each) for each in decision.hexes)
            return list(dict.fromkeys(unit for units in near for unit in units))
        case Topic.ENGINEER:
            return engineers.eligible(state, side)
        case Topic.DECONTAMINATE:
            return state.surviving(sorted({action.unit for action in gas.cleanings(state, side)}))
        case Topic.HALT | Topic.RAZE | Topic.LEAD | Topic.SPOTTER | Topic.ABORT:
            return state.surviving(decision.units)
        case Topic.KILL | Topic.HELI if state.mission and state.mission.side is side:
            return state.surviving(state.mission.units)
        case Topic.MARCH | Topic.MISSION | Topic.MOVE | Topic.REDEPLOY:
            mine = [unit for unit in state.units.values() if unit.side is side]
            return [unit for unit in mine if _has_a_move(state, decision, unit)]
    return []


def _has_a_move(state: State, decision: Decision, unit: Unit) -> bool:
    if decision.topic is not Topic.MISSION:
        return may_move(state, decision, unit)
    plotted = state.plan.get(unit.formation.id)
    if plotted and plotted.attack:
        return allowed(missions.check_member, state, unit, plotted)
    return may_move(state, decision, unit)


def has_choice(state: State, decision: Decision) -> bool:
    """Whether there is anything to decide. The enemy can see when a step of an attack is idle."""
    if decision.topic is Topic.HELI:
        joins = allowed(attacks.check_helicopter_joins, state)
        return joins and bool(able_helicopters(state, decision))
    if decision.topic is Topic.FIRE:
        return attacks.looks_able_to_fire(state)
    own_step = decision.topic in (Topic.SUPPORT, Topic.ADVANCE, Topic.JAM)
    return not own_step or bool(candidates(state, decision))


def options(state: State, decision: Decision) -> Question:
    """A question with its choices, but no suggested answers."""
    side = decision.side
    match decision.topic:
        case Topic.BLOW:
            return Question(decision, bridges=tuple(setup.blowable(state)))
        case Topic.BUILD:
            return Question(decision, bridges=tuple(setup.buildable(state)))
        case Topic.PLACE:
            pools = dict.fromkeys(waiting.pool for waiting in deployment.undeployed(state))
            return Question(decision, tuple(id_ for p in pools for id_ in spare_counters(state, p)))
        case Topic.DIG:
            return Question(decision, hexes=tuple(positions.sites(state, side)))
        case Topic.ENTRENCH:
            return Question(decision, hexes=tuple(positions.free_sites(state, side)))
        case Topic.HALT:
            return Question(decision, decision.units, movement.as_far_as_legal(state).path)
        case Topic.PLAN:
            return Question(decision, tuple(planning.regiments(state)))
        case Topic.ACTIVATE:
            return Question(decision, tuple(missions.ready_formations(state, side)))
        case Topic.DIVERT:
            return Question(decision, hexes=decision.hexes)
        case Topic.KILL:
            return Question(decision, tuple(target.unit for target in decision.targets))
        case Topic.PAY:
            return Question(decision, tuple(dict.fromkeys(s for w in decision.ways for s in w)))
        case Topic.RESTORE:
            due = reconstitution.due(state, side)
            places = {hex_ for id_ in due for hex_ in reconstitution.subordinate_hexes(state, id_)}
            return Question(decision, tuple(due), tuple(sorted(places)))
        case Topic.COVER | Topic.HELI:
            return Question(decision, tuple(able_helicopters(state, decision)), decision.hexes)
        case Topic.SPOTTER | Topic.ABORT:
            return Question(decision, decision.units)
        case Topic.FLAK:
            flak = tuple(flak_for(state, decision, target) for target in decision.units)
            return Question(decision, decision.units, flak=flak)
        case Topic.JAM:
            targets = [] if state.mission else jamming.targets(state)
            regiments = tuple(id_ for _, id_ in targets if id_)
            hexes, assets = tuple(h for h, _ in targets if h), ids(candidates(state, decision))
            return Question(decision, regiments, hexes, jammers=assets)
    units = candidates(state, decision)
    if decision.topic is Topic.REACT:
        units = [
            unit
            for unit in units
            if may_move(state, decision, unit)
            and (unit.kind.airmobile or reaction_cost(state, [unit]) is not None)
        ]
    names = tuple(sorted(ids(units)))
    match decision.topic:
        case Topic.GUNS | Topic.DEFEND:
            return Question(decision, names, tuple(attacks.exposed_hexes(state)))
        case Topic.RETREAT if decision.hex:
            return Question(decision, names, tuple(retreat.retreat_hexes(state, decision.hex)))
        case Topic.REDEPLOY:
            sites, idle = positions.free_sites(state, side), engineers.eligible(state, side)
            return Question(decision, names, tuple(sites), engineers=ids(idle))
        case Topic.REACT:
            return Question(decision, names, helicopters=tuple(helicopters.defenders(state, side)))
        case Topic.SHOOT if decision.hex:
            aloft = sorties.controlling(state, side, decision.hex)
            return Question(decision, (*names, *(sortie.unit for sortie in aloft)))
        case Topic.DECONTAMINATE:
            dirty = {action.hex for action in gas.cleanings(state, side) if action.hex}
            return Question(decision, names, tuple(sorted(dirty)))
        case Topic.MISSION:
            charges = side is Side.NATO and state.game_turn.charges
            return Question(
                decision,
                names,
                bridges=tuple(bridges.charged(state)) if charges else (),
                helicopters=tuple(helicopters.attackers(state, side)),
                guns=ids(batteries.available(state)) if strikes.segment_open(state) else (),
            )
    return Question(decision, names)


def command_points(state: State, side: Side, *, planning_now: bool) -> tuple[CommandPoints, ...]:
    """What each source has left. The Pact's are of no use once it has planned (5.22)."""
    left = unspent(state, side)
    if side is Side.PACT:
        charges = planning.charges(state, state.plan)
        for _, source in next(settlements(state, side, charges), ()):
            left[source] -= 1
        if not planning_now and (state.plan or state.tracks.phase is not Phase.SETUP):
            left = dict.fromkeys(left, 0)
    allowed_to = allowances(state, side)
    return tuple(CommandPoints(source, left[source], all_) for source, all_ in allowed_to.items())


def entries(state: State, side: Side) -> tuple[Entry, ...]:
    """The entry hexes of each of the side's contingents that has yet to come on."""
    due = {waiting.contingent for waiting in state.waiting}
    due |= {u.contingent for u in state.units.values() if not u.hex and u.contingent is not None}
    return tuple(
        Entry(contingent.id, tuple(reinforcements.entry_hexes(state, contingent.id)))
        for contingent in state.scenario.contingents
        if contingent.id in due and contingent.side is side and contingent.turn
    )
