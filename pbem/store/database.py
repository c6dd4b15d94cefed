"""Opening the database, and its two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlmodel import Session

from pbem.failure import Failure
from pbem.store.schema import upgrade

_BUSY_SECONDS = 30


class StoreTrouble(Failure):
    """The database is locked, full or out of reach. The transaction left no trace."""


class Database:
    """Creates the file if need be, and brings its tables up to date. Threads may share it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        # A transaction that reads first and then writes would fail at once under a plain BEGIN.
        self._writer = _engine(path, "BEGIN IMMEDIATE")
        self._reader = _engine(path, "BEGIN")
        try:
            with self._writer.begin() as connection:
                upgrade(connection, path)
        except DatabaseError as error:
            self.close()
            raise self._trouble(error) from error

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commits at the end, or rolls back. It locks out other writers: keep it short."""
        with self._session(self._writer) as session, session.begin():
            yield session

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view, which holds up nobody."""
        with self._session(self._reader) as session:
            yield session

    def close(self) -> None:
        self._writer.dispose()
        self._reader.dispose()

    @contextmanager
    def _session(self, engine: Engine) -> Iterator[Session]:
        try:
            with Session(engine, expire_on_commit=False) as session:
                yield session
        except OperationalError as error:
            raise self._trouble(error) from error

    def _trouble(self, error: DatabaseError) -> StoreTrouble:
        return StoreTrouble(f"cannot use the database {self._path}: {error.orig}")


def _engine(path: Path, begin: str) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _BUSY_SECONDS},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # The driver would open no transaction for a SELECT.
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA foreign_keys=ON")

    @event.listens_for(engine, "begin")
    def open_transaction(connection: Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
