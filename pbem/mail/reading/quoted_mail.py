"""The referee's own mail that a reply quotes. Knowing its words is how the quote is found."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

_BETWEEN_VERSIONS = "\f"
_SENTENCE = 25
"""How many letters make a line too long to equal one of ours by chance."""
_MOST_SENTENCES = 200
_MOSTLY = 0.8
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())


def letters(text: str) -> str:
    """What is left of a text whatever a mail program does to its spacing and its marks."""
    if text.isascii():
        return text.encode().translate(None, _NO_LETTERS).decode().lower()
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def as_stored(versions: Sequence[str]) -> str:
    """One text for all the versions of a mail: its plain part, its HTML and so on."""
    return _BETWEEN_VERSIONS.join(versions)


@dataclass(frozen=True)
class Original:
    """A mail that the referee sent."""

    message_id: str
    words: str
    """The text of all its versions, joined by `as_stored`."""

    @property
    def versions(self) -> list[str]:
        return self.words.split(_BETWEEN_VERSIONS)

    @cached_property
    def letters(self) -> str:
        return letters(self.words)

    def has(self, text: str) -> bool:
        """Whether the text stands in this mail, however it has been wrapped or formatted."""
        return letters(text) in self.letters

    def has_sentence(self, text: str) -> bool:
        """Whether the text stands in this mail, and is too long to do so by chance."""
        return len(letters(text)) >= _SENTENCE and self.has(text)

    def opens_with(self, text: str) -> bool:
        start = letters(text)[:_SENTENCE]
        return len(start) == _SENTENCE and start in self._openings

    def is_source_of(self, prose: Sequence[str]) -> bool:
        """Whether most of these lines are from this mail."""
        lines = prose[:_MOST_SENTENCES]
        return bool(lines) and sum(map(self.has, lines)) >= _MOSTLY * len(lines)

    def count(self, sentences: Sequence[str]) -> int:
        return sum(sentence in self.letters for sentence in sentences)

    @cached_property
    def _openings(self) -> set[str]:
        return {letters(version[:500])[:_SENTENCE] for version in self.versions}


def find_original(text: str, named: str | None, sent: Mapping[str, str]) -> Original | None:
    """The mail of which a reply holds most words. `sent` gives words by id, the newest first.

    The mail that the reply's headers name is preferred, but some programs and providers lose
    those headers or cut them short.
    """
    sentences = _sentences(text.split("\n"))
    originals = {message_id: Original(message_id, words) for message_id, words in sent.items()}
    parent = originals.get(named or "")
    if parent and parent.count(sentences) >= _MOSTLY * len(sentences):
        return parent

    def likeness(original: Original) -> tuple[int, bool]:
        return original.count(sentences), original is parent

    return max(originals.values(), key=likeness, default=None)


def _sentences(lines: Sequence[str]) -> list[str]:
    long = (letters(line) for line in lines if len(line) >= _SENTENCE)
    return [each for each in islice(long, _MOST_SENTENCES) if len(each) >= _SENTENCE]
