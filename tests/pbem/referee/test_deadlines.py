"""Clocks in real games. In 20.1 NATO blows bridges, the Pact plans, and NATO deploys."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from threading import Event

import pytest

from engine.forces import Side
from pbem.clocks.times import read_zone, show_moment
from pbem.failure import Failure
from pbem.mail.transport.interfaces import Arrival, Deferred, MailTrouble
from pbem.referee.context import Context
from pbem.referee.deadlines import watch_clocks
from pbem.referee.games.holds import hold
from pbem.referee.games.releasing import release
from pbem.referee.games.terms import read_terms
from pbem.referee.games.timekeeping import (
    clocks_of,
    extend_clock,
    fresh_clock,
    pause_game,
    resume_game,
)
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.uptime import BETWEEN_RUNS, note_reading
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow, Hold, Seat
from tests.support.hosting import NATO, PACT, who_got_what

DAY = timedelta(days=1)
HAND_OVER = [(NATO, "report"), (PACT, "report")]


@pytest.fixture
def make_database():
    """SQLite alone. test_table.py takes the same tables through PostgreSQL."""
    return lambda **_: None


def start(host, expiry="forfeit", **terms):
    host.start(terms=read_terms(bank="5 days", expiry=expiry, **terms))
    return host.serve()


def left(host, side=Side.NATO):
    with host.database.reading() as db:
        return clocks_of(db, 1).left(side, now())


def act(host, function, *arguments):
    with host.database.transaction() as db:
        function(Context(db, host.config), db.get_one(GameRow, 1), *arguments)


def in_utc(time):
    return show_moment(time, read_zone("UTC"))


class Refusing:
    def __init__(self, error):
        self.error = error

    def send(self, recipient, data):
        raise self.error


def test_a_game_with_no_terms_has_a_few_reminders_and_no_deadline(host, clock):
    host.start()
    assert host.serve()[0].says("Clock: none")
    reminded = []
    for day in (2, 3, 4, 7, 14, 28, 300):
        clock.wait(seconds=(host.rows(GameRow)[0].created_at + day * DAY - now()).total_seconds())
        reminded += [(day, *told) for told in who_got_what(host.serve())]
    assert reminded == [(day, NATO, "reminder") for day in (3, 7, 14, 28)]
    assert who_got_what(host.write(NATO, "blow none")) == HAND_OVER


def test_the_deadline_heads_the_report_in_the_players_zone_across_a_change_of_time(host, clock):
    clock.outage(seconds=(datetime(2031, 3, 6, 17, tzinfo=UTC) - now()).total_seconds())
    start(host)
    host.write(PACT, "time zone America/New_York")
    _, pact = host.write(NATO, "blow none")
    words = "Answer by Tue 11 Mar 2031 13:00 EDT (UTC-04:00), or you lose on time."
    assert words in " ".join(" ".join(pact.text.splitlines()[:10]).split())
    assert host.write(PACT, "plan 99 march")[0].says(words)


def test_only_an_answer_stops_the_clock_and_each_turn_brings_the_increment(host, clock):
    start(host, increment="1 day")
    clock.wait(days=1)
    for words in ("status", "check\nblow none", "activate 35", "say hello"):
        host.write(NATO, words)
    clock.wait(days=1)
    host.write(NATO, "blow none")
    clock.wait(hours=12)
    assert (left(host), left(host, Side.PACT)) == (4 * DAY, 5.5 * DAY)


def test_reminders_come_before_a_forfeit_and_both_are_told_how_it_ended(host, clock):
    start(host)
    for days, mails in ((2, [(NATO, "reminder")]), (2, [(NATO, "reminder")]), (1, [])):
        clock.wait(days=days)
        assert who_got_what(host.serve()) == mails
    clock.wait(minutes=1)
    nato, pact = host.serve()
    assert nato.says("The Pact wins. You have forfeited on time.")
    assert pact.says("You win. Your opponent has forfeited on time.")
    assert pact.says(host.rows(GameRow)[0].seed.hex())
    clock.wait(days=9)
    assert (host.serve(), host.summary().result) == ([], "pact")


def test_a_late_mail_is_late_whatever_its_date_says(host, clock):
    start(host)
    written = format_datetime(now())
    clock.wait(days=5, minutes=1)
    host.write(NATO, "blow none", Date=written)
    assert host.summary().result == "pact"


def test_mail_that_came_in_time_is_read_before_the_deadline_is_judged(host, clock):
    start(host)
    arrived = now() + 4 * DAY
    clock.wait(days=6)
    Inbox(host.database, host.config).keep(Arrival(host.latest(NATO).reply("blow none"), arrived))
    note_reading(host.database, now(), BETWEEN_RUNS)
    watch_clocks(host.database, host.config)
    assert (who_got_what(host.serve()), left(host)) == (HAND_OVER, DAY)


def test_nothing_is_judged_while_the_mailbox_cannot_be_fetched(host, clock, monkeypatch):
    start(host)
    clock.wait(days=4, hours=23, minutes=59)
    host.serve()
    with monkeypatch.context() as patch:
        patch.setattr(host.mailbox, "fetch", lambda _: Refusing(MailTrouble("down")).send("", b""))
        for minutes in (5, 5000):
            clock.outage(minutes=minutes)
            with pytest.raises(MailTrouble):
                host.serve()
    assert (host.serve(), left(host)) == ([], timedelta(minutes=1))


def test_downtime_is_credited_to_a_mail_that_is_handled_first_thing_after_it(host, clock):
    start(host)
    clock.outage(days=9)
    inbox = Inbox(host.database, host.config)
    inbox.keep(Arrival(host.latest(NATO).reply("blow none"), now() - DAY))
    inbox.handle_next()
    assert (host.summary().awaited, left(host)) == (Side.PACT, 5 * DAY)


def test_the_clock_starts_when_the_server_accepts_the_report(host, clock):
    host.start(terms=read_terms(bank="5 days", expiry="forfeit"))
    with pytest.raises(Failure):
        host.daemon(Refusing(Deferred("later"))).run_once(Event())
    clock.wait(days=3)
    host.serve()
    clock.wait(days=1)
    assert left(host) == 4 * DAY


@pytest.mark.parametrize(("words", "kind"), [("blow 9999", "refusal"), ("activate 35", "check")])
def test_a_player_is_not_charged_while_the_answer_to_his_error_cannot_be_sent(
    host, clock, words, kind
):
    start(host)
    host.deliver(host.latest(NATO).reply(words))
    with pytest.raises(Failure):
        host.daemon(Refusing(Deferred("later"))).run_once(Event())
    clock.wait(days=6)
    assert (NATO, kind) in who_got_what(host.serve())
    assert (host.summary().status, left(host)) == ("playing", 5 * DAY)


def test_a_mail_that_crashed_the_referee_costs_no_game(host, clock, monkeypatch):
    start(host)
    with monkeypatch.context() as patch:
        patch.setattr("pbem.referee.incoming.admission.answer_player", None)
        host.write(NATO, "blow none")
    clock.wait(days=6)
    host.serve()
    assert host.summary().status == "playing"


def test_a_game_that_waits_takes_late_orders(host, clock):
    start(host, "wait")
    clock.wait(days=8)
    (reminder,) = host.serve()
    assert reminder.says(f"Your time ran out on {in_utc(now() - 3 * DAY)}. The game waits")
    assert who_got_what(host.write(NATO, "blow none")) == HAND_OVER


@pytest.mark.parametrize("expiry", ["standing", "computer"])
@pytest.mark.slow
def test_a_move_is_made_for_a_player_who_is_out_of_time(host, clock, expiry):
    start(host, expiry)
    clock.wait(days=5, minutes=1)
    mails = host.serve()
    assert who_got_what(mails) == [(NATO, "time_ran_out"), *HAND_OVER]
    assert not mails[2].says("run out")
    nato = host.write(PACT, "plan 55 60 march")[-1]
    assert nato.says(f"Answer by {in_utc(now() + DAY)}")
    for _ in range(2):
        clock.wait(days=5, minutes=1)
        awaited = host.summary().awaited
        assert [mail.kind for mail in host.serve()] == ["time_ran_out", "report", "report"]
        assert host.summary().awaited is awaited.enemy


def test_leave_stops_one_clock_and_is_limited(host, clock):
    start(host, leave="4 days")
    assert host.write(NATO, "take leave 5 days")[0].says("You have 4 of 4 days of leave left")
    assert host.write(NATO, "take leave 3 days\ntake leave from tomorrow for 4 days")[0].errors
    nato, pact = host.write(NATO, "take leave 4 days")
    assert nato.says(f"Answer by {in_utc(now() + 9 * DAY)}")
    assert pact.says(f"Your opponent is on leave until {in_utc(now() + 4 * DAY)}")
    clock.wait(days=3)
    assert host.serve() == []
    assert host.write(NATO, "return from leave")[0].says("Days of leave left: 1.")
    clock.wait(days=1)
    assert left(host) == 4 * DAY


@pytest.mark.slow
def test_a_pause_needs_both_players_and_ends_by_itself(host, clock):
    start(host)
    assert host.write(NATO, "accept pause")[0].errors
    assert host.write(NATO, "offer pause 11 days")[1].says("Your opponent offers a pause until")
    assert host.write(NATO, "accept pause")[0].errors
    clock.wait(days=1)
    assert all(mail.says("The pause is agreed") for mail in host.write(PACT, "accept pause"))
    clock.wait(days=9)
    assert host.serve() == []
    clock.wait(days=2)
    assert left(host) == 3 * DAY


def test_a_moderator_can_pause_extend_and_give_a_fresh_clock(host, clock):
    start(host)
    clock.wait(days=1)
    act(host, pause_game)
    clock.wait(days=30)
    assert host.write(NATO, "blow none")[0].says("A moderator has paused this game")
    act(host, resume_game)
    act(host, extend_clock, Side.NATO, 2 * DAY)
    assert left(host) == 6 * DAY
    host.write(NATO, "note mine alone")
    act(host, lambda context, _: fresh_clock(context, context.db.get_one(Seat, 1)))
    clock.wait(days=1)
    (report,) = host.serve()
    assert (left(host), report.body.affairs.notes) == (5 * DAY, ())


def test_no_clock_runs_while_a_game_is_held(host, clock):
    start(host)
    clock.wait(days=1)
    act(host, hold, Hold.RESTORE, "a test")
    clock.wait(days=30)
    assert host.serve() == []
    release(host.database, host.config, "trial")
    host.serve()
    clock.wait(days=1)
    assert left(host) == 3 * DAY


@pytest.mark.slow
def test_nothing_that_a_player_is_told_shows_when_his_opponent_writes(host, clock):
    start(host)
    host.write(NATO, "blow none")
    host.write(PACT, "plan 55 60 march\noffer draw")

    def told():
        mails = host.write(PACT, "show clock\nstatus\nsay well?")
        mails = [mail for mail in mails if mail.to == PACT]
        return [(mail.text, mail.message["Reply-To"]) for mail in mails], host.summary()

    before = told()
    clock.wait(days=1)
    assert who_got_what(host.write(NATO, "place 35-4 at Arnstein")) == [(NATO, "report")]
    clock.wait(days=2)
    assert who_got_what(host.serve()) == [(NATO, "reminder")]
    assert told() == before


def test_a_game_in_which_nothing_is_due_is_left_alone(host, clock, monkeypatch):
    def looks():
        before = len(seen)
        watch_clocks(host.database, host.config)
        return len(seen) - before

    seen = []
    monkeypatch.setattr(
        "pbem.referee.games.timekeeping.clocks_of",
        lambda *game: seen.append(game) or clocks_of(*game),
    )
    start(host)
    assert [looks(), looks()] == [1, 0]
    act(host, extend_clock, Side.NATO, DAY)
    assert [looks(), looks()] == [1, 0]
    clock.wait(hours=1)
    assert [looks(), looks()] == [1, 0]


def test_a_deadline_is_kept_to_the_minute_in_a_quiet_game(host, clock):
    start(host)
    clock.wait(days=4)
    host.serve()
    clock.wait(hours=23, minutes=58)
    host.serve()
    assert host.rows(GameRow)[0].awaited is Side.NATO
    clock.wait(minutes=3)
    host.serve()
    assert host.rows(GameRow)[0].awaited is None
