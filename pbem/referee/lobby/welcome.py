"""Mail with no token. Its From may be forged, so nothing runs, and few answers go."""

from datetime import timedelta

from sqlmodel import col, func, select

from pbem.mail.addresses import is_probe
from pbem.mail.authenticity import Authenticity, authenticity
from pbem.mail.reading import Incoming
from pbem.referee.commands import PERSON_COMMANDS
from pbem.referee.commands.call import PersonCall
from pbem.referee.commands.reader import recognised
from pbem.referee.lobby.lists import lobby_facts
from pbem.referee.people import find_person, is_member, may_join, person_for, tagged_person
from pbem.referee.post import DAY, Post, Prompt
from pbem.referee.strangers import seat_of_sender
from pbem.reports.letters import Notice
from pbem.store.tables import OutboxRow, PersonRow, Priority

_WELCOME = "lobby/welcome"
_YEAR = timedelta(days=365)
_MOST_TO_STRANGER = 3
"""In a year, of one kind."""
_MOST_TO_MEMBER = 10
"""In a day, of one kind."""
_MOST_WELCOMES = 50
"""In a day, to all strangers together: junk mail forges many senders."""


def is_for_lobby(post: Post, mail: Incoming) -> bool:
    """A player's mail with no command in it has more likely lost its seat's token."""
    if mail.tags:
        return tagged_person(post.db, mail.tags) is not None
    if mail.sender is None or is_probe(mail.subject):
        return False
    commands = recognised(f"{mail.subject}\n{mail.text}", PERSON_COMMANDS)
    return bool(commands) or seat_of_sender(post.db, mail) is None


def welcome(post: Post, mail: Incoming) -> str | None:
    """Mail the sender his token. Returns why not, if not."""
    if owner := tagged_person(post.db, mail.tags):
        return _warn(post, owner, mail)
    verdict = authenticity(mail, post.config.imap.trusted_server)
    if mail.sender is None or verdict is Authenticity.FAILED:
        return "it failed authentication"
    known = find_person(post.db, mail.sender)
    is_new = known is None or not is_member(post.db, known)
    vouched = verdict is Authenticity.PASSED
    if is_new and not vouched and _welcomes_today(post) >= _MOST_WELCOMES:
        return f"{_MOST_WELCOMES} strangers have been answered today"
    about = "stranger" if is_new else "member"
    if not may_join(post, mail.sender):
        if not post.times_told(mail.sender, _WELCOME, post.time - _YEAR):
            post.write(mail.sender, Notice(_WELCOME, facts={"closed": True}, about=about))
        return "the server is by invitation only"
    person = person_for(post.db, mail.sender)
    if not may_answer(post, person, Notice(_WELCOME), vouched=vouched):
        return "it has no token, like too many before it"
    call = PersonCall(post, person, Prompt(mail.message_id), None, PERSON_COMMANDS)
    facts = lobby_facts(post, person, call.topics) | _reoffered(call, mail)
    facts |= {"closed": False, "new": is_new}
    # Not counted as an answer, or a forger could use up the owner's day.
    post.tell(person, Notice(_WELCOME, None, facts, about), call.prompt, priority=Priority.REMINDER)
    return None


def may_answer(post: Post, person: PersonRow, notice: Notice, *, vouched: bool = False) -> bool:
    """For an answer that a forger or a robot might draw."""
    if vouched or is_member(post.db, person):
        return post.times_told(person.address, notice.name, post.time - DAY) < _MOST_TO_MEMBER
    return post.times_told(person.address, notice.name, post.time - _YEAR) < _MOST_TO_STRANGER


def _reoffered(call: PersonCall, mail: Incoming) -> dict[str, object]:
    """Only sound lines come back, so a forger can send the owner no words of his own."""
    found = recognised(mail.text, call.table) or recognised(mail.subject, call.table)
    lines = [
        line.partition("#")[0].strip()
        for line, command, rest in found
        if command.reoffered and command.accepts(call, rest)
    ]
    return {"again": lines, "unrun": any(command.topic != "lobby" for _, command, _ in found)}


def _warn(post: Post, owner: PersonRow, mail: Incoming) -> str:
    forged = mail.sender == owner.address
    notice = Notice("lobby/wrong_address", facts={"sender": mail.sender, "forged": forged})
    if is_member(post.db, owner) and not post.told_today(owner.address, notice):
        post.tell(owner, notice, priority=Priority.REMINDER)
    return "it failed authentication" if forged else "its token is not its sender's"


def _welcomes_today(post: Post) -> int:
    topic = Notice(_WELCOME, about="stranger").topic
    today = (OutboxRow.topic == topic, col(OutboxRow.created_at) > post.time - DAY)
    return post.db.exec(select(func.count()).where(*today)).one()
