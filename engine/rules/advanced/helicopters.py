"""Chapter 23: sending a helicopter to an attack, a defence or a strike."""

from collections.abc import Sequence

from engine.decisions import Aim, Decision, Launch, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.markers import CombatJamming
from engine.orders import IllegalOrder
from engine.phrases import counted
from engine.rules import helicopter_display, sorties
from engine.rules.advanced import anti_aircraft
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reorganising import ask_for
from engine.state import State


def _check_ready(state: State, side: Side, id_: str) -> None:
    helicopter_display.own_helicopter(state, side, id_)
    if id_ not in state.flights:
        raise IllegalOrder("23.11", f"{id_} carries no steps", "Give it some with `steps N`.")
    if not state.flights[id_].ready:
        raise IllegalOrder("23.13", f"{id_} has flown this turn, and is rearming")


def check_attacker(state: State, side: Side, id_: str) -> None:
    """Check that a helicopter may serve the active formation (23.24, 25.13)."""
    _check_ready(state, side, id_)
    active = state.active
    if helicopter_display.own_helicopter(state, side, id_).nation != active.nation:
        raise IllegalOrder("23.24", f"{id_} is not of the same nationality as {active.id}")


def check_defender(state: State, side: Side, id_: str) -> None:
    """Check that a helicopter may fire in defence of the objective (23.22, 23.24, 22.36)."""
    mission = state.current
    if side is not Side.NATO:
        raise IllegalOrder("23.22", "Only NATO's helicopters fire in defence")
    _check_ready(state, side, id_)
    if mission.silence >= CombatJamming.NO_HELICOPTERS:
        raise IllegalOrder("22.36", "Jamming keeps your helicopters out of this attack")
    nation = helicopter_display.own_helicopter(state, side, id_).nation
    held = state.stack(mission.objective, side) if mission.objective else []
    if not any(unit.formation.nation == nation for unit in held):
        raise IllegalOrder("23.24", f"The objective holds no unit of the nationality of {id_}")


def attackers(state: State, side: Side) -> list[str]:
    ready = helicopter_display.ready(state, side)
    return [id_ for id_ in ready if allowed(check_attacker, state, side, id_)]


def defenders(state: State, side: Side) -> list[str]:
    ready = helicopter_display.ready(state, side)
    return [id_ for id_ in ready if allowed(check_defender, state, side, id_)]


def check_launch(state: State, decision: Decision, launch: Launch) -> None:
    """Check a helicopter's launch against one of the decision's target `hexes` (23.28)."""
    side, id_ = decision.side, launch.unit
    if decision.units and id_ not in decision.units:
        raise IllegalOrder("23.21", f"The helicopter of this strike is {decision.units[0]}")
    (check_defender if decision.topic is Topic.COVER else check_attacker)(state, side, id_)
    sorties.check_station(
        state, helicopter_display.own_helicopter(state, side, id_), launch, decision.hexes
    )


def take_off(play: Play, launch: Launch) -> None:
    """Put a helicopter on the map. It will not be ready again this turn (23.12)."""
    state, steps = play.state, helicopter_display.steps_on(play.state, launch.unit)
    helicopter_display.set_steps(state, launch.unit, steps, is_ready=False)
    sorties.send_up(play, state.scenario.forces.helicopter_counters[launch.unit], launch, steps)


def _one_helicopter(play: Play, decision: Decision) -> Procedure[None]:
    """Let a side send one helicopter, which then meets anti-aircraft fire (23.21, 23.29)."""
    if launch := (yield from ask_for(play, decision, Launch)):
        take_off(play, launch)
        yield from anti_aircraft.engage(play, decision.side.enemy)


def defensive_step(play: Play, exposed: Sequence[Hex]) -> Procedure[None]:
    state, mission = play.state, play.state.current
    side = mission.side.enemy
    if exposed and defenders(state, side):
        decision = Decision(Topic.COVER, side, mission.objective, hexes=tuple(exposed))
        yield from _one_helicopter(play, decision)


def offensive_step(play: Play) -> Procedure[None]:
    state, mission = play.state, play.state.current
    targets = mission.bridge or ((mission.objective,) if mission.objective else ())
    if targets and state.scenario.advanced:
        decision = Decision(Topic.HELI, mission.side, targets[0], hexes=tuple(targets))
        yield from _one_helicopter(play, decision)


def check_aim(state: State, side: Side, aim: Aim) -> None:
    """Check a defending helicopter's fire, which may be split among hexes in range (23.31)."""
    sortie = sorties.named(state, side, aim.unit)
    if not sorties.in_range(sortie, aim.target):
        raise IllegalOrder("23.27", f"{aim.target} is out of the range of {aim.unit}")
    free = sorties.unaimed_steps(state, sortie)
    if not 0 < (sortie.size if aim.steps is None else aim.steps) <= free:
        raise IllegalOrder(
            "11.83", f"{aim.unit} has {counted(free, 'step')} left to aim", secret=True
        )
