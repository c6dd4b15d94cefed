"""Mail that did not reach a player."""

import logging

from sqlmodel import Session, col, select

from pbem.mail.bounces import Bounce
from pbem.referee.post import Post
from pbem.referee.seats import tagged_seats
from pbem.reports.letters import Notice
from pbem.store.tables.games import Seat
from pbem.store.tables.mail import OutboxRow

log = logging.getLogger(__name__)


def bounced_seat(db: Session, bounce: Bounce) -> Seat | None:
    """None unless it returns a mail of ours, which went to the address that the seat still has."""
    if not bounce.failed:
        return None
    sent = select(Seat).join(OutboxRow, col(OutboxRow.seat_id) == Seat.id)
    sent = sent.where(col(OutboxRow.message_id).in_(bounce.message_ids))
    if seat := db.exec(sent.where(OutboxRow.recipient == Seat.address)).first():
        return seat
    tagged = (seat for seat, _ in tagged_seats(db, bounce.tags))
    return next((seat for seat in tagged if seat.address in bounce.recipients), None)


def mark_unreachable(post: Post, seat: Seat, why: str) -> None:
    """`why` goes on from "mail to ADDRESS". The mark lasts until the player writes."""
    seat.bounced = why
    name = post.game_of(seat).name
    log.error("%s: mail to %s %s", name, seat.address, why)
    facts = {"name": name, "address": seat.address, "why": why}
    post.to_host(Notice("alerts/unreachable", facts=facts, about=str(seat.id)))
