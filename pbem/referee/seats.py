"""Who may give orders, and which question a mail answers."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, select

from pbem.mail.reading import Incoming
from pbem.store.tables import OutboxRow, Seat


@dataclass(frozen=True)
class Author:
    seat: Seat
    question: int


def identify(db: Session, mail: Incoming, arrived_at: datetime) -> Author | None:
    """None unless the mail has a seat's token and comes from that seat's address."""
    for tag in mail.tags:
        seat = db.exec(select(Seat).where(Seat.token == tag.token)).first()
        if seat and seat.address is not None and seat.address == mail.sender:
            if tag.question is not None:
                return Author(seat, tag.question)
            return Author(seat, _question_answered(db, seat, mail, arrived_at))
    return None


def _question_answered(db: Session, seat: Seat, mail: Incoming, arrived_at: datetime) -> int:
    """That of the mail replied to; failing that, the last one sent before this mail arrived."""
    latest = select(func.max(OutboxRow.question)).where(OutboxRow.seat_id == seat.id)
    return (
        db.exec(latest.where(OutboxRow.message_id == mail.in_reply_to)).one()
        or db.exec(latest.where(col(OutboxRow.sent_at) <= arrived_at)).one()
        or 1
    )
