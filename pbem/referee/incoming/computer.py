"""The computer's moves: it thinks without locking its game, then writes to the inbox."""

import hmac
import logging
import random
import secrets
import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, exists, select
from sqlmodel.sql.expression import Select

from engine.briefing import Briefing, Problem, Verdict
from engine.decisions import Topic
from engine.game import CannotResume
from engine.serialization import from_json, to_json
from pbem.bot.players import PLAYERS, Player
from pbem.clocks.control import Expiry
from pbem.config import Config
from pbem.language.writer import write_orders
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.holds import announce_hold, hold
from pbem.referee.games.open_game import OpenGame, resume
from pbem.referee.games.starting import COMPUTER
from pbem.referee.incoming.seat_mail import overtaken_problem
from pbem.reports.letters import Echo
from pbem.store.database import Database, StoreTrouble, game_lane
from pbem.store.tables import GameRow, Hold, InboxRow, InboxState, Seat, Task, now, storable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Computer:
    """The worker that writes orders for the computer's seats, for `auto` and at deadlines."""

    database: Database
    config: Config

    def think_next(self) -> bool:
        """Make one attempt at the oldest task that no one else is at. False if there is none."""
        with self.database.reading() as db:
            games = [row.id for _, _, row in db.exec(_open_tasks())]
        for game_id in games:
            with self.database.transaction_if_free(f"computer-{game_id}") as db:
                if db and (found := db.exec(_open_tasks().where(GameRow.id == game_id)).first()):
                    self._attempt(db, *found)
                    return True
        return False

    def _attempt(self, db: Session, task: Task, seat: Seat, row: GameRow) -> None:
        players = _players(seat, task)
        if task.attempts >= len(players):
            self._give_up(task.id, row.id)
            return
        mail = InboxRow(
            digest=secrets.token_hex(), arrived_at=now(), game_id=row.id, task_id=task.id
        )
        try:
            mail.text = self._write(players[task.attempts], task, seat, row)
        except StoreTrouble:
            raise
        except Exception as error:
            mail.state, mail.trace = InboxState.SET_ASIDE, storable(traceback.format_exc())
            log.error("%s: the computer player failed with %s", row.name, type(error).__name__)
        task.attempts += 1
        db.add(mail)

    def _write(self, player: Player, task: Task, seat: Seat, row: GameRow) -> str:
        """The computer's orders, or nothing if the game cannot go on or the question has gone."""
        try:
            with self.database.reading() as db:
                _, game = resume(db, row)
        except CannotResume:
            return ""
        briefing = game.briefing(seat.side)
        return player(briefing, _chance(row, seat, task)) if briefing.question else ""

    def _give_up(self, task_id: int, game_id: int) -> None:
        with self.database.transaction(game_lane(game_id)) as db:
            task = db.get_one(Task, task_id)
            seat = db.get_one(Seat, task.seat_id)
            row = db.get_one(GameRow, game_id)
            context = Context(db, self.config)
            if seat.address is None:
                hold(context, row, Hold.FAULT, "the computer player found no legal answer")
            if open_game := OpenGame.open(context, row):
                problem = Problem(
                    None, "The computer found no answer", advice="Please write this one yourself."
                )
                _finish(open_game, task, Echo((), Verdict(warnings=(problem,))))
                open_game.close()
            else:
                announce_hold(context, row)


def handle_computers(context: Context, mail: InboxRow) -> None:
    """Run the orders of a mail that the computer wrote."""
    task = context.db.get_one(Task, mail.task_id)
    row = context.db.get_one(GameRow, mail.game_id)
    was_held = row.hold is not None
    if open_game := OpenGame.open(context, row):
        mail.note = _take_orders(open_game, task, mail.text)
        open_game.close()
        if mail.note:
            log.warning("%s: the computer's orders in mail %d were refused", row.name, mail.id)
    elif not was_held:
        announce_hold(context, row)  # The players would wait for the computer for ever.
    mail.seat_id = task.seat_id


def _take_orders(open_game: OpenGame, task: Task, text: str) -> str:
    """Submit the orders. Returns why they were refused, if so; the task is then tried again."""
    seat = open_game.db.get_one(Seat, task.seat_id)
    if task.done or (task.expiry and task.question != seat.question):
        task.done = True
        return ""
    if task.question != seat.question:
        _finish(open_game, task, Echo((), Verdict(errors=(overtaken_problem(None),))))
        return ""
    if seat.address is None:
        open_game.game.mark_reported(seat.side)
    # Blank lines make the computer's line numbers follow on from the player's.
    above = max((line.number for line in _players_echo(open_game, task).written), default=0)
    reading = open_game.read("\n" * above + text)
    if reading.errors or not reading.lines:
        return _reasons(reading.errors)
    verdict = open_game.submit(seat, reading, by_computer=True)
    if task.question == seat.question:
        return _reasons(verdict.errors)
    if task.expiry and open_game.game.awaited is seat.side:
        so_far = Echo(_players_echo(open_game, task).written + reading.written, Verdict())
        task.question, task.attempts, task.echo = seat.question, 0, to_json(so_far)
    else:
        _finish(open_game, task, Echo(reading.written, verdict))
    return ""


def _finish(open_game: OpenGame, task: Task, computers: Echo) -> None:
    task.done = True
    players = _players_echo(open_game, task)
    verdict = Verdict(
        computers.verdict.errors, players.verdict.warnings + computers.verdict.warnings
    )
    open_game.send_report(
        open_game.db.get_one(Seat, task.seat_id),
        Echo(players.written + computers.written, verdict, players.unread),
        InReplyTo(task.in_reply_to),
    )


def _players_echo(open_game: OpenGame, task: Task) -> Echo:
    return from_json(Echo, task.echo, open_game.scenario) if task.echo else Echo((), Verdict())


def _reasons(errors: Sequence[Problem]) -> str:
    return "; ".join(problem.reason for problem in errors) or "it did not answer the question"


def _open_tasks() -> "Select[Task, Seat, GameRow]":
    under_way = exists().where(
        col(InboxRow.task_id) == Task.id, col(InboxRow.state) == InboxState.WAITING
    )
    return (
        select(Task, Seat, GameRow)
        .join(Seat, col(Seat.id) == Task.seat_id)
        .join(GameRow, col(GameRow.id) == Seat.game_id)
        .where(~col(Task.done), col(GameRow.hold).is_(None), ~under_way)
        .order_by(col(Task.id))
    )


def _players(seat: Seat, task: Task) -> list[Player]:
    """Who writes each attempt. Random orders are a last resort, and never for a player's side."""
    if task.expiry is Expiry.STANDING:
        return [_by_default, _as_offered]
    if seat.address:
        return [PLAYERS["auto"], PLAYERS["auto"], _as_offered]
    seated = PLAYERS[seat.level or COMPUTER]
    return [seated, seated, _as_offered, *[PLAYERS["random"]] * 5]


def _as_offered(briefing: Briefing, _: random.Random) -> str:
    assert briefing.question is not None
    orders = briefing.question.offered or briefing.question.quick[:1]
    return write_orders(orders, briefing.view.scenario.board)


def _by_default(briefing: Briefing, chance: random.Random) -> str:
    """The orders that are offered, except that standing orders never activate a formation."""
    assert briefing.question is not None
    activating = briefing.question.decision.topic is Topic.ACTIVATE
    return "pass" if activating else _as_offered(briefing, chance)


def _chance(row: GameRow, seat: Seat, task: Task) -> random.Random:
    """The computer's random source. It follows from the seed, but tells nothing of the dice."""
    purpose = f"computer {seat.side} {task.question} {task.attempts}"
    return random.Random(hmac.digest(row.seed, purpose.encode(), "sha256"))
