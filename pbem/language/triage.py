"""Tells a faulty order from prose, for a line that could not be read.

A line that is wrongly ignored can lose a game, and one that is wrongly refused costs a mail.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from engine.work import spend
from pbem.language import vocabulary as v
from pbem.language.help import ENTRIES
from pbem.language.spelling import is_slip, nearest
from pbem.language.syntax import expected, follows_grammar, keywords, order_words, shape

_MOST_WORDS = 40
"""The number of a line's words that are looked at."""
_SHORT = 5
_DAY = "(3[01]|[012]?[0-9])(st|nd|rd|th)?"
_DATE = re.compile(
    rf"({_DAY} )?(jan|march|may)( {_DAY})? (19|20)[0-9]{{2}}( |$)|(march {_DAY}|{_DAY} march)$"
)
_YEAR = re.compile("(19|20)[0-9]{2}")
_ENDING = re.compile("(e?s|e?d|ing)$")
_OPENINGS = frozenset(
    {
        *(("air", "strike"), ("cancel", "engineering"), ("fire", "with"), ("jam", "with")),
        *(("shoot", "with"), ("stop", "if"), ("strike", "air")),
    }
)
_BY_SPACE_BAR = tuple("xcvbnm")
_SIGNATURES = frozenset({"Eli", "Engineer", "Ned", "Potter"})
_NO_SLIPS = frozenset({"bad", "had", "has", "jan", "over", "sad"})
"""Words in their own right, though one key from an order word."""


class Known(Protocol):
    """Something that can tell whether a word is a name of the game, or nearly one."""

    def may_be_unit(self, word: str) -> bool: ...

    def may_be_hex(self, word: str) -> bool: ...

    def may_be_place(self, word: str) -> bool: ...


class Shapes:
    """What can be told about names without a scenario."""

    def may_be_unit(self, word: str) -> bool:
        return bool(re.fullmatch(r"[0-9]{1,3}[a-z]*(/[0-9]+)?-[a-z]*[0-9]?|[0-9]{2,3}", word))

    def may_be_hex(self, word: str) -> bool:
        return bool(re.fullmatch(r"[1-9][0-9]{3}([-/][0-9]{4})?", word))

    def may_be_place(self, word: str) -> bool:
        return False


def meant_as_order(text: str, words: Sequence[str], known: Known) -> bool:
    """Whether a line was meant as an order. `words` are those of `text`, the line as typed."""
    words = words[:_MOST_WORDS]
    if not words or words[0] in ("say", ">") or _DATE.match(" ".join(words)):
        return False
    if text.strip(".,! ") in _SIGNATURES:
        return False
    spend(50 + 10 * len(words))
    line = _Line(text, words, known)
    if line.is_mostly_order() or line.may_ask_for_check():
        return True
    if words[0] in order_words():
        return line.goes_on_like_order()
    tests = (line.has_other_verb, line.has_spaces_astray, line.lacks_verb, line.ends_in_order)
    return any(test() for test in tests)


def verbs_near(word: str) -> list[str]:
    """The order words that a word may stand for, the likeliest first."""
    if word in v.OTHER_VERBS:
        return [v.OTHER_VERBS[word]]
    near = nearest(word, order_words())
    return _inflected(word) or sorted(near, key=lambda verb: not is_slip(word, verb))


def respaced(words: Sequence[str]) -> Iterator[list[str]]:
    """`activate20g` or `lea d55-1` with the space after its order word put right."""
    start, *rest = words
    for joined, after in ((start, rest), ("".join(words[:2]), rest[1:])):
        for verb in sorted(order_words()):
            if joined.startswith(verb) and verb != start:
                glued = joined.removeprefix(verb)
                yield [verb, *glued.split(), *after]
                if glued.startswith(_BY_SPACE_BAR):
                    yield [verb, *glued[1:].split(), *after]


def _inflected(word: str) -> list[str]:
    stem = _ENDING.sub("", word)
    return [verb for verb in (stem, f"{stem}e") if verb in order_words() and verb != word]


class _Line:
    def __init__(self, text: str, words: Sequence[str], known: Known) -> None:
        self.text = text
        self.words = words
        self.first, *self.rest = words
        self.known = known
        self.everyday = frozenset() if self._names(words) else v.EVERYDAY
        self.telling = keywords().keys() - v.SMALL - self.everyday

    def is_mostly_order(self) -> bool:
        """Whether at least two words in three are names or keywords."""
        telling = sum(word in self.telling for word in self.words)
        if not telling:
            return False
        names = sum(self._names([word]) or self.known.may_be_place(word) for word in self.words)
        others = sum(not self._of_the_game(word) for word in self.words)
        return names > 0 and names + telling > 2 and 3 * others <= len(self.words)

    def may_ask_for_check(self) -> bool:
        """Whether the line may mean `check`. Ignoring it would run orders meant to be tried."""
        bare = [word for word in self.words if word not in v.IDLE]
        asks = any(word == "check" or is_slip(word, "check") for word in bare[:1])
        return (asks and len(bare) <= 3) or bare == ["dry", "run"]

    def goes_on_like_order(self) -> bool:
        """Whether a line that starts with an order word goes on like an order."""
        if self.first in self.everyday and self.rest[:1] in (["me"], ["you"]):  # "cover me"
            return False
        if self._names(self.rest) or self._all_of_the_game(self.rest):
            return True
        seconds = expected([self.first]) & v.EVERYDAY  # "air hihg", "flak max"
        if any(self.rest[0] == word or is_slip(self.rest[0], word) for word in seconds):
            return True
        if len(self.rest) <= 2 and re.fullmatch(r"\S?\S?[0-9]\S{0,4}", self.rest[-1]):  # "dig 401p"
            return True
        if any(map(self.known.may_be_place, self.rest[:3])):
            return True
        if self.first == "standing" and self.rest[0] in order_words():
            return True
        if self.text.istitle():  # "Support Engineer"
            return False
        if self.first in v.SELDOM_PROSE:
            return len(self.words) <= 2 * _SHORT
        if len(self.rest) == 1 and self.first == "help":
            return True
        telling = set(self.rest) & self.telling
        linked = (self.first, self.rest[0]) in _OPENINGS
        return linked or (bool(telling) and len(self.words) <= _SHORT)

    def has_other_verb(self) -> bool:
        """Whether the first word is a mistyped order word, or another word for one."""
        slips = [verb for verb in order_words() if is_slip(self.first, verb)]
        if self.first in _NO_SLIPS or (
            self.first in keywords() and self.first not in v.OTHER_VERBS
        ):
            return False
        if all(word in v.IDLE for word in self.rest):
            verbs = {*slips, *_inflected(self.first)} - v.EVERYDAY
            return any(len(verb) > 6 or follows_grammar([verb]) for verb in verbs)
        if (slips or self.first in v.OTHER_VERBS) and self._names(self.rest):
            return True
        telling = _is_telling(self.rest) and self._all_of_the_game(self.rest)
        return telling and bool(slips or set(verbs_near(self.first)) - self.everyday)

    def has_spaces_astray(self) -> bool:
        return any(
            _is_telling(rest) and self._all_of_the_game(rest, mistyped=False)
            for _, *rest in respaced(self.words)
        )

    def lacks_verb(self) -> bool:
        """Whether the line is like `35-1 to 4120`, or the end of an order that was wrapped."""
        going = bool(self.rest) and self.rest[0] in ("to", "toward", "into")
        if self.known.may_be_unit(self.first) and ("-" in self.first or going):
            return True
        if self._names(self.words):
            linked = any(word in keywords() for word in self.rest[1:-1])  # "shift 55 to 4120"
            unknown_verb = linked and self._all_of_the_game(self.rest, mistyped=False)
            return unknown_verb or self._all_of_the_game(self.words)
        if self.words == ["by", "air"]:
            return True
        telling = set(self.words) & self.telling
        plain = v.IDLE.isdisjoint(self.words) or self.words == ["first"]
        return bool(telling) and plain and self._all_of_the_game(self.words, mistyped=False)

    def ends_in_order(self) -> bool:
        """Whether the line is like `I think I will march 35-1 to 4120` or `please check these`."""
        bare = [word for word in self.words if word not in v.IDLE and word != "and"]
        if follows_grammar(bare) and self._all_of_the_game(bare):
            return True
        tails = (bare[at:] for at, word in enumerate(bare) if word in order_words())
        return any(self._names(tail) and follows_grammar(tail) for tail in tails)

    def _names(self, words: Sequence[str]) -> bool:
        """Whether there is a unit or a hex. A year counts only where a hex would stand."""
        return any(
            self.known.may_be_unit(word)
            or (self.known.may_be_hex(word) and (before in v.SMALL or not _YEAR.fullmatch(word)))
            for before, word in zip(["", *words], words, strict=False)
        )

    def _all_of_the_game(self, words: Sequence[str], *, mistyped: bool = True) -> bool:
        return all(self._of_the_game(word) or (mistyped and _is_typo(word)) for word in words)

    def _of_the_game(self, word: str) -> bool:
        if word in self.everyday:
            return False
        if any(word in words for words in (keywords(), v.IDLE, v.OTHER_WORDS, ENTRIES, {"-"})):
            return True
        if shape(word) in ("HEX", "PAIR", "NUMBER", "SIGN"):
            return not re.match("0[0-9]", word)
        known = self.known
        return known.may_be_unit(word) or known.may_be_hex(word) or known.may_be_place(word)


def _is_typo(word: str) -> bool:
    meant = keywords().keys() - v.SMALL - v.EVERYDAY
    return len(word) > 1 and word not in v.EVERYDAY and bool(nearest(word, meant, edits=1))


def _is_telling(words: Sequence[str]) -> bool:
    return any(word not in v.SMALL and word not in v.IDLE for word in words)
