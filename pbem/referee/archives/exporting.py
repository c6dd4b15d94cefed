"""Turning a game or a tournament in the database into an archive."""

import json
from dataclasses import asdict

from sqlmodel import Session, col, select

from engine.dice import commitment
from engine.forces import Side
from engine.loading.scenario import load_scenario
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.archive.format import (
    Archive,
    FileNames,
    GameArchive,
    Header,
    Pairing,
    Player,
    Result,
    Standing,
    Tournament,
)
from pbem.archive.one_side import one_side
from pbem.archive.outcomes import packed
from pbem.archive.positions import Truth, final_points
from pbem.failure import Failure
from pbem.referee.archives.exporting_steps import steps_of
from pbem.referee.games import tournament_records
from pbem.referee.games.endings import result_of, secrets_open
from pbem.referee.games.history import seeds_of
from pbem.referee.games.names import find_game, game_called
from pbem.referee.games.terms import terms_of
from pbem.referee.people import find_person
from pbem.referee.seats import seats_of
from pbem.referee.tournaments.summaries import Place, summarise
from pbem.store.data_files import files_of
from pbem.store.tables import EntryKind, GameRow, HistoryEntry, Seat, Submission, TournamentRow


def game_archive(db: Session, row: GameRow) -> GameArchive:
    """Export a whole game, with both sides' secrets. It takes seconds, so hold no game's lane."""
    files, players, terms = files_of(db, row), players_of(db, row), terms_of(db, row.id)
    scenario, first_seed = load_scenario(files), seeds_of(db, row)[None]
    header = Header(
        name=row.name,
        scenario=scenario.id,
        title=scenario.title,
        files=FileNames(scenario=files.scenario.name, map=files.map.name, forces=files.forces.name),
        chemical=row.chemical,
        handicap=terms.handicap,
        terms=terms.model_dump(mode="json", exclude={"chemical", "handicap"}),
        nato=players[Side.NATO],
        pact=players[Side.PACT],
        seed_hash=commitment(first_seed),
        seed=first_seed.hex(),
        guessable=row.guessable,
        result=_result(db, row, scenario),
    )
    return GameArchive(header, files, packed(steps_of(db, row, scenario)), json.loads(row.saved))


def players_of(db: Session, row: GameRow) -> dict[Side, Player]:
    return {seat.side: _player(db, seat) for seat in seats_of(db, row.id)}


def _player(db: Session, seat: Seat) -> Player:
    if seat.address is None:
        return Player(computer=True)
    person = find_person(db, seat.address)
    if seat.imported_name is not None and not (person and person.name):
        return Player(name=seat.imported_name)
    return Player(name=person.shown if person else "")


def _result(db: Session, row: GameRow, scenario: Scenario) -> Result | None:
    if (result := result_of(db, row.id)) is None:
        return None
    positions = select(HistoryEntry.data).join(Submission).where(Submission.game_id == row.id)
    last = positions.where(HistoryEntry.kind == EntryKind.POSITION)
    text = db.exec(last.order_by(col(HistoryEntry.id).desc()).limit(1)).one()
    return Result.of(result, final_points(from_json(Truth, text, scenario)))


def tournament_archive(db: Session, row: TournamentRow) -> Archive:
    """Export a tournament, with each of its games that has no more secrets."""
    games = (game for _, game in tournament_records.boards_of(db, row) if secrets_open(db, game))
    return Archive(tuple(game_archive(db, game) for game in games), archived_tournament(db, row))


def archived_tournament(db: Session, row: TournamentRow) -> Tournament:
    summary = summarise(db, row, tournament_records.load(db, row))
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


def archive_called(
    db: Session, name: str, side: Side | None = None, *, tournament: bool = False
) -> tuple[Archive, bool]:
    """Export the game or tournament of that name, and say whether it holds live secrets."""
    if tournament or (tournament_records.find_tournament(db, name) and not find_game(db, name)):
        if side:
            raise Failure("a tournament has no sides: leave out --side, or name one of its games")
        return tournament_archive(db, tournament_records.tournament_called(db, name)), False
    row = game_called(db, name)
    game = game_archive(db, row)
    return Archive((one_side(game, side) if side else game,)), not secrets_open(db, row)
