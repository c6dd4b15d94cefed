"""Finding rules by a number that may be wrong, or by words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache

from pbem.handbook.entries import RuleEntry, entries, parts_of

_MOST_NEAR = 4
_IDLE = frozenset({"a", "about", "an", "and", "for", "in", "of", "on", "the", "to"})
_ENDING = re.compile(r"(?<=\w{3})(?:ions?|ments?|ings?|ies|ed|es|e|(?<!s)s|y)$")
_IN_TITLE, _IN_KEYWORDS, _IN_CHAPTER_TITLE = 12, 10, 6
"""The weight of a word in each of these places. Each use in the text weighs 1."""
_MISSPELT = 0.8


def nearest(number: str) -> list[RuleEntry]:
    """The rules nearest to a wrong number, from the same chapter if there is one."""
    chapter = number.partition(".")[0]
    kin = [each for each in entries().values() if each.number.partition(".")[0] == chapter]
    near = sorted(kin or parts_of(None), key=lambda each: abs(float(each.number) - float(number)))
    return sorted(near[:_MOST_NEAR], key=lambda each: float(each.number))


def search(text: str) -> list[RuleEntry]:
    """Find the chapter of that title, then sections with all the words, forgiving misspellings."""
    index = _index()
    known = sorted({stem for weights in index.values() for stem in weights})
    stems = [_meant(stem, known) for stem in _stems(text)]
    scores = {
        number: sum(weights[stem] for stem in stems)
        for number, weights in index.items()
        if stems and all(stem in weights for stem in stems)
    }
    chapters = [each for each in parts_of(None) if _stems(each.title) == stems]
    ranked = sorted(scores, key=lambda number: -scores[number])
    return list(dict.fromkeys((*chapters, *(entries()[number] for number in ranked))))


def _meant(stem: str, known: Sequence[str]) -> str:
    return next(iter(get_close_matches(stem, known, 1, _MISSPELT)), stem)


def _stems(text: str) -> list[str]:
    words = re.findall(r"\w+", text.casefold().replace("ü", "u").replace("fence", "fense"))
    return [_ENDING.sub("", word) for word in words if word not in _IDLE]


@cache
def _index() -> Mapping[str, Counter[str]]:
    """The weight of each word stem in each section."""
    return {
        section.number: _weights(chapter, section)
        for chapter in parts_of(None)
        for section in parts_of(chapter.number) or [chapter]
    }


def _weights(chapter: RuleEntry, section: RuleEntry) -> Counter[str]:
    texts = (text for entry in (section, *parts_of(section.number)) for text in entry.text)
    weights = Counter(_stems(" ".join(texts)))
    for text, weight in (
        (section.title, _IN_TITLE),
        (" ".join((section.words, *section.orders)), _IN_KEYWORDS),
        (chapter.title, _IN_CHAPTER_TITLE),
    ):
        weights.update(dict.fromkeys(_stems(text), weight))
    return weights
