"""Restoring a backup, and catching up from the mail that has come since.

The same orders meet the same dice, so replaying that mail makes the same reports again. Each reply
says which report it answers: one that the replay did not make shows that something is missing.
"""

import tempfile
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sqlmodel import Session, col, delete, func, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.reading import read_mail
from pbem.mail.transport import Arrival, Loss, Mailbox, Position
from pbem.referee.computer import Computer
from pbem.referee.history import keep_dice_jump
from pbem.referee.holds import announce_hold, hold
from pbem.referee.inbox import Inbox, is_reused
from pbem.referee.open_game import OpenGame
from pbem.referee.post import Post
from pbem.referee.seats import answers_known_report, seats_of
from pbem.referee.strangers import UNKNOWN_TOKEN
from pbem.referee.tournament_records import renew_occasions
from pbem.referee.tournaments.progress import run_tournaments
from pbem.reports.letters import Notice
from pbem.store.backups import check_empty, copy_tables, open_copy
from pbem.store.database import Database
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow, Hold
from pbem.store.tables.mail import InboxRow, OutboxRow, OutboxState
from pbem.store.tables.pulses import Pulse


@dataclass(frozen=True)
class Restored:
    games: int
    mails: int
    """Newer than the backup, and replayed."""
    missing: int
    """Newer than the backup, and gone from the mailbox."""
    held: tuple[str, ...]
    unknown_players: tuple[str, ...]
    """They wrote with a token of no seat, perhaps to a game that began after the backup."""


@dataclass
class _Spool:
    """The newer mail, on disk until it can be put in order."""

    inbox: Inbox
    folder: Path
    arrivals: list[tuple[Arrival, Path]] = field(default_factory=list)
    in_doubt: bool = False
    """Some of the mailbox could not be read, or it has been restored itself."""

    def stamps(self, folder: str, validity: int) -> dict[int, str]:
        spooled = (arrival.position for arrival, _ in self.arrivals)
        return self.inbox.stamps(folder, validity) | {
            at.uid: at.stamp for at in spooled if at and at.folder == folder
        }

    def withheld(self, at: Position, time: datetime) -> None:
        self.in_doubt = True

    def went_back(self, folder: str, next_uid: int) -> None:
        self.in_doubt = True

    def unreadable(self, folder: str, why: str) -> None:
        self.in_doubt = True

    def keep(self, arrival: Arrival) -> None:
        if at := arrival.position:
            if self.inbox.has(arrival):
                return
            with self.inbox.database.reading() as db:
                self.in_doubt |= is_reused(db, at)
        path = self.folder / f"{len(self.arrivals)}.eml"
        path.write_bytes(arrival.raw)
        self.arrivals.append((replace(arrival, raw=b""), path))

    def to_replay(self, db: Session, loss: Loss | None) -> list[tuple[Arrival, Path]]:
        """In order. Unless the mailbox is known to be whole, only what the lost database had.

        The rest may be the second try of a player who has seen the dice, so it waits for new ones.
        """
        mails = sorted(self.arrivals, key=lambda found: found[0].time)
        folders = {(at := each.position) and (at.folder, at.validity) for each, _ in mails}
        if not loss and all(folder and self.inbox.stamps(*folder) for folder in folders):
            return mails
        for index, (arrival, path) in reversed(list(enumerate(mails))):
            if arrival.seen:
                return mails[: index + 1]
            if not answers_known_report(db, read_mail(path.read_bytes(), oversized=True)):
                return mails[:index]
        return []


def restore(backup: Path, database: Database, config: Config, mailbox: Mailbox) -> Restored:
    """All or nothing: the work is done on a copy, and the mailbox is only read. Raises Failure."""
    if not database.leads():
        raise Failure(f"`pbem serve` is using the database {database.backend.name}: stop it first")
    with database.reading() as db:
        check_empty(database, db)
    with (
        tempfile.TemporaryDirectory(prefix="pbem-restore-") as folder,
        closing(open_copy(backup, Path(folder))) as copy,
    ):
        restored = _catch_up(_Spool(Inbox(copy, config), Path(folder)), mailbox)
        copy_tables(copy, database)
    return restored


def _catch_up(spool: _Spool, mailbox: Mailbox) -> Restored:
    inbox, database = spool.inbox, spool.inbox.database
    with closing(mailbox):
        loss = mailbox.recover(spool)
    missing = loss.mails if loss else 0
    if spool.in_doubt:
        loss = Loss(missing)
    whole_since = (loss.whole_since or now()) if loss else None
    with database.reading() as db:
        last_in, last_out = (
            db.exec(select(func.max(t.id))).one() or 0 for t in (InboxRow, OutboxRow)
        )
        replayed = spool.to_replay(db, loss)
    over = _mark_restored(database)
    _handle_all(inbox)
    for arrival, path in replayed:
        # With no position, so that the daemon fetches it again and marks it as read.
        inbox.keep(replace(arrival, raw=path.read_bytes(), position=None))
        _handle_all(inbox)
        _mark_restored(database)  # The mail may have started a game.
        if arrival.seen:
            _drop_letters(database, last_out, arrival.time)
    with database.transaction() as db:
        db.exec(delete(Pulse))
        renew_occasions(db)
        games = db.exec(select(GameRow).order_by(col(GameRow.id))).all()
        for row in games:
            if row.id not in over:
                _reopen(Post(db, inbox.config), row, whole_since)
        senders = select(InboxRow.sender).where(
            InboxRow.id > last_in, InboxRow.note == UNKNOWN_TOKEN
        )
        unknown = tuple(sorted(set(filter(None, db.exec(senders)))))
    held = tuple(row.name for row in games if row.hold)
    return Restored(len(games), len(replayed), missing, held, unknown)


def _mark_restored(database: Database) -> set[int]:
    """Returns the games that were over."""
    with database.transaction() as db:
        games = db.exec(select(GameRow).where(col(GameRow.awaited).is_not(None))).all()
        for row in games:
            row.restored_at = now()
        return set(db.exec(select(GameRow.id).where(col(GameRow.awaited).is_(None))))


def _handle_all(inbox: Inbox) -> None:
    computer = Computer(inbox.database, inbox.config)
    while computer.think_next() | inbox.handle_next():
        pass
    run_tournaments(inbox.database, inbox.config)


def _drop_letters(database: Database, after: int, sent_at: datetime) -> None:
    """The lost database has sent them. If not, the report that each player now gets will do."""
    with database.transaction() as db:
        waiting = select(OutboxRow).where(OutboxRow.state == OutboxState.WAITING)
        for row in db.exec(waiting.where(OutboxRow.id > after)):
            row.state, row.sent_at, row.letter, row.data = OutboxState.DROPPED, sent_at, None, None


def _reopen(post: Post, row: GameRow, whole_since: datetime | None) -> None:
    # By the clock, so that a second restore of one backup also passes the dice of the first.
    row.dice_floor = max(row.dice_floor, round(now().timestamp() * 1000))
    keep_dice_jump(post.db, row)
    row.restored_at = now()
    doubtful = whole_since and row.awaited and not _played_since(post.db, row, whole_since)
    if row.hold is Hold.RESTORE:
        assert row.hold_reason is not None
        hold(post, row, Hold.RESTORE, row.hold_reason)
    elif doubtful:
        hold(post, row, Hold.RESTORE, "mail that may have been its own has gone from the mailbox")
    if sitting := OpenGame.open(post, row):
        for seat in seats_of(post.db, row.id):
            if seat.address:
                post.to_seat(seat, Notice("game_restored"), None)
                sitting.resend(seat, None)
    else:
        announce_hold(post, row)


def _played_since(db: Session, row: GameRow, time: datetime) -> bool:
    later = select(InboxRow.id).where(InboxRow.game_id == row.id, InboxRow.arrived_at >= time)
    return db.exec(later.where(col(InboxRow.played))).first() is not None
