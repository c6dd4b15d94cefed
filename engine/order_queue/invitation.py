"""Finds what a side has yet to write of the game turn, which its report then invites."""

from engine import orders as o
from engine.briefing import Invitation
from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.interpreting.aim_and_retreat import distance_to_enemy, in_touch
from engine.order_queue import line_roles
from engine.order_queue.pending import PendingOrders
from engine.order_queue.sealed import formation_of, is_to_come
from engine.policies.standing import subject_of
from engine.public_state import Phase
from engine.rules import missions, planning, positions, reserves
from engine.rules.advanced import engineers
from engine.state import State, ids

_AT_A_TABLE = o.Standing(mode=o.Mode.ASK)


def invitation(
    state: State,
    side: Side,
    decision: Decision | None,
    pending: PendingOrders,
    looked_after: tuple[str, ...],
) -> Invitation | None:
    """The unwritten moves of this turn. None if there are none, or a question must come first.

    The formations that lasting orders have `looked_after` are left out.
    """
    asked = decision.topic if decision else None
    book = [order for _, order in pending.standing]
    if (
        state.tracks.phase in (Phase.SETUP, Phase.OVER)
        or asked not in (None, Topic.PLAN, Topic.ACTIVATE)
        or pending.stopped
        or _AT_A_TABLE in book
    ):
        return None
    blocks = [block for block in pending.sealed if block.turn == state.tracks.turn]
    settled = {block.topic for block in blocks} - {Topic.ACTIVATE}
    if any(line_roles.PASS in block.orders for block in blocks):
        settled.add(Topic.ACTIVATE)

    def is_open(topic: Topic, moment: o.Moment) -> bool:
        left_alone = topic in settled or any(_answers(order, topic) for order in book)
        return topic is asked or (is_to_come(state, side, moment) and not left_alone)

    written = {*map(formation_of, blocks), *looked_after}
    formations = [id_ for id_ in missions.ready_formations(state, side) if id_ not in written]
    invited = formations if is_open(Topic.ACTIVATE, o.Moment.ACTIVATION) else []
    begun = any(
        state.formation(id_).side is side
        for id_ in (*state.tracks.activated, *map(formation_of, blocks))
        if id_ and id_ not in looked_after
    )
    workers = engineers.eligible(state, side) if state.scenario.advanced else []
    redeploying = is_open(Topic.REDEPLOY, o.Moment.RESERVE) and bool(
        asked is Topic.PLAN or workers or _has_reserves(state, side)
    )
    unplanned = (id_ for id_ in planning.regiments(state) if id_ not in looked_after)
    found = Invitation(
        regiments=tuple(unplanned) if asked is Topic.PLAN else (),
        formations=tuple(invited),
        reserves=redeploying,
        engineers=ids(workers) if redeploying else (),
        defence=_defence(side, book) if formations else (),
        best_left=_best_left(state, side, invited, one_due=asked is Topic.ACTIVATE or not begun),
    )
    return found if found.regiments or found.formations or found.reserves else None


def _best_left(
    state: State, side: Side, formations: list[str], *, one_due: bool
) -> tuple[str, ...]:
    """The formations near the enemy, but for the nearest if one is due to move next.

    Fighting will have changed the board before they move. A stop would save their missions from
    harm, but not from having become pointless. In the Advanced Game, strikes whose targets have
    gone cause many waits already, so the Pact, which its plan binds (4.43), is told to leave none.
    """
    if side is Side.PACT and state.scenario.advanced:
        return ()
    by_distance = sorted(formations, key=lambda id_: distance_to_enemy(state, side, id_))
    later = by_distance[1:] if one_due else by_distance
    return tuple(id_ for id_ in formations if id_ in later and in_touch(state, side, id_))


def _answers(order: o.Standing, topic: Topic) -> bool:
    """Whether a standing order spares the player every question on a topic."""
    general = subject_of(order) is None and order.mode and topic is not Topic.ACTIVATE
    narrow = order.conditions or order.for_name or order.for_hex or order.mode is o.Mode.ASK
    return bool((general or subject_of(order) is topic) and not narrow)


def _has_reserves(state: State, side: Side) -> bool:
    planned = Activity.RESERVE in state.plan.values()
    return bool(planned or positions.free_sites(state, side) or reserves.movable(state, side))


def _defence(side: Side, book: list[o.Standing]) -> tuple[o.Standing, ...]:
    """The lines that would spare the side the questions of the enemy's attacks."""
    others = (order for order in book if not isinstance(order.order, o.Defence))
    if side is Side.PACT or any(subject_of(order) in (None, Topic.REACT) for order in others):
        return ()
    return (o.Standing(topic=Topic.REACT, mode=o.Mode.AUTO),)
