"""The parts of an activation that every level does alike."""

from collections.abc import Collection

from engine.decisions import Activity, Topic
from engine.forces import Side
from engine.interpreting.groups import next_forming
from engine.interpreting.tactics import enemy_distance
from engine.orders import Activate, Blow, Form, Group, Move
from engine.rules import bridges, missions, planning
from engine.rules.procedure import allowed
from engine.state import State, Unit
from pbem.bot.demolitions import Demolisher
from pbem.bot.draft import Draft
from pbem.bot.objectives import fights

_FAR = 99


def open_activation(draft: Draft, later: Collection[str]) -> None:
    """The formation nearest the enemy goes first, but for those that are sealed for `later`."""
    state, side = draft.state, draft.side
    formation = min(
        missions.ready_formations(state, side),
        key=lambda id_: (id_ in later, nearness(state, side, id_)),
    )
    draft.attempt(Activate(formation, next(iter(attachable(state, side)), None)))


def nearness(state: State, side: Side, formation: str) -> int:
    """Hexes between a brigade or division and the enemy."""
    units = [u for u in state.on_map(side) if formation in (u.formation.id, u.formation.division)]
    return min((enemy_distance(state, side, u.at) or _FAR for u in units), default=_FAR)


def attachable(state: State, side: Side) -> list[str]:
    """The regiments that could be activated along with a division (30.32)."""
    return [
        id_
        for id_ in planning.regiments(state)
        if side is Side.PACT and state.formation(id_).attachable
        if id_ not in state.tracks.activated
    ]


def form_arrivals(draft: Draft) -> None:
    """Put on counters the waiting steps that could enter now."""
    active = draft.state.tracks.active
    for formation in draft.state.scenario.forces.formations.values():
        serves = not active or missions.serves(draft.state.active, formation, Activity.MARCH)
        if not serves and formation.id != draft.state.tracks.attached:
            continue
        while forming := next_forming(draft.state, draft.side, Group(()), formation.id):
            if not draft.attempt(Form(forming.unit, forming.steps)):
                break


def ready(state: State, side: Side, activity: Activity) -> list[Unit]:
    return [
        unit
        for unit in state.units.values()
        if unit.side is side and fights(unit)
        if allowed(missions.check_member, state, unit, activity)
    ]


def set_off_charges(draft: Draft, choose: Demolisher) -> None:
    if chosen := choose(draft.state, draft.side, bridges.charged(draft.state)):
        if not draft.state.tracks.missions_run:  # charges follow a mission (16.1)
            idle = ready(draft.state, draft.side, Activity.MARCH)
            any(draft.attempt(Move(Topic.MARCH, Group((unit.id,)))) for unit in idle)
        draft.attempt(Blow(chosen))
