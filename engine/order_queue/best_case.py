"""The play that a rehearsal assumes: the best dice, and an enemy who does as little as he can."""

from collections.abc import Callable

from engine.decisions import COMPULSORY, Answer, Decision, Done, Topic, Trait, Travel
from engine.events import Event, Flew, LossesTaken, Moved
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.interpret import interpret
from engine.policies.defaults import default_orders
from engine.public_state import Step
from engine.rules import movement, sorties
from engine.rules.advanced import strikes
from engine.rules.entering import enter
from engine.rules.intelligence import take_off
from engine.rules.movement_costs import survey
from engine.rules.procedure import Play
from engine.state import State, Unit

_STEP_AFTER = {
    Step.LANDING: Step.JAMMING,
    Step.COVER: Step.SUPPORT,
    Step.DEFENSIVE_FIRE: Step.HELICOPTER,
    Step.HELICOPTER: Step.OFFENSIVE_FIRE,
    Step.RETREAT: Step.ADVANCE,
}


def inside_a_step(state: State, decision: Decision) -> bool:
    """Whether the procedures cannot be started again at this decision from the state alone."""
    return decision.topic.has(Trait.MID_STEP) or state.tracks.strike is not None


def play(
    state: State,
    log: Callable[[Event], None] = lambda _: None,
    holds_out: Callable[[Hex], bool] = lambda _: True,
) -> Play:
    """A Play that rolls the best dice. A strike does no harm in a hex that is to hold out."""

    def note(event: Event) -> None:
        if isinstance(event, LossesTaken) and state.tracks.strike and holds_out(event.hex):
            _make_good(state, event)
        log(event)

    return Play(state, _best_roll, note)


def _best_roll(*, hazard: bool = False, secret: Side | None = None) -> int:
    return 1 if hazard else 10


def _make_good(state: State, event: LossesTaken) -> None:
    for loss in event.losses:
        counter = state.scenario.forces.counters[loss.unit]
        state.units.setdefault(loss.unit, Unit(counter, event.hex, 0)).steps += loss.steps
        state.tracks.lost_hqs.pop(loss.unit, None)


def hold_fire(state: State) -> None:
    """Withdraw every gun and helicopter from the offensive fire."""
    state.current.support = []
    sorties.bring_home(state)


def enemy_answer(state: State, decision: Decision) -> Answer:
    """The answer of an enemy who declines whatever he may."""
    if decision.topic is Topic.FIRE:
        hold_fire(state)
    if decision.topic is Topic.ACTIVATE:
        state.tracks.passes = 0  # so that a block sealed behind a pass is still reached
    if decision.topic not in COMPULSORY:
        return Done()
    reading = interpret(state, decision, default_orders(state, decision)[0])
    assert reading is not None
    return reading.answer


def clear_objective(state: State) -> None:
    mission = state.current
    for unit in state.stack(mission.objective, mission.side.enemy) if mission.objective else []:
        take_off(state, unit)


def resume_move(state: State, answer: Answer | None, log: Callable[[Event], None]) -> None:
    """Give a paused move the route of its owner's answer, for `finish_step` to complete."""
    mission = state.current
    travel = answer if isinstance(answer, Travel) else movement.as_far_as_legal(state)
    first, activity = state.units[travel.units[0]], mission.activity
    if travel.path and travel.by_air:
        mission.flown |= dict.fromkeys(travel.units, first.hex)
        log(Flew(first.side, activity, travel.units, first.hex, travel.path[0]))
    elif travel.path:
        ground = survey(state, first.side, activity, travel.units, travel.pickups, travel.dropoffs)
        cost = ground.spent + sum(ground.costs(first.hex, travel.path))
        log(Moved(first.side, activity, travel.units, first.hex, travel.path, cost))
    mission.travel = travel


def finish_step(state: State, side: Side, *, objective_holds: bool) -> None:
    """Close the move or fire that is under way, so that play can start again from a step."""
    if state.tracks.strike:
        strikes.close(state)
    if (mission := state.mission) is None:
        return
    mission.pause = None
    if travel := mission.travel:
        units = state.surviving(travel.units + travel.pickups)
        for unit in units:
            if travel.exits:
                take_off(state, unit)
            elif travel.path:
                unit.hex = None
                enter(state, [unit], dict(travel.dropoffs).get(unit.id, travel.path[-1]))
            unit.used |= not mission.activity.attack
        mission.moved += [unit.id for unit in units if unit.id in mission.units]
        mission.travel = None
    if mission.side is side:
        mission.guns, mission.defence = [], []
    if mission.step is Step.DEFENSIVE_FIRE or (mission.step is Step.COVER and mission.side is side):
        sorties.bring_home(state)
    if mission.step is Step.RETREAT and mission.side is side and not objective_holds:
        clear_objective(state)
    mission.step = _STEP_AFTER.get(mission.step, mission.step)
