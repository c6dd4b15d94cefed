"""Tournaments, and which games are theirs."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row


class TournamentRow(Row, table=True):
    """A tournament. Its row changes only in the lobby's lane."""

    __tablename__ = "tournament"

    name: str = Field(unique=True)
    data: str
    """The `Tournament`, as JSON. It holds sealed bids."""
    finished: bool = False
    due_at: datetime | None = None
    """When the referee must next look at it, unless one of its games ends first."""
    held_at: datetime | None = None
    """When a restore that could not vouch for it held it. None once the host resumes it."""
    hold_reason: str | None = None


class BoardRow(SQLModel, table=True):
    """A game's place in its tournament."""

    __tablename__ = "board"
    __table_args__ = (UniqueConstraint("tournament_id", "round", "entrant"),)

    game_id: int = Field(primary_key=True, foreign_key="game.id")
    tournament_id: int = Field(foreign_key="tournament.id")
    round: int
    entrant: int
    """The number of the entrant who plays NATO."""
    mirror_id: int | None = Field(default=None, foreign_key="game.id")
    """The other game of a mirrored pair."""
    nato_id: int
    pact_id: int
    """The people who were last given the seats. A seat may since have changed its address."""
    counted: str = ""
    """The game's stored result, as the tournament last read it."""
