"""Confirming a player's new address. Until then it learns only the name of the game."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, func, select

from pbem.language.cleaning import visible, words_of
from pbem.mail.addresses import Tag
from pbem.mail.reading import Incoming
from pbem.referee.moderating.seen import has_seen_opponent, link
from pbem.referee.open_game import OpenGame
from pbem.referee.people import note_approach, person_for, zone_of
from pbem.referee.post import DAY, InReplyTo, Post
from pbem.referee.report_ids import derived_token
from pbem.referee.seats import further_addresses
from pbem.reports.letters import Notice
from pbem.store.tables.games import AddressRow, Seat
from pbem.store.tables.mail import OutboxRow, Priority

VALID_FOR = timedelta(days=7)
_REQUEST = "confirm_address"


def invite(post: Post, seat: Seat, address: str, *, takes_over: bool) -> None:
    forget(post.db, seat, address)
    token = derived_token(seat, f"address {address}")
    post.db.add(
        AddressRow(
            seat_id=seat.id, address=address, token=token, takes_over=takes_over, asked_at=post.time
        )
    )
    facts = {"asker": seat.address, "days": VALID_FOR.days}
    notice = Notice(_REQUEST, facts=facts, about=str(seat.id))
    note_approach(post.db, address)
    post.to_address(address, notice, post.game_of(seat).name, Tag(token))


def invitation_topic(seat: Seat) -> str:
    return Notice(_REQUEST, about=str(seat.id)).topic


def invitations_today(post: Post, seat: Seat) -> int:
    today = (OutboxRow.topic == invitation_topic(seat), OutboxRow.created_at > post.time - DAY)
    return post.db.exec(select(func.count()).where(*today)).one()


def forget(db: Session, seat: Seat, address: str) -> None:
    for row in further_addresses(db, seat):
        if row.address == address:
            db.delete(row)
    db.flush()


def invitation_for(db: Session, tags: Sequence[Tag]) -> AddressRow | None:
    tokens = [tag.token for tag in tags]
    return db.exec(select(AddressRow).where(col(AddressRow.token).in_(tokens))).first()


def take_confirmation(post: Post, invitation: AddressRow, mail: Incoming) -> str | None:
    """Returns why it does not count, if it does not. A word is needed: a robot might reply."""
    if mail.sender != invitation.address or post.time > invitation.asked_at + VALID_FOR:
        return "it confirms an address too late, or from another"
    if not any(words_of(visible(line)) == ["confirm"] for line in mail.text.splitlines()):
        return "it does not say `confirm`"
    seat, prompt = post.db.get_one(Seat, invitation.seat_id), InReplyTo(mail.message_id)
    if _is_barred(post, invitation.address, seat):
        notice = Notice("moderating/seen_opponent", facts={"address": invitation.address})
        post.to_seat(seat, notice, None)
        post.to_address(invitation.address, notice, post.game_of(seat).name)
        post.db.delete(invitation)
        return None
    if seat.address:
        link(post.db, seat.address, invitation.address)
    facts = {"address": invitation.address, "takes_over": invitation.takes_over}
    notice = Notice("address_confirmed", facts=facts)
    post.to_seat(seat, notice, None)
    if not invitation.takes_over:
        invitation.token = None
        return None
    post.db.delete(invitation)
    if (person := person_for(post.db, invitation.address)).confirmed_at is None:
        person.zone = zone_of(post.db, seat.address).key
    seat.address, seat.bounced = invitation.address, None
    post.to_seat(seat, notice, prompt, priority=Priority.REPORT)
    if sitting := OpenGame.open(post, post.game_of(seat)):
        sitting.resend(seat, None)
    return None


def _is_barred(post: Post, address: str, seat: Seat) -> bool:
    """Someone whom the host has seated on both sides has nothing more to learn."""
    solitaire = seat.address and has_seen_opponent(post, seat.address, seat)
    return not solitaire and has_seen_opponent(post, address, seat)
