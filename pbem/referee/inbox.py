"""Keeping the mail that arrives, and handling each one exactly once."""

import hashlib
import logging
import traceback
from dataclasses import dataclass

from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.mail.reading import Incoming, read_mail
from pbem.mail.robots import Kind
from pbem.mail.transport import Arrival
from pbem.referee.computer import announce_hold, take_computers_orders
from pbem.referee.exchange import Exchange
from pbem.referee.post import Post, Prompt
from pbem.referee.seats import identify
from pbem.referee.sitting import Sitting
from pbem.reports.letters import Notice
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import FolderRow, GameRow, InboxRow, InboxState, Seat, Task

log = logging.getLogger(__name__)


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
        digest = hashlib.sha256(arrival.raw).hexdigest()
        row = InboxRow(digest=digest, arrived_at=arrival.time, raw=arrival.raw)
        if arrival.oversized:
            row.state, row.note = InboxState.SET_ASIDE, "too large to fetch"
        with self.database.transaction() as db:
            if at := arrival.position:
                db.merge(FolderRow(name=at.folder, validity=at.validity, uid=at.uid))
            if known := db.exec(select(InboxRow.id).where(InboxRow.digest == digest)).first():
                log.info("ignored a copy of mail %d", known)
                return
            db.add(row)
        if arrival.oversized:
            log.error("mail %d is set aside: %s", row.id, row.note)

    def handle_next(self) -> bool:
        """Handle the oldest waiting mail. False if there is none."""
        with self.database.reading() as db:
            waiting = select(InboxRow).where(InboxRow.state == InboxState.WAITING)
            row = db.exec(waiting.order_by(col(InboxRow.id)).limit(1)).first()
        if row is None:
            return False
        try:
            mail = None if row.raw is None else read_mail(row.raw)
            with self.database.transaction() as db:
                _handle(Post(db, self.config), db.get_one(InboxRow, row.id), mail)
        except StoreTrouble:
            raise  # Not the mail's fault: it goes on waiting.
        except Exception as error:
            self._set_aside(row.id, error)
        return True

    def _set_aside(self, mail_id: int, error: Exception) -> None:
        with self.database.transaction() as db:
            row = db.get_one(InboxRow, mail_id)
            row.state, row.note = InboxState.SET_ASIDE, "".join(traceback.format_exception(error))
        # The error's own words might give away a secret to a host who plays.
        log.error("mail %d is set aside: it caused a %s", mail_id, type(error).__name__)


def _handle(post: Post, row: InboxRow, mail: Incoming | None) -> None:
    row.state, row.raw = InboxState.HANDLED, None
    if mail is None:
        _handle_computers(post, row)
        return
    row.headers = mail.headers
    if reason := _handle_players(post, row, mail):
        row.state, row.note = InboxState.IGNORED, reason
        log.info("ignored mail %d from %s: %s", row.id, mail.sender or "no one address", reason)


def _handle_players(post: Post, row: InboxRow, mail: Incoming) -> str | None:
    """Returns why the mail gets no answer, if it gets none."""
    if mail.kind is not Kind.ORDERS:
        return f"automatic mail ({mail.kind})"
    author = identify(post.db, mail, row.arrived_at)
    if author is None:
        return "it has no token that belongs to its sender"
    fingerprint = _fingerprint(mail)
    if _seen(post.db, fingerprint):
        return "it was delivered before"
    row.seat_id, row.text, row.fingerprint = author.seat.id, mail.text, fingerprint
    game, prompt = post.db.get_one(GameRow, author.seat.game_id), Prompt(mail.message_id)
    if sitting := Sitting.open(post, game):
        Exchange(sitting, author, mail.text, prompt).answer()
        sitting.close()
        log.info("%s: handled mail %d from %s", game.name, row.id, mail.sender)
    else:
        post.send(author.seat, Notice("game_held"), prompt)
        log.error("%s is held: `pbem game show %s` says why", game.name, game.name)
    return None


def _handle_computers(post: Post, row: InboxRow) -> None:
    task = post.db.get_one(Task, row.task_id)
    row.seat_id = task.seat_id
    game = post.db.get_one(GameRow, post.db.get_one(Seat, task.seat_id).game_id)
    if sitting := Sitting.open(post, game):
        row.note = take_computers_orders(sitting, task, row.text)
        sitting.close()
        if row.note:
            log.warning("%s: the computer's orders in mail %d were refused", game.name, row.id)
    else:
        announce_hold(post, game)


def _fingerprint(mail: Incoming) -> str:
    """More than the Message-ID, which some programs leave out and some use twice."""
    tags = sorted({str(tag) for tag in mail.tags})
    facts = (mail.sender, tags, mail.message_id, mail.in_reply_to, mail.date, mail.text)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _seen(db: Session, fingerprint: str) -> bool:
    earlier = select(InboxRow.id).where(InboxRow.fingerprint == fingerprint)
    return db.exec(earlier).first() is not None
