"""Decides what becomes of a mail that the server did not take: it waits, is trimmed, or fails."""

import logging
from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from pbem.failure import in_words
from pbem.mail.compose import Trim
from pbem.mail.transport.interfaces import (
    BadContent,
    Blocked,
    Deferred,
    MailTrouble,
    Refused,
    Unconfirmed,
    Undeliverable,
)
from pbem.referee.context import Context
from pbem.referee.outgoing import stoppages
from pbem.referee.outgoing.bounces import mark_unreachable
from pbem.referee.outgoing.outbox_kinds import IS_ALERT, IS_MINOR, IS_WAITING, is_of_kind
from pbem.reports.letters import Notice
from pbem.store.tables import Hindrance, OutboxRow, OutboxState, Seat, now, storable

log = logging.getLogger(__name__)

PATIENCE = timedelta(days=5)
"""How long one mail is tried while the server refuses it and takes others."""
_LONGEST_RETRY_MINUTES = 60
_BETWEEN_COPIES = tuple(timedelta(minutes=minutes) for minutes in (1, 30, 4 * 60, 24 * 60))
_GREYLISTING = timedelta(minutes=10)
"""How long a sound server may put off the mail to every new address."""


def note_failure(context: Context, row: OutboxRow, error: BaseException) -> None:
    if isinstance(error, MailTrouble):
        row.error = storable(str(error))
        stoppages.pause(stoppages.note_stoppage(context.db, row.error))
        log.warning("%s (all mail waits)", row.error)
        return
    row.put_off_at = row.put_off_at or now()
    if isinstance(error, Blocked):
        _note_block(context, row, storable(str(error)))
    elif isinstance(error, Deferred):
        _note_deferral(context, row, error)
    elif isinstance(error, Undeliverable):
        row.error, row.hindrance = storable(str(error)), Hindrance.REFUSED
        if not (isinstance(error, BadContent) and _trim(row)):
            _give_up(context, row, f"was refused: {row.error}")
        _note_answer(context.db)
    else:
        put_off(row, in_words(error) if isinstance(error, Exception) else "it was interrupted")


def put_off(row: OutboxRow, why: str, wait: timedelta | None = None) -> None:
    """Try the mail again after `wait`, or else after a time that doubles with each try."""
    wait = wait or timedelta(minutes=min(2 ** (row.attempts - 1), _LONGEST_RETRY_MINUTES))
    row.error, row.retry_at = storable(why), now() + wait
    log.warning("mail to %s waits %d min: %s", row.recipient, wait // timedelta(minutes=1), why)


def _note_block(context: Context, row: OutboxRow, words: str) -> None:
    """Keep a mail whose sender is refused, as the host can mend that. Old minor mail fails."""
    row.error, row.hindrance = words, Hindrance.BLOCKED
    if (
        _is_old(row)
        and is_of_kind(context.db, row, IS_MINOR)
        and _went_since(context.db, row, ~IS_ALERT)
    ):
        _give_up(context, row, f"was put off for {PATIENCE.days} days: {words}")
        return
    put_off(row, words)
    stoppages.count_refusal(stoppages.note_stoppage(context.db, words))
    _alert(context, row)


def _note_deferral(context: Context, row: OutboxRow, error: Deferred) -> None:
    """Put a mail off. What happens to other mail shows whether the trouble is general."""
    db, words, refused = context.db, storable(str(error)), isinstance(error, Refused)
    row.error, row.hindrance = words, Hindrance.REFUSED if refused else Hindrance.DEFERRED
    minor = is_of_kind(db, row, IS_MINOR)
    if isinstance(error, Unconfirmed):
        _note_copy(context, row, words)
    elif refused and error.after_data and _went_since(db, row) and _trim(row):
        pass
    elif _is_old(row) and (minor or _went_since(db, row, ~IS_ALERT)):
        _give_up(context, row, f"was put off for {PATIENCE.days} days: {words}")
    else:
        put_off(row, words)
        if refused and not minor:
            _alert(context, row)
    if (refused or error.after_data) and not minor and _is_general(db, timedelta()):
        stoppages.count_refusal(stoppages.note_stoppage(db, words))
    elif not minor and _is_general(db, _GREYLISTING):
        stoppages.note_stoppage(db, words)
    else:
        _note_answer(db)


def _note_copy(context: Context, row: OutboxRow, words: str) -> None:
    """Space out and limit the tries of a mail that may have arrived already."""
    row.hindrance = Hindrance.UNCONFIRMED
    row.repeats += 1
    if row.repeats <= len(_BETWEEN_COPIES):
        put_off(row, words, _BETWEEN_COPIES[row.repeats - 1])
    else:
        _give_up(context, row, f"was tried {row.repeats} times: {words}")


def _is_old(row: OutboxRow) -> bool:
    return row.put_off_at is not None and now() - row.put_off_at >= PATIENCE


def _went_since(db: Session, row: OutboxRow, *kinds: ColumnElement[bool]) -> bool:
    """Whether other mail has been sent since this one was first put off."""
    went = select(OutboxRow.id).where(col(OutboxRow.sent_at) >= row.put_off_at, *kinds)
    return db.exec(went.limit(1)).first() is not None


def _is_general(db: Session, lasting: timedelta) -> bool:
    """Whether several people's mail has been put off that long, and only alerts have gone since."""
    stuck = select(func.count(col(OutboxRow.recipient).distinct())).where(
        IS_WAITING, ~IS_MINOR, col(OutboxRow.put_off_at) <= now() - lasting
    )
    sent = select(OutboxRow.sent_at).where(col(OutboxRow.sent_at).is_not(None), ~IS_ALERT)
    if latest := db.exec(sent.order_by(col(OutboxRow.sent_at).desc()).limit(1)).first():
        stuck = stuck.where(col(OutboxRow.put_off_at) > latest)
    return db.exec(stuck).one() > 1


def _note_answer(db: Session) -> None:
    """End a stoppage for an unreachable server, now that it has answered about one mail."""
    stoppage = stoppages.present_stoppage(db)
    if stoppage and not stoppage.refusals and not _is_general(db, _GREYLISTING):
        stoppages.end_stoppage(db)


def _trim(row: OutboxRow) -> bool:
    """Have the mail drawn again with less in it. False if it is plain text already."""
    if row.trimmed >= Trim.TEXT_ALONE:
        return False
    row.trimmed, row.data, row.retry_at = row.trimmed + 1, None, None
    log.warning("mail to %s will be sent with less in it: %s", row.recipient, row.error)
    return True


def _alert(context: Context, row: OutboxRow) -> None:
    if not is_of_kind(context.db, row, IS_ALERT):
        facts = {"address": row.recipient, "words": row.error}
        context.alert_host(Notice("alerts/blocked", facts=facts))


def _give_up(context: Context, row: OutboxRow, why: str) -> None:
    row.state, row.finished_at, row.data, row.retry_at = OutboxState.FAILED, now(), None, None
    seat = context.db.get_one(Seat, row.seat_id) if row.seat_id else None
    if seat and seat.address == row.recipient:
        mark_unreachable(context, seat, why)
    else:
        log.error("mail to %s %s", row.recipient, why)
