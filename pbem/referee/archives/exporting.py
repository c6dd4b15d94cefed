"""Turning a game or a tournament in the database into an archive."""

import json

from sqlmodel import Session, col, select

from engine.dice import commitment
from engine.forces import Side
from engine.loading.scenario import load_scenario
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.archive.format import FileNames, GameArchive, Header, Player, Result
from pbem.archive.outcomes import packed
from pbem.archive.positions import Truth, final_points
from pbem.referee.archives.steps import steps_of
from pbem.referee.games.endings import result_of
from pbem.referee.games.history import seeds_of
from pbem.referee.games.terms import terms_of
from pbem.referee.people import find_person
from pbem.referee.seats import seats_of
from pbem.store.data_files import files_of
from pbem.store.tables.games import EntryKind, GameRow, HistoryEntry, Seat, Submission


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
