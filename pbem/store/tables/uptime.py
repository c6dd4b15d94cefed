"""When the referee was at work: its heartbeats, its uptime and its stoppages."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row


class Heartbeat(SQLModel, table=True):
    """When a chore, the fetcher or the sender last ran, in any daemon."""

    __tablename__ = "pulse"

    name: str = Field(primary_key=True)
    at: datetime
    trouble: str | None = None
    """What has kept it from working since `at`."""


class Stoppage(Row, table=True):
    """A time when the SMTP server was out of reach, or refused the referee's mail in general."""

    __tablename__ = "stoppage"

    began: datetime
    credited_from: datetime | None = None
    """When the server was last known to work. None if the only sign is a notice, which is easily
    faked: the clocks then get no credit."""
    ended: datetime | None = Field(default=None, index=True)
    """When it ended, or None while it lasts."""
    cause: str = ""
    """The latest failure. It is kept only while the stoppage lasts."""
    refusals: int = 0
    retry_at: datetime | None = None
    """No mail is tried before this time."""


class UptimeSpan(Row, table=True):
    """A stretch in which the mailbox was read without a break. Between two, the host was down."""

    __tablename__ = "shift"

    began: datetime
    read_at: datetime
    """When its latest whole reading of the mailbox began."""
    due: datetime = Field(index=True)
    """The time by which the next reading must begin, or this span is over."""
    gaps: str = "[]"
    """The seconds between the latest few readings, in this span or before it, as JSON."""
