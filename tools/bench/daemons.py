"""Mails a second with one daemon on PostgreSQL, and with two."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from sqlmodel import func, select

from pbem.mail.transport.local_folders import FolderMailbox, write_numbered
from pbem.store.tables.mail import InboxRow, OutboxRow
from tests.support.databases import new_database
from tests.support.processes import serving
from tools.bench.figures import CannotRun, Figure
from tools.bench.referee import new_referee
from tools.bench.scripts import SMALL

SCRIPT = Path(__file__).parents[2] / "tests" / "postgresql.sh"
_URL = "PBEM_TEST_POSTGRESQL"
_SPIN = "for _ in range(20_000_000): pass"


class Site:
    """A database, and the daemons that serve it."""

    def __init__(self, stack, run, daemons):
        url = stack.enter_context(new_database("postgresql", run.folder))
        self.referee = stack.enter_context(new_referee(run, f"{daemons}-up", {"database": url}))
        self._folders = FolderMailbox(self.referee.home)
        self._matches = [self.referee.start(f"game-{n}", SMALL) for n in range(run.size(20, 2))]
        self._daemons = [stack.enter_context(serving(self.referee.home)) for _ in range(daemons)]
        self.mails = 0

    def rush(self, each):
        """So many mails for each game, all at once. Gives mails a second, and cores kept busy."""
        mails = [match.next_orders() for _ in range(each) for match in self._matches]
        before, used = self.mails, self._cpu_seconds()
        for mail in mails:
            write_numbered(self._folders.inbox, "mail", mail)
        self.mails += len(mails)
        self.referee.wait_for_daemon(self.mails, pause=0.3)
        with self.referee.database.reading() as db:
            began = db.exec(select(func.min(InboxRow.arrived_at)).where(InboxRow.id > before)).one()
            seconds = (db.exec(select(func.max(OutboxRow.sent_at))).one() - began).total_seconds()
        for path in self._folders.sent.iterdir():
            path.unlink()
        return len(mails) / seconds, (self._cpu_seconds() - used) / seconds

    def _cpu_seconds(self):
        stats = (Path(f"/proc/{daemon.pid}/stat").read_text() for daemon in self._daemons)
        ticks = sum(
            int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:13]
        )
        return ticks / os.sysconf("SC_CLK_TCK")


def daemons(run):
    if not Path("/proc/self/stat").exists():
        raise CannotRun("it reads the daemons' CPU time from /proc, as on Linux")
    with ExitStack() as stack:
        stack.enter_context(_postgresql())
        sites = [Site(stack, run, daemons) for daemons in (1, 2)]
        for site in sites:
            site.rush(1)  # to warm the caches
        rounds = [[site.rush(run.size(3, 1)) for site in sites] for _ in range(run.size(5, 1))]
        for site in sites:
            site.referee.check_played()
    (one, busy_one), (two, busy_two) = (
        map(median, zip(*runs, strict=True)) for runs in zip(*rounds, strict=True)
    )
    ratio = median(both[0] / single[0] for single, both in rounds)
    baseline = f"{two:.1f} against {one:.1f} mails a second with one"
    yield Figure("Two daemons on PostgreSQL", ratio, "times", baseline, at_least=1.6)
    yield Figure("  cores that they keep busy", busy_two, "cores", f"{busy_one:.2f} with one")
    ceiling = median(2 * _spin(1) / _spin(2) for _ in range(run.size(3, 1)))
    yield Figure(
        "  two bare loops against one", ceiling, "times", "the most that this machine gives"
    )


@contextmanager
def _postgresql():
    if os.environ.get(_URL):
        yield
        return
    with TemporaryDirectory(dir="/tmp") as folder:
        start = subprocess.run(["bash", SCRIPT, "start", folder], capture_output=True, text=True)
        if start.returncode:
            raise CannotRun(f"it needs {_URL}, or PostgreSQL installed for tests/postgresql.sh")
        try:
            with patch.dict(os.environ, {_URL: start.stdout.strip()}):
                yield
        finally:
            subprocess.run(["bash", SCRIPT, "stop", folder], check=True)


def _spin(processes):
    began = time.perf_counter()
    for loop in [subprocess.Popen([sys.executable, "-c", _SPIN]) for _ in range(processes)]:
        loop.wait()
    return time.perf_counter() - began
