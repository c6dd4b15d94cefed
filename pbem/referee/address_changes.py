"""Confirming a player's new address. Until then it learns only the name of the game.

Whoever has seen a token can ask for a change under a forged From. So the game moves only once the
old address has allowed it, or has had some days in which to stop it.
"""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, func, select

from pbem.language.cleaning import split_words, visible
from pbem.mail.addresses import Tag
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.games.open_game import OpenGame
from pbem.referee.moderating.who_has_seen import has_seen_opponent, link
from pbem.referee.people import note_approach, person_for, zone_of
from pbem.referee.seat_secrets import change_code, derived_token
from pbem.referee.seats import further_addresses
from pbem.reports.letters import Notice
from pbem.store.tables import AddressRow, OutboxRow, Priority, Seat

VALID_FOR = timedelta(days=7)
TIME_TO_STOP = timedelta(days=3)
_REQUEST = "confirm_address"


def invite(context: Context, seat: Seat, address: str, *, takes_over: bool) -> None:
    """Ask a new address to confirm. If it `takes_over`, ask the seat's old address too."""
    forget(context.db, seat, address)
    token = derived_token(seat, f"address {address}")
    context.db.add(
        AddressRow(
            seat_id=seat.id,
            address=address,
            token=token,
            takes_over=takes_over,
            asked_at=context.time,
        )
    )
    facts = {"asker": seat.address, "days": VALID_FOR.days}
    notice = Notice(_REQUEST, facts=facts, about=str(seat.id))
    note_approach(context.db, address)
    context.mail_address(address, notice, context.game_of(seat).name, Tag(token))
    if takes_over:
        asked = {"address": address, "code": change_code(seat, token), "days": TIME_TO_STOP.days}
        notice = Notice("address_change_asked", facts=asked)
        context.mail_seat(seat, notice, None, priority=Priority.REPORT)


def drop_invitations(db: Session, seat: Seat) -> list[str]:
    """Drop the addresses that are not yet the seat's, and return them."""
    addresses = [row.address for row in further_addresses(db, seat) if row.token]
    for address in addresses:
        forget(db, seat, address)
    return addresses


def change_with_code(context: Context, seat: Seat, code: str) -> AddressRow | None:
    """The change of address that this code allows, unless it has lapsed."""
    for row in further_addresses(context.db, seat):
        is_open = row.takes_over and context.time <= row.asked_at + VALID_FOR
        if is_open and row.token and change_code(seat, row.token) == code:
            return row
    return None


def invitation_topic(seat: Seat) -> str:
    return Notice(_REQUEST, about=str(seat.id)).topic


def invitations_today(context: Context, seat: Seat) -> int:
    today = (OutboxRow.topic == invitation_topic(seat), OutboxRow.created_at > context.time - DAY)
    return context.db.exec(select(func.count()).where(*today)).one()


def forget(db: Session, seat: Seat, address: str) -> None:
    for row in further_addresses(db, seat):
        if row.address == address:
            db.delete(row)
    db.flush()


def invitation_for(db: Session, tags: Sequence[Tag]) -> AddressRow | None:
    tokens = [tag.token for tag in tags]
    return db.exec(select(AddressRow).where(col(AddressRow.token).in_(tokens))).first()


def take_confirmation(context: Context, invitation: AddressRow, mail: Incoming) -> str | None:
    """Take a reply that says `confirm`, as no robot would. Returns why it does not count."""
    if mail.sender != invitation.address or context.time > invitation.asked_at + VALID_FOR:
        return "it confirms an address too late, or from another"
    if not any(split_words(visible(line)) == ["confirm"] for line in mail.text.splitlines()):
        return "it does not say `confirm`"
    invitation.new_agrees, free_at = True, invitation.asked_at + TIME_TO_STOP
    seat = context.db.get_one(Seat, invitation.seat_id)
    must_wait = invitation.takes_over and not invitation.old_agrees and context.time < free_at
    if must_wait and not _is_barred(context, invitation.address, seat):
        game = context.game_of(seat).name
        notice = Notice("address_change_waits", facts={"time": f"{free_at:%d %B, %H:%M} UTC"})
        context.mail_address(invitation.address, notice, game, Tag(invitation.token or ""))
    else:
        adopt(context, invitation, InReplyTo(mail.message_id))
    return None


def adopt(context: Context, invitation: AddressRow, in_reply_to: InReplyTo | None) -> None:
    """Make a confirmed address the seat's own, or one more from which its player may write."""
    seat = context.db.get_one(Seat, invitation.seat_id)
    if _is_barred(context, invitation.address, seat):
        notice = Notice("moderating/seen_opponent", facts={"address": invitation.address})
        context.mail_seat(seat, notice, None)
        context.mail_address(invitation.address, notice, context.game_of(seat).name)
        context.db.delete(invitation)
        return
    if seat.address:
        link(context.db, seat.address, invitation.address)
    facts = {"address": invitation.address, "takes_over": invitation.takes_over}
    notice = Notice("address_confirmed", facts=facts)
    context.mail_seat(seat, notice, None)
    if not invitation.takes_over:
        invitation.token = None
        return
    context.db.delete(invitation)
    if (person := person_for(context.db, invitation.address)).confirmed_at is None:
        person.zone = zone_of(context.db, seat.address).key
    seat.address, seat.bounced = invitation.address, None
    context.mail_seat(seat, notice, in_reply_to, priority=Priority.REPORT)
    if open_game := OpenGame.open(context, context.game_of(seat)):
        open_game.resend(seat, None)


def _is_barred(context: Context, address: str, seat: Seat) -> bool:
    """Whether an address has seen the opponent's side, and the seat's own address has not."""
    solitaire = seat.address and has_seen_opponent(context, seat.address, seat)
    return not solitaire and has_seen_opponent(context, address, seat)
