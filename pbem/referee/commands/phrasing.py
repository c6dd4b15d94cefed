"""Which command a line means, whether it is in the standard form or in everyday words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Generic

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from pbem.language.cleaning import visible
from pbem.language.reader import LONGEST_LINE
from pbem.referee.commands.table import (
    MOST_COMMANDS,
    C,
    Command,
    Query,
    Table,
    Wording,
    arguments,
    command_in,
    has_doubt,
    split_reason,
)

_LONGEST_SENTENCE = 160
"""The most characters of a line, before any reason, that are read as everyday words."""
_MOST_CANDIDATES = 2 * MOST_COMMANDS
_OPENING = re.compile(
    r"(?:[-*>\u2022] |\d\d?[.)] "
    r"|(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: there| referee| ref)?[,.!:]* "
    r"|(?:ok|okay|yes|yeah|yep|sure|well|so|now|also|and|then|just|please|pls|plz|kindly|sorry"
    r"|oops|alright|all right|right|fine|great|actually|sadly|unfortunately|i'm afraid|go ahead"
    r"|good game|gg|well played|congratulations|that was fun|sounds good|you win"
    r"|(?:i'm|i am) (?:sorry|new(?: here| to this)?)"
    r"|(?:no,? )?(?:thanks|thank you)(?: for the (?:game|invite|invitation|challenge|offer))?"
    r")[,.!:]* (?:- )?"
    r"|no[,.!] (?=(?:i )?(?:decline|refuse|reject)))*",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"(?:(?P<question>(?:can|could|may|shall) (?:i|we)|(?:is it|would it be) (?:possible|ok) to"
    r"|any chance (?:of|(?:i|we) could))"
    r"|(?:can|could|would|will) you(?! (?:like|accept|agree|take|care)\b)|let'?s|let (?:me|us)"
    r"|(?:i'?d|i would|we'd) (?:also |really )?(?:like|love)(?: you)?(?: to)?"
    r"|i (?:also |just |really )?(?:want|wish|need|wanna)(?: you)?(?: to)?"
    r"|(?P<statement>(?:i think |i guess )?(?:i'll|i will|i shall|i must|i have to|i'll have to)"
    r"|(?:i'm|i am|i'd be) (?:going|happy|glad|ready) to|i(?:'ve| have) decided to"
    r"|i (?:hereby|gladly|happily|respectfully)"
    r"|i(?= (?:accept|agree|decline|refuse|reject|resign|offer|propose|suggest|request|ask|grant"
    r"|allow|concede|surrender|give|quit|forfeit|withdraw|challenge|declare|bid)\b)))"
    r"(?: please| just| also| have to)? ",
    re.IGNORECASE,
)
_DOING = re.compile(
    r"^(?:i'm |i am )?(?:(accept|offer|request|resign|withdraw|join|enter)|(declin|tak"
    r"|conced))ing\b",
    re.IGNORECASE,
)
_DATE_OR_ADDRESS = re.compile(
    r"\d{4}-\d\d-\d\d|\S{1,64}@\S+"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?: \d\d?\w{0,2})?,? 20\d\d\b",
    re.IGNORECASE,
)
_COUNTER_OR_HEX = re.compile(r"\b\d{4}\b|(?<![\w-])\d{1,3}[a-zA-Z]*(?:/\d+)?-\w")
_NEAR, _NOT_FAR = 85, 65
"""How like a command, in percent, a line is if it is a misspelling, and if it is worth a hint."""
_SHORTEST_MISSPELT = 6
"""The shortest command that a line may misspell. A shorter one is like a name: `games`, James."""


@dataclass(frozen=True)
class Meaning(Generic[C]):
    """A command that a line may mean, and the rest of the line in the standard form."""

    command: Command[C] | Query[C]
    rest: str
    wording: Wording | None = None
    """The everyday wording that matched. None for a line in the standard form."""

    @property
    def line(self) -> str:
        return f"{self.command.words} {self.rest}".strip()

    @property
    def is_sure(self) -> bool:
        """Whether the line is meant for the referee even if it names nothing that exists."""
        return not (self.wording and self.wording.must_fit)

    def fits(self, caller: C) -> bool:
        command = self.command
        return isinstance(command, Query) or command.fits_line(caller, self.rest)


def meanings(line: str, table: Table[C]) -> list[Meaning[C]]:
    """All that a line may mean, going by its words alone. The standard form comes first."""
    if typed := command_in(line, table):
        first = [Meaning(*typed)]
        return first if typed[0].verbatim else [*first, *_everyday(line, table)]
    return list(_everyday(line, table))


def likeliest(line: str, table: Table[C], caller: C, *, remarks: bool = True) -> list[Meaning[C]]:
    """What a line means to this caller: nothing, one command, or several that fit equally.

    If none fits, it is the first that is sure, whose check will then say what is wrong.
    """
    found = [
        each
        for each in meanings(line, table)
        if each.wording is None
        or ((remarks or not each.wording.remark) and not (caller.in_game and names_counter(line)))
    ]
    if found and found[0].wording is None and (len(found) == 1 or found[0].fits(caller)):
        return found[:1]
    fitting: dict[str, Meaning[C]] = {}
    for each in found:
        if each.wording and each.command.words not in fitting and each.fits(caller):
            fitting[each.command.words] = each
    firm = [each for each in fitting.values() if each.wording and not each.wording.remark]
    # `help` fits everything, so it gives way to anything else.
    loose = [each for words, each in fitting.items() if words != "help"] or [*fitting.values()]
    return firm or loose or [each for each in found if each.is_sure][:1]


def recognised(text: str, table: Table[C]) -> list[Meaning[C]]:
    """The meaning of each line that is surely a command, unchecked."""
    each_line = (
        [each for each in meanings(line, table) if each.is_sure] for line in lines_of(text)
    )
    return list(islice((found[0] for found in each_line if found), MOST_COMMANDS))


def candidates(text: str, table: Table[C]) -> list[str]:
    """A mail's first few different lines that may be commands. Each will cost some look-ups."""
    lines = (line for line in dict.fromkeys(lines_of(text)) if meanings(line, table))
    return list(islice(lines, _MOST_CANDIDATES))


def lines_of(text: str) -> Iterator[str]:
    return (visible(raw[:LONGEST_LINE]) for raw in text.splitlines())


def names_counter(line: str) -> bool:
    """Whether a line seems to name a counter or a hex, and so may be an order."""
    return bool(_COUNTER_OR_HEX.search(_DATE_OR_ADDRESS.sub("", line)))


def misspelt(line: str, table: Table[C]) -> tuple[Command[C], str] | None:
    """The command whose words a line begins with but for a slip, and the rest of the line."""
    commands = (each for each in table if isinstance(each, Command))
    return _most_like(line, [c for c in commands if len(c.words) >= _SHORTEST_MISSPELT], _NEAR)


def within(line: str, table: Table[C], caller: C) -> list[Meaning[C]]:
    """What a part of a line would mean, were it not for the words around it."""
    words = line.split()
    clauses = re.split(r"[,.;!?] | - ", line)
    parts = (*clauses, *(" ".join(words[at:]) for at in range(1, len(words) - 1)))
    meant = ([m for m in likeliest(part, table, caller) if m.fits(caller)] for part in parts)
    return next(filter(None, meant), [])


def nearest(line: str, table: Table[C]) -> str | None:
    """The command that is most like a line with no meaning, as a line to send."""
    words, known = line.split(), _known_words(tuple(table))
    for at, word in enumerate(words[:3]):
        slips = process.extract(word.lower(), known, scorer=OSA.distance, score_cutoff=1, limit=9)
        for right, _, _ in slips if len(word) > 3 and word.lower() not in known else ():
            found = meanings(" ".join((*words[:at], right, *words[at + 1 :])), table)
            if sure := [each for each in found if each.is_sure]:
                return sure[0].line
    like = _most_like(line, [each for each in table if isinstance(each, Command)], _NOT_FAR)
    return f"{like[0].words} {like[0].takes}".strip() if like else None


def _most_like(line: str, commands: list[Command[C]], least: int) -> tuple[Command[C], str] | None:
    words = line[:_LONGEST_SENTENCE].split()

    def likeness(command: Command[C]) -> float:
        start = " ".join(words[: command.words.count(" ") + 1])
        return fuzz.ratio(start.lower().rstrip(".,:!"), command.words)

    def rank(command: Command[C]) -> float:
        has_spare_words = not command.takes and len(words) > len(command.words.split())
        return likeness(command) - (100 - _NEAR) * has_spare_words

    if all(likeness(command) < least for command in commands):
        return None
    best = max(commands, key=rank)
    return best, " ".join(words[best.words.count(" ") + 1 :])


@cache
def _known_words(table: tuple[Command[C] | Query[C], ...]) -> list[str]:
    texts = [each.words for each in table] + [w.pattern for each in table for w in each.wordings]
    return sorted(set(re.findall("[a-z]{3,}", re.sub(r"<\w+>|\\\w", " ", " ".join(texts)))))


def _everyday(line: str, table: Table[C]) -> Iterator[Meaning[C]]:
    """The meanings of a line that has politeness around a command, or other words for one."""
    line = " ".join(line.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    if opening := _OPENING.match(line):
        line = line[opening.end() :]
    line = _DOING.sub(lambda verb: f"I'll {verb[1] or verb[2] + 'e'}", line)
    request = _REQUEST.match(line)
    whole = line[request.end() :] if request else line
    (sentence, reason), what = arguments(whole), split_reason(whole)[0]
    sentence = sentence.strip(" .!?`\"'\u201c\u201d")
    is_question = bool(request["question"]) if request else what.endswith("?")
    is_statement = bool(request and request["statement"])

    def meaning(command: Command[C] | Query[C], rest: str, wording: Wording) -> Meaning[C]:
        is_final = isinstance(command, Command) and command.final
        asks = wording.asks or (is_question and is_final)
        wording = replace(wording, asks=asks, must_fit=wording.must_fit or is_statement)
        if reason and isinstance(command, Command) and not command.verbatim:
            rest += f" because {reason}"
        return Meaning(command, rest.strip(), wording)

    is_short = len(sentence) <= _LONGEST_SENTENCE
    plain = command_in(sentence, table) if is_short else None
    # "Please note that..." and "please say hello" are prose.
    if plain and not (plain[0].verbatim and plain[0].wraps):
        yield meaning(*plain, Wording("", must_fit=not plain[0].takes and bool(plain[1])))
    for command in table:
        is_message = isinstance(command, Command) and command.verbatim and command.wraps
        for wording in command.wordings if is_short or is_message else ():
            found = _compiled(wording.pattern).fullmatch(whole if is_message else sentence)
            if found is None:
                continue
            rest = wording.rest.format(**found.groupdict("")).strip()
            is_meant = isinstance(command, Query) or command.meant(rest)
            if is_meant and not (wording.remark and has_doubt(rest)):
                yield meaning(command, rest, wording)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
