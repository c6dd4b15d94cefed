"""What a game has beside its position: terms, clocks, offers, notes, its log and its ending."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Row, words


class TermsRow(SQLModel, table=True):
    """A game's terms."""

    __tablename__ = "terms"

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    terms: str
    """The `Terms`, as JSON."""


class ClockRow(SQLModel, table=True):
    """A game's clocks, and the question for which one is running."""

    __tablename__ = "clock"

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    clocks: str
    """The `Clocks`, as JSON."""
    seat_id: int | None = Field(default=None, foreign_key="seat.id")
    """The seat that is awaited."""
    question: int = 0
    """The question that the awaited seat is asked."""
    mail_id: int = 0
    """No mail in the outbox up to this one starts or stops a clock any more."""
    paused_until: datetime | None = None
    """The end of a pause that the players have agreed."""
    quiet_until: datetime | None = None
    """No reminder or deadline falls before this, unless the clocks are changed."""
    bounced_at: datetime | None = None
    """When mail to the awaited seat bounced. It is cleared soon after its player writes."""


class Offer(StrEnum):
    DRAW = "draw"
    PAUSE = "pause"


class OfferRow(Row, table=True):
    """An offer of a draw or a pause that awaits an answer."""

    __tablename__ = "offer"
    __table_args__ = (UniqueConstraint("seat_id", "kind"),)

    seat_id: int = Field(foreign_key="seat.id")
    """The seat that made it."""
    kind: Offer = Field(sa_column=words(Offer))
    until: datetime | None = None
    """The end of the pause."""
    lapsed: bool = False
    """The opponent has played on. That is his secret until he hands the move over."""


class NoteRow(Row, table=True):
    """A player's note to himself."""

    __tablename__ = "note"

    seat_id: int = Field(foreign_key="seat.id", index=True)
    text: str


class LogEntry(Row, table=True):
    """Chat, or something done outside the rules."""

    __tablename__ = "log"

    game_id: int = Field(foreign_key="game.id", index=True)
    at: datetime
    role: str
    """`nato`, `pact`, `moderator`, `host` or `referee`."""
    name: str
    act: str
    """What was done, or empty for chat."""
    detail: str
    text: str
    """The person's own words."""
    seen_by_nato: bool
    seen_by_pact: bool
    after_submission: int | None = Field(foreign_key="submission.id")


class EndingRow(SQLModel, table=True):
    """How and when a game ended."""

    __tablename__ = "ending"

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    result: str
    """The `Result`, as JSON."""
    reason: str
    at: datetime
    seed_owed: bool = Field(index=True)
    """Whether the last reports went without the seed, which is then still to be sent."""
