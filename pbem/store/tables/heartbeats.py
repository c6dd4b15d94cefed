"""The daemons' signs of life."""

from datetime import datetime

from sqlmodel import Field, SQLModel


class Heartbeat(SQLModel, table=True):
    """When a chore, the fetcher or the sender last ran, in any daemon."""

    __tablename__ = "pulse"

    name: str = Field(primary_key=True)
    at: datetime
    trouble: str | None = None
    """What has kept it from working since `at`."""
