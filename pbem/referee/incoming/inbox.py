"""Keeping the mail that arrives, and handling each one exactly once."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select

from pbem.config import Config
from pbem.mail.reading.incoming import Incoming, read_mail
from pbem.mail.reading.own_text import Known
from pbem.mail.transport.interfaces import WITHHELD, Arrival, Position
from pbem.referee.context import Context
from pbem.referee.incoming.admission import admit
from pbem.referee.incoming.computer import handle_computers
from pbem.referee.incoming.crashed_mail import set_aside
from pbem.referee.incoming.senders import Sender, identify, recall, writer_of
from pbem.referee.uptime import date_in_doubt, reading_interval
from pbem.reports.letters import Notice
from pbem.store.database import Database, StoreTrouble, game_lane
from pbem.store.tables import FolderRow, InboxRow, InboxState, storable

log = logging.getLogger(__name__)

_IS_WAITING = col(InboxRow.state) == InboxState.WAITING


@dataclass(frozen=True)
class Inbox:
    """The stored mail: the fetcher adds to it, and the workers handle it, a game at a time."""

    database: Database
    config: Config
    on_keep: Callable[[], None] = lambda: None
    """A function that is called after each mail is stored."""

    def stamps(self, folder: str, validity: int) -> dict[int, str]:
        here = (FolderRow.folder == folder, FolderRow.validity == validity)
        with self.database.reading() as db:
            return dict(db.exec(select(FolderRow.uid, FolderRow.stamp).where(*here)).all())

    def has(self, arrival: Arrival) -> bool:
        """Whether these very bytes have been here before."""
        with self.database.reading() as db:
            return _copy_of(db, arrival) is not None

    def keep(self, arrival: Arrival) -> None:
        """Store a mail unread, unless these very bytes have been here before."""
        row = InboxRow(
            digest=_digest(arrival),
            arrived_at=arrival.time,
            raw=arrival.raw,
            oversized=arrival.oversized,
            game_id=self._likely_game(arrival.raw),
        )
        with self.database.transaction("fetcher") as db:
            at = arrival.position
            if known := _copy_of(db, arrival):
                log.info("ignored a copy of mail %d", known)
            else:
                if at and is_reused(db, at):
                    _go_back(Context(db, self.config), at.folder, at.uid)
                db.add(row)
            if at:
                _note(db, at)
        self.on_keep()

    def withheld(self, at: Position, time: datetime) -> None:
        facts = {"folder": at.folder, "arrived": f"{time:%Y-%m-%d %H:%M} UTC"}
        notice = Notice("alerts/withheld", facts=facts, about=f"{at.uid} in {at.folder}")
        with self.database.transaction("fetcher") as db:
            _note(db, at)
            Context(db, self.config).alert_host(notice)

    def went_back(self, folder: str, next_uid: int) -> None:
        with self.database.transaction("fetcher") as db:
            _go_back(Context(db, self.config), folder, next_uid)

    def unreadable(self, folder: str, why: str) -> None:
        log.warning("cannot read %s: %s", folder, why)
        notice = Notice("alerts/unreadable", facts={"folder": folder, "why": storable(why)})
        with self.database.transaction("fetcher") as db:
            Context(db, self.config).alert_host(notice)

    def doubts_date(self) -> bool:
        with self.database.reading() as db:
            return date_in_doubt(db)

    def fetch_interval(self) -> timedelta:
        with self.database.reading() as db:
            return reading_interval(db)

    def handle_next(self) -> bool:
        """Handle the oldest mail of a game that no one else is at. False if there is none."""
        with self.database.reading() as db:
            waiting = select(InboxRow.game_id).where(_IS_WAITING).group_by(col(InboxRow.game_id))
            games = db.exec(waiting.order_by(func.min(InboxRow.id))).all()
        return any(map(self._handle_oldest, games))

    def _likely_game(self, raw: bytes) -> int | None:
        """A mail's game, going by its headers. Handling moves the mail on if that was wrong."""
        try:
            with self.database.reading() as db:
                return identify(Context(db, self.config), read_mail(raw, oversized=True)).game_id
        except StoreTrouble:
            raise
        except Exception:  # It must be stored even so. Handling will set it aside.
            return None

    def _handle_oldest(self, game_id: int | None) -> bool:
        mail_id = None
        try:
            with self.database.transaction_if_free(game_lane(game_id)) as db:
                if db is None or (row := _oldest(db, game_id)) is None:
                    return False
                mail_id = row.id
                _handle(Context(db, self.config, row.arrived_at), row)
        except StoreTrouble:
            raise  # Not the mail's fault: it goes on waiting.
        except Exception as error:
            if mail_id is None:
                raise
            with self.database.transaction(game_lane(game_id)) as db:
                set_aside(Context(db, self.config), db.get_one(InboxRow, mail_id), error)
        else:
            _log_fate(row)
        return True


def is_reused(db: Session, at: Position) -> bool:
    """Whether a new mail in this place shows that the server has gone back to an earlier state."""
    from_here = select(FolderRow).where(
        FolderRow.folder == at.folder, FolderRow.validity == at.validity, FolderRow.uid >= at.uid
    )
    row = db.exec(from_here.order_by(col(FolderRow.uid)).limit(1)).first()
    return row is not None and (row.uid, row.stamp) != (at.uid, WITHHELD)


def _go_back(context: Context, folder: str, next_uid: int) -> None:
    log.warning("%s has gone back to an earlier state: the server may have lost mail", folder)
    reused = (col(FolderRow.folder) == folder, col(FolderRow.uid) >= next_uid)
    context.db.exec(delete(FolderRow).where(*reused))
    context.alert_host(Notice("alerts/went_back", facts={"folder": folder}, about=folder))


def _note(db: Session, at: Position) -> None:
    """Record that a mail has been fetched. It replaces any row from before a renumbering."""
    db.merge(FolderRow(folder=at.folder, uid=at.uid, validity=at.validity, stamp=at.stamp))


def _digest(arrival: Arrival) -> str:
    return hashlib.sha256(arrival.raw).hexdigest()


def _copy_of(db: Session, arrival: Arrival) -> int | None:
    return db.exec(select(InboxRow.id).where(InboxRow.digest == _digest(arrival))).first()


def _oldest(db: Session, game_id: int | None) -> InboxRow | None:
    waiting = select(InboxRow).where(_IS_WAITING, InboxRow.game_id == game_id)
    return db.exec(waiting.order_by(col(InboxRow.id)).limit(1)).first()


def _handle(context: Context, row: InboxRow) -> None:
    if row.raw is None:
        handle_computers(context, row)
        row.state = InboxState.HANDLED
        return
    mail, sender = _read(context, row.raw, oversized=row.oversized)
    if sender.game_id != row.game_id:
        row.game_id = sender.game_id
        return
    reason = admit(context, row, mail, sender)
    row.state, row.note = InboxState.IGNORED if reason else InboxState.HANDLED, reason or ""
    row.raw, row.sender, row.headers = None, mail.sender, storable(mail.headers)


def _read(context: Context, raw: bytes, *, oversized: bool) -> tuple[Incoming, Sender]:
    """The whole mail and its sender, whose earlier mails help to tell his words from his quote."""
    writer = None

    def history(headers: Incoming) -> Known:
        nonlocal writer
        writer = writer_of(context.db, headers)
        return recall(context.db, context.config, headers, writer)

    mail = read_mail(raw, oversized=oversized, recall=history)
    mail = replace(mail, text=storable(mail.text))
    return mail, identify(context, mail, writer)


def _log_fate(row: InboxRow) -> None:
    if row.task_id is None and row.state is not InboxState.WAITING:
        reason = f": {row.note}" if row.note else ""
        log.info("%s mail %d from %s%s", row.state, row.id, row.sender or "no one address", reason)
