"""Finding the mails in an IMAP folder that have not been fetched, and any that were deleted first.

A UID alone does not name a mail: a server that is restored from a snapshot gives the same UIDs out
again. So each fetched mail is remembered with a stamp, made of its arrival time and its size.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from math import gcd
from statistics import mode
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import ProtocolError

from pbem.mail.transport.interfaces import WITHHELD, Position

AT_A_TIME = 500


@dataclass(frozen=True)
class Listed:
    """What the server says of a mail before it is fetched. It may leave out the date or size."""

    position: Position
    date: datetime | None
    size: int | None

    @property
    def time(self) -> datetime:
        # The server's time is rounded down, which could put a reply before the mail it answers.
        return ((self.date or datetime.now(UTC)) + timedelta(seconds=1)).astimezone(UTC)


@dataclass(frozen=True)
class Folder:
    """The selected folder, as it stood when it was selected."""

    client: IMAPClient
    name: str
    validity: int
    count: int | None
    next_uid: int | None

    @classmethod
    def select(cls, client: IMAPClient, name: str) -> "Folder":
        status = client.select_folder(name)
        if b"UIDVALIDITY" not in status:
            raise ProtocolError(f"{name} has no UIDVALIDITY")
        return cls(
            client, name, status[b"UIDVALIDITY"], status.get(b"EXISTS"), status.get(b"UIDNEXT")
        )

    def search(self, *criteria: object) -> list[int]:
        """The UIDs, in order. Some servers refuse to search an empty folder."""
        return [] if self.count == 0 else sorted(self.client.search(list(criteria)))

    def uids_from(self, first: int) -> list[int]:
        # `n:*` includes the newest mail even if its UID is below n.
        return [uid for uid in self.search("UID", f"{first}:*") if uid >= first]

    def describe(self, uids: Sequence[int]) -> Iterator[Listed]:
        for start in range(0, len(uids), AT_A_TIME):
            batch = uids[start : start + AT_A_TIME]
            facts = self.client.fetch(batch, ["RFC822.SIZE", "INTERNALDATE"])
            yield from (self._listed(uid, facts.get(uid, {})) for uid in batch)

    def unfetched(self, stamps: Mapping[int, str]) -> list[Listed]:
        """The mails that are not among `stamps`, and the withheld ones, in the order of UIDs."""
        withheld = {uid for uid, stamp in stamps.items() if stamp == WITHHELD}
        first = min(withheld | {max(stamps, default=1)})
        uids = self.uids_from(first)
        found = self._above_known(uids, stamps)
        if first > 1 and len(found) == len(uids):
            uids = self.uids_from(1)
            found = self._above_known(uids, stamps)
        below = uids[: len(uids) - len(found)]
        return [*self.describe([uid for uid in below if uid in withheld]), *found]

    def _above_known(self, uids: Sequence[int], stamps: Mapping[int, str]) -> list[Listed]:
        """The mails above the newest known one. UIDs are fetched in order, so no others are new."""
        found = []
        for mail in self.describe(uids[::-1]):
            if stamps.get(mail.position.uid) == mail.position.stamp:
                break
            found.append(mail)
        return found[::-1]

    def _listed(self, uid: int, facts: Mapping[bytes, Any]) -> Listed:
        date, size = facts.get(b"INTERNALDATE"), facts.get(b"RFC822.SIZE")
        stamp = f"{date and int(date.timestamp())} {size}"
        return Listed(Position(self.name, self.validity, uid, stamp), date, size)


_REMEMBERED = 50
_ENOUGH = 3
"""How many steps between UIDs it takes to show a server's habit."""


def deleted_before(
    fetched: Sequence[int], new: Sequence[int], next_uid: int | None, *, last_is_gone: bool
) -> list[int]:
    """How many mails seem to be missing before each of `new`, and then after them all.

    Both lists are of rising UIDs. `last_is_gone` says that the last of `fetched` has been deleted,
    which shows that someone deletes mail here. Most servers number mails 1, 2, 3, so that a gap is
    a deleted mail. Others take larger or uneven steps, which `fetched` shows.
    """
    end = next_uid or (new or fetched)[-1] + 1
    gaps = [max(0, step - 1) for step in _steps([fetched[-1], *new, end])]
    if step := _usual_step(_steps(fetched[-_REMEMBERED:]), _steps([fetched[-1], *new])):
        return [gap // step for gap in gaps]
    return [int(last_is_gone and gap > 0) for gap in gaps]


def _usual_step(old: list[int], new: list[int]) -> int | None:
    """The step by which a server's UIDs usually rise, or None if its steps are uneven."""
    if len(old) < _ENOUGH:
        return gcd(*old, *new) if len(old + new) >= _ENOUGH else 1
    usual = mode(sorted(old))
    return usual if 2 * old.count(usual) >= len(old) else None


def _steps(uids: Sequence[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(uids)]
