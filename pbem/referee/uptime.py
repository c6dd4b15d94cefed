"""When the referee was at work. At any other time there was an outage, and no clock ran."""

import json
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.clocks.spans import Span, merged
from pbem.store.database import Database
from pbem.store.tables.columns import now
from pbem.store.tables.game_status import UptimeSpan
from pbem.store.tables.heartbeats import Heartbeat
from pbem.store.tables.stoppages import Stoppage

BETWEEN_POLLS = timedelta(minutes=10)
"""How late a running daemon's next reading may be before it counts as an outage."""
BETWEEN_RUNS = timedelta(minutes=90)
"""How late the next `serve --once` may be, unless its runs are steadily further apart."""
PROBE = "probe"
"""The heartbeat that says when the SMTP server last let us log in."""

_NOTED_EVERY = timedelta(seconds=10)
_GAPS_KEPT = 6
_LATE = 1.25
"""The multiple of the usual interval after which a run counts as missed."""
_LEAP = timedelta(days=30)
_DOUBTED_FOR = timedelta(hours=1)


def note_reading(database: Database, began: datetime, next_within: timedelta) -> None:
    """Record that all the mail that arrived before `began` is now stored."""
    with database.transaction("fetcher") as db:
        shift = _latest(db)
        if shift and began <= shift.due and began - shift.read_at < _NOTED_EVERY:
            return
        gaps = [*json.loads(shift.gaps), (began - shift.read_at).total_seconds()] if shift else []
        if shift is None or began > shift.due:
            shift = UptimeSpan(began=began, read_at=began, due=began)
        shift.read_at, shift.gaps = began, json.dumps(gaps[-_GAPS_KEPT:])
        shift.due = began + max(next_within, _usual_gap(shift) * _LATE)
        db.add(shift)


def note_failed_reading(database: Database) -> None:
    """Count the time from the last reading to the next as an outage, however soon that comes."""
    with database.transaction("fetcher") as db:
        if shift := _latest(db):
            shift.due = shift.read_at


def reading_interval(db: Session) -> timedelta:
    """How long it usually is from one reading of the mailbox to the next."""
    shift = _latest(db)
    return _usual_gap(shift) if shift else timedelta()


def read_until(db: Session) -> datetime | None:
    """The time up to which deadlines may be judged.

    The answer to a later one may be in the mailbox, or may have been turned away by a mail server
    that is not yet known to be down.
    """
    shift, probe = _before_leap(db) or _latest(db), db.get(Heartbeat, PROBE)
    return min(shift.read_at, probe.at if probe else shift.read_at) if shift else None


def date_in_doubt(db: Session) -> bool:
    """Whether the system date has just leapt ahead. Nothing should lapse by such a date."""
    return _before_leap(db) is not None


def outages(db: Session, since: datetime) -> list[Span]:
    """The times when mail could not be read, or could not be sent, with the present one."""
    found, up_to, overdue = [], since, True
    for shift in db.exec(
        select(UptimeSpan).where(UptimeSpan.due >= since).order_by(col(UptimeSpan.id))
    ):
        found.append(Span(start=up_to, end=shift.began))
        up_to, overdue = max(since, shift.read_at), now() > shift.due
    if overdue:
        found.append(Span(start=up_to, end=now()))
    lately = col(Stoppage.ended).is_(None) | (col(Stoppage.ended) > since)
    for start, end in db.exec(select(Stoppage.credited_from, Stoppage.ended).where(lately)):
        if start:
            found.append(Span(start=max(since, start), end=end or now()))
    return list(merged(found))


def _usual_gap(shift: UptimeSpan) -> timedelta:
    """The usual time between readings: the third longest lately, which ignores odd runs."""
    gaps = sorted(json.loads(shift.gaps), reverse=True)
    return timedelta(seconds=gaps[min(2, len(gaps) // 2)] if len(gaps) > 1 else 0)


def _before_leap(db: Session) -> UptimeSpan | None:
    """The last span of uptime before the date leapt, if that leap is under an hour old."""
    shifts = select(UptimeSpan).where(UptimeSpan.began <= now() - _DOUBTED_FOR)
    shift = db.exec(shifts.order_by(col(UptimeSpan.id).desc()).limit(1)).first()
    return shift if shift and now() - shift.due > _LEAP else None


def _latest(db: Session) -> UptimeSpan | None:
    return db.exec(select(UptimeSpan).order_by(col(UptimeSpan.id).desc()).limit(1)).first()
