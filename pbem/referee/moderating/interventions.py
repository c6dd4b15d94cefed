"""Going on with a game whose position has been changed from outside."""

from sqlmodel import col, select

from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.offers import drop_offers
from pbem.referee.sitting import Sitting, move_on
from pbem.store.tables import InterventionRow, Seat, Task


def go_back(sitting: Sitting, points: Checkpoints, checkpoint: Checkpoint) -> None:
    sitting.game.rewind(points.state(checkpoint))
    keep_intervention(sitting, snapshot=checkpoint.number)
    ask_afresh(sitting)


def keep_intervention(
    sitting: Sitting, snapshot: int | None = None, corrections: str | None = None
) -> None:
    submission = sitting.record_intervention()
    sitting.db.add(submission)
    sitting.db.flush()
    row = InterventionRow(submission_id=submission.id, snapshot=snapshot, corrections=corrections)
    sitting.db.add(row)


def ask_afresh(sitting: Sitting) -> None:
    drop_offers(sitting.db, sitting.row.id)
    for seat in sitting.seats.values():
        overtake(sitting, seat)
        sitting.call(seat)


def overtake(sitting: Sitting, seat: Seat) -> None:
    """Whatever he, or the computer for him, has written to the last question no longer counts."""
    move_on(seat)
    seat.owed_echo = seat.owed_reply_to = None
    for task in sitting.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
        task.done = True
