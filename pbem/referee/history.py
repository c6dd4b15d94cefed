"""The permanent record, from which a game can be shown without running newer rules on it."""

from collections.abc import Iterable, Sequence
from functools import reduce

from sqlmodel import Session, insert

from engine.dice import commitment
from engine.game import RULES_VERSION
from engine.record import Record
from engine.stored import to_json
from pbem.archive.fingerprints import first_link, items, next_link
from pbem.archive.positions import Truth, plain
from pbem.archive.privacy import without_addresses
from pbem.language.reading import Reading
from pbem.store.data_files import files_of
from pbem.store.tables.games import EntryKind, GameRow, HistoryEntry, Seat, Submission


def keep_history(db: Session, submission: Submission, record: Record, after: Truth) -> None:
    db.add(submission)
    db.flush()
    entries: dict[EntryKind, Sequence[object]] = {
        EntryKind.ANSWER: record.answers,
        EntryKind.ROLL: record.rolls,
        EntryKind.EVENT: record.events,
        EntryKind.SNAPSHOT: record.snapshots,
        EntryKind.POSITION: [after],
    }
    rows = [
        {"submission_id": submission.id, "kind": kind, "data": to_json(thing)}
        for kind, things in entries.items()
        for thing in things
    ]
    db.exec(insert(HistoryEntry), params=rows)


def keep_dice_jump(db: Session, row: GameRow) -> None:
    jump = Submission(
        game_id=row.id, side=None, by_computer=False, text="", rules_version=RULES_VERSION
    )
    jump.dice_jump = row.dice_floor
    db.add(jump)


def order_text(reading: Reading) -> str:
    """The order lines as written, without prose, requests or addresses."""
    numbers = {line.number for line in reading.lines}
    return without_addresses("\n".join(w.text for w in reading.written if w.number in numbers))


def take_fingerprints(
    db: Session, row: GameRow, seats: Iterable[Seat], submission: Submission, record: Record
) -> None:
    """Add a step to each side's running hash."""
    happened = [plain(event) for event in record.events]
    for seat in seats:
        link = seat.fingerprint or first_link(
            seat.side, commitment(row.seed), files_of(db, row), chemical=row.chemical
        )
        own = submission.text if submission.side is seat.side else None
        seat.fingerprint = reduce(next_link, items(own, (e[seat.side] for e in happened)), link)
