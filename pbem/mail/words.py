"""The one text of a mail that may hold orders. Where there could be two, nothing is guessed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbem.language.cleaning import uncommented
from pbem.language.reader import MOST_CHARACTERS, MOST_LINES, normalised_orders
from pbem.language.syntax import follows_grammar
from pbem.mail.contents import Contents
from pbem.mail.doubts import Doubt, Doubtful, DoubtKind, about
from pbem.mail.markup import Page
from pbem.mail.quotes import Split, is_quoted, letters, split

_ENCRYPTED = "-----BEGIN PGP MESSAGE-----"


@dataclass(frozen=True)
class Words:
    own: str = ""
    quoted: tuple[str, ...] = ()


def words_of(contents: Contents) -> Words:
    """Raises Doubtful."""
    body = split(_text(contents.body))
    files = [(name, split(page.text, len(contents.files))) for name, page in contents.files]
    sources = [body, *(file for _, file in files)]
    if any(_ENCRYPTED in source.own for source in sources):
        raise Doubtful(Doubt("encrypted"))
    if not _is_too_long(sources):
        _check_lines(sources, [*contents.body, *(page for _, page in contents.files)])
        if contents.plain != contents.body:
            _check_parts_agree(body, _text(contents.body), _text(contents.plain))
        if files or contents.documents:
            sources = _one_with_orders(body, files, contents.documents)
    return Words("\n".join(line for each in sources for line in each.own), tuple(body.quoted))


def orders_in(lines: Iterable[str]) -> list[str]:
    return normalised_orders("\n".join(lines))


def _text(pages: Sequence[Page]) -> str:
    return "\n".join(page.text for page in pages)


def _is_too_long(sources: Sequence[Split]) -> bool:
    """The reader of orders will refuse it, so there is no need to look closer."""
    lines = [line for source in sources for line in source.own]
    typed = sum(bool(uncommented(line)) for line in lines)
    return typed > MOST_LINES or sum(map(len, lines)) > MOST_CHARACTERS


def _refuse(kind: DoubtKind, lines: Sequence[str]) -> None:
    if lines:
        raise Doubtful(about(kind, lines))


def _check_lines(sources: Sequence[Split], pages: Sequence[Page]) -> None:
    own = {line for source in sources for line in source.own}
    struck = (line for page in pages for line in page.struck if line.strip() in own)
    _refuse("struck_out", orders_in(struck))
    _refuse("unmarked_quote", orders_in(line for source in sources for line in source.wedged))
    signed = orders_in(line for source in sources for line in source.signature)
    _refuse("below_signature", [line for line in signed if follows_grammar(line.split())])


def _check_parts_agree(body: Split, html: str, plain: str) -> None:
    """By their letters alone, as a plain part is often wrapped, starred or run together."""
    other = split(plain)
    orders, others = orders_in(body.own), orders_in(other.own)
    if orders == others or not (others or other.quoted):  # "This mail is in HTML."
        return
    unmarked = (line for line in plain.split("\n") if not is_quoted(line.lstrip()))
    missing = _missing(orders, " ".join(other.own)) and _missing(orders, " ".join(unmarked))
    _refuse("parts_disagree", missing or _missing(others, html))


def _missing(orders: Sequence[str], text: str) -> list[str]:
    """The orders that the text lacks, or has out of turn."""
    whole, at, missing = letters(text), 0, []
    for order in orders:
        found = whole.find(letters(order), at)
        if found < 0:
            missing.append(order)
        else:
            at = found + len(letters(order))
    return missing


def _one_with_orders(
    body: Split, files: Sequence[tuple[str, Split]], documents: Sequence[str]
) -> list[Split]:
    """Everything, less any file that only repeats the orders."""
    in_body = orders_in(body.own)
    orders, kept, names = in_body, [body], []
    for name, file in files:
        found = orders_in(file.own)
        names += [name] if found else []
        if found and orders and found != orders:
            _refuse("body_and_file" if in_body else "several_files", names)
        if not (found and orders):
            kept.append(file)
        orders = orders or found
    if not orders:
        _refuse("unreadable_file", documents)
    return kept
