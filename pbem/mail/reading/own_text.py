"""The one text of a mail that may hold orders. Where there could be two, nothing is guessed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pbem.language.reader import normalised_orders
from pbem.language.syntax import follows_grammar
from pbem.mail.reading.doubts import Doubt, Doubtful, DoubtKind, about, shown
from pbem.mail.reading.edited_quotes import typed_in_quote, without_headings
from pbem.mail.reading.html import Page
from pbem.mail.reading.parts import Contents
from pbem.mail.reading.quote_headings import Marks, is_order
from pbem.mail.reading.quoted_mail import Original, as_stored, find_original, letters
from pbem.mail.reading.quotes import COPIED_PROSE, Split, Splitter, is_quoted
from pbem.mail.reading.wrapped_remarks import remark_ends

_ENCRYPTED = "-----BEGIN PGP MESSAGE-----"
_PROSE = 40
"""How many letters make a line that nobody would write again by chance."""


@dataclass(frozen=True)
class Known:
    """What the referee knows of a mail's sender before it reads the body."""

    marks: Marks
    is_player: bool = False
    """The mail has his token, and comes from his address."""
    sent: Mapping[str, str] = field(default_factory=dict)
    """The words of the latest mails to him, by their ids, the newest first."""
    followed_up: str = ""
    """His own earlier words, if he replies to his own mail."""
    is_command: Callable[[str], bool] = field(default=lambda _: False)


@dataclass(frozen=True)
class Words:
    """What the sender himself wrote in a mail."""

    own: str
    unread: tuple[str, ...]
    """Lines of his that stand in the quote or the signature, and are no orders."""
    parent: str | None
    """The id of the referee's mail that he answers."""


def own_words(contents: Contents, known: Known, named: str | None) -> Words:
    """The sender's own words. `named` is the mail that his headers answer. Raises Doubtful."""
    original = find_original(_text(contents.body), named, known.sent)
    if original and known.followed_up:
        versions = [f"{known.followed_up}\n{version}" for version in original.versions]
        original = replace(original, words=as_stored(versions))
    splitter = Splitter(known.marks, original)
    body = splitter.split(_text(contents.body))
    files = [(name, splitter.split(page.text)) for name, page in contents.files]
    sources = [body, *(file for _, file in files)]
    if any(_ENCRYPTED in source.own for source in sources):
        raise Doubtful(Doubt("encrypted"))
    _check_lines(sources, [*contents.body, *(page for _, page in contents.files)])
    if contents.plain != contents.body:
        plain = _text(contents.plain)
        other = Splitter(known.marks, original).split(plain)
        _check_parts_agree(body, other, _text(contents.body), plain)
    if files or contents.documents:
        sources = _one_with_orders(body, files, contents.documents)
    own = [line for source in sources for line in source.own]
    unread, parent = _check_quote(body, own, original, known, named) if original else ([], named)
    for source in sources:
        wrapped = source is body and any(page.is_wrapped for page in contents.body)
        _check_remarks(source.own, known, original, wrapped=wrapped)
    unread += (line for source in sources for line in source.signature if line)
    return Words("\n".join(own).strip("\n"), shown(unread), parent)


def _orders_in(lines: Iterable[str]) -> list[str]:
    return normalised_orders("\n".join(lines))


def _text(pages: Sequence[Page]) -> str:
    return "\n".join(page.text for page in pages)


def _refuse(kind: DoubtKind, lines: Sequence[str]) -> None:
    if lines:
        raise Doubtful(about(kind, lines))


def _check_lines(sources: Sequence[Split], pages: Sequence[Page]) -> None:
    own = {line for source in sources for line in source.own}
    struck = (line for page in pages for line in page.struck if line.strip() in own)
    _refuse("struck_out", _orders_in(struck))
    _refuse("unmarked_quote", _orders_in(line for source in sources for line in source.wedged))
    signed = _orders_in(line for source in sources for line in source.signature)
    _refuse("below_signature", [line for line in signed if follows_grammar(line.split())])


def _check_quote(
    body: Split, own: Sequence[str], original: Original, known: Known, named: str | None
) -> tuple[list[str], str | None]:
    """Refuse orders typed in the quote. Returns the other lines typed there, and the parent."""
    copied = [line for line in own if len(letters(line)) >= _PROSE and original.has(line)]
    if sum(len(line) for line in copied if not _orders_in([line])) >= COPIED_PROSE:
        raise Doubtful(about("unmarked_quote", _orders_in(own)))
    if named is not None and named not in known.sent:
        return [], named  # Its words are no longer kept, so there is nothing to compare with.
    typed = typed_in_quote(body.quoted, original, known.marks)
    quote = list(without_headings(body.quoted, original, known.marks))
    if named is None and not original.is_source_of([q for q in quote if not is_order(q)]):
        return [line for line in typed if _orders_in([line]) or known.is_command(line)], None
    orders = _orders_in(own)
    edited = dict.fromkeys(_orders_in(typed))
    _refuse("edited_quote", [order for order in edited if order not in orders])
    is_quoted_from = any(map(original.has_sentence, quote))
    unread = [line for line in typed if not original.has(line) and line not in own]
    return unread, original.message_id if is_quoted_from else named


def _check_remarks(
    own: Sequence[str], known: Known, original: Original | None, *, wrapped: bool
) -> None:
    """Refuse an order that may be the wrapped end of a remark. `say` minds its own lines."""
    for above, line in remark_ends(own, wrapped=wrapped):
        if known.is_command(above) or (original and original.has_sentence(above)):
            continue
        runs = known.is_command(line) or any(follows_grammar(o.split()) for o in _orders_in([line]))
        _refuse("wrapped_remark", [above, line] if runs else [])


def _check_parts_agree(body: Split, other: Split, html: str, plain: str) -> None:
    """Refuse a mail whose HTML and plain parts give different orders, by their letters alone."""
    orders, others = _orders_in(body.own), _orders_in(other.own)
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
    """The body and files, less any file that repeats the orders. Refuses two that differ."""
    in_body = _orders_in(body.own)
    orders, kept, names = in_body, [body], []
    for name, file in files:
        found = _orders_in(file.own)
        names += [name] if found else []
        if found and orders and found != orders:
            _refuse("body_and_file" if in_body else "several_files", names)
        if not (found and orders):
            kept.append(file)
        orders = orders or found
    if not orders:
        _refuse("unreadable_file", documents)
    return kept
