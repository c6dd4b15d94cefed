"""Takes a writer's remarks out of a line: in brackets, after a dash, or giving his reason."""

from collections.abc import Sequence

from pbem.language.words.lexicon import NOT_UNDERSTOOD, SPOTS, UNITS, Kind, Tag
from pbem.language.words.prose import may_be_order

_DOUBTFUL = frozenset({Kind.NOT, Kind.IF, Kind.QUALIFIER, Kind.MEASURE})
_DETAILS = frozenset({"dummy", "overdraw", "exit", "never", "lasting", "standing", "ask"})
_EVERYDAY = frozenset({"hold", "move", "use", "cover", "place", "follow", "sit", "yes", "plan"})
"""Verbs that may begin a remark without making an order of it."""


def without_remarks(tags: Sequence[Tag]) -> tuple[list[Tag], list[list[Tag]]]:
    """The tags that are no remark, and the remarks that may yet bear on the order.

    What stands in brackets or after a dash stays in the line if every word of it is understood.
    """
    kept: list[Tag] = []
    remarks: list[tuple[list[Tag], bool]] = []
    at = 0
    while at < len(tags):
        tag, end = tags[at], _end_of_remark(tags, at)
        inner = [each for each in tags[at + 1 : end] if not each.means(Kind.MARK, "(", ")")]
        reason = tag.kind is Kind.PURPOSE or any(each.kind is Kind.PURPOSE for each in inner[:1])
        if end == at or not (kept or tag.value == "("):
            kept.append(tag)
        elif reason or _is_talk(inner) or (tag.value == "(" and _only_describes(inner, kept)):
            remarks.append((inner, reason))
        elif tag.value == "(":
            kept += [tag, *inner, Tag(Kind.MARK, ")", ")")]
        else:
            kept += tags[at:end]
        at = max(end, at + 1)
    kept, asides = _without_asides(kept)
    remarks += [(aside, False) for aside in asides]
    named = {tag.value for tag in kept}
    return kept, [tags for tags, reason in remarks if _may_bear(tags, named, reason=reason)]


def _without_asides(tags: list[Tag]) -> tuple[list[Tag], list[list[Tag]]]:
    """Take out talk that a comma sets off at either end, as in "Hi Tom, ..." or "..., sorry"."""
    commas = [at for at, tag in enumerate(tags) if tag.text == ","]
    if not commas:
        return tags, []
    head, tail = tags[: commas[0]], tags[commas[-1] + 1 :]
    start, end = commas[0] + 1 if _is_aside(head) else 0, commas[-1] if _is_aside(tail) else None
    return tags[start:end], list(filter(_is_aside, (head, tail)))


def _is_aside(tags: Sequence[Tag]) -> bool:
    return any(tag.kind is Kind.CHAT for tag in tags) and not may_be_order(tags)


def _end_of_remark(tags: Sequence[Tag], at: int) -> int:
    """The index after a remark that would begin here, or `at` if none can."""
    tag = tags[at]
    if not (tag.means(Kind.MARK, "(", "-") or tag.kind is Kind.PURPOSE):
        return at
    for end in range(at + 1, len(tags)):
        here, after = tags[end], tags[min(end + 1, len(tags) - 1)]
        if tag.value == "(" and here.means(Kind.MARK, ")"):
            return end + 1
        stop = here.means(Kind.MARK, "-") or here.means(Kind.SEPARATOR, "stop")
        next_order = here.kind is Kind.SEPARATOR and after.kind in (Kind.UNIT, Kind.VERB)
        if tag.value != "(" and (stop or next_order):
            return end
    return len(tags)


def _is_talk(tags: Sequence[Tag]) -> bool:
    """Whether a remark has words of its own, and does not begin as the order would go on."""
    going_on = bool(tags) and tags[0].kind in (Kind.UNIT, Kind.HEX, Kind.NUMBER)
    return any(tag.kind in NOT_UNDERSTOOD or tag.kind is Kind.PURPOSE for tag in tags) and not (
        going_on and len(tags) < 4
    )


def _only_describes(tags: Sequence[Tag], before: Sequence[Tag]) -> bool:
    """Whether a bracket only says what stands there, as in `5614 (her howitzers)` or `(woods)`."""
    kinds = {tag.kind for tag in tags} - {Kind.FILLER, Kind.SEPARATOR}
    enemy = any(tag.means(Kind.GROUP, "enemy") for tag in tags)
    after_hex = bool(before) and before[-1].kind in SPOTS
    return not kinds or (kinds <= {Kind.TYPE, Kind.GROUP} and (enemy or after_hex))


def _may_bear(tags: Sequence[Tag], named: set[str], *, reason: bool) -> bool:
    """Whether a remark may change the order, or give another. A reason may name what it likes."""
    strange = {tag.kind for tag in tags if tag.value not in named}
    if reason:
        tags = [tag for tag in tags if tag.text != "next turn"]
    if any(tag.kind in _DOUBTFUL or tag.means(Kind.FLAG, *_DETAILS) for tag in tags):
        return True
    if any(tag.means(Kind.LINK, "except", "via", "pickup", "dropoff") for tag in tags):
        return True
    if reason:
        return Kind.UNIT in strange and not strange.isdisjoint(SPOTS)
    words = [tag for tag in tags if tag.kind is not Kind.FILLER]
    commands = any(
        tag.kind is Kind.VERB
        and (before is None or before.kind is Kind.SEPARATOR or before.kind in UNITS)
        and (tag.value not in _EVERYDAY or Kind.TYPE in strange)
        for before, tag in zip([None, *words], words, strict=False)
    )
    telling = any(tag.means(Kind.VERB, "hasty") or tag.kind is Kind.NUMBER for tag in tags)
    return commands or (telling and len(words) < 4) or not strange.isdisjoint({Kind.UNIT, Kind.HEX})
