"""Observers' bulletins: one for each game turn, and everything once the secrets are open."""

from collections.abc import Sequence
from functools import partial

from sqlmodel import Session, col, select

from engine.forces import Side
from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.endings import secrets_open
from pbem.referee.games.names import find_game
from pbem.referee.games.terms import terms_of
from pbem.referee.lobby.observer_view import Scene, scene_of, story_of
from pbem.referee.people import name_of
from pbem.referee.seats import seats_of
from pbem.referee.sweeping import sweep
from pbem.reports.letters import Bulletin
from pbem.store.database import Database, game_lane
from pbem.store.tables import GameRow, ObserverRow, PersonRow

_MOST_WATCHED = 20
_MOST_TURNS = 3
"""The most game turns that one bulletin tells of."""


def player_names(db: Session, row: GameRow) -> dict[Side, str]:
    seats = seats_of(db, row.id)
    return {seat.side: seat.imported_name or name_of(db, seat.address) for seat in seats}


def watched_by(db: Session, person: PersonRow) -> dict[int, ObserverRow]:
    rows = select(ObserverRow).where(ObserverRow.person_id == person.id)
    return {row.game_id: row for row in db.exec(rows)}


def game_to_watch(db: Session, person: PersonRow, name: str) -> GameRow:
    """The game of that name. Raises Failure if this person may not watch it."""
    row = find_game(db, name)
    if row is None:
        raise Failure("there is no game of that name", "`games` lists those that you can watch")
    if not terms_of(db, row.id).observers:
        raise Failure("that game is played without observers", "`games` lists the others")
    if row.hold:
        raise Failure("that game is held", "try again once it has moved on")
    if row.awaited and len(watched_by(db, person).keys() - {row.id}) >= _MOST_WATCHED:
        raise Failure(f"you watch {_MOST_WATCHED} games, which is the limit", "`unwatch` one first")
    return row


def watch(context: Context, person: PersonRow, row: GameRow, in_reply_to: InReplyTo) -> None:
    """Make a person an observer, and send him the present turn even if he was one already."""
    observer = watched_by(context.db, person).get(row.id)
    observer = observer or ObserverRow(game_id=row.id, person_id=person.id)
    observer.submission_id = 0
    context.db.add(observer)
    context.db.flush()
    _send(context, observer, row, _scene(context.db, row), in_reply_to)


def send_bulletins(database: Database, config: Config) -> None:
    moved_on = (col(GameRow.turn) != ObserverRow.turn) | col(GameRow.awaited).is_(None)
    watched = select(ObserverRow.id).where(ObserverRow.game_id == GameRow.id, moved_on).exists()
    with database.reading() as db:
        games = db.exec(select(GameRow.id).where(watched, col(GameRow.hold).is_(None))).all()
    sweep(games, partial(_send_bulletins_of, database, config))


def _send_bulletins_of(database: Database, config: Config, game_id: int) -> None:
    with database.reading() as db:
        row = db.get_one(GameRow, game_id)
        scene = _scene(db, row)
        if not any(_is_owed(observer, row, scene) for observer in _observers(db, row)):
            return
    with database.transaction(game_lane(None)) as db:
        row = db.get_one(GameRow, game_id)
        scene = _scene(db, row)
        for observer in _observers(db, row):
            if _is_owed(observer, row, scene):
                _send(Context(db, config), observer, row, scene, None)


def _observers(db: Session, row: GameRow) -> Sequence[ObserverRow]:
    observers = select(ObserverRow).where(ObserverRow.game_id == row.id)
    return db.exec(observers.order_by(col(ObserverRow.id))).all()


def _scene(db: Session, row: GameRow) -> Scene:
    return scene_of(db, row, secrets=secrets_open(db, row))


def _is_owed(observer: ObserverRow, row: GameRow, scene: Scene) -> bool:
    if row.awaited:
        return scene.view.tracks.turn != observer.turn
    return scene.view.secrets or not observer.saw_end


def _send(
    context: Context,
    observer: ObserverRow,
    row: GameRow,
    scene: Scene,
    in_reply_to: InReplyTo | None,
) -> None:
    db, after = context.db, observer.submission_id
    events, restarted = story_of(db, row, scene, after, _MOST_TURNS if after else 1)
    players = player_names(db, row)
    bulletin = Bulletin(scene.view, events, scene.score, players, restarted, row.result)
    person = db.get_one(PersonRow, observer.person_id)
    context.mail_person(person, bulletin, in_reply_to, game=row.name)
    observer.turn, observer.submission_id = scene.view.tracks.turn, scene.submission_id
    observer.saw_end = row.awaited is None
    if scene.view.secrets:
        db.delete(observer)
