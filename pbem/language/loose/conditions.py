"""Rewords a condition, such as "if it saves at least 2 steps", in the standard form."""

import re

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_REWORDING = tuple(
    (re.compile(rf"(?<!\S)(?:{pattern})(?!\S)"), replacement)
    for pattern, replacement in (
        *((word, str(number)) for number, word in enumerate(_NUMBERS)),
        ("(?:a|any) (step|hit)s?", r">= 1 \1s"),
        (r"([0-9]+) (?:(\w+) )?(?:or more|\+)", r">= \1 \2"),
        (r"([0-9]+) (?:(\w+) )?or (?:fewer|less)", r"<= \1 \2"),
        ("at least|=>", ">="),
        ("at most|no more than|up to|=<", "<="),
        ("more than|over|above", ">"),
        ("fewer than|less than|under|below", "<"),
        ("the|an?|it|that|this|there|is|are|it's|would|will|i|we|me|us|he|she|they|have|has", ""),
        ("comes?|gets?|takes?|hex|hexes|attack|with", ""),
        ("save|saving", "saves"),
        ("lose|lost|loss", "losses"),
        ("step", "steps"),
        ("hit", "hits"),
        ("attacks|attacker|attacking", "attackers"),
    )
)
_MEASURE = "attackers|steps|hits|saves|losses|enemy guns"
_COMPARISON = re.compile(rf"(?:({_MEASURE}) )?([<>]?=? ?)([0-9]+)(?: ({_MEASURE}))?(?: steps)?")


def standard_conditions(text: str) -> str:
    """The words after `if`, as near to the standard form as they can be put."""
    for pattern, replacement in _REWORDING:
        text = " ".join(pattern.sub(replacement, text).split())
    return " and ".join(map(_comparison, text.split(" and ")))


def _comparison(text: str) -> str:
    found = _COMPARISON.fullmatch(text)
    if not found or not (measure := found[1] or found[4]):
        return text
    if found[1] and found[4] not in (None, "steps"):
        return text
    return f"{measure} {found[2].strip() or '>='} {found[3]}"
