"""Who plays in a tournament, and who moderates it. Each act raises Failure."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.referee.moderating.seen import has_seen_opponent, same_person
from pbem.referee.people import may_approach, person_called, person_for
from pbem.referee.seats import seats_of
from pbem.referee.tournament_records import Succession, as_entrant, boards_of
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.referee.tournaments.pestering import check_guest
from pbem.store.tables.people import PersonRow
from pbem.tournaments import entries

OFFERED_FOR = timedelta(days=7)
_MOST_MODERATORS = 8


def sign_up(office: OpenTournament, person: PersonRow) -> None:
    """At his own wish: he enters, or takes the place that he has been offered."""
    tournament, name = office.tournament, office.row.name
    if offer := _offer_to(office, person):
        _succeed(office, offer, person)
    elif tournament.event.rounds or _may_enter(office, person):
        enter(office, person)
    else:
        raise Failure(f"you need an invitation to enter {name}; ask its moderator for one")


def enter(office: OpenTournament, person: PersonRow) -> None:
    event = entries.enter(office.tournament.event, as_entrant(person))
    _check_stranger(office, person)
    office.change(event=event)
    if office.asker is None:
        office.guests[person.id] = person
    office.tell([person.id], "welcome")
    others = (each for each in office.tournament.moderators if each != person.id)
    office.tell(others, "entered", who=person)


def withdraw(office: OpenTournament, person: PersonRow) -> None:
    _leave(office, person)
    office.tell([person.id, *office.tournament.moderators], "withdrew", who=person)


def remove(office: OpenTournament, player: str) -> None:
    person = _someone(office, player)
    _check_neutral(office, person)
    _leave(office, person)
    tournament = office.tournament
    invited = [each for each in tournament.invited if each != person.id]
    office.change(removed=(*tournament.removed, person.id), invited=invited)
    office.announce([person.id, *office.everyone], "removed", who=person)


def invite(office: OpenTournament, people: Sequence[str]) -> None:
    if office.tournament.event.rounds:
        raise Failure(f"{office.row.name} has begun; a newcomer can only replace a player")
    if not people:
        raise Failure("the invitation is for nobody; give one or more addresses")
    for text in people:
        person, tournament = _guest(office, text), office.tournament
        if person.id in tournament.invited or person.id in tournament.players:
            raise Failure(f"{text} has been invited or has entered already; leave him out")
        removed = [each for each in tournament.removed if each != person.id]
        office.change(invited=(*tournament.invited, person.id), removed=removed)
        office.tell([person.id], "invitation", by=office.asker)
        _introduce(office, text, person)
    # With its guests, or a second line with as many would pass for the same news.
    office.answer("invited", count=len(people), guests=list(people))


def offer_place(office: OpenTournament, player: str, newcomer: str) -> None:
    leaver, person = _someone(office, player), _guest(office, newcomer)
    _check_playing(office, leaver)
    _check_neutral(office, leaver)
    _check_successor(office, leaver.id, person)
    by = office.asker.id if office.asker else None
    offer = Succession(leaver=leaver.id, newcomer=person.id, by=by, at=office.post.time)
    others = [s for s in office.tournament.successions if s.taken or s.leaver != leaver.id]
    office.change(successions=(*others, offer))
    facts = {"who": leaver, "days": OFFERED_FOR.days}
    office.tell([person.id], "offer", by=office.asker, **facts)
    office.announce([leaver.id, *office.tournament.moderators], "offered", **facts)
    _introduce(office, newcomer, person)


def appoint(office: OpenTournament, moderator: str) -> None:
    person, moderators = _guest(office, moderator), office.tournament.moderators
    if person.id in moderators:
        raise Failure(f"{moderator} moderates {office.row.name} already")
    if len(moderators) >= _MOST_MODERATORS:
        raise Failure(f"{office.row.name} has {_MOST_MODERATORS} moderators; dismiss one first")
    office.change(moderators=(*moderators, person.id))
    office.announce(office.everyone, "appointed", who=person)


def dismiss(office: OpenTournament, moderator: str) -> None:
    person, moderators = _someone(office, moderator), office.tournament.moderators
    if person.id not in moderators:
        raise Failure(f"{person.shown} is no moderator of {office.row.name}")
    if len(moderators) == 1 and office.asker:
        raise Failure(f"{office.row.name} would have no moderator; appoint another first")
    office.announce(office.everyone, "dismissed", who=person)
    office.change(moderators=[each for each in moderators if each != person.id])


def _introduce(office: OpenTournament, text: str, person: PersonRow) -> None:
    """Only to whoever has just typed his address, so that nobody learns an address from it."""
    if "@" in text and person.name is None:
        office.answer("nameless", who=person, address=text)


def _may_enter(office: OpenTournament, person: PersonRow) -> bool:
    tournament = office.tournament
    asked = person.id in (*tournament.invited, *tournament.moderators)
    return asked or not (tournament.invited_only or person.id in tournament.removed)


def _leave(office: OpenTournament, person: PersonRow) -> None:
    _check_playing(office, person)
    tournament = office.tournament
    offers = [each for each in tournament.successions if each.taken or each.leaver != person.id]
    office.change(event=entries.withdraw(tournament.event, str(person.id)), successions=offers)


def _offer_to(office: OpenTournament, person: PersonRow) -> Succession | None:
    offers = (s for s in reversed(office.tournament.successions) if s.newcomer == person.id)
    since = office.post.time - OFFERED_FOR
    return next((offer for offer in offers if not offer.taken and offer.at >= since), None)


def _succeed(office: OpenTournament, offer: Succession, person: PersonRow) -> None:
    """He may have looked at a game since the offer."""
    _check_successor(office, offer.leaver, person)
    tournament = office.tournament
    office.change(
        event=entries.replace(tournament.event, str(offer.leaver), as_entrant(person)),
        successions=[s.but(taken=True) if s == offer else s for s in tournament.successions],
    )
    leaver = office.db.get_one(PersonRow, offer.leaver)
    office.tell([leaver.id, *office.everyone], "replaced", who=leaver, by=person)
    office.tell([person.id], "welcome")


def _check_successor(office: OpenTournament, leaver: int, person: PersonRow) -> None:
    tournament = office.tournament
    entries.replace(tournament.event, str(leaver), as_entrant(person))
    _check_stranger(office, person)
    for board, game in boards_of(office.db, office.row):
        if game.awaited is None:
            continue
        holders = tournament.holders(tournament.game_at(board))
        for seat in seats_of(office.db, game.id):
            his = holders[seat.side] == leaver
            if his and has_seen_opponent(office.post, person.address, seat):
                cure = "the place needs someone else"
                raise Failure(f"{person.shown} has seen the other side of {game.name}; {cure}")


def _check_stranger(office: OpenTournament, person: PersonRow) -> None:
    """Under another address, he might come to play against himself."""
    keys = (p.key for e in office.tournament.event.entrants for p in (e.person, *e.predecessors))
    others = (office.db.get_one(PersonRow, int(key)).address for key in keys)
    if same_person(office.post, person.address, others):
        raise Failure(f"{person.shown} has entered under another address; nobody enters twice")


def _check_playing(office: OpenTournament, person: PersonRow) -> None:
    if office.tournament.number_of(person.id) is None:
        raise Failure(f"{person.shown} is not in {office.row.name}; its standings show who is")


def _check_neutral(office: OpenTournament, person: PersonRow) -> None:
    tournament, asker = office.tournament, office.asker
    number, rounds = tournament.number_of(person.id), tournament.event.rounds
    match = rounds[-1].match_of(number) if rounds and number else None
    if asker and number and match and not match.over:
        opponent = office.db.get_one(PersonRow, tournament.holder(match.opponent(number)))
        if same_person(office.post, asker.address, [opponent.address]):
            raise Failure(f"you are playing against {person.shown}; ask another moderator")


def _someone(office: OpenTournament, text: str) -> PersonRow:
    person = person_called(office.db, text)
    if person is None:
        raise Failure(f"nobody here is called {text[:60]!r}; give a display name or an address")
    return person


def player_at(office: OpenTournament, text: str) -> PersonRow:
    """The player whom the host names. His row is made at once, if he is new here."""
    return person_for(office.db, _address(office, text)) if "@" in text else _someone(office, text)


def _address(office: OpenTournament, text: str) -> str:
    try:
        address = plain_address(text)
    except ValueError as error:
        raise Failure(f"{error}; write one such as ann@example.org") from error
    if is_own(address, office.post.config.address):
        raise Failure(f"{address} is the referee's own address; a player needs another")
    return address


def _guest(office: OpenTournament, text: str) -> PersonRow:
    """Someone who is to be brought in without having asked."""
    person = office.person_at(_address(office, text)) if "@" in text else _someone(office, text)
    if not may_approach(office.db, person.address):
        raise Failure(f"{text} has left an invitation unanswered; ask him to write to the referee")
    check_guest(office, person, text)
    office.guests[person.id] = person
    return person
