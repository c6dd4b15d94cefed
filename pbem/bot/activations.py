"""The parts of an activation that the easy and the strong player share."""

from collections.abc import Collection, Sequence
from itertools import islice

from engine.decisions import Activity, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.aim_and_retreat import distance_to_enemy
from engine.interpreting.groups import next_forming
from engine.interpreting.routes import Way
from engine.interpreting.travel import search_for
from engine.judgement.objectives import frontline
from engine.orders import ALL, Activate, Blow, Direct, Form, Group, Jam, Move, Order, Route
from engine.rules import bridges, missions, planning, stacking
from engine.rules.advanced import helicopters, jamming
from engine.rules.procedure import allowed
from engine.state import State, Unit
from pbem.bot.demolition import Demolisher
from pbem.bot.helicopter_moves import helicopter_for
from pbem.bot.mail_draft import MailDraft

ALL_GUNS = Direct(Topic.SUPPORT, Group((ALL,)))


def open_activation(draft: MailDraft, later: Collection[str]) -> None:
    """Activate the next formation, with a regiment attached if there is one."""
    attached = next(iter(attachable(draft.state, draft.side)), None)
    draft.attempt(Activate(next_formation(draft, later), attached))


def next_formation(draft: MailDraft, later: Collection[str] = ()) -> str:
    """The ready formation nearest the enemy. Those sealed for `later` come last."""
    state, side = draft.state, draft.side
    return min(
        missions.ready_formations(state, side),
        key=lambda id_: (id_ in later, distance_to_enemy(state, side, id_)),
    )


def attachable(state: State, side: Side) -> list[str]:
    """The regiments that could be activated along with a division (30.32)."""
    return [
        id_
        for id_ in planning.regiments(state)
        if side is Side.PACT and state.formation(id_).attachable
        if id_ not in state.tracks.activated
    ]


def form_arrivals(draft: MailDraft) -> None:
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
    """The side's combat units that could join a mission of this kind now."""
    return [
        unit
        for unit in state.units.values()
        if unit.side is side and frontline(unit)
        if allowed(missions.check_member, state, unit, activity)
    ]


def set_off_charges(draft: MailDraft, choose: Demolisher) -> None:
    """Blow the bridges that `choose` picks from those with charges."""
    if chosen := choose(draft.state, draft.side, bridges.charged(draft.state)):
        if not draft.state.tracks.missions_run:  # charges follow a mission (16.1)
            idle = ready(draft.state, draft.side, Activity.MARCH)
            any(draft.attempt(Move(Topic.MARCH, Group((unit.id,)))) for unit in idle)
        draft.attempt(Blow(chosen))


def reachable(state: State, units: Sequence[Unit], activity: Activity) -> dict[Hex, Way]:
    """The best way to each hex where one stack could end without masking or overstacking."""
    unit = units[0]
    if state.enters_by_air(unit):
        return {}
    search = search_for(state, activity, list(units), Route())
    ways = {search.end_of(way): way for way in sorted(search.in_reach(), reverse=True)}
    for hex_ in {friend.at for friend in state.on_map(unit.side)} - {unit.hex}:
        stack = [*state.stack(hex_), *units]
        if not stacking.may_stack(stack) or stacking.masked_by_designation(stack):
            ways.pop(hex_, None)
    return ways


def with_support(
    draft: MailDraft, objective: Hex | None, *lines: Order, guns: Order = ALL_GUNS
) -> bool:
    """Add an attack's lines, with guns, jamming and a helicopter."""
    step_lines = [guns, *_advanced_support(draft.state, objective)]
    if draft.attempt(*lines, *step_lines):
        return True
    if not draft.allows(*lines):
        return False
    usable = [line for line in step_lines if len(step_lines) > 1 and draft.allows(*lines, line)]
    return draft.attempt(*lines, *usable)


def _advanced_support(state: State, objective: Hex | None) -> list[Order]:
    side = state.active.side
    if objective is None or not state.stack(objective):
        return []
    sorties = (helicopter_for(state, id_, objective) for id_ in helicopters.attackers(state, side))
    return [*[Jam()] * bool(jamming.assets(state, side)), *islice(filter(None, sorties), 1)]
