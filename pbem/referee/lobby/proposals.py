"""Reading what game someone proposes: `20.1 as nato, tournament clock, no observers`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.forces import Side
from engine.loading.files import DataError
from engine.scenario import Scenario
from pbem.catalog import Catalog, check_has_gas
from pbem.clocks.control import PRESETS
from pbem.config import Config
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.referee.games.terms import USUAL_TERMS, Terms, read_terms, with_plain_sides
from pbem.referee.people import name_key

_IDLE = frozenset(
    {"a", "an", "the", "and", "as", "at", "for", "in", "of", "on", "to", "with", "using"}
    | {"game", "match", "new", "open", "quick", "scenario", "weapons"}
)
_SAME = {
    r"(?:i|i'll|i will|me) (?:play|playing|take|be)(?: as)?|me as|playing(?: as)?": "as",
    r"to play(?! (?:as )?(?:nato|pact))": "to",
    "without": "no",
    "named": "called",
    "chemicals": "chemical",
    "take[ -]?backs?": "takebacks",
    "spectators": "observers",
}
"""Other ways to write the terms. In "challenge Bob to play NATO" the side is not the writer's."""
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


def split_at_scenario(config: Config, text: str) -> tuple[list[str], str | None, list[str]]:
    """The words before a scenario's number or title, its number, and the words after it."""
    catalog = Catalog(config.scenario_dirs)
    ids, typed = catalog.ids(), re.split(r"[\s,;]+", uncommented(text).lower())
    words = list(filter(None, (word.rstrip(".!?") for word in typed)))
    for at, word in enumerate(words):
        if word.strip("()") in ids:
            return words[:at], word.strip("()"), words[at + 1 :]
    keys = [_title_key(word) for word in words]
    for id_, name in catalog.titles().items():
        title = [_title_key(word) for word in name.removeprefix("The ").split()]
        for at in range(len(words)):
            if title and keys[at : at + len(title)] == title:
                return words[:at], id_, words[at + len(title) :]
    return words, None, []


def _title_key(word: str) -> str:
    return name_key(word.replace("&", "and"))


def is_term(word: str) -> bool:
    """Whether a word may begin a game's terms, and so ends the opponent's name."""
    return word in _IDLE or word in _KEYWORDS


def read_proposal(config: Config, scenario_id: str, words: Sequence[str]) -> Proposal:
    """Read the terms of a game of that scenario. Raises Failure."""
    scenario = playable(config, scenario_id)
    chosen = choices(words)
    if "chemical" in chosen:
        check_has_gas(scenario, "`chemical`")
    name, side = chosen.get("called"), chosen.get("side")
    if name is not None and not _NAME.fullmatch(name):
        raise Failure("that cannot name a game", "use up to 30 of a-z, 0-9 and -, a letter first")
    clock, bank, increment, leave, expiry = map(
        chosen.get, ("clock", "bank", "increment", "leave", "expiry")
    )
    allowed = {ban: ban not in chosen for ban in _BANS} | {"chemical": "chemical" in chosen}
    terms = read_terms(clock, bank, increment, leave, expiry, **allowed)
    return Proposal(scenario_id, Side(side) if side else None, terms, name)


def read_open_game(config: Config, text: str) -> Proposal:
    before, scenario_id, after = split_at_scenario(config, text)
    if scenario_id is None:
        raise no_scenario(config)
    return read_proposal(config, scenario_id, [*before, *after])


def no_scenario(config: Config) -> Failure:
    ids = Catalog(config.scenario_dirs).ids()
    return Failure("the line names no scenario", f"add one of {', '.join(ids)}")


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


def choices(typed: Sequence[str]) -> dict[str, str]:
    """The value that these words give each term. Raises Failure at a word that is no term."""
    text = with_plain_sides(" ".join(typed))
    for others, usual in _SAME.items():
        text = re.sub(rf"(?<!\S)(?<!called )(?:{others})(?!\S)", usual, text)
    words = text.split()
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
