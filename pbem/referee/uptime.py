"""When the mailbox was being read. At any other time the host was down, and no clock ran."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.clocks.spans import Span, merged
from pbem.store.database import Database
from pbem.store.tables.columns import now
from pbem.store.tables.conduct import Shift

BETWEEN_POLLS = timedelta(minutes=10)
"""How late a running daemon's next reading may be before it counts as downtime."""
BETWEEN_RUNS = timedelta(minutes=90)
"""The same after `serve --once`, so that clocks run for a host who does that every hour."""
_NOTED_EVERY = timedelta(seconds=10)


def note_reading(database: Database, began: datetime, next_within: timedelta) -> None:
    """All the mail that arrived before `began` is now stored."""
    with database.transaction("fetcher") as db:
        shift = _latest(db)
        if shift is None or began > shift.due:
            db.add(Shift(began=began, read_at=began, due=now() + next_within))
        elif abs(began - shift.read_at) >= _NOTED_EVERY:
            shift.read_at, shift.due = began, now() + next_within


def read_until(db: Session) -> datetime | None:
    """A deadline after this cannot be judged yet: its answer may be in the mailbox."""
    shift = _latest(db)
    return shift.read_at if shift else None


def outages(db: Session, since: datetime) -> list[Span]:
    """With the present one, if the mailbox is overdue."""
    found, up_to, overdue = [], since, True
    for shift in db.exec(select(Shift).where(Shift.due >= since).order_by(col(Shift.id))):
        found.append(Span(start=up_to, end=shift.began))
        up_to, overdue = max(since, shift.read_at), now() > shift.due
    if overdue:
        found.append(Span(start=up_to, end=now()))
    return list(merged(found))


def _latest(db: Session) -> Shift | None:
    return db.exec(select(Shift).order_by(col(Shift.id).desc()).limit(1)).first()
