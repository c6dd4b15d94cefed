"""The computer as a correspondent: it thinks outside any transaction, then writes to the inbox."""

import hmac
import logging
import random
import secrets
import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, exists, select

from engine.briefing import Briefing, Problem, Verdict
from engine.game import CannotResume
from engine.stored import from_json
from pbem.bot.players import PLAYERS, Player
from pbem.config import Config
from pbem.language.writer import write_orders
from pbem.referee.exchange import overtaken_problem
from pbem.referee.post import Post, Prompt
from pbem.referee.sitting import Sitting, resume
from pbem.reports.letters import Echo, Notice
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import GameRow, InboxRow, InboxState, Seat, Task, now

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Computer:
    database: Database
    config: Config

    def think_next(self) -> bool:
        """Make one attempt at the oldest task. False if there is none."""
        with self.database.reading() as db:
            found = _next_task(db)
        if found is None:
            return False
        task, seat, row = found
        players = _players(seat)
        if task.attempts >= len(players):
            self._give_up(task.id)
            return True
        mail = InboxRow(digest=secrets.token_hex(), arrived_at=now(), task_id=task.id)
        try:
            mail.text = self._write(players[task.attempts], task, seat, row)
        except StoreTrouble:
            raise
        except Exception as error:
            mail.state, mail.note = InboxState.SET_ASIDE, traceback.format_exc()
            log.error("%s: the computer player failed with %s", row.name, type(error).__name__)
        with self.database.transaction() as db:
            db.get_one(Task, task.id).attempts += 1
            db.add(mail)
        return True

    def _write(self, player: Player, task: Task, seat: Seat, row: GameRow) -> str:
        """Empty if the game is to be held, or the question has gone: handling finds out which."""
        try:
            with self.database.reading() as db:
                _, game = resume(db, row)
        except CannotResume:
            return ""
        briefing = game.briefing(seat.side)
        return player(briefing, _chance(row, seat, task)) if briefing.question else ""

    def _give_up(self, task_id: int) -> None:
        with self.database.transaction() as db:
            task = db.get_one(Task, task_id)
            seat = db.get_one(Seat, task.seat_id)
            row = db.get_one(GameRow, seat.game_id)
            post = Post(db, self.config)
            if seat.address is None:
                row.held = "the computer player found no legal answer"
            if sitting := Sitting.open(post, row):
                problem = Problem(
                    None, "The computer found no answer", advice="Please write this one yourself."
                )
                _finish(sitting, task, Echo((), Verdict(warnings=(problem,))))
                sitting.close()
            else:
                announce_hold(post, row)


def announce_hold(post: Post, row: GameRow) -> None:
    """Tell the players, who would otherwise wait for the computer for ever."""
    log.error("%s is held: `pbem game show %s` says why", row.name, row.name)
    for seat in post.db.exec(select(Seat).where(Seat.game_id == row.id)).all():
        post.send(seat, Notice("game_held"), None)


def take_computers_orders(sitting: Sitting, task: Task, text: str) -> str:
    """Returns why they were refused, if they were. The task then stays open for another try."""
    seat = sitting.db.get_one(Seat, task.seat_id)
    if task.question != seat.question:
        _finish(sitting, task, Echo((), Verdict(errors=(overtaken_problem(None),))))
        return ""
    if seat.address is None:
        sitting.game.mark_reported(seat.side)
    # Blank lines make the computer's line numbers follow on from the player's.
    above = max((line.number for line in _players_echo(sitting, task).written), default=0)
    reading = sitting.read("\n" * above + text)
    if reading.errors or not reading.lines:
        return _reasons(reading.errors)
    verdict = sitting.submit(seat, reading, by_computer=True)
    if task.question == seat.question:
        return _reasons(verdict.errors)
    _finish(sitting, task, Echo(reading.written, verdict))
    return ""


def _finish(sitting: Sitting, task: Task, computers: Echo) -> None:
    task.done = True
    players = _players_echo(sitting, task)
    verdict = Verdict(
        computers.verdict.errors, players.verdict.warnings + computers.verdict.warnings
    )
    sitting.call(
        sitting.db.get_one(Seat, task.seat_id),
        Echo(players.written + computers.written, verdict),
        Prompt(task.in_reply_to),
    )


def _players_echo(sitting: Sitting, task: Task) -> Echo:
    return from_json(Echo, task.echo, sitting.scenario) if task.echo else Echo((), Verdict())


def _reasons(errors: Sequence[Problem]) -> str:
    return "; ".join(problem.reason for problem in errors) or "it did not answer the question"


def _next_task(db: Session) -> tuple[Task, Seat, GameRow] | None:
    under_way = exists().where(
        col(InboxRow.task_id) == Task.id, col(InboxRow.state) == InboxState.WAITING
    )
    return db.exec(
        select(Task, Seat, GameRow)
        .join(Seat, col(Seat.id) == Task.seat_id)
        .join(GameRow, col(GameRow.id) == Seat.game_id)
        .where(~col(Task.done), col(GameRow.held).is_(None), ~under_way)
        .order_by(col(Task.id))
    ).first()


def _players(seat: Seat) -> list[Player]:
    """Who writes each attempt. Random orders are a last resort, and never for a player's side."""
    if seat.address:
        return [PLAYERS["auto"], PLAYERS["auto"], _as_offered]
    return [PLAYERS["bot"], PLAYERS["bot"], _as_offered, *[PLAYERS["random"]] * 5]


def _as_offered(briefing: Briefing, _: random.Random) -> str:
    assert briefing.question is not None
    orders = briefing.question.offered or briefing.question.quick[:1]
    return write_orders(orders, briefing.view.scenario.board)


def _chance(row: GameRow, seat: Seat, task: Task) -> random.Random:
    """The same for the same seed, though nothing about the dice can be learnt from it."""
    purpose = f"computer {seat.side} {task.question} {task.attempts}"
    return random.Random(hmac.digest(row.seed, purpose.encode(), "sha256"))
