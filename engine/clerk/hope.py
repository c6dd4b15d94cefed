"""How a rehearsal bends an assumed state so that every fight goes as its player hopes."""

from engine.advice.interpret import interpret
from engine.decisions import Answer, Decision, Done, Topic
from engine.forces import Side
from engine.policies.defaults import default_orders
from engine.rules.entering import enter
from engine.rules.intelligence import take_off
from engine.rules.legality import COMPULSORY
from engine.state import State
from engine.view import Step

BEST_ROLL = 10

INSIDE_A_STEP = frozenset(
    {Topic.SHOOT, Topic.KILL, Topic.RAZE, Topic.TOP, Topic.DIVERT, Topic.PAY, Topic.LEAD}
)
"""Decisions at which the procedures cannot be started again from the state alone."""


def enemy_answer(state: State, decision: Decision) -> Answer:
    """An enemy who does nothing that he need not."""
    if decision.topic is Topic.FIRE:
        state.current.support = []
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


def finish_step(state: State, side: Side, *, objective_holds: bool) -> None:
    """Close the move or fire that is under way, so that play can start again from a step."""
    if (mission := state.mission) is None:
        return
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
    if mission.step is Step.RETREAT:
        mission.step = Step.ADVANCE
        if mission.side is side and not objective_holds:
            clear_objective(state)
    elif mission.step is Step.DEFENSIVE_FIRE:
        mission.step = Step.OFFENSIVE_FIRE
