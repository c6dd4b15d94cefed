"""Entering a tournament, withdrawing from it, and replacing an entrant."""

from pbem.failure import Failure
from pbem.tournaments.ratings import NEWCOMER
from pbem.tournaments.rounds import finished, with_forfeits
from pbem.tournaments.state import MOST_ENTRANTS, Entrant, Person, TournamentState


def enter(event: TournamentState, person: Person, rating: int = NEWCOMER) -> TournamentState:
    if event.rounds:
        raise Failure(f"{event.name} has begun", "ask its moderator for a place as a replacement")
    if len(event.entrants) >= MOST_ENTRANTS:
        raise Failure(f"{event.name} is full at {MOST_ENTRANTS}", "try again if someone withdraws")
    _check_new(event, person)
    entrant = Entrant(number=len(event.entrants) + 1, person=person, rating=rating)
    return event.but(entrants=(*event.entrants, entrant))


def withdraw(event: TournamentState, *keys: str) -> TournamentState:
    """Withdraw entrants, who forfeit their unfinished games. Before round 1 they are removed."""
    leaving = {_playing(event, key).number for key in keys}
    if not event.rounds:
        staying = [each for each in event.entrants if each.number not in leaving]
        return event.but(entrants=[each.but(number=n) for n, each in enumerate(staying, 1)])
    entrants = [e.but(withdrawn=True) if e.number in leaving else e for e in event.entrants]
    return with_forfeits(event.but(entrants=entrants))


def replace(event: TournamentState, key: str, person: Person) -> TournamentState:
    """Give an entrant's place to a newcomer, with its results and its games under way."""
    old = _playing(event, key)
    _check_new(event, person)
    before = (*old.predecessors, old.person) if event.rounds else ()
    new = old.but(person=person, predecessors=before)
    return event.but(entrants=[new if each is old else each for each in event.entrants])


def _playing(event: TournamentState, key: str) -> Entrant:
    entrant = event.find(key)
    if entrant.withdrawn:
        raise Failure(f"{entrant.person.name} has already withdrawn from {event.name}")
    if finished(event):
        raise Failure(f"{event.name} is over, so its entries no longer change")
    return entrant


def _check_new(event: TournamentState, person: Person) -> None:
    for entrant in event.entrants:
        if any(each.key == person.key for each in (entrant.person, *entrant.predecessors)):
            raise Failure(f"{person.name} has already entered {event.name}", "nobody enters twice")
