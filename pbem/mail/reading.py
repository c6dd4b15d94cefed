"""What the referee takes from a mail: who sent it, to which seat, and his own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from email.utils import getaddresses

from pbem.mail.addresses import Tag, find_tags, plain_address
from pbem.mail.decoding import decode_text, header, message_id, part_text, raw_headers
from pbem.mail.quotes import html_to_text, own_words
from pbem.mail.robots import Kind, kind_by_form, kind_by_words

_RECIPIENT_HEADERS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
_UNKNOWN_TYPE = "application/octet-stream"


@dataclass(frozen=True)
class Incoming:
    kind: Kind
    sender: str | None
    """None unless there is one From header with one address."""
    tags: tuple[Tag, ...]
    message_id: str | None
    in_reply_to: str | None
    date: str
    """As the sender's program wrote it. It tells mails apart, and is no proof of time."""
    headers: str
    text: str
    """The sender's own words, then those of any attached text file. Empty for a robot."""


def read_mail(raw: bytes) -> Incoming:
    raw = _without_byte_order_mark(raw)
    message = message_from_bytes(raw)
    kind, text = kind_by_form(message), ""
    if kind is Kind.ORDERS:
        text = _text(message)
        kind = kind_by_words(text)
    recipients = [value for name in _RECIPIENT_HEADERS for value in raw_headers(message, name)]
    return Incoming(
        kind=kind,
        sender=_sender(message),
        tags=find_tags(" ".join(recipients), header(message, "Subject")),
        message_id=message_id(message, "Message-ID"),
        in_reply_to=message_id(message, "In-Reply-To"),
        date=header(message, "Date"),
        headers=decode_text(re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0]),
        text=text if kind is Kind.ORDERS else "",
    )


def _without_byte_order_mark(raw: bytes) -> bytes:
    """A mail written in a text editor, for the local mailbox, may start with one."""
    marked = raw.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    return decode_text(raw).encode() if marked else raw


def _sender(message: Message) -> str | None:
    senders = raw_headers(message, "From")
    if len(senders) != 1:
        return None
    # A name with an unquoted comma comes out as a further "address", without an @.
    addresses = {address.lower() for _, address in getaddresses(senders) if "@" in address}
    try:
        return plain_address(addresses.pop()) if len(addresses) == 1 else None
    except ValueError:
        return None


def _text(message: Message) -> str:
    files = [part_text(part) for part in _leaves(message) if _is_text_file(part)]
    return "\n".join(filter(None, map(own_words, [_body(message), *files])))


def _children(part: Message) -> list[Message]:
    """The parts of a multipart. A forwarded mail is not the sender's words, so it has none."""
    payload = part.get_payload() if part.get_content_maintype() == "multipart" else None
    if not isinstance(payload, list):
        return []
    return [child for child in payload if isinstance(child, Message)]


def _leaves(part: Message) -> Iterator[Message]:
    if children := _children(part):
        for child in children:
            yield from _leaves(child)
    else:
        yield part


def _body(part: Message) -> str:
    if part.get_content_type() == "multipart/alternative":
        # HTML first: some programs run the lines of their plain part together.
        choices = sorted(_children(part), key=lambda c: c.get_content_type() == "text/plain")
        return next((text for text in map(_body, choices) if text.strip()), "")
    if children := _children(part):
        return "\n".join(map(_body, children))
    if _is_file(part):
        return ""
    if part.get_content_type() == "text/html":
        return html_to_text(part_text(part))
    return part_text(part) if part.get_content_type() == "text/plain" else ""


def _file_name(part: Message) -> str:
    try:
        return (part.get_filename() or "").lower()
    except (TypeError, ValueError):  # Mangled RFC 2231 parameters.
        return ""


def _is_file(part: Message) -> bool:
    return bool(_file_name(part)) or part.get_content_disposition() == "attachment"


def _is_text_file(part: Message) -> bool:
    name = _file_name(part)
    if part.get_content_type() == _UNKNOWN_TYPE:
        return name.endswith(".txt")
    return (
        _is_file(part)
        and part.get_content_type() == "text/plain"
        and not name.endswith((".asc", ".sig", ".json", ".vcf"))
    )
