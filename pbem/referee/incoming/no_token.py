"""Welcomes the sender of a mail with no token. Its From may be forged, so nothing in it runs."""

import re
from dataclasses import replace
from itertools import islice
from zoneinfo import ZoneInfo

from pbem.clocks.times import show_moment
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.mail.addresses import is_probe
from pbem.mail.reading.authenticity import Authenticity, authenticity
from pbem.mail.reading.incoming import Incoming
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.phrasing import Meaning, candidates, likeliest, recognised
from pbem.referee.commands.registry import PERSON_COMMANDS
from pbem.referee.commands.table import MOST_COMMANDS, Command, split_reason, trimmed
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.incoming.unauthorised import mail_answered, own_address, seat_of_sender
from pbem.referee.lobby.junk import is_junk
from pbem.referee.lobby.lists import lobby_facts, scenario_facts
from pbem.referee.lobby.welcome_limits import MOST_STRANGERS, WELCOME, WelcomeAllowance
from pbem.referee.people import find_person, is_member, may_join, person_for
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow, Priority

_NAME = re.compile(r"(?:\S*[-@\d]\S*)?")
"""A pattern for nothing, or for one word that is not English, such as `game-2`."""


def is_for_lobby(context: Context, mail: Incoming) -> bool:
    """Whether a stranger's mail is to be answered with a welcome.

    A player's mail with no command in it has more likely lost its seat's token.
    """
    if mail.tags or mail.sender is None or is_probe(mail.subject):
        return False
    commands = recognised(f"{mail.subject}\n{mail.text}", PERSON_COMMANDS)
    if (answered := mail_answered(context.db, mail)) and answered.seat_id:
        commands = []
    return bool(commands) or seat_of_sender(context.db, mail) is None


def welcome(context: Context, mail: Incoming) -> str | None:
    """Mail the sender his token. Returns why not, if not."""
    verdict, address = authenticity(mail, context.config.imap.trusted_server), mail.sender
    if address is None or verdict is Authenticity.FAILED:
        return "it failed authentication"
    known = find_person(context.db, address)
    is_new = known is None or not is_member(context.db, known)
    allowance = WelcomeAllowance(
        context, address, trusted=not is_new or verdict is Authenticity.PASSED
    )
    if allowance.spent_until():
        return "it has no token, like too many before it"
    # A newcomer's row is made last, since on SQLite the first write locks out the games.
    unsaved = PersonRow(id=0, address=address, token="")
    call = PersonCall(context, known or unsaved, InReplyTo(mail.message_id), None, PERSON_COMMANDS)
    offered, is_reply = _reoffered(call, mail), mail_answered(context.db, mail) is not None
    has_command = bool(offered["again"]) or _has_plain_command(mail)
    is_known = known is not None and (not is_new or known.admitted)
    if not is_reply and is_junk(
        mail.subject, mail.text, has_command=has_command, is_known=is_known
    ):
        return "it looks like junk"
    if (about := allowance.place_for(f"{mail.subject} {mail.text}")) is None:
        context.alert_host(Notice("alerts/flood", facts={"most": MOST_STRANGERS}))
        return "too many strangers have written today"
    notice = Notice(WELCOME, about=about)
    if not may_join(context, address):
        return say_closed(context, address, notice)
    facts = lobby_facts(context, call.person, call.topics, scenario_facts(context.config)) | offered
    person = person_for(context.db, address)
    facts |= {"closed": False, "new": is_new, "name": person.shown}
    if is_reply:
        facts["own_address"] = own_address(context, person.token)
    if until := allowance.spent_until(after_one_more=True):
        facts["quiet_until"] = show_moment(until, ZoneInfo(person.zone))
    # Not counted as an answer, or a forger could use up the owner's day.
    context.mail_person(
        person, replace(notice, facts=facts), call.in_reply_to, priority=Priority.REMINDER
    )
    return None


def say_closed(context: Context, address: str, notice: Notice) -> str:
    """Tell someone, once a day, that he needs an invitation. Returns why his mail is ignored."""
    if not context.times_told(address, WELCOME, context.time - DAY):
        context.mail_address(address, replace(notice, facts={"closed": True}))
    return "the server is by invitation only"


def _has_plain_command(mail: Incoming) -> bool:
    """Whether a line is a command that no sentence of junk would be by chance."""
    found = recognised(f"{mail.subject}\n{mail.text}", PERSON_COMMANDS)
    typed = (each for each in found if each.wording is None)
    return any(" " in each.command.words or _NAME.fullmatch(trimmed(each.rest)) for each in typed)


def _reoffered(call: PersonCall, mail: Incoming) -> dict[str, object]:
    """The lines that the welcome offers as links. Only sound ones, so a forger can add no words."""
    found = _commands_in(call, mail.text) or _commands_in(call, mail.subject)
    lines = [
        uncommented(split_reason(meaning.line if meaning.wording else line)[0]).strip()
        for line, meaning in found
        if _may_be_offered(meaning, call)
    ]
    topics = {each.command.topic for _, each in found if isinstance(each.command, Command)}
    return {"again": lines, "unrun": bool(topics - {"lobby"})}


def _commands_in(call: PersonCall, text: str) -> list[tuple[str, Meaning[PersonCall]]]:
    lines = candidates(text, call.table)
    meant = ((line, likeliest(line, call.table, call, remarks=False)) for line in lines)
    return list(islice(((line, each[0]) for line, each in meant if len(each) == 1), MOST_COMMANDS))


def _may_be_offered(meaning: Meaning[PersonCall], call: PersonCall) -> bool:
    if not (isinstance(meaning.command, Command) and meaning.command.reoffered):
        return False
    try:
        meaning.command.checked(call, meaning.rest)
    except Failure:
        return False
    return True
