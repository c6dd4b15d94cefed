"""Adds a mail's orders to a side's pending orders."""

from collections.abc import Sequence
from dataclasses import replace

from engine import orders as o
from engine.briefing import Problem
from engine.decisions import COMPULSORY, MAIN_TOPICS, STANDING_TOPICS, Decision, Topic
from engine.forces import Side
from engine.interpreting import plain_answers
from engine.interpreting.groups import check_own
from engine.order_queue import held, lasting, line_roles, meaning_in_context
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.order_queue.sealed import seal
from engine.order_queue.sorting import Part, problem, sort_out
from engine.orders import IllegalOrder, names_in, topic_of
from engine.phrases import listed
from engine.policies import plan
from engine.policies.standing import subject_of
from engine.public_state import Step
from engine.rules.victory import steps_lost
from engine.state import State
from engine.work import spend

MOST_STANDING_ORDERS = 100
_RESUMING = (line_roles.CONTINUE, line_roles.SKIP)


def receive(
    pending: PendingOrders,
    state: State,
    side: Side,
    decision: Decision | None,
    lines: Sequence[o.Line],
    *,
    overtaken: bool,
) -> list[Problem]:
    """Change the pending orders as a mail says. After an error they are fit only to find more."""
    _forget_numbers(pending)
    lines = plain_answers.reword(state, decision, lines, stopped=pending.stopped)
    entries, errors, issued = [], [], pending.standing_issued
    for position, line in enumerate(lines, 1):
        entry = QueuedLine(line.order, line.number or position)
        spend(10 + len(pending.standing))
        try:
            if isinstance(line.order, o.Standing) and isinstance(line.order.order, o.Defence):
                _enter_plan_line(pending, state, side, line.order, issued)
            else:
                entries += _take_in(pending, state, side, decision, entry)
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    parts, slips = sort_out(state, side, decision, entries)
    present = parts[0]
    errors += _enter_lasting(pending, state, side, entries, present.lasting)
    entries = [entry for entry in entries if entry not in present.lasting]
    answers = [entry for entry in present.entries if not entry.order.reorganises]
    first = next(
        (e for e in entries if not (e.order.reorganises or isinstance(e.order, o.Stop))), None
    )
    if overtaken and first and not isinstance(first.order, o.Next):
        reason = "This answers an earlier report, and play has moved on since"
        return [Problem(first.number, reason, advice="Send your orders in reply to this mail.")]
    if decision is None and answers:
        errors.append(_out_of_turn(answers[0]))
    elif decision is None:
        pending.lines += present.entries
    elif (resuming := any(line.order in _RESUMING for line in lines)) or answers:
        _answer(pending, state, decision, present, resuming=resuming)
    else:
        (pending.lines if decision.topic in MAIN_TOPICS else pending.riders)[:0] = present.entries
    if slips:
        return errors + slips
    return errors + seal(pending, state, side, decision, parts)


def _forget_numbers(pending: PendingOrders) -> None:
    def plain(entries: Sequence[QueuedLine]) -> list[QueuedLine]:
        return [replace(entry, number=0) for entry in entries]

    pending.lines, pending.riders = plain(pending.lines), plain(pending.riders)
    pending.sealed = [
        replace(block, entries=tuple(plain(block.entries))) for block in pending.sealed
    ]


def _take_in(
    pending: PendingOrders, state: State, side: Side, decision: Decision | None, entry: QueuedLine
) -> list[QueuedLine]:
    """Enter or cancel a standing order at once, or else return the lines that are left to sort."""
    meaning_in_context.check_rules(state, entry.order)
    match entry.order:
        case o.Standing(order=inner) if (
            inner and state.scenario.advanced and not isinstance(inner, o.Defence)
        ):
            _enter_standing(
                pending, state, side, replace(entry.order, order=meaning_in_context.as_work(inner))
            )
        case o.Standing():
            _enter_standing(pending, state, side, entry.order)
        case o.Cancel():
            _cancel(pending, entry.order)
        case o.Pay() if side is Side.PACT:
            raise IllegalOrder(
                "5.22", "The Pact need not choose: any plan that its points can pay for is taken"
            )
        case o.Kill(verb=Topic.KILL) if own := [
            name for name in entry.order.names if _is_own(state, side, name)
        ]:
            raise IllegalOrder(
                "11.55", f"{own[0]} is yours, and the firer picks the enemy's losses"
            )
        case o.Conditional(order=o.Sit()):
            raise IllegalOrder(None, "`sit` takes no `if`: it ends when the enemy comes near")
        case line_roles.CONTINUE | line_roles.SKIP:
            lines = held.release(pending, decision, entry.order)
            return [replace(line, number=line.number or entry.number) for line in lines]
        case _:
            return [entry]
    return []


def _enter_lasting(
    pending: PendingOrders,
    state: State,
    side: Side,
    entries: list[QueuedLine],
    given: list[QueuedLine],
) -> list[Problem]:
    """Enter the lasting orders that are `given` among a mail's lines, and return their errors."""
    errors = []
    for entry in given:
        assert isinstance(entry.order, o.MarchOn | o.Sit)
        spend(2 * len(entries))
        above = (line_roles.bare(line.order) for line in entries if line.number < entry.number)
        try:
            despite = list(filter(lasting.gives_a_mission, above))
            lasting.enter(pending, state, side, entry.order, despite, active=None)
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    return errors


def _is_own(state: State, side: Side, name: str) -> bool:
    counter = state.scenario.forces.counters.get(name)
    return counter is not None and counter.side is side


def _out_of_turn(entry: QueuedLine) -> Problem:
    return Problem(
        entry.number,
        "You are not being asked anything now",
        advice="Out of turn you can give standing orders, seal orders under `next activation`, "
        "or split and merge units.",
    )


def _answer(
    pending: PendingOrders, state: State, decision: Decision, part: Part, *, resuming: bool
) -> None:
    """Queue the present answer.

    Main lines replace all that wait; step lines, those of their step.
    """
    entries, side = part.entries, decision.side
    was_stopped = pending.stopped
    main = next(
        (i for i, entry in enumerate(entries) if line_roles.is_main(entry.order)), len(entries)
    )
    if main < len(entries) or was_stopped or part.stops:
        pending.begin(tuple(part.stops), steps_lost(state, side))
    if decision.topic in MAIN_TOPICS:
        pending.lines = list(entries)
        return
    if decision.topic is Topic.HALT:  # he has seen the losses, so they need not stop him again
        pending.alarm = pending.attack = None
    topics = {topic_of(entry.order) for entry in entries[:main]}
    pending.riders = entries[:main] + [e for e in pending.riders if topic_of(e.order) not in topics]
    if main < len(entries):
        pending.lines = entries[main:]
    moving = line_roles.in_own_attack(state, side) and state.current.step is Step.MOVEMENT
    if moving and (was_stopped or decision.topic is Topic.MOVE):
        pending.answering = [Topic.MOVE]
    if was_stopped and not resuming and decision.topic not in {*topics, Topic.MOVE}:
        pending.stopped = True  # no default may answer in his place


def _enter_plan_line(
    pending: PendingOrders, state: State, side: Side, order: o.Standing, issued: int
) -> None:
    """Change the defence plan. `issued` standing orders had been given before this mail."""
    line = order.order
    assert isinstance(line, o.Defence)
    check_own(state, side, names_in(line))
    plan.check(state, line)
    before = pending.standing
    if not order.conditions:
        pending.standing = plan.amended(state, before, line, issued)
    named = [*names_in(line), *(area.name or area.hexes[0] for area in line.places)]
    if line.intent is not o.Intent.RELEASE:
        _enter_standing(pending, state, side, order)
    elif named and pending.standing == before:
        reason = f"Your defence plan says nothing of {listed(named)}"
        raise IllegalOrder(None, reason, "Leave this line out. `status` shows the plan.")


def _enter_standing(pending: PendingOrders, state: State, side: Side, order: o.Standing) -> None:
    """Add a standing order, and drop any that it leaves with nothing to say."""
    _check_standing(state, side, order)
    pending.standing = [(n, old) for n, old in pending.standing if not _supersedes(order, old)]
    if len(pending.standing) >= MOST_STANDING_ORDERS:
        raise IllegalOrder(
            None, f"You have {MOST_STANDING_ORDERS} standing orders", "First `cancel` one."
        )
    pending.standing_issued += 1
    pending.standing.append((pending.standing_issued, order))


def _check_standing(state: State, side: Side, order: o.Standing) -> None:
    topic, inner = subject_of(order), order.order
    if isinstance(inner, o.Defence):
        return
    check_own(state, side, (*(names_in(inner) if inner else ()), *filter(None, [order.for_name])))
    if isinstance(inner, o.Blow):
        if side is not Side.NATO:
            raise IllegalOrder("16.1", "Only NATO has set charges")
    elif (inner or topic) and topic not in STANDING_TOPICS and inner != o.Word("pass"):
        raise IllegalOrder(
            None,
            f"A standing order is about {listed((*STANDING_TOPICS, Topic.BLOW, 'pass'), 'or')}",
            "To write a later move ahead, put `next activation` or `next plan` above it.",
        )
    if topic in COMPULSORY and order.mode is o.Mode.NEVER:
        raise IllegalOrder(COMPULSORY[topic], f"The choice of `{topic}` has to be made")


def _supersedes(new: o.Standing, old: o.Standing) -> bool:
    if new == old:
        return True
    if new.mode is None or old.mode is None or new.conditions:
        return False
    return new.topic in (None, old.topic) and (
        (new.for_name, new.for_hex) == (old.for_name, old.for_hex)
    )


def _cancel(pending: PendingOrders, order: o.Cancel) -> None:
    if order.moment is not None:
        if not any(block.moment is order.moment for block in pending.sealed):
            raise IllegalOrder(None, f"You have nothing sealed for the next {order.moment}")
        pending.sealed = [block for block in pending.sealed if block.moment is not order.moment]
        return
    numbers = sorted([*(n for n, _ in pending.standing), *(e.number for e in pending.lasting)])
    if order.number not in numbers:
        raise IllegalOrder(
            None, f"You have no standing order {order.number}", f"You have {listed(numbers)}."
        )
    pending.standing = [each for each in pending.standing if each[0] != order.number]
    pending.lasting = [each for each in pending.lasting if each.number != order.number]
