"""Simulated time for a referee with a local mailbox."""

from datetime import timedelta

from sqlmodel import col, select

from pbem.referee.uptime import BETWEEN_RUNS
from pbem.store.tables import UptimeSpan
from pbem.store.tables.columns import now


class SimulatedClock:
    def __init__(self, host, traveller):
        self._host, self._traveller = host, traveller

    def wait(self, **time):
        """The referee is up meanwhile, and finds no mail. It acts at the next `serve`."""
        with self._host.database.transaction() as db:
            shift = db.exec(select(UptimeSpan).order_by(col(UptimeSpan.id).desc())).first()
            if shift is None or shift.due < now():
                shift = UptimeSpan(began=now(), read_at=now(), due=now())
            self.outage(**time)
            shift.read_at = max(shift.read_at, now() - timedelta(minutes=1))
            shift.due = now() + BETWEEN_RUNS
            db.add(shift)

    def outage(self, **time):
        """Nothing has run since the last `serve`."""
        self._traveller.shift(timedelta(**time))
