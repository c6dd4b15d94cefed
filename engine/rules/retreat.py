"""Retreat and advance after combat (11.6, 11.7, 11.92)."""

from collections.abc import Sequence

from engine.decisions import Decision, FireKind, HexChoice, Target, Topic, UnitChoice
from engine.events import Advanced, Declined, Retreated
from engine.forces import Side
from engine.hexes import Hex, adjacent, neighbours
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.rules import cities, fire, positions, sorties, stacking
from engine.rules.advanced import hex_effects
from engine.rules.bridges import unbridged_river
from engine.rules.counters import unit_on_map
from engine.rules.entering import enter
from engine.rules.headquarters import nearest_superior
from engine.rules.marker_effects import in_minefield
from engine.rules.procedure import Play, Procedure, offer
from engine.rules.reinforcements import check_free_to_move
from engine.rules.reorganising import ask_for
from engine.rules.zones import beside
from engine.state import State, Unit, ids, total_steps


def priorities(state: State, start: Hex) -> dict[Hex, int]:
    """The priority of each hex that the stack in `start` could retreat to (11.63, 11.92)."""
    stack = state.stack(start)
    side = stack[0].side
    if any(in_minefield(state, unit) for unit in stack):  # 29.22
        return {}
    closed = cities.closed_to(state, side)
    return {
        hex_: _priority(state, stack, hex_)
        for hex_ in neighbours(start)
        if hex_ in state.scenario.area
        and hex_ not in closed
        and not state.stack(hex_, side.enemy)
        and not unbridged_river(state, start, hex_)
    }


def _priority(state: State, stack: list[Unit], hex_: Hex) -> int:
    enemies, friends = beside(state, stack[0].side.enemy, hex_), state.stack(hex_)
    if hex_ in state.markers.mines:
        return 1
    overhead = any(sortie.hex == hex_ for sortie in state.markers.sorties)  # 23.42
    if overhead or any(unit.id in state.current.firers for unit in enemies):
        return 2
    if enemies:
        return 3
    from_hq = nearest_superior(state, stack, stack[0].at)
    if from_hq is not None and (nearest_superior(state, stack, hex_) or 0) > from_hq:
        return 4
    if friends and not stacking.may_stack(friends + stack):
        return 5
    if {unit.formation.nation for unit in friends} - {unit.formation.nation for unit in stack}:
        return 6
    return 7 if friends else 8


def retreat_hexes(state: State, start: Hex) -> list[Hex]:
    """The hexes with the highest retreat priority, among which the owner chooses (11.66)."""
    ranked = priorities(state, start)
    return [hex_ for hex_ in ranked if ranked[hex_] == max(ranked.values())]


def absorbed_by_retreat(targets: Sequence[Target]) -> int:
    return max(target.defense for target in targets)  # 11.54


def check_retreat(state: State, decision: Decision, spot: HexChoice) -> None:
    assert decision.hex is not None
    hexes = retreat_hexes(state, decision.hex)
    if spot.hex not in hexes:
        outranked = spot.hex in priorities(state, decision.hex)
        reason = f"A retreat from {decision.hex} must go to {listed(hexes, 'or')}"
        raise IllegalOrder("11.92" if outranked else "11.63", reason, secret=outranked)


def retreat_step(play: Play) -> Procedure[None]:
    """Absorb the hits of offensive fire, by a retreat if the defenders may and wish."""
    state, mission = play.state, play.state.current
    side, objective = mission.side.enemy, mission.objective
    if objective is None or not mission.hits or not (stack := state.stack(objective, side)):
        return
    targets = fire.targets_of(state, stack, FireKind.OFFENSIVE)
    spot = None
    if not mission.reacted_from and priorities(state, objective):  # 11.64
        decision = Decision(Topic.RETREAT, side, objective, hits=mission.hits, targets=targets)
        if not (spot := (yield from offer(decision, HexChoice))):
            play.log(Declined(side, Topic.RETREAT, objective))
    absorbed = min(mission.hits, absorbed_by_retreat(targets)) if spot else 0
    yield from fire.absorb(play, FireKind.OFFENSIVE, targets, mission.hits, absorbed)
    if spot and (stack := state.stack(objective)):
        yield from _retreat(play, stack, spot.hex)


def _retreat(play: Play, stack: list[Unit], hex_: Hex) -> Procedure[None]:
    state = play.state
    yield from positions.leave(play, stack)
    joins_friends = bool(state.stack(hex_))
    play.log(Retreated(stack[0].side, ids(stack), stack[0].at, hex_))
    play.log_all(enter(state, stack, hex_))
    for unit in stack:
        unit.used = True  # 11.67
    hex_effects.meet(play, stack)
    if stack := state.surviving(ids(stack)):
        yield from fire.fire_from_zones(play, FireKind.RETREAT, stack)
    if joins_friends and state.surviving(ids(stack)):
        yield from stacking.restack(play, hex_, forced_in=True)


def advance_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side, objective = mission.side, mission.objective
    sorties.bring_home(state)
    if objective is None or state.stack(objective, side.enemy):  # 11.72
        return
    if objective in cities.closed_to(state, side) and not mission.hits:  # 15.2
        return
    advanced = False
    while pick := (yield from ask_for(play, Decision(Topic.ADVANCE, side, objective), UnitChoice)):
        advanced = True
        for start in dict.fromkeys(unit.at for unit in state.surviving(pick.units)):
            stack = [unit for unit in state.surviving(pick.units) if unit.hex == start]
            yield from positions.leave(play, stack)
            play.log(Advanced(side, ids(stack), start, objective))
            play.log_all(enter(state, stack, objective))
            hex_effects.meet(play, stack)
    if advanced:
        yield from stacking.restack(play, objective)


def check_advance(state: State, side: Side, pick: UnitChoice) -> None:
    objective = state.current.objective
    assert objective is not None
    units = [unit_on_map(state, side, id_) for id_ in pick.units]
    for unit in units:
        check_advancer(state, unit, objective)
        if (steps := stacking.unmasked_steps(state, unit)) < unit.steps:
            raise IllegalOrder("11.72", f"Only {steps} of the steps of {unit.id} are unmasked")
    if (steps := total_steps(state.stack(objective) + units)) > stacking.STACKING_LIMIT:
        raise IllegalOrder(
            "11.72",
            f"{objective} would hold {steps} steps; the limit is {stacking.STACKING_LIMIT}",
            "Name fewer units, or send part of one with `steps`.",
        )
    stacking.check_joining(state, objective, units)


def check_advancer(state: State, unit: Unit, objective: Hex) -> None:
    if unit.id not in state.current.firers or not adjacent(unit.at, objective):
        raise IllegalOrder("11.72", f"{unit.id} is not a unit beside {objective} that fired on it")
    check_free_to_move(state, unit)
    if in_minefield(state, unit):
        raise IllegalOrder("29.22", f"{unit.id} cannot advance out of a minefield")
    if unbridged_river(state, unit.at, objective):
        raise IllegalOrder("11.73", f"{unit.id} has an unbridged river between it and {objective}")
