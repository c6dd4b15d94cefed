"""Who may give orders, and which question a mail answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, select

from pbem.mail.addresses import Tag
from pbem.mail.reading.incoming import Incoming
from pbem.referee.seat_secrets import mark_in
from pbem.store.tables import OutboxRow
from pbem.store.tables.games import AddressRow, Seat


@dataclass(frozen=True)
class Author:
    seat: Seat
    question: int | None
    """None if he replies to a report that this database never made."""


def seats_of(db: Session, game_id: int) -> Sequence[Seat]:
    return db.exec(select(Seat).where(Seat.game_id == game_id).order_by(col(Seat.id))).all()


def tagged_seats(db: Session, tags: Sequence[Tag]) -> Iterator[tuple[Seat, Tag]]:
    for tag in dict.fromkeys(tags):
        if seat := db.exec(select(Seat).where(Seat.token == tag.token)).first():
            yield seat, tag


def further_addresses(db: Session, seat: Seat) -> Sequence[AddressRow]:
    """Confirmed or not."""
    rows = select(AddressRow).where(AddressRow.seat_id == seat.id)
    return db.exec(rows.order_by(col(AddressRow.id))).all()


def may_write(db: Session, seat: Seat, address: str | None) -> bool:
    if address is None or seat.address is None:
        return False
    return address == seat.address or any(
        row.address == address and row.token is None for row in further_addresses(db, seat)
    )


def identify(db: Session, mail: Incoming, arrived_at: datetime) -> Author | None:
    """None unless the mail has a seat's token and comes from an address of that seat."""
    for seat, tag in tagged_seats(db, mail.tags):
        if may_write(db, seat, mail.sender):
            question = tag.question or _question_answered(db, seat, mail, arrived_at)
            known = question <= seat.question and answers_known_report(db, mail)
            return Author(seat, question if known else None)
    return None


def answers_known_report(db: Session, mail: Incoming) -> bool:
    """True as well if it does not say which it answers."""
    mark = mark_in(mail.parent)
    marked = select(OutboxRow.id).where(OutboxRow.mark == mark).limit(1)
    return mark is None or db.exec(marked).first() is not None


def _question_answered(db: Session, seat: Seat, mail: Incoming, arrived_at: datetime) -> int:
    """That of the mail replied to; failing that, the last one sent before this mail arrived."""
    latest = select(func.max(OutboxRow.question)).where(OutboxRow.seat_id == seat.id)
    return (
        db.exec(latest.where(OutboxRow.message_id == mail.parent)).one()
        or db.exec(latest.where(OutboxRow.mark == mark_in(mail.parent))).one()
        or db.exec(latest.where(col(OutboxRow.sent_at) <= arrived_at)).one()
        or 1
    )
