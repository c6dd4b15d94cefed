"""Decides whether a mail is let in, and hands it to the module for its kind of sender."""

import hashlib
from datetime import timedelta

from sqlmodel import col, func, select

from pbem.mail.reading.automatic_mail import Kind
from pbem.mail.reading.incoming import Incoming
from pbem.referee.address_changes import take_confirmation
from pbem.referee.context import Context, InReplyTo
from pbem.referee.incoming import senders
from pbem.referee.incoming.lobby_mail import answer_person
from pbem.referee.incoming.no_token import is_for_lobby, welcome
from pbem.referee.incoming.seat_mail import answer_player
from pbem.referee.incoming.unauthorised import turn_away, warn_person
from pbem.referee.outgoing.bounces import take_bounce
from pbem.referee.token_renewal import renew_if_shown
from pbem.reports.letters import Notice
from pbem.store.tables import InboxRow, PersonRow

_HOUR = timedelta(hours=1)


def admit(context: Context, row: InboxRow, mail: Incoming, sender: senders.Sender) -> str | None:
    """Do all that the mail calls for. Returns why it is ignored, if it is."""
    if isinstance(sender, senders.Bounce):
        if take_bounce(context, mail):
            return None
        sender = sender.writer
    if not senders.is_from_human(context, mail):
        return "it is the referee's own" if mail.kind is Kind.ORDERS else f"automatic ({mail.kind})"
    fingerprint = _fingerprint(mail)
    if context.db.exec(select(InboxRow.id).where(InboxRow.fingerprint == fingerprint)).first():
        return "it was delivered before"
    match sender:
        case senders.Player():
            reason = _admit_player(context, row, sender, mail)
        case senders.Invitee(invitation=invitation):
            reason = take_confirmation(context, invitation, mail)
        case senders.Person(row=person, seat=seat):
            renew_if_shown(context, seat or person, mail)
            reason = answer_person(context, person, mail, row.game_id, seat)
            row.text = "" if reason else mail.text
        case senders.Stranger(seat=None, owner=PersonRow() as owner):
            reason = warn_person(context, owner, mail)
        case senders.Stranger() if row.game_id is None and is_for_lobby(context, mail):
            reason = welcome(context, mail)
        case senders.Stranger(seat=seat):
            reason = turn_away(context, seat, mail)
    if reason is None:
        row.fingerprint = fingerprint
    return reason


def _admit_player(
    context: Context, row: InboxRow, player: senders.Player, mail: Incoming
) -> str | None:
    """Answer a player's mail, unless he has written too often within the hour.

    The rows change last, since on SQLite the first write locks out the other games.
    """
    seat, in_reply_to = player.seat, InReplyTo(mail.message_id)
    question = senders.question_answered(context, player, mail)
    renew_if_shown(context, seat, mail)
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
        played = answer_player(context, seat, question, mail, in_reply_to)
    row.seat_id, row.text, row.played = seat.id, mail.text, played
    seat.heard_at, seat.bounced = context.time, None
    return None


def _idle_mails(context: Context, mail: Incoming) -> int:
    """How many of the sender's mails of the last hour were let in and did not move play on."""
    let_in = col(InboxRow.seat_id).is_not(None) & ~col(InboxRow.played)
    lately = select(func.count()).where(
        InboxRow.sender == mail.sender, InboxRow.arrived_at > context.time - _HOUR, let_in
    )
    return context.db.exec(lately).one()


def _fingerprint(mail: Incoming) -> str:
    """A hash that is the same for two deliveries of one mail.

    The Message-ID is not enough, as some programs leave it out and some use it twice.
    """
    tags = sorted({str(tag) for tag in mail.tags})
    words = "\n".join(filter(None, mail.text.split("\n")))
    facts = (mail.sender, tags, mail.message_id, mail.in_reply_to, mail.date, words)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
