"""Settles what `confirm` means in a mail that also gives orders."""

from engine.decisions import Trait
from engine.orders import topic_of
from engine.view import View
from pbem.language.cleaning import split_words, uncommented
from pbem.language.reader import typed_lines
from pbem.language.reading import Reading
from pbem.language.requests import Confirm
from pbem.referee.incoming.restrictions import line_of


def confirmed_orders(text: str, reading: Reading, kept: str | None, view: View) -> str | None:
    """The orders that such a mail stands for. None if it is no such mail, or is unclear.

    An edited copy of the `kept` orders replaces them. An answer to the enemy's attack goes
    before them.
    """
    confirm = line_of(reading, Confirm)
    if not (confirm and reading.lines and kept):
        return None
    numbers = [line.number for line in reading.lines] + [n for n, _ in reading.requests]
    if numbers.count(confirm) > 1:
        return None
    typed = dict(typed_lines(text)) | {confirm: ""}
    own = "\n".join(typed.get(number, "") for number in range(1, max(typed) + 1))
    before = _lines(kept)
    if 2 * len(before & _lines(own)) >= len(before):
        return own
    topics = [topic_of(line.order) for line in reading.lines]
    defends = view.decision is not None and view.decision.topic in topics
    if defends and all(topic and topic.has(Trait.DEFENCE) for topic in topics):
        is_later = not any(line[0] in map(str, topics) for line in before)
        return f"{own}\n\n{kept}" if is_later else None
    return None


def _lines(text: str) -> set[tuple[str, ...]]:
    return {tuple(split_words(uncommented(line))) for _, line in typed_lines(text)} - {()}
