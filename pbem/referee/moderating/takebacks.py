"""Taking back a move, by the players' own agreement."""

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.referee.journal import log_entry
from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.moderating.interventions import go_back
from pbem.referee.open_game import OpenGame
from pbem.referee.people import name_of
from pbem.referee.terms import terms_of
from pbem.reports.letters import Notice
from pbem.store.tables.conduct import LogEntry
from pbem.store.tables.games import Seat
from pbem.store.tables.moderating import TakebackRow

_UNRATED = "unrated"


def point_for(sitting: OpenGame, seat: Seat) -> Checkpoint:
    """Where his take-back would lead. Raises Failure if he may not ask for one."""
    _check_in_play(sitting)
    if not terms_of(sitting.db, sitting.row.id).takebacks:
        raise Failure("the terms of this game allow no take-backs")
    if asked := _request_of(sitting, seat):
        fate = "was refused" if asked.refused else "awaits your opponent's answer"
        raise Failure(f"you have asked already, and that {fate}")
    return _points(sitting).before_last_move(seat.side)


def ask(sitting: OpenGame, seat: Seat, checkpoint: Checkpoint, reason: str) -> None:
    opponent = sitting.seats[seat.side.enemy]
    request = TakebackRow(seat_id=seat.id, question=seat.question, snapshot=checkpoint.number)
    if opponent.address:
        sitting.db.merge(request)
        _announce(sitting, seat, "ask takeback", checkpoint, reason)
    else:
        _announce(sitting, seat, "takeback", checkpoint, reason)
        log_entry(sitting.post, seat.game_id, "referee", _UNRATED, detail="after a take-back")
        go_back(sitting, _points(sitting), checkpoint)


def request_to(sitting: OpenGame, seat: Seat) -> TakebackRow:
    """The opponent's. Raises Failure if there is none to answer."""
    _check_in_play(sitting)
    request = _request_of(sitting, sitting.seats[seat.side.enemy])
    if request is None or request.refused:
        raise Failure("no request for a take-back is open; one lapses when play moves on")
    return request


def grant(sitting: OpenGame, seat: Seat, request: TakebackRow, reason: str) -> None:
    points = _points(sitting)
    checkpoint = points.numbered(request.snapshot)
    _announce(sitting, seat, "grant takeback", checkpoint, reason)
    go_back(sitting, points, checkpoint)


def refuse(sitting: OpenGame, seat: Seat, request: TakebackRow, reason: str) -> None:
    request.refused = True
    _announce(sitting, seat, "refuse takeback", _points(sitting).numbered(request.snapshot), reason)


def unrated_games(db: Session) -> set[int]:
    """Those that have changed hands, were imported, or had a move taken back from the computer."""
    acts = col(LogEntry.act).in_((_UNRATED, "replace"))
    imported = select(Seat.game_id).where(col(Seat.imported_name).is_not(None))
    return {*db.exec(select(LogEntry.game_id).where(acts)), *db.exec(imported)}


def _announce(sitting: OpenGame, by: Seat, act: str, to: Checkpoint, reason: str) -> None:
    post, name = sitting.post, name_of(sitting.db, by.address)
    log_entry(post, by.game_id, by.side, act, name=name, detail=to.words, text=reason)
    for seat in sitting.seats.values():
        facts = {"act": act, "yours": seat is by, "point": to.words, "reason": reason}
        post.to_seat(seat, Notice("moderating/takeback", facts=facts), None)


def _check_in_play(sitting: OpenGame) -> None:
    if sitting.game.awaited is None:
        raise Failure("the game is over, so no move can be taken back")


def _request_of(sitting: OpenGame, seat: Seat) -> TakebackRow | None:
    request = sitting.db.get(TakebackRow, seat.id)
    return request if request and request.question == seat.question else None


def _points(sitting: OpenGame) -> Checkpoints:
    return Checkpoints(sitting.db, sitting.row.id, sitting.scenario)
