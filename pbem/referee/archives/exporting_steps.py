"""Reading the rows of a game's history as an archive's steps."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from sqlmodel import Session, col, select

from engine.dice import commitment
from engine.forces import Side
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.archive import format as fmt
from pbem.archive.outcomes import Outcome
from pbem.archive.positions import Truth, plain, position_of
from pbem.archive.privacy import without_addresses
from pbem.referee.games.game_log import CHAT, log_of
from pbem.referee.games.history import seeds_of
from pbem.store.tables import (
    EntryKind,
    GameRow,
    HistoryEntry,
    InterventionRow,
    LogEntry,
    Submission,
)

M = TypeVar("M", bound=fmt.Model)


def steps_of(
    db: Session, row: GameRow, scenario: Scenario
) -> Iterator[tuple[fmt.Step, Outcome | None]]:
    submissions = select(Submission).where(Submission.game_id == row.id)
    ordered, remarks = db.exec(submissions.order_by(col(Submission.id))).all(), defaultdict(list)
    for entry in log_of(db, row.id):
        remarks[entry.after_submission or ordered[0].id].append(entry)
    seeds = seeds_of(db, row)
    for each in ordered:
        if each.dice_jump is not None:
            yield _jump(each.created_at, each.dice_jump, seeds.get(each.id)), None
        else:
            yield _played(db, each), _outcome(db, each, scenario)
        yield from ((_remark(entry), None) for entry in remarks[each.id])


def _jump(at: datetime, to: int, seed: bytes | None) -> fmt.DiceJump:
    if seed is None:
        return fmt.DiceJump(at=at, to=to)
    return fmt.DiceJump(at=at, to=to, seed_hash=commitment(seed), seed=seed.hex())


def _played(db: Session, row: Submission) -> fmt.Step:
    """The step that a submission stands for, without its outcome."""
    common = {"at": row.created_at, "rules_version": row.rules_version, "position": fmt.Delta()}
    if row.side:
        orders = row.model_dump(include={"side", "text", "by_computer", "overtaken"})
        return fmt.Orders.model_validate(common | orders)
    if (by := db.get(InterventionRow, row.id)) is None:
        return fmt.Start.model_validate(common)
    if by.corrections is None:
        return fmt.Rollback.model_validate(common | {"snapshot": by.snapshot})
    corrections = {"corrections": json.loads(by.corrections)}
    return fmt.Corrected.model_validate(common | corrections, extra="forbid")


def _strictly(model: type[M], texts: Iterable[str]) -> tuple[M, ...]:
    """Read stored JSON. Unlike an archive, the database may hold no unknown key."""
    return tuple(model.model_validate_json(text, extra="forbid") for text in texts)


def _outcome(db: Session, row: Submission, scenario: Scenario) -> Outcome:
    entries = select(HistoryEntry).where(HistoryEntry.submission_id == row.id)
    texts = defaultdict(list)
    for entry in db.exec(entries.order_by(col(HistoryEntry.id))):
        texts[entry.kind].append(entry.data)
    return Outcome(
        answers=tuple(map(json.loads, texts[EntryKind.ANSWER])),
        rolls=_strictly(fmt.Roll, texts[EntryKind.ROLL]),
        events=_strictly(fmt.Happening, texts[EntryKind.EVENT]),
        snapshots=tuple(map(json.loads, texts[EntryKind.SNAPSHOT])),
        position=plain(position_of(from_json(Truth, texts[EntryKind.POSITION][0], scenario))),
    )


def _remark(entry: LogEntry) -> fmt.Step:
    seen = {Side.NATO: entry.seen_by_nato, Side.PACT: entry.seen_by_pact}
    fields = {key: without_addresses(getattr(entry, key)) for key in ("name", "text", "detail")}
    fields |= {"role": entry.role, "act": entry.act}
    known = {"at": entry.at, "seen_by": [side for side in Side if seen[side]]}
    return (fmt.Chat if entry.act == CHAT else fmt.Act).model_validate(fields | known)
