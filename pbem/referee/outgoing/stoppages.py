"""Records the times when no mail can be sent, and spaces out the tries during them."""

import logging
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select, update

from pbem.referee.uptime import PROBE
from pbem.store.tables import Heartbeat, Hindrance, OutboxRow, OutboxState, Stoppage
from pbem.store.tables.columns import now, storable

log = logging.getLogger(__name__)

_REFUSALS_BEFORE_PAUSE = 3
"""How many refusals pause all sending. One or two may be about those mails alone."""
_SHORTEST_PAUSE = timedelta(seconds=1)
_SHORTEST_PAUSE_AFTER_REFUSAL = timedelta(minutes=1)
_LONGEST_PAUSE = timedelta(minutes=5)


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
