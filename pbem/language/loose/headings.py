"""Reads a heading, such as "STRIKES" or "55th Regiment:", which bears on the lines below it."""

from collections.abc import Sequence

from engine.decisions import Topic
from engine.orders import Group
from pbem.language.loose.progress import Progress
from pbem.language.words.lexicon import IDLE, SPOTS, Kind, Tag

_IDLE = IDLE | {Kind.LINK}
_NEVER = frozenset({Kind.NOT, Kind.IF, Kind.QUALIFIER, Kind.NUMBER, *SPOTS})
_WHOLE_ORDERS = frozenset({"end", "pass", "none", "hold", "yes", "check", "confirm"})
_NOUN_ENDINGS = ("s", "ment", "phase", "setup", "set-up", "roster", "segment")
_IMPLIED = {"bridge": "blow", "bridges": "blow", "demolish": "blow", "mines": "lay"}


def heading(text: str, tags: Sequence[Tag], progress: Progress) -> list[str] | None:
    """Take a line as a heading, and return the readings of any order in it. None if it is none."""
    words = [tag for tag in tags if tag.kind not in _IDLE]
    colon = text.rstrip("*_ ").endswith(":")
    marked = colon or text.isupper() or text.startswith(("**", "=", "--", "_"))
    if not words or any(tag.kind in _NEVER or tag.means(Kind.GROUP, "all") for tag in words):
        return None
    if any(tag.kind is Kind.VERB and tag.value in _WHOLE_ORDERS for tag in words):
        return None
    if any(tag.kind in (Kind.UNIT, Kind.FORMATION) for tag in words):
        if progress.placing and [tag.value for tag in words[1:]] == ["place"]:
            return []  # "35th Brigade deploys as follows:"
        return _of_units(words[0], progress) if marked and not words[1:] else None
    nouns = all(tag.kind is Kind.VERB or tag.value == "arriving" for tag in words)
    listing = nouns and any(tag.text.endswith(_NOUN_ENDINGS) or tag.text == "phase" for tag in tags)
    plain = all(
        tag.kind in (Kind.VERB, Kind.FLAG, Kind.GROUP) or tag.value == "engineer" for tag in words
    )
    section = not words[1:] and (words[0].kind is Kind.TYPE or words[0].value == "support")
    if section and progress.own_move and progress.attack is None:
        progress.heading = ""
        return []
    if not (colon or (plain and marked and not words[2:]) or listing):
        return None
    verbs = [
        _IMPLIED.get(tag.value, tag.value)
        for tag in words
        if tag.kind is Kind.VERB or tag.value in _IMPLIED
    ]
    verb = "plan" if "plan" in verbs else next(iter(verbs), "")
    if any(tag.means(Kind.FLAG, "dummy") for tag in words):
        return None
    lines = []
    if (
        verb in ("reserve", "redeploy")
        and progress.stage is not Topic.PLAN
        and not progress.defending
    ):
        lines = ["end"] * (progress.active is not None) + ["next reserve"] * (
            not progress.after_missions
        )
        verb = ""
    progress.heading = "" if verb in ("activate", "move", "use") else verb
    return ["\n".join(lines)] if lines else []


def _of_units(tag: Tag, progress: Progress) -> list[str]:
    names = tag.value.split()
    ready = [name for name in names if name in progress.ready]
    if ready and progress.stage in (Topic.ACTIVATE, Topic.MISSION):
        return [f"activate {name}" for name in ready]
    progress.heading = "" if names[1:] else "units"
    progress.group = Group(tuple(names[:1]))
    return []
