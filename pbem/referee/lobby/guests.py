"""Inviting someone who has yet to join."""

from sqlmodel import col, func, select

from pbem.failure import Failure
from pbem.mail.addresses import is_own
from pbem.referee.context import DAY, Context
from pbem.referee.people import approach, is_host, is_member, may_join, person_for
from pbem.reports.letters import Notice
from pbem.store.tables import OutboxRow, PersonRow

_INVITATION = "lobby/invitation"
_MOST_A_DAY = 5
"""How many people anyone but the host may invite in a day."""


def check_guest(
    context: Context, inviter: PersonRow | None, address: str, besides: int = 0
) -> None:
    """Refuse an invitation that the inviter (None: the host) may not make.

    `besides` counts the other guests in the same mail.
    """
    if is_own(address, context.config.address):
        raise Failure("that is the referee's own address", "to play the computer, challenge `bot`")
    if _is_hosts(context, inviter):
        return
    if not may_join(context, address):
        raise Failure("only the host may invite someone new to this server", "ask the host to")
    assert inviter is not None
    topic = Notice(_INVITATION, about=str(inviter.id)).topic
    today = (OutboxRow.topic == topic, col(OutboxRow.created_at) > context.time - DAY)
    if context.db.exec(select(func.count()).where(*today)).one() + besides >= _MOST_A_DAY:
        raise Failure(f"you may invite {_MOST_A_DAY} people in a day", "try again tomorrow")


def invite(
    context: Context, inviter: PersonRow | None, address: str, challenge: object | None = None
) -> bool:
    """Invite an address, and say whether it was mailed. The host's guest may join either way."""
    guest = person_for(context.db, address)
    if is_member(context.db, guest):
        return False
    guest.admitted |= _is_hosts(context, inviter)
    facts = {
        "inviter": inviter and f"{inviter.name or 'The player'} ({inviter.address})",
        "challenge": challenge,
    }
    about = str(inviter.id) if inviter else ""
    return approach(context, guest, Notice(_INVITATION, facts=facts, about=about))


def _is_hosts(context: Context, inviter: PersonRow | None) -> bool:
    return inviter is None or is_host(context.config, inviter.address)
