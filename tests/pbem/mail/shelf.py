import time
from threading import Event


class Shelf:
    """Keeps fetched mail in memory."""

    def __init__(self):
        self.arrivals = []

    def last_uid(self, folder, validity):
        positions = (arrival.position for arrival in self.arrivals)
        return max(
            (p.uid for p in positions if (p.folder, p.validity) == (folder, validity)), default=0
        )

    def keep(self, arrival):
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
