"""SQLite: one file, with lock files in a folder beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event

_SCRUB_WAIT_SECONDS = 5
"""How long scrubbing waits for readers to finish. Writers wait meanwhile."""


class Sqlite:
    """The `Backend` for SQLite."""

    shared = False

    def __init__(self, path: Path, busy_seconds: float) -> None:
        self.name, self._path = str(path), path
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        self._locks = path.with_name(f"{path.name}.locks")
        # The driver begins only at the first write, so a game can think without locking the file.
        self.writer = _engine(path, busy_seconds, "IMMEDIATE")
        self.reader = _engine(path, busy_seconds, None)
        event.listen(self.reader, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))

    @contextmanager
    def lane(self, connection: Connection, name: str) -> Iterator[bool]:
        lock = _LockFile(self._locks / name)
        try:
            yield lock.held()
        finally:
            lock.release()

    def lease(self) -> "_LockFile":
        return _LockFile(self._locks / "lease")

    def lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def count_on(self, connection: Connection, table: Table) -> None:
        """Do nothing, since SQLite's new ids follow the highest by themselves."""

    def scrub(self) -> bool:
        """Rewrites the file, whose pages keep stale copies of rows, and empties the log."""
        engine = _engine(self._path, _SCRUB_WAIT_SECONDS, None)
        try:
            with engine.connect() as connection:
                # Tried first too, since a log that cannot be emptied would grow by the whole file.
                if not _empty_log(connection):
                    return False
                connection.exec_driver_sql("VACUUM")
                return _empty_log(connection)
        finally:
            engine.dispose()


def _empty_log(connection: Connection) -> bool:
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()


class _LockFile:
    """A lock that excludes other threads and processes, and ends with the process.

    Whoever can read a lock file can hold it, so it is private to its folder's owner.
    """

    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        self._lock = FileLock(
            path,
            mode=0o600,
            thread_local=False,
            fallback_to_soft=False,
            on_acquired=partial(_give_to_owner, path.parent),
        )

    def held(self) -> bool:
        """Take the lock if it is free, and say whether we have it."""
        if not self._lock.is_locked:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release(force=True)


def _give_to_owner(folder: Path, descriptor: int) -> None:
    """Give a lock file to its folder's owner, so that root does not lock the daemon's user out."""
    if os.geteuid() == 0:
        os.fchown(descriptor, folder.stat().st_uid, -1)


def _engine(path: Path, busy_seconds: float, begin: str | None) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": busy_seconds, "isolation_level": begin},
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # A forgotten player's mail must not linger.

    return engine
