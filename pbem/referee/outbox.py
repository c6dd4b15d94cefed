"""Sending the mail that has been drawn: at least once, and no faster than the host allows."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from math import inf

from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, exists, func, select, update

from pbem.config import Config, Limits
from pbem.mail.transport import Blocked, Deferred, MailTrouble, Sender, Undeliverable
from pbem.referee.bounces import mark_unreachable
from pbem.referee.post import DAY, Post
from pbem.referee.resending import is_outdated
from pbem.referee.stoppages import end_stoppage
from pbem.reports.letters import Notice
from pbem.store.database import Database
from pbem.store.tables.columns import now, storable
from pbem.store.tables.games import Seat
from pbem.store.tables.mail import Hindrance, OutboxRow, OutboxState, Priority

log = logging.getLogger(__name__)

PATIENCE = timedelta(days=5)
"""With a server that goes on asking us to try later."""
_LONGEST_RETRY_MINUTES = 60
_KEPT_FOR_REPORTS = 0.2
"""Of a day's mails."""
_IS_WAITING = col(OutboxRow.state) == OutboxState.WAITING
_LANE = "sender"


@dataclass(frozen=True)
class Outbox:
    database: Database
    config: Config
    sender: Sender

    def waiting(self) -> int:
        with self.database.reading() as db:
            return _count(db, _IS_WAITING)

    def retry_now(self) -> None:
        with self.database.transaction(_LANE) as db:
            later = col(OutboxRow.retry_at).is_not(None)
            db.exec(update(OutboxRow).where(_IS_WAITING, later).values(retry_at=None))

    def send_next(self) -> bool:
        """Try one mail. False if none may go now. Raises MailTrouble."""
        with self.database.transaction(_LANE) as db:
            row = _next(db, self.config.limits)
            if row is None or row.data is None:
                return False
            if row.hindrance is Hindrance.RETURNED and is_outdated(db, row):
                row.state, row.letter, row.data = OutboxState.DROPPED, None, None
                return True
            # Written first: with a full disk, a mail that we cannot tick off must not go at all.
            row.attempts += 1
        started = now()  # A reply can arrive before the server has finished saying yes.
        try:
            self.sender.send(row.recipient, row.data)
        except (Deferred, Undeliverable, MailTrouble) as error:
            with self.database.transaction(_LANE) as db:
                _note_failure(Post(db, self.config), db.get_one(OutboxRow, row.id), error)
            if isinstance(error, MailTrouble):
                raise
        else:
            with self.database.transaction(_LANE) as db:
                db.add(row)
                row.state, row.sent_at = OutboxState.SENT, started
                row.finished_at, row.data, row.error, row.hindrance = now(), None, None, None
                end_stoppage(db)
            log.info("sent mail to %s", row.recipient)
        return True


def is_due() -> ColumnElement[bool]:
    retry_at = col(OutboxRow.retry_at)
    return _IS_WAITING & (retry_at.is_(None) | (retry_at <= now()))


def put_off(row: OutboxRow, why: str) -> None:
    minutes = min(2 ** (row.attempts - 1), _LONGEST_RETRY_MINUTES)
    row.error, row.retry_at = storable(why), now() + timedelta(minutes=minutes)
    log.warning("mail to %s waits %d min: %s", row.recipient, minutes, why)


def _note_failure(post: Post, row: OutboxRow, error: Exception) -> None:
    row.error = words = storable(str(error))
    if isinstance(error, Undeliverable):
        _give_up(post, row, f"was refused: {words}")
    elif isinstance(error, Blocked):  # The host can mend it, so the mail waits for ever.
        row.put_off_at = now()
        put_off(row, words)
        post.to_host(Notice("alerts/blocked", facts={"address": row.recipient, "words": words}))
    elif isinstance(error, Deferred):
        row.put_off_at = row.put_off_at or now()
        if now() - row.put_off_at < PATIENCE:
            put_off(row, words)
        else:
            _give_up(post, row, f"was put off for {PATIENCE.days} days: {words}")


def _give_up(post: Post, row: OutboxRow, why: str) -> None:
    row.state, row.letter, row.data = OutboxState.FAILED, None, None
    seat = post.db.get_one(Seat, row.seat_id) if row.seat_id else None
    if seat and seat.address == row.recipient:
        mark_unreachable(post, seat, why)
    else:
        log.error("mail to %s %s", row.recipient, why)


def _next(db: Session, limits: Limits) -> OutboxRow | None:
    """In the order of writing while all may go. Otherwise the most pressing, even if undrawn."""
    minute = _left(db, limits.send_per_minute, timedelta(minutes=1))
    day = _left(db, limits.send_per_day, DAY)
    spare = day - int(limits.send_per_day * _KEPT_FOR_REPORTS)
    if min(minute, day) <= 0:
        return None
    mails = select(OutboxRow).where(is_due(), ~_follows_one_put_off()).limit(1)
    if min(minute, spare) >= _count(db, _IS_WAITING):
        mails = mails.where(col(OutboxRow.data).is_not(None))
    else:
        mails = mails.order_by(col(OutboxRow.priority))
    if spare <= 0:
        mails = mails.where(OutboxRow.priority == Priority.REPORT)
    return db.exec(mails.order_by(col(OutboxRow.id))).first()


@cache
def _follows_one_put_off() -> ColumnElement[bool]:
    earlier = aliased(OutboxRow)
    return exists().where(
        col(earlier.state) == OutboxState.WAITING,
        col(earlier.put_off_at).is_not(None),
        col(earlier.seat_id) == OutboxRow.seat_id,
        col(earlier.recipient) == OutboxRow.recipient,
        col(earlier.id) < OutboxRow.id,
    )


def _left(db: Session, most: int, period: timedelta) -> float:
    return most - _count(db, col(OutboxRow.sent_at) > now() - period) if most else inf


def _count(db: Session, which: ColumnElement[bool]) -> int:
    return db.exec(select(func.count(col(OutboxRow.id))).where(which)).one()
