"""Whether the referee is at work, for a monitor. Like the log, it tells no secret."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, func, select

from pbem.config import Config
from pbem.referee.incoming.crashed_mail import mails_aside
from pbem.referee.outgoing.outbox_kinds import IS_ALERT, IS_MINOR, IS_WAITING
from pbem.referee.outgoing.stoppages import present_stoppage
from pbem.referee.outgoing.unsent_mail import FAILED_LATELY
from pbem.store.database import Database
from pbem.store.tables import (
    GameRow,
    Heartbeat,
    Hindrance,
    InboxRow,
    InboxState,
    OutboxRow,
    OutboxState,
    Seat,
    now,
    storable,
)

FETCHER, SENDER, WATCH = "fetcher", "sender", "watch"
"""The names of heartbeats. The watch is a chore that every running daemon offers to do."""

_SILENT = timedelta(minutes=2)
_STUCK = timedelta(minutes=10)
_LATE = timedelta(hours=1)
_RECENT = timedelta(days=7)
_SEE_OUTBOX = "see `pbem mail outbox`"


@dataclass(frozen=True)
class Health:
    """What `pbem health` finds. The fields are the keys of its JSON."""

    ok: bool
    problems: tuple[str, ...]
    """The faults that stop play for everyone, or without end."""
    warnings: tuple[str, ...]


def beat(db: Session, name: str, trouble: str | None = None) -> None:
    """Store a heartbeat. While trouble lasts, its time stays that of the trouble's start."""
    heartbeat = db.get(Heartbeat, name) or Heartbeat(name=name, at=now())
    if trouble is None or heartbeat.trouble is None:
        heartbeat.at = now()
    heartbeat.trouble = trouble and storable(trouble)
    db.add(heartbeat)


def check_health(database: Database, config: Config) -> Health:
    with database.reading() as db:
        problems = tuple(_problems(db, config))
        return Health(not problems, problems, tuple(_warnings(db)))


def _problems(db: Session, config: Config) -> Iterator[str]:
    heartbeats = {
        heartbeat.name: heartbeat
        for heartbeat in db.exec(select(Heartbeat).order_by(Heartbeat.name))
    }
    if WATCH not in heartbeats or heartbeats[WATCH].at < now() - _SILENT:
        yield "no `pbem serve` is running, or it cannot write to the database"
        return
    yield from (
        f"{name}: {heartbeat.trouble}"
        for name, heartbeat in heartbeats.items()
        if heartbeat.trouble
    )
    fetcher, wait = heartbeats.get(FETCHER), timedelta(seconds=config.imap.poll_seconds) + _STUCK
    if config.mailbox == "server" and fetcher and not fetcher.trouble and fetcher.at < now() - wait:
        yield f"the mailbox has not been read since {fetcher.at:%Y-%m-%d %H:%M} UTC"
    stuck = (InboxRow.state == InboxState.WAITING, InboxRow.arrived_at < now() - _STUCK)
    if count := db.exec(select(func.count()).where(*stuck)).one():
        yield f"mail that came over 10 minutes ago is not handled yet ({count})"
    if trouble := _sending_trouble(db):
        yield f"{trouble}: {_SEE_OUTBOX}"


def _sending_trouble(db: Session) -> str | None:
    """What keeps mail in general, or the alerts, from going."""
    if db.exec(select(OutboxRow.id).where(IS_WAITING).limit(1)).first() and (
        stoppage := present_stoppage(db)
    ):
        return f"no mail has gone since {stoppage.began:%Y-%m-%d %H:%M} UTC ({stoppage.cause})"
    hosts = col(OutboxRow.hindrance).in_((Hindrance.BLOCKED, Hindrance.RETURNED)) & ~IS_MINOR
    if cause := db.exec(select(OutboxRow.error).where(IS_WAITING, hosts)).first():
        return f"the provider is holding mail back ({cause})"
    hindered = col(OutboxRow.error).is_not(None) | (col(OutboxRow.created_at) < now() - _STUCK)
    sent = select(func.max(OutboxRow.id)).where(IS_ALERT, OutboxRow.state == OutboxState.SENT)
    alerts = select(OutboxRow).where(IS_ALERT, (IS_WAITING & hindered) | FAILED_LATELY)
    alert = db.exec(alerts.order_by(col(OutboxRow.id).desc())).first()
    if alert and alert.id > (db.exec(sent).one() or 0):
        cause = alert.error or "they have waited over 10 minutes"
        return f"alerts cannot be mailed to {alert.recipient} ({cause})"
    return None


def _warnings(db: Session) -> Iterator[str]:
    late = (OutboxRow.state == OutboxState.WAITING, OutboxRow.created_at < now() - _LATE)
    if count := db.exec(select(func.count()).where(*late)).one():
        yield f"mail has waited over an hour to be sent ({count}): {_SEE_OUTBOX}"
    if count := db.exec(select(func.count()).where(FAILED_LATELY)).one():
        yield f"mail could not be sent and was given up ({count}): {_SEE_OUTBOX}"
    if count := sum(mail.arrived > now() - _RECENT for mail in mails_aside(db)):
        yield f"mail was set aside this week ({count}): see `pbem mail list`"
    held = select(GameRow.name, GameRow.hold_reason).where(col(GameRow.hold).is_not(None))
    yield from (f"{name} is held: {reason}" for name, reason in db.exec(held))
    bounced = (
        select(GameRow.name, Seat.address, Seat.bounced)
        .join(Seat, col(Seat.game_id) == GameRow.id)
        .where(col(Seat.bounced).is_not(None), col(GameRow.awaited).is_not(None))
    )
    yield from (f"{name}: mail to {address} {why}" for name, address, why in db.exec(bounced))
