"""The checks that `pbem doctor` runs, in order: each needs the one before."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from sqlmodel import delete, false

from pbem.config import Config
from pbem.daemon.transports import connect
from pbem.doctor.findings import Finding
from pbem.doctor.mail_watch import MailWatch
from pbem.doctor.round_trips import RoundTrips
from pbem.failure import ExplainedError, Failure
from pbem.mail.transport.interfaces import MailTrouble
from pbem.mail.transport.local_folders import FolderMailbox
from pbem.mail.transport.smtp import SmtpSender
from pbem.store.opening import WrongDatabase, open_database
from pbem.store.tables import Heartbeat


def examine(
    config: Config, home: Path, to: str | None, seconds: float, tell: Callable[[str], None]
) -> Iterator[Finding]:
    """Run the checks. `home` is the config's folder, and each mail is awaited for `seconds`."""
    yield _database(config)
    if config.mailbox == "local":
        yield _local_mailbox(home)
        return
    try:
        mailbox, sender = connect(config.address, config.imap, config.smtp, config.oauth)
    except Failure as error:
        yield Finding("settings", "failed", str(error))
        return
    with closing(mailbox):
        watch = None
        try:
            watch = MailWatch(mailbox)
            yield Finding("imap", "ok", f"logged in as {config.imap.user}")
        except Failure as error:
            yield Finding("imap", "failed", str(error))
        yield (smtp := _smtp(sender))
        if watch is None or smtp.result != "ok":
            yield Finding("delivery", "skipped", "it needs both servers")
            return
        try:
            yield from RoundTrips(config, sender, watch, seconds, tell).all(to)
        except MailTrouble as error:
            yield Finding("connection", "failed", str(error))


def _database(config: Config) -> Finding:
    try:
        with open_database(config) as database, database.transaction() as db:
            db.exec(delete(Heartbeat).where(false()))
    except WrongDatabase as error:
        return Finding("database", "failed", str(error))
    except ExplainedError as error:
        return Finding("database", "failed", f"{error}; check `database` in the config")
    except OSError as error:
        detail = f"{error.filename}: {error.strerror}; check `database` in the config"
        return Finding("database", "failed", detail)
    return Finding("database", "ok", "it is up to date and can be written")


def _local_mailbox(home: Path) -> Finding:
    folders = FolderMailbox(home)
    for folder in (folders.inbox, folders.sent):
        if not os.access(folder, os.R_OK | os.W_OK):
            return Finding("folders", "failed", f"let this user read and write {folder}")
    return Finding("folders", "ok", f"mail is read from {folders.inbox}, and no server is used")


def _smtp(sender: SmtpSender) -> Finding:
    try:
        sender.try_login()
    except MailTrouble as error:
        return Finding("smtp", "failed", str(error))
    return Finding("smtp", "ok", "the server lets the referee in")
