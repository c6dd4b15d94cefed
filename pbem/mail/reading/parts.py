"""Sorting the parts of a mail into its body and its files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from pathlib import PurePosixPath

from pbem.mail.decoding import decoded_words, parameter, part_bytes, part_text
from pbem.mail.limits import MOST_TEXT, TAG_WEIGHT
from pbem.mail.reading.doubts import Doubt, Doubtful, about, check_limit
from pbem.mail.reading.html import Page, read_html
from pbem.text_files import is_document

_PLAIN, _HTML = "text/plain", "text/html"
_TEXT_ENDINGS = (".txt", ".text", ".md", ".ord", ".orders")
_OTHER_ENDINGS = (".asc", ".sig", ".json", ".vcf", ".ics")
_TEXT_TYPES = (_PLAIN, _HTML, "text/markdown", "text/x-markdown")
_DOCUMENT_ENDINGS = (
    *(".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf"),
    *(".csv", ".ods", ".xls", ".xlsx", ".dat", ".eml", ".zip"),
)
_DOCUMENT_TYPES = ("application/ms-tnef", "message/rfc822", "text/enriched", "text/rtf")


@dataclass
class Contents:
    """The parts of a mail that may hold orders."""

    body: list[Page] = field(default_factory=list)
    plain: list[Page] = field(default_factory=list)
    """The same body by its plain parts, where HTML was preferred."""
    files: list[tuple[str, Page]] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    """The names of files that may hold orders, and cannot be read."""


def contents_of(message: Message) -> Contents:
    """Sort a mail's parts into its body and its files. Raises Doubtful."""
    contents, pages, size = Contents(), {}, 0
    for part in _leaves(message):
        name = _file_name(part)
        if part.get_content_type() == "application/pgp-encrypted":
            raise Doubtful(Doubt("encrypted"))
        if _is_document(part, name):
            contents.documents.append(name or part.get_content_type())
        elif _is_text(part, name):
            if is_document(part_bytes(part)):
                raise Doubtful(about("unreadable_file", [name]))
            # No encoding takes more than four bytes for a character.
            check_limit(MOST_TEXT, size + len(part_bytes(part)) // 4, "too_much_text")
            text = part_text(part)
            is_html = part.get_content_type() == _HTML
            size += max(len(text), TAG_WEIGHT * text.count("<") if is_html else 0)
            check_limit(MOST_TEXT, size, "too_much_text")
            is_flowed = parameter(part, "format") == "flowed"
            page = read_html(text) if is_html else Page(text, is_wrapped=not is_flowed)
            if name or part.get_content_disposition() == "attachment":
                contents.files.append((name or part.get_content_type(), page))
            elif page.text.strip():
                pages[id(part)] = page
    # HTML first: some programs run the lines of their plain part together.
    contents.body = _body(message, pages, _HTML)
    contents.plain = _body(message, pages, _PLAIN)
    return contents


def _children(part: Message) -> list[Message]:
    """The parts of a multipart. A forwarded mail is not the sender's words, so it has none."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return []
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _leaves(part: Message) -> Iterator[Message]:
    if children := _children(part):
        for child in children:
            yield from _leaves(child)
    else:
        yield part


def _body(part: Message, pages: dict[int, Page], preferred: str) -> list[Page]:
    if id(part) in pages:
        return [pages[id(part)]]
    children = _children(part)
    if part.get_content_type() == "multipart/alternative":
        children.sort(key=lambda c: (c.get_content_type() == _PLAIN) != (preferred == _PLAIN))
        return next(filter(None, (_body(child, pages, preferred) for child in children)), [])
    return [page for child in children for page in _body(child, pages, preferred)]


def _file_name(part: Message) -> str:
    try:
        return decoded_words(part.get_filename() or "")
    except (TypeError, ValueError):  # Mangled RFC 2231 parameters.
        return ""


def _is_document(part: Message, name: str) -> bool:
    return name.lower().endswith(_DOCUMENT_ENDINGS) or part.get_content_type() in _DOCUMENT_TYPES


def _is_text(part: Message, name: str) -> bool:
    ending = PurePosixPath(name.lower()).suffix
    if part.get_content_type() == "application/octet-stream" and name and not ending:
        return b"\0" not in part_bytes(part)
    return ending in _TEXT_ENDINGS or (
        part.get_content_type() in _TEXT_TYPES and ending not in _OTHER_ENDINGS
    )
