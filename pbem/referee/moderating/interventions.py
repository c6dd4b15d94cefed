"""Going on with a game whose position has been changed from outside."""

from sqlmodel import col, select

from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.offers import drop_offers
from pbem.referee.open_game import OpenGame, move_on
from pbem.store.tables.games import Seat, Task
from pbem.store.tables.moderating import InterventionRow


def go_back(sitting: OpenGame, points: Checkpoints, checkpoint: Checkpoint) -> None:
    sitting.game.rewind(points.state(checkpoint))
    keep_intervention(sitting, snapshot=checkpoint.number)
    ask_afresh(sitting)


def keep_intervention(
    sitting: OpenGame, snapshot: int | None = None, corrections: str | None = None
) -> None:
    submission = sitting.record_intervention()
    sitting.db.add(submission)
    sitting.db.flush()
    row = InterventionRow(submission_id=submission.id, snapshot=snapshot, corrections=corrections)
    sitting.db.add(row)


def ask_afresh(sitting: OpenGame) -> None:
    drop_offers(sitting.db, sitting.row.id)
    for seat in sitting.seats.values():
        overtake(sitting, seat)
        sitting.call(seat)


def overtake(sitting: OpenGame, seat: Seat) -> None:
    """Whatever he, or the computer for him, has written to the last question no longer counts."""
    move_on(seat)
    seat.owed_echo = seat.owed_reply_to = None
    for task in sitting.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
        task.done = True
