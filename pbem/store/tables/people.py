"""People, and the key from which their tokens come."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row


class ServerKey(Row, table=True):
    """The server's secret key: one row, made at random with the database and never mailed."""

    __tablename__ = "server_key"

    key: bytes


class PersonRow(Row, table=True):
    """Whoever reads one address. He may never have answered."""

    __tablename__ = "person"

    address: str = Field(unique=True)
    token: str = Field(unique=True)
    name: str | None = None
    name_key: str | None = Field(default=None, unique=True)
    """The name without its case, accents and punctuation, so that no two look alike."""
    zone: str = "UTC"
    confirmed_at: datetime | None = None
    """When he first gave a command with his token."""
    admitted: bool = False
    """Whether he may join even an invitation-only server."""
    takes_challenges: bool = True
    leaving: bool = False
    """Whether he has asked to be forgotten."""

    @property
    def shown(self) -> str:
        """What others see of him, which is never his address."""
        return self.name or f"Player {self.id}"


class Approached(SQLModel, table=True):
    """A mailbox that has had the one mail which a stranger may be sent unasked. Kept for ever."""

    __tablename__ = "approached"

    mailbox: str = Field(primary_key=True)
