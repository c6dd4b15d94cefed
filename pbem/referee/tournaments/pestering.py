"""Limits on the mail that one person's tournament commands send to others.

The host at the command line has none. Each check raises Failure.
"""

from sqlmodel import Session, func, select

from pbem.failure import Failure
from pbem.referee.moderating.authority import moderates_server
from pbem.referee.people import is_member, may_join
from pbem.referee.post import DAY
from pbem.referee.tournaments.circulars import CIRCULAR
from pbem.referee.tournaments.open_tournament import NEWS, STRANGER, UNASKED, OpenTournament
from pbem.store.tables.mail import OutboxRow
from pbem.store.tables.people import PersonRow

_MOST_IN_A_MAIL = 64
_MOST_STRANGERS_A_DAY = 20
_MOST_MEMBERS_A_WEEK = 64
_MOST_TO_ONE = 3
"""Invitations from one person to another in 30 days."""
_MOST_RECEIVED_A_DAY = 5
_MOST_NEWS_A_DAY = 20


def check_guest(office: OpenTournament, person: PersonRow, called: str) -> None:
    """Check that the asker may invite or appoint this person, or offer him a place."""
    post, asker = office.post, office.asker
    if asker is None or person is asker:
        return
    offices = opened_by_mail(office.db).values()
    guests = [guest for each in offices for guest in each.guests.values()]
    if len(guests) >= _MOST_IN_A_MAIL:
        raise Failure(f"one mail may invite {_MOST_IN_A_MAIL} people; send the rest in another")
    if not person.takes_challenges and person.id not in office.everyone:
        raise Failure(
            f"{called} takes no challenges or invitations; "
            "leave him out, or ask him to send `allow challenges`"
        )
    if moderates_server(post, asker.address):
        return
    if is_member(office.db, person):
        _check_member(office, person, called, guests)
    elif not may_join(post, person.address):
        raise Failure(f"this server is by invitation only; ask its host to invite {called}")
    else:
        strangers = sum(not is_member(office.db, guest) for guest in guests)
        if _caused(office, STRANGER, days=1) + strangers >= _MOST_STRANGERS_A_DAY:
            most = f"{_MOST_STRANGERS_A_DAY} newcomers a day"
            raise Failure(f"you may invite {most}; wait, or ask them to write to the referee")


def check_news(office: OpenTournament) -> None:
    """Check that the asker has not had too much news sent to anyone who is now to get more."""
    post, asker = office.post, office.asker
    if asker is None or moderates_server(post, asker.address):
        return
    topic, since = f"{CIRCULAR} {office.about(NEWS)}", post.time - DAY
    if any(post.times_told(p.address, topic, since) >= _MOST_NEWS_A_DAY for p in office.told):
        raise Failure(
            f"your commands have sent someone {_MOST_NEWS_A_DAY} mails within a day; "
            "try again tomorrow"
        )


def opened_by_mail(db: Session) -> dict[str, OpenTournament]:
    """By name, the tournaments that the mail in hand has opened. Each line builds on the last."""
    offices: dict[str, OpenTournament] = db.info.setdefault("offices", {})
    return offices


def _check_member(
    office: OpenTournament, person: PersonRow, called: str, guests: list[PersonRow]
) -> None:
    post, cure = office.post, "leave him out, since he can find it with `tournaments`"
    unasked, his = f"{CIRCULAR} {UNASKED}", f"{CIRCULAR} {office.about(UNASKED)}"
    in_hand = sum(guest is person for guest in guests)
    if post.times_told(person.address, his, post.time - 30 * DAY) + in_hand >= _MOST_TO_ONE:
        raise Failure(f"you have invited {called} {_MOST_TO_ONE} times in 30 days; {cure}")
    if post.times_told(person.address, unasked, post.time - DAY) >= _MOST_RECEIVED_A_DAY:
        raise Failure(f"{called} has had {_MOST_RECEIVED_A_DAY} invitations today; {cure}")
    if _caused(office, UNASKED, days=7) + len(guests) >= _MOST_MEMBERS_A_WEEK:
        raise Failure(
            f"you may invite {_MOST_MEMBERS_A_WEEK} members in a week; "
            "others can find it with `tournaments`"
        )


def _caused(office: OpenTournament, how: str, days: int) -> int:
    mailed = select(func.count()).where(
        OutboxRow.topic == f"{CIRCULAR} {office.about(how)}",
        OutboxRow.created_at > office.post.time - days * DAY,
    )
    return office.db.exec(mailed).one()
