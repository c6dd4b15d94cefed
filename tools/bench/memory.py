"""The memory of `pbem serve` through a long day's mail."""

import re
from collections import Counter
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median

from pbem.mail.transport.local_folders import FolderMailbox, write_numbered
from pbem.store.tables.mail import InboxRow, InboxState, OutboxRow
from tests.support.processes import serving
from tools.bench.figures import CannotRun, Figure
from tools.bench.referee import JUDGE, mail_from, new_referee
from tools.bench.scripts import LARGE, SMALL

SCENARIOS = (LARGE, SMALL, "31.2", "20.3")
TABLES = 24
"""Games under way at a time. One that ends gives way to a new one."""
MIX = {
    "orders": 15,
    "picture": 3,
    "mistake": 12,
    "talk": 20,
    "help": 10,
    "newcomer": 10,
    "junk": 30,
}
"""Of a hundred mails."""
_WORDS = {
    "picture": ("status", "map", "check\n{orders}"),
    "mistake": ("marhc {number} to 3718", "activate nobody", "I will move on day {number}."),
    "talk": ("say That was roll {number}!", "show clock", "list messages"),
    "help": ("help march", "help hasty", "help orders"),
}
_SENT_TO = re.compile(r"[0-9]+-to-(.*)\.eml")


class Public:
    """Everyone who writes. Each batch has at most one mail for a game, as a reply to its last."""

    def __init__(self, referee, scenarios, tables):
        self._referee, self._chance, self._numbers = referee, Random(1), count(1)
        self._scenarios = cycle(scenarios)
        self._matches = [self._new_match() for _ in range(tables)]
        self.written = Counter()

    def batch(self, most):
        self._matches = [match if match.moves else self._new_match() for match in self._matches]
        free, mails = self._chance.sample(self._matches, len(self._matches)), []
        while free and len(mails) < most:
            (kind,) = self._chance.choices(list(MIX), list(MIX.values()))
            if free[-1].moves[0].text == "confirm":  # Other orders would replace the proposal.
                kind = "orders"
            self.written[kind] += 1
            mails.append(self._mail(kind, next(self._numbers), free))
        return mails

    def read(self, folder):
        """Only reports are replied to, and the last one is quoted in full."""
        for path in sorted(folder.glob("*.eml")):
            raw, address = path.read_bytes(), _SENT_TO.fullmatch(path.name)[1]
            if b"view.json" in raw:
                self._referee.matches[address].latest[address] = raw
            path.unlink()

    def _new_match(self):
        return self._referee.start(f"game-{next(self._numbers)}", next(self._scenarios))

    def _mail(self, kind, number, free):
        stranger = f"someone{number}@example.net"
        if kind == "newcomer":
            return mail_from(stranger, JUDGE, "help")
        if kind == "junk":
            mark = self._chance.choice(({"Auto_Submitted": "auto-replied"}, {"Precedence": "bulk"}))
            return mail_from(stranger, JUDGE, f"Offer {number}. " * 200, **mark)
        match = free.pop()
        if kind == "orders":
            return match.next_orders()
        words = self._chance.choice(_WORDS[kind])
        return match.write(words.format(number=number, orders=match.moves[0].text))


def memory(run):
    mails, samples = run.size(10_000, 40), []
    if not Path("/proc/self/status").exists():
        raise CannotRun("it reads the daemon's memory from /proc, as on Linux")
    caps = dict.fromkeys(("limits.mails_per_hour", "limits.answers_per_day"), mails)
    with new_referee(run, "memory", caps) as referee:
        folders = FolderMailbox(referee.home)
        public = Public(referee, run.size(SCENARIOS, (SMALL,)), run.size(TABLES, 4))
        with serving(referee.home) as daemon:
            while batch := public.batch(mails - public.written.total()):
                _deliver(folders, batch)
                referee.wait_for_daemon(public.written.total(), pause=0.15)
                public.read(folders.sent)
                samples.append((public.written.total(), _megabytes(daemon.pid, "VmRSS")))
            peak = _megabytes(daemon.pid, "VmHWM")
        referee.check_played()
        ignored = referee.count(InboxRow.state == InboxState.IGNORED)
        traffic = f"{public.written['orders']} with orders, {ignored} ignored"
        traffic += f", {referee.count(OutboxRow.id > 0)} sent"
    tenths = [
        median([size for at, size in samples if n < at * 10 / mails <= n + 1] or [0])
        for n in range(10)
    ]
    course = "by tenths: " + " ".join(f"{size:.0f}" for size in tenths)
    halfway = next(size for size in tenths[4:] if size)
    yield Figure(f"Daemon memory after {mails:,} mails", tenths[-1], "MB", course, at_most=300)
    yield Figure("  against halfway", tenths[-1] / halfway, "times", traffic, at_most=1.05)
    yield Figure("  at its peak", peak, "MB")


def _deliver(folders, mails):
    for path in (folders.inbox / "read").glob("*.eml"):
        path.unlink()
    for mail in mails:
        write_numbered(folders.inbox, "mail", mail)


def _megabytes(pid, field):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s*([0-9]+) kB", status)[1]) * 1024 / 10**6
