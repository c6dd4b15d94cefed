"""PostgreSQL, which daemons on several machines can share. Its locks are advisory ones."""

import hashlib
import os
from contextlib import AbstractContextManager, nullcontext, suppress
from threading import Lock

from sqlalchemy import Connection, Engine, Table, create_engine, func, make_url, select, true
from sqlalchemy.exc import ArgumentError, DBAPIError

from pbem.failure import Failure

_CLIENT = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10}
_SERVER = "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3"
"""Server settings that free, within a minute, the locks of a machine that loses its power."""


class Postgresql:
    """The `Backend` for PostgreSQL."""

    shared = True

    def __init__(self, url: str, busy_seconds: float) -> None:
        try:
            parts = make_url(url).set(drivername="postgresql+psycopg")
        except (ArgumentError, ValueError):
            raise Failure("database is not a URL such as postgresql://USER@HOST/NAME") from None
        self.name = parts.database or "on PostgreSQL"
        # The host's own settings win: of two options with one name, the server takes the later.
        client = {key: value for key, value in _CLIENT.items() if key not in parts.query}
        own = parts.normalized_query.get("options", [os.environ.get("PGOPTIONS", "")])
        options = " ".join([_SERVER, f"-c lock_timeout={max(1, round(busy_seconds * 1000))}", *own])
        try:
            self.writer = create_engine(
                parts,
                connect_args={**client, "options": options, "client_encoding": "utf8"},
                isolation_level="READ COMMITTED",
                hide_parameters=True,
                max_overflow=-1,
                pool_size=12,
                pool_pre_ping=True,
            )
        except ImportError as error:
            raise Failure(
                "PostgreSQL needs its driver: pip install 'air-armor-pbem[postgresql]'"
            ) from error
        self.reader = self.writer.execution_options(isolation_level="REPEATABLE READ")

    def lane(self, connection: Connection, name: str) -> AbstractContextManager[bool]:
        free = connection.scalar(select(func.pg_try_advisory_xact_lock(_key(name))))
        return nullcontext(bool(free))

    def lease(self) -> "_SessionLease":
        return _SessionLease(self.writer.execution_options(isolation_level="AUTOCOMMIT"))

    def lock_schema(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_key("schema"))))

    def count_on(self, connection: Connection, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))

    def scrub(self) -> bool:
        """Do nothing, since the files are the server's own."""
        return True


class _SessionLease:
    """A lock that lasts as long as a connection of its own."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None
        self._held = False
        self._turn = Lock()

    def held(self) -> bool:
        with self._turn:
            try:
                self._connection = self._connection or self._engine.connect()
                asked = true() if self._held else func.pg_try_advisory_lock(_key("lease"))
                self._held = bool(self._connection.scalar(select(asked)))
            except DBAPIError:
                self._let_go()
                raise
            return self._held

    def release(self) -> None:
        with self._turn:
            with suppress(DBAPIError):
                if self._connection and self._held:  # Closing alone frees it a moment later.
                    self._connection.execute(select(func.pg_advisory_unlock_all()))
            self._let_go()

    def _let_go(self) -> None:
        if self._connection:
            self._connection.invalidate()
            self._connection.close()
        self._connection, self._held = None, False


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"pbem {name}".encode()).digest()[:8], signed=True)
