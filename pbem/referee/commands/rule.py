"""The `rule` and `rules` commands, which explain the rules to players and in the lobby."""

import re
from functools import partial
from typing import Any

from pbem.failure import Failure
from pbem.handbook.entries import Facts, entries, explained, parts_of, titles
from pbem.handbook.search import nearest, search
from pbem.referee.commands.table import Action, Caller, Command, arguments
from pbem.reports.letters import Notice

_NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,4})*"
_NUMBERS = re.compile(rf"{_NUMBER}(?:(?:[ ,;&]|and|rule)+{_NUMBER})*")
_MOST_NUMBERS = 5
_MOST_WORDS = 4
"""The most words that may follow `rule`. A longer line is prose."""
_MOST_OTHERS = 6


def explain_rules(call: Caller, rest: str) -> Action:
    asked = _asked(rest)
    facts: Facts = {"rules": [], "unknown": [], "more": [], "chapters": []}
    if not asked:
        facts["chapters"] = titles(parts_of(None))
    elif _NUMBERS.fullmatch(asked):
        facts |= _by_number(asked)
    else:
        facts |= _by_words(asked)
    return partial(call.answer, Notice("rule", facts=facts))


def _asked(rest: str) -> str:
    """What a line asks for, less the marks around a citation. A European 8,2 becomes 8.2."""
    asked = arguments(rest)[0].lower().lstrip("#").partition(" #")[0].strip(" .!?:()[]\"'§")
    return asked.replace(",", ".") if re.fullmatch("[0-9]+,[0-9]+", asked) else asked


def _by_number(asked: str) -> Facts:
    numbers = list(dict.fromkeys(map(_usual, re.findall(_NUMBER, asked))))
    if len(numbers) > _MOST_NUMBERS:
        raise Failure(f"one line may ask for {_MOST_NUMBERS} rules at most", "use another line")
    known = entries()
    return {
        "rules": [explained(known[number]) for number in numbers if number in known],
        "unknown": [
            {"number": number, "near": titles(nearest(number))}
            for number in numbers
            if number not in known
        ],
    }


def _usual(number: str) -> str:
    """A rule's number as the rulebook writes it: 8.0 is chapter 8, and 8.2.1 is 8.21."""
    chapter, *places = number.split(".")
    return f"{int(chapter)}.{''.join(places).rstrip('0')}".rstrip(".")


def _by_words(asked: str) -> Facts:
    if not (found := search(asked)):
        raise Failure(
            "no rule has that number or those words",
            "write it as `rule 8.2` or `rule stacking`. `rules` lists the chapters",
        )
    best, *others = found
    more = [entry for entry in others if entry.parent != best.number]
    return {"rules": [explained(best)], "more": titles(more[:_MOST_OTHERS])}


def _is_short(rest: str) -> bool:
    asked = _asked(rest)
    return len(asked.split()) <= _MOST_WORDS or bool(_NUMBERS.fullmatch(asked))


def _has_an_answer(rest: str) -> bool:
    """Whether `rules` is meant. A line of a wrapped disclaimer may also begin with it."""
    asked = _asked(rest)
    return not asked or bool(_NUMBERS.fullmatch(asked) or (_is_short(rest) and search(asked)))


COMMANDS: tuple[Command[Any], ...] = (
    Command(
        "rule",
        "NUMBER or WORDS",
        "rule",
        "Explains a rule in plain words, with how this referee reads it: `rule 8.21`, a section "
        "such as `rule 8.2`, a chapter such as `rule 8`, or by name, as in `rule stacking`.",
        explain_rules,
        meant=_is_short,
        reoffered=True,
        read_only=True,
    ),
    Command(
        "rules",
        "[NUMBERS]",
        "rule",
        "Lists the chapters, or explains several rules.",
        explain_rules,
        meant=_has_an_answer,
        reoffered=True,
        read_only=True,
    ),
)
