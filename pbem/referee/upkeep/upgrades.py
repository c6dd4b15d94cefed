"""Whether this version can go on with the games that another began."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from sqlmodel import Session, select

from engine.corrections import Correction
from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume
from engine.record import Answered, Happened, Rolled, Snapshot
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.archive.positions import Truth
from pbem.clocks.clocks import Clocks
from pbem.referee.games.names import live_games
from pbem.referee.games.open_game import resume
from pbem.referee.games.terms import Terms
from pbem.referee.games.tournament_records import Tournament
from pbem.reports.letters import Echo, Letter, Report
from pbem.store.database import Database
from pbem.store.tables import (
    BoardRow,
    ClockRow,
    EntryKind,
    GameRow,
    HistoryEntry,
    InterventionRow,
    OutboxRow,
    Seat,
    Submission,
    Task,
    TermsRow,
    TournamentRow,
)

_HISTORY = {
    EntryKind.ANSWER: Answered,
    EntryKind.ROLL: Rolled,
    EntryKind.EVENT: Happened,
    EntryKind.SNAPSHOT: Snapshot,
    EntryKind.POSITION: Truth,
}


@dataclass(frozen=True)
class UpgradeOutlook:
    """How one live game would fare under this version."""

    name: str
    problem: str | None
    """Why it would be held. It holds no secret."""
    rules_changed: bool
    """Whether it began under another version of the rules than this one."""


def upgrade_outlooks(database: Database) -> list[UpgradeOutlook]:
    """Try to load each game that is not over, and say how it would fare."""
    with database.reading() as db:
        return [
            UpgradeOutlook(row.name, _problem(db, row), row.rules_version != RULES_VERSION)
            for row in live_games(db)
        ]


def _problem(db: Session, row: GameRow) -> str | None:
    try:
        scenario, game = resume(db, row)
        for side in Side:
            game.briefing(side)
        return _unreadable(db, row, scenario)
    except CannotResume as error:
        return str(error)
    except Exception as error:  # One game's fault must not hide how the others would fare.
        return f"loading it fails with {type(error).__name__}"


def _unreadable(db: Session, row: GameRow, scenario: Scenario) -> str | None:
    """Name the first of a game's other stored values that this version cannot read."""
    for what, type_, query in _stored_json(row):
        try:
            for text in filter(None, db.exec(query)):
                from_json(type_, text, scenario)
        except ValidationError:
            return f"this version cannot read its {what}"
    return None


def _stored_json(row: GameRow) -> Iterator[tuple[str, Any, Any]]:
    """Each kind of JSON that is kept beside a saved game: its name, its type and its query."""
    seated, submitted = Seat.game_id == row.id, Submission.game_id == row.id
    yield "terms", Terms, select(TermsRow.terms).where(TermsRow.game_id == row.id)
    yield "clocks", Clocks, select(ClockRow.clocks).where(ClockRow.game_id == row.id)
    yield "latest reports", Report, select(Seat.last_report).where(seated)
    yield "echoes of orders", Echo, select(Seat.owed_echo).where(seated)
    yield "echoes of orders", Echo, select(Task.echo).join(Seat).where(seated)
    yield "letters", Letter, select(OutboxRow.letter).join(Seat).where(seated)
    corrections = select(InterventionRow.corrections).join(Submission).where(submitted)
    yield "corrections", tuple[Correction, ...], corrections
    tournament = select(TournamentRow.data).join(BoardRow).where(BoardRow.game_id == row.id)
    yield "tournament", Tournament, tournament
    for kind, type_ in _HISTORY.items():
        entries = select(HistoryEntry.data).join(Submission)
        yield "history", type_, entries.where(submitted, HistoryEntry.kind == kind)
