"""Waiting for one mail, without disturbing a daemon that reads the same mailbox."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from pbem.mail.imap import ImapMailbox
from pbem.mail.reading import Incoming, read_mail
from pbem.mail.transport import Arrival, Position

_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Found:
    mail: Incoming
    position: Position


class Watch:
    """Sees the mail that comes from now on. Raises MailTrouble."""

    def __init__(self, mailbox: ImapMailbox) -> None:
        self._mailbox = mailbox
        self._ends = {(end.folder, end.validity): end.uid for end in mailbox.ends()}
        self._come: list[Found] = []

    def last_uid(self, folder: str, validity: int) -> int:
        return self._ends.get((folder, validity), 0)

    def keep(self, arrival: Arrival) -> None:
        if at := arrival.position:
            self._ends[at.folder, at.validity] = at.uid
            self._come.append(Found(read_mail(arrival.raw, oversized=arrival.oversized), at))

    def take(self, wanted: Callable[[Incoming], bool], seconds: float) -> Found | None:
        """The mail is then deleted from the mailbox."""
        deadline = time.monotonic() + seconds
        while True:
            self._mailbox.recover(self)
            if found := next((each for each in self._come if wanted(each.mail)), None):
                self._come.remove(found)
                self._mailbox.delete(found.position)
                return found
            if time.monotonic() >= deadline:
                return None
            time.sleep(_POLL_SECONDS)
