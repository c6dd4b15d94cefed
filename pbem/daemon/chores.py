"""Timed jobs. Of several daemons, one does each, and a restart does not repeat it early."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlmodel import col, delete, select, update

from pbem.config import Config
from pbem.failure import in_words
from pbem.referee.address_changes import VALID_FOR
from pbem.referee.archives.publishing import keep_site
from pbem.referee.context import Context
from pbem.referee.deadlines import watch_clocks
from pbem.referee.forgetting.leaving import forget_leavers
from pbem.referee.games.endings import send_owed_seeds
from pbem.referee.lobby.observers import send_bulletins
from pbem.referee.outgoing.resending import drop_kept_letters
from pbem.referee.tournaments.progress import run_tournaments
from pbem.referee.upkeep.health import FETCHER, WATCH
from pbem.referee.uptime import date_in_doubt
from pbem.reports.letters import Notice
from pbem.store.database import Database, StoreTrouble
from pbem.store.memos import memo_is_owed
from pbem.store.tables import AddressRow, Heartbeat, InboxRow, InboxState, now

log = logging.getLogger(__name__)

_LONG_TROUBLE = timedelta(minutes=30)
_IGNORED_KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Chore:
    """A job that the daemon does at an interval."""

    name: str
    every: timedelta
    run: Callable[[Database, Config], None]
    """The job, which opens its own transactions. If a kill cuts it short, it runs again."""
    eager: bool = False
    """Whether `serve --once` does it even if it is not due, because it follows from mail."""


def _watch(database: Database, config: Config) -> None:
    """Alert the host if the mailbox has long been unreadable."""
    with database.transaction() as db:
        heartbeat = db.get(Heartbeat, FETCHER)
        if heartbeat and heartbeat.trouble and heartbeat.at < now() - _LONG_TROUBLE:
            Context(db, config).alert_host(
                Notice("alerts/deaf", facts={"trouble": heartbeat.trouble})
            )


def _tidy(database: Database, _: Config) -> None:
    """Delete lapsed requests and old letters, and all but the hash of mail that did nothing."""
    with database.transaction() as db:
        if date_in_doubt(db):
            return
        unconfirmed = col(AddressRow.token).is_not(None)
        lapsed = col(AddressRow.asked_at) < now() - VALID_FOR
        db.exec(delete(AddressRow).where(unconfirmed, lapsed))
        old = col(InboxRow.arrived_at) < now() - _IGNORED_KEPT_FOR
        done = col(InboxRow.state).in_((InboxState.IGNORED, InboxState.HANDLED))
        idle = col(InboxRow.seat_id).is_(None) & (col(InboxRow.text) == "")
        kept = update(InboxRow).where(done, idle, old, col(InboxRow.headers) != "")
        db.exec(kept.values(headers="", sender=None))
        drop_kept_letters(db)


def _publish(database: Database, config: Config) -> None:
    """Update the site. It shows finished games' seeds, so it waits for memos as mail does."""
    with database.reading() as db:
        must_wait = db.exec(select(memo_is_owed())).one()
    if not must_wait:
        keep_site(database, config)


CHORES = (
    Chore(WATCH, timedelta(seconds=30), _watch),
    Chore("clocks", timedelta(minutes=1), watch_clocks),
    Chore("tournaments", timedelta(seconds=10), run_tournaments, eager=True),
    Chore("seeds", timedelta(seconds=30), send_owed_seeds, eager=True),
    Chore("leavers", timedelta(seconds=30), forget_leavers),
    Chore("site", timedelta(minutes=5), _publish),
    Chore("bulletins", timedelta(minutes=1), send_bulletins),
    Chore("tidy", timedelta(hours=1), _tidy),
)


def do_chores(database: Database, config: Config, *, once: bool = False) -> None:
    with database.reading() as db:
        last = {heartbeat.name: heartbeat.at for heartbeat in db.exec(select(Heartbeat))}
    for chore in CHORES:
        if once and chore.eager:
            _do(replace(chore, every=timedelta()), database, config)
        elif _is_due(chore, last.get(chore.name)):
            _do(chore, database, config)


def _is_due(chore: Chore, last: datetime | None) -> bool:
    return last is None or abs(now() - last) >= chore.every


def _do(chore: Chore, database: Database, config: Config) -> None:
    with database.transaction_if_free(f"chore-{chore.name}") as db:
        if db is None:
            return
        heartbeat = db.get(Heartbeat, chore.name)
        if not _is_due(chore, heartbeat.at if heartbeat else None):
            return
        trouble = None
        try:
            chore.run(database, config)
        except StoreTrouble:
            raise
        except Exception as error:
            trouble = in_words(error)
            log.error("the chore %s: %s", chore.name, trouble)
        db.merge(Heartbeat(name=chore.name, at=now(), trouble=trouble))
