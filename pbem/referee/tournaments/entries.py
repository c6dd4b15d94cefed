"""Who plays in a tournament, and who moderates it. Each act raises Failure."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.referee.games.tournament_records import Succession, as_entrant, boards_of
from pbem.referee.moderating.who_has_seen import has_seen_opponent, same_person
from pbem.referee.people import may_approach, person_called, person_for
from pbem.referee.seats import seats_of
from pbem.referee.tournaments.mail_limits import check_guest
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.store.tables import PersonRow
from pbem.tournaments import entries

OFFERED_FOR = timedelta(days=7)
_MOST_MODERATORS = 8


def sign_up(open_tournament: OpenTournament, person: PersonRow) -> None:
    """Enter a person at his own wish, or give him the place that he has been offered."""
    tournament, name = open_tournament.tournament, open_tournament.name
    if offer := _offer_to(open_tournament, person):
        _succeed(open_tournament, offer, person)
    elif tournament.event.rounds or _may_enter(open_tournament, person):
        enter(open_tournament, person)
    else:
        raise Failure(f"you need an invitation to enter {name}", "ask its moderator for one")


def enter(open_tournament: OpenTournament, person: PersonRow) -> None:
    event = entries.enter(open_tournament.event, as_entrant(person))
    _check_stranger(open_tournament, person)
    open_tournament.change(event=event)
    if open_tournament.asker is None:
        open_tournament.guests[person.id] = person
    open_tournament.tell([person.id], "welcome")
    others = (each for each in open_tournament.moderators if each != person.id)
    open_tournament.tell(others, "entered", who=person)


def withdraw(open_tournament: OpenTournament, person: PersonRow) -> None:
    _leave(open_tournament, person)
    open_tournament.tell([person.id, *open_tournament.moderators], "withdrew", who=person)


def remove(open_tournament: OpenTournament, player: str) -> None:
    person = _someone(open_tournament, player)
    _check_neutral(open_tournament, person)
    _leave(open_tournament, person)
    tournament = open_tournament.tournament
    invited = [each for each in tournament.invited if each != person.id]
    open_tournament.change(removed=(*tournament.removed, person.id), invited=invited)
    open_tournament.announce([person.id, *open_tournament.everyone], "removed", who=person)


def invite(open_tournament: OpenTournament, people: Sequence[str]) -> None:
    if open_tournament.event.rounds:
        raise Failure(f"{open_tournament.name} has begun", "a newcomer can only replace a player")
    if not people:
        raise Failure("the invitation is for nobody", "give one or more addresses")
    for text in people:
        person, tournament = _guest(open_tournament, text), open_tournament.tournament
        if person.id in tournament.invited or person.id in tournament.players:
            raise Failure(f"{text} has been invited or has entered already", "leave him out")
        removed = [each for each in tournament.removed if each != person.id]
        open_tournament.change(invited=(*tournament.invited, person.id), removed=removed)
        open_tournament.tell([person.id], "invitation", by=open_tournament.asker)
        _introduce(open_tournament, text, person)
    # With its guests, or a second line with as many would pass for the same news.
    open_tournament.answer("invited", count=len(people), guests=list(people))


def offer_place(open_tournament: OpenTournament, player: str, newcomer: str) -> None:
    leaver, person = _someone(open_tournament, player), _guest(open_tournament, newcomer)
    _check_playing(open_tournament, leaver)
    _check_neutral(open_tournament, leaver)
    _check_successor(open_tournament, leaver.id, person)
    by = open_tournament.asker.id if open_tournament.asker else None
    offer = Succession(leaver=leaver.id, newcomer=person.id, by=by, at=open_tournament.context.time)
    others = [s for s in open_tournament.tournament.successions if s.taken or s.leaver != leaver.id]
    open_tournament.change(successions=(*others, offer))
    facts = {"who": leaver, "days": OFFERED_FOR.days}
    open_tournament.tell([person.id], "offer", by=open_tournament.asker, **facts)
    open_tournament.announce([leaver.id, *open_tournament.moderators], "offered", **facts)
    _introduce(open_tournament, newcomer, person)


def appoint(open_tournament: OpenTournament, moderator: str) -> None:
    person, moderators = _guest(open_tournament, moderator), open_tournament.moderators
    if person.id in moderators:
        raise Failure(f"{moderator} moderates {open_tournament.name} already")
    if len(moderators) >= _MOST_MODERATORS:
        raise Failure(
            f"{open_tournament.name} has {_MOST_MODERATORS} moderators", "dismiss one first"
        )
    open_tournament.change(moderators=(*moderators, person.id))
    open_tournament.announce(open_tournament.everyone, "appointed", who=person)


def dismiss(open_tournament: OpenTournament, moderator: str) -> None:
    person, moderators = _someone(open_tournament, moderator), open_tournament.moderators
    if person.id not in moderators:
        raise Failure(f"{person.shown} is no moderator of {open_tournament.name}")
    if len(moderators) == 1 and open_tournament.asker:
        raise Failure(f"{open_tournament.name} would have no moderator", "appoint another first")
    open_tournament.announce(open_tournament.everyone, "dismissed", who=person)
    open_tournament.change(moderators=[each for each in moderators if each != person.id])


def _introduce(open_tournament: OpenTournament, text: str, person: PersonRow) -> None:
    """Tell the asker the number of a nameless person whose address he has just typed."""
    if "@" in text and person.name is None:
        open_tournament.answer("nameless", who=person, address=text)


def _may_enter(open_tournament: OpenTournament, person: PersonRow) -> bool:
    tournament = open_tournament.tournament
    asked = person.id in (*tournament.invited, *tournament.moderators)
    return asked or not (tournament.invited_only or person.id in tournament.removed)


def _leave(open_tournament: OpenTournament, person: PersonRow) -> None:
    _check_playing(open_tournament, person)
    tournament = open_tournament.tournament
    offers = [each for each in tournament.successions if each.taken or each.leaver != person.id]
    event = entries.withdraw(tournament.event, str(person.id))
    open_tournament.change(event=event, successions=offers)


def _offer_to(open_tournament: OpenTournament, person: PersonRow) -> Succession | None:
    successions = reversed(open_tournament.tournament.successions)
    offers = (each for each in successions if each.newcomer == person.id)
    since = open_tournament.context.time - OFFERED_FOR
    return next((offer for offer in offers if not offer.taken and offer.at >= since), None)


def _succeed(open_tournament: OpenTournament, offer: Succession, person: PersonRow) -> None:
    """Give a newcomer the leaver's place, unless he has since seen an opponent's side."""
    _check_successor(open_tournament, offer.leaver, person)
    tournament = open_tournament.tournament
    open_tournament.change(
        event=entries.replace(tournament.event, str(offer.leaver), as_entrant(person)),
        successions=[s.but(taken=True) if s == offer else s for s in tournament.successions],
    )
    leaver = open_tournament.db.get_one(PersonRow, offer.leaver)
    open_tournament.tell([leaver.id, *open_tournament.everyone], "replaced", who=leaver, by=person)
    open_tournament.tell([person.id], "welcome")


def _check_successor(open_tournament: OpenTournament, leaver: int, person: PersonRow) -> None:
    tournament = open_tournament.tournament
    entries.replace(tournament.event, str(leaver), as_entrant(person))
    _check_stranger(open_tournament, person)
    for board, game in boards_of(open_tournament.db, open_tournament.row):
        if game.awaited is None:
            continue
        holders = tournament.holders(tournament.game_at(board))
        for seat in seats_of(open_tournament.db, game.id):
            his = holders[seat.side] == leaver
            if his and has_seen_opponent(open_tournament.context, person.address, seat):
                cure = "the place needs someone else"
                raise Failure(f"{person.shown} has seen the other side of {game.name}", cure)


def _check_stranger(open_tournament: OpenTournament, person: PersonRow) -> None:
    """Refuse someone who has entered under another address, and could play himself."""
    entrants = open_tournament.event.entrants
    keys = (p.key for e in entrants for p in (e.person, *e.predecessors))
    others = (open_tournament.db.get_one(PersonRow, int(key)).address for key in keys)
    if same_person(open_tournament.context, person.address, others):
        raise Failure(f"{person.shown} has entered under another address", "nobody enters twice")


def _check_playing(open_tournament: OpenTournament, person: PersonRow) -> None:
    if open_tournament.tournament.number_of(person.id) is None:
        raise Failure(
            f"{person.shown} is not in {open_tournament.name}", "its standings show who is"
        )


def _check_neutral(open_tournament: OpenTournament, person: PersonRow) -> None:
    tournament, asker = open_tournament.tournament, open_tournament.asker
    number, rounds = tournament.number_of(person.id), tournament.event.rounds
    match = rounds[-1].match_of(number) if rounds and number else None
    if asker and number and match and not match.over:
        opponent = open_tournament.db.get_one(PersonRow, tournament.holder(match.opponent(number)))
        if same_person(open_tournament.context, asker.address, [opponent.address]):
            raise Failure(f"you are playing against {person.shown}", "ask another moderator")


def _someone(open_tournament: OpenTournament, text: str) -> PersonRow:
    person = person_called(open_tournament.db, text)
    if person is None:
        raise Failure(f"nobody here is called {text[:60]!r}", "give a display name or an address")
    return person


def player_at(open_tournament: OpenTournament, text: str) -> PersonRow:
    """The player whom the host names. His row is made at once, if he is new here."""
    if "@" in text:
        return person_for(open_tournament.db, _address(open_tournament, text))
    return _someone(open_tournament, text)


def _address(open_tournament: OpenTournament, text: str) -> str:
    try:
        address = plain_address(text)
    except ValueError as error:
        raise Failure(f"{error}", "write one such as ann@example.org") from error
    if is_own(address, open_tournament.context.config.address):
        raise Failure(f"{address} is the referee's own address", "a player needs another")
    return address


def _guest(open_tournament: OpenTournament, text: str) -> PersonRow:
    """The person to invite or appoint. Raises Failure if he may not be mailed unasked."""
    if "@" in text:
        person = open_tournament.person_at(_address(open_tournament, text))
    else:
        person = _someone(open_tournament, text)
    if not may_approach(open_tournament.db, person.address):
        raise Failure(
            f"{text} has left an invitation unanswered", "ask him to write to the referee"
        )
    check_guest(open_tournament, person, text)
    open_tournament.guests[person.id] = person
    return person
