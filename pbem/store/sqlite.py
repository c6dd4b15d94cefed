"""SQLite: one file, with lock files in a folder beside it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event

_SCRUB_WAIT_SECONDS = 5
"""For readers to finish. Writers wait meanwhile."""


class Sqlite:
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

    def lane(self, connection: Connection, name: str) -> AbstractContextManager[bool]:
        return _flock(self._locks / name)

    def lease(self) -> "_FileLease":
        return _FileLease(self._locks / "lease")

    def lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def count_on(self, connection: Connection, table: Table) -> None:
        """SQLite does so by itself."""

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


class _FileLease:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._stack = ExitStack()
        self._held = False

    def held(self) -> bool:
        if not self._held:
            self.release()
            self._held = self._stack.enter_context(_flock(self._path))
        return self._held

    def release(self) -> None:
        self._held = False
        self._stack.close()


@contextmanager
def _flock(path: Path) -> Iterator[bool]:
    """It excludes other threads too, and ends with the process.

    Whoever can read a lock file can hold it, so it is private to its folder's owner.
    """
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)) as file:
        if os.geteuid() == 0:  # A command run by root must not lock the daemon's user out.
            os.fchown(file.fileno(), path.parent.stat().st_uid, -1)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            free = False
        else:
            free = True
        yield free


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
