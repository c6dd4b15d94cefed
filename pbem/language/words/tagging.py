"""Tags each word of a line, from the lexicon and the scenario's names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from engine.work import spend
from pbem.language.cleaning import folded
from pbem.language.gazetteer import plain
from pbem.language.names import Names, is_same_unit
from pbem.language.spelling import is_slip, nearest
from pbem.language.unreadable import or_else, quoted
from pbem.language.words.lexicon import LONGEST_PHRASE, PHRASES, Kind, Tag
from pbem.language.words.unit_names import squashed, unit_names

_A_WORD = 25
"""The work of tagging one word."""
_LONGEST_NAME = 8

_SETUP = "set-? ?up|deployment|placement|positions|layout"
_TIDYING = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[\u2018\u2019\u02bc]", "'"),
        (r"^(?:(?:mission|order|move|attack|strike|turn) ?[0-9]{1,2} ?(?:[:.)]|- )|[a-h]\) )", ""),
        (r"^(?:game )?(?:turn ?|gt ?)[0-9]{1,2}(?:,|$| (?=orders|plan|plot|move))", ""),
        (r"(?<!-)-{1,3}>|={1,2}>(?! ?[0-9]{1,2}\b)|[\u21d2\u2794\u279c\u27a1\u27f6]", " -> "),
        (r"(?<![-=])>{1,2}(?= ?(?:[0-9]{4}|[a-z]))", " -> "),
        (r"(?<=[0-9]{4}) ?-{1,2} ?(?=[0-9]{4}\b)", " -> "),
        (r"(?<=[0-9]) ?/ ?(?=[0-9]{4})", "/"),
        (r"\((north|south|east|west|centre|autobahn)\)", r"\1"),
        (r"(?<=[0-9])'s\b|(?<=[0-9][a-z]{2})'s\b|(?<=[0-9][a-z])'s\b|(?<=ade|ion|ent|-hq)'s\b", ""),
        (r"\b[x\u00d7] ?([0-9])\b|(?<![-\w])([0-9])[x\u00d7](?= )", r"\1\2 steps"),
        (r"[:;]-?[()dp](?!\w)", ""),
        (r"\b(?:(?:for|of) (?:game )?(?:turn ?|gt ?|t)[0-9]{1,2}\b|turn [0-9]{1,2}(?=:?$))", ""),
        (r"\b(north\w*|south\w*|east\w*|west\w*|autobahn|middle|fake|dummy) ones?\b", r"\1"),
        (r"\breal ones\b", "mines"),
        (r"\bwaiting (?=for (?:you|your|him|his|her)\b|to see\b)", "hoping "),
        (r"(?:- |, |\()i know [^,.()]{1,40}[,)]", ","),
        (r"\b(overdraw|overdrawing) it\b", r"\1"),
        (r"\b(back|forward|up|north|south|east|west) one\b(?= to)", r"\1"),
        (r"\beither(?=[.!]?$)|(?<=[0-9]{4}),? and (?:stop|halt|stay|end)s? there\b", ""),
        (rf"\byour (?:own |suggested )?({_SETUP}|list|lines)\b", "suggested setup"),
        (
            rf"\b(?:{_SETUP}) (?:is |are |looks? |seems? )?"
            r"(?:fine|ok|okay|good|great|as is|will do)\b(?: (?:by|with|for) me)?",
            "suggested setup",
        ),
        (r"\b(except|but|apart from) ([^,;.]{1,30}), (?:which|who)\b", r"\1 \2; \2"),
        (r"\b(off-? ?map|hq|brigade|division) point\b", r"\1 cp"),
        *(
            (rf"\b([0-9]{{2,3}}[a-z]*) (?:[-=:] )?{word[0]}(?=[,;]|$)", rf"\1 {word}")
            for word in ("assault", "hasty", "march", "reserve")
        ),
        (r"(?<!within )\b(?:an?|one|two|three|four|[1-9]) hex(?:es)?\b(?! of)", "some hexes"),
        (
            r"\b(?:(?:for|using|with|at|costs?|spend\w*|pay\w*|uses?) )?"
            r"(?:(?:an?|one|two|[12]|my|the|our|its|last) ?){0,3}"
            r"(?:(brigade|division|off-? ?map|\S+-hq|hq)(?:al|'s)? )?(?:cps?|command points?)\b",
            r", cp \1",
        ),
    )
)
_WORD = re.compile(r"->|[<>=]=|=[<>]|w/|\w+(?:[-/']\w+)*|[,;:.!?()\[\]+&@<>=/-]")
_PUNCTUATION = {
    ",": (Kind.SEPARATOR, "comma"),
    "/": (Kind.SEPARATOR, "and"),
    **dict.fromkeys(";.!", (Kind.SEPARATOR, "stop")),
    **dict.fromkeys("([", (Kind.MARK, "(")),
    **dict.fromkeys(")]", (Kind.MARK, ")")),
    **dict.fromkeys(":=", (Kind.MARK, ":")),
    **{mark: (Kind.MARK, mark) for mark in "-?"},
}
_COUNTER = re.compile(r"[0-9]{1,3}[a-z]*(/[0-9]+)?-[a-z]{0,3}[0-9]?")
_GLUED = re.compile(r"([a-z]{2,})([0-9].*)|([0-9]{1,4})([a-z]{2,})")
_JOINTS = re.compile(r"([-/])")


def tags_of(line: str, names: Names | None) -> list[Tag]:
    """The tags of a visible line. With no scenario, counters and hexes are known by shape."""
    text = " ".join(folded(line).split())
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return list(_tagged(_WORD.findall(text), names))


def _tagged(words: list[str], names: Names | None) -> Iterator[Tag]:
    at, last = 0, None
    while at < len(words):
        spend(_A_WORD)
        ahead = words[at : at + max(LONGEST_PHRASE, _LONGEST_NAME)]
        found = [*(_names(ahead, names, last) if names else ()), *_phrases(ahead)]
        length, kind, value = max(found, key=lambda each: each[0], default=(0, Kind.UNKNOWN, ""))
        if length:
            yield (last := Tag(kind, value, " ".join(ahead[:length])))
        elif (tag := _by_shape(ahead[0], names)).kind is Kind.UNKNOWN or tag.slip:
            yield from _taken_apart(ahead[0], names) or [tag]
        else:
            yield (last := tag)
        at += length or 1


def _phrases(words: Sequence[str]) -> Iterator[tuple[int, Kind, str]]:
    for length in range(1, len(words) + 1):
        if found := PHRASES.get(tuple(words[:length])):
            yield length, *found
    if words[0] in _PUNCTUATION:
        yield 1, *_PUNCTUATION[words[0]]


def _names(words: Sequence[str], names: Names, last: Tag | None) -> Iterator[tuple[int, Kind, str]]:
    """The names of the scenario that these words begin with, each with its length."""
    units, gazetteer = unit_names(names.forces), names.gazetteer
    if words[0] in _PUNCTUATION:
        return
    if names.is_unit(words[0]):
        yield 1, Kind.UNIT, words[0]
    for length in (1, 2, 3):
        key = squashed("".join(words[:length]))
        spaced = all(word.isalnum() or "-" in word for word in words[:length])
        if not spaced or len(words) < length or words[length - 1] == "-":
            continue
        lettered = not (key.isdigit() or words[length - 1].isdigit())
        if key in units.ids and (lettered or (length == 3 and words[1] == "-")):
            yield length, Kind.UNIT, units.ids[key]
        elif length < 3 and (model := key.removesuffix("s")) in units.types:
            yield length, Kind.TYPE, model
        elif length == 1 and key in units.types:
            yield length, Kind.TYPE, key
    if words[0] in units.endings and words[0][0].isalpha() and words[0][-1].isdigit():
        yield 1, Kind.TYPE, f"-{words[0]}"
    length, formations = units.formations(words)
    if formations:
        yield length, Kind.FORMATION, " ".join(formations)
    after_along = last is not None and last.means(Kind.LINK, "along")
    numbered = words[0][0].isalpha() and words[0][1:].isdigit()
    if (after_along or numbered) and (length := gazetteer.roads.leading(words)):
        yield length, Kind.ROAD, " ".join(words[:length])
    if length := gazetteer.places.leading(words):
        yield length, Kind.PLACE, gazetteer.places.called(words[:length])[0].name
    if length := gazetteer.bridges.leading(words):
        yield length, Kind.BRIDGE, " ".join(words[:length])
    for river in names.board.rivers:
        if plain(words[0]) == plain(river.name).split()[-1]:
            yield 1, Kind.RIVER, river.name


def _by_shape(word: str, names: Names | None) -> Tag:
    """The tag of a word that is in no list. One shaped like a counter or a hex is a slip."""
    if re.fullmatch("[0-9]{1,2}", word):
        return Tag(Kind.NUMBER, str(int(word)), word)
    if re.fullmatch("[1-9][0-9]{3}(/[1-9][0-9]{3})?", word):
        absent = [
            part for part in word.split("/") if names and int(part) not in names.board.terrain
        ]
        kind = Kind.PAIR if "/" in word else Kind.HEX
        return (
            Tag(kind, "", word, f"The map has no hex {absent[0]}")
            if absent
            else Tag(kind, word, word)
        )
    if names is None:
        return Tag(Kind.UNIT if _COUNTER.fullmatch(word) else Kind.UNKNOWN, word, word)
    shaped = re.fullmatch("[0-9]{3}|[0-9]{1,3}[-/a-z][-/a-z0-9]*|[a-z]+[0-9]+-[0-9]", word)
    if shaped and (near := names.units_near(word)):
        reason = f"This scenario has no counter or formation {quoted(word)}"
        guess = near[0] if len(near) == 1 and is_same_unit(word, near[0]) else ""
        return Tag(Kind.UNIT, guess, word, or_else(reason, near))
    return Tag(Kind.UNKNOWN, word, word)


def _taken_apart(word: str, names: Names | None) -> list[Tag]:
    """The tags of words that ran together, as in `activate20g`, `35-1/35-7` or `Werneck-4120`."""
    if names and (found := re.fullmatch(r"(.+-)\w+((?:/\w{1,3})+)", word)):
        ids = [word.removesuffix(found[2]), *(found[1] + end for end in found[2].split("/")[1:])]
        if all(map(names.is_unit, ids)):
            return [Tag(Kind.UNIT, id_, id_) for id_ in ids]
    glued = _GLUED.fullmatch(word)
    ways = [list(filter(None, glued.groups()))] if glued else []
    if len(word) < 40:
        ways += [re.split("(/)", word), _JOINTS.split(word), _JOINTS.split(word, maxsplit=1)]
    for parts in (parts for parts in ways if len(parts) > 1 and not _COUNTER.fullmatch(word)):
        tags = [tag for part in parts for tag in _whole_word(part, names)]
        known = [
            tag for tag in tags if tag.kind not in (Kind.UNKNOWN, Kind.NUMBER) and not tag.slip
        ]
        if len(known) == len(tags) or tags[0].kind is Kind.HEX or tags[-1].kind is Kind.MEASURE:
            return tags
    return []


def _whole_word(word: str, names: Names | None) -> list[Tag]:
    found = [*(_names([word], names, None) if names else ()), *_phrases([word])]
    return [Tag(found[0][1], found[0][2], word) if found else _by_shape(word, names)]


def respelt(tag: Tag, names: Names) -> Tag:
    """An unknown word as the one word or place that it is probably a slip for, if there is one."""
    if tag.kind is not Kind.UNKNOWN or len(tag.text) < 2:
        return tag
    word = tag.text
    if re.fullmatch("[0-9]{3,6}|[0-9]{3}[a-z]|[0-9][0-9oli]{3}", word):
        digits = word.translate(str.maketrans("oli", "011"))
        guess = digits if digits.isdigit() and int(digits) in names.board.terrain else ""
        return Tag(Kind.HEX, guess, word, f"{quoted(word)} is not a hex, which has four digits")
    places = names.gazetteer.places.near([word]) if len(word) > 3 else []
    if places:
        guess = places[0] if len(places) == 1 else ""
        return Tag(
            Kind.PLACE, guess, word, or_else(f"The map has no place {quoted(word)}", places[:6])
        )
    near = nearest(word, _telling_words())
    slips = [each for each in near if is_slip(word, each)] or near * (len(word) > 6)
    if len({PHRASES[each,] for each in slips}) != 1:
        return tag
    kind, value = PHRASES[slips[0],]
    return replace(tag, kind=kind, value=value, slip=f"{quoted(word)} is taken for `{slips[0]}`")


@cache
def _telling_words() -> list[str]:
    telling = (Kind.VERB, Kind.LINK, Kind.FLAG, Kind.MEASURE, Kind.GROUP, Kind.TYPE)
    words = (words[0] for words, (kind, _) in PHRASES.items() if not words[1:] and kind in telling)
    return [word for word in words if not word.endswith("ing")]
