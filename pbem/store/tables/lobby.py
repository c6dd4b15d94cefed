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
    __tablename__ = "challenge"

    name: str = Field(unique=True)
    """In lower case. The game will have it too."""
    challenger_id: int = Field(foreign_key="person.id", index=True)
    opponent_id: int | None = Field(foreign_key="person.id", index=True)
    """None for an open game, which anyone may accept, and for one against the computer."""
    scenario_id: str
    side: Side | None = Field(sa_column=words(Side, nullable=True))
    """The challenger's. None to draw lots."""
    terms: str
    state: ChallengeState = Field(default=ChallengeState.OPEN, sa_column=words(ChallengeState))
    made_at: datetime


class ObserverRow(Row, table=True):
    """It goes once he has been shown the secrets."""

    __tablename__ = "observer"
    __table_args__ = (UniqueConstraint("game_id", "person_id"),)

    game_id: int = Field(foreign_key="game.id")
    person_id: int = Field(foreign_key="person.id", index=True)
    turn: int = 0
    submission_id: int = 0
    """The turn and the last submission of his latest bulletin."""
    saw_end: bool = False
