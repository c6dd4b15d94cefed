"""A game's seats: finding them, and the addresses from which each may write."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session, col, select

from pbem.mail.addresses import Tag
from pbem.mail.reading.incoming import Incoming
from pbem.referee.seat_secrets import mark_in
from pbem.store.tables import AddressRow, OutboxRow, Seat


def seats_of(db: Session, game_id: int) -> Sequence[Seat]:
    return db.exec(select(Seat).where(Seat.game_id == game_id).order_by(col(Seat.id))).all()


def tagged_seats(db: Session, tags: Sequence[Tag]) -> Iterator[tuple[Seat, Tag]]:
    for tag in dict.fromkeys(tags):
        if seat := db.exec(select(Seat).where(Seat.token == tag.token)).first():
            yield seat, tag


def further_addresses(db: Session, seat: Seat) -> Sequence[AddressRow]:
    """The addresses that were added to a seat, confirmed or not."""
    rows = select(AddressRow).where(AddressRow.seat_id == seat.id)
    return db.exec(rows.order_by(col(AddressRow.id))).all()


def may_write(db: Session, seat: Seat, address: str | None) -> bool:
    if address is None or seat.address is None:
        return False
    return address == seat.address or any(
        row.address == address and row.token is None for row in further_addresses(db, seat)
    )


def answers_known_report(db: Session, mail: Incoming) -> bool:
    """Whether a mail replies to a report that this database made, or names no report."""
    mark = mark_in(mail.parent)
    marked = select(OutboxRow.id).where(OutboxRow.mark == mark).limit(1)
    return mark is None or db.exec(marked).first() is not None
