"""A mail being written, with the position that its lines would lead to.

The lines are played through the real rules on a state assumed from the view. The enemy does
nothing and no fire is resolved, so no later line comes to rely on a fight going well.
"""

from collections.abc import Sequence

from engine.decisions import MAIN_TOPICS, REPEATING, Answer, Decision, Done, Topic
from engine.order_queue import best_case
from engine.order_queue.answering import Answerer, LineFailed
from engine.order_queue.pending import PendingOrders, QueuedLine
from engine.order_queue.queue import lapse
from engine.order_queue.sorting import MOMENTS
from engine.orders import Decline, Mode, Next, Order, Standing, topic_of
from engine.rules.runner import Runner
from engine.rules.victory import sudden_winner
from engine.state import State
from engine.view import View
from engine.visibility.assumed import assume

DRAFTED = MAIN_TOPICS | {Topic.MOVE}
"""The decisions at which a draft can start."""


class MailDraft:
    """The orders written so far, and the state after them."""

    def __init__(self, view: View) -> None:
        self.side = view.side
        self.state = assume(view)
        self.decision = view.decision
        """The decision that the next line would answer."""
        self.orders: list[Order] = []
        self._won = False
        """Whether the last line would win the game at once, so that none may follow it."""

    def asks(self, topic: Topic) -> bool:
        decision = self.decision
        return decision is not None and (decision.side, decision.topic) == (self.side, topic)

    def attempt(self, *orders: Order) -> bool:
        """Add a line, or a mission's lines, if all of them can be played."""
        if played := self._play(orders):
            self._won = sudden_winner(played[0]) is not None
            if not self._won:
                self.state, self.decision = played
            self.orders += orders
        return played is not None

    def allows(self, *orders: Order) -> bool:
        return self._play(orders) is not None

    def _play(self, orders: Sequence[Order]) -> tuple[State, Decision | None] | None:
        if self._won:
            return None
        state, pending = self.state.copy(), PendingOrders(standing=[(1, Standing(mode=Mode.AUTO))])
        entries = [QueuedLine(order) for order in orders]
        if self.asks(Topic.MOVE):
            pending.riders, pending.answering = entries, [Topic.MOVE]
        else:
            pending.lines = entries
        runner = Runner(best_case.play(state))
        while decision := runner.pending:
            if decision.topic in MAIN_TOPICS:
                lapse(pending, keep_named=True)
                if decision.side is not self.side or not pending.lines:
                    break
            try:
                answer = self._answer(pending, state, decision)
            except LineFailed:
                return None
            if answer is None:
                break
            runner.answer(answer)
        return None if pending.lines else (state, runner.pending)

    def _answer(self, pending: PendingOrders, state: State, decision: Decision) -> Answer | None:
        """The next answer from the lines or the enemy. None once the lines have no more to say."""
        if decision.side is not self.side:
            return best_case.enemy_answer(state, decision)
        answerer = Answerer(pending, state, decision, lambda _: None, checking=True)
        answer = answerer.next_answer()
        if decision.topic in MAIN_TOPICS and answerer.source is None:
            return None  # the lines ran out, but the draft may yet add more
        if decision.topic is Topic.FIRE:
            best_case.hold_fire(state)
            return Done()
        return answer

    def finish(self, topic: Topic) -> None:
        """Close a decision that takes any number of lines: with `none`, if it has had none."""
        if topic not in REPEATING:
            return
        moments = [i for i, order in enumerate(self.orders) if isinstance(order, Next)]
        written = self.orders[max(moments, default=0) :]
        if self.asks(topic) and self.attempt(Decline(topic)) and topic in map(topic_of, written):
            self.orders.pop()

    def wait(self) -> Topic | None:
        """Play on to the side's next move. None if the game ends or the enemy sets up first."""
        if self._won:
            return None
        runner = Runner(best_case.play(self.state))
        while (decision := runner.pending) and not self._opens_a_block(decision):
            if decision.topic is Topic.PLACE:
                return None
            runner.answer(best_case.enemy_answer(self.state, decision))
        self.decision = decision
        return decision.topic if decision else None

    def _opens_a_block(self, decision: Decision) -> bool:
        return decision.side is self.side and decision.topic in MOMENTS.keys() - {Topic.RESTORE}

    def seal(self) -> None:
        """Start a sealed block for the move that `wait` has reached."""
        assert self.decision is not None
        self.orders.append(Next(MOMENTS[self.decision.topic]))
