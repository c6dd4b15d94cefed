"""Mail with no token. Its From may be forged, so nothing runs, and few answers go."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import col, func, select

from pbem.language.cleaning import uncommented
from pbem.mail.addresses import is_probe, mailbox_of
from pbem.mail.authenticity import Authenticity, authenticity
from pbem.mail.reading import Incoming
from pbem.referee.commands.call import PersonCall
from pbem.referee.commands.reader import recognised
from pbem.referee.commands.registry import PERSON_COMMANDS
from pbem.referee.lobby.lists import lobby_facts
from pbem.referee.people import find_person, is_member, may_join, person_for, tagged_person
from pbem.referee.post import DAY, InReplyTo, Post
from pbem.referee.strangers import mail_answered, own_address, seat_of_sender
from pbem.reports.letters import Notice
from pbem.store.tables.mail import OutboxRow, Priority
from pbem.store.tables.people import PersonRow

_WELCOME = "lobby/welcome"
_DOUBTFUL = "doubtful"
_YEAR = timedelta(days=365)
_MOST_TO_STRANGER = 3
"""In a year, to one mailbox, unless the receiving server vouches for the sender."""
_MOST_A_DAY = 10
"""To anyone."""
_MOST_WELCOMES = 50
"""In a day, to all strangers together: junk mail forges many senders."""


def is_for_lobby(post: Post, mail: Incoming) -> bool:
    """A player's mail with no command in it has more likely lost its seat's token."""
    if mail.tags:
        return tagged_person(post.db, mail.tags) is not None
    if mail.sender is None or is_probe(mail.subject):
        return False
    commands = recognised(f"{mail.subject}\n{mail.text}", PERSON_COMMANDS)
    if (answered := mail_answered(post.db, mail)) and answered.seat_id:
        commands = []
    return bool(commands) or seat_of_sender(post.db, mail) is None


def welcome(post: Post, mail: Incoming) -> str | None:
    """Mail the sender his token. Returns why not, if not."""
    if owner := tagged_person(post.db, mail.tags):
        return _warn(post, owner, mail)
    verdict, address = authenticity(mail, post.config.imap.trusted_server), mail.sender
    if address is None or verdict is Authenticity.FAILED:
        return "it failed authentication"
    known = find_person(post.db, address)
    is_new = known is None or not is_member(post.db, known)
    doubtful = is_new and verdict is not Authenticity.PASSED
    notice = Notice(_WELCOME, about=f"{_DOUBTFUL} {mailbox_of(address)}" if doubtful else "")
    if doubtful and _sent(post, f"{_WELCOME} {_DOUBTFUL}", DAY) >= _MOST_WELCOMES:
        return f"{_MOST_WELCOMES} strangers have been answered today"
    if doubtful and _sent(post, notice.topic, _YEAR) >= _MOST_TO_STRANGER:
        return "it has no token, like too many before it"
    if not may_join(post, address):
        if not post.times_told(address, _WELCOME, post.time - _YEAR):
            post.to_address(address, replace(notice, facts={"closed": True}))
        return "the server is by invitation only"
    if post.times_told(address, _WELCOME, post.time - DAY) >= _MOST_A_DAY:
        return "it has no token, like too many before it"
    person = person_for(post.db, address)
    call = PersonCall(post, person, InReplyTo(mail.message_id), None, PERSON_COMMANDS)
    facts = lobby_facts(post, person, call.topics) | _reoffered(call, mail)
    facts |= {"closed": False, "new": is_new}
    if mail_answered(post.db, mail):
        facts["own_address"] = own_address(post, person.token)
    # Not counted as an answer, or a forger could use up the owner's day.
    post.to_person(person, replace(notice, facts=facts), call.prompt, priority=Priority.REMINDER)
    return None


def _reoffered(call: PersonCall, mail: Incoming) -> dict[str, object]:
    """Only sound lines come back, so a forger can send the owner no words of his own."""
    found = recognised(mail.text, call.table) or recognised(mail.subject, call.table)
    lines = [
        uncommented(line).strip()
        for line, command, rest in found
        if command.reoffered and command.accepts(call, rest)
    ]
    return {"again": lines, "unrun": any(command.topic != "lobby" for _, command, _ in found)}


def _warn(post: Post, owner: PersonRow, mail: Incoming) -> str:
    forged = mail.sender == owner.address
    notice = Notice("lobby/wrong_address", facts={"sender": mail.sender, "forged": forged})
    if is_member(post.db, owner) and not post.told_today(owner.address, notice):
        post.to_person(owner, notice, priority=Priority.REMINDER)
    return "it failed authentication" if forged else "its token is not its sender's"


def _sent(post: Post, topic: str, within: timedelta) -> int:
    """To any address."""
    on_topic = col(OutboxRow.topic).startswith(topic)
    lately = col(OutboxRow.created_at) > post.time - within
    return post.db.exec(select(func.count()).where(on_topic, lately)).one()
