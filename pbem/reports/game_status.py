"""What a letter tells of a game beside its position. Times are as its reader's zone shows them."""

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
    """The reader's own. His opponent's would show when that player has written."""

    awaited: bool
    deadline: str | None
    left: str | None
    overdue: bool
    paused: bool
    """By a moderator."""
    paused_until: str | None
    """By agreement."""
    leave: tuple[Period, ...]
    """Present and to come."""
    leave_left: int
    opponent_away_until: str | None
    grace_left: str | None = None
    """How much longer his clock would wait while mail fails to reach him. None if none has."""


@dataclass(frozen=True)
class News:
    """What one of the players has said or done, worded by templates/parts/news.j2."""

    act: str
    """Empty for chat."""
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
    side: Side
    terms: TermsInWords
    clock: ClockStatus
    offers: tuple[OpenOffer, ...]
    notes: tuple[str, ...]
    finish: Finish | None
    news: tuple[News, ...] = ()
