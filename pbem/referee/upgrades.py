"""Whether this version can go on with the games that another began."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume
from pbem.referee.open_game import resume
from pbem.store.database import Database
from pbem.store.tables.games import GameRow


@dataclass(frozen=True)
class Prospect:
    name: str
    problem: str | None
    """Why it would be held. It holds no secret."""
    rules_changed: bool
    """It began under another version of the rules, and would go on under this one."""


def prospects(database: Database) -> list[Prospect]:
    """Of the games that are not over."""
    with database.reading() as db:
        live = select(GameRow).where(col(GameRow.awaited).is_not(None)).order_by(col(GameRow.id))
        return [
            Prospect(row.name, _problem(db, row), row.rules_version != RULES_VERSION)
            for row in db.exec(live).all()
        ]


def _problem(db: Session, row: GameRow) -> str | None:
    try:
        _, game = resume(db, row)
        for side in Side:
            game.briefing(side)
    except CannotResume as error:
        return str(error)
    except Exception as error:  # One game's fault must not hide how the others would fare.
        return f"loading it fails with {type(error).__name__}"
    return None
