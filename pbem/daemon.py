"""The daemon: one thread fetches mail, and another handles it and sends the answers."""

import fcntl
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import Event, Thread

from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.account import connect
from pbem.mail.folders import FolderMailbox
from pbem.mail.transport import Mailbox, MailTrouble, Sender
from pbem.maps.painter import Painter
from pbem.referee.computer import Computer
from pbem.referee.games import release_held_games
from pbem.referee.inbox import Inbox
from pbem.referee.outbox import Outbox
from pbem.reports.render import Renderer
from pbem.store.database import Database, StoreTrouble

log = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
"""How soon a game that another process starts is noticed."""
_PARTING_SECONDS = 3.0
"""How long stopping waits for a server that hangs. An unfinished fetch is simply made again."""


class BackOff:
    """The pauses between tries, doubling from a second to five minutes."""

    def __init__(self) -> None:
        self._pause = 0.0
        self._until = 0.0

    @property
    def over(self) -> bool:
        return time.monotonic() >= self._until

    def fail(self, trouble: object) -> float:
        self._pause = min(max(self._pause * 2, 1.0), 300.0)
        self._until = time.monotonic() + self._pause
        log.warning("%s (trying again in %.0f s)", trouble, self._pause)
        return self._pause

    def succeed(self) -> None:
        self._pause = 0.0


class Daemon:
    def __init__(
        self, database: Database, config: Config, mailbox: Mailbox, sender: Sender
    ) -> None:
        renderer = Renderer(Painter(config.cache_dir), config.template_dirs)
        self._mailbox = mailbox
        self._inbox = Inbox(database, config)
        self._computer = Computer(database, config)
        self._outbox = Outbox(database, config, renderer, sender)
        self._sending = BackOff()
        self._fetched = Event()
        self._outbox.retry_now()
        for name in release_held_games(database, config):
            log.info("%s is no longer held", name)

    def run_once(self, stop: Event) -> None:
        """Handle what waits and all that follows from it, and send. Raises Failure if mail stays.

        Trouble with one server does not keep the other from being used.
        """
        try:
            with closing(self._mailbox):
                self._mailbox.fetch(self._inbox)
        finally:
            while not stop.is_set() and self._handle_next():
                pass
            while not stop.is_set() and self._outbox.send_next():
                pass
        if not stop.is_set() and (waiting := self._outbox.waiting()):
            raise Failure(f"mail is left in the outbox ({waiting}): `pbem game show NAME` says why")

    def run(self, stop: Event) -> None:
        """Serve until `stop` is set, then finish the step in hand."""
        fetcher = Thread(target=self._fetch_until, args=(stop,), name="fetcher", daemon=True)
        fetcher.start()
        try:
            self._work_until(stop)
        finally:
            stop.set()
            fetcher.join(_PARTING_SECONDS)

    def _fetch_until(self, stop: Event) -> None:
        back_off = BackOff()
        with closing(self._mailbox):
            while not stop.is_set():
                try:
                    self._mailbox.fetch(self._inbox)
                    self._fetched.set()
                    self._mailbox.wait(stop)
                    back_off.succeed()
                except Exception as error:  # Whatever a server sends, this thread must live.
                    self._mailbox.close()
                    stop.wait(back_off.fail(error if isinstance(error, Failure) else repr(error)))

    def _work_until(self, stop: Event) -> None:
        back_off = BackOff()
        while not stop.is_set():
            self._fetched.clear()
            try:
                # One of each, so that neither a flood of mail nor a long outbox starves the other.
                busy = self._handle_next() | self._send_next()
                back_off.succeed()
            except StoreTrouble as trouble:
                stop.wait(back_off.fail(trouble))
            else:
                if not busy:
                    self._fetched.wait(_TICK_SECONDS)

    def _handle_next(self) -> bool:
        return self._computer.think_next() | self._inbox.handle_next()

    def _send_next(self) -> bool:
        if not self._sending.over:
            return False
        try:
            tried = self._outbox.send_next()
        except MailTrouble as trouble:
            self._sending.fail(trouble)
            return False
        self._sending.succeed()
        return tried


@contextmanager
def open_daemon(config: Config, home: Path) -> Iterator[Daemon]:
    """`home` is the config's folder, which holds the local mailbox."""
    mailbox, sender = _transports(config, home)
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(config.database)))
        stack.enter_context(_sole_use(config.database))
        yield Daemon(database, config, mailbox, sender)


def _transports(config: Config, home: Path) -> tuple[Mailbox, Sender]:
    if config.mailbox == "local":
        folders = FolderMailbox(home)
        return folders, folders
    return connect(config.address, config.imap, config.smtp, config.oauth)


@contextmanager
def _sole_use(database: Path) -> Iterator[None]:
    """Two daemons on one database would each send every mail."""
    with database.with_name(f"{database.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Failure(f"another `pbem serve` is using {database}: stop it first") from error
        yield
