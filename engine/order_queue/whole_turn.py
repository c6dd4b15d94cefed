"""Completes a mail that writes a whole turn, so that its author need know nothing of sealing.

What he left `undecided` is taken out. A plan that he left out is made from his missions. Moves that
he wrote before their time are sealed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.meaning_in_context import as_work
from engine.order_queue.sealed import is_to_come
from engine.order_queue.sorting import MOMENTS
from engine.orders import Line, Order, topic_of
from engine.phrases import ACTIVITY, listed
from engine.public_state import Phase
from engine.rules import missions, planning
from engine.state import State
from engine.work import spend

UNDECIDED = o.Word("undecided")
_ROUTINE = (
    o.Decline(Topic.REDEPLOY),
    o.Defer(Topic.REDEPLOY, o.Mode.AUTO),
    o.Decline(Topic.ENGINEER),
)


@dataclass
class Completed:
    """A mail's lines as they are to be received, and what to tell their author."""

    lines: list[Line]
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def complete(
    state: State,
    side: Side,
    decision: Decision | None,
    lines: Sequence[Line],
    *,
    ahead: bool,
    looked_after: Sequence[str] = (),
) -> Completed:
    """Complete a mail. `ahead` says that it was written while the side was not awaited.

    The formations that lasting orders have `looked_after` need no missions in it.
    """
    spend(4 * len(lines))
    mail = Completed([Line(line.order, line.number or n) for n, line in enumerate(lines, 1)])
    postponed = _drop_undecided(mail)
    moves = (line for line in mail.lines if _is_a_move(line.order))
    first = next((line for line in moves if not isinstance(line.order, o.MarchOn)), None)
    if first is None or state.tracks.phase is Phase.SETUP:
        return mail
    if ahead or (postponed and topic_of(first.order) is not Topic.ACTIVATE):
        _seal(state, side, mail, first)
    elif decision and decision.topic is Topic.PLAN:
        first = next(
            (x for x in (first, *moves) if not isinstance(x.order, o.Plan | o.MarchOn)), first
        )
        if isinstance(first.order, o.Activate):
            _add_plan(state, mail, first, looked_after)
    return mail


def _is_a_move(order: Order) -> bool:
    """Whether a line has a place in the sequence of play, as a standing order has not."""
    return isinstance(order, o.Next | o.Word) or topic_of(order) is not None


def _drop_undecided(mail: Completed) -> bool:
    """Take out each activation that is only `undecided`, and then the lines that decline the rest.

    Whoever will be asked again need not give up his reserve moves yet. Returns whether any
    activation was taken out.
    """
    moves = [line for line in mail.lines if _is_a_move(line.order) or line.order.reorganises]
    gone, left = {id(line) for line in moves if line.order == UNDECIDED}, []
    for index, line in enumerate(moves):
        below = moves[index + 1 : index + 3]
        orders = [each.order for each in below]
        if not isinstance(line.order, o.Activate) or orders[:1] != [UNDECIDED]:
            continue
        if orders[1:] == [line_roles.END]:
            gone.add(id(below[1]))
        elif orders[1:] and not (isinstance(orders[1], o.Activate) or orders[1] in _ROUTINE):
            continue
        gone.add(id(line))
        left.append(line.order.formation)
    if left:
        gone |= {id(line) for line in moves if line.order in _ROUTINE}
        reason = f"You left {listed(left)} undecided, so you will be asked when the time comes"
        mail.warnings.append(Problem(None, reason))
    mail.lines = [line for line in mail.lines if id(line) not in gone]
    return bool(left)


def _seal(state: State, side: Side, mail: Completed, first: Line) -> None:
    """Put a `next` line above moves of this turn. Those of a later turn must have their own."""
    order = line_roles.bare(first.order)
    if isinstance(order, o.Next | o.Stop | o.Standing | o.Cancel | o.Conditional):
        return
    topic = topic_of(as_work(order) if state.scenario.advanced else order)
    if topic not in (Topic.ACTIVATE, Topic.REDEPLOY, Topic.ENGINEER):
        return
    if is_to_come(state, side, MOMENTS[topic]) and not _activated(mail) & state.tracks.activated:
        top = next(line for line in mail.lines if line is first or isinstance(line.order, o.Stop))
        index = next(index for index, line in enumerate(mail.lines) if line is top)
        mail.lines.insert(index, Line(o.Next(MOMENTS[topic]), first.number))


def _this_turn(mail: Completed) -> Iterator[Order]:
    for line in dropwhile(lambda each: isinstance(each.order, o.Plan), mail.lines):
        if topic_of(line.order) is Topic.PLAN or line.order == o.Next(o.Moment.PLAN):
            return
        yield line_roles.bare(line.order)


def _activated(mail: Completed) -> set[str]:
    return {order.formation for order in _this_turn(mail) if isinstance(order, o.Activate)}


def _add_plan(state: State, mail: Completed, first: Line, looked_after: Sequence[str]) -> None:
    """Plan what the missions need. A division with no orders yet may need more, so it is asked.

    A plan that only names reserves is completed in the same way, if the missions have attacks.
    """
    own = [line.order for line in mail.lines if topic_of(line.order) is Topic.PLAN]
    reserves = [p.group for p in own if isinstance(p, o.Plan) and p.activity is Activity.RESERVE]
    needs = _needs(state, mail, reserves)
    if own and not (len(reserves) == len(own) and any(activity.attack for activity in needs)):
        return
    plan: list[Order] = [o.Plan(o.Group(tuple(ids)), activity) for activity, ids in needs.items()]
    lines = plan or [o.Plan(o.Group((o.ALL,)), Activity.MARCH)]
    orders = (line.order for line in mail.lines)
    sitting = (name for order in orders if isinstance(order, o.Sit) for name in order.group.names)
    written = {*_activated(mail), *looked_after, *sitting}
    if missing := [
        id_ for id_ in missions.ready_formations(state, Side.PACT) if id_ not in written
    ]:
        reason = f"Your plan comes first, and it also binds the regiments of {listed(missing)}"
        advice = "Regiments that it leaves out can only march. Your missions so far need:"
        mail.errors.append(Problem(first.number, reason, "4.43", advice, (*lines, first.order)))
    else:
        made = [f"{listed(ids)} for {ACTIVITY[activity]}" for activity, ids in needs.items()]
        reason = f"Your plan was made from your missions: {'; '.join(made) or 'all march'}"
        mail.warnings.append(Problem(None, reason))
    mail.lines[:0] = [Line(order, first.number) for order in plan or [o.Decline(Topic.PLAN)]]


def _needs(state: State, mail: Completed, reserves: list[o.Group]) -> dict[Activity, list[str]]:
    """The other regiments that the missions name, by the activity for which each is first named."""
    forces, needs = state.scenario.forces, dict[Activity, list[str]]()
    planned = {*state.plan, *(name for group in reserves for name in group.names)}
    unplanned = [id_ for id_ in planning.regiments(state) if id_ not in planned]
    active: o.Activate | None = None
    for order in _this_turn(mail):
        match order:
            case o.Activate():
                active = order
                continue
            case o.Attack():
                activity = order.activity
            case o.Move(verb=Topic.REDEPLOY):
                activity, active = Activity.RESERVE, None
            case o.Move(verb=Topic.MARCH) | o.MarchOn():
                activity = Activity.MARCH
            case _:
                continue
        named = {
            counter.formation.id
            for counter in forces.counters.values()
            if counter.formation.id in unplanned and groups.in_group(state, order.group, counter.id)
        }
        for id_ in [id_ for id_ in unplanned if id_ in named]:
            serves = active is None or active.attached == id_
            if serves or (active and state.formation(id_).division == active.formation):
                unplanned.remove(id_)
                needs.setdefault(activity, []).append(id_)
    return needs
