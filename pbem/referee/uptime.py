"""When the referee was at work. At any other time there was an outage, and no clock ran."""

import json
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.clocks.spans import Span, merged
from pbem.store.database import Database
from pbem.store.tables import Heartbeat, Stoppage, UptimeSpan, now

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
        span = _latest(db)
        if span and began <= span.due and began - span.read_at < _NOTED_EVERY:
            return
        gaps = [*json.loads(span.gaps), (began - span.read_at).total_seconds()] if span else []
        if span is None or began > span.due:
            span = UptimeSpan(began=began, read_at=began, due=began)
        span.read_at, span.gaps = began, json.dumps(gaps[-_GAPS_KEPT:])
        span.due = began + max(next_within, _usual_gap(span) * _LATE)
        db.add(span)


def note_failed_reading(database: Database) -> None:
    """Count the time from the last reading to the next as an outage, however soon that comes."""
    with database.transaction("fetcher") as db:
        if span := _latest(db):
            span.due = span.read_at


def reading_interval(db: Session) -> timedelta:
    """How long it usually is from one reading of the mailbox to the next."""
    span = _latest(db)
    return _usual_gap(span) if span else timedelta()


def read_until(db: Session) -> datetime | None:
    """The time up to which deadlines may be judged.

    The answer to a later one may be in the mailbox, or may have been turned away by a mail server
    that is not yet known to be down.
    """
    span, probe = _before_leap(db) or _latest(db), db.get(Heartbeat, PROBE)
    return min(span.read_at, probe.at if probe else span.read_at) if span else None


def date_in_doubt(db: Session) -> bool:
    """Whether the system date has just leapt ahead. Nothing should lapse by such a date."""
    return _before_leap(db) is not None


def outages(db: Session, since: datetime) -> list[Span]:
    """The times when mail could not be read, or could not be sent, with the present one."""
    found, up_to, overdue = [], since, True
    for span in db.exec(
        select(UptimeSpan).where(UptimeSpan.due >= since).order_by(col(UptimeSpan.id))
    ):
        found.append(Span(start=up_to, end=span.began))
        up_to, overdue = max(since, span.read_at), now() > span.due
    if overdue:
        found.append(Span(start=up_to, end=now()))
    lately = col(Stoppage.ended).is_(None) | (col(Stoppage.ended) > since)
    for start, end in db.exec(select(Stoppage.credited_from, Stoppage.ended).where(lately)):
        if start:
            found.append(Span(start=max(since, start), end=end or now()))
    return list(merged(found))


def _usual_gap(span: UptimeSpan) -> timedelta:
    """The usual time between readings: the third longest lately, which ignores odd runs."""
    gaps = sorted(json.loads(span.gaps), reverse=True)
    return timedelta(seconds=gaps[min(2, len(gaps) // 2)] if len(gaps) > 1 else 0)


def _before_leap(db: Session) -> UptimeSpan | None:
    """The last span of uptime before the date leapt, if that leap is under an hour old."""
    spans = select(UptimeSpan).where(UptimeSpan.began <= now() - _DOUBTED_FOR)
    span = db.exec(spans.order_by(col(UptimeSpan.id).desc()).limit(1)).first()
    return span if span and now() - span.due > _LEAP else None


def _latest(db: Session) -> UptimeSpan | None:
    return db.exec(select(UptimeSpan).order_by(col(UptimeSpan.id).desc()).limit(1)).first()
