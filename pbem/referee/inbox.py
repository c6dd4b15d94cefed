"""Keeping the mail that arrives, and handling each one exactly once."""

import hashlib
import logging
from dataclasses import dataclass, replace

from sqlmodel import Session, col, func, select

from pbem.config import Config
from pbem.mail.reading import Incoming, read_mail
from pbem.mail.transport import Arrival, Position
from pbem.referee.admission import admit, game_for
from pbem.referee.computer import handle_computers
from pbem.referee.crashed_mail import set_aside
from pbem.referee.post import Post
from pbem.reports.letters import Notice
from pbem.store.database import Database, StoreTrouble, game_lane
from pbem.store.tables.columns import storable
from pbem.store.tables.mail import FolderRow, InboxRow, InboxState

log = logging.getLogger(__name__)

_IS_WAITING = col(InboxRow.state) == InboxState.WAITING


@dataclass(frozen=True)
class Inbox:
    database: Database
    config: Config

    def last_uid(self, folder: str, validity: int) -> int:
        with self.database.reading() as db:
            row = db.get(FolderRow, folder)
        return row.uid if row and row.validity == validity else 0

    def keep(self, arrival: Arrival) -> None:
        """Store a mail unread, unless these very bytes have been here before."""
        row = InboxRow(
            digest=hashlib.sha256(arrival.raw).hexdigest(),
            arrived_at=arrival.time,
            raw=arrival.raw,
            oversized=arrival.oversized,
            game_id=self._likely_game(arrival.raw),
        )
        with self.database.transaction("fetcher") as db:
            if known := db.exec(select(InboxRow.id).where(InboxRow.digest == row.digest)).first():
                log.info("ignored a copy of mail %d", known)
            else:
                db.add(row)
                if arrival.withheld and arrival.position:
                    _give_up(Post(db, self.config), row, arrival.position)
            if at := arrival.position:
                db.merge(FolderRow(name=at.folder, validity=at.validity, uid=at.uid))

    def handle_next(self) -> bool:
        """Handle the oldest mail of a game that no one else is at. False if there is none."""
        with self.database.reading() as db:
            waiting = select(InboxRow.game_id).where(_IS_WAITING).group_by(col(InboxRow.game_id))
            games = db.exec(waiting.order_by(func.min(InboxRow.id))).all()
        return any(map(self._handle_oldest, games))

    def _likely_game(self, raw: bytes) -> int | None:
        """By the headers alone. Handling moves the mail on if that was wrong."""
        try:
            with self.database.reading() as db:
                return game_for(db, read_mail(raw, oversized=True))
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
                _handle(Post(db, self.config, row.arrived_at), row)
        except StoreTrouble:
            raise  # Not the mail's fault: it goes on waiting.
        except Exception as error:
            if mail_id is None:
                raise
            with self.database.transaction(game_lane(game_id)) as db:
                set_aside(Post(db, self.config), db.get_one(InboxRow, mail_id), error)
        else:
            _log_fate(row)
        return True


def _give_up(post: Post, row: InboxRow, at: Position) -> None:
    row.state, row.note, row.raw = InboxState.IGNORED, "the server would not hand it over", None
    facts = {"folder": at.folder, "arrived": f"{row.arrived_at:%Y-%m-%d %H:%M} UTC"}
    post.to_host(Notice("alerts/withheld", facts=facts, about=row.digest))


def _oldest(db: Session, game_id: int | None) -> InboxRow | None:
    waiting = select(InboxRow).where(_IS_WAITING, InboxRow.game_id == game_id)
    return db.exec(waiting.order_by(col(InboxRow.id)).limit(1)).first()


def _handle(post: Post, row: InboxRow) -> None:
    if row.raw is None:
        handle_computers(post, row)
        row.state = InboxState.HANDLED
        return
    mail = _read(row.raw, oversized=row.oversized)
    if (game_id := game_for(post.db, mail)) != row.game_id:
        row.game_id = game_id
        return
    reason = admit(post, row, mail)
    row.state, row.note = InboxState.IGNORED if reason else InboxState.HANDLED, reason or ""
    row.raw, row.sender, row.headers = None, mail.sender, storable(mail.headers)


def _read(raw: bytes, *, oversized: bool) -> Incoming:
    mail = read_mail(raw, oversized=oversized)
    return replace(mail, text=storable(mail.text))


def _log_fate(row: InboxRow) -> None:
    if row.task_id is None and row.state is not InboxState.WAITING:
        reason = f": {row.note}" if row.note else ""
        log.info("%s mail %d from %s%s", row.state, row.id, row.sender or "no one address", reason)
