"""A game taken up for the length of one transaction."""

from dataclasses import replace
from typing import Self

from sqlmodel import Session

from engine.briefing import Verdict
from engine.decisions import Topic
from engine.dice import commitment
from engine.game import RULES_VERSION, CannotResume, Game
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.record import Record
from engine.scenario import Scenario
from engine.stored import from_json, to_json
from pbem.archive.fingerprints import fingerprint
from pbem.archive.positions import Truth, truth_of
from pbem.language.reader import read_orders
from pbem.language.reading import Reading
from pbem.referee.history import keep_history, order_text, take_fingerprints
from pbem.referee.holds import hold
from pbem.referee.marks import next_mark
from pbem.referee.people import is_host, name_of
from pbem.referee.post import Post, Prompt
from pbem.referee.seats import seats_of
from pbem.reports.letters import Echo, Report
from pbem.store.data_files import files_of
from pbem.store.tables import GameRow, Hold, Priority, Seat, Submission, Task

DRAW = "draw"


def resume(db: Session, row: GameRow) -> tuple[Scenario, Game]:
    """Raises CannotResume if this version cannot go on with the game."""
    try:
        scenario = load_scenario(files_of(db, row))
    except DataError as error:
        raise CannotResume(f"its data files no longer load: {error}") from error
    game = Game.load(scenario, row.seed, row.saved)
    game.skip_dice(row.dice_floor)
    return scenario, game


class Sitting:
    """Nothing that it does to the game lasts until `close`."""

    def __init__(self, post: Post, row: GameRow, scenario: Scenario, game: Game) -> None:
        self.db = post.db
        self.post = post
        self.row = row
        self.scenario = scenario
        self.game = game
        self.seats = {seat.side: seat for seat in seats_of(self.db, row.id)}
        self._history: list[tuple[Submission, Record, Truth]] = []
        self._handed_to: Seat | None = None

    @classmethod
    def open(cls, post: Post, row: GameRow) -> Self | None:
        """None if the game is held, as it is from now on if it cannot be resumed."""
        if row.hold is None:
            try:
                return cls(post, row, *resume(post.db, row))
            except CannotResume as error:
                hold(post, row, Hold.FAULT, str(error))
        return None

    def read(self, text: str) -> Reading:
        return read_orders(text, self.scenario.board, self.scenario.forces)

    def begin(self) -> None:
        """Record the start of play, and send both sides their first reports."""
        self._record(None, "", by_computer=False)
        for seat in self.seats.values():
            self.call(seat)

    def submit(
        self, seat: Seat, reading: Reading, *, overtaken: bool = False, by_computer: bool = False
    ) -> Verdict:
        """Run the lines unless any is wrong. The opponent hears of a hand-over on `close`."""
        receipt = self.game.submit(seat.side, reading.lines, overtaken=overtaken)
        if receipt.verdict.errors:
            return receipt.verdict
        self._record(seat, order_text(reading), by_computer=by_computer, overtaken=overtaken)
        if receipt.played:
            if self.row.restored_at and self.row.restored_at < self.post.time:
                self.row.restored_at = None
            _move_on(seat)
            if self.game.awaited is not seat.side:
                self._handed_to = self.seats[seat.side.enemy]
                _move_on(self._handed_to)
        return receipt.verdict

    def call(self, seat: Seat, echo: Echo | None = None, prompt: Prompt | None = None) -> None:
        """Send a player his next report, or set the computer to work if it is awaited."""
        if seat.address is None:
            if self.game.awaited is seat.side:
                self.db.add(Task(seat_id=seat.id, question=seat.question))
            return
        computer = self._handed_to and self._handed_to.address is None
        if computer and echo and self.game.awaited is seat.side.enemy:
            # It moves at once, so one report can tell of both moves.
            seat.owed_echo, seat.owed_reply_to = (
                to_json(echo),
                prompt.message_id if prompt else None,
            )
            return
        if echo is None and seat.owed_echo:
            echo = from_json(Echo, seat.owed_echo, self.scenario)
            prompt = Prompt(seat.owed_reply_to)
            seat.owed_echo = seat.owed_reply_to = None
        decision = self.game.view(seat.side).decision
        deploying = decision is not None and decision.topic is Topic.PLACE
        report = replace(
            self.position(seat, echo),
            first=seat.last_report is None,
            whole_map=deploying or seat.mapped_turn != self.game.turn,
        )
        report = replace(report, archived=report.seed is not None)
        self.game.mark_reported(seat.side)
        seat.mapped_turn = self.game.turn
        seat.last_report, seat.last_report_question = to_json(report), seat.question
        seat.mark = next_mark(seat, report.briefing.view)
        self.post.send(seat, report, prompt, priority=Priority.REPORT)

    def position(self, seat: Seat, echo: Echo | None = None) -> Report:
        """A report of how things stand, which takes no news out of the next one."""
        opponent = self.seats[seat.side.enemy].address
        return Report(
            briefing=self.game.briefing(seat.side),
            first=False,
            whole_map=False,
            seed_hash=commitment(self.row.seed),
            seed=self.row.seed.hex() if self.game.awaited is None else None,
            guessable=self.row.guessable,
            fingerprint=fingerprint(seat.fingerprint),
            echo=echo,
            against_computer=opponent is None,
            opponent=name_of(self.db, opponent),
            against_host=is_host(self.post.config, opponent),
        )

    def resend(self, seat: Seat, prompt: Prompt | None) -> None:
        assert seat.last_report is not None
        report = from_json(Report, seat.last_report, self.scenario)
        self.post.send(seat, report, prompt, question=seat.last_report_question)

    def close(self) -> None:
        """Save the game. The opponent's report goes last, so that it delays no one's answer."""
        if self._handed_to:
            self.call(self._handed_to)
        row, game = self.row, self.game
        row.saved, row.turn, row.awaited = game.save(), game.turn, game.awaited
        if game.awaited is None:
            row.result = game.briefing(next(iter(self.seats))).score.winner or DRAW
        for submission, record, after in self._history:
            keep_history(self.db, submission, record, after)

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
            created_at=self.post.time,
        )
        record = self.game.take_record()
        take_fingerprints(self.db, self.row, self.seats.values(), submission, record)
        self._history.append((submission, record, truth_of(self.game)))


def _move_on(seat: Seat) -> None:
    seat.question += 1
    seat.checked = None
