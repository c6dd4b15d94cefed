"""Builds the menu for a briefing's question."""

from collections import Counter as Multiset
from collections.abc import Iterator

from engine.advice.menu.choices import Chooser
from engine.advice.menu.move_options import Ranges, kept_apart, leads_for, move_options, objectives
from engine.advice.menu.types import (
    SOME_HEX,
    SOME_STEPS,
    SOME_UNITS,
    Branch,
    Deployment,
    Menu,
    Supply,
)
from engine.briefing import Briefing, Question
from engine.decisions import Activation, Activity, Decision, Topic
from engine.forces import MAX_STEPS, Side
from engine.interpreting.deployment import offered_placements
from engine.interpreting.groups import next_forming
from engine.orders import ALL, Activate, Area, Choose, Form, Group, Place, Word
from engine.rules import command_points, deployment, missions, reinforcements, stacking
from engine.rules.counters import check_load, spare_counters
from engine.rules.intelligence import free_dummies
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.view import SeenUnit, Waiting
from engine.visibility.assumed import assume, guessed_steps


def menu(briefing: Briefing) -> Menu:
    """The menu for a briefing that has a question.

    Nothing else goes in, so no secret can come out.
    """
    view, asked = briefing.view, briefing.question
    assert asked is not None
    state, side, topic = assume(view), view.side, asked.decision.topic
    entering = topic in (Topic.MARCH, Topic.ACTIVATE, Topic.MISSION, Topic.MOVE)
    arrivals = list(_bring_up(state, side)) if entering else []
    sharing = Multiset(unit.counter.pool for unit in arrivals)
    courses = tuple(_branches(state, asked))
    moves = (option for course in courses for option in course.goings)
    counters = (c for c in view.scenario.forces.counters.values() if c.side is side)
    return Menu(
        courses=courses,
        answers=tuple(dict.fromkeys([*((order,) for order in asked.quick), asked.offered])),
        arrivals=tuple(
            SeenUnit(u.counter, None, u.steps, contingent=u.contingent) for u in arrivals
        ),
        forms=tuple(Form(u.id, u.steps) for u in arrivals if sharing[u.counter.pool] > 1),
        objectives=tuple(objectives(state, side, moves, guessed_steps(view))),
        advance=Choose(Topic.ADVANCE, SOME_UNITS),
        deployment=_deployment(state, side) if topic is Topic.PLACE else None,
        stacking=stacking.STACKING_LIMIT,
        divisions={c.id: d for c in counters for d in stacking.divisions([Unit(c, None, 0)])},
        entry_lot=command_points.STEPS_PER_ENTRY_POINT,
    )


def _bring_up(state: State, side: Side) -> Iterator[Unit]:
    """Put all arriving steps on counters, as a line that names their formation would (19.25)."""
    while forming := next_forming(state, side, Group((ALL,)), ALL):
        reinforcements.form(state, side, forming)
        yield state.units[forming.unit]


def _branches(state: State, asked: Question) -> Iterator[Branch]:
    side, ranges = asked.decision.side, Ranges()
    if asked.decision.topic is not Topic.ACTIVATE:
        yield _branch(state, asked.decision, ranges)
        return
    attachable = [f.id for f in state.scenario.forces.formations.values() if f.attachable]
    for formation in asked.names:
        for attached in (None, *attachable):
            if allowed(missions.check_activation, state, side, Activation(formation, attached)):
                active = state.copy()
                active.tracks.active, active.tracks.attached = formation, attached
                opening = Activate(formation, attached)
                yield _branch(active, Decision(Topic.MISSION, side), ranges, opening)


def _branch(
    state: State, decision: Decision, ranges: Ranges, opening: Activate | None = None
) -> Branch:
    found, chooser = tuple(move_options(state, decision, ranges)), Chooser(state, decision)
    choices = tuple(chooser.choices())
    return Branch(
        opening=opening,
        goings=found,
        leads=leads_for(state, found),
        apart=tuple(kept_apart(state, decision.side, found)),
        one_start=decision.topic is Topic.REACT and state.current.activity is Activity.HASTY,
        choices=choices,
        limits=chooser.limits,
        closing=Word("end") if decision.topic in (Topic.MISSION, Topic.PLACE) else None,
    )


def _deployment(state: State, side: Side) -> Deployment:
    """The menu's part for a deployment. What earlier mails have placed stays where it is."""
    due, contingents = deployment.undeployed(state), state.scenario.contingents
    sources = [(waiting.contingent, waiting.pool) for waiting in due]
    trial, offered = state.copy(), []
    for placement in offered_placements(state, side):
        deployment.place(trial, side, placement)
        unit = trial.units[placement.unit]
        assert unit.contingent is not None
        supply = sources.index((unit.contingent, unit.counter.pool))
        offered.append((unit.id, supply, unit.at, unit.steps))
    layouts = tuple(
        {id_: deployment.open_hexes(state, contingents[id_], zone) for id_, zone in zones.items()}
        for zones in deployment.zone_choices(state, deployment.placements_so_far(state))
    )
    somewhere = Area((SOME_HEX,))
    return Deployment(
        tuple(_supply(state, waiting) for waiting in due),
        layouts,
        tuple(offered),
        free_dummies(state, side),
        place=Place(SOME_UNITS, somewhere, steps=SOME_STEPS),
        place_dummy=Place(SOME_UNITS, somewhere, dummy=True),
        place_rest=Place(),
    )


def _supply(state: State, waiting: Waiting) -> Supply:
    contingent, forces = state.scenario.contingents[waiting.contingent], state.scenario.forces
    counter = forces.counters[forces.pools[waiting.pool].counters[0]]
    loads = tuple(
        steps
        for steps in range(MAX_STEPS + 1)
        if contingent.exact_steps.get(waiting.pool, steps) == steps
        if allowed(check_load, counter, steps)
    )
    near = (tuple(contingent.near.counters), contingent.near.within) if contingent.near else None
    spare = tuple(spare_counters(state, waiting.pool))
    return Supply(contingent.id, waiting.steps, spare, loads, near)
