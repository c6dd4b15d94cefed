"""Finding a line that may be only the end of the remark above it: "...whether to" / "pass."."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pbem.language.cleaning import split_words, uncommented
from pbem.language.reader import ends_as_order
from pbem.mail.reading.quote_headings import is_order

SENTENCE_ENDS = (".", "!", "?", ")", '"', "\N{HORIZONTAL ELLIPSIS}")

_NARROWEST, _WIDEST = 65, 80
"""The widths at which mail programs wrap."""
_NO_LAST_WORDS = frozenset(
    "a an and but cannot could either i if may might must my never nor not or rather shall should "  # noqa: SIM905
    "than the to unless we whether will would your can't don't won't i'll i'd we'll".split()
)
"""The words that end no sentence, so that it must go on in the next line."""


def may_be_wrapped(above: str, line: str) -> bool:
    """Whether a mail program may have broken the text between these two lines."""
    return bool(line) and _NARROWEST - len(line.split()[0]) <= len(above) <= _WIDEST


def remark_ends(lines: Sequence[str], *, wrapped: bool) -> Iterator[tuple[str, str]]:
    """Each line that may go on from prose or a comment, with the line above it.

    `wrapped` says that the text is of a kind that mail programs break into lines.
    """
    widest = max((len(line) for line in lines if " " in line), default=0)
    for above, line in pairwise(lines):
        if not (above and uncommented(line)) or above.endswith((*SENTENCE_ENDS, ":")):
            continue
        has_comment = uncommented(above) != above
        if not has_comment and is_order(above):
            continue
        # A longer line elsewhere shows that there was room for the next word.
        is_full = may_be_wrapped(above, line) and len(above) + len(line.split()[0]) >= widest
        last_word = "".join(split_words(above.replace("\u2019", "'"))[-1:])
        breaks_off = not has_comment and last_word in _NO_LAST_WORDS
        if breaks_off or (wrapped and is_full and (has_comment or not ends_as_order(above))):
            yield above, line
