"""Storing an archive's steps as the rows of a game's history."""

import json
from collections.abc import Sequence

from sqlmodel import Session

from engine.forces import Side
from engine.game import RULES_VERSION
from pbem.archive import format as fmt
from pbem.archive.outcomes import Outcome, unpacked
from pbem.referee.games.game_log import CHAT
from pbem.store.tables import (
    EntryKind,
    GameRow,
    HistoryEntry,
    InterventionRow,
    LogEntry,
    OldSeed,
    Submission,
    storable,
)


def keep_steps(db: Session, row: GameRow, game: fmt.GameArchive) -> None:
    latest = None
    for step, outcome in unpacked(game.steps):
        if isinstance(step, fmt.Remark):
            db.add(_log_entry(row, step, latest))
            continue
        latest = _keep_submission(db, row, step)
        if outcome:
            db.add_all(
                HistoryEntry(submission_id=latest, kind=kind, data=json.dumps(value))
                for kind, values in _entries(outcome).items()
                for value in values
            )


def _keep_submission(db: Session, row: GameRow, step: fmt.Played | fmt.DiceJump) -> int:
    submission = Submission(
        game_id=row.id,
        side=None,
        by_computer=False,
        text="",
        rules_version=step.rules_version if isinstance(step, fmt.Played) else RULES_VERSION,
        created_at=step.at,
    )
    if isinstance(step, fmt.Orders):
        submission.side, submission.text = step.side, storable(step.text or "")
        submission.by_computer, submission.overtaken = step.by_computer, step.overtaken
    elif isinstance(step, fmt.DiceJump):
        submission.dice_jump, row.dice_floor = step.to, max(row.dice_floor, step.to)
    db.add(submission)
    db.flush()
    if isinstance(step, fmt.DiceJump) and step.seed:
        db.add(OldSeed(submission_id=submission.id, seed=row.seed))
        row.seed = bytes.fromhex(step.seed)
    elif isinstance(step, fmt.Rollback):
        db.add(InterventionRow(submission_id=submission.id, snapshot=step.snapshot))
    elif isinstance(step, fmt.Corrected):
        corrections = json.dumps(step.model_dump(mode="json")["corrections"])
        db.add(InterventionRow(submission_id=submission.id, corrections=corrections))
    return submission.id


def _entries(outcome: Outcome) -> dict[EntryKind, Sequence[fmt.Json]]:
    return {
        EntryKind.ANSWER: outcome.answers,
        EntryKind.ROLL: [roll.model_dump() for roll in outcome.rolls],
        EntryKind.EVENT: [event.model_dump() for event in outcome.events],
        EntryKind.SNAPSHOT: outcome.snapshots,
        EntryKind.POSITION: [outcome.position["full"]],
    }


def _log_entry(row: GameRow, step: fmt.Remark, after: int | None) -> LogEntry:
    act, detail = (step.act, step.detail) if isinstance(step, fmt.Act) else (CHAT, "")
    return LogEntry(
        game_id=row.id,
        at=step.at,
        role=step.role,
        name=storable(step.name),
        act=storable(act),
        detail=storable(detail),
        text=storable(step.text),
        seen_by_nato=Side.NATO in step.seen_by,
        seen_by_pact=Side.PACT in step.seen_by,
        after_submission=after,
    )
