"""Keeps a wrong system date from spoiling the stored times.

A date that leaps ahead looks like an outage, and is credited as one. When it comes back, the times
that were stored meanwhile are brought back too. A date that leaps back is waited out.
"""

import logging
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.types import DateTime, TypeDecorator, TypeEngine
from sqlmodel import Session, SQLModel, col, delete, func, select, update

from pbem.clocks.clocks import Clocks
from pbem.clocks.spans import Span
from pbem.failure import Failure
from pbem.referee.games.tournament_records import load, stored
from pbem.store.database import Database, game_lane
from pbem.store.tables import ClockRow, Heartbeat, OutboxRow, TournamentRow, UptimeSpan, now

log = logging.getLogger(__name__)

_BEHIND = "date behind"
"""The heartbeat that says since when the date has been behind the stored times."""
_SKEW = timedelta(minutes=5)
"""How far apart the clocks of machines that share a database may be."""
_HOUR = timedelta(hours=1)
_BELIEVED_AFTER = timedelta(days=1)
_CHOSEN = ("until", "paused_until")
"""The columns of times that players chose."""
_NEXT_LOOKS = ("retry_at", "quiet_until", "due_at")
"""The columns of times at which to look again, which may always be brought forward."""


def check_date(database: Database) -> None:
    """Mend what a date that was ahead has left. Raises Failure while the date is behind."""
    with database.reading() as db:
        if _latest_stored(db) <= now() + _SKEW and db.get(Heartbeat, _BEHIND) is None:
            return
    with database.transaction("date") as db:
        last, time, behind = _latest_stored(db), now(), db.get(Heartbeat, _BEHIND)
        if last > time + _SKEW:
            before, first = _stored_around(db, time, last)
            # A spell of wrong dates fits between the last right one and now.
            fits = last - first <= max(time - (before or time), _HOUR)
            if fits or (behind and time - behind.at >= _BELIEVED_AFTER):
                _bring_back(database, db, Span(start=first, end=last))
                log.warning("the system date was ahead, at %s: stored times are mended", last)
                last = time
            elif behind is None or behind.at > time:
                db.merge(Heartbeat(name=_BEHIND, at=time))
        if last <= time + _SKEW:
            db.exec(delete(Heartbeat).where(col(Heartbeat.name) == _BEHIND))
            return
    raise Failure(
        f"the system date is {time:%Y-%m-%d %H:%M} UTC, but the referee was at work on "
        f"{last:%Y-%m-%d %H:%M} UTC: put the date right; if it is right, pbem goes on within a day"
    )


def _latest_stored(db: Session) -> datetime:
    read = select(UptimeSpan.read_at).order_by(col(UptimeSpan.id).desc()).limit(1)
    newest = (read, select(func.max(Heartbeat.at)), select(func.max(OutboxRow.created_at)))
    times = db.exec(select(*(each.scalar_subquery() for each in newest))).one()
    return max(filter(None, times), default=now())


def _stored_around(db: Session, time: datetime, last: datetime) -> tuple[datetime | None, datetime]:
    """The nearest signs of work before and after `time`."""
    if db.exec(
        select(UptimeSpan.id).where(UptimeSpan.began <= time, UptimeSpan.read_at > time)
    ).first():
        return time, time
    columns = (col(UptimeSpan.began), col(UptimeSpan.read_at), col(OutboxRow.created_at))
    before = (db.exec(select(func.max(each)).where(each <= time)).one() for each in columns)
    after = (db.exec(select(func.min(each)).where(each > time)).one() for each in columns)
    return max(filter(None, before), default=None), min(filter(None, after), default=last)


def _bring_back(database: Database, db: Session, wrong: Span) -> None:
    """Move what was stored in the `wrong` time to now. The signs of it are mended last."""
    time = now()
    for game_id in db.exec(select(ClockRow.game_id)).all():
        with database.transaction(game_lane(game_id)) as game:
            _mend_clocks(game.get_one(ClockRow, game_id), time, wrong)
    with database.transaction(game_lane(None)) as lobby:
        for row in lobby.exec(select(TournamentRow)).all():
            _mend_tournament(lobby, row, time)
    db.exec(delete(UptimeSpan).where(col(UptimeSpan.began) > time))
    db.exec(update(UptimeSpan).where(col(UptimeSpan.read_at) > time).values(read_at=time, due=time))
    for table in SQLModel.metadata.sorted_tables:
        for column in table.columns:
            if _holds_times(column.type) and column.name not in _CHOSEN:
                ahead = column > time
                if column.name not in _NEXT_LOOKS:
                    ahead &= column <= wrong.end + _HOUR
                db.exec(update(table).where(ahead).values({column: time}))


def _holds_times(kind: TypeEngine[Any]) -> bool:
    return isinstance(kind.impl if isinstance(kind, TypeDecorator) else kind, DateTime)


def _mend_clocks(kept: ClockRow, time: datetime, wrong: Span) -> None:
    clocks = Clocks.model_validate_json(kept.clocks).brought_back(time, wrong)
    if kept.paused_until:
        clocks = clocks.credit(Span(start=time, end=kept.paused_until))
    kept.clocks = clocks.model_dump_json()


def _mend_tournament(db: Session, row: TournamentRow, time: datetime) -> None:
    tournament = load(db, row)
    offers = tuple(each.but(at=min(each.at, time)) for each in tournament.successions)
    if tournament.began and tournament.began > time:
        *earlier, present = tournament.event.rounds
        present = present.but(ends=present.ends - (tournament.began - time))
        event = tournament.event.but(rounds=(*earlier, present))
        tournament = tournament.but(began=time, event=event)
    row.data = stored(tournament.but(successions=offers))
