"""The daemon's threads. Any daemon handles and renders mail; the leader also fetches and sends."""

import ctypes
import gc
import logging
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from threading import Condition, Event, Thread

from sqlmodel import col, delete

from pbem.config import Config
from pbem.daemon.chores import do_chores
from pbem.daemon.transports import transports
from pbem.failure import Failure, in_words
from pbem.mail.transport.interfaces import Mailbox, MailTrouble, Sender
from pbem.maps.painter import Painter
from pbem.referee.games.releasing import release_held_games
from pbem.referee.incoming.computer import Computer
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.outgoing.outbox import Outbox
from pbem.referee.outgoing.rendering import OutboxRenderer
from pbem.referee.outgoing.stoppages import PROBE_SECONDS, probe_sending
from pbem.referee.upkeep.health import FETCHER, SENDER, WATCH, beat
from pbem.referee.upkeep.mailbox_memos import begin_memos, check_database, memo_trouble, store_memos
from pbem.referee.upkeep.system_date import check_date
from pbem.referee.uptime import BETWEEN_POLLS, BETWEEN_RUNS, note_failed_reading, note_reading
from pbem.reports.render import Renderer
from pbem.store.database import Database, StoreTrouble
from pbem.store.opening import WrongDatabase, open_database, write_bookmark
from pbem.store.tables import Heartbeat, now

log = logging.getLogger(__name__)

_WORKERS = 4
"""How many threads handle mail. They share a core, but a slow game holds up only one."""
_TICK_SECONDS = 0.5
"""How soon work that another process made is noticed."""
_DOZE_SECONDS = 5
"""How often the other workers look for such work, in case the first is busy."""
_BEAT_SECONDS = 10
_MEMO_PAUSE_SECONDS = 15
"""How long to wait after the mailbox has refused a memo."""
_FINISHING_SECONDS = 20
"""How long stopping waits for the steps in hand. An unfinished one is simply done again."""
_PARTING_SECONDS = 3
"""How long stopping waits for a fetch."""
_SLOW_MAIL_SECONDS = 5
"""How long stopping waits for a mail that the server is slow to take."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE = 4 * 2**20
"""The size in bytes from which memory is kept out of the heap. Only a whole map is larger."""


class Wakeup:
    """A signal that there may be new work. A ring between `rings` and `wait` is not missed."""

    def __init__(self) -> None:
        self._condition = Condition()
        self.rings = 0

    def ring(self) -> None:
        with self._condition:
            self.rings += 1
            self._condition.notify_all()

    def wait(self, rings: int, seconds: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: self.rings != rings, seconds)


class BackOff:
    """The pauses between tries, doubling from a second to five minutes."""

    def __init__(self) -> None:
        self._pause = 0.0

    def fail(self, trouble: str) -> float:
        self._pause = min(max(self._pause * 2, 1.0), 300.0)
        log.warning("%s (trying again in %.0f s)", trouble, self._pause)
        return self._pause

    def succeed(self) -> None:
        self._pause = 0.0


def collect_garbage_seldom() -> None:
    """Keep Python's collector from going through all the libraries' objects again and again.

    With the usual settings it does so every few mails, which takes as long as a mail itself.
    """
    gc.freeze()
    gc.set_threshold(50_000)


class Daemon:
    """`pbem serve`: it fetches mail, referees it, sends the answers and does the chores."""

    def __init__(
        self, database: Database, config: Config, mailbox: Mailbox, sender: Sender
    ) -> None:
        self._database, self._config, self._mailbox = database, config, mailbox
        self._computer = Computer(database, config)
        renderer = Renderer(Painter(config.cache_dir), config.template_dirs)
        self._renderer = OutboxRenderer(database, config, renderer)
        self._outbox = Outbox(database, config, sender)
        self._work, self._drawn = Wakeup(), Wakeup()
        self._inbox = Inbox(database, config, self._work.ring)
        self._probe = partial(probe_sending, database, sender)
        self._checked, self._memos_due = False, 0.0
        self._refusal: WrongDatabase | None = None
        self._beaten: dict[str, float] = {}
        self._outbox.retry_now()
        for name in release_held_games(database, config):
            log.info("%s is no longer held", name)

    def run_once(self, stop: Event) -> None:
        """Handle what waits and all that follows from it, and send. Raises Failure if mail stays.

        Trouble with one server does not keep the other from being used.
        """
        check_date(self._database)
        leading = self._database.leads()
        try:
            if leading:
                with closing(self._mailbox):
                    self._fetch(BETWEEN_RUNS)
        except MailTrouble:
            note_failed_reading(self._database)
            raise
        finally:
            self._raise_refusal()
            if leading:
                self._probe()
            _repeat(self._handle_next, stop)
            do_chores(self._database, self._config, once=True)
            _repeat(self._handle_next, stop)
            if leading:
                self._send_all(stop)
            else:
                _repeat(self._renderer.draw_next, stop)
        if leading and (trouble := memo_trouble(self._database)):
            raise Failure(trouble)
        if leading and not stop.is_set() and (waiting := self._outbox.overdue()):
            raise Failure(
                f"mail is left in the outbox ({waiting}): `pbem mail outbox` says why, "
                "unless it waits for the sending rate"
            )

    def run(self, stop: Event) -> None:
        """Serve until `stop` is set, then finish the steps in hand."""
        fetcher = _start(partial(self._fetch_next, stop), stop)
        others = [Thread(target=self._send_until, args=(stop,), daemon=True)]
        others[0].start()
        ticks = (_TICK_SECONDS, *[_DOZE_SECONDS] * (_WORKERS - 1))
        _start(partial(self._probe_next, stop), stop)
        others += [_start(partial(self._work_next, tick), stop) for tick in ticks]
        try:
            _persist(partial(self._do_chores, stop), stop)
        finally:
            stop.set()
            self._work.ring()
            self._drawn.ring()
            deadline = time.monotonic() + _FINISHING_SECONDS
            for thread in others:
                thread.join(max(0, deadline - time.monotonic()))
            fetcher.join(_PARTING_SECONDS)
            if not fetcher.is_alive():
                self._mailbox.close()
            with suppress(StoreTrouble), self._database.transaction() as db:
                db.exec(delete(Heartbeat).where(col(Heartbeat.name) == WATCH))
        self._raise_refusal()

    def _raise_refusal(self) -> None:
        if self._refusal:
            raise self._refusal

    def _check_database(self) -> None:
        """Check, before the first fetch, that this is the database that the mailbox knows."""
        if not self._checked:
            try:
                check_database(self._database, self._mailbox)
            except WrongDatabase as refusal:
                self._refusal = refusal
                raise
            begin_memos(self._database)
            self._checked = True

    def _store_memos(self) -> None:
        due = time.monotonic() >= self._memos_due
        if due and not store_memos(self._database, self._config, self._mailbox):
            self._memos_due = time.monotonic() + _MEMO_PAUSE_SECONDS

    def _fetch(self, next_within: timedelta) -> None:
        began = now()
        self._check_database()
        self._mailbox.fetch(self._inbox)
        write_bookmark(self._config, self._database)
        note_reading(self._database, began, next_within)

    def _fetch_next(self, stop: Event) -> None:
        try:
            if not self._database.leads():
                self._mailbox.close()
                stop.wait(_TICK_SECONDS)
                return
            check_date(self._database)
            with self._heartbeat(FETCHER):
                self._fetch(timedelta(seconds=self._config.imap.poll_seconds) + BETWEEN_POLLS)
            self._mailbox.wait(stop)
        except WrongDatabase:
            stop.set()
        except Exception:
            self._mailbox.close()
            raise

    def _probe_next(self, stop: Event) -> None:
        if leading := self._database.leads():
            check_date(self._database)
            self._probe()
        stop.wait(PROBE_SECONDS if leading else _DOZE_SECONDS)

    def _send_all(self, stop: Event) -> None:
        """Draw and send all that may go now, and wait for the server's answers."""
        self._store_memos()
        await_slow_mail = partial(self._outbox.await_slow_mail, _TICK_SECONDS)
        steps = (self._renderer.draw_next, self._outbox.send_next, await_slow_mail)
        try:
            _repeat(lambda: any(step() for step in steps), stop)
        finally:
            self._outbox.finish(stop, _SLOW_MAIL_SECONDS)

    def _send_until(self, stop: Event) -> None:
        _persist(self._send_next, stop)
        with suppress(StoreTrouble):
            self._outbox.finish(stop, _SLOW_MAIL_SECONDS)

    def _send_next(self) -> None:
        rings = self._drawn.rings
        check_date(self._database)
        if self._database.leads():
            self._store_memos()
            # The outbox has logged trouble with the server, and itself pauses after it.
            with self._heartbeat(SENDER), suppress(MailTrouble):
                if self._outbox.send_next():
                    return
        self._drawn.wait(rings, _TICK_SECONDS)

    def _work_next(self, tick: float) -> None:
        rings = self._work.rings
        check_date(self._database)
        # One of each, so that neither a flood of mail nor a long outbox starves the other.
        if handled := self._handle_next():
            self._work.ring()
        if self._renderer.draw_next():
            self._drawn.ring()
        elif not handled:
            self._work.wait(rings, tick)

    def _handle_next(self) -> bool:
        return self._computer.think_next() | self._inbox.handle_next()

    def _do_chores(self, stop: Event) -> None:
        check_date(self._database)
        do_chores(self._database, self._config)
        stop.wait(2 * _TICK_SECONDS)

    @contextmanager
    def _heartbeat(self, name: str) -> Iterator[None]:
        """Note for `pbem health` whether the step worked."""
        try:
            yield
        except StoreTrouble:
            raise
        except Exception as error:
            self._beaten.pop(name, None)
            with self._database.transaction(name) as db:
                beat(db, name, in_words(error))
            raise
        if name not in self._beaten or time.monotonic() > self._beaten[name] + _BEAT_SECONDS:
            with self._database.transaction(name) as db:
                beat(db, name)
            self._beaten[name] = time.monotonic()


def _repeat(step: Callable[[], bool], stop: Event) -> None:
    while not stop.is_set() and step():
        pass


def _start(step: Callable[[], None], stop: Event) -> Thread:
    thread = Thread(target=_persist, args=(step, stop), daemon=True)
    thread.start()
    return thread


def _persist(step: Callable[[], None], stop: Event) -> None:
    """Repeat a step until stopped, with growing pauses after failures."""
    back_off = BackOff()
    while not stop.is_set():
        try:
            step()
            back_off.succeed()
        except Exception as error:  # Whatever a server or the disk does, the thread must live.
            stop.wait(back_off.fail(in_words(error)))


@contextmanager
def open_daemon(config: Config, home: Path) -> Iterator[Daemon]:
    keep_the_heap_small()
    mailbox, sender = transports(config, home)
    with closing(sender), open_database(config) as database:
        if not database.backend.shared and not database.leads():
            raise Failure(f"another `pbem serve` is using {database.backend.name}: stop it first")
        yield Daemon(database, config, mailbox, sender)


def keep_the_heap_small() -> None:
    """Tell glibc to give memory back. Call it before any thread starts.

    glibc gives each thread a heap, and each heap would keep room for the largest map drawn in it.
    So all share one, and what is large is kept out of it and given back at once.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _LARGE)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)
