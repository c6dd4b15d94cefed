"""Starting, lengthening and calling off rounds, and bidding in them. Each act raises Failure."""

from zoneinfo import ZoneInfo

from engine.forces import Side
from pbem.clocks.control import YEAR
from pbem.clocks.times import read_duration, read_moment, show_duration
from pbem.failure import Failure
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.store.tables.people import PersonRow
from pbem.tournaments import rounds


def start(office: OpenTournament, when: str = "") -> None:
    """The next round: now, or at a time in the moderator's own zone."""
    if not when:
        office.start_round()
        return
    event = office.tournament.event
    if event.rounds:
        rounds.start_round(event, office.post.time)
    zone = ZoneInfo(office.asker.zone if office.asker else "UTC")
    office.change(starts=read_moment(when, zone, office.post.time, day_end=False))
    office.announce(office.everyone, "scheduled")


def extend(office: OpenTournament, by: str) -> None:
    event = office.tournament.event
    if not event.rounds or event.rounds[-1].over:
        raise Failure(f"no round of {event.name} is being played; `length` sets that of the next")
    time = read_duration(by.lower().removeprefix("by "))
    if not time or time > YEAR:
        raise Failure("that extension is out of range; give from 1 minute to 365 days")
    office.change(event=rounds.move_end(event, event.rounds[-1].ends + time), warned=False)
    office.announce(office.everyone, "extended", time=show_duration(time))


def cancel(office: OpenTournament) -> None:
    """Before it begins, it is deleted. After that, the present round is its last."""
    event = office.tournament.event
    if not event.rounds:
        office.deleted = True
        office.announce(office.everyone, "cancelled")
    elif rounds.finished(event) or len(event.rounds) == event.round_count:
        raise Failure(f"{event.name} has no round left to call off")
    else:
        office.change(event=event.but(last_round=len(event.rounds)), starts=None)
        office.announce(office.everyone, "cut short")


def bid(office: OpenTournament, person: PersonRow, side: Side, points: int) -> None:
    if person.id not in office.tournament.players:
        raise Failure(f"you do not play in {office.row.name}, so you have no side to bid for")
    office.change(event=rounds.bid(office.tournament.event, str(person.id), side, points))
    office.tell([person.id], "bid")
