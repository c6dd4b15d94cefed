"""Time zones, dates and durations, as people read and type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from pbem.clocks.control import DAY, YEAR
from pbem.clocks.spans import Span
from pbem.failure import Failure

_UNITS = {
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), 7 * DAY),
    "fortnight": 14 * DAY,
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), timedelta(hours=1)),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), timedelta(minutes=1)),
}
_NUMBERS = {"a": 1, "an": 1} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
_AMOUNT = re.compile(
    rf"(\d{{1,6}}(?:\.\d{{1,3}})?|(?:{'|'.join(_NUMBERS)})\b) ?([a-z]+)(?:,? and |,? )?"
)
_HOUR = re.compile(r"(?: at |,? |t)(\d\d?)(?=:| ?[ap]m)(?::(\d\d))? ?([ap]m)?$")
_PERIOD = re.compile(
    r"(?:from (?P<start>.+?) (?=to |until |till |for ))?"
    r"(?:(?:to|until|till) (?P<end>.+)|(?:for )?(?P<length>.*))"
)
_DATES = ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SHOWN_LENGTH = 40


def read_zone(text: str) -> ZoneInfo:
    """Read a time zone from its IANA name or just its city, in any letter case."""
    name, zones = _plain(text).replace(" ", "_"), _zones()
    if name in zones:
        return ZoneInfo(zones[name])
    near = get_close_matches(name[:_SHOWN_LENGTH], zones, n=1, cutoff=0.8) if len(name) > 4 else []
    example = zones[near[0]] if near else "Europe/Berlin or America/New_York"
    raise Failure(
        f"{_quoted(text)} is not a time zone", f"name a region and city, such as {example}"
    )


@cache
def _zones() -> dict[str, str]:
    """The zones by name. EST (no summer time), Etc/GMT+2 (UTC-2) and the like are left out."""
    names = sorted(n for n in available_timezones() if "/" in n and not n.startswith("Etc/"))
    cities = {name.rpartition("/")[2].lower(): name for name in reversed(names)}
    return cities | {name.lower(): name for name in names} | {"utc": "UTC", "gmt": "UTC"}


def show_moment(moment: datetime, zone: ZoneInfo) -> str:
    """Write a time as "Sun 14 Mar 2027 03:30 EDT (UTC-04:00)", so that no hour is ambiguous."""
    local = moment.astimezone(zone)
    shown, name, offset = (
        f"{local:%a} {local.day} {local:%b %Y %H:%M}",
        f"{local:%Z}",
        f"{local:%z}",
    )
    if name == "UTC":
        return f"{shown} UTC"
    return f"{shown}{f' {name}' if name.isalpha() else ''} (UTC{offset[:3]}:{offset[3:5]})"


def show_duration(length: timedelta) -> str:
    """Write a length as "3 days 4 hours", rounded down so as never to promise too much."""
    hours, minutes = divmod(max(length, timedelta()) // timedelta(minutes=1), 60)
    days, hours = divmod(hours, 24)
    parts = {"day": days, "hour": hours} if days else {"hour": hours, "minute": minutes}
    words = [f"{n} {unit}{'s' if n > 1 else ''}" for unit, n in parts.items() if n]
    return " ".join(words) or "0 minutes"


def read_duration(text: str) -> timedelta:
    """Read a length such as "3 days", "36h", "a week" or "1d 12h". A day is 24 hours."""
    words = re.sub("^another (?=[a-z]+$)", "a ", _plain(text))
    words = re.sub("^(?:another|an extra) | (?:more|extra)\\b", "", words)
    amounts = _AMOUNT.findall(words)
    if not amounts or _AMOUNT.sub("", words) or any(unit not in _UNITS for _, unit in amounts):
        cure = 'give weeks, days, hours or minutes, such as "3 days" or "36h"'
        raise Failure(f"{_quoted(text)} is not a length of time", cure)
    days = sum(float(_NUMBERS.get(n, n)) * (_UNITS[unit] / DAY) for n, unit in amounts)
    if days > YEAR.days:
        raise Failure(f"{_quoted(text)} is too long", f"give at most {YEAR.days} days")
    return timedelta(minutes=round(days * 24 * 60))


def read_moment(text: str, zone: ZoneInfo, now: datetime, *, day_end: bool = True) -> datetime:
    """A time to come, in UTC, from "2027-03-14", "14 March 6pm" or "tomorrow 18:00" in `zone`.

    A date alone means its last minute, or without `day_end` its first (today, that is now).
    """
    words, today = _plain(text), now.astimezone(zone).date()
    typed = _HOUR.search(words)
    day = _date(words[: typed.start()] if typed else words, today)
    hour = _time(*typed.groups()) if typed else time(23, 59) if day_end else time()
    if day is None or hour is None:
        cure = "write it as 2027-03-14, 14 March, or 2027-03-14 18:00"
        raise Failure(f"{_quoted(text)} is not a date", cure)
    if day - today > 5 * YEAR:
        raise Failure(f"{_quoted(text)} is more than five years away", "check the year")
    if day >= today:
        local = datetime.combine(day, hour, zone)
        moment = local.replace(fold=int(bool(typed) or day_end)).astimezone(UTC)
        if moment.astimezone(zone).time() != hour:
            if typed:
                raise Failure(f"the clocks in {zone.key} skip {_quoted(text)}", "give a later hour")
            moment = local.astimezone(UTC)
        if moment >= now or not (typed or day_end):
            return max(moment, now).astimezone(UTC)
    raise Failure(f"{_quoted(text)} is past", f"give a time after {show_moment(now, zone)}")


def read_period(text: str, zone: ZoneInfo, now: datetime) -> Span:
    """Read "5 days", "until 14 March", "from 1 March to 14 March", "from today for a week"."""
    parts = _PERIOD.fullmatch(_plain(text))
    assert parts is not None
    start = read_moment(parts["start"], zone, now, day_end=False) if parts["start"] else now
    start = start.astimezone(UTC)
    if parts["end"]:
        end = read_moment(parts["end"], zone, now)
    elif parts["length"] and not parts["length"].startswith("from "):
        end = start + read_duration(parts["length"])
    else:
        raise Failure("it needs a length or an end", 'write "5 days" or "until 14 March"')
    if not timedelta() < end - start <= YEAR:
        raise Failure(f"{_quoted(text)} is out of range", "end it within a year after it starts")
    return Span(start=start, end=end)


def _date(words: str, today: date) -> date | None:
    """Read a date. With no year, it is the next such day."""
    words = re.sub(r"^(?:on )?(?:the )?|(?<= )of ", "", words)
    if words in _WEEKDAYS:
        return today + ((_WEEKDAYS.index(words) - today.weekday() - 1) % 7 + 1) * DAY
    if words in ("today", "tomorrow"):
        return today if words == "today" else today + DAY
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[,.]", "", words)
    for year in ("", f" {today.year}", f" {today.year + 1}"):
        for form in _DATES:
            with suppress(ValueError):
                day = datetime.strptime(words + year, form).replace(tzinfo=UTC).date()
                if day >= today or not year:
                    return day
    return None


def _time(hours: str, minutes: str | None, half: str | None) -> time | None:
    hour, minute = int(hours), int(minutes or 0)
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        return None
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).removesuffix(".")


def _quoted(text: str) -> str:
    return repr(text.strip()[:_SHOWN_LENGTH])
