"""Reading what game someone proposes: `20.1 as nato, tournament clock, no observers`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.forces import Side
from engine.loading.files import DataError
from engine.scenario import Scenario
from pbem.catalog import Catalog
from pbem.clocks.control import PRESETS
from pbem.config import Config
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.referee.games.terms import USUAL_TERMS, Terms, read_terms

_IDLE = frozenset(
    {"a", "the", "and", "as", "at", "in", "of", "to", "with", "game", "scenario", "weapons"}
)
_WITH_VALUE = ("bank", "increment", "leave", "expiry", "called")
_BANS = ("auto", "observers", "takebacks")
_KEYWORDS = frozenset({*Side, *PRESETS, *_WITH_VALUE, "clock", "chemical", "no", "as", "with"})
_NAME = re.compile(r"(?!game-[0-9]+$|.*-r[0-9]+-[0-9]+$)[a-z][a-z0-9-]{0,29}")
"""The form of a name that a player gives a game: no link, and unlike the referee's own names."""


@dataclass(frozen=True)
class Proposal:
    """A game that someone asks for. A `side` or `name` of None is left to the referee."""

    scenario_id: str
    side: Side | None
    terms: Terms
    name: str | None


def split_at_scenario(config: Config, text: str) -> tuple[str, list[str]]:
    """What stands before the scenario's number, and the words from there on. Raises Failure."""
    ids = Catalog(config.scenario_dirs).ids()
    words = [word.rstrip(".!") for word in re.split(r"[\s,;]+", uncommented(text).lower())]
    start = next((index for index, word in enumerate(words) if word in ids), None)
    if start is None:
        raise Failure("the line names no scenario", f"add one of {', '.join(ids)}")
    before = words[:start]
    while before and before[-1] in _IDLE:
        before.pop()
    return " ".join(before), [word for word in words[start:] if word]


def read_proposal(config: Config, words: Sequence[str]) -> Proposal:
    """Read a scenario's number and the terms after it. Raises Failure."""
    scenario = playable(config, words[0])
    chosen = _choices(list(words[1:]))
    if "chemical" in chosen and not scenario.advanced:
        raise Failure("chemical weapons need an Advanced scenario", "`scenarios` shows which are")
    name, side = chosen.get("called"), chosen.get("side")
    if name is not None and not _NAME.fullmatch(name):
        raise Failure("that cannot name a game", "use up to 30 of a-z, 0-9 and -, a letter first")
    clock, bank, increment, leave, expiry = map(
        chosen.get, ("clock", "bank", "increment", "leave", "expiry")
    )
    allowed = {ban: ban not in chosen for ban in _BANS} | {"chemical": "chemical" in chosen}
    terms = read_terms(clock, bank, increment, leave, expiry, **allowed)
    return Proposal(words[0], Side(side) if side else None, terms, name)


def read_open_game(config: Config, text: str) -> Proposal:
    before, words = split_at_scenario(config, text)
    if before not in ("", "open", "an open"):
        raise Failure("the scenario must come first", "write it as `20.1 as nato`")
    return read_proposal(config, words)


def tutorial_proposal(config: Config) -> Proposal:
    """The first scenario that has lessons, on the side that they begin with. Raises Failure."""
    for scenario in Catalog(config.scenario_dirs).sound_scenarios():
        if scenario.lessons:
            return Proposal(scenario.id, scenario.lessons[0].side, USUAL_TERMS, None)
    raise Failure("this referee has no tutorial at present", "`scenarios` shows what it has")


def playable(config: Config, scenario_id: str) -> Scenario:
    """Load a scenario for a player. A Failure hides the cause, which shows the host's folders."""
    try:
        return Catalog(config.scenario_dirs).scenario(scenario_id)
    except DataError:
        raise Failure(
            f"scenario {scenario_id} cannot be played at present", "tell the host"
        ) from None


def _choices(words: list[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    while words:
        word = value = words.pop(0)
        if word in _IDLE or word == "clock":
            continue
        if word in _WITH_VALUE:
            value = _value(words, single=word in ("called", "expiry"))
        elif word in (*Side, *PRESETS):
            word = "clock" if word in PRESETS else "side"
        elif word == "no" and words and words[0].replace("-", "") in _BANS:
            word = words.pop(0).replace("-", "")
        elif word != "chemical":
            raise Failure(f"{word[:30]!r} is no term of a game", "`help challenge` lists them")
        if word in chosen:
            raise Failure(f"the line chooses `{word}` twice", "drop one")
        chosen[word] = value
    return chosen


def _value(words: list[str], *, single: bool) -> str:
    taken = [words.pop(0)] if words else []
    while words and not single and words[0] not in _KEYWORDS:
        taken.append(words.pop(0))
    return " ".join(taken).removesuffix(" and").removeprefix("of ")
