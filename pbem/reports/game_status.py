"""A game's terms, clock, offers and news, as a letter tells them in its reader's time zone."""

from dataclasses import dataclass

from engine.forces import Side


@dataclass(frozen=True)
class TermsInWords:
    bank: str | None
    increment: str | None
    leave_days: int
    expiry: str
    auto: bool
    takebacks: bool
    observers: bool
    chemical: bool
    handicap: int


@dataclass(frozen=True)
class Period:
    start: str
    end: str


@dataclass(frozen=True)
class ClockStatus:
    """The reader's own clock. His opponent's would give away when that player has written."""

    awaited: bool
    deadline: str | None
    left: str | None
    overdue: bool
    paused: bool
    """Whether a moderator has paused the game."""
    paused_until: str | None
    """The end of a pause that the players have agreed."""
    leave: tuple[Period, ...]
    """The reader's present and future leave."""
    leave_left: int
    opponent_away_until: str | None
    grace_left: str | None = None
    """How much longer his clock would wait while mail fails to reach him. None if none has."""


@dataclass(frozen=True)
class News:
    """What one of the players has said or done, worded by templates/parts/news.j2."""

    act: str
    """The name of what he did, or empty for chat."""
    mine: bool
    text: str = ""
    period: Period | None = None


@dataclass(frozen=True)
class OpenOffer:
    kind: str
    mine: bool
    until: str | None


@dataclass(frozen=True)
class Finish:
    ending: str
    winner: Side | None
    level: str | None
    reason: str


@dataclass(frozen=True)
class GameStatus:
    """All that a letter tells of a game besides its position."""

    side: Side
    terms: TermsInWords
    clock: ClockStatus
    offers: tuple[OpenOffer, ...]
    notes: tuple[str, ...]
    finish: Finish | None
    news: tuple[News, ...] = ()
