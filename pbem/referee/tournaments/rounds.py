"""Starting, lengthening and calling off rounds, and bidding in them. Each act raises Failure."""

from zoneinfo import ZoneInfo

from engine.forces import Side
from pbem.clocks.control import YEAR
from pbem.clocks.times import read_duration, read_moment, show_duration
from pbem.failure import Failure
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.store.tables import PersonRow
from pbem.tournaments import rounds


def start(open_tournament: OpenTournament, when: str = "") -> None:
    """Start the next round now, or set its start to a time in the moderator's own zone."""
    if not when:
        open_tournament.start_round()
        return
    event = open_tournament.event
    if event.rounds:
        rounds.start_round(event, open_tournament.context.time)
    zone = ZoneInfo(open_tournament.asker.zone if open_tournament.asker else "UTC")
    starts = read_moment(when, zone, open_tournament.context.time, day_end=False)
    open_tournament.change(starts=starts)
    open_tournament.announce(open_tournament.everyone, "scheduled")


def extend(open_tournament: OpenTournament, by: str) -> None:
    event = open_tournament.event
    if not event.rounds or event.rounds[-1].over:
        raise Failure(f"no round of {event.name} is being played", "`length` sets that of the next")
    time = read_duration(by.lower().removeprefix("by "))
    if not time or time > YEAR:
        raise Failure("that extension is out of range", "give from 1 minute to 365 days")
    open_tournament.change(event=rounds.move_end(event, event.rounds[-1].ends + time), warned=False)
    open_tournament.announce(open_tournament.everyone, "extended", time=show_duration(time))


def cancel(open_tournament: OpenTournament) -> None:
    """Delete a tournament that has not begun. Otherwise make the present round its last."""
    event = open_tournament.event
    if not event.rounds:
        open_tournament.deleted = True
        open_tournament.announce(open_tournament.everyone, "cancelled")
    elif rounds.finished(event) or len(event.rounds) == event.round_count:
        raise Failure(f"{event.name} has no round left to call off")
    else:
        open_tournament.change(event=event.but(last_round=len(event.rounds)), starts=None)
        open_tournament.announce(open_tournament.everyone, "cut short")


def bid(open_tournament: OpenTournament, person: PersonRow, side: Side, points: int) -> None:
    if person.id not in open_tournament.tournament.players:
        raise Failure(f"you do not play in {open_tournament.name}, so you have no side to bid for")
    open_tournament.change(event=rounds.bid(open_tournament.event, str(person.id), side, points))
    open_tournament.tell([person.id], "bid")
