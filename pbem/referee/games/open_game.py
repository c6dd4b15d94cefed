"""A game loaded for one transaction: playing orders in it, sending its reports, and saving it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Self

from sqlmodel import Session

from engine.briefing import Verdict
from engine.decisions import Topic
from engine.dice import commitment
from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume, Game
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.public_state import Phase
from engine.record import Record
from engine.scenario import Scenario
from engine.serialization import from_json, to_json
from engine.view import View
from pbem.archive.fingerprints import fingerprint
from pbem.archive.positions import Truth, truth_of
from pbem.language.reader import read_orders
from pbem.language.reading import Reading
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.endings import open_seed, record_ending, seed_facts, undo_ending
from pbem.referee.games.game_log import BOTH, log_entry
from pbem.referee.games.history import keep_history, order_text, take_fingerprints
from pbem.referee.games.holds import hold
from pbem.referee.games.lessons import with_lesson
from pbem.referee.games.offers import lapse_draw
from pbem.referee.games.report_contents import (
    as_wanted,
    changes,
    note_orders_used,
    own_fight_ended,
)
from pbem.referee.games.status import game_status, send_news, status_notice
from pbem.referee.games.terms import terms_of
from pbem.referee.games.timekeeping import follow_play
from pbem.referee.people import is_host, name_of
from pbem.referee.seat_secrets import next_mark
from pbem.referee.seats import seats_of
from pbem.reports.game_status import News
from pbem.reports.letters import Echo, Report
from pbem.results import Result, played
from pbem.store.data_files import files_of
from pbem.store.tables import GameRow, Hold, Priority, Seat, Submission, Task


def resume(db: Session, row: GameRow) -> tuple[Scenario, Game]:
    """Load a stored game. Raises CannotResume if this version cannot go on with it."""
    try:
        scenario = load_scenario(files_of(db, row))
    except DataError as error:
        raise CannotResume(f"its data files no longer load: {error}") from error
    game = Game.load(scenario, row.seed, row.saved)
    game.skip_dice(row.dice_floor)
    if row.awaited is None:
        game.stop()
    return scenario, game


class OpenGame:
    """A game loaded from the database for one transaction, with its row and its seats.

    `open` it, `submit` orders, `send_report` to whoever gave them, and `close` it. Only `close`
    saves the game and its history, and sends the opponent his report.
    """

    def __init__(self, context: Context, row: GameRow, scenario: Scenario, game: Game) -> None:
        self.db = context.db
        self.context = context
        self.row = row
        self.scenario = scenario
        self.game = game
        self.seats = {seat.side: seat for seat in seats_of(self.db, row.id)}
        self._history: list[tuple[Submission, Record, Truth]] = []
        self._handed_to: Seat | None = None
        self._owed_result: Seat | None = None
        self._invited: Seat | None = None
        """The seat that is not awaited, and is owed the opening report of a new game turn."""
        self._ended = False
        self._followed: tuple[Side | None, int, int] | None = None
        """The side, question and game turn that the clocks are in step with."""
        self._entries: list[Callable[[], None]] = []
        self._news: dict[Side, list[News]] = {}
        self._in_reply_to: dict[Side, InReplyTo | None] = {}

    @classmethod
    def open(cls, context: Context, row: GameRow) -> Self | None:
        """Load a game, or return None if it is held. One that will not load is held from now."""
        if row.hold is None:
            try:
                return cls(context, row, *resume(context.db, row))
            except CannotResume as error:
                hold(context, row, Hold.FAULT, str(error))
        return None

    def read(self, text: str) -> Reading:
        """Parse order text against this game's map and forces."""
        return read_orders(text, self.scenario.board, self.scenario.forces)

    def begin(self) -> None:
        """Record the start of play, and send both sides their first reports."""
        self._record(None, "", by_computer=False)
        for seat in self.seats.values():
            self.send_report(seat)

    def submit(
        self, seat: Seat, reading: Reading, *, overtaken: bool = False, by_computer: bool = False
    ) -> Verdict:
        """Play a side's orders, unless any is wrong. If the move passes, `close` reports that."""
        before = self.game.view(seat.side.enemy)
        turn = self._turn_in_play()
        receipt = self.game.submit(seat.side, reading.lines, overtaken=overtaken)
        if receipt.verdict.errors:
            return receipt.verdict
        self._record(seat, order_text(reading), by_computer=by_computer, overtaken=overtaken)
        if not by_computer:
            note_orders_used(seat, reading.lines, self.scenario.board)
        if receipt.played:
            self._note_result(seat, before)
            if self.row.restored_at and self.row.restored_at < self.context.time:
                self.row.restored_at = None
            move_on(seat)
            opponent = self.seats[seat.side.enemy]
            if self.game.awaited is not seat.side:
                self._hand_to(opponent)
            elif self._turn_in_play() != turn and seat.address and opponent.address:
                self._invite(opponent)
            lapse_draw(self.db, seat, handed_over=self.game.awaited is not seat.side)
            self._end_if_played_out()
        return receipt.verdict

    def _turn_in_play(self) -> int | None:
        return None if self.game.state.tracks.phase is Phase.SETUP else self.game.turn

    def _hand_to(self, seat: Seat) -> None:
        """Pass the move to a seat. Orders that he has checked for this turn can still be sent."""
        checked = seat.checked if self.game.is_invited(seat.side, seat.question) else None
        move_on(seat)
        self._handed_to, seat.checked = seat, checked

    def _invite(self, seat: Seat) -> None:
        """Open the new turn for a seat that is not awaited, if it has anything to write."""
        if self.game.briefing(seat.side).invitation:
            self._invited = seat
            move_on(seat)

    def record_intervention(self) -> Submission:
        """Record a rollback or a correction, with whatever standing orders then did."""
        self._record(None, "", by_computer=False)
        self._end_if_played_out()
        return self._history[-1][0]

    def end(self, result: Result, reason: str) -> None:
        """Stop play with this result; `close` sends the last reports. Callers want `end_game`."""
        self.game.stop()
        self._record_ending(result, reason)
        self._ended, self._handed_to = True, None
        for seat in self.seats.values():
            move_on(seat)

    def log(
        self,
        role: str,
        act: str,
        *,
        name: str = "",
        detail: str = "",
        text: str = "",
        seen_by: Collection[Side] = BOTH,
    ) -> None:
        """Add an entry to the game's log on `close`, after the submissions made until then."""
        entry = partial(log_entry, self.context, self.row.id, role, act, seen_by=seen_by)
        self._entries.append(partial(entry, name=name, detail=detail, text=text))

    def tell(self, side: Side, news: News, in_reply_to: InReplyTo | None = None) -> None:
        """Give a side news: in its report if one is sent before `close`, or else in a notice."""
        self._news.setdefault(side, []).append(news)
        self._in_reply_to[side] = in_reply_to

    def send_report(
        self, seat: Seat, echo: Echo | None = None, in_reply_to: InReplyTo | None = None
    ) -> None:
        """Send a player his next report, or set the computer to work if it is awaited."""
        if seat.address is None:
            if self.game.awaited is seat.side:
                self.db.add(Task(seat_id=seat.id, question=seat.question))
            return
        computer = self._handed_to and self._handed_to.address is None
        if computer and echo and self.game.awaited is seat.side.enemy:
            # It moves at once, so one report can tell of both moves.
            seat.owed_echo = to_json(echo)
            seat.owed_reply_to = in_reply_to.message_id if in_reply_to else None
            return
        if echo is None and seat.owed_echo:
            echo = from_json(Echo, seat.owed_echo, self.scenario)
            in_reply_to = InReplyTo(seat.owed_reply_to)
            seat.owed_echo = seat.owed_reply_to = None
        report = self.position(seat, echo)
        decision = report.briefing.view.decision
        deploying = decision is not None and decision.topic is Topic.PLACE
        report = replace(
            report,
            first=seat.last_report is None,
            whole_map=deploying or seat.mapped_turn != self.game.turn,
        )
        report = replace(
            as_wanted(report, seat),
            archived=report.seed is not None,
            changed=changes(report.briefing, seat),
        )
        self.game.mark_reported(seat.side)
        if report.briefing.invitation and not report.briefing.question:
            self.game.mark_invited(seat.side, seat.question)
        seat.mapped_turn = self.game.turn
        seat.last_report, seat.last_report_question = to_json(report), seat.question
        seat.mark = next_mark(seat, report.briefing.view)
        self.context.mail_seat(seat, report, in_reply_to, priority=Priority.REPORT)

    def position(self, seat: Seat, echo: Echo | None = None) -> Report:
        """A report of how things stand, which takes no news out of the next one."""
        opponent = self.seats[seat.side.enemy].address
        self._follow_play()
        seed = open_seed(self.db, self.row)
        report = Report(
            briefing=self.game.briefing(seat.side, secrets_open=seed is not None),
            first=False,
            whole_map=False,
            seed_hash=commitment(self.row.seed),
            seed=seed,
            guessable=self.row.guessable,
            fingerprint=fingerprint(seat.fingerprint),
            echo=echo,
            against_computer=opponent is None,
            opponent=name_of(self.db, opponent),
            against_host=is_host(self.context.config, opponent),
            affairs=game_status(self.db, seat, self._news.pop(seat.side, ())),
        )
        return with_lesson(as_wanted(report, seat) if echo else report, seat)

    def resend(self, seat: Seat, in_reply_to: InReplyTo | None) -> None:
        """Send a seat its last report again, with the clocks, offers and length as they are now."""
        assert seat.last_report is not None
        report = from_json(Report, seat.last_report, self.scenario)
        affairs = game_status(self.db, seat, report.affairs.news if report.affairs else ())
        report = replace(
            as_wanted(report, seat), affairs=affairs, seed=open_seed(self.db, self.row)
        )
        self.context.mail_seat(seat, report, in_reply_to, question=seat.last_report_question)

    def close(self) -> None:
        """Save the game. The opponent's report goes last, so that it delays no one's answer."""
        self._follow_play()
        owed = (self._handed_to, self._invited, self._owed_result)
        for seat in self.seats.values():
            if self._ended or any(seat is each for each in owed):
                self.send_report(seat)
        for side, news in self._news.items():
            send_news(self.context, self.seats[side], news, self._in_reply_to[side])
        row, game = self.row, self.game
        row.saved, row.turn, row.awaited = game.save(), game.turn, game.awaited
        for submission, record, after in self._history:
            keep_history(self.db, submission, record, after)
        for write in self._entries:
            write()

    def _note_result(self, seat: Seat, before: View) -> None:
        """Owe the opponent a report if the seat's orders have just ended a fight of his.

        The computer goes on at once, so the report of its move will do.
        """
        enemy = seat.side.enemy
        events = (e.nato if enemy is Side.NATO else e.pact for e in self._history[-1][1].events)
        if seat.address and own_fight_ended(before, events, self.game.view(enemy)):
            self._owed_result = self.seats[enemy]

    def _follow_play(self) -> None:
        """Bring the clocks into step with who is awaited, and reopen a game that goes on."""
        awaited = self.game.awaited
        if awaited and self.row.awaited is None:
            undo_ending(self.db, self.row)
            self.row.awaited = awaited
        seat = self.seats[awaited] if awaited else None
        if (asked := (awaited, seat.question if seat else 0, self.game.turn)) != self._followed:
            follow_play(self.context, self.row.id, seat, self.game.turn)
            self._followed = asked

    def _end_if_played_out(self) -> None:
        if self.game.awaited is None:
            score, terms = self.game.briefing(Side.NATO).score, terms_of(self.db, self.row.id)
            self._record_ending(played(score, self.scenario.victory, terms.handicap), "")

    def _record_ending(self, result: Result, reason: str) -> None:
        record_ending(self.context, self.row, result, reason)
        self.log("referee", "end", detail=_in_brief(result), text=reason)

    def _record(
        self, seat: Seat | None, text: str, *, by_computer: bool, overtaken: bool = False
    ) -> None:
        submission = Submission(
            game_id=self.row.id,
            side=seat.side if seat else None,
            by_computer=by_computer,
            text=text,
            overtaken=overtaken,
            rules_version=RULES_VERSION,
            created_at=self.context.time,
        )
        record = self.game.take_record()
        take_fingerprints(self.db, self.row, self.seats.values(), submission, record)
        self._history.append((submission, record, truth_of(self.game)))


def end_game(
    context: Context,
    row: GameRow,
    result: Result,
    reason: str = "",
    open_game: OpenGame | None = None,
) -> None:
    """End a game, even a held one, or change its result. The caller closes any `open_game`."""
    if open_game:
        open_game.end(result, reason)
        return
    row.hold = row.hold_reason = row.restored_at = None
    if own := OpenGame.open(context, row):
        own.end(result, reason)
        own.close()
        return
    row.hold = row.hold_reason = None
    record_ending(context, row, result, reason)
    log_entry(context, row.id, "referee", "end", detail=_in_brief(result), text=reason)
    for seat in seats_of(context.db, row.id):
        facts = seed_facts(context.db, row)
        context.mail_seat(seat, status_notice(context.db, seat, "game_ended", **facts), None)


def _in_brief(result: Result) -> str:
    return f"{result.ending}: {result.winner or 'nobody'} wins"


def move_on(seat: Seat) -> None:
    """Give a seat its next question number, so that replies to earlier reports are stale."""
    seat.question += 1
    seat.checked = None
