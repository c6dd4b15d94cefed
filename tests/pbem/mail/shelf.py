import time
from threading import Event

from pbem.mail.transport.interfaces import MemoryKeeper


class Shelf(MemoryKeeper):
    """Keeps fetched mail in memory."""

    def __init__(self):
        super().__init__()
        self.arrivals = []

    def keep(self, arrival):
        super().keep(arrival)
        self.arrivals.append(arrival)

    def fill(self, mailbox, count):
        """Fetch until there are that many mails; the deadline only turns a hang into a failure."""
        deadline = time.monotonic() + 60
        mailbox.fetch(self)
        while len(self.arrivals) < count:
            assert time.monotonic() < deadline, "the mail never came"
            mailbox.wait(Event())
            mailbox.fetch(self)
        return [arrival.raw for arrival in self.arrivals]


class BrokenShelf(Shelf):
    def keep(self, arrival):
        raise RuntimeError("the disk is full")
