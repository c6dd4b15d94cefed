"""When a finished game has no more secrets."""

from sqlmodel import Session

from pbem.store.tables.games import GameRow
from pbem.store.tables.tournaments import BoardRow


def mirror_of(db: Session, game_id: int) -> int | None:
    """The other game of a tournament's mirrored pair, in which the sides are swapped."""
    board = db.get(BoardRow, game_id)
    return board.mirror_id if board else None


def secrets_open(db: Session, game: GameRow) -> bool:
    """Whether a game's seed, archive and both views may be shown. Once true, it stays so."""
    if game.awaited is not None:
        return False
    mirror = mirror_of(db, game.id)
    return mirror is None or db.get_one(GameRow, mirror).awaited is None
