"""Tells prose, which is ignored, from what may be an order.

A line that is wrongly ignored can lose a game, and one that is wrongly questioned costs a mail. So
prose names no counter, hex or place, and uses no order verb as a verb.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from pbem.language.spelling import is_slip
from pbem.language.syntax import keywords, order_words
from pbem.language.words.lexicon import IDLE, NOT_UNDERSTOOD, Kind, Tag

_DAY = "(3[01]|[012]?[0-9])(st|nd|rd|th)?"
_SIGNATURE = re.compile(
    rf"({_DAY} )?(jan|march|may)\w*( {_DAY},?)? (19|20)[0-9]{{2}}\b|(march {_DAY}|{_DAY} march)$"
    r"|(tel|phone|mobile|mob|fax|sent|date|written|room|office)\b[.:]?\s.*[0-9]|(19|20)[0-9]{2}$"
    r"|[^0-9]*\+[0-9][0-9 ()/-]{7}|0[0-9 ()/-]{7,}$|[0-9]{5} \w+$"
    r"|[0-9]+ .*\b(street|st|road|rd|lane|avenue|ave|drive)\.?$|(greetings|regards|hello) from\b"
    r"|(\w+: )?(\S+@\S+|\S*(https?://|www\.)\S+)$|say\b|>|(ned|max|engineer|engineering)\W*$"
)
"""Lines that may seem to be of the game, and are not: dates, addresses, names and the like."""
_COUNTER_LIKE = re.compile(r"[0-9]{1,3}[a-z/][-a-z0-9]*|[0-9]{1,3}-[a-z0-9]{1,3}")
_YEAR = re.compile("(19|20)[0-9]{2}")

_SELDOM_PROSE = frozenset(
    {"activate", "advance", "air_strike", "assault", "attack", "blow", "decontaminate", "demolish"}
    | {"disrupt", "divert", "hasty", "interdict", "march", "pass", "raze", "react", "redeploy"}
    | {"retreat"}
)
"""The verbs that make an order of any sentence in which they are not nouns."""
_DETERMINERS = frozenset({"a", "an", "the", "that", "this", "my", "our", "nice", "good"})
_ALONE = ("end", "pass", "check", "confirm", "continue", "status", "activate", "retreat", "help")
"""The orders that a mistyped word may have been meant for, even with no name beside it."""
_COURTESIES = frozenset({"thanks", "thank you", "good luck"})
_PUT_OFF = frozenset({"later", "to follow", "next turn"})
_PLACING = frozenset({"to", "at", "via", "toward", "towards", "->"})
_WORKS = frozenset({"mines", "bridge", "bridges", "dummy"})
_NAMED = frozenset({Kind.UNIT, Kind.PAIR, Kind.PLACE, Kind.BRIDGE})


def is_prose(text: str, tags: Sequence[Tag]) -> bool:
    """Whether a line can safely be ignored. `tags` are those of `text`, the line as typed."""
    if _SIGNATURE.match(text.lower()) and text != "ned":
        return True
    titled = text.istitle() and any(tag.kind in NOT_UNDERSTOOD for tag in tags)
    sentences = groupby(tags, lambda tag: tag.kind is Kind.SEPARATOR and tag.text in ".!;")
    if any(may_be_order(list(run), titled=titled) for stop, run in sentences if not stop):
        return False
    stretches = groupby(tags, lambda tag: tag.kind is Kind.MARK or tag.text in tuple(",;.!"))
    return text.endswith("?") or not any(_is_whole_order(list(run)) for _, run in stretches)


def _is_whole_order(tags: Sequence[Tag]) -> bool:
    """Whether the words between two commas are all understood, and say to do something."""
    understood = all(tag.kind not in NOT_UNDERSTOOD for tag in tags)
    verbs = [tag.value for at, tag in enumerate(tags) if _is_verb(tags, at)]
    return understood and any(verb not in ("yes", "help", "move", "use") for verb in verbs)


def may_be_order(tags: Sequence[Tag], *, titled: bool = False) -> bool:
    """Whether a sentence may be an order. A `titled` one looks like a name or a job title."""
    words = [tag for tag in tags if tag.kind not in IDLE]
    if not words:
        return False
    kinds = [tag.kind for tag in words]
    verbs = [tag for at, tag in enumerate(tags) if _is_verb(tags, at)]
    thanks = tags[0].text in _COURTESIES and any(tag.kind is Kind.LINK for tag in tags[1:2])
    talk = thanks or Kind.CHAT in kinds or words[0].means(Kind.GROUP, "enemy")
    unknown = sum(kind in NOT_UNDERSTOOD for kind in kinds)
    if _names_something(tags, formations=bool(verbs) or not talk):
        return True
    if words[0] in verbs and any(_COUNTER_LIKE.fullmatch(tag.text) for tag in words[1:3]):
        return True
    if talk and tags[-1].text == "?":
        return False
    promises = tags[0].text in ("will", "i'll") and any(t.text == "after" for t in tags) and unknown
    if promises and Kind.TYPE not in kinds:
        return False
    if any(tag.text in _PUT_OFF for tag in tags[1:]) and not any(t.kind is Kind.NOT for t in tags):
        return False
    if any(tag.means(Kind.FLAG, "suggested") for tag in tags) and any(
        tag.means(Kind.VERB, "place") for tag in tags
    ):
        return True
    if any(verb.value in _SELDOM_PROSE for verb in verbs):
        return not (titled and (unknown > 1 or words[0].text == "react"))
    everyone = any(tag.means(Kind.GROUP, "all", "arriving") for tag in words[:3])
    subject = words[0].kind is Kind.TYPE or words[0].means(Kind.GROUP, "all", "arriving")
    if subject and any(tag in verbs or tag.kind is Kind.FLAG for tag in words[1:3]):
        return True
    if talk:
        commands = words[0] in verbs or any(
            a.kind is Kind.CHAT and b in verbs for a, b in pairwise(words)
        )
        return commands and (everyone or Kind.TYPE in kinds or any(t.value in _WORKS for t in tags))
    if not unknown:
        return bool(verbs) or not set(kinds) <= {Kind.LINK, Kind.NUMBER, Kind.PURPOSE, Kind.VERB}
    if len(tags) < 5 and _is_mistyped(tags, words):
        return True
    if titled:
        return False
    if Kind.TYPE in kinds or Kind.FORMATION in kinds:
        return True
    describes = any(tag.text in ("is", "are") for tag in tags)
    commands = words[0] in verbs and not describes and (everyone or Kind.FLAG in kinds)
    if commands or (verbs and words[-1].value == "end"):
        return True
    standard = any(verb.text in order_words() or verb.value in ("end", "none") for verb in verbs)
    telling = standard or Kind.FLAG in kinds or everyone
    return (unknown == 1 and telling and len(tags) < 6 and not describes) or _qualifies(words)


def _is_mistyped(tags: Sequence[Tag], words: Sequence[Tag]) -> bool:
    """Whether a short sentence is like `psas`, `next enginering` or `advancenone`."""
    first, last = words[0].text, words[-1].text
    if words[0].kind is Kind.UNKNOWN and any(is_slip(first, word) for word in _ALONE):
        return True
    if tags[0].text in order_words() and len(tags) == 2:
        return any(is_slip(last, word) for word in keywords())
    glued = (first.removeprefix(word) for word in order_words() if first.startswith(word))
    return any(rest in ("none", "all") or rest[1:].isdigit() for rest in glued)


def _qualifies(words: Sequence[Tag]) -> bool:
    """Whether a sentence may limit the order above it, as "unless he is there" does."""
    first = words[0]
    limits = first.kind is Kind.IF or first.text in ("unless", "except", "otherwise", "instead")
    return (limits and len(words) < 9) or [word.text for word in words] == ["next turn"]


def _names_something(tags: Sequence[Tag], *, formations: bool) -> bool:
    """Whether there is a counter, a hex or a place. A year counts only where a hex would stand."""
    for before, tag in zip([None, *tags], tags, strict=False):
        placed = before is not None and (before.kind is Kind.VERB or before.text in _PLACING)
        if tag.kind is Kind.HEX:
            named = bool(tag.value) and (placed or not _YEAR.fullmatch(tag.text))
        elif tag.kind is Kind.FORMATION:
            named = formations and tag.text[:2].isdigit() and " " in tag.text
        elif tag.kind is Kind.UNIT:
            named = "-" in tag.text or "-" in tag.value or (formations and bool(tag.value))
        else:
            named = tag.kind in _NAMED and bool(tag.value)
        if named:
            return True
    return False


def _is_verb(tags: Sequence[Tag], at: int) -> bool:
    """Whether a tag is an order verb, and not a noun as in "a quick march" or "your attack"."""
    if tags[at].kind is not Kind.VERB or (tags[at].value == "yes" and len(tags) > 3):
        return False
    if tags[at].value == "end" and tags[at].text != "end":
        return True
    before = tags[max(0, at - 2) : at]
    if any(tag.kind in (Kind.SEPARATOR, Kind.TYPE) for tag in before[-1:]):
        return True
    return not any(tag.text in _DETERMINERS or tag.means(Kind.GROUP, "enemy") for tag in before)
