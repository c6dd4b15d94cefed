"""What differs between SQLite and PostgreSQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, Table


class Lease(Protocol):
    """A lock that one process keeps until it lets go, dies or is cut off."""

    def held(self) -> bool:
        """Take the lock if it is free, and say whether we have it."""

    def release(self) -> None: ...


class Backend(Protocol):
    """The engines and locks of one kind of database."""

    @property
    def name(self) -> str:
        """The database's name for messages, which holds no password."""

    @property
    def shared(self) -> bool:
        """Whether several daemons may use the database."""

    @property
    def writer(self) -> Engine:
        """The engine for writing, in which each statement sees all that has been committed."""

    @property
    def reader(self) -> Engine:
        """The engine for reading, in which a transaction sees one moment."""

    def lane(self, connection: Connection, name: str) -> AbstractContextManager[bool]:
        """Try to lock a lane, until the transaction and the context both end.

        True if it was free.
        """

    def lease(self) -> Lease: ...

    def lock_schema(self, connection: Connection) -> None:
        """Make the migrations that follow one transaction, which no other process runs as well."""

    def count_on(self, connection: Connection, table: Table) -> None:
        """After rows were copied in with their ids, make new ids follow the highest."""

    def scrub(self) -> bool:
        """Remove from our files what is left of deleted rows. False if a reader prevents it now."""
