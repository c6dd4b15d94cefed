"""Who has seen which side of a game, under any of his addresses."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from engine.forces import Side
from pbem.mail.addresses import mailbox_of
from pbem.referee.context import Context
from pbem.referee.games.endings import mirror_of
from pbem.referee.people import host_addresses
from pbem.referee.seats import seats_of
from pbem.store.tables import AliasRow, Seat, SeenRow


def link(db: Session, address: str, other: str) -> None:
    """Record that two addresses are one person's."""
    db.add(AliasRow(one=mailbox_of(address), other=mailbox_of(other)))


def note_seen(db: Session, address: str, seat: Seat) -> None:
    db.merge(SeenRow(seat_id=seat.id, mailbox=mailbox_of(address)))


def same_person(context: Context, address: str, others: Iterable[str]) -> bool:
    """Whether any of the `others` is known to belong to the owner of `address`."""
    return not _mailboxes(context, address).isdisjoint(map(mailbox_of, others))


def holds(context: Context, address: str, seat: Seat) -> bool:
    return bool(seat.address and same_person(context, address, [seat.address]))


def has_seen(context: Context, address: str, seat: Seat) -> bool:
    earlier = context.db.exec(select(SeenRow.mailbox).where(SeenRow.seat_id == seat.id)).all()
    return holds(context, address, seat) or not _mailboxes(context, address).isdisjoint(earlier)


def has_seen_opponent(context: Context, address: str, seat: Seat) -> bool:
    """Whether he has seen the opponent's secrets, here or in the mirrored game."""
    opponents = [_seat(context.db, seat.game_id, seat.side.enemy)]
    if (mirror := mirror_of(context.db, seat.game_id)) is not None:
        opponents.append(_seat(context.db, mirror, seat.side))
    return any(has_seen(context, address, opponent) for opponent in opponents)


def _seat(db: Session, game_id: int, side: Side) -> Seat:
    return next(seat for seat in seats_of(db, game_id) if seat.side is side)


def _mailboxes(context: Context, address: str) -> set[str]:
    """All the mailboxes that are known to belong to the owner of this address."""
    hosts = set(map(mailbox_of, host_addresses(context.config)))
    found: set[str] = set()
    new = {mailbox_of(address)}
    while new:
        found |= new
        linked = col(AliasRow.one).in_(new) | col(AliasRow.other).in_(new)
        pairs = context.db.exec(select(AliasRow.one, AliasRow.other).where(linked))
        new = ({one for pair in pairs for one in pair} | (hosts if hosts & new else set())) - found
    return found
