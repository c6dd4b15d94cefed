"""Who moderates the server or a game, and appointing the server's moderators."""

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.endings import mirror_of
from pbem.referee.games.tournament_records import moderates_game
from pbem.referee.moderating.who_has_seen import holds
from pbem.referee.people import approach, is_host, person_for
from pbem.referee.seats import seats_of
from pbem.reports.letters import Notice
from pbem.store.tables import GameRow, ModeratorRow


def moderates_server(context: Context, address: str) -> bool:
    return is_host(context.config, address) or context.db.get(ModeratorRow, address) is not None


def may_moderate(context: Context, address: str, row: GameRow) -> bool:
    return moderates_server(context, address) or moderates_game(context.db, address, row.id)


def plays_in(context: Context, address: str, row: GameRow) -> bool:
    """Whether this person plays in the game, or in its mirrored game."""
    games = filter(None, (row.id, mirror_of(context.db, row.id)))
    return any(holds(context, address, seat) for id_ in games for seat in seats_of(context.db, id_))


def appointed(db: Session) -> list[str]:
    return list(db.exec(select(ModeratorRow.address).order_by(col(ModeratorRow.address))))


def appoint(context: Context, address: str) -> bool:
    """Appoint a moderator of the server. Returns False if he is a stranger who cannot be told."""
    if context.db.get(ModeratorRow, address):
        raise Failure(f"{address} is a moderator already")
    context.db.add(ModeratorRow(address=address))
    person = person_for(context.db, address)
    person.admitted = True
    return approach(context, person, Notice("moderating/appointed"))


def dismiss(context: Context, address: str) -> None:
    if (row := context.db.get(ModeratorRow, address)) is None:
        raise Failure(f"{address} is not a moderator: `pbem moderators list` shows who is")
    context.db.delete(row)
    approach(context, person_for(context.db, address), Notice("moderating/dismissed"))
