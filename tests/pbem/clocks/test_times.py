from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pbem.clocks.times import (
    read_duration,
    read_moment,
    read_period,
    read_zone,
    show_duration,
    show_moment,
)
from pbem.failure import Failure

NOW = datetime(2027, 3, 1, 2, tzinfo=UTC)
NEW_YORK = ZoneInfo("America/New_York")


def utc(text):
    return datetime.fromisoformat(f"{text}Z")


@pytest.mark.parametrize(
    ("moment", "zone", "shown"),
    [
        ("2027-03-14 06:59", "new york", "Sun 14 Mar 2027 01:59 EST (UTC-05:00)"),
        ("2027-03-14 07:00", "America/New_York", "Sun 14 Mar 2027 03:00 EDT (UTC-04:00)"),
        ("2027-10-31 00:30", "europe/berlin", "Sun 31 Oct 2027 02:30 CEST (UTC+02:00)"),
        ("2027-10-31 01:30", "Berlin", "Sun 31 Oct 2027 02:30 CET (UTC+01:00)"),
        ("2027-01-01 00:00", "Kathmandu", "Fri 1 Jan 2027 05:45 (UTC+05:45)"),
        ("2027-01-01 00:00", "utc", "Fri 1 Jan 2027 00:00 UTC"),
    ],
)
def test_a_deadline_in_his_zone(moment, zone, shown):
    assert show_moment(utc(moment), read_zone(zone)) == shown


@pytest.mark.parametrize("text", ["Europe/Berln", "EST", "Etc/GMT+2", "../zone", ""])
def test_a_bad_zone_gets_an_example(text):
    with pytest.raises(Failure, match="such as Europe/Berlin"):
        read_zone(text)


@pytest.mark.parametrize(
    ("text", "hours", "shown"),
    [
        ("3 Days.", 72, "3 days"),
        ("36h", 36, "1 day 12 hours"),
        ("1d12h", 36, "1 day 12 hours"),
        ("a week and two days", 216, "9 days"),
        ("1.5 hours", 1.5, "1 hour 30 minutes"),
        ("0 days", 0, "0 minutes"),
    ],
)
def test_durations(text, hours, shown):
    assert read_duration(text) == timedelta(hours=hours)
    assert show_duration(timedelta(hours=hours)) == shown


@pytest.mark.parametrize("text", ["", "3", "-3 days", "2m", "1,5 days", "999999 weeks", "9" * 99])
def test_bad_durations(text):
    with pytest.raises(Failure, match="; give"):
        read_duration(text)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-13", "2027-03-14 04:59"),
        ("2027-03-14", "2027-03-15 03:59"),
        ("2027-03-14T18:00", "2027-03-14 22:00"),
        ("March 14th, 2027 at 6pm", "2027-03-14 22:00"),
        ("1 Feb", "2028-02-02 04:59"),
        ("29 february", "2028-03-01 04:59"),
        ("tomorrow 12:30 am", "2027-03-01 05:30"),
        ("2027-11-07 01:30", "2027-11-07 06:30"),
    ],
)
def test_dates_in_his_zone(text, moment):
    assert read_moment(text, NEW_YORK, NOW) == utc(moment)


def test_the_start_of_a_day():
    assert read_moment("today", NEW_YORK, NOW, day_end=False) == NOW
    no_midnight = ZoneInfo("America/Havana")
    assert read_moment("2027-03-14", no_midnight, NOW, day_end=False) == utc("2027-03-14 05:00")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3/4/2027", "write it as"),
        ("2027-02-30", "write it as"),
        ("2027-03-14 25:00", "write it as"),
        ("2027-03-14 02:30", "skip"),
        ("0001-01-01", "is past"),
        ("today 9am", "is past"),
        ("9999-12-31", "check the year"),
    ],
)
def test_bad_dates(text, words):
    with pytest.raises(Failure, match=words):
        read_moment(text, NEW_YORK, NOW)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("5 days", "10-20 12:00", "10-25 12:00"),
        ("for a week", "10-20 12:00", "10-27 12:00"),
        ("until tomorrow", "10-20 12:00", "10-21 21:59"),
        ("From 30 October to 1 November", "10-29 22:00", "11-01 22:59"),
        ("from tomorrow for 36h", "10-20 22:00", "10-22 10:00"),
    ],
)
def test_a_period_is_read_in_the_writers_zone(text, start, end):
    span = read_period(text, read_zone("Berlin"), datetime(2027, 10, 20, 12, tzinfo=UTC))
    assert (f"{span.start:%m-%d %H:%M}", f"{span.end:%m-%d %H:%M}") == (start, end)


@pytest.mark.parametrize(
    "text", ["", "from 1 May", "0 days", "from 9 May to 2 May", "until 2030-01-01", "of my senses"]
)
def test_a_bad_period_is_refused(text):
    with pytest.raises(Failure, match="; "):
        read_period(text, read_zone("Berlin"), datetime(2027, 10, 20, 12, tzinfo=UTC))
