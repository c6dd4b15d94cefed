"""Putting memos in the mailbox, and telling from those there whether this is the right database."""

import logging
from contextlib import closing
from datetime import timedelta

from sqlmodel import col, delete, select

from pbem.config import Config
from pbem.failure import in_words
from pbem.mail.transport.interfaces import Mailbox, MailTrouble
from pbem.referee.context import Context
from pbem.referee.upkeep.health import beat
from pbem.reports.letters import Notice
from pbem.store.database import Database
from pbem.store.memos import Memo, Signer, Start, last_stored, leave_memo, mark_stored, memo_is_owed
from pbem.store.opening import Bookmark, missing, outdated, write_bookmark
from pbem.store.tables import GameRow, Heartbeat, MemoRow, now

log = logging.getLogger(__name__)

_MEMOS = "memos"
"""The name of a lane, and of a heartbeat that exists while memos cannot be stored."""
_CHECKED = 5
_LONG_TROUBLE = timedelta(minutes=30)
_WAITING = select(MemoRow).where(col(MemoRow.number).is_(None)).order_by(col(MemoRow.id)).limit(1)


def check_database(database: Database, mailbox: Mailbox) -> None:
    """Raise WrongDatabase if the mailbox has memos that this database lacks."""
    texts, name = mailbox.read_memos(_CHECKED).texts, database.backend.name
    with database.reading() as db:
        if texts and not Bookmark.of(db).used:
            raise missing(name, "the mailbox holds the memos of one")
        for memo in filter(None, map(Signer(db).read, texts)):
            if not db.exec(select(MemoRow.id).where(MemoRow.code == memo.code)).first():
                raise outdated(name, "the mailbox holds memos of later changes")


def begin_memos(database: Database) -> None:
    """Give a database from before there were memos its first, so that their loss would show."""
    with database.transaction() as db:
        if db.exec(select(GameRow.id)).first() and not db.exec(select(MemoRow.id)).first():
            leave_memo(db, Start())


def store_memos(database: Database, config: Config, mailbox: Mailbox) -> bool:
    """Put the waiting memos in the mailbox. False if it refuses. Raises WrongDatabase."""
    with database.reading() as db:
        if not db.exec(_WAITING).first():
            return True
    write_bookmark(config, database)
    try:
        with closing(mailbox.twin()) as twin:
            check_database(database, twin)
            while _store_next(database, config, twin):
                pass
    except MailTrouble as trouble:
        _note_trouble(database, config, in_words(trouble))
        return False
    return True


def memo_trouble(database: Database) -> str | None:
    """Why mail is waiting for a memo, if it is."""
    with database.reading() as db:
        heartbeat = db.get(Heartbeat, _MEMOS)
        return heartbeat.trouble if heartbeat else None


def store_hosts_memos(database: Database, config: Config, mailbox: Mailbox) -> None:
    """Store a host's command's memos, once the mailbox's settings are known to work."""
    with database.reading() as db:
        known_to_work = config.mailbox == "local" or last_stored(db)
    if known_to_work:
        store_memos(database, config, mailbox)


def _store_next(database: Database, config: Config, mailbox: Mailbox) -> bool:
    """Put the oldest waiting memo in the mailbox. A kill may repeat one, which is harmless."""
    with database.transaction_if_free(_MEMOS) as db:
        if db is None or (row := db.exec(_WAITING).first()) is None:
            return False
        last = last_stored(db)
        memo = Memo.of(row, last.code if last else None)
        mailbox.add_memo(config.address, Signer(db).signed(memo))
        mark_stored(db, row)
        db.exec(delete(Heartbeat).where(col(Heartbeat.name) == _MEMOS))
    return True


def _note_trouble(database: Database, config: Config, trouble: str) -> None:
    log.warning("cannot put a memo in the mailbox: %s", trouble)
    with database.transaction_if_free(_MEMOS) as db:
        if db and db.exec(select(memo_is_owed())).one():
            beat(db, _MEMOS, f"mail waits until the mailbox takes a memo: {trouble}")
            if db.get_one(Heartbeat, _MEMOS).at < now() - _LONG_TROUBLE:
                Context(db, config).alert_host(Notice("alerts/memos", facts={"trouble": trouble}))
