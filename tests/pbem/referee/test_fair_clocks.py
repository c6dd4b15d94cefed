"""Clocks under dead mailboxes, outages, cron and wrong dates. NATO has 5 days, and is awaited."""

import os
from contextlib import suppress
from datetime import timedelta
from threading import Event

import pytest
import time_machine
from sqlmodel import SQLModel, select

from engine.forces import Side
from pbem.failure import Failure
from pbem.mail.transport.interfaces import Arrival, Blocked, Deferred, MailTrouble, Undeliverable
from pbem.referee.games.terms import read_terms
from pbem.referee.games.timekeeping import clocks_of
from pbem.referee.games.tournament_records import load
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.tournaments.deadlines import round_end
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow
from pbem.store.tables.tournaments import TournamentRow
from tests.pbem.referee.incoming.test_admission import bounce
from tests.pbem.referee.outgoing.test_bounces import over_limit
from tests.pbem.referee.test_deadlines import DAY, HAND_OVER, left, start
from tests.support.club import Club, at
from tests.support.hosting import HOST, NATO, PACT, who_got_what

pytestmark = pytest.mark.slow

YEAR = 365 * DAY


@pytest.fixture
def make_database():
    return lambda **_: None


class Server:
    """Sends through the host, but for the faults that a test gives it."""

    def __init__(self, host, faults=None):
        self.host, self.faults, self.down = host, faults or {}, False

    def try_login(self):
        if self.down:
            raise MailTrouble("connection refused")

    def send(self, recipient, data):
        self.try_login()
        if recipient in self.faults:
            raise self.faults[recipient]
        self.host.send(recipient, data)

    def serve(self, *mails):
        before = len(self.host.mails)
        self.host.deliver(*mails)
        with suppress(Failure):
            self.host.daemon(self).run_once(Event())
        return self.host.mails[before:]


def bounce_of(mail):
    return bounce(mail.message["Message-ID"])


def cron(host, clock, runs, **interval):
    mails = []
    for _ in range(runs):
        clock.outage(**interval)
        mails += host.serve()
    return mails


def test_a_bounce_buys_seven_days_and_then_the_clock_runs_out(host, clock):
    host.config.host_address = HOST
    first, _ = start(host)
    clock.wait(days=1)
    (alert,) = host.serve(bounce_of(first))
    assert alert.says("his clock waits for up to 7 days in the whole game")
    lefts = []
    for _ in range(5):
        clock.wait(days=2)
        host.serve(*(bounce_of(mail) for mail in host.serve() if mail.to == NATO))
        lefts.append(left(host) / DAY)
    assert lefts == [4, 4, 4, 3, 1]
    clock.wait(days=1, minutes=1)
    host.serve()
    assert host.summary().result == "pact"


def test_the_grace_ends_when_he_writes_and_is_not_renewed(host, clock):
    start(host)
    for spent in (4, 7):
        host.serve(bounce_of(host.latest(NATO)))
        clock.wait(days=4)
        _, report = host.write(NATO, "list notes")
        assert report.kind == "report"
        assert report.says(f"of which you have {'3 days' if spent == 4 else 'none'} left")
    assert left(host) == 4 * DAY
    host.write(NATO, "blow none")
    host.write(PACT, "plan 55 60 march")
    host.serve(bounce_of(host.latest(NATO)))
    clock.wait(days=1)
    assert left(host) == 3 * DAY


@pytest.mark.parametrize("fault", [Undeliverable("no such user"), Deferred("mailbox busy")])
def test_an_address_that_takes_no_mail_gets_the_same_grace(host, clock, fault):
    host.config.host_address = HOST
    host.start(terms=read_terms(bank="5 days", expiry="forfeit"))
    server = Server(host, {NATO: fault})
    server.serve()
    for _ in range(6):
        clock.wait(days=2)
        server.serve()
    assert (host.summary().status, left(host)) == ("playing", timedelta())
    assert (HOST, "alerts/unreachable") in who_got_what(host.mails)
    clock.wait(minutes=2)
    server.serve()
    assert host.summary().result == "pact"


def test_faked_notices_of_a_sending_limit_come_out_of_the_grace(host, clock):
    start(host)
    server = Server(host)
    for day in range(7):
        server.serve(over_limit(host.latest(NATO), day))
        clock.wait(days=2)
        server.serve()
    assert host.summary().result == "pact"


def test_a_dead_mailbox_loses_a_tournament_and_its_moderator_is_told(host, clock, monkeypatch):
    club = Club(host, monkeypatch)
    club.begin(["Ann", "Bob"])
    dead = next(name for _, name, _ in club.games())
    game = host.rows(GameRow)[0].name
    reports = [m for m in host.mails if m.to == at(dead) and game in m.message["Subject"]]
    told = host.serve(bounce_of(reports[-1]))
    clock.wait(minutes=2)
    (notice,) = [mail for mail in told + host.serve() if mail.kind == "moderating/unreachable"]
    assert notice.says(f"The game {game} is waiting for {dead}")
    assert notice.says(f"extend clock {game} nato by 3 days")
    clock.wait(days=29)
    host.serve()
    assert host.summary(game).result == "pact"


def test_a_dead_smtp_server_is_noticed_with_nothing_to_send(host, clock):
    start(host)
    server = Server(host)
    clock.wait(days=1)
    server.serve()
    server.down = True
    for _ in range(2):
        clock.wait(days=5)
        server.serve()
    server.down = False
    assert (server.serve(), left(host)) == ([], 4 * DAY)
    clock.wait(days=1)
    assert who_got_what(server.serve(host.latest(NATO).reply("blow none"))) == HAND_OVER
    assert left(host) == 3 * DAY


def test_a_cap_on_all_mail_costs_neither_time_nor_grace(host, clock):
    start(host)
    server = Server(host, dict.fromkeys((NATO, PACT), Blocked("daily quota exceeded")))
    server.serve(host.latest(NATO).reply("activate 35"))
    clock.wait(days=20)
    server.serve()
    host.serve()
    with host.database.reading() as db:
        assert (left(host), clocks_of(db, 1).grace_left(Side.NATO)) == (5 * DAY, 7 * DAY)


@pytest.mark.parametrize("hours", [2, 24, 7 * 24])
def test_clocks_run_under_cron_but_not_over_a_missed_run(host, clock, hours):
    interval = timedelta(hours=hours)
    host.start(terms=read_terms(bank="60 days", expiry="forfeit"))
    host.serve()
    cron(host, clock, 3, hours=hours)
    before = left(host)
    cron(host, clock, 2, hours=hours)
    cron(host, clock, 1, hours=2 * hours)
    cron(host, clock, 2, hours=hours / 2)  # The host runs it by hand in between.
    cron(host, clock, 1, hours=hours)
    assert before - left(host) == 4 * interval


def test_a_weekly_run_reminds_in_time_and_charges_only_until_the_answer_came(host, clock):
    host.serve()
    cron(host, clock, 2, days=7)
    host.start(terms=read_terms(bank="12 days", expiry="forfeit"))
    host.serve()
    assert who_got_what(cron(host, clock, 1, days=7)) == [(NATO, "reminder")]
    host.deliver(host.latest(NATO).reply("blow none"))
    (answer,) = host.mailbox.inbox.glob("*.eml")
    os.utime(answer, ((now() + 4 * DAY).timestamp(),) * 2)
    clock.outage(days=7)
    assert (who_got_what(host.serve()), left(host)) == (HAND_OVER, DAY)
    cron(host, clock, 2, days=7)
    assert host.summary().result == "nato"


def test_chat_after_each_daily_run_does_not_stop_a_clock_for_good(host, clock):
    host.serve()
    cron(host, clock, 2, days=1)
    start(host)
    for _ in range(10):
        chat = Arrival(host.latest(NATO).reply("show clock"), now())
        clock.outage(days=1)
        Inbox(host.database, host.config).keep(chat)
        host.serve()
    assert host.summary().result == "pact"


def stored_times(host):
    with host.database.reading() as db:
        rows = (row for t in SQLModel.metadata.sorted_tables for row in db.execute(select(t)))
        return [value for row in rows for value in row if hasattr(value, "tzinfo")]


@pytest.mark.parametrize("busy", [False, True])
def test_a_date_that_was_a_year_ahead_leaves_no_trace(host, clock, busy):
    host.config.limits.send_per_minute = 2
    start(host)
    clock.wait(days=1)
    host.serve()
    for minutes in (YEAR / timedelta(minutes=1), 5):
        clock.outage(minutes=minutes)
        host.write(NATO, "blow none") if busy and minutes == 5 else host.serve()
    clock.outage(days=-365)
    host.serve()
    assert max(stored_times(host)) < now() + DAY
    clock.wait(minutes=2)
    if not busy:
        assert who_got_what(host.write(NATO, "blow none")) == HAND_OVER
    assert abs(left(host) - 4 * DAY) < timedelta(minutes=10)
    clock.wait(days=4, hours=23)
    host.serve()
    assert host.summary().status == "playing"
    clock.wait(hours=2)
    host.serve()
    assert host.summary().result == "nato"


def test_leave_taken_by_a_wrong_date_is_had_by_the_right_one(host, clock):
    start(host)
    clock.outage(days=365)
    host.write(NATO, "take leave 3 days")
    clock.outage(days=-365)
    host.serve()
    clock.wait(days=4)
    assert left(host) == 4 * DAY


def test_a_date_that_is_a_year_behind_is_waited_out(host, clock):
    start(host)
    clock.wait(days=1)
    host.serve()
    clock.outage(days=-365)
    with pytest.raises(Failure, match="put the date right"):
        host.write(NATO, "blow none")
    clock.outage(days=365)
    assert (who_got_what(host.serve()), left(host)) == (HAND_OVER, 4 * DAY)


def test_an_earlier_date_that_lasts_a_day_is_believed(host, clock):
    start(host)
    clock.wait(days=1)
    host.serve()
    clock.outage(days=-365)
    with pytest.raises(Failure):
        host.serve()
    clock.outage(days=1)
    host.serve()
    clock.wait(days=5, minutes=1)
    host.serve()
    assert host.summary().result == "pact"


def test_a_round_that_began_by_a_wrong_date_has_its_length(host, clock, monkeypatch):
    def end():
        with host.database.reading() as db:
            return round_end(db, load(db, db.get_one(TournamentRow, 1)))

    club = Club(host, monkeypatch)
    host.serve()
    clock.outage(days=365)
    club.begin(["Ann", "Bob"])
    wrong = end()
    clock.outage(days=-365)
    host.serve()
    assert end() == wrong - YEAR


def test_no_mail_is_deleted_by_a_date_that_has_just_leapt(host, clock):
    inbox = Inbox(host.database, host.config)
    host.serve()
    clock.outage(days=365)
    doubts = [inbox.doubts_date()]
    for _ in range(2):
        host.serve()
        doubts.append(inbox.doubts_date())
        clock.wait(minutes=61)
    assert doubts == [True, True, False]


def test_the_host_can_start_nothing_while_the_date_is_behind(tmp_path, pbem):
    pbem("init . --local")
    with time_machine.travel(now() - DAY):
        pbem(f"game new one --scenario 20.1 --nato {NATO} --pact {PACT}")
        pbem("serve --once")
    pbem("serve --once")
    with time_machine.travel(now() - timedelta(days=365)):
        refusal = pbem(f"game new two --scenario 20.1 --nato {NATO} --pact {PACT}", status=1)
        assert "put the date right" in refusal
        assert "two" not in pbem("game list")
