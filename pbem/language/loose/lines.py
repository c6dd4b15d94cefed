"""Reads a mail's lines one after another, each in the light of the position and those above."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice, pairwise

from engine import orders as o
from engine.briefing import Problem
from engine.hexes import Hex
from engine.phrases import listed
from pbem.language.builder import build
from pbem.language.cleaning import split_words, uncommented
from pbem.language.help import ENTRIES
from pbem.language.loose.clauses import Clause, clauses_of
from pbem.language.loose.conditions import standard_conditions
from pbem.language.loose.headings import heading
from pbem.language.loose.locating import slots_of
from pbem.language.loose.meanings import meanings
from pbem.language.loose.mentions import Finder, Missing
from pbem.language.loose.phrases import phrases_of
from pbem.language.loose.progress import ABOUT, IN_RESERVE, STAY, About, Progress, Stay, Step
from pbem.language.loose.remarks import without_remarks
from pbem.language.names import Names
from pbem.language.reader import (
    LONGEST_LINE,
    MOST_CHARACTERS,
    MOST_LINES,
    typed_lines,
    within_limits,
)
from pbem.language.reading import Written
from pbem.language.requests import Confirm, Request
from pbem.language.syntax import Misworded
from pbem.language.unreadable import Unreadable, quoted
from pbem.language.words.lexicon import IDLE, NOT_UNDERSTOOD, SPOTS, UNITS, Kind, Tag
from pbem.language.words.prose import is_prose
from pbem.language.words.tagging import respelt, tags_of

_SENTENCE = re.compile(r"(?:\([^()]{0,300}\)|[^.;!]|\.(?=[0-9]|\.)|(?<=\b(?:vs|no))\.)+")
_WRAPPED_FROM = 55
"""A line this long may have been broken by the mail program."""
_REMARK = "If it is only a remark, start it with `#`."
_HANDING_OVER = frozenset({"over to you", "your move", "your turn", "your go"})


@dataclass
class Said:
    """What one order of a mail may mean, the likeliest reading first."""

    number: int
    readings: list[tuple[Step, ...]]


@dataclass
class ReadLines:
    """All that the lines of a mail say, and what is wrong or doubtful in them."""

    said: list[Said] = field(default_factory=list)
    requests: list[tuple[int, Request]] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    """Orders that have no reading."""
    doubts: list[Problem] = field(default_factory=list)
    unread: set[int] = field(default_factory=set)
    """The lines of which some part has no reading."""
    limits: list[Problem] = field(default_factory=list)
    """The limits that the mail breaks."""
    written: list[Written] = field(default_factory=list)
    standard: dict[int, o.Order] = field(default_factory=dict)
    """The order of each line that is in the standard form, by its number."""
    all_standard: bool = True
    """Whether every line is in the standard form, or is prose."""


class LineReader:
    """Reads the lines of one mail. `proposal` says whether orders are waiting for `confirm`."""

    def __init__(self, names: Names, progress: Progress, *, proposal: bool) -> None:
        self.names, self.progress, self.proposal = names, progress, proposal
        self.found = ReadLines()
        self.number = 0
        """The number of the line being read."""
        self._standard = cache(partial(_in_standard_form, names))
        self._tags = cache(lambda text: tags_of(text, names))
        self._ignored: set[int] = set()
        self._agreeing: list[tuple[int, str]] = []
        """The lines that only say yes, which count if the mail says nothing else."""
        self._below: dict[int, tuple[int, str]] = {}
        """The line after each, by the number of the first."""
        self._joined: set[int] = set()

    def read(self, text: str) -> ReadLines:
        found = self.found
        typed = list(islice(typed_lines(text[:MOST_CHARACTERS]), MOST_LINES + 1))
        self._below = {number: below for (number, _), below in pairwise(typed)}
        found.limits = within_limits(text, self.names, self._take, found.written.append)
        if self._agreeing and not (found.said or found.requests or found.unread or found.doubts):
            self.number, line = self._agreeing[0]
            self._ignored.remove(self.number)
            found.all_standard = False
            if self.proposal:
                found.requests.append((self.number, Confirm()))
            else:
                self._line(line)
        found.written = [
            replace(line, ignored=True) if line.number in self._ignored else line
            for line in found.written
        ]
        return found

    def _take(self, number: int, line: str) -> int:
        self.found.written.append(Written(number, line))
        self.number, text = number, uncommented(line)
        if number in self._joined:
            return 0
        last = text
        while number in self._below and len(text) < LONGEST_LINE:
            number, below = self._below[number]
            if len(below) > LONGEST_LINE or not self._goes_on(text, last, uncommented(below)):
                break
            self._joined.add(number)
            text, last = f"{text} {uncommented(below)}", uncommented(below)
            self.found.all_standard = False
        if self._standard(text) is None and self._only_agrees(text):
            self._agreeing.append((self.number, text))
            self._ignored.add(self.number)
        else:
            self._line(text)
        return len(self.found.faults) + len(self.found.doubts)

    def _only_agrees(self, text: str) -> bool:
        tags = [tag for tag in self._tags(text) if tag.kind not in IDLE]
        sending = ("send", "run", "it", "them", "those")
        agreeing = (tag.means(Kind.VERB, "yes", "confirm") or tag.text in sending for tag in tags)
        return any(tag.kind is Kind.VERB for tag in tags) and all(agreeing)

    def _goes_on(self, above: str, last: str, below: str) -> bool:
        """Whether a line is only the rest of the order above, whose own last line is `last`."""
        if self._standard(below) or above.endswith((".", "!", ":")):
            return False
        upper, lower = self._tags(above), self._tags(below)
        if not (upper and lower) or is_prose(above, upper) or is_prose(below, lower):
            return False
        first, end = lower[0], upper[-1]
        if first.kind is Kind.IF:
            return not any(tag.means(Kind.SEPARATOR, "comma") for tag in lower)
        acts = any(tag.kind is Kind.VERB for tag in lower)
        if end.means(Kind.LINK, "to", "with", "via", "from", "toward") or end.text == "and":
            return not acts
        if first.kind is Kind.LINK and not acts:
            whole = any(t.kind in UNITS for t in lower) and first.value in ("to", "toward", "at")
            return not whole and not any(tag.means(Kind.LINK, first.value) for tag in upper)
        only_names = all(tag.kind in {*SPOTS, Kind.UNIT, Kind.SEPARATOR} for tag in lower)
        alike = (first.kind in SPOTS) == (lower[-1].kind in SPOTS)
        return only_names and alike and len(last) >= _WRAPPED_FROM

    def _line(self, text: str) -> None:
        said = self._standard(text)
        if said is None and is_prose(text, self._tags(text)):
            self._ignored.add(self.number)
            self._hand_over(text)
            return
        if said is None:
            self.found.all_standard = False
        elif not isinstance(said, Request):
            self.found.standard[self.number] = said
        if said is not None or not self._heading(text):
            pieces = [text] if said else [piece.strip() for piece in _SENTENCE.findall(text)]
            for piece in filter(None, pieces):
                self._sentence(piece)
            self._hand_over(text)

    def _hand_over(self, text: str) -> None:
        """Take "over to you" for `end`, in a mail that is in everyday words anyway."""
        words = [tag for tag in self._tags(text) if tag.kind not in (Kind.SEPARATOR, Kind.MARK)]
        is_open = self.progress.active is not None and not self.found.all_standard
        if is_open and words and words[-1].text in _HANDING_OVER:
            self._ignored.discard(self.number)
            self._keep(["end"])

    def _heading(self, text: str) -> bool:
        """Take a line such as "STRIKES" or "55th Regiment:", which introduces those below it."""
        found = (
            heading(text, self._tags(text), self.progress) if self.number in self._below else None
        )
        if found:
            self._keep(found)
        elif found is not None:
            self._ignored.add(self.number)
        return found is not None

    def _sentence(self, text: str) -> None:
        said = self._standard(text)
        if isinstance(said, Request):
            self.found.requests.append((self.number, said))
            return
        if said and not self.progress.misfits(said):
            self._add([(said,)])
            return
        tags = self._tags(text)
        if not said and is_prose(text, tags):
            return
        tags, remarks = without_remarks(tags)
        for remark in remarks:
            words = quoted(*(tag.text for tag in remark))
            self._doubt(f"{words} is taken for a remark, but may bear on the order")
        if not any(tag.kind is Kind.CHAT for tag in tags):
            tags = [respelt(tag, self.names) for tag in tags]
        tags, condition = _without_condition(tags)
        self._clauses(tags, condition, text)

    def _clauses(self, tags: list[Tag], condition: str, text: str) -> None:
        slips = [tag for tag in tags if tag.slip]
        if hopeless := [tag for tag in slips if not tag.value]:
            for tag in slips:
                self._fault(tag.slip, "" if tag in hopeless else f"Perhaps `{tag.value}`.")
            return
        for tag in slips:
            self._doubt(tag.slip)
        strange = [tag.text for tag in tags if tag.kind in NOT_UNDERSTOOD]
        polite = any(tag.text in _POLITE for tag in tags[:2])
        asks = polite or any(tag.value in _ASKING for tag in tags)
        if any(tag.text == "?" for tag in tags) and not asks:
            self._doubt("The line has a question mark")
        known = [tag for tag in tags if tag.kind not in NOT_UNDERSTOOD]
        clauses = clauses_of(phrases_of(known), Finder(self.progress, []).is_support)
        clauses = [each for each in clauses if not each.only_agrees] or clauses
        if any(tag.kind is Kind.FILLER for tag in tags):
            clauses = [each for each in clauses if not each.is_idle]
        if condition and clauses[1:]:
            self._doubt("The condition is taken to be for the last order of the line")
        errors = []
        for clause in clauses:
            try:
                self._clause(clause, condition if clause is clauses[-1] else "", bool(strange))
            except Missing as error:
                errors.append((str(error), clause))
        if strange and (errors or not clauses):
            self.found.unread.add(self.number)
            self._doubt(f"This may be an order, but {_not_understood(strange)}", _REMARK)
        elif strange:
            self._doubt(f"{_not_understood(strange).capitalize()}, and left out")
        else:
            for reason, clause in errors:
                self._fault(reason, _form(clause, text))

    def _clause(self, clause: Clause, condition: str, strange: bool) -> None:
        """Read one clause. If its sentence has `strange` words, all the others must fit."""
        doubts: list[str] = []
        if self.proposal and clause.empty and clause.nots and not self.progress.answered:
            doubts.append("This is taken for your answer to the question, not to the proposal")
        slots = slots_of(clause, self.progress, self.names, doubts)
        found = meanings(slots)
        if left := slots.leftovers():
            reason = f"It is not clear what is meant by {listed(map(quoted, left))} here"
            if strange:
                raise Missing(reason)
            doubts.append(reason)
        if condition:
            worded = [f"{lines} if {standard_conditions(condition)}" for lines in found]
            orders = [[x for x in each.splitlines() if not x.startswith(ABOUT)] for each in worded]
            if all(len(lines) == 1 and self._standard(lines[0]) for lines in orders):
                found = worded
            else:
                doubts.append(
                    f"The referee cannot test {quoted('if', condition)} (see `help conditions`), "
                    "so the order would run in any case"
                )
        self._keep(found)
        for reason in doubts:
            self._doubt(reason)

    def _keep(self, found: list[str]) -> None:
        """Add a clause's meanings. Raises Missing if none of them is a sound order."""
        readings, reason = [], "The line is not a whole order"
        for lines in found:
            try:
                readings.append(
                    tuple(self._built(line) for line in lines.splitlines() if line.strip())
                )
            except Unreadable as error:
                reason = error.reason
            except Misworded:
                continue
        if not readings:
            raise Missing(reason)
        if readings[0] and isinstance(request := readings[0][0], Request):
            self.found.requests.append((self.number, request))
        else:
            self._add(readings)  # type: ignore[arg-type]

    def _built(self, line: str) -> Step | Request:
        first, *rest = split_words(line)
        if first == ABOUT:
            return About(Hex(int(rest[0])))
        if first not in (STAY, IN_RESERVE):
            return build([first, *rest], self.names)
        move = build(["march", *rest], self.names)
        assert isinstance(move, o.Move)
        return Stay(move.group, in_reserve=first == IN_RESERVE)

    def _add(self, readings: list[tuple[Step, ...]]) -> None:
        self.found.said.append(Said(self.number, list(dict.fromkeys(readings))))
        for step in readings[0]:
            self.progress.admit(step)

    def _doubt(self, reason: str, advice: str = "") -> None:
        if (problem := Problem(self.number, reason, advice=advice)) not in self.found.doubts:
            self.found.doubts.append(problem)

    def _fault(self, reason: str, advice: str) -> None:
        self.found.unread.add(self.number)
        self.found.faults.append(Problem(self.number, reason, advice=advice))


_POLITE = frozenset({"can you", "could you", "would you"})
_ASKING = frozenset({"check", "status", "map", "reach", "help", "resend", "threats"})


def _in_standard_form(names: Names, text: str) -> o.Order | Request | None:
    try:
        return build(split_words(text), names)
    except (Misworded, Unreadable):
        return None


def _not_understood(words: Sequence[str]) -> str:
    shown = [quoted(word) for word in list(dict.fromkeys(words))[:6]]
    return f"{listed(shown)} {'are' if shown[1:] else 'is'} not understood"


def _form(clause: Clause, text: str) -> str:
    """Advice that gives the standard form of the order that a clause seems to be."""
    first = next(iter(split_words(text)), "")
    word = {"attack": "assault", "move": "march", "air_strike": "strike"}.get(
        clause.verb, clause.verb
    )
    entry = ENTRIES.get(first) or ENTRIES.get(word)
    if entry is None or not entry.forms:
        return f"`help` lists the orders. {_REMARK}"
    return f"The form is {listed(map(quoted, entry.forms[:2]), 'or')}."


def _without_condition(tags: list[Tag]) -> tuple[list[Tag], str]:
    """A sentence without its condition, which ends at a comma, and the condition's words."""
    start = next((at for at, tag in enumerate(tags) if tag.kind is Kind.IF), None)
    if start is None:
        return tags, ""
    ends = (at for at in range(start, len(tags)) if tags[at].text in (",", "then", ":"))
    end = next(ends, len(tags))
    words = [
        tag.text for tag in tags[start + 1 : end] if tag.kind is not Kind.MARK or tag.text == "="
    ]
    return tags[:start] + tags[end:], " ".join(words) or "..."
