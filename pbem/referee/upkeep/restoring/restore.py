"""Restoring a backup, and catching up from the mail and the memos that have come since.

The same orders meet the same dice, so replaying that mail makes the same reports again. Each reply
says which report it answers: one that the replay did not make shows that something is missing.
Memos tell of every other change.
"""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sqlmodel import Session, col, delete, func, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.reading.incoming import Incoming, read_mail
from pbem.mail.transport.interfaces import Arrival, Loss, Mailbox, Position
from pbem.referee.context import Context
from pbem.referee.games.history import jump_dice
from pbem.referee.games.holds import announce_hold, hold
from pbem.referee.games.names import live_games
from pbem.referee.games.open_game import OpenGame
from pbem.referee.incoming.computer import Computer
from pbem.referee.incoming.inbox import Inbox, is_reused
from pbem.referee.incoming.unauthorised import UNKNOWN_TOKEN
from pbem.referee.people import person_for
from pbem.referee.seats import answers_known_report, seats_of
from pbem.referee.tournaments.holds import announce_tournament_hold, hold_tournament
from pbem.referee.tournaments.progress import run_tournaments
from pbem.referee.upkeep.restoring import unrecorded_changes
from pbem.referee.upkeep.restoring.memo_replay import MemoReplay, address_book, drop_letters_to
from pbem.referee.upkeep.restoring.memo_trail import MemoTrail
from pbem.referee.uptime import read_until
from pbem.reports.letters import Notice
from pbem.store.backups import check_empty, copy_tables, open_copy
from pbem.store.database import Database
from pbem.store.memos import Restore, leave_memo
from pbem.store.opening import read_bookmark, write_bookmark
from pbem.store.tables import Heartbeat, InboxRow, OutboxRow, OutboxState
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow, Hold, Seat
from pbem.store.tables.tournaments import TournamentRow

_MEMOS_GONE = "memos that may have been about it are missing from the mailbox"
_MAIL_GONE = "mail that may have been its own has gone from the mailbox"


@dataclass(frozen=True)
class Restored:
    """What a restore did. The fields are the keys of `pbem restore --json`."""

    games: int
    mails: int
    """How many mails were newer than the backup, and were replayed."""
    missing: int
    """How many mails were newer than the backup, and have gone from the mailbox."""
    held: tuple[str, ...]
    unknown_players: tuple[str, ...]
    """Those who wrote with a token of no seat, perhaps to a game newer than the backup."""
    held_tournaments: tuple[str, ...]
    lost: tuple[str, ...]
    """Games and tournaments that began after the backup, and could not be made again."""
    lost_changes: int
    """How many of the host's changes to people and the lobby are lost."""
    before_memos: bool
    """The backup is from a release that left no memos."""


@dataclass(frozen=True)
class _Spooled:
    arrival: Arrival
    """The mail without its bytes, which are in the file."""
    path: Path
    digest: str

    def headers(self) -> Incoming:
        return read_mail(self.path.read_bytes(), oversized=True)


@dataclass
class _Spool:
    """The newer mail, on disk until it can be put in order."""

    inbox: Inbox
    folder: Path
    arrivals: list[_Spooled] = field(default_factory=list)
    in_doubt: bool = False
    """Some of the mailbox could not be read, or it has been restored itself."""

    def stamps(self, folder: str, validity: int) -> dict[int, str]:
        spooled = (each.arrival.position for each in self.arrivals)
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
        if self.inbox.has(arrival):
            return
        if at := arrival.position:
            with self.inbox.database.reading() as db:
                self.in_doubt |= is_reused(db, at)
        path = self.folder / f"{len(self.arrivals)}.eml"
        path.write_bytes(arrival.raw)
        digest = hashlib.sha256(arrival.raw).hexdigest()
        self.arrivals.append(_Spooled(replace(arrival, raw=b""), path, digest))

    def to_replay(self, db: Session, loss: Loss | None, trail: MemoTrail) -> list[_Spooled]:
        """The mails to replay, in order: only those the lost database had, if any may be missing.

        The rest may be the second try of a player who has seen the dice, so it waits for new ones.
        """
        mails = sorted(self.arrivals, key=lambda each: each.arrival.time)
        folders = {(at := each.arrival.position) and (at.folder, at.validity) for each in mails}
        if not loss and all(folder and self.inbox.stamps(*folder) for folder in folders):
            return mails
        handled = {memo.after for memo in trail.memos}
        for index, mail in reversed(list(enumerate(mails))):
            if mail.arrival.seen or mail.digest in handled:
                return mails[: index + 1]
            if not answers_known_report(db, mail.headers()):
                return mails[:index]
        return []


def restore(backup: Path, database: Database, config: Config, mailbox: Mailbox) -> Restored:
    """Restore a backup, all or nothing. It works on a copy, and only reads the mailbox."""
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
    write_bookmark(config, database)
    return restored


def _catch_up(spool: _Spool, mailbox: Mailbox) -> Restored:
    database, config = spool.inbox.database, spool.inbox.config
    with closing(mailbox):
        loss, stored = mailbox.recover(spool), mailbox.read_memos()
    missing = loss.mails if loss else 0
    if spool.in_doubt:
        loss = Loss(missing)
    with database.transaction() as db:
        trail = MemoTrail.find(
            db, stored, read_bookmark(config), has_mail=bool(spool.arrivals or loss)
        )
        last_in = db.exec(select(func.max(InboxRow.id))).one() or 0
        mails = spool.to_replay(db, loss, trail)
        memos_begin = trail.memos[0].at if trail.memos else now()
        since = read_until(db) if trail.starts_late else None
        overdue = (
            unrecorded_changes.overdue(Context(db, config, memos_begin), since) if since else []
        )
    over, memo_replay = _mark_restored(database), MemoReplay(database, config)
    _replay(spool.inbox, mails, trail, memo_replay)
    with database.transaction() as db:
        context = Context(db, config)
        memo_replay.finish(context)
        if trail.starts_late:
            unrecorded_changes.hold_overdue(Context(db, config, memos_begin), overdue)
        if trail.starts_late or trail.broken:
            unrecorded_changes.heed_newcomers(context, (mail.headers() for mail in spool.arrivals))
        _hold_doubtful(context, trail, loss)
        db.exec(delete(Heartbeat))
        games = _reopen_games(context, over - memo_replay.mended, trail)
        held_tournaments = tuple(_reopen_tournaments(context))
        lost = tuple(_tell_of_losses(context, memo_replay))
        return Restored(
            games=len(games),
            mails=len(mails),
            missing=missing,
            held=tuple(row.name for row in games if row.hold),
            unknown_players=_unknown_players(db, last_in),
            held_tournaments=held_tournaments,
            lost=lost,
            lost_changes=memo_replay.lost_changes,
            before_memos=trail.starts_late,
        )


def _replay(inbox: Inbox, mails: list[_Spooled], trail: MemoTrail, memo_replay: MemoReplay) -> None:
    """Replay the mails and the memos in the order in which the lost database had them."""
    database = inbox.database
    with database.reading() as db:
        last_out = db.exec(select(func.max(OutboxRow.id))).one() or 0
        places = trail.places(db, [(mail.digest, mail.arrival.time) for mail in mails])
    memos = list(zip(places, trail.memos, strict=True))[::-1]
    times = {memo.after: memo.at for memo in trail.memos if memo.by_mail}

    def settle(count: int, sent_at: datetime | None) -> None:
        _handle_all(inbox)
        if trail.starts_late or trail.broken:  # Otherwise memos say when a tournament moved on.
            run_tournaments(database, inbox.config)
        while memos and memos[-1][0] <= count:
            _, memo = memos.pop()
            memo_replay.follow(memo)
            sent_at = memo.at
        _mark_restored(database)  # A game may have started.
        if sent_at:
            _drop_letters(database, last_out, sent_at)

    settle(0, None)
    for count, mail in enumerate(mails, 1):
        time = times.get(mail.digest, mail.arrival.time)
        # With no position, so that the daemon fetches it again and marks it as read.
        inbox.keep(replace(mail.arrival, raw=mail.path.read_bytes(), time=time, position=None))
        settle(count, time if mail.arrival.seen else None)


def _mark_restored(database: Database) -> set[int]:
    """Mark the live games as restored, and return the ids of those that are over."""
    with database.transaction() as db:
        for row in live_games(db):
            row.restored_at = now()
        return set(db.exec(select(GameRow.id).where(col(GameRow.awaited).is_(None))))


def _handle_all(inbox: Inbox) -> None:
    computer = Computer(inbox.database, inbox.config)
    while computer.think_next() | inbox.handle_next():
        pass


def _drop_letters(database: Database, after: int, sent_at: datetime) -> None:
    """Drop the replay's letters, which the lost database sent. Each player gets a new report."""
    with database.transaction() as db:
        waiting = select(OutboxRow).where(OutboxRow.state == OutboxState.WAITING)
        for row in db.exec(waiting.where(OutboxRow.id > after)):
            row.state, row.sent_at, row.letter, row.data = OutboxState.DROPPED, sent_at, None, None


def _hold_doubtful(context: Context, trail: MemoTrail, loss: Loss | None) -> None:
    db = context.db
    for row in live_games(db):
        if row.hold is Hold.RESTORE:
            continue
        if trail.broken:
            hold(context, row, Hold.RESTORE, _MEMOS_GONE)
        elif loss and not _played_since(db, row, loss.whole_since or now()):
            hold(context, row, Hold.RESTORE, _MAIL_GONE)
    if trail.broken or (trail.starts_late and loss):
        for event in db.exec(select(TournamentRow).where(~col(TournamentRow.finished))):
            hold_tournament(event, _MEMOS_GONE if trail.broken else _MAIL_GONE)


def _played_since(db: Session, row: GameRow, time: datetime) -> bool:
    later = select(InboxRow.id).where(InboxRow.game_id == row.id, InboxRow.arrived_at >= time)
    return db.exec(later.where(col(InboxRow.played))).first() is not None


def _reopen_games(context: Context, over: set[int], trail: MemoTrail) -> list[GameRow]:
    """Move the dice on, tell the players, and return all games. `over` ended earlier."""
    # By the clock, so that a second restore of one backup also passes the dice of the first.
    floor = round(now().timestamp() * 1000)
    leave_memo(context.db, Restore(dice_floor=floor, in_doubt=trail.broken))
    games = list(context.db.exec(select(GameRow).order_by(col(GameRow.id))))
    for row in games:
        if row.awaited:
            jump_dice(context.db, row, floor)
            row.restored_at = now()
        if row.id not in over:
            tell_players(context, row)
    return games


def _reopen_tournaments(context: Context) -> Iterator[str]:
    """Make the tournaments due again, and announce and name those that are held."""
    for row in context.db.exec(select(TournamentRow).order_by(col(TournamentRow.id))).all():
        if not row.finished:
            row.due_at = now()
        if row.held_at:
            announce_tournament_hold(context, row)
            yield row.name


def _unknown_players(db: Session, after: int) -> tuple[str, ...]:
    """Who wrote with an unknown token, less those whom the restore has just seated."""
    senders = select(InboxRow.sender).where(InboxRow.id > after, InboxRow.note == UNKNOWN_TOKEN)
    seated = select(Seat.address).where(col(Seat.last_report).is_(None))
    return tuple(sorted(filter(None, set(db.exec(senders)) - set(db.exec(seated)))))


def _tell_of_losses(context: Context, memo_replay: MemoReplay) -> Iterator[str]:
    """Tell the players of each lost game and tournament, and yield its name."""
    for game in memo_replay.lost_games.values():
        tell_of_loss(context, "game", game.name, (seat.player for seat in game.seats))
        yield game.name
    for event in memo_replay.lost_tournaments.values():
        if event.state:
            tell_of_loss(context, "tournament", event.name, event.people)
            yield event.name


def tell_players(context: Context, row: GameRow) -> None:
    seats = seats_of(context.db, row.id)
    if row.hold is Hold.RESTORE:
        assert row.hold_reason is not None
        for seat in seats:
            drop_letters_to(context.db, seat)
        hold(context, row, Hold.RESTORE, row.hold_reason)
    if open_game := OpenGame.open(context, row):
        for seat in seats:
            if seat.address and seat.last_report:
                context.mail_seat(seat, Notice("game_restored"), None)
                open_game.resend(seat, None)
    else:
        announce_hold(context, row)


def tell_of_loss(context: Context, what: str, name: str, people: Iterable[str | None]) -> None:
    """Tell people, given by their codes in memos, that a game or a tournament is lost."""
    book = address_book(context.db)
    for code in dict.fromkeys(people):
        if code in book:
            notice = Notice("restoring/lost", facts={"what": what, "name": name})
            context.mail_person(person_for(context.db, book[code]), notice)
