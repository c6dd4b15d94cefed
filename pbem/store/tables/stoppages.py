"""The times when mail could not be sent."""

from datetime import datetime

from sqlmodel import Field

from pbem.store.tables.columns import Row


class Stoppage(Row, table=True):
    """A time when the SMTP server was out of reach, or refused the referee's mail in general."""

    __tablename__ = "stoppage"

    began: datetime
    credited_from: datetime | None = None
    """When the server was last known to work. None if the only sign is a notice, which is easily
    faked: the clocks then get no credit."""
    ended: datetime | None = Field(default=None, index=True)
    """None while it lasts."""
    cause: str = ""
    """The latest failure. It is kept only while the stoppage lasts."""
    refusals: int = 0
    retry_at: datetime | None = None
    """No mail is tried before this time."""
