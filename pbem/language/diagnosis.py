"""The error for a line that was meant as an order: its cause, the form, and a corrected line."""

import re
from collections.abc import Sequence

from engine.briefing import Problem
from engine.phrases import listed
from pbem.language import syntax
from pbem.language.builder import build
from pbem.language.help import ENTRIES
from pbem.language.names import Names
from pbem.language.repair import Repair, repair
from pbem.language.requests import Request
from pbem.language.spelling import nearest
from pbem.language.triage import verbs_near
from pbem.language.unreadable import Unreadable, or_else, quoted

_REMARK = "If the line is only a remark, start it with `#`."
_BEFORE_FORMATION = ("activate", "plan", "unactivated")
_BEFORE_GROUP = ("and", "except", "for")


def diagnose(
    number: int,
    words: Sequence[str],
    error: syntax.Misworded | Unreadable,
    names: Names,
    mover: str,
) -> Problem:
    """The error for a line that cannot be read. `mover` is the word for a move that lacks one."""
    cause = _cause(words, error, names)
    if mended := repair(words, names, mover):
        return _with_fix(number, mended.reason or cause, mended)
    return Problem(number, cause, advice=_forms(words, error.at))


def _cause(words: Sequence[str], error: syntax.Misworded | Unreadable, names: Names) -> str:
    """The first thing wrong. A word that is no name may have led the grammar astray."""
    if isinstance(error, Unreadable):
        return error.reason
    try:
        build(words[: error.at], names)
    except Unreadable as earlier:
        if 0 < earlier.at < error.at:
            return earlier.reason
    except syntax.Misworded:
        pass
    return _misworded(words, error.at)


def _with_fix(number: int, reason: str, mended: Repair) -> Problem:
    form = _nearest_form(mended.lines[0]) if len(mended.lines) == 1 else ""
    orders = tuple(said for said in mended.said if not isinstance(said, Request))
    if len(orders) == len(mended.said):
        return Problem(number, reason, advice=f"{form}Perhaps:", fix=orders)
    lines = ", then ".join(f"`{' '.join(line)}`" for line in mended.lines)
    return Problem(number, reason, advice=f"{form}Perhaps {lines}.")


def _nearest_form(words: Sequence[str]) -> str:
    """The sentence that gives the form most like a sound line, unless that is the line itself."""

    def likeness(form: str) -> int:
        wanted = re.findall("[a-z|]+", re.sub(r"\[.*?\]", "", form))
        return sum(-1 if set(each.split("|")).isdisjoint(words) else 1 for each in wanted)

    form = max(ENTRIES[words[0]].forms, key=likeness)
    return "" if form.islower() or len(words) == 1 else f"The form is `{form}`. "


def _forms(words: Sequence[str], at: int) -> str:
    """The forms of the part of the order where reading failed."""
    verbs = [words[0]] if words[0] in syntax.order_words() else verbs_near(words[0])
    if not verbs:
        return f"`help` lists the orders. {_REMARK}"
    if "if" in words[:at]:
        return f"A condition is {listed(map(quoted, ENTRIES['conditions'].forms[1:]), 'or')}."
    if verbs[0] == "help":
        return "`help` alone lists the orders."
    if verbs[0] != "standing" and syntax.follows_grammar(words) and (form := _nearest_form(words)):
        return form.rstrip()
    forms = list(ENTRIES[verbs[0]].forms)
    if verbs[0] == "standing" and len(words) > 1 and words[1] in syntax.order_words():
        forms = [*forms[:2], *(f"standing {form}" for form in ENTRIES[words[1]].forms[:1])]
    return f"The form is {listed((f'`{form}`' for form in forms), 'or')}."


def _misworded(words: Sequence[str], at: int) -> str:
    if at == 0:
        if syntax.shape(words[0]) == "WORD":
            return or_else(f"{quoted(words[0])} is not an order word", verbs_near(words[0]))
        if words[0] in ("none", "never"):
            return f"`{words[0]}` needs an order word before it, as in `react none`"
        return "The line does not start with an order word"
    wanted, before = syntax.expected(words[:at]), quoted(*words[max(0, at - 3) : at])
    if at == len(words):
        return f"The line stops short: {before} needs {_choices(wanted, words)} after it"
    word = words[at]
    if "SUBJECT" in wanted:
        return or_else(f"There is no help on {quoted(word)}", nearest(word, ENTRIES))
    if "or" in words[: at + 1] and "if" in words[:at]:
        return "Conditions can be joined only by `and`; for `or`, write two standing orders"
    if word == "for" and words[0] != "standing":
        return "`for` belongs in a standing order"
    if "HEX" in wanted and "NUMBER" not in wanted and word.isdigit():
        return f"{quoted(word)} is not a hex, which has four digits"
    if syntax.shape(word) == "HEX" and "PAIR" in wanted:
        return f"{word} is a hex, and a bridge is its name or two hexes with `/` between"
    if syntax.END in wanted:
        return f"{quoted(word)} does not belong after {before}"
    return f"After {before} comes {_choices(wanted, words[:at])}, not {quoted(word)}"


def _choices(wanted: set[str], words: Sequence[str]) -> str:
    """What the grammar would take after these, in a player's words."""
    if {"retreat", "pass"} <= wanted:
        return "an order"
    if "unactivated" in wanted:
        return "a condition"
    last = words[-1]
    formation = last in _BEFORE_FORMATION or words[0] == "activate"
    unit = "a counter or formation" if "all" in wanted or last in _BEFORE_GROUP else "a counter"
    kinds = {
        "a formation" if formation else unit: "ID" in wanted and last != "along",
        "a hex": {"HEX", "WORD"} <= wanted and last != "along",
        "a road": last == "along",
        "a bridge": "PAIR" in wanted,
        "a number": "NUMBER" in wanted and "ID" not in wanted,
        "a sign such as `>=`": "SIGN" in wanted,
    }
    blanks = [kind for kind, fits in kinds.items() if fits]
    spelt = sorted(f"`{word}`" for word in wanted - {"and"} if word.islower())
    return listed((blanks or spelt) if last in syntax.keywords() else (spelt or blanks), "or")
