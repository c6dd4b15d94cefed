"""The host's view of mail that has not gone, and his ways to retry or drop it.

He may be playing, so he is shown neither a mail's words nor what it answers.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.referee.outgoing.outbox import LANE
from pbem.referee.outgoing.outbox_kinds import IS_ALERT, IS_WAITING
from pbem.referee.outgoing.resending import KEPT_FOR, is_outdated
from pbem.referee.outgoing.stoppages import present_stoppage
from pbem.reports.letters import Report
from pbem.store.database import Database
from pbem.store.tables import GameRow, OutboxRow, OutboxState, Seat, now

_FAILED = col(OutboxRow.state) == OutboxState.FAILED
FAILED_LATELY = _FAILED & col(OutboxRow.finished_at).is_not(None)
_UNSENT = IS_WAITING | FAILED_LATELY
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Unsent:
    """A mail that waits or has failed. The fields are the keys of `pbem mail outbox --json`."""

    id: int
    state: OutboxState
    game: str | None
    recipient: str
    kind: str
    written: datetime
    tries: int
    next_try: datetime | None
    """When it is next tried. None if it is due now, or has failed."""
    cause: str | None


def unsent_mail(db: Session) -> list[Unsent]:
    """The mail that waits, and that which has failed in the last few days."""
    stoppage = present_stoppage(db)
    rows = (
        select(OutboxRow, GameRow.name, IS_ALERT)
        .outerjoin(Seat, col(Seat.id) == OutboxRow.seat_id)
        .outerjoin(GameRow, col(GameRow.id) == Seat.game_id)
        .where(_UNSENT)
        .order_by(col(OutboxRow.id))
        .execution_options(yield_per=10)
    )
    found = []
    for row, game, is_alert in db.exec(rows):
        waits = row.state is OutboxState.WAITING
        pauses = (row.retry_at, stoppage.retry_at if stoppage else None)
        found.append(
            Unsent(
                id=row.id,
                state=row.state,
                game=game,
                recipient=row.recipient,
                kind="alert" if is_alert else "report" if row.topic == Report.kind else "other",
                written=row.created_at,
                tries=row.attempts,
                next_try=max((at for at in pauses if waits and at and at > now()), default=None),
                cause=row.error or (stoppage.cause if waits and stoppage else None),
            )
        )
    return found


def retry_mail(database: Database, ids: list[int] | None) -> list[int]:
    """Make these mails due now, or with None all that wait. All or nothing: raises Failure."""
    with database.transaction(LANE) as db:
        if ids is None:
            ids = list(db.exec(select(OutboxRow.id).where(IS_WAITING).order_by(col(OutboxRow.id))))
        for row in _unsent(db, ids):
            if row.state is OutboxState.FAILED:
                _revive(db, row)
            row.retry_at = None
        if stoppage := present_stoppage(db):
            stoppage.retry_at = None
    return list(dict.fromkeys(ids))


def drop_mail(database: Database, ids: list[int]) -> list[int]:
    """Give these mails up for good. All or nothing: raises Failure."""
    with database.transaction(LANE) as db:
        for row in _unsent(db, ids):
            row.state, row.finished_at = OutboxState.DROPPED, now()
            row.letter = row.data = None
    return list(dict.fromkeys(ids))


def _unsent(db: Session, ids: list[int]) -> list[OutboxRow]:
    rows = []
    for id_ in dict.fromkeys(ids):
        wanted = select(OutboxRow).where(_UNSENT, OutboxRow.id == id_)
        if not 0 < id_ <= _LARGEST_ID or (row := db.exec(wanted).first()) is None:
            raise Failure(f"mail {id_} is not in the outbox: `pbem mail outbox` lists what is")
        rows.append(row)
    return rows


def _revive(db: Session, row: OutboxRow) -> None:
    if row.letter is None:
        why = f"its words are kept for only {KEPT_FOR.days} days"
    elif is_outdated(db, row):
        why = "newer mail or a new address has overtaken it"
    else:
        row.state, row.attempts, row.repeats, row.trimmed = OutboxState.WAITING, 0, 0, 0
        row.finished_at = row.put_off_at = row.hindrance = row.error = None
        return
    raise Failure(
        f"mail {row.id} cannot be sent again, as {why}: a player can reply `resend` to any report"
    )
