"""The memos that a restore finds in the mailbox: which are new, and whether any are missing."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from pbem.mail.transport.interfaces import StoredMemos
from pbem.results import Ending, Result
from pbem.store.memos import GameFacts, Memo, Restore, Signer, last_stored, mark_stored
from pbem.store.opening import Bookmark
from pbem.store.tables import InboxRow, OutboxRow
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow
from pbem.store.tables.restoring import MemoRow
from pbem.store.tables.tournaments import TournamentRow

_NEW_FOR = timedelta(hours=1)


@dataclass(frozen=True)
class MemoTrail:
    """The chain of memos that leads from a backup to the present."""

    memos: tuple[Memo, ...]
    """The memos that are newer than the backup, in order."""
    broken: bool
    """Whether some memos may be missing."""
    starts_late: bool
    """The backup is from a release that left no memos."""

    @classmethod
    def find(
        cls, db: Session, stored: StoredMemos, bookmark: Bookmark | None, *, has_mail: bool
    ) -> "MemoTrail":
        """Compare the mailbox's memos with the backup `db`, and mark its own as stored."""
        signer, known = Signer(db), {row.code: row for row in db.exec(select(MemoRow))}
        found: dict[str, Memo] = {}
        ends_damaged = False
        for memo in map(signer.read, stored.texts):
            if memo is None:
                ends_damaged = True
            elif memo.code not in found:
                found[memo.code], ends_damaged = memo, False
        new = tuple(memo for memo in found.values() if memo.code not in known)
        codes, last = {*known, *found, None}, last_stored(db)
        used = any(db.exec(select(table.id)).first() for table in (GameRow, TournamentRow))
        starts_late = used and not known
        anchors = (last is None or last.code in (m.code, m.previous) for m in found.values())
        reaches_backup = (
            any(anchors) or starts_late or (not (found or has_mail) and _is_brand_new(db))
        )
        newest = bookmark.last_memo if bookmark and bookmark.identity == signer.code() else None
        broken = (
            stored.cut_short
            or ends_damaged
            or not reaches_backup
            or newest not in codes
            or any(memo.previous not in codes for memo in new)
            or any(isinstance(memo.facts, Restore) and memo.facts.in_doubt for memo in new)
        )
        for code in found:
            if code in known and known[code].number is None:
                mark_stored(db, known[code])
        return cls(new, broken, starts_late)

    def places(self, db: Session, mails: Sequence[tuple[str, datetime]]) -> list[int]:
        """For each memo, how many of these mails, given by digest and time, came before it."""
        counts = {digest: count for count, (digest, _) in enumerate(mails, 1)}
        times, places = [time for _, time in mails], [0]
        for memo in self.memos:
            if memo.after in counts:
                place = counts[memo.after] - _came_too_late(memo)
            elif memo.after is None or _is_in(db, memo.after):
                place = 0
            else:
                place = bisect_right(times, memo.at)
            places.append(max(place, places[-1]))
        return places[1:]


def _is_brand_new(db: Session) -> bool:
    """Whether a database is under an hour old and has sent nothing, as in a trial restore."""
    first = db.exec(select(func.min(MemoRow.at))).one()
    served = db.exec(select(OutboxRow.id).where(col(OutboxRow.sent_at).is_not(None))).first()
    return first is not None and abs(now() - first) < _NEW_FOR and not served


def _came_too_late(memo: Memo) -> bool:
    """Whether a memo's mail found the game lost on time, so that its orders did not run."""
    result = memo.facts.result if memo.by_mail and isinstance(memo.facts, GameFacts) else None
    return result is not None and Result.model_validate_json(result).ending is Ending.FORFEIT


def _is_in(db: Session, digest: str) -> bool:
    return db.exec(select(InboxRow.id).where(InboxRow.digest == digest)).first() is not None
