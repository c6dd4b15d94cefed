"""What the daemon needs of a mailbox and of a way to send, and how they fail."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event
from typing import Protocol

from pbem.failure import Failure

TIMEOUT_SECONDS = 60
MEMO_FOLDER = "pbem-memos"
WITHHELD = "withheld"
"""The stamp of a mail that the server lists but has not handed over."""


class MailTrouble(Failure):
    """The server cannot be reached or will not let us in. Nothing is lost; try again later."""


class Deferred(Exception):
    """This mail was not taken, and may be later."""

    def __init__(self, words: str, *, after_data: bool = False) -> None:
        super().__init__(words)
        self.after_data = after_data
        """Whether the server had accepted both addresses, and refused the mail itself."""


class Blocked(Deferred):
    """The server refuses the sender, or has a cap. That is for the host to put right."""


class Refused(Deferred):
    """The server refuses by a policy that may be about this mail alone, or about all."""


class Unconfirmed(Deferred):
    """The server was given the mail and did not answer, so it may have arrived."""


class Undeliverable(Exception):
    """This mail will never be taken."""


class BadContent(Undeliverable):
    """The server refuses this mail's size or content. It may take a lighter one."""


@dataclass(frozen=True)
class Position:
    """Where a mail lies in an IMAP mailbox."""

    folder: str
    validity: int
    uid: int
    stamp: str
    """Its arrival time and size, which tell it from another mail with the same UID."""


@dataclass(frozen=True)
class Arrival:
    """A mail as it was fetched."""

    raw: bytes
    time: datetime
    """When it arrived, by the receiving server and not by the sender's Date header."""
    position: Position | None = None
    oversized: bool = False
    """Whether it is too large to read. Then `raw` is only its start, with the headers."""
    seen: bool = False
    """Whether it had been marked as read before."""


@dataclass(frozen=True)
class Loss:
    """Mail has gone from the mailbox without being fetched, or may have."""

    mails: int = 0
    """How many mails have gone, as far as they can be counted."""
    whole_since: datetime | None = None
    """When the mail arrived after which none has gone, if there is such a mail."""


@dataclass(frozen=True)
class StoredMemos:
    """The texts of the referee's memos, in the order in which they were added."""

    texts: tuple[str, ...] = ()
    cut_short: bool = False
    """Whether later memos have been deleted, or could not be read."""


class Keeper(Protocol):
    """Where fetched mail goes, and who is told of trouble that does not stop the fetching."""

    def stamps(self, folder: str, validity: int) -> Mapping[int, str]:
        """The stamps of the mails fetched so far, by UID. Empty for a new or renumbered folder."""

    def keep(self, arrival: Arrival) -> None:
        """Store a mail, so that it is safe once this returns."""

    def withheld(self, at: Position, time: datetime) -> None:
        """Note that the server will not hand over the mail that arrived then."""

    def went_back(self, folder: str, next_uid: int) -> None:
        """Note that the server will give out again the UIDs from this one on."""

    def unreadable(self, folder: str, why: str) -> None:
        """Note that the junk folder could not be read this time."""


class LiveKeeper(Keeper, Protocol):
    """A keeper that fetches again and again."""

    def doubts_date(self) -> bool:
        """Whether the system date has just leapt ahead, so that all mail would look old."""

    def fetch_interval(self) -> timedelta:
        """How long it usually is from one fetch to the next."""


class MemoryKeeper:
    """The base of a keeper that remembers what it has fetched only while it runs."""

    def __init__(self) -> None:
        self._stamps: dict[tuple[str, int], dict[int, str]] = {}

    def stamps(self, folder: str, validity: int) -> Mapping[int, str]:
        return dict(self._stamps.get((folder, validity), {}))

    def note(self, at: Position) -> None:
        self._stamps.setdefault((at.folder, at.validity), {})[at.uid] = at.stamp

    def keep(self, arrival: Arrival) -> None:
        if arrival.position:
            self.note(arrival.position)

    def withheld(self, at: Position, time: datetime) -> None:
        self.note(at)

    def went_back(self, folder: str, next_uid: int) -> None:
        """Do nothing, since the stamps tell the new mail from the old."""

    def unreadable(self, folder: str, why: str) -> None:
        """Do nothing, since the next fetch tries again."""

    def doubts_date(self) -> bool:
        return False

    def fetch_interval(self) -> timedelta:
        return timedelta()


class Mailbox(Protocol):
    """Where the referee's mail arrives: an IMAP server, or a local folder."""

    def fetch(self, keeper: LiveKeeper) -> None:
        """Hand over each new mail, and only then mark it as read. Raises MailTrouble."""

    def recover(self, keeper: Keeper) -> Loss | None:
        """Hand over each new mail, change nothing, and tell whether any has been deleted."""

    def add_memo(self, address: str, text: str) -> None:
        """Keep a text apart from the mail, for good. Raises MailTrouble."""

    def read_memos(self, newest: int | None = None) -> StoredMemos:
        """Read all the memos, or that many of the newest. Raises MailTrouble."""

    def twin(self) -> "Mailbox":
        """The same mailbox, for another thread."""

    def wait(self, stop: Event) -> None:
        """Return when there may be new mail, or soon after `stop` is set. Raises MailTrouble."""

    def close(self) -> None: ...


class Sender(Protocol):
    """What sends the referee's mail: an SMTP server, or a local folder."""

    def send(self, recipient: str, data: bytes) -> None:
        """Send a mail, from any thread. Raises MailTrouble, Deferred or Undeliverable."""

    def close(self) -> None: ...
