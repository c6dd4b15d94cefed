"""Decides when to hold the rest of a player's own move, so that he can look first."""

from engine.decisions import AttackDeclaration, Decision, Topic
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.orders import Compare, Measure, names_in, topic_of
from engine.phrases import counted, listed
from engine.policies.conditions import Situation
from engine.rules.victory import steps_lost
from engine.state import State, total_steps


def note_attack(pending: PendingOrders, state: State, opening: AttackDeclaration) -> None:
    pending.attack = None
    pending.objective_manned = opening.objective is not None and bool(
        state.stack(opening.objective)
    )


def keep_watch(pending: PendingOrders, state: State, decision: Decision) -> None:
    """Set the alarm on jamming, a dummy objective, or an attack that has lost a third.

    An attack's alarm ends with the attack. Later missions, and sealed ones that are jammed, stop
    only if a review finds them overtaken.
    """
    side, mission = decision.side, state.mission
    lost = steps_lost(state, side)
    if decision.topic is Topic.MISSION and (pending.attack or pending.fought):
        pending.attack = pending.alarm = None
    if pending.activating and decision.topic is Topic.MISSION:
        pending.activating = False
        if jammed := _jammed_movers(pending, state):
            pending.alarm = f"Jamming has hit {listed(jammed)}"
    if decision.topic is Topic.MOVE and mission:
        pending.attack = pending.attack or (total_steps(state.surviving(mission.units)), lost)
        if pending.objective_manned and decision.hex and not state.stack(decision.hex, side.enemy):
            pending.objective_manned = False
            pending.alarm = f"The objective, {decision.hex}, proved to hold only dummies"
    own_limit = any(
        isinstance(condition, Compare) and condition.measure is Measure.LOSSES
        for stop in pending.stops
        for condition in stop.conditions
    )
    if pending.attack and not own_limit:
        steps, lost_before = pending.attack
        if 3 * (lost - lost_before) >= steps > 0:
            pending.alarm = (
                f"The attack has lost {lost - lost_before} of its {counted(steps, 'step')}"
            )


def _jammed_movers(pending: PendingOrders, state: State) -> list[str]:
    names = [
        name for e in pending.lines if line_roles.moves_units(e.order) for name in names_in(e.order)
    ]
    if pending.lines and pending.lines[0].prospect:
        return []
    jammed = sorted(state.tracks.jammed)
    return [id_ for id_ in jammed if any(groups.covers(state, name, id_) for name in names)]


def reason_to_halt(
    pending: PendingOrders, state: State, decision: Decision, entry: QueuedLine
) -> str | None:
    """Why a line should wait for the player, if it should. Alarms hold only lines that commit."""
    order = entry.order
    if entry.setback:
        return entry.setback.reason
    commits = line_roles.moves_units(order) or line_roles.strikes(order)
    commits |= topic_of(order) in (Topic.ACTIVATE, Topic.PLAN)
    if not commits or entry.begun or entry.auto or not line_roles.in_own_move(state, decision):
        return None
    named = groups.units_named(state, decision.side, order)
    situation = Situation(state, decision, named, lost_before=pending.lost_before)
    if any(stop.conditions and situation.satisfies(stop.conditions) for stop in pending.stops):
        return "A condition of your `stop if` came true"
    return None if any(not stop.conditions for stop in pending.stops) else pending.alarm
