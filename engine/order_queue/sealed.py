"""Files sealed blocks under their turns, and finds those that are due or have expired."""

from collections.abc import Sequence
from itertools import islice

from engine.briefing import Problem
from engine.decisions import MAIN_TOPICS, Decision, Topic
from engine.forces import Side
from engine.order_queue import line_roles
from engine.order_queue.pending import Block, PendingOrders, QueuedLine
from engine.order_queue.sorting import MOMENTS, Part, problem
from engine.orders import Activate, IllegalOrder, Moment
from engine.public_state import Phase
from engine.rules.victory import steps_lost
from engine.scenario import StageKind
from engine.state import State

_RANK = {moment: rank for rank, moment in enumerate(Moment)}
_PHASE_RANK = {
    Phase.SETUP: _RANK[Moment.SETUP],
    Phase.PLANNING: _RANK[Moment.PLAN],
    Phase.INITIATIVE: _RANK[Moment.ACTIVATION],
    Phase.MISSION: _RANK[Moment.ACTIVATION],
    Phase.RESERVE: _RANK[Moment.RESERVE],
    Phase.ENGINEERING: _RANK[Moment.ENGINEERING],
    Phase.DECONTAMINATION: _RANK[Moment.BOOKKEEPING],
    Phase.BOOKKEEPING: _RANK[Moment.BOOKKEEPING],
}


def seal(
    pending: PendingOrders, state: State, side: Side, decision: Decision | None, parts: list[Part]
) -> list[Problem]:
    """Give each later block its turn. They replace earlier mails' blocks for the same moves."""
    calendar = _Calendar(state, side, decision)
    blocks, errors = [], []
    if parts[0].topic and parts[0].entries:
        calendar.book(parts[0])
    restores = {calendar.coming_turn_end(): list(parts[0].restores)}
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
            if part.topic is Topic.RESTORE:
                restores.setdefault(turn, []).extend(entries)
            else:
                restores.setdefault(turn, []).extend(part.restores)
                blocks.append(Block(part.topic, MOMENTS[part.topic], turn, entries, stops))
    blocks += [
        Block(Topic.RESTORE, Moment.BOOKKEEPING, turn, tuple(lines))
        for turn, lines in restores.items()
        if lines
    ]
    now = {(state.tracks.turn, id_) for id_ in _formations(parts[0].entries)}
    old = [block for block in pending.sealed if (block.turn, formation_of(block)) not in now]
    pending.sealed = sorted(_merged(old, blocks), key=lambda b: (b.turn, _RANK[b.moment]))
    return errors


def _formations(entries: Sequence[QueuedLine]) -> list[str]:
    orders = (line_roles.bare(entry.order) for entry in entries)
    return [order.formation for order in orders if isinstance(order, Activate)]


def formation_of(block: Block) -> str | None:
    """The formation that a block activates, if any."""
    return next(iter(_formations(block.entries)), None)


def _merged(old: list[Block], new: list[Block]) -> list[Block]:
    """The blocks of earlier mails with those of a new one.

    Activations take the places of those that they rewrite, and other formations' stand. But a
    `pass` says that nothing else is to be activated, so it replaces them all.
    """
    activations = [block for block in new if block.topic is Topic.ACTIVATE]
    rewritten, topics = set(map(formation_of, activations)), {block.topic for block in new}
    fresh, merged = iter(activations), list[Block]()
    for block in old:
        if block.topic not in topics:
            merged.append(block)
        elif (formation := formation_of(block)) and None not in rewritten:
            merged += islice(fresh, 1) if formation in rewritten else [block]
    return [*merged, *fresh, *(block for block in new if block.topic is not Topic.ACTIVATE)]


def is_to_come(state: State, side: Side, moment: Moment) -> bool:
    """Whether a side may yet have such a moment in this game turn."""
    return _RANK[moment] >= _Calendar(state, side, None).rank


class _Calendar:
    """Walks through a side's coming moments, to find the game turn that each block is for."""

    def __init__(self, state: State, side: Side, decision: Decision | None) -> None:
        tracks = state.tracks
        self.state, self.side, self.turn = state, side, tracks.turn
        self.activated = set(tracks.activated)
        self.rank = _PHASE_RANK.get(tracks.phase, len(_RANK))
        by_turns = tracks.phase in (Phase.RESERVE, Phase.ENGINEERING, Phase.BOOKKEEPING)
        if by_turns and side not in tracks.to_act:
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
        orders = [line_roles.bare(entry.order) for entry in part.entries]
        formations = {order.formation for order in orders if isinstance(order, Activate)}
        if _RANK[moment] < self.rank or formations & self.activated:
            self.turn, self.activated = self.turn + 1, set()
        self.activated |= formations
        self.rank = _RANK[moment] + (moment is not Moment.ACTIVATION)
        return self.turn

    def coming_turn_end(self) -> int:
        return self.turn + (self.rank > _RANK[Moment.BOOKKEEPING])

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


def expire(pending: PendingOrders, state: State) -> list[Block]:
    """Take away the sealed blocks whose moment has gone by without asking."""
    tracks = state.tracks
    now = (tracks.turn, _PHASE_RANK.get(tracks.phase, len(_RANK)))
    stale = [block for block in pending.sealed if (block.turn, _RANK[block.moment]) < now]
    pending.sealed = [block for block in pending.sealed if block not in stale]
    for block in stale:
        if block.topic is Topic.REDEPLOY:  # he wrote of his reserves, though none could move
            pending.reserves_answered = block.turn
    return stale


def take_due(pending: PendingOrders, state: State, decision: Decision) -> Block | None:
    """Take out the sealed block for this decision, if the side has nothing else to say to it."""
    busy = pending.stopped or decision.topic in pending.answering
    if busy or not all(entry.order.reorganises for entry in pending.lines):
        return None
    for block in pending.sealed:
        if (block.topic, block.turn) == (decision.topic, state.tracks.turn):
            pending.sealed.remove(block)
            return block
    return None


def unseal(pending: PendingOrders, state: State, side: Side, block: Block) -> None:
    """Make a block's lines the side's present ones."""
    pending.begin(block.stops, steps_lost(state, side))
    (pending.lines if block.topic in MAIN_TOPICS else pending.riders).extend(block.entries)
