"""What the daemon needs of a mailbox and of a way to send, and how they fail."""

from dataclasses import dataclass
from datetime import datetime
from threading import Event
from typing import Protocol

from pbem.failure import Failure

TIMEOUT_SECONDS = 60


class MailTrouble(Failure):
    """The server cannot be reached or will not let us in. Nothing is lost; try again later."""


class Deferred(Exception):
    """This mail was not taken, and may be later."""


class Blocked(Deferred):
    """The server refuses for a reason that is the host's to put right: a policy, a daily cap."""


class Undeliverable(Exception):
    """This mail will never be taken."""


@dataclass(frozen=True)
class Position:
    """How far an IMAP folder has been read."""

    folder: str
    validity: int
    uid: int


@dataclass(frozen=True)
class Arrival:
    raw: bytes
    time: datetime
    """By the receiving server, not by the sender's Date header."""
    position: Position | None = None
    oversized: bool = False
    """Then `raw` is only its start, with the headers."""
    seen: bool = False
    """It had been marked as read before."""
    withheld: bool = False
    """The server lists it but will not hand it over. Then `raw` only tells it from other mails."""


class Keeper(Protocol):
    """Where fetched mail goes."""

    def last_uid(self, folder: str, validity: int) -> int:
        """0 if the folder is new, or was renumbered."""

    def keep(self, arrival: Arrival) -> None:
        """Once this returns, the mail is safe."""


class Mailbox(Protocol):
    def fetch(self, keeper: Keeper) -> None:
        """Hand over each new mail, and only then mark it as read. Raises MailTrouble."""

    def recover(self, keeper: Keeper) -> int:
        """As `fetch`, but it changes nothing. Returns how many new mails have been deleted."""

    def wait(self, stop: Event) -> None:
        """Return when there may be new mail, or soon after `stop` is set. Raises MailTrouble."""

    def close(self) -> None: ...


class Sender(Protocol):
    def send(self, recipient: str, data: bytes) -> None:
        """Raises MailTrouble, Deferred or Undeliverable. After the first, it may have arrived."""
