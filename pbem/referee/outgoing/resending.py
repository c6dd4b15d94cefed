"""Sending a mail again after the server has had all of it."""

import logging
from datetime import timedelta

from sqlmodel import Session, col, select, update

from pbem.mail.addresses import without_tokens
from pbem.referee.context import Context
from pbem.referee.games.unreachable import others_came_back
from pbem.referee.outgoing.outbox_kinds import IS_MINOR, is_of_kind
from pbem.referee.outgoing.stoppages import count_refusal, note_stoppage
from pbem.reports.letters import Notice, Report
from pbem.store.tables import Hindrance, OutboxRow, OutboxState, Priority, Seat, now, storable

log = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=3)
"""How long a mail's letter is kept after it was sent or given up."""
_WAITS = tuple(timedelta(hours=hours) for hours in (1, 4, 12, 24))
"""The wait before each further sending. Together they outlast a provider's daily cap."""


def send_again(context: Context, row: OutboxRow, words: str) -> bool:
    """Queue again a mail that the provider took, and then said it had not sent.

    `words` are the provider's, for the host: they must quote nothing of the mail. Returns whether
    the mail now waits: it has failed if it came back too often, or is no longer kept. When its
    time comes it is dropped if it `is_outdated`, as newer mail may yet come back too.
    """
    if row.state is not OutboxState.SENT:
        return row.state is OutboxState.WAITING
    words = storable(without_tokens(" ".join(words.split())))
    log.warning("mail to %s came back unsent: %s", row.recipient, words)
    if not is_of_kind(context.db, row, IS_MINOR):  # Anyone can write a notice about his welcome.
        count_refusal(note_stoppage(context.db, words, certain=others_came_back(context.db, row)))
    facts = {"address": row.recipient, "words": words}
    if row.letter is None or row.repeats >= len(_WAITS):
        row.state, row.finished_at = OutboxState.FAILED, now()
        row.error, row.sent_at = f"came back unsent: {words}", None
        context.alert_host(Notice("alerts/returned", facts=facts))
        return False
    context.alert_host(Notice("alerts/blocked", facts=facts))
    row.state, row.hindrance, row.error = OutboxState.WAITING, Hindrance.RETURNED, words
    row.retry_at = now() + _WAITS[row.repeats]
    row.sent_at = row.finished_at = row.put_off_at = None
    row.repeats += 1
    return True


def is_outdated(db: Session, row: OutboxRow) -> bool:
    """Whether its seat has moved, or newer mail has gone that makes this one misleading."""
    newer = select(OutboxRow.id).where(
        OutboxRow.recipient == row.recipient,
        OutboxRow.seat_id == row.seat_id,
        OutboxRow.id > row.id,
        col(OutboxRow.sent_at).is_not(None),
    )
    if row.seat_id is None:
        # Two answers of one kind answer different questions.
        same = newer.where(OutboxRow.topic == row.topic)
        return not row.is_answer and db.exec(same).first() is not None
    seat = db.get_one(Seat, row.seat_id)
    answered = row.priority == Priority.REMINDER and row.question != seat.question
    reported = db.exec(newer.where(OutboxRow.topic == Report.kind)).first() is not None
    return seat.address != row.recipient or answered or reported


def drop_kept_letters(db: Session, older_than: timedelta = KEPT_FOR) -> None:
    """Remove the letters of the mail that was sent or given up that long ago."""
    old = update(OutboxRow).where(col(OutboxRow.finished_at) <= now() - older_than)
    db.exec(old.values(letter=None, data=None, finished_at=None))
