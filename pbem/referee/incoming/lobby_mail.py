"""Runs and answers a mail that bears a person's lobby token."""

from difflib import SequenceMatcher
from itertools import islice
from zoneinfo import ZoneInfo

from engine.briefing import Problem, Verdict
from pbem.clocks.times import show_moment
from pbem.language.cleaning import uncommented, visible
from pbem.language.reader import LONGEST_LINE
from pbem.language.reading import Written
from pbem.mail.reading.incoming import Incoming
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.reader import read_commands
from pbem.referee.commands.registry import PERSON_COMMANDS
from pbem.referee.commands.table import recognised
from pbem.referee.context import DAY, Context, InReplyTo
from pbem.referee.incoming.answer_limits import patient_answer
from pbem.referee.incoming.no_token import say_closed
from pbem.referee.lobby.welcome_limits import WELCOME
from pbem.referee.people import may_join
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow, Priority

_REFUSALS = ("decline", "block challenges")
"""The commands that do not make a stranger a member, so that he is not written to again."""
_MOST_EMPTY_MAILS = 10
"""The most mails with no command that are answered in a day. Unmarked robots write such mail."""
_MOST_MISSPELT_MAILS = 30
_MOST_OTHER_LINES = 50
_LONGEST_COMMAND = 40
_NEAR = 0.85
_SHORTEST_MISSPELT = 6
"""The shortest command that is suggested. A shorter one is too like a name: `games`, James."""


def answer_person(
    context: Context, person: PersonRow, mail: Incoming, game_id: int | None
) -> str | None:
    """Run all of a mail's commands or none. Returns why it is ignored, if it is."""
    if not may_join(context, person.address):
        return say_closed(context, person.address, Notice(WELCOME))
    call = PersonCall(context, person, InReplyTo(mail.message_id), game_id, PERSON_COMMANDS)
    if context.is_capped(person.address):
        return _say_too_many(call)
    if doubt := mail.doubt:
        facts = {"kind": doubt.kind, "lines": doubt.lines, "most": doubt.most}
        return _say_nothing_ran(call, Notice("doubt", facts=facts, about="lobby"))
    commands = read_commands(mail, call.table, call)
    others = _other_lines(commands.rest)
    misses = {line: words for line in others if (words := _meant(line.text))}
    errors = commands.errors + [
        Problem(line.number, "This is no command", advice=f"Did you mean `{words}`?")
        for line, words in misses.items()
    ]
    shown = [Written(line.number, line.text) if line in misses else line for line in others]
    echo = commands.echo(shown, Verdict(tuple(errors)))
    if not commands.written:
        about, most = ("misspelt", _MOST_MISSPELT_MAILS) if misses else ("none", _MOST_EMPTY_MAILS)
        return _say_nothing_ran(call, Notice("lobby/no_commands", echo, about=about), most)
    if errors:
        call.answer(Notice("refused", echo))
        return None
    joins = any(
        command.words not in _REFUSALS for _, command, _ in recognised(mail.text, call.table)
    )
    if joins and person.confirmed_at is None:
        person.confirmed_at = context.time
    commands.run()
    return None


def _other_lines(text: str) -> list[Written]:
    lines = (uncommented(visible(raw[:LONGEST_LINE])) for raw in text.splitlines())
    written = (Written(number, line, ignored=True) for number, line in enumerate(lines, 1) if line)
    return list(islice(written, _MOST_OTHER_LINES))


def _meant(line: str) -> str | None:
    """The command of which a line seems to be a misspelling."""
    typed = line[:_LONGEST_COMMAND].lower().split()

    def likeness(words: str) -> float:
        start = " ".join(typed[: words.count(" ") + 1]).rstrip(".,:!")
        return SequenceMatcher(None, start, words).ratio()

    forms = (
        command.words for command in PERSON_COMMANDS if len(command.words) >= _SHORTEST_MISSPELT
    )
    best = max(forms, key=likeness, default=None)
    return best if best and likeness(best) >= _NEAR else None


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
