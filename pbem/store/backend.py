"""What differs between SQLite and PostgreSQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, Table


class Lease(Protocol):
    """A lock that one process keeps until it lets go, dies or is cut off."""

    def held(self) -> bool:
        """Takes the lock if it is free."""

    def release(self) -> None: ...


class Backend(Protocol):
    @property
    def name(self) -> str:
        """For messages, so it holds no password."""

    @property
    def shared(self) -> bool:
        """Several daemons may use it."""

    @property
    def writer(self) -> Engine:
        """Each statement sees all that has been committed."""

    @property
    def reader(self) -> Engine:
        """A transaction sees one moment."""

    def lane(self, connection: Connection, name: str) -> AbstractContextManager[bool]:
        """Whether the lock was free. It lasts until the transaction and the context both end."""

    def lease(self) -> Lease: ...

    def lock_schema(self, connection: Connection) -> None:
        """Make the migrations that follow one transaction, which no other process runs as well."""

    def count_on(self, connection: Connection, table: Table) -> None:
        """After rows were copied in with their ids, make new ids follow the highest."""

    def scrub(self) -> bool:
        """Remove from our files what is left of deleted rows. False if a reader prevents it now."""
