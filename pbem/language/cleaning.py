"""Undoes what phones, editors and mail programs do to a line of text."""

import re
import unicodedata

_UNSEEN = frozenset({"Cc", "Cf", "Cs", "Co"})
_FILLERS = re.compile("[\u034f\u115f\u1160\u3164\uffa0\ufe00-\ufe0f\ufffc]")

_BULLET = re.compile(
    r"^(?:[-*+o]\s|[\u00b7\u2022\u2023\u2043\u2219\u25a0-\u25ff]|\(?[0-9]{1,3}[.)]\s)"
)
_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
        **dict.fromkeys("\u2044\u2215", "/"),
        **dict.fromkeys("\u2265\u2267\u2a7e", ">="),
        **dict.fromkeys("\u2264\u2266\u2a7d", "<="),
        "\u2192": "->",
    }
)
_PADDING = re.compile('[,:()*`"\u201c\u201d\u201e\u00ab\u00bb]')
_SENTENCE_END = re.compile(r"(?:(?<=[0-9])|(?<=\w{3}))\.\s")
_SLASH = re.compile(r"(?<=[0-9])\s*/\s*(?=[0-9])")
_APART = re.compile(r"->|[<>=]+|[;&?]")
_TWO_WORDS = re.compile(r"\b(pick|drop|off|set|stand|non)[ -](up|off|map|persistent)\b")
_JOINED = frozenset({"pickup", "dropoff", "offmap", "setup", "standoff", "nonpersistent"})
_SPELLINGS = {"&": "and", "==": "=", "armour": "armor", "step": "steps", "towards": "toward"}


def visible(line: str) -> str:
    """The line as its writer saw it: no invisible characters, and only plain spaces."""
    if line.isascii() and line.isprintable():
        return line.strip()
    seen = (
        " " if character.isspace() else character
        for character in _FILLERS.sub("", line)
        if character.isspace() or unicodedata.category(character) not in _UNSEEN
    )
    return unicodedata.normalize("NFC", "".join(seen)).strip()


def uncommented(line: str) -> str:
    return re.split("[#\uff03]", line, maxsplit=1)[0].rstrip()


def folded(line: str) -> str:
    """A visible line in lower case and plain characters, without its bullet."""
    return _BULLET.sub("", unicodedata.normalize("NFKC", line).lower().translate(_CHARACTERS))


def split_words(line: str) -> list[str]:
    """The words of a visible line, in lower case, without bullets or idle punctuation."""
    text = _PADDING.sub(" ", folded(line)).rstrip(" .!;")
    text = _SLASH.sub("/", _SENTENCE_END.sub("; ", " ".join(text.split())))
    text = _TWO_WORDS.sub(_joined, _APART.sub(r" \g<0> ", text))
    return [_SPELLINGS.get(word, word) for word in text.split()]


def _joined(match: re.Match[str]) -> str:
    word = match[1] + match[2]
    return word if word in _JOINED else match[0]
