"""The permanent record, from which a game can be shown without running newer rules on it."""

from collections.abc import Sequence

from sqlmodel import Session

from engine.record import Record
from engine.stored import to_json
from pbem.store.tables import EntryKind, HistoryEntry, Submission


def keep_history(db: Session, submission: Submission, record: Record) -> None:
    db.add(submission)
    db.flush()
    entries: dict[EntryKind, Sequence[object]] = {
        EntryKind.ANSWER: record.answers,
        EntryKind.ROLL: record.rolls,
        EntryKind.EVENT: record.events,
        EntryKind.SNAPSHOT: record.snapshots,
    }
    db.add_all(
        HistoryEntry(submission_id=submission.id, kind=kind, data=to_json(thing))
        for kind, things in entries.items()
        for thing in things
    )
