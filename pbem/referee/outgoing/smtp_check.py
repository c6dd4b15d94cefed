"""Logs in to the SMTP server now and then, so that its outages are seen with nothing to send."""

import logging
from typing import Protocol, runtime_checkable

from sqlmodel import Session, col, delete, select

from pbem.mail.transport.interfaces import MailTrouble, Sender
from pbem.referee.outgoing.outbox_kinds import IS_WAITING
from pbem.referee.outgoing.stoppages import end_stoppage, note_stoppage, present_stoppage
from pbem.referee.uptime import PROBE
from pbem.store.database import Database
from pbem.store.tables import Heartbeat, OutboxRow
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow

log = logging.getLogger(__name__)

PROBE_SECONDS = 300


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
