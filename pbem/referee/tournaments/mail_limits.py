"""Limits on the mail that one person's tournament commands send to others.

The host at the command line has none. Each check raises Failure.
"""

from sqlmodel import Session, func, select

from pbem.failure import Failure
from pbem.referee.context import DAY
from pbem.referee.moderating.moderators import moderates_server
from pbem.referee.people import is_member, may_join
from pbem.referee.tournaments.notices import CIRCULAR
from pbem.referee.tournaments.open_tournament import NEWS, STRANGER, UNASKED, OpenTournament
from pbem.store.tables import OutboxRow, PersonRow

_MOST_IN_A_MAIL = 64
_MOST_STRANGERS_A_DAY = 20
_MOST_MEMBERS_A_WEEK = 64
_MOST_TO_ONE = 3
"""How many invitations one person may send another in 30 days."""
_MOST_RECEIVED_A_DAY = 5
_MOST_NEWS_A_DAY = 20


def check_guest(open_tournament: OpenTournament, person: PersonRow, called: str) -> None:
    """Check that the asker may invite or appoint this person, or offer him a place."""
    context, asker = open_tournament.context, open_tournament.asker
    if asker is None or person is asker:
        return
    opened = opened_by_mail(open_tournament.db).values()
    guests = [guest for each in opened for guest in each.guests.values()]
    if len(guests) >= _MOST_IN_A_MAIL:
        raise Failure(f"one mail may invite {_MOST_IN_A_MAIL} people", "send the rest in another")
    if not person.takes_challenges and person.id not in open_tournament.everyone:
        raise Failure(
            f"{called} takes no challenges or invitations",
            "leave him out, or ask him to send `allow challenges`",
        )
    if moderates_server(context, asker.address):
        return
    if is_member(open_tournament.db, person):
        _check_member(open_tournament, person, called, guests)
    elif not may_join(context, person.address):
        raise Failure("this server is by invitation only", f"ask its host to invite {called}")
    else:
        strangers = sum(not is_member(open_tournament.db, guest) for guest in guests)
        if _caused(open_tournament, STRANGER, days=1) + strangers >= _MOST_STRANGERS_A_DAY:
            most = f"{_MOST_STRANGERS_A_DAY} newcomers a day"
            raise Failure(f"you may invite {most}", "wait, or ask them to write to the referee")


def check_news(open_tournament: OpenTournament) -> None:
    """Check that the asker has not had too much news sent to anyone who is now to get more."""
    context, asker = open_tournament.context, open_tournament.asker
    if asker is None or moderates_server(context, asker.address):
        return
    topic, since = f"{CIRCULAR} {open_tournament.about(NEWS)}", context.time - DAY
    if any(
        context.times_told(p.address, topic, since) >= _MOST_NEWS_A_DAY
        for p in open_tournament.told
    ):
        raise Failure(
            f"your commands have sent someone {_MOST_NEWS_A_DAY} mails within a day",
            "try again tomorrow",
        )


def opened_by_mail(db: Session) -> dict[str, OpenTournament]:
    """The tournaments that the mail in hand has opened, by name. Each line builds on the last."""
    opened: dict[str, OpenTournament] = db.info.setdefault("open tournaments", {})
    return opened


def _check_member(
    open_tournament: OpenTournament, person: PersonRow, called: str, guests: list[PersonRow]
) -> None:
    context = open_tournament.context
    cure = "leave him out, since he can find it with `tournaments`"
    unasked, his = f"{CIRCULAR} {UNASKED}", f"{CIRCULAR} {open_tournament.about(UNASKED)}"
    in_hand = sum(guest is person for guest in guests)
    if context.times_told(person.address, his, context.time - 30 * DAY) + in_hand >= _MOST_TO_ONE:
        raise Failure(f"you have invited {called} {_MOST_TO_ONE} times in 30 days", cure)
    if context.times_told(person.address, unasked, context.time - DAY) >= _MOST_RECEIVED_A_DAY:
        raise Failure(f"{called} has had {_MOST_RECEIVED_A_DAY} invitations today", cure)
    if _caused(open_tournament, UNASKED, days=7) + len(guests) >= _MOST_MEMBERS_A_WEEK:
        raise Failure(
            f"you may invite {_MOST_MEMBERS_A_WEEK} members in a week",
            "others can find it with `tournaments`",
        )


def _caused(open_tournament: OpenTournament, how: str, days: int) -> int:
    mailed = select(func.count()).where(
        OutboxRow.topic == f"{CIRCULAR} {open_tournament.about(how)}",
        OutboxRow.created_at > open_tournament.context.time - days * DAY,
    )
    return open_tournament.db.exec(mailed).one()
