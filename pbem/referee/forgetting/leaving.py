"""Who may be forgotten, and when."""

from datetime import timedelta

from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.forgetting.erasing import Erased, erase
from pbem.referee.sweeping import sweep
from pbem.referee.tournament_records import entered_by
from pbem.store.database import Database, game_lane
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.mail import OutboxRow, OutboxState
from pbem.store.tables.people import PersonRow

_PATIENCE = timedelta(days=1)
"""With the last mails to him."""


def commitments(db: Session, address: str) -> list[str]:
    """What others are still playing with him."""
    live = select(GameRow.name).join(Seat).where(col(GameRow.awaited).is_not(None))
    games = db.exec(live.where(Seat.address == address).order_by(col(GameRow.id))).all()
    return list(dict.fromkeys([*games, *entered_by(db, address)]))


def forget(database: Database, address: str) -> Erased:
    """At once. Raises Failure."""
    with database.transaction(game_lane(None)) as db:
        if names := commitments(db, address):
            raise Failure(
                f"{address} still plays in {', '.join(names)}: "
                "replace him there or declare a result first (`pbem moderate --help`)"
            )
        return erase(db, address)


def forget_leavers(database: Database, _: Config) -> None:
    """Those who have asked for it, once they have had their answer."""
    with database.reading() as db:
        leavers = select(PersonRow.address).where(col(PersonRow.leaving))
        addresses = db.exec(leavers).all()

    def see_to(address: str) -> None:
        with database.transaction(game_lane(None)) as db:
            if not (commitments(db, address) or _is_owed_mail(db, address)):
                erase(db, address)

    sweep(addresses, see_to)


def _is_owed_mail(db: Session, address: str) -> bool:
    owed = select(OutboxRow.id).where(
        OutboxRow.recipient == address,
        OutboxRow.state == OutboxState.WAITING,
        OutboxRow.created_at > now() - _PATIENCE,
    )
    return db.exec(owed.limit(1)).first() is not None
