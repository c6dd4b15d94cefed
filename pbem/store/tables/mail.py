"""The mail that comes in, and the mail that goes out."""

from datetime import datetime
from enum import IntEnum, StrEnum

from sqlalchemy import BigInteger, Index, Integer
from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row, words


class InboxState(StrEnum):
    WAITING = "waiting"
    HANDLED = "handled"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"


class InboxRow(Row, table=True):
    """A mail as it came, or the text that the computer wrote for a task."""

    __tablename__ = "inbox"
    __table_args__ = (Index("ix_inbox_sender", "sender", "arrived_at"),)

    digest: str = Field(unique=True)
    arrived_at: datetime
    state: InboxState = Field(default=InboxState.WAITING, sa_column=words(InboxState, index=True))
    game_id: int | None = Field(default=None, foreign_key="game.id")
    """The game that it is for. Each game's mails are handled in order, as are the lobby's."""
    note: str = ""
    """Why it was ignored or set aside."""
    trace: str = ""
    """The crash that set it aside. It may hold secrets."""
    raw: bytes | None = None
    """The mail's bytes, which are dropped once it is handled or ignored."""
    oversized: bool = False
    """Whether it was too large, so that only its headers were fetched."""
    sender: str | None = None
    headers: str = ""
    text: str = ""
    seat_id: int | None = Field(default=None, foreign_key="seat.id")
    played: bool = False
    """Whether its orders moved play on."""
    fingerprint: str | None = Field(default=None, index=True)
    """A hash that is the same for every delivery of one mail, whatever headers servers added."""
    task_id: int | None = Field(default=None, foreign_key="task.id", index=True)


class FolderRow(SQLModel, table=True):
    """A mail in an IMAP folder that has been fetched, or that the server withholds."""

    __tablename__ = "fetched"

    folder: str = Field(primary_key=True)
    uid: int = Field(primary_key=True, sa_type=BigInteger)
    validity: int = Field(sa_type=BigInteger)
    stamp: str


class OutboxState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"
    """It is no longer wanted. If it has a `sent_at`, a database that was lost had sent it."""


class Hindrance(StrEnum):
    """Why a mail's latest try failed."""

    DEFERRED = "deferred"
    """The server asked us to try later."""
    BLOCKED = "blocked"
    """The server refused the sender, or has a cap."""
    REFUSED = "refused"
    """The server refused by a policy that may be about this mail, or about all."""
    UNCONFIRMED = "unconfirmed"
    """The server was given the mail, and did not answer."""
    RETURNED = "returned"
    """The provider took it, and then said that it had not sent it."""


class Priority(IntEnum):
    """Which mail goes first when not all can."""

    REPORT = 0
    """A report, or anything else that play waits for."""
    ANSWER = 1
    """An answer to a mail. These count against an address's daily cap."""
    REMINDER = 2


class OutboxRow(Row, table=True):
    """A letter to be sent, and what has become of it."""

    __tablename__ = "outbox"
    __table_args__ = (Index("ix_outbox_recipient", "recipient", "created_at"),)

    seat_id: int | None = Field(default=None, foreign_key="seat.id", index=True)
    """The seat to whose own address it goes, if any."""
    recipient: str
    question: int = 0
    """The question that a reply to this mail answers."""
    message_id: str = Field(unique=True)
    mark: str = Field(default="", index=True)
    references: str = ""
    is_answer: bool = False
    priority: Priority = Field(sa_type=Integer)
    topic: str = ""
    """What a notice is about, so that it need not be said twice. Of other letters, their kind."""
    letter: str | None
    """What to say, as JSON. Kept for a few days after `finished_at`, in case it must go again."""
    data: bytes | None = None
    """The rendered mail. It is stored before the first try, so that every try sends the same."""
    quotable: str | None = None
    """Its words, to tell if a reply has edited its quote. Only a seat's latest few keep them."""
    state: OutboxState = Field(
        default=OutboxState.WAITING, sa_column=words(OutboxState, index=True)
    )
    attempts: int = 0
    retry_at: datetime | None = None
    error: str | None = None
    created_at: datetime = Field(index=True)
    put_off_at: datetime | None = None
    """When the server first failed to take it."""
    sent_at: datetime | None = Field(default=None, index=True)
    finished_at: datetime | None = Field(default=None, index=True)
    """When it was sent or given up. It is cleared with `letter`."""
    hindrance: Hindrance | None = Field(default=None, sa_column=words(Hindrance, nullable=True))
    repeats: int = 0
    """How often the server has had the whole mail without our knowing that it went."""
    trimmed: int = 0
    """After refusals of its content: 1 if it goes without attachments, 2 if as plain text alone."""
