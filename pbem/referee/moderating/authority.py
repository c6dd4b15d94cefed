"""Who moderates what."""

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.referee.moderating.seen import holds
from pbem.referee.people import approach, is_host, person_for
from pbem.referee.post import Post
from pbem.referee.seats import seats_of
from pbem.referee.secrecy import mirror_of
from pbem.referee.tournament_records import moderates_game
from pbem.reports.letters import Notice
from pbem.store.tables.games import GameRow
from pbem.store.tables.moderating import ModeratorRow


def moderates_server(post: Post, address: str) -> bool:
    return is_host(post.config, address) or post.db.get(ModeratorRow, address) is not None


def may_moderate(post: Post, address: str, row: GameRow) -> bool:
    return moderates_server(post, address) or moderates_game(post.db, address, row.id)


def plays_in(post: Post, address: str, row: GameRow) -> bool:
    """In the game, or in its mirror."""
    games = filter(None, (row.id, mirror_of(post.db, row.id)))
    return any(holds(post, address, seat) for id_ in games for seat in seats_of(post.db, id_))


def appointed(db: Session) -> list[str]:
    return list(db.exec(select(ModeratorRow.address).order_by(col(ModeratorRow.address))))


def appoint(post: Post, address: str) -> bool:
    """False if he cannot be told, being a stranger who has had his one invitation."""
    if post.db.get(ModeratorRow, address):
        raise Failure(f"{address} is a moderator already")
    post.db.add(ModeratorRow(address=address))
    person = person_for(post.db, address)
    person.admitted = True
    return approach(post, person, Notice("moderating/appointed"))


def dismiss(post: Post, address: str) -> None:
    if (row := post.db.get(ModeratorRow, address)) is None:
        raise Failure(f"{address} is not a moderator: `pbem moderators list` shows who is")
    post.db.delete(row)
    approach(post, person_for(post.db, address), Notice("moderating/dismissed"))
