"""The true game: its dice, and the loop that feeds each side's answers to the rules."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Self

from pydantic import ValidationError

from engine import dice
from engine.advice.options import command_points, entries
from engine.briefing import Briefing, DryRun, Problem, Question, SealedBlock, Verdict
from engine.corrections import Correction
from engine.decisions import MAIN_TOPICS, SETUP_TOPICS, Answer, Decision, Topic
from engine.events import Event
from engine.forces import Side
from engine.order_queue import dispatch, held, lasting, limits, prospects, receiving, whole_turn
from engine.order_queue.forecast import defence
from engine.order_queue.forecast.whole_forecast import Forecast
from engine.order_queue.invitation import invitation
from engine.order_queue.line_roles import PASS
from engine.order_queue.pending import PendingOrders
from engine.order_queue.rehearsal import RehearsalResult, rehearse
from engine.orders import IllegalOrder, Line, Order
from engine.policies import plan
from engine.policies.questions import question
from engine.public_state import Phase, Tracks
from engine.record import Answered, Happened, Record, Rolled, Snapshot
from engine.rules import legality
from engine.rules.correcting import correct
from engine.rules.intelligence import free_dummies, make_contact
from engine.rules.procedure import Play
from engine.rules.reorganising import reorganiser
from engine.rules.runner import Runner
from engine.rules.sequence import new_state
from engine.rules.victory import score
from engine.scenario import Scenario
from engine.serialization import from_json, to_json
from engine.state import State
from engine.view import View
from engine.visibility import assumed, sight
from engine.visibility.deduction import Notebook, deduce
from engine.work import Budget, Limits, OverBudget, charged_to

RULES_VERSION = 3
"""The version of the rules. It goes up whenever a change alters how some game would play out."""

_FORMAT = 1
_OPEN_TO_BOTH = (Topic.MISSION, Topic.STRIKE)
"""The decisions at which the side that is not asked may reorganise too (6.2)."""


class CannotResume(Exception):
    """A saved game does not come back to the position and the question at which it was left."""


@dataclass(frozen=True)
class Receipt:
    """The result of submitting a mail."""

    verdict: Verdict
    played: bool = False
    """Whether play moved on, so that whoever is awaited now has a new question."""


@dataclass(frozen=True)
class _Invited:
    """A side's invitation to write this game turn ahead, which a late reply may still take up."""

    turn: int
    report: int
    """The referee's number for the first report that made it."""
    view: View | None
    """The position that the latest such report showed; None once the side has moved."""


@dataclass
class _Saved:
    """A game at rest: the last point between missions, and every answer and roll since."""

    snapshot: State
    answers: list[Answer] = field(default_factory=list)
    rolls: list[int] = field(default_factory=list)
    answers_given: int = 0
    dice_used: dict[str, int] = field(default_factory=dict)
    """The number of the next roll in each stream. These never go back."""
    dice_floor: int = 0
    """The lowest number that any stream may roll next."""
    desks: dict[Side, PendingOrders] = field(
        default_factory=lambda: {side: PendingOrders() for side in Side}
    )
    unreported: dict[Side, list[Event]] = field(default_factory=lambda: {s: [] for s in Side})
    invited: dict[Side, _Invited] = field(default_factory=dict)
    notebooks: dict[Side, Notebook] = field(default_factory=lambda: {s: Notebook() for s in Side})
    pending: Decision | None = None
    position: str = ""
    """A digest of where the answers and rolls led."""
    format: int = _FORMAT


class Game:
    """One game in play, with all its secrets. Make one with `start` or `load`."""

    _runner: Runner

    def __init__(self, seed: bytes, saved: _Saved) -> None:
        self._seed, self._saved = seed, saved
        self._record = Record()
        self._stopped_at: str | None = None
        self.state = saved.snapshot.copy()
        """The true position. Nothing that is shown to a side may be taken from it."""
        self._replay: Iterator[int] | None = None
        self._spent_elsewhere = 0
        self._tested: tuple[Sequence[Line], PendingOrders, RehearsalResult, Budget] | None = None
        self._replying: Side | None = None
        """The side whose mail, now in hand, replies to its invitation."""
        self._since_snapshot: Counter[Side] = Counter()
        """The number of answers that each side has given since the snapshot."""
        self._secrets = self.state.secrets = secrets_of(seed)
        self._rules = RULES_VERSION
        """The version of the rules that play takes up at its next point between missions."""
        self.limits = Limits()

    @classmethod
    def start(cls, scenario: Scenario, seed: bytes, *, chemical: bool = False) -> Self:
        """A new game, at its first question. `chemical` brings in the optional chapter 27."""
        state = new_state(scenario, chemical=chemical, secrets=secrets_of(seed))
        return cls.from_position(state, seed)

    @classmethod
    def from_position(
        cls,
        state: State,
        seed: bytes,
        secrets: dict[Side, str] | None = None,
        rules: int = RULES_VERSION,
    ) -> Self:
        """A game that starts at a point between missions. `secrets` replace those of the seed."""
        new = state.tracks.phase is Phase.SETUP and not state.tracks.stage
        notebooks = {side: Notebook(from_the_start=new) for side in Side}
        game = cls(seed, _Saved(state, notebooks=notebooks))
        if secrets is not None:
            game._secrets = secrets
        game._rules = rules
        game._start_again(game.state)
        return game

    @classmethod
    def load(cls, scenario: Scenario, seed: bytes, text: str) -> "Game":
        """Load a saved game by feeding back its answers and rolls. No policy or die is run."""
        game = cls.load_to_rewind(scenario, seed, text)
        saved, game._replay = game._saved, iter(game._saved.rolls)
        with _or_cannot_resume():
            game._start_runner()
            for answer in saved.answers:
                game._feed(answer)
        if game.pending != saved.pending or not game._digest().startswith(saved.position):
            raise CannotResume("its answers and rolls now lead to a different position")
        game._replay = None
        return game

    @classmethod
    def load_to_rewind(cls, scenario: Scenario, seed: bytes, text: str) -> "Game":
        """Load a game even if its answers no longer fit. It has no question until `rewind`."""
        with _or_cannot_resume():
            saved = from_json(_Saved, text, scenario)
        if saved.format > _FORMAT:
            raise CannotResume(f"it was saved in format {saved.format}, by a newer version")
        return cls(seed, saved)

    def save(self) -> str:
        """The game as JSON, without its seed."""
        position = self._stopped_at or self._digest()
        return to_json(replace(self._saved, pending=self._runner.pending, position=position))

    def charge(self, work: int) -> None:
        """Take the work of a mail's other requests from the budget for checking its orders."""
        self._spent_elsewhere = work

    def stop(self) -> None:
        """Show the game as over where it stands, until a `rewind`. This is not saved."""
        if self.pending:
            self._stopped_at, self.state = self._digest(), self.state.copy()
            self.state.tracks.phase = Phase.OVER

    def skip_dice(self, to: int) -> None:
        """Move every stream on to this number at least, past rolls that a player may have seen."""
        self._saved.dice_floor = max(self._saved.dice_floor, to)

    @property
    def pending(self) -> Decision | None:
        return None if self._stopped_at else self._runner.pending

    @property
    def awaited(self) -> Side | None:
        """The side that must answer next, or None once the game is over."""
        return self.pending.side if self.pending else None

    @property
    def turn(self) -> int:
        return self.state.tracks.turn

    def view(self, side: Side) -> View:
        seen = deduce(sight.view(self.state, side, self.pending), self._saved.notebooks[side])
        return replace(seen, secret=self._secrets.get(side))

    def briefing(self, side: Side, *, secrets_open: bool = False) -> Briefing:
        """What goes in a side's report. Until the game is over, it rests on its view alone.

        With `secrets_open`, that of a finished game shows the enemy's steps and mines.
        """
        view, orders = self.view(side), self._saved.desks[side]
        state, decision = assumed.assume(view), view.decision
        planning = decision is not None and decision.topic is Topic.PLAN
        looked_after = lasting.still_looked_after(orders.lasting, state, side)
        return Briefing(
            view=sight.unveiled(self.state, view) if secrets_open and not self.pending else view,
            events=tuple(self._saved.unreported[side]),
            question=self._question(state, decision) if decision else None,
            score=score(state if self.pending else self.state),
            points=command_points(state, side, planning_now=planning),
            entries=entries(state, side),
            dummies=free_dummies(state, side),
            standing=tuple(orders.standing),
            sealed=tuple(
                SealedBlock(
                    block.moment, block.turn, block.orders, held.overtaken_in(orders, block)
                )
                for block in orders.sealed
            ),
            queued=tuple(entry.order for entry in orders.riders + orders.lines if not entry.auto),
            held=tuple(entry.order for entry in orders.held),
            lost_before=orders.lost_before,
            invitation=invitation(state, side, decision, orders, looked_after),
            overtaken=held.overtaken(orders),
            lasting=tuple((each.number, each.order) for each in orders.lasting),
            looked_after=looked_after,
        )

    def _question(self, state: State, decision: Decision) -> Question:
        """The question for a side. After a stop it offers `skip` and `continue`, if they work."""
        asked = question(state, decision, Random(dice.private_seed(self._seed, decision.side)))
        with charged_to(Budget.for_orders(self.limits.check)):
            asked = defence.advised(asked, state, self._saved.desks[decision.side])
        replies = held.replies(self._saved.desks[decision.side])
        words = tuple(word for word in replies if self._would_run(decision.side, word))
        return replace(asked, offered=words[:1], quick=(*words, *asked.quick)) if words else asked

    def _would_run(self, side: Side, reply: Order) -> bool:
        """Whether a mail of this one line would be accepted, and would have lines to run."""
        budget = Budget.for_orders(self.limits.play)  # not the mail's, which may be the enemy's
        orders, found = self._try(side, [Line(reply)], overtaken=False, budget=budget)
        return not found.errors and bool(orders.lines or orders.riders)

    def mark_reported(self, side: Side) -> None:
        """Note that a side's briefing was sent, so that the next starts after its events."""
        self._saved.unreported[side] = []

    def mark_invited(self, side: Side, report: int) -> None:
        """Note that the report of this number invited a side that is not awaited to write ahead."""
        earlier, view = self._invitation(side), replace(self.view(side), secret=None)
        self._saved.invited[side] = _Invited(self.turn, earlier.report if earlier else report, view)

    def is_invited(self, side: Side, report: int) -> bool:
        """Whether a reply to that report may still give this turn's moves, however late it is."""
        invited = self._invitation(side)
        return invited is not None and report >= invited.report

    def take_as_reply(self, side: Side, report: int) -> None:
        """Say which report the mail in hand replies to, before its orders are checked."""
        self._replying = side if self.is_invited(side, report) else None

    @property
    def answers_invitation(self) -> bool:
        return self._replying is not None

    def _invitation(self, side: Side) -> _Invited | None:
        invited = self._saved.invited.get(side)
        return invited if invited and invited.turn == self.turn else None

    def take_record(self) -> Record:
        """Hand over the record of what has happened since the last call, or since loading."""
        record, self._record = self._record, Record()
        return record

    def check(self, side: Side, lines: Sequence[Line], *, overtaken: bool = False) -> Verdict:
        return _verdict(self._try(side, lines, overtaken=overtaken)[1])

    def tester(self, side: Side, *, overtaken: bool = False) -> Callable[[Sequence[Line]], Verdict]:
        """A `check` for the readings of one mail, which share its budget of work.

        If the very lines that were tested last are then submitted, they are not tried again.
        """
        budget = self._check_budget(side)

        def test(lines: Sequence[Line]) -> Verdict:
            orders, found = self._try(side, lines, overtaken=overtaken, budget=budget)
            self._tested = lines, orders, found, budget
            return _verdict(found)

        return test

    def dry_run(self, side: Side, lines: Sequence[Line], *, overtaken: bool = False) -> DryRun:
        budget, runs = self._check_budget(side), []
        for view in reversed(self._views(side, overtaken=overtaken)):
            forecast = Forecast(view)
            orders, found = self._try_on(view, lines, budget, forecast, overtaken=overtaken)
            runs.append(forecast.dry_run(_verdict(found)))
            if found.errors:
                continue
            if not defence.wants_trials(lines, orders):
                return runs[-1]
            with charged_to(Budget.for_orders(self.limits.check)):
                trials = defence.plan_trials(forecast.position(), side, orders)
            return replace(
                runs[-1], defence=tuple(trials), defence_plan=tuple(plan.lines(orders.standing))
            )
        return runs[0]

    def submit(self, side: Side, lines: Sequence[Line], *, overtaken: bool = False) -> Receipt:
        """Check a whole mail and, if it has no error, play on until someone must be asked.

        `overtaken` says that the mail replies to an earlier question than the present one.
        """
        tested, self._tested = self._tested, None
        if tested and tested[0] is lines:
            _, orders, found, budget = tested
        else:
            budget = self._check_budget(side)
            orders, found = self._try(side, lines, overtaken=overtaken, budget=budget)
        if found.errors:
            return Receipt(_verdict(found))
        prospects.remember(orders, found.prospects)
        self._saved.desks[side] = orders
        before = self._saved.answers_given
        if self.awaited is side:
            self._run({side: budget})
        return Receipt(_verdict(found), played=self._saved.answers_given > before)

    def rewind(self, state: State) -> None:
        """Go back to the state of an earlier Snapshot, and play on until someone must be asked.

        The dice go on from where they are. Standing orders stay, and all other lines are dropped.
        """
        self._saved.unreported = {side: [] for side in Side}
        self._saved.notebooks = {s: each.turned_back() for s, each in self._saved.notebooks.items()}
        self._stopped_at = None
        self._start_again(state.copy())

    def correct(self, corrections: Sequence[Correction]) -> None:
        """Change the position between missions, or raise IllegalOrder and change nothing.

        Lines that were waiting or sealed are dropped, since they were written for another.
        """
        if self.pending is None or self.pending.topic not in MAIN_TOPICS - SETUP_TOPICS:
            raise IllegalOrder(
                None,
                "A position can be corrected only in play, between missions",
                "Wait for the present question to be answered, or roll back first.",
            )
        state = self.state.copy()
        for correction in corrections:
            correct(state, correction)
        contacts = make_contact(state)
        self.state = state
        self._saved.notebooks = {side: Notebook() for side in Side}
        for event in contacts:
            self._log(event)
        self._start_again(state)

    def _start_again(self, state: State) -> None:
        saved = self._saved
        saved.invited = {}
        for side, orders in saved.desks.items():
            saved.desks[side] = PendingOrders(orders.standing, orders.standing_issued)
        self.state = state
        self._at_quiet_point(afresh=True)
        self._start_runner()
        self._run()

    def _start_runner(self) -> None:
        self.state.secrets = self._secrets
        self._runner = Runner(Play(self.state, self._roll, self._log), self._at_quiet_point)

    def _check_budget(self, side: Side) -> Budget:
        """The budget for a check, less the mail's pictures and the answers that loading replays."""
        budget = Budget.for_orders(self.limits.check)
        budget.spent = self._spent_elsewhere + limits.work_of_loading(self._since_snapshot[side])
        return budget

    def _try(
        self,
        side: Side,
        lines: Sequence[Line],
        *,
        overtaken: bool,
        budget: Budget | None = None,
    ) -> tuple[PendingOrders, RehearsalResult]:
        budget = budget or self._check_budget(side)
        for view in self._views(side, overtaken=overtaken):
            orders, found = self._try_on(view, lines, budget, overtaken=overtaken)
            if not found.errors:
                break
        return orders, found

    def _views(self, side: Side, *, overtaken: bool) -> list[View]:
        """The positions that a mail may have been written for, ending with the present one.

        A reply to an invitation is first taken as if it had come at once. So its missions are
        held for whatever the enemy has done since, and it does not matter who answered first.
        """
        now = self.view(side)
        invited = self._invitation(side) if self._replying is side else None
        if invited is None or invited.view is None or (now.decision and not overtaken):
            return [now]
        return [now] if invited.view == now else [replace(invited.view, secret=now.secret), now]

    def _is_ahead(self, view: View, lines: Sequence[Line], *, overtaken: bool) -> bool:
        """Whether a mail was written ahead. A late `pass` may be one that has already run."""
        if not overtaken:
            return view.decision is None
        invited = self._invitation(view.side) if self._replying is view.side else None
        return invited is not None and (invited.view is not None or Line(PASS) not in lines)

    def _try_on(
        self,
        view: View,
        lines: Sequence[Line],
        budget: Budget,
        forecast: Forecast | None = None,
        *,
        overtaken: bool,
    ) -> tuple[PendingOrders, RehearsalResult]:
        side, orders = view.side, self._saved.desks[view.side].copy()
        if self.pending is None:
            return orders, RehearsalResult([Problem(None, "The game is over")])
        state, ahead = assumed.assume(view), self._is_ahead(view, lines, overtaken=overtaken)
        reduced = budget.spent > 0
        with charged_to(budget):
            try:
                settled = lasting.looked_after(orders.lasting, state, side)
                mail = whole_turn.complete(
                    state, side, view.decision, lines, ahead=ahead, looked_after=settled
                )
                slips = mail.errors + receiving.receive(
                    orders, state, side, view.decision, mail.lines, overtaken=overtaken
                )
            except OverBudget:
                return orders, RehearsalResult([limits.too_much_work(None)])
            if full := limits.overfull(self._saved.desks[side], orders):
                return orders, RehearsalResult([full])
            found = rehearse(view, orders, forecast)
        found.warnings += mail.warnings
        if reduced and budget.used_up and not found.errors:
            # Otherwise what the orders do would depend on what else their mail asked for.
            found.errors.append(limits.too_much_work(None))
        if slips:  # later lines may fail only because of a slip
            first = min(slip.line or 0 for slip in slips)
            found.errors = slips + [e for e in found.errors if e.line and e.line < first]
            found.warnings = []
        return orders, found

    def _run(self, checks: dict[Side, Budget] | None = None) -> None:
        """Play on until someone must be asked. `checks` has the budgets of lines just checked."""
        desks = self._saved.desks
        budgets = {side: Budget.for_orders(self.limits.play) for side in Side}
        for side, check in (checks or {}).items():
            budgets[side].paid = check.paid
        while decision := self.pending:
            for side in Side:
                dispatch.drop_lapsed(desks[side], side, self.state, decision, self._log)
            asked, other = decision.side, decision.side.enemy
            waiting = desks[other].lines if decision.topic in _OPEN_TO_BOTH else []
            if (
                waiting
                and waiting[0].order.reorganises
                and (
                    change := dispatch.reorganisation(
                        desks[other], self.view(other), budgets[other]
                    )
                )
            ):
                self._take(change)
                continue
            answer = dispatch.answer(desks[asked], self.view(asked), self._log, budgets[asked])
            if answer is None:
                return
            self._take(answer)

    def _take(self, answer: Answer) -> None:
        """Record an answer to the pending decision, and play it."""
        assert self.pending is not None
        side = self.pending.side
        if self.pending.topic in MAIN_TOPICS and (invited := self._invitation(side)):
            self._saved.invited[side] = replace(invited, view=None)
        self._saved.answers.append(answer)
        self._saved.answers_given += 1
        self._record.answers.append(Answered(self._giver(answer), self.pending.topic, answer))
        self._feed(answer)

    def _feed(self, answer: Answer) -> None:
        if self.pending is None:
            raise CannotResume("it has more answers than the game has questions")
        side = self._giver(answer)
        legality.check(self.state, replace(self.pending, side=side), answer)
        self._since_snapshot[side] += 1
        self._runner.answer(answer)

    def _giver(self, answer: Answer) -> Side:
        """The side that an answer comes from."""
        assert self.pending is not None
        owner = reorganiser(self.state, answer) if self.pending.topic in _OPEN_TO_BOTH else None
        return owner or self.pending.side

    def _roll(self, *, hazard: bool = False, secret: Side | None = None) -> int:
        if self._replay is not None:
            if (value := next(self._replay, None)) is None:
                raise CannotResume("it needs more rolls than were saved")
            return value
        stream = str(secret or dice.PUBLIC)
        number = max(self._saved.dice_used.get(stream, 0), self._saved.dice_floor)
        value = dice.roll(self._seed, stream, number)
        self._saved.dice_used[stream] = number + 1
        self._saved.rolls.append(value)
        self._record.rolls.append(Rolled(stream, number, value))
        return value

    def _log(self, event: Event) -> None:
        if self._replay is not None:
            return
        seen = {side: sight.witness(self.state, event, side) for side in Side}
        self._record.events.append(Happened(event, seen[Side.NATO], seen[Side.PACT]))
        for side, copy in seen.items():
            if copy is not None:
                self._saved.unreported[side].append(copy)
                look = partial(sight.view, self.state, side, None)
                self._saved.notebooks[side].note(copy, side, look)

    def _at_quiet_point(self, *, afresh: bool = False) -> None:
        if self._replay is not None:
            return
        saved, tracks = self._saved, self.state.tracks
        tracks.rules = self._rules
        new = afresh or _moment(tracks) != _moment(saved.snapshot.tracks)
        saved.snapshot, saved.answers, saved.rolls = self.state.copy(), [], []
        self._since_snapshot.clear()
        if new and tracks.active is None:
            self._record.snapshots.append(Snapshot(saved.answers_given, saved.snapshot))

    def _digest(self) -> str:
        """A hash of the position. New facts go in a further part, so old digests still match."""
        state, tracks, markers = self.state, self.state.tracks, self.state.markers
        units = [(unit.id, unit.hex, unit.steps, unit.used) for unit in state.units.values()]
        places = (markers.pact_cities, markers.positions, markers.obstacles, markers.mines)
        counts = (state.plan, tracks.spent, tracks.losses, tracks.exited, tracks.stocks)
        parts = (
            (tracks.turn, str(tracks.phase), units, sorted(map(str, markers.blown))),
            (
                [sorted(map(str, each)) for each in (*places, markers.built, tracks.shattered)],
                [sorted(f"{key} {value}" for key, value in each.items()) for each in counts],
                sorted((id_, flight.steps, flight.ready) for id_, flight in state.flights.items()),
            ),
        )
        return "".join(hashlib.sha256(repr(part).encode()).hexdigest() for part in parts)


def secrets_of(seed: bytes) -> dict[Side, str]:
    """Each side's secret, by which the steps that it leaves to the referee are shared out."""
    return {side: dice.private_seed(seed, f"shares {side}").hex() for side in Side}


@contextmanager
def _or_cannot_resume() -> Iterator[None]:
    try:
        yield
    except (ValidationError, KeyError, IllegalOrder) as error:
        raise CannotResume(f"its saved record no longer fits: {type(error).__name__}") from error


def _moment(tracks: Tracks) -> tuple[object, ...]:
    """The point of play that a Snapshot is for. Each has one, however often the game is loaded."""
    to_move = len(tracks.to_act) if tracks.phase in (Phase.RESERVE, Phase.ENGINEERING) else 0
    return (tracks.turn, tracks.phase, tracks.stage, tracks.active, len(tracks.activated), to_move)


def _verdict(found: RehearsalResult) -> Verdict:
    errors = sorted(found.errors, key=lambda problem: (problem.line is None, problem.line))
    return Verdict(tuple(errors), tuple(found.warnings))
