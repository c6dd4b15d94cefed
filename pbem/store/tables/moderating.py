"""Moderators, what they have done to games, and who has seen which side."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row


class ModeratorRow(SQLModel, table=True):
    """A moderator of every game on the server."""

    __tablename__ = "moderator"

    address: str = Field(primary_key=True)


class InterventionRow(SQLModel, table=True):
    """What a submission of neither side did: a rollback, or else a correction."""

    __tablename__ = "intervention"

    submission_id: int = Field(foreign_key="submission.id", primary_key=True)
    snapshot: int | None = None
    """The snapshot to which play went back. A game's snapshots are numbered from 1."""
    corrections: str | None = None
    """The corrections, as JSON."""


class SeatOffer(SQLModel, table=True):
    """A seat that passes to this address once its owner says so."""

    __tablename__ = "seat_offer"

    seat_id: int = Field(foreign_key="seat.id", primary_key=True)
    address: str
    at: datetime
    moderator: str | None
    """The moderator's address, or None for the host at the command line."""
    reason: str


class TakebackRow(SQLModel, table=True):
    """A seat's latest request to take back a move."""

    __tablename__ = "takeback"

    seat_id: int = Field(foreign_key="seat.id", primary_key=True)
    question: int
    """The seat's question when it asked. The request lapses when the seat gets another."""
    snapshot: int
    refused: bool = False


class SeenRow(SQLModel, table=True):
    """A mailbox that has had a seat's secrets, and does not hold the seat."""

    __tablename__ = "seen"

    seat_id: int = Field(foreign_key="seat.id", primary_key=True)
    mailbox: str = Field(primary_key=True)
    """A digest, so that no address need be kept."""


class AliasRow(Row, table=True):
    """Two mailboxes, as digests, that have been confirmed for one player. It is never undone."""

    __tablename__ = "alias"

    one: str = Field(index=True)
    other: str = Field(index=True)
