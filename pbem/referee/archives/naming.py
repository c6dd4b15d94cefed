"""What the host gets when he names something to export."""

from sqlmodel import Session

from engine.forces import Side
from pbem.archive.format import Archive
from pbem.archive.sides import one_side
from pbem.failure import Failure
from pbem.referee.archives.exporting import game_archive
from pbem.referee.archives.tournaments import tournament_archive
from pbem.referee.games.names import find_game, game_called
from pbem.referee.games.secrecy import secrets_open
from pbem.referee.games.tournament_records import find_tournament, tournament_called


def archive_called(
    db: Session, name: str, side: Side | None = None, *, tournament: bool = False
) -> tuple[Archive, bool]:
    """Export the game or tournament of that name, and say whether it holds live secrets."""
    if tournament or (find_tournament(db, name) and not find_game(db, name)):
        if side:
            raise Failure("a tournament has no sides: leave out --side, or name one of its games")
        return tournament_archive(db, tournament_called(db, name)), False
    row = game_called(db, name)
    game = game_archive(db, row)
    return Archive((one_side(game, side) if side else game,)), not secrets_open(db, row)
