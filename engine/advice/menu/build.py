"""The menu for a briefing's question."""

from collections import Counter as Multiset
from collections.abc import Iterator

from engine.advice.menu.choices import Chooser
from engine.advice.menu.deploying import setting_up
from engine.advice.menu.move_options import Ranges, goings, kept_apart, leads_for
from engine.advice.menu.objectives import objectives
from engine.advice.menu.types import SOME_UNITS, Branch, Menu
from engine.briefing import Briefing, Question
from engine.decisions import Activation, Activity, Decision, Topic
from engine.forces import Side
from engine.interpreting.groups import next_forming
from engine.orders import ALL, Activate, Choose, Form, Group, Word
from engine.rules import command_points, missions, reinforcements, stacking
from engine.rules.procedure import allowed
from engine.state import State, Unit
from engine.view import SeenUnit
from engine.visibility.assumed import assume, guessed_steps


def menu(briefing: Briefing) -> Menu:
    """The briefing must have a question. Nothing but it goes in, so no secret can come out."""
    view, asked = briefing.view, briefing.question
    assert asked is not None
    state, side, topic = assume(view), view.side, asked.decision.topic
    entering = topic in (Topic.MARCH, Topic.ACTIVATE, Topic.MISSION, Topic.MOVE)
    arrivals = list(_bring_up(state, side)) if entering else []
    sharing = Multiset(unit.counter.pool for unit in arrivals)
    courses = tuple(_courses(state, asked))
    moves = (going for course in courses for going in course.goings)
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
        deployment=setting_up(state, side) if topic is Topic.PLACE else None,
        stacking=stacking.STACKING_LIMIT,
        divisions={c.id: d for c in counters for d in stacking.divisions([Unit(c, None, 0)])},
        entry_lot=command_points.STEPS_PER_ENTRY_POINT,
    )


def _bring_up(state: State, side: Side) -> Iterator[Unit]:
    """Put all arriving steps on counters, as a line that names their formation would (19.25)."""
    while forming := next_forming(state, side, Group((ALL,)), ALL):
        reinforcements.form(state, side, forming)
        yield state.units[forming.unit]


def _courses(state: State, asked: Question) -> Iterator[Branch]:
    side, ranges = asked.decision.side, Ranges()
    if asked.decision.topic is not Topic.ACTIVATE:
        yield _course(state, asked.decision, ranges)
        return
    attachable = [f.id for f in state.scenario.forces.formations.values() if f.attachable]
    for formation in asked.names:
        for attached in (None, *attachable):
            if allowed(missions.check_activation, state, side, Activation(formation, attached)):
                active = state.copy()
                active.tracks.active, active.tracks.attached = formation, attached
                opening = Activate(formation, attached)
                yield _course(active, Decision(Topic.MISSION, side), ranges, opening)


def _course(
    state: State, decision: Decision, ranges: Ranges, opening: Activate | None = None
) -> Branch:
    found, chooser = tuple(goings(state, decision, ranges)), Chooser(state, decision)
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
