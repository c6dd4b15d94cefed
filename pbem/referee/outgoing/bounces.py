"""What the referee does when a mail of its own comes back."""

import logging
from datetime import timedelta

from sqlmodel import Session, col, select

from pbem.mail.addresses import Tag
from pbem.mail.reading.bounces import Bounce
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import Context
from pbem.referee.games.timekeeping import note_bounce, stop_until_resent, store_clocks
from pbem.referee.games.unreachable import others_came_back
from pbem.referee.outgoing.outbox_kinds import IS_ALERT, is_of_kind
from pbem.referee.outgoing.resending import send_again
from pbem.referee.seats import may_write, tagged_seats
from pbem.reports.letters import Notice
from pbem.store.tables import OutboxRow, OutboxState, Seat, now

log = logging.getLogger(__name__)

_LONGEST_JOURNEY = timedelta(days=7)
"""The time within which mail servers give a mail up."""


def take_bounce(context: Context, mail: Incoming) -> bool:
    """Do all that a failure notice calls for. False if the mail is none, or changes nothing."""
    bounce = mail.bounce
    if bounce is None or (row := _failed_mail(context.db, bounce)) is None:
        return False
    seat = context.db.get(Seat, row.seat_id) if row.seat_id else None
    if seat and not bounce.sure and may_write(context.db, seat, mail.sender):
        return False  # The player wrote it himself.
    status = f" (status {bounce.status})" if bounce.status else ""
    if bounce.sender_blocked:
        if seat:
            store_clocks(context.db, seat.game_id)
        send_again(context, row, f"the referee's account is over a limit, or may not send{status}")
        if seat and others_came_back(context.db, row):
            stop_until_resent(context, seat, row)
        return True
    if bounce.sure and row.state is OutboxState.SENT and is_of_kind(context.db, row, IS_ALERT):
        # No mail can tell the host of this, so `pbem health` does.
        row.state, row.finished_at, row.error = OutboxState.FAILED, now(), f"bounced{status}"
        return True
    if seat is None or seat.address != row.recipient:
        return False
    mark_unreachable(context, seat, f"bounced{status}")
    note_bounce(context, seat)
    return True


def bounced_seat(db: Session, bounce: Bounce) -> Seat | None:
    """The seat whose mail a notice reports as failed, to whichever address it went."""
    row = _failed_mail(db, bounce)
    return db.get(Seat, row.seat_id) if row and row.seat_id else None


def mark_unreachable(context: Context, seat: Seat, why: str) -> None:
    """Mark a seat as unreachable until its player writes. `why` follows "mail to ADDRESS"."""
    seat.bounced = why
    name = context.game_of(seat).name
    log.error("%s: mail to %s %s", name, seat.address, why)
    facts = {"name": name, "address": seat.address, "why": why}
    context.alert_host(Notice("alerts/unreachable", facts=facts, about=str(seat.id)))


def _failed_mail(db: Session, bounce: Bounce) -> OutboxRow | None:
    """The mail that failed. It is the newest that the notice cites: the rest are its thread."""
    if not bounce.failed:
        return None
    cited = select(OutboxRow).where(col(OutboxRow.message_id).in_(bounce.message_ids))
    if row := db.exec(cited.order_by(col(OutboxRow.id).desc()).limit(1)).first():
        return row
    tagged = (_mail_with_tag(db, seat, tag, bounce) for seat, tag in tagged_seats(db, bounce.tags))
    return next(filter(None, tagged), None)


def _mail_with_tag(db: Session, seat: Seat, tag: Tag, bounce: Bounce) -> OutboxRow | None:
    """The latest mail with this tag. None if the seat has moved, and either address may fit."""
    gone = select(OutboxRow.id, OutboxRow.recipient, OutboxRow.created_at).where(
        OutboxRow.seat_id == seat.id, OutboxRow.state != OutboxState.WAITING
    )
    if tag.question:
        gone = gone.where(OutboxRow.question == tag.question)
    mails = db.exec(gone.order_by(col(OutboxRow.id))).all()
    named = {address: id_ for id_, address, _ in mails if address in bounce.recipients}
    lately = {address: id_ for id_, address, at in mails if mails[-1][2] - at < _LONGEST_JOURNEY}
    latest = list((named or lately).values())
    return db.get(OutboxRow, latest[0]) if len(latest) == 1 else None
