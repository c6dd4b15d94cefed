"""A tournament in the database, as an archive."""

from dataclasses import asdict

from sqlmodel import Session

from pbem.archive.format import Archive, Pairing, Standing, Tournament
from pbem.referee.archives.exporting import game_archive
from pbem.referee.games.secrecy import secrets_open
from pbem.referee.games.tournament_records import boards_of, load
from pbem.referee.tournaments.summaries import Place, summarise
from pbem.store.tables.tournaments import TournamentRow


def tournament_archive(db: Session, row: TournamentRow) -> Archive:
    """Export a tournament, with each of its games that has no more secrets."""
    games = (game for _, game in boards_of(db, row) if secrets_open(db, game))
    return Archive(tuple(game_archive(db, game) for game in games), tournament_of(db, row))


def tournament_of(db: Session, row: TournamentRow) -> Tournament:
    summary = summarise(db, row, load(db, row))
    return Tournament(
        name=summary.name,
        system=summary.format,
        scenarios=tuple(summary.scenarios),
        finished=summary.status == "over",
        pairings=tuple(Pairing(**asdict(each)) for each in summary.pairings if not each.bidding),
        standings=tuple(map(_standing, summary.standings)),
    )


def _standing(place: Place) -> Standing:
    tiebreaks = {"opposition": place.opposition, "margin": place.margin}
    return Standing(rank=place.place, tiebreaks=tiebreaks, **asdict(place))
