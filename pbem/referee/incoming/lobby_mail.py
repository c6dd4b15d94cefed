"""Runs and answers a mail that bears a person's lobby token."""

from itertools import islice
from zoneinfo import ZoneInfo

from engine.briefing import Problem, Verdict
from pbem.clocks.times import show_moment
from pbem.language.cleaning import uncommented, visible
from pbem.language.reader import LONGEST_LINE
from pbem.language.reading import Written
from pbem.mail.reading.incoming import Incoming
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.moderating import game_named
from pbem.referee.commands.phrasing import (
    candidates,
    likeliest,
    meanings,
    misspelt,
    names_counter,
    nearest,
    recognised,
    within,
)
from pbem.referee.commands.reader import read_commands
from pbem.referee.commands.registry import (
    AFTER_A_GAME,
    FINDING_A_GAME,
    PERSON_COMMANDS,
    SEAT_COMMANDS,
)
from pbem.referee.commands.table import MOST_COMMANDS, Command, has_doubt
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.incoming.answer_limits import patient_answer
from pbem.referee.incoming.no_token import say_closed
from pbem.referee.lobby.welcome_limits import WELCOME
from pbem.referee.people import find_person, may_join
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow, Priority, Seat

_REFUSALS = ("decline", "block challenges")
"""The commands that do not make a stranger a member, so that he is not written to again."""
_MOST_EMPTY_MAILS = 10
"""The most mails with no command that are answered in a day. Unmarked robots write such mail."""
_MOST_MISSPELT_MAILS = 30
_MOST_OTHER_LINES = 50
_MOST_HINTS = 5
_MOST_WORDS = 25
"""The longest line for which the nearest command is looked for. A longer one is prose."""


def lane_of(context: Context, person: PersonRow, mail: Incoming) -> int | None:
    """The game in whose lane a person's mail is handled. None for the lobby's."""
    call = PersonCall(context, person, InReplyTo(None), None, PERSON_COMMANDS)
    return game_named(call, mail.text)


def seeks_another_game(context: Context, seat: Seat, mail: Incoming) -> bool:
    """Whether a reply to a finished game has a command that only the lobby can run."""
    row = context.game_of(seat)
    if row.awaited or row.hold or mail.doubt or seat.address is None:
        return False
    person = find_person(context.db, seat.address) or PersonRow(id=0, address="", token="")
    call = PersonCall(context, person, InReplyTo(None), None, AFTER_A_GAME, seat=seat)
    words = {command.words for command in FINDING_A_GAME}
    lines = (line for line in candidates(mail.text, call.table) if not names_counter(line))
    return any(
        each.command.words in words
        and not (each.wording and each.wording.asks)
        # "withdraw to Werneck" and "enter Werneck" are orders that came too late.
        and (each.fits(call) or (each.command.words == "challenge" and each.is_sure))
        for line in lines
        for each in likeliest(line, call.table, call)
    )


def answer_person(
    context: Context,
    person: PersonRow,
    mail: Incoming,
    game_id: int | None,
    seat: Seat | None = None,
) -> str | None:
    """Run all of a mail's commands or none. Returns why it is ignored, if it is.

    `seat` is given if the mail replies to a finished game, and bears only that seat's token.
    """
    if not may_join(context, person.address):
        return say_closed(context, person.address, Notice(WELCOME))
    table = AFTER_A_GAME if seat else PERSON_COMMANDS
    call = PersonCall(context, person, InReplyTo(mail.message_id), game_id, table, seat=seat)
    if context.is_capped(person.address):
        return _say_too_many(call)
    if doubt := mail.doubt:
        facts = {"kind": doubt.kind, "lines": doubt.lines, "most": doubt.most}
        return _say_nothing_ran(call, Notice("doubt", facts=facts, about="lobby"))
    commands = read_commands(mail, call.table, call)
    others = _other_lines(commands.rest)
    misses = {line: miss for line in others if (miss := _slip(call, line))}
    about, most = ("misspelt", _MOST_MISSPELT_MAILS) if misses else ("none", _MOST_EMPTY_MAILS)
    if not commands.written:
        misses = {
            line: hint for line in others[:_MOST_HINTS] if (hint := _hint(call, line))
        } | misses
    errors = commands.errors + [misses[line][0] for line in others if line in misses]
    shown = [Written(line.number, line.text) if line in misses else line for line in others]
    echo = commands.echo(shown, Verdict(tuple(errors)))
    readings = [*commands.readings, *(line for _, line in misses.values() if line)]
    offers = {"readings": list(dict.fromkeys(readings))[:MOST_COMMANDS]}
    if not commands.written:
        return _say_nothing_ran(call, Notice("lobby/no_commands", echo, offers, about), most)
    if errors:
        call.answer(Notice("refused", echo, offers))
        return None
    joins = any(words not in _REFUSALS for words in commands.words)
    if joins and person.confirmed_at is None:
        person.confirmed_at = context.time
    commands.run()
    return None


def _other_lines(text: str) -> list[Written]:
    lines = (uncommented(visible(raw[:LONGEST_LINE])) for raw in text.splitlines())
    written = (Written(number, line, ignored=True) for number, line in enumerate(lines, 1) if line)
    return list(islice(written, _MOST_OTHER_LINES))


def _slip(call: PersonCall, line: Written) -> tuple[Problem, str | None] | None:
    """The error of a line that was surely meant as a command, and the line to send for it."""
    if call.seat and recognised(line.text, SEAT_COMMANDS):
        reason = "This cannot share a mail with a command for the lobby"
        return Problem(line.number, reason, advice="Send it in a mail of its own."), None
    if like := misspelt(line.text, call.table):
        command, rest = like
        whole = f"{command.words} {rest}".strip() if command.takes else command.words
        return _no_command(line, command.words), whole
    return None


def _hint(call: PersonCall, line: Written) -> tuple[Problem, str | None] | None:
    """What may have been meant by a line of a mail with no command, and the line to send for it."""
    if len(line.text.split()) > _MOST_WORDS or has_doubt(line.text):
        return None
    in_a_game = {each.command.words for each in meanings(line.text, SEAT_COMMANDS)}
    if in_a_game - {command.words for command in call.table}:
        advice = "Send it in a reply to that game's latest report."
        return Problem(line.number, "This is a command for a game", advice=advice), None
    forms = dict.fromkeys(
        f"`{command.words} {command.takes}`"
        for each in meanings(line.text, call.table)
        if isinstance(command := each.command, Command) and command.takes
        if each.wording and (each.wording.asks or not each.wording.remark)
    )
    if forms:
        advice = f"Did you mean {' or '.join(forms)}? `games` and `tournaments` list the names."
        return Problem(line.number, "This names nothing that is open to you", advice=advice), None
    if meant := within(line.text, call.table, call):
        return _no_command(line, meant[0].line), meant[0].line
    if near := nearest(line.text, call.table):
        return _no_command(line, near), near if near.islower() else None
    return None


def _no_command(line: Written, meant: str) -> Problem:
    return Problem(line.number, "This is no command", advice=f"Did you mean `{meant}`?")


def _say_nothing_ran(call: PersonCall, usual: Notice, most: int = _MOST_EMPTY_MAILS) -> str | None:
    if notice := patient_answer(call.context, call.person.address, usual, most):
        call.answer(notice)
        return None
    return "it has no command, like too many before it"


def _say_too_many(call: PersonCall) -> str:
    context, most = call.context, call.context.config.limits.answers_per_day
    until = show_moment(context.time + DAY, ZoneInfo(call.person.zone))
    notice = Notice("lobby/too_many_answers", facts={"most": most, "until": until})
    if not context.told_today(call.person.address, notice):
        context.mail_person(call.person, notice, call.in_reply_to, priority=Priority.REMINDER)
    return f"its sender has had {most} answers today"
