"""What a moderator may not do to one game, because it is part of a tournament."""

from sqlmodel import Session

from pbem.failure import Failure
from pbem.referee.games.tournament_records import load, tournament_of
from pbem.results import Result
from pbem.store.tables.games import GameRow
from pbem.store.tables.tournaments import BoardRow
from pbem.tournaments.rounds import record


def check_result(db: Session, game: GameRow, result: Result) -> None:
    """Refuse a result that the game's tournament can no longer take."""
    if row := tournament_of(db, game.id):
        board = db.get_one(BoardRow, game.id)
        record(load(db, row).event, board.round, board.entrant, result)


def check_lone_seat(db: Session, game: GameRow) -> None:
    """Refuse to change the player of just one game in a tournament."""
    if row := tournament_of(db, game.id):
        raise Failure(
            f"{game.name} is a tournament game, so the player's whole place changes hands",
            f"use `tournament replace {row.name} PLAYER with ADDRESS`",
        )
