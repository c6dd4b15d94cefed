"""Renewing a token that someone else may have seen."""

from pbem.mail.addresses import is_own
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import Context, InReplyTo
from pbem.referee.people import secret_token
from pbem.referee.seat_secrets import derived_token
from pbem.referee.seats import may_write
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow, Priority, Seat

_MOST_NAMED = 5


def renew_seat_token(context: Context, seat: Seat, in_reply_to: InReplyTo, **facts: object) -> None:
    seat.token = derived_token(seat, "renewal")
    notice = Notice("token_renewed", facts=facts)
    context.mail_seat(seat, notice, in_reply_to, priority=Priority.REPORT)


def renew_person_token(
    context: Context, person: PersonRow, in_reply_to: InReplyTo, **facts: object
) -> None:
    person.token = secret_token(context.db, f"renewal {person.token}")
    notice = Notice("lobby/token_renewed", facts=facts)
    context.mail_person(person, notice, in_reply_to, priority=Priority.REPORT)


def renew_if_shown(context: Context, owner: Seat | PersonRow, mail: Incoming) -> None:
    """Renew the token of a mail that went to others as well as to the referee."""
    others = [
        address
        for address in mail.recipients
        if not is_own(address, context.config.address)
        and address != mail.sender
        and not (isinstance(owner, Seat) and may_write(context.db, owner, address))
    ]
    in_reply_to, named = InReplyTo(mail.message_id), others[:_MOST_NAMED]
    if others and isinstance(owner, Seat):
        renew_seat_token(context, owner, in_reply_to, shown_to=named)
    elif others and isinstance(owner, PersonRow):
        renew_person_token(context, owner, in_reply_to, shown_to=named)
