"""A game's log: its chat, and all that is done outside the rules."""

from collections.abc import Collection, Sequence

from sqlmodel import Session, col, func, select

from engine.forces import Side
from pbem.referee.context import Context
from pbem.store.tables import LogEntry, Submission, storable

CHAT = ""
"""The `act` of a log entry that is chat."""
BOTH = tuple(Side)


def log_entry(
    context: Context,
    game_id: int,
    role: str,
    act: str,
    *,
    name: str = "",
    detail: str = "",
    text: str = "",
    seen_by: Collection[Side] = BOTH,
) -> None:
    """Add an entry to a game's log, after its latest stored submission. Nobody is mailed."""
    latest = select(func.max(Submission.id)).where(Submission.game_id == game_id)
    context.db.add(
        LogEntry(
            game_id=game_id,
            at=context.time,
            role=role,
            name=storable(name),
            act=act,
            detail=storable(detail),
            text=storable(text),
            seen_by_nato=Side.NATO in seen_by,
            seen_by_pact=Side.PACT in seen_by,
            after_submission=context.db.exec(latest).one(),
        )
    )


def log_of(db: Session, game_id: int) -> Sequence[LogEntry]:
    entries = select(LogEntry).where(LogEntry.game_id == game_id)
    return db.exec(entries.order_by(col(LogEntry.id))).all()
