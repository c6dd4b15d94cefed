"""Records the times when no mail can be sent, and spaces out the tries during them.

A login to the SMTP server now and then shows its outages even with nothing to send.
"""

import logging
from datetime import datetime, timedelta
from typing import Protocol, runtime_checkable

from sqlmodel import Session, col, delete, func, select, update

from pbem.mail.transport.interfaces import MailTrouble, Sender
from pbem.referee.outgoing.outbox_kinds import IS_WAITING
from pbem.referee.uptime import PROBE
from pbem.store.database import Database
from pbem.store.tables import (
    GameRow,
    Heartbeat,
    Hindrance,
    OutboxRow,
    OutboxState,
    Stoppage,
    now,
    storable,
)

log = logging.getLogger(__name__)

_REFUSALS_BEFORE_PAUSE = 3
"""How many refusals pause all sending. One or two may be about those mails alone."""
_SHORTEST_PAUSE = timedelta(seconds=1)
_SHORTEST_PAUSE_AFTER_REFUSAL = timedelta(minutes=1)
_LONGEST_PAUSE = timedelta(minutes=5)
PROBE_SECONDS = 300


def present_stoppage(db: Session) -> Stoppage | None:
    lasting = select(Stoppage).where(col(Stoppage.ended).is_(None))
    return db.exec(lasting.order_by(col(Stoppage.id))).first()


def note_stoppage(db: Session, cause: str, *, certain: bool = True) -> Stoppage:
    """Begin a stoppage, or give the present one its latest cause."""
    stoppage = present_stoppage(db) or Stoppage(began=now())
    stoppage.cause = storable(cause)
    if certain and stoppage.credited_from is None:
        stoppage.credited_from = _last_worked(db)
    db.add(stoppage)
    return stoppage


def _last_worked(db: Session) -> datetime:
    probe = db.get(Heartbeat, PROBE)
    sent = db.exec(select(func.max(OutboxRow.sent_at))).one()
    return max(probe.at, sent or probe.at) if probe else now()


def count_refusal(stoppage: Stoppage) -> None:
    stoppage.refusals += 1
    if stoppage.refusals >= _REFUSALS_BEFORE_PAUSE:
        pause(stoppage)


def pause(stoppage: Stoppage) -> None:
    """Try nothing for as long as the stoppage has lasted, so that the pauses double."""
    refused = stoppage.refusals >= _REFUSALS_BEFORE_PAUSE
    shortest = _SHORTEST_PAUSE_AFTER_REFUSAL if refused else _SHORTEST_PAUSE
    stoppage.retry_at = now() + min(max(now() - stoppage.began, shortest), _LONGEST_PAUSE)


def end_stoppage(db: Session) -> None:
    """End the present stoppage, if there is one. The mail that it held back is due at once."""
    if present_stoppage(db) is None:
        return
    lasting = update(Stoppage).where(col(Stoppage.ended).is_(None))
    db.exec(lasting.values(ended=now(), cause="", retry_at=None))
    held_back = update(OutboxRow).where(
        col(OutboxRow.state) == OutboxState.WAITING,
        col(OutboxRow.hindrance).in_((Hindrance.BLOCKED, Hindrance.REFUSED)),
    )
    db.exec(held_back.values(retry_at=None))
    log.info("sending is no longer stopped")


@runtime_checkable
class Server(Protocol):
    """A sender that can be down, unlike the local folders."""

    def try_login(self) -> None:
        """Log in and out again. Raises MailTrouble."""


def probe_sending(database: Database, sender: Sender) -> None:
    """Begin or end a stoppage by whether the server lets us in. Only while a game is on."""
    with database.reading() as db:
        live = db.exec(select(GameRow.id).where(col(GameRow.awaited).is_not(None)).limit(1)).first()
    began, server = now(), sender if live and isinstance(sender, Server) else None
    try:
        if server:
            server.try_login()
    except MailTrouble as trouble:
        log.warning("%s (no clock runs)", trouble)
        with database.transaction("sender") as db:
            note_stoppage(db, str(trouble))
        return
    with database.transaction("sender") as db:
        if server:
            db.merge(Heartbeat(name=PROBE, at=began))
        elif db.get(Heartbeat, PROBE):
            db.exec(delete(Heartbeat).where(col(Heartbeat.name) == PROBE))
        if present_stoppage(db) and not _has_mail_to_send(db):
            end_stoppage(db)


def _has_mail_to_send(db: Session) -> bool:
    """Whether mail waits. It is the better test, as a server may let us in and take none."""
    return db.exec(select(OutboxRow.id).where(IS_WAITING).limit(1)).first() is not None
