"""Games on offer, and those who watch games."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from engine.forces import Side
from pbem.store.tables.columns import Row, words


class ChallengeState(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"


class ChallengeRow(Row, table=True):
    """A game on offer, to one person or to anyone."""

    __tablename__ = "challenge"

    name: str = Field(unique=True)
    """The name that the game will have, in lower case."""
    challenger_id: int = Field(foreign_key="person.id", index=True)
    opponent_id: int | None = Field(foreign_key="person.id", index=True)
    """Who is challenged. None if anyone may accept, or it is against the computer."""
    scenario_id: str
    side: Side | None = Field(sa_column=words(Side, nullable=True))
    """The challenger's side, or None to draw lots."""
    terms: str
    state: ChallengeState = Field(default=ChallengeState.OPEN, sa_column=words(ChallengeState))
    made_at: datetime


class ObserverRow(Row, table=True):
    """A person who watches a game. The row is deleted once he has been shown the secrets."""

    __tablename__ = "observer"
    __table_args__ = (UniqueConstraint("game_id", "person_id"),)

    game_id: int = Field(foreign_key="game.id")
    person_id: int = Field(foreign_key="person.id", index=True)
    turn: int = 0
    submission_id: int = 0
    """The turn and the last submission of his latest bulletin."""
    saw_end: bool = False
