"""Games' names, and finding games in the database."""

import re
from collections.abc import Sequence

from sqlmodel import Session, col, func, select

from pbem.failure import Failure
from pbem.store.tables import GameRow

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Failure(f"{name!r} cannot name a game: use up to 40 of a-z, 0-9, '.', '_' and '-'")


def live_games(db: Session) -> Sequence[GameRow]:
    """The games that are not over, the oldest first."""
    live = select(GameRow).where(col(GameRow.awaited).is_not(None))
    return db.exec(live.order_by(col(GameRow.id))).all()


def find_game(db: Session, name: str) -> GameRow | None:
    """The game of that name, in any letter case. The exact name, being indexed, goes first."""
    exact = db.exec(select(GameRow).where(GameRow.name == name)).first()
    return exact or db.exec(select(GameRow).where(func.lower(GameRow.name) == name.lower())).first()


def game_called(db: Session, name: str) -> GameRow:
    row = find_game(db, name) if _NAME.fullmatch(name) else None
    if row is None:
        raise Failure(f"there is no game called {name!r}: `pbem game list` shows them all")
    return row
