"""Watching each transaction for the changes that need a memo, so that no command can forget one.

A restore replays mail, so a mail needs a memo only for what must hold even if that mail is deleted:
a game's start, end and players, tournaments, moderators and forgetting. Any other transaction in
the lane of a game or of the lobby needs one for whatever it changes, but for `_ROUTINE`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import event
from sqlalchemy.orm import ORMExecuteState
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import Session

from pbem.store import memos
from pbem.store.tables import (
    BoardRow,
    ClockRow,
    EndingRow,
    GameRow,
    Heartbeat,
    InboxRow,
    InboxState,
    MemoRow,
    ModeratorRow,
    ObserverRow,
    OutboxRow,
    PersonRow,
    Seat,
    TournamentRow,
)

_LOBBY, _GAME = "lobby", "game-"
_ROUTINE = (InboxRow, OutboxRow, MemoRow, Heartbeat, ObserverRow, ClockRow, BoardRow)
"""The tables whose changes a restore may lose. The host's changes to clocks are also logged."""
_ROUTINE_COLUMNS = {"seed_owed", "due_at", "bounced", "heard_at"}


def game_lane(game_id: int | None) -> str:
    """The lane in which a game and its seats are changed. None gives the lobby's lane."""
    return _LOBBY if game_id is None else f"{_GAME}{game_id}"


@contextmanager
def leaving_memos(db: Session, lane: str) -> Iterator[None]:
    """Adds to the transaction the memos that its changes need."""
    if lane != _LOBBY and not lane.startswith(_GAME):
        yield
        return
    changes = _Changes(db, None if lane == _LOBBY else int(lane.removeprefix(_GAME)))
    event.listen(db, "after_flush", changes.see_rows)
    event.listen(db, "do_orm_execute", changes.see_statement)
    yield
    db.flush()
    changes.leave_memos()


class _Changes:
    def __init__(self, db: Session, game_id: int | None) -> None:
        self._db, self._game_id = db, game_id
        self._mail: InboxRow | None = None
        self._games: set[int] = set()
        self._tournaments: set[str] = set()
        self._forgotten: list[str] = []
        self._moderators = self._anything = False

    def see_rows(self, *_: object) -> None:
        for row in (*self._db.new, *self._db.deleted):
            self._see(row, None)
        for row in self._db.dirty:
            if before := _old_values(row):
                self._see(row, before)

    def see_statement(self, state: ORMExecuteState) -> None:
        if (state.is_update or state.is_delete) and state.bind_mapper:
            self._see_table(state.bind_mapper.class_)

    def leave_memos(self) -> None:
        cause = self._mail if self._mail and self._mail.task_id is None else None
        for facts in list(self._facts()):
            memos.leave_memo(self._db, facts, cause)

    def _see(self, row: object, before: dict[str, Any] | None) -> None:
        """Note a changed row. `before` has its old values, or is None if it is new or deleted."""
        match row:
            case InboxRow() if before and before.get("state") is InboxState.WAITING:
                self._mail = row
            case GameRow() if before is None:
                self._games.add(row.id)
            case EndingRow() if before is None or "result" in before:
                self._games.add(row.game_id)
            case Seat() if before and before.keys() & {"address", "token"}:
                self._games.add(row.game_id)
            case TournamentRow():
                old = before and before.get("data")
                if before is None or (old and memos.timeless(old) != memos.timeless(row.data)):
                    self._tournaments.add(row.name)
                return
            case PersonRow() if before and "address" in before:
                self._forgotten.append(before["address"])
        self._see_table(type(row))

    def _see_table(self, table: type) -> None:
        self._moderators |= table is ModeratorRow
        self._anything |= table not in _ROUTINE

    def _facts(self) -> Iterator[memos.Facts]:
        db = self._db
        if self._forgotten:  # A restore forgets him again, and all else follows from that.
            yield from (
                memos.Forgotten(person=memos.Signer(db).code(each)) for each in self._forgotten
            )
            return
        if self._anything and self._mail is None:
            if self._game_id is not None:
                self._games.add(self._game_id)
            elif not (self._games or self._tournaments or self._moderators):
                yield memos.OtherChange()
        games = (db.get(GameRow, game_id) for game_id in sorted(self._games))
        yield from (memos.game_facts(db, row) for row in games if row)
        yield from (memos.tournament_facts(db, name) for name in sorted(self._tournaments))
        if self._moderators:
            yield memos.moderators_facts(db)


def _old_values(row: object) -> dict[str, Any]:
    """The old values of a row's changed columns, except the routine ones."""
    histories = ((each.key, each.history) for each in instance_state(row).attrs)
    return {
        key: next(iter(history.deleted), None)
        for key, history in histories
        if history.added and key not in _ROUTINE_COLUMNS
    }
