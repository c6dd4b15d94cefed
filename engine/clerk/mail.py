"""Putting a mail's orders on a desk."""

from collections.abc import Sequence
from dataclasses import replace

from engine.briefing import Problem
from engine.clerk import book, context, kinds
from engine.clerk.desk import Block, Desk, Entry
from engine.clerk.script import MOMENTS, Part, problem, sort_out
from engine.decisions import Decision, Topic
from engine.forces import Side
from engine.orders import (
    Activate,
    Cancel,
    IllegalOrder,
    Kill,
    Line,
    Moment,
    Next,
    Pay,
    Standing,
    Stop,
)
from engine.policies.topics import MAIN_TOPICS, reorganises, topic_of
from engine.rules.victory import steps_lost
from engine.scenario import StageKind
from engine.state import State
from engine.view import Phase, Step

_RANK = {moment: rank for rank, moment in enumerate(Moment)}
_PHASE_RANK = {
    Phase.SETUP: _RANK[Moment.SETUP],
    Phase.PLANNING: _RANK[Moment.PLAN],
    Phase.INITIATIVE: _RANK[Moment.ACTIVATION],
    Phase.MISSION: _RANK[Moment.ACTIVATION],
    Phase.RESERVE: _RANK[Moment.RESERVE],
    Phase.ENGINEERING: _RANK[Moment.ENGINEERING],
}


def receive(
    desk: Desk,
    state: State,
    side: Side,
    decision: Decision | None,
    lines: Sequence[Line],
    *,
    overtaken: bool,
) -> list[Problem]:
    """Change the desk as the mail says. If there are errors it is fit only for finding more."""
    _forget_numbers(desk)
    entries, errors = [], []
    for position, line in enumerate(lines, 1):
        entry = Entry(line.order, line.number or position)
        try:
            entries += _take_in(desk, state, side, entry)
        except IllegalOrder as error:
            errors.append(problem(entry, error))
    parts, slips = sort_out(state, side, decision, entries)
    present = parts[0]
    answers = [entry for entry in present.entries if not reorganises(entry.order)]
    first = next(
        (e for e in entries if not (reorganises(e.order) or isinstance(e.order, Stop))), None
    )
    if overtaken and first and not isinstance(first.order, Next):
        reason = "This answers an earlier report, and play has moved on since"
        return [Problem(first.number, reason, advice="Send your orders in reply to this mail.")]
    if decision is None and answers:
        errors.append(_out_of_turn(answers[0]))
    elif decision is None:
        desk.lines += present.entries
    elif (resuming := kinds.CONTINUE in [line.order for line in lines]) or answers:
        _answer(desk, state, decision, present, resuming=resuming)
    else:
        (desk.lines if decision.topic in MAIN_TOPICS else desk.riders)[:0] = present.entries
    if slips:
        return errors + slips
    return errors + _seal(desk, state, side, decision, parts)


def _forget_numbers(desk: Desk) -> None:
    def plain(entries: Sequence[Entry]) -> list[Entry]:
        return [replace(entry, number=0) for entry in entries]

    desk.lines, desk.riders = plain(desk.lines), plain(desk.riders)
    desk.sealed = [replace(block, entries=tuple(plain(block.entries))) for block in desk.sealed]


def _take_in(desk: Desk, state: State, side: Side, entry: Entry) -> list[Entry]:
    """Standing orders take effect at once. Returns the lines that are left to sort out."""
    context.check_rules(state, entry.order)
    match entry.order:
        case Standing(order=inner) if inner and state.scenario.advanced:
            book.enter(desk, state, side, replace(entry.order, order=context.as_work(inner)))
        case Standing():
            book.enter(desk, state, side, entry.order)
        case Cancel():
            book.cancel(desk, entry.order)
        case Pay() if side is Side.PACT:
            raise IllegalOrder(
                "5.22", "The Pact need not choose: any plan that its points can pay for is taken"
            )
        case Kill(verb=Topic.KILL) if own := [
            name for name in entry.order.names if _is_own(state, side, name)
        ]:
            raise IllegalOrder(
                "11.55", f"{own[0]} is yours, and the firer picks the enemy's losses"
            )
        case kinds.CONTINUE:
            if not desk.stopped:
                raise IllegalOrder(None, "No lines of yours are being held")
            held, desk.held = desk.held, []
            return [replace(line, number=entry.number) for line in held]
        case _:
            return [entry]
    return []


def _is_own(state: State, side: Side, name: str) -> bool:
    counter = state.scenario.forces.counters.get(name)
    return counter is not None and counter.side is side


def _out_of_turn(entry: Entry) -> Problem:
    return Problem(
        entry.number,
        "You are not being asked anything now",
        advice="Out of turn you can give standing orders, seal orders under `next activation`, "
        "or split and merge units.",
    )


def _answer(desk: Desk, state: State, decision: Decision, part: Part, *, resuming: bool) -> None:
    """New lines of the player's own move replace those waiting; new riders, those of their step."""
    entries, side = part.entries, decision.side
    was_stopped = desk.stopped
    main = next((i for i, entry in enumerate(entries) if kinds.is_main(entry.order)), len(entries))
    if main < len(entries) or was_stopped or part.stops:
        desk.begin(tuple(part.stops), steps_lost(state, side))
    if decision.topic in MAIN_TOPICS:
        desk.lines = list(entries)
        return
    topics = {topic_of(entry.order) for entry in entries[:main]}
    desk.riders = entries[:main] + [e for e in desk.riders if topic_of(e.order) not in topics]
    if main < len(entries):
        desk.lines = entries[main:]
    moving = kinds.in_own_attack(state, side) and state.current.step is Step.MOVEMENT
    if moving and (was_stopped or decision.topic is Topic.MOVE):
        desk.answering = [Topic.MOVE]
    if was_stopped and not resuming and decision.topic not in {*topics, Topic.MOVE}:
        desk.stopped = True  # no default may answer in his place


def _seal(
    desk: Desk, state: State, side: Side, decision: Decision | None, parts: list[Part]
) -> list[Problem]:
    """Give each later block its turn. They replace earlier mails' blocks for the same moments."""
    calendar = _Calendar(state, side, decision)
    blocks, errors = [], []
    if parts[0].topic and parts[0].entries:
        calendar.book(parts[0])
    for part in parts[1:]:
        try:
            if part.topic is None:
                raise IllegalOrder(None, "A sealed block needs more than splits and merges")
            turn = calendar.book(part)
            calendar.check(part.topic, turn)
        except IllegalOrder as error:
            errors.append(problem(part.announced or part.entries[0], error))
        else:
            entries, stops = tuple(part.entries), tuple(part.stops)
            blocks.append(Block(part.topic, MOMENTS[part.topic], turn, entries, stops))
    replaced = {block.topic for block in blocks}
    kept = [block for block in desk.sealed if block.topic not in replaced]
    desk.sealed = sorted(kept + blocks, key=lambda block: (block.turn, _RANK[block.moment]))
    return errors


class _Calendar:
    """Walks through a side's coming moments, to find the game turn that each block is for."""

    def __init__(self, state: State, side: Side, decision: Decision | None) -> None:
        tracks = state.tracks
        self.state, self.side, self.turn = state, side, tracks.turn
        self.activated = set(tracks.activated)
        self.rank = _PHASE_RANK.get(tracks.phase, len(_RANK))
        if tracks.phase in (Phase.RESERVE, Phase.ENGINEERING) and side not in tracks.to_act:
            self.rank += 1
        if (
            tracks.phase is Phase.SETUP
            and state.plan
            and not (decision and decision.topic is Topic.PLAN)
        ):
            self.rank = _RANK[Moment.ACTIVATION]

    def book(self, part: Part) -> int:
        assert part.topic is not None
        moment = MOMENTS[part.topic]
        if moment is Moment.SETUP:
            return 1
        orders = [kinds.bare(entry.order) for entry in part.entries]
        formations = {order.formation for order in orders if isinstance(order, Activate)}
        if _RANK[moment] < self.rank or formations & self.activated:
            self.turn, self.activated = self.turn + 1, set()
        self.activated |= formations
        self.rank = _RANK[moment] + (moment is not Moment.ACTIVATION)
        return self.turn

    def check(self, topic: Topic, turn: int) -> None:
        state = self.state
        if topic is Topic.PLAN and self.side is Side.NATO:
            raise IllegalOrder("4.43", "Only the Pact plans its missions ahead")
        if turn > len(state.scenario.turns):
            raise IllegalOrder(None, f"This would be for turn {turn}, after the game has ended")
        if MOMENTS[topic] is Moment.SETUP:
            kind = StageKind.DEPLOY if topic is Topic.PLACE else StageKind(topic)
            to_come = state.scenario.stages[state.tracks.stage :]
            if not any(stage.side is self.side and stage.kind is kind for stage in to_come):
                raise IllegalOrder("19.12", f"You have no `{topic}` stage of the set-up to come")


def expire(desk: Desk, state: State) -> list[Block]:
    """Take away the sealed blocks whose moment has gone by without asking."""
    tracks = state.tracks
    now = (tracks.turn, _PHASE_RANK.get(tracks.phase, len(_RANK)))
    stale = [block for block in desk.sealed if (block.turn, _RANK[block.moment]) < now]
    desk.sealed = [block for block in desk.sealed if block not in stale]
    return stale


def take_due(desk: Desk, state: State, decision: Decision) -> Block | None:
    """Take out the sealed block for this decision, if the side has nothing else to say to it."""
    busy = desk.stopped or decision.topic in desk.answering
    if busy or not all(reorganises(entry.order) for entry in desk.lines):
        return None
    for block in desk.sealed:
        if (block.topic, block.turn) == (decision.topic, state.tracks.turn):
            desk.sealed.remove(block)
            return block
    return None


def unseal(desk: Desk, state: State, side: Side, block: Block) -> None:
    desk.begin(block.stops, steps_lost(state, side))
    desk.lines += block.entries
