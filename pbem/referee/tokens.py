"""Renewing a token that someone else may have seen."""

from pbem.mail.addresses import is_own
from pbem.mail.reading import Incoming
from pbem.referee.people import secret_token
from pbem.referee.post import InReplyTo, Post
from pbem.referee.report_ids import derived_token
from pbem.referee.seats import may_write
from pbem.reports.letters import Notice
from pbem.store.tables.games import Seat
from pbem.store.tables.mail import Priority
from pbem.store.tables.people import PersonRow

_MOST_NAMED = 5


def renew_seat_token(post: Post, seat: Seat, prompt: InReplyTo, **facts: object) -> None:
    seat.token = derived_token(seat, "renewal")
    post.to_seat(seat, Notice("token_renewed", facts=facts), prompt, priority=Priority.REPORT)


def renew_person_token(post: Post, person: PersonRow, prompt: InReplyTo, **facts: object) -> None:
    person.token = secret_token(post.db, f"renewal {person.token}")
    notice = Notice("lobby/token_renewed", facts=facts)
    post.to_person(person, notice, prompt, priority=Priority.REPORT)


def renew_if_shown(post: Post, owner: Seat | PersonRow, mail: Incoming) -> None:
    """Renew the token of a mail that went to others as well as to the referee."""
    others = [
        address
        for address in mail.recipients
        if not is_own(address, post.config.address)
        and address != mail.sender
        and not (isinstance(owner, Seat) and may_write(post.db, owner, address))
    ]
    prompt, named = InReplyTo(mail.message_id), others[:_MOST_NAMED]
    if others and isinstance(owner, Seat):
        renew_seat_token(post, owner, prompt, shown_to=named)
    elif others and isinstance(owner, PersonRow):
        renew_person_token(post, owner, prompt, shown_to=named)
