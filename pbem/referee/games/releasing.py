"""Letting held games go on."""

from contextlib import suppress

from sqlmodel import col, select

from engine.dice import commitment
from engine.game import CannotResume
from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.history import renew_seed
from pbem.referee.games.names import game_called
from pbem.referee.games.open_game import OpenGame, resume
from pbem.reports.letters import Notice
from pbem.store.database import Database, game_lane
from pbem.store.tables import GameRow, Hold, Task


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
    """A game is not held, or still cannot be played."""


def release(database: Database, config: Config, name: str) -> None:
    """Let a held game go on from where it stands. After a restore, it gets a new seed."""
    with database.reading() as db:
        game_id = game_called(db, name).id
    with database.transaction(game_lane(game_id)) as db:
        row = db.get_one(GameRow, game_id)
        if row.hold is None:
            raise NotReleased(f"{row.name} is not held, so there is nothing to resume")
        if row.hold is Hold.RESTORE:  # It may have ended, and shown its seed, unknown to us.
            renew_seed(db, row)
        try:
            _release(OpenGame(Context(db, config), row, *resume(db, row)))
        except CannotResume as error:
            raise NotReleased(f"this version of pbem cannot play {row.name}: {error}") from error


def _release(open_game: OpenGame) -> None:
    row = open_game.row
    went_back = row.hold is Hold.RESTORE
    row.hold = row.hold_reason = None
    if went_back:
        row.restored_at = None
    for seat in open_game.seats.values():
        undone = select(Task).where(Task.seat_id == seat.id, ~col(Task.done))
        tasks = open_game.db.exec(undone).all()
        for task in tasks:
            task.attempts = 0
        if went_back:
            notice = Notice("game_resumed", facts={"seed_hash": commitment(row.seed)})
            open_game.context.mail_seat(seat, notice, None)
        # Orders that came while the game was held did not run, so ask again. The computer has
        # a task already, unless the restore seated it.
        asked = went_back or seat.side is open_game.game.awaited
        if (seat.address and asked) or (seat.address is None and not tasks):
            open_game.send_report(seat)
    open_game.close()
