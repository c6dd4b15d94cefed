"""When mail does not reach an awaited player, and who is told of it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.clocks.spans import Span
from pbem.clocks.times import show_duration
from pbem.referee.context import Context
from pbem.referee.games.tournament_records import load, tournament_of
from pbem.referee.people import name_of
from pbem.reports.letters import Notice, Report
from pbem.store.tables import ClockRow, Hindrance, OutboxRow, OutboxState, PersonRow, Seat, now

_GREYLISTING = timedelta(hours=1)
_ABOUT_ADDRESS = (Hindrance.DEFERRED, Hindrance.REFUSED, Hindrance.UNCONFIRMED)


def unreached(kept: ClockRow, seat: Seat, mails: Sequence[OutboxRow]) -> list[Span]:
    """The times when these mails about his present question were failing to reach him."""
    spans = [
        Span(start=start, end=_trouble_ended(mail, mails))
        for mail in mails
        if (start := mail.created_at if mail.repeats else mail.put_off_at)
    ]
    if start := bounced_at(kept, seat, mails):
        spans.append(Span(start=start, end=now() if seat.bounced else seat.heard_at))
    return spans


def _trouble_ended(mail: OutboxRow, mails: Sequence[OutboxRow]) -> datetime:
    """When a mail stopped failing. A report that was given up fails until the next is written."""
    if mail.state is OutboxState.FAILED and mail.repeats and mail.topic == Report.kind:
        later = (each for each in mails if each.id > mail.id and each.topic == Report.kind)
        return next((each.created_at for each in later), now())
    if mail.state is OutboxState.WAITING:
        return now()
    return mail.sent_at or mail.finished_at or mail.created_at


def bounced_at(kept: ClockRow, seat: Seat, mails: Sequence[OutboxRow]) -> datetime | None:
    """Since when his address has counted as dead, as far as this question goes."""
    if kept.bounced_at or not (seat.bounced and mails):
        return kept.bounced_at
    failed = [mail for mail in mails if mail.state is OutboxState.FAILED]
    return (failed or mails[::-1])[-1].created_at


def is_stuck(mail: OutboxRow) -> bool:
    """Whether the server keeps putting this mail off, for longer than greylisting takes."""
    waits = mail.state is OutboxState.WAITING and mail.hindrance in _ABOUT_ADDRESS
    return waits and mail.attempts > 1 and now() - (mail.put_off_at or now()) >= _GREYLISTING


def others_came_back(db: Session, mail: OutboxRow) -> bool:
    """Whether the provider has returned someone else's mail too. One notice alone may be faked."""
    others = select(OutboxRow.id).where(
        OutboxRow.state == OutboxState.WAITING,
        OutboxRow.hindrance == Hindrance.RETURNED,
        col(OutboxRow.recipient) != mail.recipient,
    )
    return db.exec(others.limit(1)).first() is not None


def tell_moderators(context: Context, seat: Seat, since: datetime, grace: timedelta) -> None:
    """Tell the tournament's moderators, or else the host, once for each question."""
    assert seat.address is not None
    name, row = context.game_of(seat).name, tournament_of(context.db, seat.game_id)
    moderators = load(context.db, row).moderators if row else ()
    people = [context.db.get_one(PersonRow, each) for each in moderators]
    people = [person for person in people if person.address != seat.address]
    facts = {
        "name": name,
        "side": seat.side.value,
        "player": name_of(context.db, seat.address),
        "grace": show_duration(grace) if grace else None,
    }
    notice = Notice("moderating/unreachable", facts=facts, about=str(seat.id))
    for person in people:
        if not context.times_told(person.address, notice.topic, since - _GREYLISTING):
            context.mail_person(person, notice)
    host = context.config.host_address
    if host and not people and not seat.bounced:  # He is told of a bounce as it comes.
        facts = {"name": name, "address": seat.address, "why": "keeps being put off"}
        alert = Notice("alerts/unreachable", facts=facts, about=str(seat.id))
        if not context.times_told(host, alert.topic, since):
            context.alert_host(alert)
