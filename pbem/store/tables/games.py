"""Games, their seats and their history."""

import secrets
from datetime import datetime
from enum import StrEnum

from sqlalchemy import BigInteger, UniqueConstraint
from sqlmodel import Field, SQLModel

from engine.forces import Side
from pbem.clocks.control import Expiry
from pbem.store.tables.columns import Row, now, words


class DataFileRow(SQLModel, table=True):
    """A scenario, map or forces file as some game started with it."""

    __tablename__ = "data_file"

    digest: str = Field(primary_key=True)
    name: str
    text: str


class Hold(StrEnum):
    """Why a game is held."""

    FAULT = "fault"
    """It would not load or play. Each start of the daemon tries the game again."""
    RESTORE = "restore"
    """It may be behind what its players have seen, and waits for the host's word."""


NOBODY = ""
"""The address of a seat in a finished game that was imported without one."""


class GameRow(Row, table=True):
    """A game: its files, its seed and its present position."""

    __tablename__ = "game"

    name: str = Field(unique=True)
    scenario_id: str
    scenario_file: str = Field(foreign_key="data_file.digest")
    map_file: str = Field(foreign_key="data_file.digest")
    forces_file: str = Field(foreign_key="data_file.digest")
    rules_version: int
    """The version of the rules that it started under."""
    seed: bytes
    guessable: bool
    chemical: bool = False
    """Whether it is played with chemical weapons (the optional chapter 27)."""
    saved: str
    """The engine's own JSON: with the files and the seed, all that loading needs."""
    turn: int
    awaited: Side | None = Field(sa_column=words(Side, nullable=True))
    """The side that is to move, or None once the game is over."""
    result: str | None = None
    hold: Hold | None = Field(default=None, sa_column=words(Hold, nullable=True))
    hold_reason: str | None = None
    restored_at: datetime | None = None
    """When it was restored from a backup. It is cleared when play moves on."""
    dice_floor: int = Field(default=0, sa_type=BigInteger)
    """The lowest number that a roll may have, since the players may have seen those below."""
    created_at: datetime = Field(default_factory=now)


class Seat(Row, table=True):
    """One side of one game, and the player who has it."""

    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("game_id", "side"),)

    game_id: int = Field(foreign_key="game.id")
    side: Side = Field(sa_column=words(Side))
    address: str | None = Field(index=True)
    """Where its mail goes. None for the computer."""
    level: str | None = None
    """The level at which the computer was seated, if that is not its usual one."""
    imported_name: str | None = None
    """In a game that came from an archive, the name that its player had there."""
    token: str = Field(unique=True)
    key: bytes = Field(default_factory=secrets.token_bytes)
    """A secret from which later tokens and marks are derived, also in a restore. Never mailed."""
    mark: str = ""
    """A hash of the reports so far. It goes out in each Message-ID, and comes back in replies."""
    fingerprint: str = ""
    """The running hash of this side's history, which each report shows."""
    heard_at: datetime = Field(default_factory=now)
    """When its player last wrote, or was seated."""
    bounced: str | None = None
    """Why mail has failed to reach him since then."""
    question: int = 1
    """The number of its present question. It counts only this seat's, so it tells no secret."""
    mapped_turn: int = 0
    """The last game turn in which a report brought the whole map."""
    pad_always: bool | None = None
    """Whether its player wants an order pad with every report. None if he has never said."""
    full_reports: bool | None = None
    """Whether its player wants the whole position in every report. None if he has never said."""
    orders_used: str | None = None
    """The names of the orders that he has written in this game, with spaces between them."""
    last_report: str | None = None
    """Its last report as JSON, for `resend`."""
    last_report_question: int = 0
    checked: str | None = None
    """The text that `check` last tried, if it had no errors and play has not moved on."""
    owed_echo: str | None = None
    """The echo of his orders as JSON, while their report waits for the computer to move."""
    owed_reply_to: str | None = None


class AddressRow(Row, table=True):
    """A further address from which a seat's player may write, once it is confirmed."""

    __tablename__ = "address"
    __table_args__ = (UniqueConstraint("seat_id", "address"),)

    seat_id: int = Field(foreign_key="seat.id")
    address: str = Field(index=True)
    token: str | None = Field(unique=True)
    """The token of the request for confirmation, or None once it is confirmed."""
    takes_over: bool
    """When confirmed, it replaces the seat's own address."""
    asked_at: datetime
    old_agrees: bool = False
    """The seat's own address has allowed it to take over."""
    new_agrees: bool = False
    """It has confirmed that it will take over, and waits for the old address to allow that."""


class Task(Row, table=True):
    """A question for the computer to answer: its own, or a player's after `auto`."""

    __tablename__ = "task"

    seat_id: int = Field(foreign_key="seat.id")
    question: int
    attempts: int = 0
    done: bool = Field(default=False, index=True)
    echo: str | None = None
    """The echo of the player's own lines before `auto`, as JSON. It heads the report."""
    in_reply_to: str | None = None
    expiry: Expiry | None = Field(default=None, sa_column=words(Expiry, nullable=True))
    """The player's time has run out. The task then lasts until the move passes to his opponent."""


class Submission(Row, table=True):
    """Orders that the engine accepted. Each game's first, of neither side, is its start."""

    __tablename__ = "submission"

    game_id: int = Field(foreign_key="game.id", index=True)
    side: Side | None = Field(sa_column=words(Side, nullable=True))
    by_computer: bool
    text: str
    """The order lines as written, without the prose around them."""
    overtaken: bool = False
    dice_jump: int | None = Field(default=None, sa_type=BigInteger)
    """The number to which a restore moved the dice on. Such a row holds no orders."""
    rules_version: int
    created_at: datetime = Field(default_factory=now)


class EntryKind(StrEnum):
    ANSWER = "answer"
    ROLL = "roll"
    EVENT = "event"
    SNAPSHOT = "snapshot"
    POSITION = "position"


class HistoryEntry(Row, table=True):
    """One thing that followed from a submission. Play never reads these."""

    __tablename__ = "history"

    submission_id: int = Field(foreign_key="submission.id", index=True)
    kind: EntryKind = Field(sa_column=words(EntryKind))
    data: str
