"""The deadlines of a tournament's present round. The host's downtime puts them all off."""

from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.clocks.clocks import Clocks
from pbem.clocks.spans import reached
from pbem.referee.games.tournament_records import Tournament
from pbem.referee.uptime import outages

_FOR_BIDS = timedelta(days=3)
_WARNING = timedelta(days=3)


def round_end(db: Session, tournament: Tournament) -> datetime:
    return _after(db, tournament, _length(tournament))


def game_end(db: Session, tournament: Tournament, clocks: Clocks, now: datetime) -> datetime:
    return _after(db, tournament, _length(tournament) + clocks.leave_taken(now))


def bids_due(db: Session, tournament: Tournament) -> datetime | None:
    """When the bids for sides close, or None if no match is waiting for any."""
    rounds = tournament.event.rounds
    if not rounds or not any(match.bidding for match in rounds[-1].matches):
        return None
    return _after(db, tournament, min(_FOR_BIDS, rounds[-1].plan.length / 2))


def warning_due(db: Session, tournament: Tournament) -> datetime | None:
    rounds = tournament.event.rounds
    if not rounds or rounds[-1].over or tournament.warned:
        return None
    length = _length(tournament)
    return _after(db, tournament, max(length - _WARNING, length * 3 / 4))


def _length(tournament: Tournament) -> timedelta:
    assert tournament.began is not None
    return tournament.event.rounds[-1].ends - tournament.began


def _after(db: Session, tournament: Tournament, time: timedelta) -> datetime:
    assert tournament.began is not None
    return reached(tournament.began, time, outages(db, tournament.began))
