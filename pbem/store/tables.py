"""The tables. Every change here needs a migration in migrations/versions/."""

from datetime import UTC, datetime
from enum import StrEnum

from sqlalchemy import BigInteger, Column, Enum, UniqueConstraint
from sqlmodel import Field, SQLModel

from engine.forces import Side

# SQLite can alter a constraint only if it has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


def _words(kind: type[StrEnum], *, nullable: bool = False, index: bool = False) -> Column[str]:
    """A column of an enum's values as plain text, so that adding one needs no migration."""
    type_ = Enum(kind, native_enum=False, length=20, values_callable=lambda e: list(map(str, e)))
    return Column(type_, nullable=nullable, index=index)


class _Row(SQLModel):
    id: int = Field(default=None, primary_key=True)
    """Given when the row is flushed. Ids are shared between the sides, so none is ever mailed."""


class DataFileRow(SQLModel, table=True):
    """A scenario, map or forces file as some game started with it."""

    __tablename__ = "data_file"

    digest: str = Field(primary_key=True)
    name: str
    text: str


class GameRow(_Row, table=True):
    __tablename__ = "game"

    name: str = Field(unique=True)
    scenario_id: str
    scenario_file: str = Field(foreign_key="data_file.digest")
    map_file: str = Field(foreign_key="data_file.digest")
    forces_file: str = Field(foreign_key="data_file.digest")
    rules_version: int
    """The one that it started under."""
    seed: bytes
    guessable: bool
    saved: str
    """The engine's own JSON: with the files and the seed, all that loading needs."""
    turn: int
    awaited: Side | None = Field(sa_column=_words(Side, nullable=True))
    """None once the game is over."""
    result: str | None = None
    held: str | None = None
    """Why play cannot go on."""
    created_at: datetime = Field(default_factory=now)


class Seat(_Row, table=True):
    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("game_id", "side"),)

    game_id: int = Field(foreign_key="game.id")
    side: Side = Field(sa_column=_words(Side))
    address: str | None
    """None for the computer."""
    token: str = Field(unique=True)
    question: int = 1
    """Counts this seat's questions alone, so it says nothing of the opponent's mail."""
    mapped_turn: int = 0
    """The last game turn in which a report brought the whole map."""
    last_report: str | None = None
    """As JSON, for `resend`."""
    last_report_question: int = 0
    checked: str | None = None
    """The text that `check` last tried, if it had no errors and play has not moved on."""
    owed_echo: str | None = None
    """As JSON: his lines, while their report waits for the computer opponent to move."""
    owed_reply_to: str | None = None


class InboxState(StrEnum):
    WAITING = "waiting"
    HANDLED = "handled"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"


class InboxRow(_Row, table=True):
    """A mail as it came, or the text that the computer wrote for a task."""

    __tablename__ = "inbox"

    digest: str = Field(unique=True)
    arrived_at: datetime
    state: InboxState = Field(default=InboxState.WAITING, sa_column=_words(InboxState, index=True))
    note: str = ""
    """Why it was ignored or set aside."""
    raw: bytes | None = None
    """Dropped, with the pictures that it quotes, once it is handled or ignored."""
    headers: str = ""
    text: str = ""
    seat_id: int | None = Field(default=None, foreign_key="seat.id")
    fingerprint: str | None = Field(default=None, index=True)
    """The same for every delivery of one mail, whatever headers the servers added."""
    task_id: int | None = Field(default=None, foreign_key="task.id", index=True)


class FolderRow(SQLModel, table=True):
    """How far an IMAP folder has been fetched."""

    __tablename__ = "folder"

    name: str = Field(primary_key=True)
    validity: int = Field(sa_type=BigInteger)
    uid: int = Field(sa_type=BigInteger)


class Task(_Row, table=True):
    """A question for the computer to answer: its own, or a player's after `auto`."""

    __tablename__ = "task"

    seat_id: int = Field(foreign_key="seat.id")
    question: int
    attempts: int = 0
    done: bool = Field(default=False, index=True)
    echo: str | None = None
    """After `auto`, as JSON: the player's own lines, which head the report."""
    in_reply_to: str | None = None


class OutboxState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"


class OutboxRow(_Row, table=True):
    __tablename__ = "outbox"

    seat_id: int = Field(foreign_key="seat.id", index=True)
    recipient: str
    question: int
    """The one that a reply to this mail answers."""
    message_id: str = Field(unique=True)
    references: str
    is_answer: bool
    letter: str | None
    """What to say, as JSON. Dropped with `data` once the mail is sent."""
    data: bytes | None = None
    """Stored before the first try, so that every try sends the same mail."""
    state: OutboxState = Field(
        default=OutboxState.WAITING, sa_column=_words(OutboxState, index=True)
    )
    attempts: int = 0
    retry_at: datetime | None = None
    error: str | None = None
    sent_at: datetime | None = None


class Submission(_Row, table=True):
    """Orders that the engine accepted. Each game's first, of neither side, is its start."""

    __tablename__ = "submission"

    game_id: int = Field(foreign_key="game.id", index=True)
    side: Side | None = Field(sa_column=_words(Side, nullable=True))
    by_computer: bool
    text: str
    """The order lines as written, without the prose around them."""
    rules_version: int
    created_at: datetime = Field(default_factory=now)


class EntryKind(StrEnum):
    ANSWER = "answer"
    ROLL = "roll"
    EVENT = "event"
    SNAPSHOT = "snapshot"


class HistoryEntry(_Row, table=True):
    """One thing that followed from a submission. Play never reads these."""

    __tablename__ = "history"

    submission_id: int = Field(foreign_key="submission.id", index=True)
    kind: EntryKind = Field(sa_column=_words(EntryKind))
    data: str
