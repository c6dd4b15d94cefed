"""Chapter 10: the steps of a hasty attack or an assault, once its group is chosen."""

from collections.abc import Callable
from dataclasses import replace

from engine import decisions
from engine.decisions import Decision, Topic
from engine.events import GunsDeclared, Shot
from engine.forces import Side
from engine.hexes import Hex, adjacent
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import listed
from engine.public_state import Step
from engine.rules import (
    artillery,
    bridges,
    cities,
    fire,
    movement,
    reinforcements,
    sorties,
    stacking,
)
from engine.rules.advanced import airmobile, helicopters, jamming
from engine.rules.counters import unit_on_map
from engine.rules.procedure import Play, Procedure
from engine.rules.reaction import reaction_step
from engine.rules.reorganising import ask, ask_for
from engine.rules.retreat import advance_step, retreat_step
from engine.rules.victory import sudden_winner
from engine.rules.zones import beside
from engine.state import State, Unit


def conduct(play: Play) -> Procedure[None]:
    """Run the attack in progress, from the step that it has reached to its end (10.1, 21.3)."""
    mission = play.state.current
    steps = list(_STEPS)
    for step in steps[steps.index(mission.step) :]:
        mission.step = step
        yield from _STEPS[step](play)
        play.state.tracks.volleys = []
        if sudden_winner(play.state):
            return


def aim_point(state: State) -> Hex | None:
    """The objective hex, or an end of the bridge that stands in for one (16.2)."""
    mission = state.current
    return mission.bridge.low if mission.bridge else mission.objective


def _movement_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    decision = Decision(Topic.MOVE, mission.side, mission.objective)
    while not isinstance(answer := (yield from ask(play, decision)), decisions.Done):
        match answer:
            case decisions.Forming():
                reinforcements.form(state, mission.side, answer)
            case decisions.BlockedEntry():
                yield from reinforcements.divert(play, mission.side, answer)
            case decisions.Travel():
                moved = yield from movement.move(play, mission.activity, answer)
                mission.moved += [unit.id for unit in moved if answer.path]
                if sudden_winner(state):
                    return


def check_move(state: State, side: Side, travel: decisions.Travel) -> None:
    check_movers(state, movement.travellers(state, side, travel))
    movement.check_travel(state, side, state.current.activity, travel)


def check_movers(state: State, units: list[Unit]) -> None:
    for unit in units:
        _check_in_group(state, unit, "10.1", CuredBy.TIME)
        reinforcements.check_free_to_move(state, unit)
        if unit.id in state.current.moved:
            raise IllegalOrder("8.15", f"{unit.id} has already moved in this mission")


def _check_in_group(state: State, unit: Unit, rule: str, curable: CuredBy | None = None) -> None:
    if unit.id not in state.current.units:
        reason = f"{unit.id} is not in this attack, whose units are {listed(state.current.units)}"
        raise IllegalOrder(rule, reason, curable=curable, unrelated=True)


def _support_step(play: Play) -> Procedure[None]:
    """Let the attacker declare his artillery, before the defender does (13.31)."""
    state, mission = play.state, play.state.current
    if (target := aim_point(state)) is None:
        return
    yield from _declare_guns(play, Decision(Topic.SUPPORT, mission.side, target))
    for hq in state.surviving(sorted({aim.hq for aim in mission.support if aim.hq})):
        mission.observers += [(hq.id, unit.id) for unit in artillery.observers(state, hq, target)]


def _guns_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side = mission.side.enemy
    if mission.guns or artillery.available_guns(state, side, exposed_hexes(state)):
        yield from _declare_guns(play, Decision(Topic.GUNS, side, mission.objective))


def _declare_guns(play: Play, decision: Decision) -> Procedure[None]:
    aims = artillery.declared(play.state, decision.side)
    while aim := (yield from ask_for(play, decision, decisions.Aim)):
        aims.append(aim)
    for aim in aims:
        play.state.units[aim.unit].fired = True  # 13.21
    if aims:
        guns = tuple(dict.fromkeys((aim.unit, aim.target) for aim in aims))
        play.log(GunsDeclared(decision.side, guns, tuple(sorted({a.hq for a in aims if a.hq}))))


def check_support(state: State, side: Side, aim: decisions.Aim) -> None:
    if aim.target != aim_point(state) or aim.steps is not None:
        raise IllegalOrder("10.21", "Supporting guns fire whole, and only at the objective")
    artillery.check_aim(state, side, aim)


def check_guns(state: State, side: Side, aim: decisions.Aim) -> None:
    check_exposed(state, aim.target)
    artillery.check_aim(state, side, aim)


def exposed(state: State) -> list[Unit]:
    """The active units open to defensive fire: with no objective, only movers (11.82)."""
    mission = state.current
    group = mission.moved if aim_point(state) is None else mission.units
    return [u for u in state.surviving(group) if u.hex and beside(state, u.side.enemy, u.hex)]


def exposed_hexes(state: State) -> list[Hex]:
    return sorted({unit.at for unit in exposed(state)})


def check_exposed(state: State, hex_: Hex) -> None:
    if hex_ not in (hexes := exposed_hexes(state)):
        raise IllegalOrder(
            "11.82", f"Defensive fire can be aimed at {listed(hexes)}, not at {hex_}"
        )


def defensive_firers(state: State) -> list[Unit]:
    hexes = exposed_hexes(state)
    return [
        unit
        for unit in state.on_map(state.current.side.enemy)
        if any(adjacent(unit.at, hex_) for hex_ in hexes) and fire.can_fire(state, unit)
    ]


def check_defence(state: State, side: Side, aim: decisions.Aim) -> None:
    if aim.unit in state.scenario.forces.helicopter_counters:
        check_exposed(state, aim.target)
        helicopters.check_aim(state, side, aim)
        return
    unit = unit_on_map(state, side, aim.unit)
    fire.check_can_fire(state, unit)
    check_exposed(state, aim.target)
    if not adjacent(unit.at, aim.target):
        raise IllegalOrder("11.22", f"{unit.id} is not next to {aim.target}")
    fire.check_unaimed(state, unit, aim.steps)


def defensive_shots(state: State) -> dict[Hex, list[Shot]]:
    """The defender's declared fire, as one fire for each hex, in the order first named."""
    mission = state.current
    shots: dict[Hex, list[Shot]] = {}
    for aim in _joined([aim for aim in mission.defence if aim.unit in state.units]):
        shot = fire.direct_shot(state, state.units[aim.unit], aim.target, aim.steps)
        shots.setdefault(aim.target, []).append(shot)
    for aim in _joined(mission.guns):
        shots.setdefault(aim.target, []).append(artillery.indirect_shot(state, aim))
    if state.markers.sorties:
        for hex_, shot in list(sorties.covering_shots(state, exposed_hexes(state), shots)):
            shots.setdefault(hex_, []).append(shot)
    return shots


def _joined(aims: list[decisions.Aim]) -> list[decisions.Aim]:
    """One aim for each unit and target, however many lines sent its steps there."""
    joined: dict[tuple[str, Hex], decisions.Aim] = {}
    for aim in aims:
        earlier = joined.get((aim.unit, aim.target))
        steps = earlier.steps + aim.steps if earlier and earlier.steps and aim.steps else aim.steps
        joined[aim.unit, aim.target] = replace(aim, steps=steps)
    return list(joined.values())


def _defensive_fire_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side = mission.side.enemy
    if mission.defence or defensive_firers(state) or sorties.aloft(state, side):
        decision = Decision(Topic.DEFEND, side, mission.objective)
        while aim := (yield from ask_for(play, decision, decisions.Aim)):
            mission.defence.append(aim)
    for hex_, shots in defensive_shots(state).items():
        units = [unit for unit in exposed(state) if unit.hex == hex_]
        yield from fire.fire_on(play, decisions.FireKind.DEFENSIVE, shots, units)
    sorties.bring_home(state)


def placed_to_fire(state: State, unit: Unit) -> bool:
    mission = state.current
    if mission.bridge:
        return unit.hex in mission.bridge
    return bool(unit.hex and mission.objective and adjacent(unit.hex, mission.objective))


def offensive_firers(state: State) -> list[Unit]:
    group = state.surviving(state.current.units)
    return [unit for unit in group if placed_to_fire(state, unit) and fire.can_fire(state, unit)]


def check_firers(state: State, side: Side, pick: decisions.UnitChoice) -> None:
    mission = state.current
    for id_ in pick.units:
        unit = unit_on_map(state, side, id_)
        _check_in_group(state, unit, "11.81")
        fire.check_can_fire(state, unit)
        if not placed_to_fire(state, unit):
            if mission.bridge:
                raise IllegalOrder("16.2", f"{id_} is at neither end of {mission.bridge}")
            raise IllegalOrder("11.22", f"{id_} is not next to {mission.objective}")


def offensive_shots(state: State) -> list[Shot]:
    mission = state.current
    direct = [
        fire.direct_shot(state, u, mission.objective) for u in state.surviving(mission.firers)
    ]
    indirect = [artillery.indirect_shot(state, aim) for aim in mission.support]
    joined = direct or (indirect and at_the_objective(state)) or state.rules_before(3)  # 23.31
    aloft = sorties.shots(state, mission.side, mission.objective) if joined else []
    return direct + indirect + aloft


def at_the_objective(state: State) -> list[Unit]:
    return [unit for unit in state.surviving(state.current.units) if placed_to_fire(state, unit)]


def looks_able_to_fire(state: State) -> bool:
    """Whether a unit could fire on the objective, for all the enemy knows: it may be a dummy."""
    placed = at_the_objective(state)
    return any(not (unit.kind.hq or stacking.looks_masked(state, unit)) for unit in placed)


def check_helicopter_joins(state: State) -> None:
    """Refuse a helicopter in an attack that has no other fire for it to add to (23.31)."""
    if state.tracks.strike or state.rules_before(3):
        return
    mission = state.current
    if looks_able_to_fire(state) or (mission.support and at_the_objective(state)):
        return
    where = f"at an end of {mission.bridge}" if mission.bridge else f"next to {mission.objective}"
    alone = "" if mission.bridge else " Alone it must `strike`, before the first mission."
    raise IllegalOrder(
        "23.31",
        f"A helicopter only adds to the fire of other attackers, and none can fire from {where}",
        f"Bring a unit there with a `move` line.{alone}",
    )


def _offensive_fire_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side, target = mission.side, aim_point(state)
    if target is None:
        return
    pick = yield from ask_for(play, Decision(Topic.FIRE, side, target), decisions.UnitChoice)
    mission.firers = list(pick.units) if pick else []
    defenders = [] if mission.bridge else state.stack(target, side.enemy)
    shots = offensive_shots(state)
    if not shots or not (defenders or mission.bridge or target in cities.closed_to(state, side)):
        return  # an objective that proved empty needs no roll
    targets = fire.targets_of(state, defenders, decisions.FireKind.OFFENSIVE)
    mission.hits = fire.roll_for_hits(
        play, side, decisions.FireKind.OFFENSIVE, target, shots, targets, mission.bridge
    )
    if mission.bridge:
        bridges.take_hits(play, side, mission.bridge, mission.hits)


_STEPS: dict[Step, Callable[[Play], Procedure[None]]] = {
    Step.MOVEMENT: _movement_step,
    Step.LANDING: airmobile.landing_step,
    Step.JAMMING: jamming.combat_step,
    Step.REACTION: reaction_step,
    Step.COVER: lambda play: helicopters.defensive_step(play, exposed_hexes(play.state)),
    Step.SUPPORT: _support_step,
    Step.GUNS: _guns_step,
    Step.DEFENSIVE_FIRE: _defensive_fire_step,
    Step.HELICOPTER: helicopters.offensive_step,
    Step.OFFENSIVE_FIRE: _offensive_fire_step,
    Step.RETREAT: retreat_step,
    Step.ADVANCE: advance_step,
}
