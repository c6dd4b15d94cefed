"""Waiting for one mail, without disturbing a daemon that reads the same mailbox."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from pbem.mail.reading.incoming import Incoming, read_mail
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import Arrival, MemoryKeeper, Position

_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Found:
    """A mail that has arrived, and where it lies."""

    mail: Incoming
    raw: bytes
    position: Position


class MailWatch(MemoryKeeper):
    """Collects the mail that arrives from now on. Raises MailTrouble."""

    def __init__(self, mailbox: ImapMailbox) -> None:
        super().__init__()
        self._mailbox = mailbox
        self._come: list[Found] = []
        self.troubles: dict[str, str] = {}
        """Why a folder could not be read, by its name."""
        for end in mailbox.ends():
            self.note(end)

    def keep(self, arrival: Arrival) -> None:
        super().keep(arrival)
        if at := arrival.position:
            mail = read_mail(arrival.raw, oversized=arrival.oversized)
            self._come.append(Found(mail, arrival.raw, at))

    def unreadable(self, folder: str, why: str) -> None:
        self.troubles[folder] = why

    def take(self, wanted: Callable[[Found], bool], seconds: float) -> Found | None:
        """Wait for the wanted mail, and delete it from the mailbox. None if it does not come."""
        deadline = time.monotonic() + seconds
        while True:
            self._mailbox.peek(self)
            if found := next(filter(wanted, self._come), None):
                self._come.remove(found)
                self._mailbox.delete(found.position)
                return found
            if time.monotonic() >= deadline:
                return None
            time.sleep(_POLL_SECONDS)
