"""A game's permanent history, from which it can be shown without running newer rules on it."""

import secrets
from collections.abc import Iterable, Sequence
from functools import reduce

from sqlmodel import Session, col, insert, select

from engine.dice import commitment
from engine.game import RULES_VERSION
from engine.record import Record
from engine.serialization import to_json
from pbem.archive.fingerprints import first_link, items, next_link
from pbem.archive.positions import Truth, plain
from pbem.archive.privacy import without_addresses
from pbem.language.reading import Reading
from pbem.store.data_files import files_of
from pbem.store.tables import EntryKind, GameRow, HistoryEntry, OldSeed, Seat, Submission


def keep_history(db: Session, submission: Submission, record: Record, after: Truth) -> None:
    """Store a submission, with all that followed from it and the position after it."""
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


def jump_dice(db: Session, row: GameRow, floor: int) -> Submission:
    """Make a game's dice go on from this number at least, and put that on record."""
    jump = Submission(
        game_id=row.id, side=None, by_computer=False, text="", rules_version=RULES_VERSION
    )
    jump.dice_jump = row.dice_floor = max(row.dice_floor, floor)
    db.add(jump)
    return jump


def renew_seed(db: Session, row: GameRow) -> None:
    """Give a game a new seed for all its rolls to come. The old one stays on record."""
    jump = jump_dice(db, row, row.dice_floor)
    db.flush()
    db.add(OldSeed(submission_id=jump.id, seed=row.seed))
    row.seed = secrets.token_bytes()


def seeds_of(db: Session, row: GameRow) -> dict[int | None, bytes]:
    """Each seed that a game has had, by the submission that brought it in (first: None)."""
    given_up = select(OldSeed).join(Submission).where(Submission.game_id == row.id)
    olds = db.exec(given_up.order_by(col(Submission.id))).all()
    since = [None, *(old.submission_id for old in olds)]
    return dict(zip(since, [*(old.seed for old in olds), row.seed], strict=True))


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
