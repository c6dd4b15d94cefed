"""Takes a writer's remarks out of a sentence: in brackets, after a dash, or between commas."""

from collections.abc import Sequence

from pbem.language.words.lexicon import NOT_UNDERSTOOD, SPOTS, UNITS, Kind, Tag
from pbem.language.words.prose import may_be_order

_DOUBTFUL = frozenset({Kind.IF, Kind.QUALIFIER})
_DETAILS = frozenset({"dummy", "overdraw", "exit", "never", "lasting", "standing", "ask"})
_EVERYDAY = frozenset(
    {"hold", "move", "use", "cover", "place", "follow", "sit", "yes", "plan", "pay", "defend"}
    | {"reserve", "fire", "halt", "help", "reach", "sweep", "none", "give_ground", "proceed"}
)
"""Verbs that may begin a remark without making an order of it."""
_STOP = Tag(Kind.SEPARATOR, "stop", ";")


def without_remarks(tags: Sequence[Tag]) -> tuple[list[Tag], list[list[Tag]]]:
    """The tags that are no remark, and the remarks that may yet bear on the order.

    What stands in brackets or after a dash stays in the line if every word of it is understood.
    """
    kept: list[Tag] = []
    apart: list[Tag] = []
    remarks: list[tuple[list[Tag], bool]] = []
    at = 0
    while at < len(tags):
        tag, reason = tags[at], _gives_reason(tags, at)
        if not (reason or tag.means(Kind.MARK, "(") or (kept and tag.means(Kind.MARK, "-"))):
            kept.append(tag)
            at += 1
            continue
        end = _end_of_remark(tags, at)
        inner = [each for each in tags[at + 1 : end] if not each.means(Kind.MARK, "(", ")")]
        reason |= any(each.kind is Kind.PURPOSE for each in inner[:1])
        if reason or _is_talk(inner) or _only_describes(inner, kept):
            remarks.append((inner, reason))
        elif tag.value == "(" and _is_order_apart(inner):
            apart += [_STOP, *inner]
        elif tag.value == "(":
            kept += [tag, *inner, Tag(Kind.MARK, ")", ")")]
        else:
            kept.append(tag)
            end = at + 1
        at = end
    kept = _without_asides(kept) + apart
    named = {tag.value for tag in kept}
    return kept, [tags for tags, reason in remarks if _may_bear(tags, named, reason=reason)]


def _is_order_apart(tags: Sequence[Tag]) -> bool:
    """Whether a bracket is an order of its own, such as `(brigade CP)` or `(both move to 3919)`."""
    verbs = [tag.value for tag in tags if tag.kind is Kind.VERB]
    return "pay" in verbs or (bool(verbs) and tags[0].text in ("both", "all", "they"))


def _gives_reason(tags: Sequence[Tag], at: int) -> bool:
    """Whether the writer's reason begins here, as it does in "35-1 to 4120 to plug the gap"."""
    tag, after = tags[at], tags[at + 1 : at + 3]
    if tag.kind is Kind.PURPOSE:
        return at > 0
    placed = any(each.kind in SPOTS for each in tags[max(0, at - 3) : at])
    if not (placed and tag.text == "to" and len(after) == 2):
        return False
    return after[0].kind in NOT_UNDERSTOOD and after[1].kind not in SPOTS


def _end_of_remark(tags: Sequence[Tag], at: int) -> int:
    """The index after the remark that begins here."""
    bracket = tags[at].means(Kind.MARK, "(")
    for end in range(at + 1, len(tags)):
        here = tags[end]
        if bracket and here.means(Kind.MARK, ")"):
            return end + 1
        after = [tag for tag in tags[end + 1 : end + 4] if tag.kind is not Kind.FILLER][:1]
        stop = here.means(Kind.MARK, "-", "(") or here.means(Kind.SEPARATOR, "stop")
        opens = any(tag.kind in UNITS or _commands(tag) for tag in after)
        if not bracket and (stop or (here.kind is Kind.SEPARATOR and opens)):
            return end
    return len(tags)


def _commands(tag: Tag) -> bool:
    return tag.kind is Kind.VERB and (tag.value not in _EVERYDAY or tag.value == "move")


def _is_talk(tags: Sequence[Tag]) -> bool:
    """Whether a remark has words of its own, and does not begin as the order would go on."""
    going_on = len(tags) < 4 and any(tag.kind in (Kind.UNIT, Kind.HEX) for tag in tags[:1])
    return not going_on and any(t.kind in NOT_UNDERSTOOD or t.kind is Kind.PURPOSE for t in tags)


def _only_describes(tags: Sequence[Tag], before: Sequence[Tag]) -> bool:
    """Whether a remark only says what is there, as `(her howitzers)` and `(in the woods)` do."""
    idle = (Kind.FILLER, Kind.SEPARATOR, Kind.LINK)
    words = [t for t in tags if t.kind not in idle and not t.means(Kind.GROUP, "there")]
    if (
        any(tag.means(Kind.GROUP, "enemy", "there") for tag in tags)
        and words[:1] != []
        and words[0].kind is not Kind.VERB
    ):
        return all(tag.kind in (Kind.TYPE, Kind.GROUP) for tag in words)
    after_hex = any(tag.kind in SPOTS for tag in before[-1:])
    with_others = any(tag.means(Kind.LINK, "with", "except") for tag in tags)
    if after_hex and before[1:] and not with_others and all(t.kind is Kind.TYPE for t in words):
        return True
    complete = any(tag.kind in SPOTS for tag in before[-4:])
    idle_verbs = all(
        (tag.kind is Kind.VERB and tag.value in _EVERYDAY - {"pay", "none", "fire"})
        or tag.means(Kind.FLAG, "bridge", "bridges", "back")
        or tag.text == "ends"
        for tag in words
    )
    covers = bool(words) and words[0].means(Kind.VERB, "cover") and words[0].text != "cover"
    return not words or (complete and (idle_verbs or (covers and words[-1].kind in SPOTS)))


def _without_asides(tags: list[Tag]) -> list[Tag]:
    """Take out each stretch between separators that is only talk, such as "see what you do"."""
    kept: list[Tag] = []
    start = 0
    for at, tag in enumerate([*tags, _STOP]):
        if tag.kind is Kind.SEPARATOR or tag.means(Kind.MARK, ":", "-"):
            stretch = tags[start:at]
            if not _is_aside(stretch, introduces=start == 0 and tag.text == ":"):
                kept += tags[start : at + 1]
            start = at + 1
    return kept


def _is_aside(tags: Sequence[Tag], *, introduces: bool) -> bool:
    kinds = [tag.kind for tag in tags]
    strange = sum(kind in NOT_UNDERSTOOD for kind in kinds)
    talk = Kind.CHAT in kinds
    if not (talk or strange > 1 or (strange and len(tags) > 2)):
        return False
    limiting = (tag for tag in tags if tag.kind in _DOUBTFUL or tag.kind is Kind.NOT)
    if any(
        not (talk or tag.text in ("next turn", "later")) or tag.text == "unless" for tag in limiting
    ):
        return False
    if introduces and {Kind.UNIT, Kind.FORMATION, *SPOTS}.isdisjoint(kinds):
        return not any(map(_commands, tags)) or talk
    detailed = not {Kind.FLAG, Kind.MEASURE, Kind.NUMBER}.isdisjoint(kinds) or kinds[0] is Kind.LINK
    return (talk or not detailed) and not may_be_order(tags)


def _may_bear(tags: Sequence[Tag], named: set[str], *, reason: bool) -> bool:
    """Whether a remark may change the order, or give another. A reason may name what it likes."""
    strange = {tag.kind for tag in tags if tag.value not in named}
    words = [tag for tag in tags if tag.kind is not Kind.FILLER]
    if any(tag.text in ("unless", "instead", "or") or tag.kind is Kind.IF for tag in tags):
        return True
    if reason:
        return Kind.UNIT in strange and Kind.HEX in strange
    limits = any(tag.kind is Kind.NOT or tag.means(Kind.QUALIFIER, "doubt") for tag in tags)
    limits |= len(tags) == 1 and tags[0].kind is Kind.QUALIFIER
    if limits and (len(words) < 4 or words[0].kind in (Kind.NOT, Kind.QUALIFIER, Kind.LINK)):
        return True
    if any(tag.means(Kind.FLAG, *_DETAILS) or tag.kind is Kind.MEASURE for tag in tags):
        return len(words) < 5
    if any(tag.means(Kind.LINK, "except", "via", "pickup", "dropoff") for tag in words[:2]):
        return True
    commands = any(
        tag.kind is Kind.VERB
        and (before is None or before.kind is Kind.SEPARATOR or before.kind in UNITS)
        and tag.text != "ends"
        and (tag.value not in _EVERYDAY or (Kind.TYPE in strange and tag.value in ("move", "use")))
        for before, tag in zip([None, *words], words, strict=False)
    )
    telling = any(tag.means(Kind.VERB, "hasty") or tag.kind is Kind.NUMBER for tag in tags)
    return commands or (telling and len(words) < 4) or not strange.isdisjoint({Kind.UNIT, Kind.HEX})
