"""A game's two clocks.

They keep when each ran, not a balance, so an outage may be credited at any time, or twice.
A side may be told of its own clock only: the other's shows when its owner wrote.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Self

from engine.forces import Side
from pbem.clocks.control import DAY, YEAR, Expiry, TimeControl
from pbem.clocks.spans import Span, counted, merged, reached, total
from pbem.failure import Failure
from pbem.value import UtcTime, Value

GRACE = 7 * DAY
"""How long, in a whole game, a player's clock waits while mail does not reach him."""

_NONE = timedelta()
_DAWN = datetime.min.replace(tzinfo=UTC)
_AFTER_WAITING = (3 * DAY, 7 * DAY, 14 * DAY, 28 * DAY)
_BEFORE_DEADLINE = (3 * DAY, DAY)
_BETWEEN_REMINDERS = DAY / 2


class Clock(Value):
    """One side's clock."""

    added: timedelta = _NONE
    """The time that increments and extensions have added."""
    spells: tuple[Span, ...] = ()
    """The spans in which it ran before."""
    since: UtcTime | None = None
    """When it last started, or None while it is stopped."""
    leave: tuple[Span, ...] = ()
    reminded: UtcTime | None = None
    unreached: tuple[Span, ...] = ()
    """The spans in which the player was awaited, but mail did not reach him."""

    def brought_back(self, now: datetime, wrong: Span) -> Self:
        """Erase all that lies after `now`. Leave that began in the `wrong` time begins now."""
        leave = (
            Span(start=now, end=now + span.length)
            if wrong.start - DAY / 24 <= span.start <= wrong.end + DAY / 24 and span.start > now
            else span
            for span in self.leave
        )
        return self.but(
            spells=_until(self.spells, now),
            since=self.since and min(self.since, now),
            leave=merged(leave),
            reminded=self.reminded and min(self.reminded, now),
            unreached=_until(self.unreached, now),
        )


class Clocks(Value):
    """Both sides' clocks, with the time control and the pauses that they share."""

    control: TimeControl
    nato: Clock = Clock()
    pact: Clock = Clock()
    turn: int = 0
    """The last game turn that has brought its increment."""
    halts: tuple[Span, ...] = ()
    """Outages and past pauses."""
    paused: UtcTime | None = None
    replaced: UtcTime | None = None

    def start(self, side: Side, now: datetime) -> Self:
        """Start a clock, once the mail server has accepted a question. A running one goes on."""
        return self if self.running(side) else self._with(side, since=now, reminded=None)

    def stop(self, side: Side, arrived: datetime) -> Self:
        """Stop a clock when the answer arrives. Ask `expiry` first whether it came in time."""
        spells, unreached = self._spells(side, arrived), self._of(side).unreached
        kept = _until(unreached, max((span.end for span in spells), default=arrived))
        return self._with(side, spells=merged(spells), since=None, unreached=kept)

    def unreachable(self, side: Side, *spans: Span) -> Self:
        """Excuse the times at which mail did not reach a player, until his `GRACE` is used up."""
        clock = self._of(side)
        if clock.since is None or not spans:
            return self
        awaited = (span.but(start=max(span.start, clock.since)) for span in spans)
        return self._with(side, unreached=merged((*clock.unreached, *awaited)))

    def brought_back(self, now: datetime, wrong: Span) -> Self:
        """Repair the clocks after the system date, ahead at the `wrong` time, was put back."""
        return self.but(
            nato=self.nato.brought_back(now, wrong),
            pact=self.pact.brought_back(now, wrong),
            halts=_until(self.halts, now),
            paused=self.paused and min(self.paused, now),
            replaced=self.replaced and min(self.replaced, now),
        )

    def begin_turn(self, turn: int, now: datetime) -> Self:
        """Add the increments up to this game turn. One that is played again brings none."""
        if turn <= self.turn:
            return self
        time = (turn - self.turn) * self.control.increment
        return self._add(Side.NATO, time, now)._add(Side.PACT, time, now).but(turn=turn)

    def extend(self, side: Side, time: timedelta, now: datetime) -> Self:
        if self.control.bank is None:
            raise Failure("this game has no deadlines, so it needs no extension")
        if not _NONE < time <= YEAR:
            raise Failure("that extension is out of range", "give from 1 minute to 365 days")
        return self._add(side, time, now)

    def moved_for(self, side: Side, now: datetime) -> Self:
        """Stop a clock whose player was answered for at expiry, and give him a day to come back."""
        return self.stop(side, now)._add(side, DAY, now)

    def replace(self, side: Side, now: datetime) -> Self:
        """A fresh, stopped clock for a new player, with this turn's increment."""
        fresh = Clock(added=self.control.increment if self.turn else _NONE)
        return self.but(**{side.value: fresh}, replaced=now)

    def pause(self, now: datetime) -> Self:
        if self.paused:
            raise Failure("the clocks are already paused", "resume the game to start them")
        return self.but(paused=now)

    def resume(self, now: datetime) -> Self:
        if not self.paused:
            raise Failure("the clocks are not paused, so there is nothing to resume")
        return self.credit(Span(start=self.paused, end=now)).but(paused=None)

    def credit(self, *outages: Span) -> Self:
        return self.but(halts=merged((*self.halts, *outages)))

    def take_leave(
        self, side: Side, time: timedelta, now: datetime, start: datetime | None = None
    ) -> Self:
        """Leave from now or from a later `start`. Each absence costs whole days."""
        if self.expiry(side, now) not in (None, Expiry.WAIT):
            raise Failure("your time has run out, so it is too late for leave", "ask for more time")
        start = max(start or now, now).astimezone(UTC)
        if not _NONE < time <= YEAR or start - now > YEAR:
            raise Failure("that leave is out of range", "ask for some days within the next year")
        leave = merged((*self._of(side).leave, Span(start=start, end=start + time)))
        if _days(leave) > self.control.leave_days:
            left = f"{self.leave_left(side)} of {self.control.leave_days} days"
            raise Failure(f"you have {left} of leave left", "ask for less, or for a pause")
        return self._with(side, leave=leave)

    def end_leave(self, side: Side, now: datetime) -> Self:
        """Give back the leave that is still to come."""
        leave = self._of(side).leave
        if all(span.end <= now for span in leave):
            raise Failure("you are not on leave and have none booked, so there is none to end")
        return self._with(side, leave=_until(leave, now))

    def reminded(self, side: Side, now: datetime) -> Self:
        return self._with(side, reminded=now)

    def running(self, side: Side) -> bool:
        """Whether the side is awaited, even if it is on leave or the game is paused."""
        return self._of(side).since is not None

    def running_since(self, side: Side) -> datetime | None:
        return self._of(side).since

    def left(self, side: Side, now: datetime) -> timedelta | None:
        if self.control.bank is None:
            return None
        return max(self.control.bank + self._of(side).added - self._used(side, now), _NONE)

    def deadline(self, side: Side) -> datetime | None:
        """When a side's time runs out. None if it has no bank, is stopped or was paused in time."""
        left = self._left_at_start(side)
        return None if left is None else self._after(side, left)

    def expiry(self, side: Side, now: datetime) -> Expiry | None:
        """What is to be done, if his time has run out. The deadline itself is in time."""
        deadline = self.deadline(side)
        return self.control.expiry if deadline and now > deadline else None

    def next_reminder(self, side: Side) -> datetime | None:
        """When a reminder is next due. Once it is sent, `reminded` drops any others overdue."""
        marks = list(_AFTER_WAITING)
        if (left := self._left_at_start(side)) is not None:
            marks += [left - warning for warning in _BEFORE_DEADLINE]
            if self.control.expiry is not Expiry.WAIT:
                marks = [mark for mark in marks if mark < left]
        last = self._of(side).reminded or self._of(side).since or _DAWN
        times = (self._after(side, mark) for mark in marks if mark > _NONE)
        return min((at for at in times if at and at >= last + _BETWEEN_REMINDERS), default=None)

    def may_remind(self, side: Side, now: datetime) -> bool:
        """Whether his question, or his last reminder, is old enough for another."""
        clock = self._of(side)
        return now >= (clock.reminded or clock.since or now) + _BETWEEN_REMINDERS

    def leave_left(self, side: Side) -> int:
        return self.control.leave_days - _days(self._of(side).leave)

    def grace_left(self, side: Side) -> timedelta:
        return GRACE - counted(self._grace(side), (*self.halts, *self._of(side).leave))

    def leave_ahead(self, side: Side, now: datetime) -> list[Span]:
        return [span for span in self._of(side).leave if span.end > now]

    def away_until(self, side: Side, now: datetime) -> datetime | None:
        return next((s.end for s in self._of(side).leave if s.start <= now < s.end), None)

    def time_used(self, now: datetime) -> dict[Side, timedelta]:
        """The time that each present player has used against the other, for adjudication."""
        before = Span(start=_DAWN, end=self.replaced or _DAWN)
        return {side: self._used(side, now, before) for side in Side}

    def time_awaited(self, now: datetime) -> dict[Side, timedelta]:
        """As `time_used`, with the time for which a clock waited because mail did not reach him."""
        nato, pact = self.nato.but(unreached=()), self.pact.but(unreached=())
        return self.but(nato=nato, pact=pact).time_used(now)

    def leave_taken(self, now: datetime) -> timedelta:
        """How long either player has been away, which puts off a tournament game's end date."""
        leave = (*self.nato.leave, *self.pact.leave)
        return total(_until(leave, now))

    def _of(self, side: Side) -> Clock:
        return self.nato if side is Side.NATO else self.pact

    def _with(self, side: Side, **changes: object) -> Self:
        return self.but(**{side.value: self._of(side).but(**changes)})

    def _add(self, side: Side, time: timedelta, now: datetime) -> Self:
        """Add time to a clock. Time overdrawn is forgiven, so that the player gets all of it."""
        if self.control.bank is None:
            return self
        added = max(self._of(side).added, self._used(side, now) - self.control.bank)
        return self._with(side, added=added + time)

    def _spells(self, side: Side, now: datetime) -> tuple[Span, ...]:
        clock = self._of(side)
        return (*clock.spells, Span(start=clock.since, end=now)) if clock.since else clock.spells

    def _used(self, side: Side, now: datetime, *excused: Span) -> timedelta:
        pause = Span(start=self.paused or now, end=now)
        gaps = (*self.halts, *self._of(side).leave, *self._grace(side), pause, *excused)
        return counted(self._spells(side, now), gaps)

    def _grace(self, side: Side) -> list[Span]:
        """The unreached time that `GRACE` covers. Outages, pauses and leave use none of it up."""
        clock, left, spans = self._of(side), GRACE, []
        free = (*self.halts, *clock.leave)
        for span in clock.unreached:
            spans.append(span.but(end=min(span.end, reached(span.start, left, free))))
            left -= counted(spans[-1:], free)
        return spans

    def _left_at_start(self, side: Side) -> timedelta | None:
        since = self._of(side).since
        return self.left(side, since) if since else None

    def _after(self, side: Side, time: timedelta) -> datetime | None:
        """When the clock will have run this long since it started, if it is going to."""
        clock = self._of(side)
        if clock.since is None:
            return None
        moment = reached(clock.since, time, (*self.halts, *clock.leave, *self._grace(side)))
        return None if self.paused and moment >= self.paused else moment


def _until(spans: Iterable[Span], end: datetime) -> tuple[Span, ...]:
    return merged(span.but(end=min(span.end, end)) for span in spans)


def _days(leave: tuple[Span, ...]) -> int:
    """The days that leave costs. A date with 25 hours, as summer time ends, is still one day."""
    return sum(max(1, ceil((span.length - DAY / 24) / DAY)) for span in leave)
