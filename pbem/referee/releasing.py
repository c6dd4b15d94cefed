"""Letting held games go on."""

from contextlib import suppress

from sqlmodel import col, select

from engine.game import CannotResume
from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.game_names import game_called
from pbem.referee.open_game import OpenGame, resume
from pbem.referee.post import Post
from pbem.reports.letters import Notice
from pbem.store.database import Database, game_lane
from pbem.store.tables.games import GameRow, Hold, Task


def release_held_games(database: Database, config: Config) -> list[str]:
    """Give each game that a fault stopped another chance: this may be another version."""
    with database.reading() as db:
        names = db.exec(select(GameRow.name).where(GameRow.hold == Hold.FAULT)).all()
    released = []
    for name in names:
        with suppress(NotReleased):
            release(database, config, name)
            released.append(name)
    return released


class NotReleased(Failure):
    pass


def release(database: Database, config: Config, name: str) -> None:
    """Let a held game go on from where it stands."""
    with database.reading() as db:
        game_id = game_called(db, name).id
    with database.transaction(game_lane(game_id)) as db:
        row = db.get_one(GameRow, game_id)
        if row.hold is None:
            raise NotReleased(f"{row.name} is not held, so there is nothing to resume")
        try:
            _release(OpenGame(Post(db, config), row, *resume(db, row)))
        except CannotResume as error:
            raise NotReleased(f"this version of pbem cannot play {row.name}: {error}") from error


def _release(sitting: OpenGame) -> None:
    row = sitting.row
    went_back = row.hold is Hold.RESTORE
    row.hold = row.hold_reason = None
    if went_back:
        row.restored_at = None
    for seat in sitting.seats.values():
        for task in sitting.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
            task.attempts = 0
        if went_back:
            sitting.post.to_seat(seat, Notice("game_resumed"), None)
        # Orders that came while the game was held did not run, so ask again.
        if seat.address and (went_back or seat.side is sitting.game.awaited):
            sitting.call(seat)
    sitting.close()
