"""Sends the mail that has been drawn: at least once, and no faster than the host allows."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf
from threading import Event, Thread

from sqlalchemy import ColumnElement, case
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, exists, func, select, update

from pbem.config import Config, Limits
from pbem.mail.transport.interfaces import Deferred, Sender, Unconfirmed, Undeliverable
from pbem.referee.context import DAY, Context
from pbem.referee.outgoing.outbox_kinds import IS_ALERT, IS_MINOR, IS_WAITING
from pbem.referee.outgoing.resending import is_outdated
from pbem.referee.outgoing.send_failures import note_failure
from pbem.referee.outgoing.stoppages import end_stoppage, pause, present_stoppage
from pbem.store.database import Database
from pbem.store.memos import memo_is_owed
from pbem.store.tables import Hindrance, OutboxRow, OutboxState, Priority, now

log = logging.getLogger(__name__)

LANE = "sender"
SLOW_SECONDS = 5.0
"""How long a mail is waited for. After that it goes on by itself, and the next is sent."""
_MOST_AT_ONCE = 10
_STOP_CHECK_SECONDS = 0.5
_LONGEST_HOLD = timedelta(minutes=15)
"""How long a mail that is put off keeps its seat's later mail behind it."""
_KEPT_FOR_REPORTS = 0.2
"""The share of a day's sending limit that is kept for reports."""


@dataclass(frozen=True)
class _Try:
    mail_id: int
    recipient: str
    started: datetime


class Outbox:
    """Hands each mail to the server in a thread of its own. Only one thread may call it."""

    def __init__(self, database: Database, config: Config, sender: Sender) -> None:
        self._database, self._config, self._sender = database, config, sender
        self._under_way: dict[Future[None], _Try] = {}

    def overdue(self) -> int:
        """Count the waiting mail, less any that is put off alone and is minor or known to fail."""
        hindrance = col(OutboxRow.hindrance)
        by_itself = hindrance.is_not(None) & hindrance.not_in(
            (Hindrance.BLOCKED, Hindrance.RETURNED)
        )
        refused_before = (hindrance == Hindrance.REFUSED) & (col(OutboxRow.attempts) > 1)
        with self._database.reading() as db:
            if present_stoppage(db):
                return _count(db, IS_WAITING)
            return _count(db, IS_WAITING & ~(by_itself & (IS_MINOR | refused_before)))

    def retry_now(self) -> None:
        """End all pauses, but for those that keep a mail from being sent too often."""
        with self._database.transaction(LANE) as db:
            later = col(OutboxRow.retry_at).is_not(None) & (col(OutboxRow.repeats) <= 1)
            db.exec(update(OutboxRow).where(IS_WAITING, later).values(retry_at=None))
            if stoppage := present_stoppage(db):
                stoppage.retry_at = None

    def send_next(self) -> bool:
        """Try one mail. False if none may go now. Raises MailTrouble."""
        self._note_finished()
        if len(self._under_way) >= _MOST_AT_ONCE:
            return False
        with self._database.transaction(LANE) as db:
            row = _next(db, self._config.limits, [t.recipient for t in self._under_way.values()])
            if row is None or row.data is None:
                return False
            if row.hindrance is Hindrance.RETURNED and is_outdated(db, row):
                row.state, row.letter, row.data = OutboxState.DROPPED, None, None
                log.info("mail to %s is dropped: newer mail has overtaken it", row.recipient)
                return True
            # Written first: with a full disk, a mail that we cannot tick off must not go at all.
            row.attempts += 1
            if (stoppage := present_stoppage(db)) and stoppage.retry_at:
                pause(stoppage)
        future: Future[None] = Future()
        # Timed from here, since a reply can arrive before the server has finished saying yes.
        self._under_way[future] = _Try(row.id, row.recipient, now())
        Thread(target=self._hand_over, args=(future, row.recipient, row.data), daemon=True).start()
        wait([future], SLOW_SECONDS)
        self._note_finished()
        return True

    def await_slow_mail(self, seconds: float) -> bool:
        """Wait until a slow mail ends, or for that long. False if none is under way."""
        if not self._under_way:
            return False
        wait(self._under_way, seconds, FIRST_COMPLETED)
        self._note_finished()
        return True

    def finish(self, stop: Event, seconds: float) -> None:
        """Wait for the slow mails, but only that long after `stop`. The rest are put off."""
        while not stop.is_set() and wait(self._under_way, _STOP_CHECK_SECONDS).not_done:
            pass
        wait(self._under_way, seconds)
        cut_short = Unconfirmed("the referee stopped before the server had answered")
        while self._under_way:
            future, attempt = self._under_way.popitem()
            self._note(attempt, future.exception() if future.done() else cut_short)

    def _hand_over(self, future: Future[None], recipient: str, data: bytes) -> None:
        try:
            self._sender.send(recipient, data)
        except BaseException as error:  # It is raised again in the thread that notes it.
            future.set_exception(error)
        else:
            future.set_result(None)

    def _note_finished(self) -> None:
        for future in [future for future in self._under_way if future.done()]:
            error = future.exception()
            self._note(self._under_way[future], error)
            del self._under_way[future]  # Only now: if the database fails, it is noted later.
            if error and not isinstance(error, Deferred | Undeliverable):
                raise error

    def _note(self, attempt: _Try, error: BaseException | None) -> None:
        with self._database.transaction(LANE) as db:
            row = db.get_one(OutboxRow, attempt.mail_id)
            if error is None:
                row.state, row.sent_at, row.finished_at = OutboxState.SENT, attempt.started, now()
                row.data = row.error = row.hindrance = None
                end_stoppage(db)
                log.info("sent mail to %s", attempt.recipient)
            elif row.state is OutboxState.WAITING:  # The host may have dropped it meanwhile.
                note_failure(Context(db, self._config), row, error)


def is_due() -> ColumnElement[bool]:
    retry_at = col(OutboxRow.retry_at)
    return IS_WAITING & (retry_at.is_(None) | (retry_at <= now()))


def _next(db: Session, limits: Limits, busy: list[str]) -> OutboxRow | None:
    """The mail to send next: the oldest while all may go, or else the most pressing."""
    stoppage = present_stoppage(db)
    if stoppage and stoppage.retry_at and stoppage.retry_at > now():
        return None
    minute = _left(db, limits.send_per_minute, timedelta(minutes=1)) - len(busy)
    day = _left(db, limits.send_per_day, DAY) - len(busy)
    spare = day - int(limits.send_per_day * _KEPT_FOR_REPORTS)
    if min(minute, day) <= 0:
        return None
    mails = select(OutboxRow).where(is_due(), col(OutboxRow.recipient).not_in(busy)).limit(1)
    mails = mails.where(~_follows_one_put_off(), ~memo_is_owed() | IS_ALERT)
    if stoppage and stoppage.refusals:
        # The tries are few, so none is spent on the same mail while another has had fewer.
        tries = case((col(OutboxRow.hindrance).is_(None), 0), else_=OutboxRow.attempts)
        mails = mails.order_by(tries, IS_MINOR, ~IS_ALERT)
    if min(minute, spare) >= _count(db, IS_WAITING):
        mails = mails.where(col(OutboxRow.data).is_not(None))
    else:
        mails = mails.order_by(col(OutboxRow.priority))
    if spare <= 0:
        mails = mails.where(OutboxRow.priority == Priority.REPORT)
    return db.exec(mails.order_by(col(OutboxRow.id))).first()


_EARLIER = aliased(OutboxRow)


def _follows_one_put_off() -> ColumnElement[bool]:
    return exists().where(
        col(_EARLIER.state) == OutboxState.WAITING,
        col(_EARLIER.put_off_at) > now() - _LONGEST_HOLD,
        col(_EARLIER.seat_id) == OutboxRow.seat_id,
        col(_EARLIER.recipient) == OutboxRow.recipient,
        col(_EARLIER.id) < OutboxRow.id,
    )


def _left(db: Session, most: int, period: timedelta) -> float:
    return most - _count(db, col(OutboxRow.sent_at) > now() - period) if most else inf


def _count(db: Session, which: ColumnElement[bool]) -> int:
    return db.exec(select(func.count(col(OutboxRow.id))).where(which)).one()
