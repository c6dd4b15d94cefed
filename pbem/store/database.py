"""Opening the database, and its kinds of transaction."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy.exc import DatabaseError, DBAPIError, InterfaceError, OperationalError
from sqlmodel import Session

from pbem.failure import ExplainedError
from pbem.store.backend import Backend
from pbem.store.memo_triggers import game_lane as game_lane
from pbem.store.memo_triggers import leaving_memos
from pbem.store.postgresql import Postgresql
from pbem.store.schema import upgrade
from pbem.store.sqlite import Sqlite

_BUSY_SECONDS = 30
_RETRY_SECONDS = 0.005


class StoreTrouble(ExplainedError):
    """The database is locked, full or out of reach. The transaction left no trace."""


def backend_for(where: Path | str) -> Backend:
    if isinstance(where, Path):
        return Sqlite(where, _BUSY_SECONDS)
    return Postgresql(where, _BUSY_SECONDS)


def store_trouble(backend: Backend, error: DBAPIError) -> StoreTrouble:
    words = str(error.orig).partition("\n")[0]  # PostgreSQL's further lines may quote a row.
    return StoreTrouble(f"cannot use the database {backend.name}: {words}")


class Database:
    """An SQLite file or a PostgreSQL database, with its tables brought up to date.

    Each transaction that writes runs in a lane: a named lock, such as one game's, that it has to
    itself among all threads and processes. On SQLite its first write also locks out every other
    writer, so do slow work before that.
    """

    def __init__(self, where: Path | str) -> None:
        self.backend = backend_for(where)
        self._lease = self.backend.lease()
        try:
            upgrade(self.backend)
        except DatabaseError as error:
            self.close()
            raise store_trouble(self.backend, error) from error

    @contextmanager
    def transaction(self, lane: str = "general") -> Iterator[Session]:
        """Wait for the lane, and run a transaction in it. It commits at the end, or rolls back."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            with self.transaction_if_free(lane) as db:
                if db is not None:
                    yield db
                    return
            if time.monotonic() > deadline:
                raise StoreTrouble(f"cannot use the database {self.backend.name}: {lane} is locked")
            time.sleep(_RETRY_SECONDS)

    @contextmanager
    def transaction_if_free(self, lane: str) -> Iterator[Session | None]:
        """Run a transaction in the lane, or give None if the lane is taken."""
        with (
            self._troubles(),
            ExitStack() as until_committed,
            Session(self.backend.writer, expire_on_commit=False) as db,
            db.begin(),
        ):
            try:
                free = until_committed.enter_context(self.backend.lane(db.connection(), lane))
            except OSError as error:
                raise StoreTrouble(f"cannot lock {error.filename}: {error.strerror}") from error
            with leaving_memos(db, lane):
                yield db if free else None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Give a session that only reads, sees one moment, and holds up nobody."""
        with self._troubles(), Session(self.backend.reader, expire_on_commit=False) as db:
            yield db

    def leads(self) -> bool:
        """Whether this is the leader: the first user of the database to ask, until it closes."""
        with self._troubles():
            return self._lease.held()

    def scrub(self) -> bool:
        """Remove from the disk what is left of deleted rows. False if a reader prevents it now."""
        with self._troubles():
            return self.backend.scrub()

    def close(self) -> None:
        self._lease.release()
        self.backend.writer.dispose()
        self.backend.reader.dispose()

    @contextmanager
    def _troubles(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            # A damaged file is a bare DatabaseError. The other kinds are faults of a statement.
            if isinstance(error, OperationalError | InterfaceError) or type(error) is DatabaseError:
                raise store_trouble(self.backend, error) from error
            raise
