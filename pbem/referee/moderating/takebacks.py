"""Taking back a move, by the players' own agreement."""

from sqlmodel import Session, col, select

from pbem.failure import Failure
from pbem.referee.games.game_log import log_entry
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.terms import terms_of
from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.moderating.interventions import go_back
from pbem.referee.people import name_of
from pbem.reports.letters import Notice
from pbem.store.tables import LogEntry, Seat, TakebackRow

_UNRATED = "unrated"


def point_for(open_game: OpenGame, seat: Seat) -> Checkpoint:
    """The checkpoint to which a seat's take-back leads. Raises Failure if he may not ask."""
    _check_in_play(open_game)
    if not terms_of(open_game.db, open_game.row.id).takebacks:
        raise Failure("the terms of this game allow no take-backs")
    if asked := _request_of(open_game, seat):
        fate = "was refused" if asked.refused else "awaits your opponent's answer"
        raise Failure(f"you have asked already, and that {fate}")
    return _points(open_game).before_last_move(seat.side)


def ask(open_game: OpenGame, seat: Seat, checkpoint: Checkpoint, reason: str) -> None:
    """Ask the opponent for a take-back. The computer grants it, and the game is then unrated."""
    opponent = open_game.seats[seat.side.enemy]
    request = TakebackRow(seat_id=seat.id, question=seat.question, snapshot=checkpoint.number)
    if opponent.address:
        open_game.db.merge(request)
        _announce(open_game, seat, "ask takeback", checkpoint, reason)
    else:
        _announce(open_game, seat, "takeback", checkpoint, reason)
        log_entry(open_game.context, seat.game_id, "referee", _UNRATED, detail="after a take-back")
        go_back(open_game, _points(open_game), checkpoint)


def request_to(open_game: OpenGame, seat: Seat) -> TakebackRow:
    """The opponent's request for a take-back. Raises Failure if there is none to answer."""
    _check_in_play(open_game)
    request = _request_of(open_game, open_game.seats[seat.side.enemy])
    if request is None or request.refused:
        raise Failure("no request for a take-back is open", "one lapses when play moves on")
    return request


def grant(open_game: OpenGame, seat: Seat, request: TakebackRow, reason: str) -> None:
    points = _points(open_game)
    checkpoint = points.numbered(request.snapshot)
    _announce(open_game, seat, "grant takeback", checkpoint, reason)
    go_back(open_game, points, checkpoint)


def refuse(open_game: OpenGame, seat: Seat, request: TakebackRow, reason: str) -> None:
    request.refused = True
    checkpoint = _points(open_game).numbered(request.snapshot)
    _announce(open_game, seat, "refuse takeback", checkpoint, reason)


def unrated_games(db: Session) -> set[int]:
    """The games that changed hands, were imported, or had a take-back against the computer."""
    acts = col(LogEntry.act).in_((_UNRATED, "replace"))
    imported = select(Seat.game_id).where(col(Seat.imported_name).is_not(None))
    return {*db.exec(select(LogEntry.game_id).where(acts)), *db.exec(imported)}


def _announce(open_game: OpenGame, by: Seat, act: str, to: Checkpoint, reason: str) -> None:
    context, name = open_game.context, name_of(open_game.db, by.address)
    log_entry(context, by.game_id, by.side, act, name=name, detail=to.words, text=reason)
    for seat in open_game.seats.values():
        facts = {"act": act, "yours": seat is by, "point": to.words, "reason": reason}
        context.mail_seat(seat, Notice("moderating/takeback", facts=facts), None)


def _check_in_play(open_game: OpenGame) -> None:
    if open_game.game.awaited is None:
        raise Failure("the game is over, so no move can be taken back")


def _request_of(open_game: OpenGame, seat: Seat) -> TakebackRow | None:
    request = open_game.db.get(TakebackRow, seat.id)
    return request if request and request.question == seat.question else None


def _points(open_game: OpenGame) -> Checkpoints:
    return Checkpoints(open_game.db, open_game.row.id, open_game.scenario)
