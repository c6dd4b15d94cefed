"""Puts together a message that the mail program has broken over several lines."""

from collections.abc import Callable, Sequence

from pbem.language.cleaning import visible, words_of
from pbem.language.reader import LONGEST_LINE, normalised_orders
from pbem.language.syntax import order_words
from pbem.mail.reading.wrapped_remarks import SENTENCE_ENDS, may_be_wrapped


def continuation(
    lines: Sequence[str], is_command: Callable[[str], bool]
) -> tuple[list[str], str | None]:
    """The lines that go on from the first, and the next if there is no telling whether it does.

    An order must never be sent to the opponent as chat, nor the tail of a sentence be obeyed.
    """
    above = visible(lines[0])
    found: list[str] = []
    for line in (visible(raw[: LONGEST_LINE + 1]) for raw in lines[1:]):
        if not may_be_wrapped(above, line):
            break
        if line.startswith("#") or line.lower().split()[0] == lines[0].lower().split()[0]:
            break
        if is_command(line) or _may_be_order(line):
            return found, None if above.endswith(SENTENCE_ENDS) else line
        found.append(above := line)
    return found, None


def _may_be_order(line: str) -> bool:
    return any(word in order_words() for word in words_of(line)[:1]) or bool(
        normalised_orders(line)
    )
