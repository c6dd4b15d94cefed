"""Who may be forgotten, and when."""

from datetime import timedelta

from sqlmodel import Session, col, delete, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.forgetting.erasing import Erased, erase
from pbem.referee.games.tournament_records import entered_by
from pbem.referee.sweeping import sweep
from pbem.store.database import Database, game_lane
from pbem.store.tables import GameRow, Heartbeat, OutboxRow, OutboxState, PersonRow, Seat, now

_PATIENCE = timedelta(days=1)
"""How long forgetting waits for the last mails to him to be sent."""
_UNSCRUBBED = "unscrubbed"
"""The heartbeat that exists from an erasure until the disk has been cleared of it."""


def commitments(db: Session, address: str) -> list[str]:
    """The names of the games and tournaments in which he is still playing."""
    live = select(GameRow.name).join(Seat).where(col(GameRow.awaited).is_not(None))
    games = db.exec(live.where(Seat.address == address).order_by(col(GameRow.id))).all()
    return list(dict.fromkeys([*games, *entered_by(db, address)]))


def forget(database: Database, address: str) -> Erased:
    """Forget a person at once. Raises Failure if he is still playing."""
    with database.transaction(game_lane(None)) as db:
        if names := commitments(db, address):
            raise Failure(
                f"{address} still plays in {', '.join(names)}: "
                "replace him there or declare a result first (`pbem moderate --help`)"
            )
        erased = _erase(db, address)
    if not _scrub(database):
        raise Failure(
            f"{address} is forgotten, but a program that is reading the database keeps old copies "
            "on the disk: `pbem serve` removes them once it has finished, as does this command"
        )
    return erased


def forget_leavers(database: Database, _: Config) -> None:
    """Forget the people who have asked for it, once their last mail has been sent."""
    with database.reading() as db:
        leavers = select(PersonRow.address).where(col(PersonRow.leaving))
        addresses = db.exec(leavers).all()

    def see_to(address: str) -> None:
        with database.transaction(game_lane(None)) as db:
            if not (commitments(db, address) or _is_owed_mail(db, address)):
                _erase(db, address)

    try:
        sweep(addresses, see_to)
    finally:
        _scrub(database)


def _erase(db: Session, address: str) -> Erased:
    db.merge(Heartbeat(name=_UNSCRUBBED, at=now()))
    return erase(db, address)


def _scrub(database: Database) -> bool:
    """Clear the disk of erased rows, if that is owed. False if it must be tried again."""
    with database.reading() as db:
        owed = db.get(Heartbeat, _UNSCRUBBED)
    if owed is None:
        return True
    if not database.scrub():
        return False
    with database.transaction(game_lane(None)) as db:
        db.exec(
            delete(Heartbeat).where(col(Heartbeat.name) == owed.name, col(Heartbeat.at) == owed.at)
        )
    return True


def _is_owed_mail(db: Session, address: str) -> bool:
    owed = select(OutboxRow.id).where(
        OutboxRow.recipient == address,
        OutboxRow.state == OutboxState.WAITING,
        OutboxRow.created_at > now() - _PATIENCE,
    )
    return db.exec(owed.limit(1)).first() is not None
