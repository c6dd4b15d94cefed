"""Going on with a game after a rollback, a take-back or a correction."""

from sqlmodel import col, select

from pbem.referee.games.offers import drop_offers
from pbem.referee.games.open_game import OpenGame, move_on
from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.store.tables import InterventionRow, Seat, Task


def go_back(open_game: OpenGame, points: Checkpoints, checkpoint: Checkpoint) -> None:
    open_game.game.rewind(points.state(checkpoint))
    keep_intervention(open_game, snapshot=checkpoint.number)
    ask_afresh(open_game)


def keep_intervention(
    open_game: OpenGame, snapshot: int | None = None, corrections: str | None = None
) -> None:
    submission = open_game.record_intervention()
    open_game.db.add(submission)
    open_game.db.flush()
    row = InterventionRow(submission_id=submission.id, snapshot=snapshot, corrections=corrections)
    open_game.db.add(row)


def ask_afresh(open_game: OpenGame) -> None:
    drop_offers(open_game.db, open_game.row.id)
    for seat in open_game.seats.values():
        overtake(open_game, seat)
        open_game.send_report(seat)


def overtake(open_game: OpenGame, seat: Seat) -> None:
    """Cancel a seat's present question, with whatever he or the computer wrote to answer it."""
    move_on(seat)
    seat.owed_echo = seat.owed_reply_to = None
    for task in open_game.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
        task.done = True
