"""What makes a restore safe: the memos for the mailbox, and the seeds that games have given up."""

import secrets
from datetime import datetime

from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row


class MemoRow(Row, table=True):
    """A change that a restore must know of. A copy goes into the mailbox."""

    __tablename__ = "memo"

    code: str = Field(default_factory=lambda: secrets.token_hex(12), unique=True)
    kind: str = Field(index=True)
    facts: str
    """The memo's `Facts`, as JSON."""
    at: datetime
    after: str | None
    """The digest of the last mail that had been handled."""
    by_mail: bool
    """Whether that mail made the change. If so, `at` is when it arrived."""
    number: int | None = Field(default=None, index=True)
    """Its place among those in the mailbox. None while it waits to be put there."""


class OldSeed(SQLModel, table=True):
    """The seed that a game had until this jump of its dice gave it a new one."""

    __tablename__ = "old_seed"

    submission_id: int = Field(foreign_key="submission.id", primary_key=True)
    seed: bytes
