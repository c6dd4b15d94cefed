from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from engine.forces import Side
from pbem.clocks.clocks import Clocks
from pbem.clocks.control import DAY, Expiry, TimeControl, preset
from pbem.clocks.spans import Span
from pbem.failure import Failure

NATO, PACT = Side


def day(n):
    return datetime(2027, 3, 1, tzinfo=UTC) + n * DAY


def outage(start, end):
    return Span(start=day(start), end=day(end))


def running(name="tournament", **changes):
    return Clocks(control=preset(name).but(**changes)).start(NATO, day(0))


def reminders(clocks):
    found = []
    while due := clocks.next_reminder(NATO):
        found.append((due - day(0)) / DAY)
        clocks = clocks.reminded(NATO, due)
    return found


def test_the_bank_runs_only_while_he_is_awaited():
    clocks = running().start(NATO, day(1)).stop(NATO, day(4))
    assert (clocks.deadline(NATO), clocks.left(PACT, day(9))) == (None, 14 * DAY)
    clocks = clocks.start(NATO, day(10))
    assert clocks.deadline(NATO) == day(20)
    assert (clocks.expiry(NATO, day(20)), clocks.expiry(NATO, day(20.1))) == (None, Expiry.FORFEIT)


def test_mail_that_came_before_the_question_costs_nothing():
    assert running().stop(NATO, day(-1)).left(NATO, day(5)) == 14 * DAY


def test_many_small_mails_earn_nothing_and_leave_the_other_clock_alone():
    one = many = running()
    for n in range(1, 9):
        many = many.stop(NATO, day(n / 4)).start(NATO, day(n / 4))
    one, many = (each.stop(NATO, day(3)).begin_turn(1, day(3)) for each in (one, many))
    assert one == many
    assert [one.left(side, day(3)) for side in Side] == [18 * DAY, 21 * DAY]


def test_a_turn_played_again_brings_no_increment():
    clocks = running().begin_turn(2, day(0))
    assert clocks.begin_turn(1, day(1)).begin_turn(2, day(1)).deadline(NATO) == day(28)


def test_overlapping_leave_pause_and_outage_count_once():
    clocks = running().take_leave(NATO, 3 * DAY, day(1)).credit(outage(2, 5), outage(2, 5))
    clocks = clocks.pause(day(4))
    assert (clocks.deadline(NATO), clocks.next_reminder(NATO)) == (None, None)
    assert clocks.left(NATO, day(99)) == 13 * DAY
    assert clocks.resume(day(6)).deadline(NATO) == day(19)


def test_an_outage_can_be_credited_after_the_stop():
    assert running().stop(NATO, day(5)).credit(outage(3, 9)).left(NATO, day(9)) == 11 * DAY


def test_leave_is_bounded_and_given_back_in_whole_days():
    clocks = running().take_leave(NATO, 10 * DAY, day(1), start=day(2))
    assert [clocks.away_until(NATO, day(n)) for n in (1, 2)] == [None, day(12)]
    with pytest.raises(Failure, match="4 of 14 days"):
        clocks.take_leave(NATO, 5 * DAY, day(13))
    clocks = clocks.end_leave(NATO, day(4.5))
    assert (clocks.leave_left(NATO), clocks.deadline(NATO)) == (11, day(16.5))
    assert clocks.leave_taken(day(9)) == 2.5 * DAY
    assert running().take_leave(NATO, DAY, day(5), start=day(0)).away_until(NATO, day(5)) == day(6)


def test_an_extension_or_a_move_made_for_him_forgives_the_overdraft():
    assert running().extend(NATO, 2 * DAY, day(1)).deadline(NATO) == day(16)
    assert running().extend(NATO, 2 * DAY, day(20)).deadline(NATO) == day(22)
    clocks = running(expiry="computer").moved_for(NATO, day(15))
    assert clocks.start(NATO, day(16)).deadline(NATO) == day(17)


def test_a_replacement_starts_afresh_and_so_does_the_comparison():
    clocks = running().begin_turn(3, day(0)).take_leave(PACT, DAY, day(0)).replace(PACT, day(9))
    assert (clocks.left(PACT, day(9)), clocks.leave_left(PACT)) == (21 * DAY, 14)
    assert clocks.time_used(day(10)) == {NATO: DAY, PACT: timedelta()}
    assert clocks.deadline(NATO) == day(35)


def test_reminders():
    assert reminders(running()) == [3, 7, 11, 13]
    assert reminders(running("friendly")) == [3, 7, 14, 28]
    assert reminders(running().take_leave(NATO, 5 * DAY, day(1))) == [8, 12, 16, 18]
    assert reminders(running().reminded(NATO, day(12))) == [13]
    assert running("friendly").expiry(NATO, day(999)) is None


def test_local_times_across_a_clock_change_count_real_hours():
    noon = datetime(2027, 3, 13, 12, tzinfo=ZoneInfo("America/New_York"))
    clocks = Clocks(control=preset("tournament")).start(NATO, noon).stop(NATO, noon + DAY)
    assert clocks.time_used(day(30))[NATO] == timedelta(hours=23)


@pytest.mark.parametrize("seed", range(30))
def test_the_deadline_agrees_with_counting_day_by_day(seed):
    random, clocks, free = Random(seed), running(), set()
    for _ in range(4):
        start, length = random.randint(0, 25), random.randint(1, 3)
        free |= set(range(start, start + length))
        if random.random() < 0.5:
            clocks = clocks.credit(outage(start, start + length))
        else:
            clocks = clocks.take_leave(NATO, length * DAY, day(0), start=day(start))
    charged = [n for n in range(60) if n not in free]
    assert clocks.deadline(NATO) == day(charged[13] + 1)
    assert clocks.left(NATO, day(charged[13])) == DAY
    assert Clocks.model_validate_json(clocks.model_dump_json()) == clocks


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: preset("blitz"), "friendly or tournament"),
        (lambda: TimeControl(expiry="forfeit"), "give it a time bank"),
        (lambda: TimeControl(bank=DAY / 2), "1 to 365"),
        (lambda: running().take_leave(NATO, DAY, day(15)), "too late"),
        (lambda: running().end_leave(NATO, day(1)), "not on leave"),
        (lambda: running().resume(day(1)), "not paused"),
        (lambda: running().pause(day(1)).pause(day(2)), "already paused"),
        (lambda: running("friendly").extend(NATO, DAY, day(1)), "no deadlines"),
    ],
)
def test_refusals(act, words):
    with pytest.raises(Failure, match=words):
        act()
