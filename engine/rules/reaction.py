"""Chapter 12: reaction."""

from dataclasses import replace
from functools import cache

from engine.decisions import Activity, Decision, Topic, Travel
from engine.events import Declined
from engine.forces import Formation, Side, UnitType
from engine.hexes import Hex
from engine.markers import CombatJamming
from engine.orders import IllegalOrder
from engine.rules import cities, command_points, marker_effects, movement
from engine.rules.advanced import airmobile
from engine.rules.movement_costs import Ground, survey
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reinforcements import check_free_to_move
from engine.rules.reorganising import ask_for
from engine.rules.shattering import check_fit_for
from engine.rules.zones import beside, controllers
from engine.state import State, Unit


def reaction_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side, objective = mission.side.enemy, mission.objective
    if objective is None or state.stack(objective, mission.side):  # 12.11
        return
    if mission.silence >= CombatJamming.NO_REACTION:  # 22.36
        return
    if not any(unit.id in mission.units for unit in beside(state, mission.side, objective)):
        return
    if not mission.reacted_from:
        mission.defenders = [unit.id for unit in state.stack(objective)]
    if mission.reacted_from or apparent_reactors(state):
        while travel := (yield from ask_for(play, Decision(Topic.REACT, side, objective), Travel)):
            yield from _react(play, side, objective, travel)
    if not mission.reacted_from:
        play.log(Declined(side, Topic.REACT, objective))


def _react(play: Play, side: Side, objective: Hex, travel: Travel) -> Procedure[None]:
    state, mission = play.state, play.state.current
    units = movement.travellers(state, side, travel)
    if side is Side.NATO:  # 12.41
        costs = command_points.nato_costs(state, units, Activity.REACTION)
        mission.paid += yield from command_points.pay(play, costs)
    earlier, starts = list(mission.reacted_from), [unit.at for unit in units]
    mission.reacted_from += dict.fromkeys(starts)
    for unit in (yield from movement.move(play, Activity.REACTION, travel)):
        unit.used = True
    if [unit.hex for unit in units] == starts:  # kept out by interdiction or flak
        mission.reacted_from = earlier
        return
    for unit in state.stack(objective):  # 12.24
        unit.used = True


def apparent_reactors(state: State, *, or_by_air: bool = True) -> list[Unit]:
    """The units that may react for all the attacker knows: he sees no steps and no plan."""
    side = state.current.side.enemy
    ground = survey(state, side, Activity.REACTION)
    (objective,) = ground.halts
    if doubtful := marker_effects.possible_dummy_mines(state, side):
        open_ = doubtful - ground.zones - ground.enemies - ground.closed
        ground = replace(ground, barred=ground.barred - open_)
    in_reach = cache(lambda pace: _within_reach(replace(ground, pace=pace)))
    return [
        unit
        for unit in state.on_map(side)
        if unit.hex in in_reach(marker_effects.pace(state, [unit]))
        or (or_by_air and airmobile.looks_able(state, Activity.REACTION, unit, objective))
        if unit.formation.id not in state.tracks.regiments_run
        if allowed(_check_open_facts, state, [unit])
    ]


def _within_reach(ground: Ground) -> set[Hex]:
    """The hexes from which a reaction can get to the objective (12.16, 8.13)."""
    (objective,) = ground.halts
    to_go = {objective: 0}
    frontier = [objective]
    while frontier:
        end = frontier.pop()
        for start in ground.links[end]:
            cost = to_go[end] + ground.step_cost(start, end)
            if cost <= ground.allowance and cost < to_go.get(start, cost + 1):
                to_go[start] = cost
                frontier += [start] * (start not in ground.barred)
    return {*to_go, *ground.links[objective]} - {objective}


def check_reaction(state: State, side: Side, travel: Travel) -> None:
    check_reactors(state, movement.travellers(state, side, travel))
    objective = state.current.objective
    if travel.path[-1:] != (objective,) or travel.exits or travel.dropoffs:
        raise IllegalOrder("12.22", f"Every reacting unit must end in the objective, {objective}")
    movement.check_travel(state, side, Activity.REACTION, travel)


def check_reactors(state: State, units: list[Unit]) -> None:
    _check_open_facts(state, units)
    for unit in units:
        if unit.side is Side.PACT and state.plan.get(unit.formation.id) is not Activity.RESERVE:
            raise IllegalOrder(
                "12.51", f"{unit.formation.id} is not plotted for reserve", secret=True
            )


def _check_open_facts(state: State, units: list[Unit]) -> None:
    mission = state.current
    for unit in units:
        _check_free(state, unit)
        _check_may_help(state, unit)
    starts = {*mission.reacted_from, *(unit.at for unit in units)}
    if mission.activity is Activity.HASTY and len(starts) > 1:
        raise IllegalOrder("12.13", "Against a hasty attack, all reacting units start in one hex")
    if units[0].side is Side.NATO:
        costs = command_points.nato_costs(state, units, Activity.REACTION)
        command_points.check_affordable(state, Side.NATO, costs, "This reaction", "12.41")


def _check_free(state: State, unit: Unit) -> None:
    """Check that a unit is of a kind, and in a state, that may react (12.12)."""
    if unit.hex is None:
        raise IllegalOrder("19.26", f"{unit.id} cannot enter the map by reacting")
    if unit.hex == state.current.objective:
        raise IllegalOrder("12.16", f"{unit.id} is in the objective already")
    check_fit_for(state, unit.formation, Activity.REACTION)
    check_free_to_move(state, unit)
    if unit.used:
        raise IllegalOrder("12.12", f"{unit.id} is used")
    if unit.kind.artillery:
        raise IllegalOrder("13.7", f"{unit.id} is artillery, which never reacts")
    nato_cavalry = unit.side is Side.NATO and unit.kind.type is UnitType.CAVALRY
    if unit.formation.independent and not nato_cavalry:
        raise IllegalOrder("12.12", f"{unit.id} is an independent unit")
    if controllers(state, unit.side.enemy, unit.hex):
        raise IllegalOrder("12.12", f"{unit.id} is in an enemy zone of control")


def _check_may_help(state: State, unit: Unit) -> None:
    """Check that a unit may come to the help of the defenders (12.42, 12.43, 12.53, 30.33)."""
    mission, own = state.current, unit.formation
    defenders = [state.scenario.forces.counters[id_] for id_ in mission.defenders]
    if own.independent:
        if not any(counter.kind.type is UnitType.CAVALRY for counter in defenders):
            raise IllegalOrder("12.43", f"{unit.id} may react only to help other cavalry")
    elif unit.side is Side.PACT:
        if not any(own.air_assault or same_command(own, c.formation) for c in defenders):
            raise IllegalOrder("12.53", f"The objective holds nothing that {own.id} may help")
    elif not any(same_command(own, counter.formation) for counter in defenders) and (
        defenders or mission.objective not in cities.held_by(state, Side.NATO)
    ):
        raise IllegalOrder(
            "12.42", f"The objective holds no unit of {own.id}, nor an independent of its nation"
        )


def same_command(own: Formation, other: Formation) -> bool:
    if own.side is Side.NATO:
        return own == other or (other.independent and other.nation == own.nation)
    return own == other or (other.division == own.division and (other.independent or own.dtb))
