"""Mail that crashed the referee: setting it aside, and running it again."""

import logging
import traceback
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.mail.reading.incoming import read_mail
from pbem.referee.context import Context, InReplyTo
from pbem.referee.incoming.senders import Person, Player, identify, is_from_human
from pbem.reports.letters import Notice
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import GameRow, InboxRow, InboxState, storable

log = logging.getLogger(__name__)

_IS_ASIDE = (col(InboxRow.state) == InboxState.SET_ASIDE) & col(InboxRow.task_id).is_(None)
"""The mail that is set aside, less the computer's own, which it tries again by itself."""


@dataclass(frozen=True)
class Aside:
    """A mail that has been set aside, as the host sees it."""

    id: int
    game: str | None
    sender: str | None
    arrived: datetime
    cause: str


def set_aside(context: Context, row: InboxRow, error: Exception) -> None:
    """Keep a mail that caused `error` for later, and tell its sender and the host."""
    if row.state is not InboxState.WAITING:  # Another worker took it up in between.
        return
    # The error's own words might give away a secret to a host who plays.
    row.state, row.note = InboxState.SET_ASIDE, type(error).__name__
    row.trace = storable("".join(traceback.format_exception(error)))
    log.error("mail %d is set aside: it caused a %s", row.id, row.note)
    if row.raw is None:
        return
    try:
        _tell_sender(context, row, row.raw)
    except StoreTrouble:
        raise
    except Exception:  # Reading it may be the very thing that crashes.
        log.error("the sender of mail %d cannot be told", row.id)
    facts = {"id": row.id, "sender": row.sender, "cause": row.note}
    context.alert_host(Notice("alerts/set_aside", facts=facts, about=f"{row.game_id} {row.note}"))


def _tell_sender(context: Context, row: InboxRow, raw: bytes) -> None:
    mail = read_mail(raw, oversized=True)
    row.sender = mail.sender
    if not is_from_human(context, mail):
        return
    match identify(context, mail):
        case Player(seat=seat):
            context.mail_seat(seat, Notice("set_aside"), InReplyTo(mail.message_id))
        case Person(row=person):
            context.mail_person(person, Notice("set_aside"), InReplyTo(mail.message_id))


def mails_aside(db: Session) -> list[Aside]:
    mails = select(InboxRow, GameRow.name).outerjoin(GameRow, col(GameRow.id) == InboxRow.game_id)
    return [
        Aside(row.id, game, row.sender, row.arrived_at, row.note)
        for row, game in db.exec(mails.where(_IS_ASIDE).order_by(col(InboxRow.id)))
    ]


def trace_of(database: Database, mail_id: int) -> str:
    with database.reading() as db:
        return _find(db, mail_id).trace


def run_again(database: Database, mail_id: int) -> None:
    """Queue a mail again. If play has moved on, its orders are refused as too late."""
    with database.transaction() as db:
        row = _find(db, mail_id)
        row.state, row.note, row.trace = InboxState.WAITING, "", ""


def _find(db: Session, mail_id: int) -> InboxRow:
    if mail_id not in db.exec(select(InboxRow.id).where(_IS_ASIDE)).all():
        raise Failure(
            f"no mail {mail_id} is set aside: `pbem mail list` shows those that are, "
            "and `pbem mail outbox` the mail that has not been sent"
        )
    return db.get_one(InboxRow, mail_id)
