"""The other names that people have for units: formations' long names, types, and loose ids."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.forces import Airframe, Forces, Kind, UnitType
from pbem.language.gazetteer import plain
from pbem.language.words.lexicon import ABBREVIATIONS, PHRASES

_ORDINAL = re.compile("([0-9]+)(?:st|nd|rd|th)?([a-z]*)")
_NOUNS = frozenset({"brigade", "division", "regiment", "battalion", "squadron", "guards"})
"""The words that make a formation's name without its number, as in "the tank regiment"."""
_NO_TYPES = frozenset({"mm", "mn"})
_CLASSES = {
    "infantry": {UnitType.INFANTRY, UnitType.MECH},
    "artillery": {UnitType.TOWED, UnitType.SELF_PROPELLED, UnitType.ROCKET},
    "howitzer": {UnitType.TOWED, UnitType.SELF_PROPELLED},
}


def squashed(name: str) -> str:
    """One spelling for `Mi-24-1`, `mi24-1` and `mi 24 1`."""
    return re.sub("[^a-z0-9]", "", plain(name) if not name.isascii() else name.lower())


def is_of_type(kind: Kind | Airframe, type_: str) -> bool:
    """Whether a kind of counter is of a type that a tag names, such as `armor` or `leopard`."""
    if isinstance(kind, Airframe):
        return type_ == "helicopter" or type_ in _model_names(kind.id, kind.name)
    if type_ == "airmobile":
        return kind.airmobile
    return kind.type in _CLASSES.get(type_, {type_}) or type_ in _model_names(kind.id, kind.name)


@lru_cache(maxsize=1024)
def _model_names(id_: str, name: str) -> frozenset[str]:
    """The words for a kind of counter: `m109g` and `m109`, or `leopard` and `leopard1`."""
    words = [squashed(word) for word in re.split("[ /()]", name)]
    models = (found[0] for word in words if (found := re.match("[a-z]+[0-9]+", word)))
    names = (squashed(id_), *words, *(word.removesuffix("s") for word in words), *models)
    return frozenset(each for each in names if re.match("[a-z].+", each))


class UnitNames:
    """The index of one scenario's units by those names."""

    def __init__(self, forces: Forces) -> None:
        counters = [*forces.counters, *forces.helicopter_counters]
        self.ids = {squashed(id_): id_ for id_ in (*counters, *forces.formations)}
        """The ids by their squashed spelling."""
        kinds: list[Kind | Airframe] = [counter.kind for counter in forces.counters.values()]
        kinds += forces.helicopters.values()
        names = {name for kind in kinds for name in _model_names(kind.id, kind.name)}
        self.types = {name for name in names - _NOUNS - _NO_TYPES if (name,) not in PHRASES}
        self.endings = {id_.rpartition("-")[2] for id_ in forces.counters}
        """The ends of the counters' ids, such as `a1`, which will do within a formation."""
        self._words = {
            formation.id: [_spelt_out(word)[0] for word in re.findall(r"\w+", formation.name)]
            for formation in forces.formations.values()
        }

    def formations(self, words: Sequence[str]) -> tuple[int, list[str]]:
        """How many of these words make a formation's long name, and the formations that fit it."""
        said: list[str] = []
        found: tuple[int, list[str]] = (0, [])
        for length, word in enumerate(words, 1):
            if word == ",":
                continue
            said += _spelt_out(word)
            fitting = [id_ for id_, name in self._words.items() if set(said) <= set(name)]
            if not fitting or (length > 1 and word.isdigit()):
                break
            if (said[0].isdigit() and not (length == 1 and word.isdigit())) or self._tells(said):
                leading = [id_ for id_ in fitting if self._words[id_][0] == said[0]]
                found = length, leading or fitting
        return found

    def _tells(self, said: list[str]) -> bool:
        return not _NOUNS.isdisjoint(said) or any(len(w) > 7 and (w,) not in PHRASES for w in said)


def _spelt_out(word: str) -> list[str]:
    """The words that one stands for: `55mrr` is 55, motor, rifle and regiment."""
    word = word.lower()
    if found := _ORDINAL.fullmatch(word):
        return [found[1], *(_spelt_out(found[2]) if found[2] else ())]
    return ABBREVIATIONS.get(word, word).split()


@lru_cache(maxsize=16)
def unit_names(forces: Forces) -> UnitNames:
    return UnitNames(forces)
