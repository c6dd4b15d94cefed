"""What a mail is, whose game it belongs to, and whether it is let in."""

import hashlib
from datetime import timedelta

from sqlmodel import Session, col, func, select

from pbem.mail.addresses import is_own
from pbem.mail.reading.authenticity import Authenticity, authenticity
from pbem.mail.reading.automatic_mail import Kind
from pbem.mail.reading.incoming import Incoming
from pbem.referee.address_changes import invitation_for, take_confirmation
from pbem.referee.commands.moderating import game_named
from pbem.referee.context import Context, InReplyTo
from pbem.referee.incoming.lobby_mail import answer_person
from pbem.referee.incoming.no_token import is_for_lobby, welcome
from pbem.referee.incoming.seat_mail import answer_player
from pbem.referee.incoming.unauthorised import turn_away
from pbem.referee.outgoing.bounces import bounced_seat, take_bounce
from pbem.referee.people import sender_of
from pbem.referee.seats import Author, identify, may_write, tagged_seats
from pbem.referee.token_renewal import renew_if_shown
from pbem.reports.letters import Notice
from pbem.store.tables.games import Seat
from pbem.store.tables.mail import InboxRow

_HOUR = timedelta(hours=1)


def game_for(db: Session, mail: Incoming) -> int | None:
    """The only game that handling this mail may change."""
    if mail.bounce:
        seat = bounced_seat(db, mail.bounce)
        return seat.game_id if seat else None
    seats = [seat for seat, _ in tagged_seats(db, mail.tags)]
    seat = next((seat for seat in seats if may_write(db, seat, mail.sender)), None)
    if seat is None and (invitation := invitation_for(db, mail.tags)):
        seat = db.get_one(Seat, invitation.seat_id)
    if seat is None and sender_of(db, mail):
        return game_named(db, mail.text)
    return seat.game_id if seat else seats[0].game_id if seats else None


def is_from_person(context: Context, mail: Incoming) -> bool:
    return mail.kind is Kind.ORDERS and not is_own(mail.sender, context.config.address)


def author_of(context: Context, mail: Incoming) -> Author | None:
    return None if _is_forged(context, mail) else identify(context.db, mail, context.time)


def admit(context: Context, row: InboxRow, mail: Incoming) -> str | None:
    """Do all that the mail calls for. Returns why it is ignored, if it is."""
    if take_bounce(context, mail):
        return None
    if not is_from_person(context, mail):
        return "it is the referee's own" if mail.kind is Kind.ORDERS else f"automatic ({mail.kind})"
    fingerprint = _fingerprint(mail)
    if context.db.exec(select(InboxRow.id).where(InboxRow.fingerprint == fingerprint)).first():
        return "it was delivered before"
    if author := author_of(context, mail):
        renew_if_shown(context, author.seat, mail)
        reason = _admit_player(context, row, author, mail)
    elif (invitation := invitation_for(context.db, mail.tags)) and not _is_forged(context, mail):
        reason = take_confirmation(context, invitation, mail)
    elif (person := sender_of(context.db, mail)) and not _is_forged(context, mail):
        renew_if_shown(context, person, mail)
        reason = answer_person(context, person, mail, row.game_id)
        row.text = "" if reason else mail.text
    elif (person or row.game_id is None) and is_for_lobby(context, mail):
        reason = welcome(context, mail)
    else:
        reason = turn_away(context, mail)
    if reason is None:
        row.fingerprint = fingerprint
    return reason


def _admit_player(context: Context, row: InboxRow, author: Author, mail: Incoming) -> str | None:
    """The rows change last, since on SQLite the first write locks out the other games."""
    seat, in_reply_to = author.seat, InReplyTo(mail.message_id)
    most = context.config.limits.mails_per_hour
    if _idle_mails(context, mail) >= most:
        context.send_seldom(
            seat, Notice("too_many_mails", facts={"most": most}), in_reply_to, _HOUR
        )
        return f"its sender has written {most} times within the hour"
    played = False
    if doubt := mail.doubt:
        facts = {"kind": doubt.kind, "lines": doubt.lines, "most": doubt.most}
        context.mail_seat(seat, Notice("doubt", facts=facts), in_reply_to)
    else:
        played = answer_player(context, author, mail, in_reply_to)
    row.seat_id, row.text, row.played = seat.id, mail.text, played
    seat.heard_at, seat.bounced = context.time, None
    return None


def _is_forged(context: Context, mail: Incoming) -> bool:
    return authenticity(mail, context.config.imap.trusted_server) is Authenticity.FAILED


def _idle_mails(context: Context, mail: Incoming) -> int:
    """A forger cannot use up a player's allowance, and nor can quick play, even by `auto`."""
    let_in = col(InboxRow.seat_id).is_not(None) & ~col(InboxRow.played)
    lately = select(func.count()).where(
        InboxRow.sender == mail.sender, InboxRow.arrived_at > context.time - _HOUR, let_in
    )
    return context.db.exec(lately).one()


def _fingerprint(mail: Incoming) -> str:
    """More than the Message-ID, which some programs leave out and some use twice."""
    tags = sorted({str(tag) for tag in mail.tags})
    words = "\n".join(filter(None, mail.text.split("\n")))
    facts = (mail.sender, tags, mail.message_id, mail.in_reply_to, mail.date, words)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
