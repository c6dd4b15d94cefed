"""Sorts a mail's lines into the present answer and sealed blocks, and refuses misplaced ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import ATTACK_STEPS, MAIN_TOPICS, SETUP_TOPICS, Decision, Topic
from engine.forces import Side
from engine.order_queue import line_roles
from engine.order_queue.meaning_in_context import in_context
from engine.order_queue.pending import QueuedLine
from engine.orders import CuredBy, IllegalOrder, Order, topic_of
from engine.public_state import Phase
from engine.state import State
from engine.work import spend

MOMENTS = dict.fromkeys(sorted(SETUP_TOPICS), o.Moment.SETUP) | {
    Topic.PLAN: o.Moment.PLAN,
    Topic.ACTIVATE: o.Moment.ACTIVATION,
    Topic.REDEPLOY: o.Moment.RESERVE,
    Topic.ENGINEER: o.Moment.ENGINEERING,
    Topic.RESTORE: o.Moment.BOOKKEEPING,
}
_IN_AN_ATTACK = "Put it below its `hasty` or `assault` line, before the next mission."


@dataclass
class Part:
    """One part of a mail: the present answer, or one sealed block."""

    topic: Topic | None
    """The topic that opens the part; None while unknown, and for answers in the enemy's move."""
    announced: QueuedLine | None = None
    """The part's `next` line, if it has one."""
    entries: list[QueuedLine] = field(default_factory=list)
    restores: list[QueuedLine] = field(default_factory=list)
    """The part's `restore` lines, which wait for the end of its turn (5.42)."""
    stops: list[o.Stop] = field(default_factory=list)
    lasting: list[QueuedLine] = field(default_factory=list)
    """In the first part: the mail's lasting orders that are no part of an activation."""
    active: bool = False
    """Whether the part has begun an activation."""
    closed: bool = False
    attack: o.Attack | None = None
    """The latest attack, for as long as the lines that follow belong to it."""
    in_attack: bool = False
    in_strike: bool = False


def problem(entry: QueuedLine, error: IllegalOrder) -> Problem:
    return Problem(entry.number, error.reason, error.rule, error.advice, error.fix)


def sort_out(
    state: State, side: Side, decision: Decision | None, entries: Sequence[QueuedLine]
) -> tuple[list[Part], list[Problem]]:
    """The parts of a mail, of which the first is the present answer, and its errors."""
    parts, errors = [_present_part(state, side, decision)], []
    lines = in_context(state, decision, entries)
    restoring = decision is not None and decision.topic is Topic.RESTORE
    for index, entry in enumerate(lines):
        spend(20 + len(parts) // 8)
        part = parts[-1]
        in_place = (
            part.topic in (None, Topic.RESTORE) if part.announced else restoring and not parts[1:]
        )
        if topic_of(entry.order) is Topic.RESTORE and not in_place:
            part.restores.append(entry)
            continue
        try:
            _add(parts, state, entry, lines[index + 1 :])
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    errors += [
        Problem(part.announced.number, "No orders follow this line")
        for part in parts
        if part.announced and not part.entries and not errors
    ]
    return parts, errors


def _present_part(state: State, side: Side, decision: Decision | None) -> Part:
    if decision is None or not line_roles.in_own_move(state, decision):
        return Part(None)
    if decision.topic in MAIN_TOPICS - {Topic.MISSION}:
        return Part(decision.topic)
    striking = state.tracks.strike is not None
    if state.tracks.phase is Phase.MISSION:
        attacking = line_roles.in_own_attack(state, side)
        return Part(Topic.ACTIVATE, active=True, in_attack=attacking, in_strike=striking)
    if striking:
        return Part(Topic.STRIKE, in_strike=True)
    return Part(Topic.REDEPLOY if state.tracks.phase is Phase.RESERVE else Topic.MARCH)


def _opens(order: Order, part: Part, state: State) -> Topic | None:
    """The kind of block that a line can begin. In an activation some of them begin none."""
    topic = topic_of(order)
    in_setup = state.tracks.phase is Phase.SETUP and part.topic is not Topic.ACTIVATE
    if topic in line_roles.ALSO_IN_MISSIONS and not in_setup:
        return None
    for_reserve = part.announced is not None and part.announced.order == o.Next(o.Moment.RESERVE)
    if topic is Topic.DIG and (for_reserve or part.topic is Topic.REDEPLOY or not in_setup):
        return Topic.REDEPLOY
    return topic if topic in MOMENTS and (topic is not Topic.RESTORE or part.announced) else None


def _add(parts: list[Part], state: State, entry: QueuedLine, below: Sequence[QueuedLine]) -> None:
    order, part = entry.order, parts[-1]
    if isinstance(order, o.Stop):
        part.stops.append(order)
        return
    marching = (part.active or part.topic is Topic.MARCH) and not part.closed
    if isinstance(order, o.Sit) or (isinstance(order, o.MarchOn) and not marching):
        parts[0].lasting.append(entry)
        return
    if topic_of(order) is Topic.BUILD and state.tracks.phase is not Phase.SETUP:
        raise IllegalOrder("28.2", "The Standard rules allow bridges to be built only at set-up")
    if isinstance(order, o.Next):
        parts.append(Part(None, announced=entry))
        return
    opens = _opens(order, part, state)
    if part.topic is Topic.REDEPLOY and topic_of(order) is Topic.DIG:
        spend(len(part.entries))
        digs = sum(topic_of(earlier.order) is Topic.DIG for earlier in part.entries)
        part.entries.insert(digs, entry)  # ahead of any `redeploy none`, which ends the answer
        return
    if part.announced and part.topic is None:
        _check_announced(part, opens, order)
        part.topic = opens
    elif opens and (part.closed or opens is not part.topic or part.active):
        if part.active and not part.closed and _ends_later(entry, below):
            raise IllegalOrder(
                "4.15", "This line is for a later phase than the activation", "Put it below `end`."
            )
        _open_part(parts, opens, entry)
    elif order == line_roles.END and (deployment := _open_deployment(parts)):
        _extend(deployment, entry)
        return
    elif order == line_roles.END and (part.closed or (part.topic is None and part.entries)):
        return  # written from habit
    elif part.closed and not order.reorganises:
        _check_asked(order)
        raise IllegalOrder(
            None, "This line comes after the end of your move", _where_it_belongs(parts, order)
        )
    _extend(parts[-1], entry)


def _ends_later(entry: QueuedLine, below: Sequence[QueuedLine]) -> bool:
    """Whether the activation that a line stands in has an `end` further down."""
    for order in (line.order for line in (entry, *below)):
        spend(2)
        if order == line_roles.END:
            return True
        if isinstance(order, o.Next) or topic_of(order) is Topic.ACTIVATE:
            break
    return False


def _where_it_belongs(parts: list[Part], order: Order) -> str:
    """Where a line belongs that stands after the end of a move."""
    topic = topic_of(order)
    if topic in ATTACK_STEPS:
        return _IN_AN_ATTACK
    if parts[-1].topic in SETUP_TOPICS:
        return "Put it before the line that ends that part of your set-up."
    spend(sum(len(part.entries) for part in parts) // 2)
    ended = any(
        part.active and entry.order == line_roles.END for part in parts for entry in part.entries
    )
    if not ended:
        return "It belongs in an activation, which starts with `activate`."
    if line_roles.strikes(order):
        return "Put it just below `activate`, since strikes come before the first mission."
    return "Put it before `end`, or start a later move with `activate`, `redeploy` or `plan`."


def _open_deployment(parts: list[Part]) -> Part | None:
    """The `place` lines that an `end` is meant for, if other set-up lines came between."""
    if parts[-1].topic not in (Topic.BLOW, Topic.DIG, Topic.LAY) or parts[-1].announced:
        return None
    return next((part for part in parts if part.topic is Topic.PLACE and not part.closed), None)


def _check_announced(part: Part, opens: Topic | None, order: Order) -> None:
    assert part.announced and isinstance(part.announced.order, o.Next)
    moment = part.announced.order.moment
    if not order.reorganises and (opens is None or MOMENTS[opens] is not moment):
        part.topic = next(topic for topic in MOMENTS if MOMENTS[topic] is moment)
        part.active = moment is o.Moment.ACTIVATION
        first = {
            o.Moment.SETUP: "`place` or `blow`",
            o.Moment.ACTIVATION: "`activate` or `pass`",
            o.Moment.ENGINEERING: "an engineer's order, such as `dig` or `build`",
        }
        word = first.get(moment, f"`{part.topic}`")
        raise IllegalOrder(None, f"The lines after `next {moment}` begin with {word}")


def _open_part(parts: list[Part], opens: Topic, entry: QueuedLine) -> None:
    part = parts[-1]
    parts.append(Part(opens))
    if part.active and not part.closed:
        _extend(parts[-1], entry)
        raise IllegalOrder(
            "4.15",
            "The activation before this line has no `end`",
            "Finish it first:",
            (line_roles.END, entry.order),
        )
    if len(parts) == 2 and all(earlier.order.reorganises for earlier in part.entries):
        _extend(parts[-1], entry)
        raise IllegalOrder(
            None,
            "That is not what you are asked now" if part.topic else "It is not your move",
            "To have it wait, sealed, until its time comes:",
            (o.Next(MOMENTS[opens]), entry.order),
        )


def _extend(part: Part, entry: QueuedLine) -> None:
    order, topic = line_roles.bare(entry.order), topic_of(entry.order)
    if part.topic is not None:
        _check_in_own_move(part, entry.order)
    elif line_roles.is_main(order):
        raise IllegalOrder(None, "It is not your activation")
    part.entries.append(entry)
    if line_roles.is_main(order):
        part.attack = order if isinstance(order, o.Attack) else None
        part.in_attack, part.in_strike = part.attack is not None, isinstance(order, o.Strike)
    part.active |= topic is Topic.ACTIVATE
    part.closed |= order in (line_roles.END, line_roles.PASS) or (
        isinstance(order, o.Decline) and order.topic is part.topic
    )


def _check_asked(written: Order) -> None:
    """Refuse a line of the player's own move that answers a question of the enemy's."""
    order, topic = line_roles.bare(written), topic_of(written)
    if topic in line_roles.INTERRUPTS or (
        isinstance(order, o.Jam) and (order.hex or order.regiment)
    ):
        conditions = written.conditions if isinstance(written, o.Conditional) else ()
        assert not isinstance(order, o.Conditional | o.Standing | o.Next | o.Stop | o.Cancel)
        fix = (
            o.Standing(topic=topic, mode=order.mode)
            if isinstance(order, o.Defer)
            else o.Standing(order)
        )
        raise IllegalOrder(
            None,
            f"`{topic}` answers a question that is not being asked",
            "To have it ready for when it is:",
            (replace(fix, conditions=conditions),),
        )


def _check_in_own_move(part: Part, written: Order) -> None:
    order, topic = line_roles.bare(written), topic_of(written)
    _check_asked(written)
    if part.topic is Topic.ACTIVATE and not part.active and line_roles.is_main(order):
        if topic is not Topic.ACTIVATE:
            part.active = True  # one error is enough
            raise IllegalOrder(
                "4.13", "No formation is active", "Begin with `activate`, or `pass`."
            )
    elif topic in ATTACK_STEPS and not (part.in_attack or (part.in_strike and topic is Topic.HELI)):
        reason = f"`{topic}` belongs to an attack, after its `hasty` or `assault` line"
        if isinstance(order, o.Move) and _attacks_above(part, order):
            raise IllegalOrder("4.22", "Another mission has ended their attack", _IN_AN_ATTACK)
        if isinstance(order, o.Move):
            fixed = replace(order, verb=Topic.MARCH)
            if part.topic is Topic.REDEPLOY:
                fixed = replace(order, verb=Topic.REDEPLOY)
            raise IllegalOrder("4.22", reason, "Outside one:", (fixed,))
        raise IllegalOrder("10.1", reason, curable=CuredBy.TIME, unrelated=True)
    if part.attack:
        _check_in_attack(part.attack, order)


def _attacks_above(part: Part, move: o.Move) -> bool:
    spend(len(part.entries))
    attacks = (line_roles.bare(entry.order) for entry in part.entries)
    names = {name for order in attacks if isinstance(order, o.Attack) for name in order.group.names}
    return not names.isdisjoint(move.group.names)


def _check_in_attack(attack: o.Attack, order: Order) -> None:
    topic = topic_of(order)
    if topic in ATTACK_STEPS - {Topic.MOVE} and not (attack.objective or attack.bridge):
        raise IllegalOrder("10.22", f"An attack with no objective has no `{topic}`")
    if topic is Topic.ADVANCE and attack.bridge:
        raise IllegalOrder("16.2", "There is no advance after fire at a bridge")
    if isinstance(order, o.Move) and order.verb is Topic.MARCH and order.group == attack.group:
        raise IllegalOrder(
            "4.23",
            "These units are in the attack above, so they cannot also march",
            "To move them in the attack:",
            (replace(order, verb=Topic.MOVE),),
        )
