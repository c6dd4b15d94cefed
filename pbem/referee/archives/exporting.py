"""A game in the database, as an archive."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC

from sqlmodel import Session, col, select

from engine.dice import commitment
from engine.forces import Side
from engine.loading.scenario import load_scenario
from engine.scenario import Scenario
from engine.stored import from_json
from pbem.archive.format import (
    Delta,
    DiceJump,
    FileNames,
    GameArchive,
    Happening,
    Header,
    Orders,
    Player,
    Result,
    Roll,
    Start,
    Step,
)
from pbem.archive.outcomes import Outcome, packed
from pbem.archive.positions import Truth, plain, position_of
from pbem.referee.seats import seats_of
from pbem.store.data_files import files_of
from pbem.store.tables import EntryKind, GameRow, HistoryEntry, Seat, Submission


def game_archive(db: Session, row: GameRow) -> GameArchive:
    """The whole game, with both sides' secrets. It takes seconds, so hold no game's lane."""
    files = files_of(db, row)
    scenario = load_scenario(files)
    players = {seat.side: _player(seat) for seat in seats_of(db, row.id)}
    header = Header(
        name=row.name,
        scenario=scenario.id,
        title=scenario.title,
        files=FileNames(scenario=files.scenario.name, map=files.map.name, forces=files.forces.name),
        chemical=row.chemical,
        nato=players[Side.NATO],
        pact=players[Side.PACT],
        seed_hash=commitment(row.seed),
        seed=row.seed.hex(),
        guessable=row.guessable,
        result=_result(db, row, scenario),
    )
    return GameArchive(header, files, packed(_steps(db, row, scenario)), json.loads(row.saved))


def _player(seat: Seat) -> Player:
    return Player(computer=seat.address is None)


def _result(db: Session, row: GameRow, scenario: Scenario) -> Result | None:
    if row.awaited:
        return None
    positions = select(HistoryEntry.data).join(Submission).where(Submission.game_id == row.id)
    last = positions.where(HistoryEntry.kind == EntryKind.POSITION)
    text = db.exec(last.order_by(col(HistoryEntry.id).desc()).limit(1)).one()
    score = from_json(Truth, text, scenario).score
    return Result(winner=score.winner, level=score.level, points=score.totals)


def _steps(db: Session, row: GameRow, scenario: Scenario) -> Iterator[tuple[Step, Outcome | None]]:
    submissions = select(Submission).where(Submission.game_id == row.id)
    for each in db.exec(submissions.order_by(col(Submission.id))).all():
        if each.dice_jump is not None:
            yield DiceJump(at=each.created_at.astimezone(UTC), to=each.dice_jump), None
        else:
            entries = select(HistoryEntry).where(HistoryEntry.submission_id == each.id)
            ordered = db.exec(entries.order_by(col(HistoryEntry.id))).all()
            yield _step(each), _outcome(ordered, scenario)


def _step(row: Submission) -> Step:
    """Without its outcome."""
    common = {
        "at": row.created_at.astimezone(UTC),
        "rules_version": row.rules_version,
        "position": Delta(),
    }
    if row.side:
        orders = row.model_dump(include={"side", "text", "by_computer", "overtaken"})
        return Orders.model_validate(common | orders)
    return Start.model_validate(common)


def _outcome(entries: Sequence[HistoryEntry], scenario: Scenario) -> Outcome:
    texts = defaultdict(list)
    for entry in entries:
        texts[entry.kind].append(entry.data)
    return Outcome(
        answers=tuple(map(json.loads, texts[EntryKind.ANSWER])),
        rolls=tuple(map(Roll.model_validate_json, texts[EntryKind.ROLL])),
        events=tuple(map(Happening.model_validate_json, texts[EntryKind.EVENT])),
        snapshots=tuple(map(json.loads, texts[EntryKind.SNAPSHOT])),
        position=plain(position_of(from_json(Truth, texts[EntryKind.POSITION][0], scenario))),
    )
