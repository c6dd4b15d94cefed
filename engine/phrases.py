"""Small pieces of English that the rules, the mails and the maps share."""

from collections.abc import Iterable

from engine.decisions import Activity
from engine.forces import Side

SIDE = {Side.NATO: "NATO", Side.PACT: "the Pact"}
"""Each side as a sentence names it."""
SIDE_LABEL = {Side.NATO: "NATO", Side.PACT: "Pact"}
"""Each side as a label or an adjective."""
ACTIVITY = {
    Activity.MARCH: "a march",
    Activity.HASTY: "a hasty attack",
    Activity.ASSAULT: "an assault",
    Activity.RESERVE: "reserve",
    Activity.REACTION: "a reaction",
}


def listed(things: Iterable[object], joint: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    *first, last = [str(thing) for thing in things] or ["none"]
    return f"{', '.join(first)} {joint} {last}" if first else last


def capitalised(text: str) -> str:
    """The text as the start of a sentence. `str.capitalize` would turn NATO into Nato."""
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {plural or noun + 's'}"


def points(quarters: int) -> str:
    """Movement points, from quarters: "9", "6.25"."""
    return f"{quarters / 4:g}"
