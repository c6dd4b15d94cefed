"""What the host is shown of a game. He may be playing in it, so there is nothing secret."""

from dataclasses import dataclass
from typing import Literal

from sqlmodel import Session, col, select

from engine.dice import commitment
from engine.forces import Side
from pbem.referee.games.endings import result_of
from pbem.referee.games.names import game_called
from pbem.referee.games.starting import COMPUTER
from pbem.referee.games.terms import terms_in_words, terms_of
from pbem.referee.seats import seats_of
from pbem.reports.game_status import TermsInWords
from pbem.store.database import Database
from pbem.store.tables import GameRow, OutboxRow, OutboxState, Seat


@dataclass(frozen=True)
class Summary:
    """How a game stands. The fields are the keys of `pbem game show --json`."""

    name: str
    scenario: str
    nato: str
    pact: str
    status: Literal["playing", "held", "over"]
    turn: int
    awaited: Side | None
    result: str | None
    ending: str | None
    terms: TermsInWords
    seed_hash: str
    guessable: bool
    problems: tuple[str, ...]
    """Why it is held, and why any mail has not reached a player."""


def summarise(database: Database, name: str) -> Summary:
    with database.reading() as db:
        return _summary(db, game_called(db, name))


def summarise_all(database: Database) -> list[Summary]:
    with database.reading() as db:
        return [_summary(db, row) for row in db.exec(select(GameRow).order_by(col(GameRow.id)))]


def _summary(db: Session, row: GameRow) -> Summary:
    seats = {seat.side: seat for seat in seats_of(db, row.id)}
    problems = [row.hold_reason, *(_delivery_problem(db, seat) for seat in seats.values())]
    return Summary(
        name=row.name,
        scenario=row.scenario_id,
        nato=_player(seats[Side.NATO]),
        pact=_player(seats[Side.PACT]),
        status="held" if row.hold else "playing" if row.awaited else "over",
        turn=row.turn,
        awaited=row.awaited,
        result=row.result,
        ending=result.ending if (result := result_of(db, row.id)) else None,
        terms=terms_in_words(terms_of(db, row.id)),
        seed_hash=commitment(row.seed),
        guessable=row.guessable,
        problems=tuple(filter(None, problems)),
    )


def _player(seat: Seat) -> str:
    return (seat.level or COMPUTER) if seat.address is None else seat.address or "unknown"


def _delivery_problem(db: Session, seat: Seat) -> str | None:
    """Why the seat's latest mail has not reached its player, if it has not."""
    if seat.bounced:
        return f"mail to {seat.address} {seat.bounced}"
    latest = db.exec(
        select(OutboxRow.state, OutboxRow.error)
        .where(OutboxRow.seat_id == seat.id, OutboxRow.attempts > 0)
        .order_by(col(OutboxRow.id).desc())
    ).first()
    if latest is None or latest[0] is not OutboxState.WAITING or latest[1] is None:
        return None
    return f"mail to {seat.address} is still waiting: {latest[1]}"
