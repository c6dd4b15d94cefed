"""What the referee takes from a mail: who sent it, to which seat, and his own words."""

from dataclasses import dataclass, replace
from email.message import Message
from email.utils import getaddresses

from pbem.mail.addresses import Tag, find_tags, plain_address
from pbem.mail.bounces import Bounce, read_bounce
from pbem.mail.contents import contents_of
from pbem.mail.decoding import decode_text, header, message_ids, one_line, raw_headers
from pbem.mail.doubts import Doubt, Doubtful
from pbem.mail.limits import LARGEST_MAIL
from pbem.mail.parsing import as_sent, head_of, parse, parse_head
from pbem.mail.robots import Kind, kind_by_form, kind_by_words
from pbem.mail.words import words_of

_RECIPIENT_HEADERS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
_LONGEST_SUBJECT = 200


@dataclass(frozen=True)
class Incoming:
    kind: Kind
    sender: str | None
    """None unless there is one From header with one address."""
    tags: tuple[Tag, ...]
    subject: str
    message_id: str | None
    in_reply_to: str | None
    references: tuple[str, ...]
    date: str
    """As the sender's program wrote it. It tells mails apart, and is no proof of time."""
    authentication: str
    """The topmost Authentication-Results."""
    headers: str
    text: str = ""
    """The sender's own words and any order file. Empty for a robot, and if there is a doubt."""
    quoted: tuple[str, ...] = ()
    doubt: Doubt | None = None
    bounce: Bounce | None = None


def read_mail(raw: bytes, *, oversized: bool = False) -> Incoming:
    """Of an `oversized` mail, only the headers are read."""
    raw = as_sent(raw)
    head = parse_head(raw)
    mail = _by_headers(head, raw)
    if oversized:
        return _unread(mail, head, Doubt("too_large", most=LARGEST_MAIL))
    try:
        return _with_body(mail, parse(raw), raw)
    except Doubtful as error:
        return _unread(mail, head, error.doubt)


def _by_headers(head: Message, raw: bytes) -> Incoming:
    def ids(name: str) -> tuple[str, ...]:
        return message_ids(" ".join(raw_headers(head, name)))

    return Incoming(
        kind=kind_by_form(head, b""),
        sender=_sender(head),
        tags=_tags(head),
        subject=one_line(header(head, "Subject"))[:_LONGEST_SUBJECT],
        message_id=next(iter(ids("Message-ID")), None),
        in_reply_to=next(iter(ids("In-Reply-To")), None),
        references=ids("References"),
        date=header(head, "Date"),
        authentication=next(iter(raw_headers(head, "Authentication-Results")), ""),
        headers=decode_text(head_of(raw)),
    )


def _unread(mail: Incoming, head: Message, doubt: Doubt) -> Incoming:
    if mail.kind is Kind.BOUNCE:
        return replace(mail, bounce=read_bounce(head, b""))
    return replace(mail, doubt=doubt) if mail.kind is Kind.ORDERS else mail


def _with_body(mail: Incoming, message: Message, raw: bytes) -> Incoming:
    kind = kind_by_form(message, raw)
    if kind is not Kind.ORDERS:
        bounce = read_bounce(message, raw) if kind is Kind.BOUNCE else None
        return replace(mail, kind=kind, bounce=bounce)
    words = words_of(contents_of(message))
    kind = kind_by_words(words.own)
    if kind is not Kind.ORDERS:
        return replace(mail, kind=kind)
    return replace(mail, text=words.own, quoted=words.quoted)


def _tags(head: Message) -> tuple[Tag, ...]:
    recipients = [value for name in _RECIPIENT_HEADERS for value in raw_headers(head, name)]
    return find_tags(" ".join(recipients), header(head, "Subject"))


def _sender(head: Message) -> str | None:
    senders = raw_headers(head, "From")
    if len(senders) != 1:
        return None
    try:
        # A name with an unquoted comma comes out as a further "address", without an @.
        addresses = {address.lower() for _, address in getaddresses(senders) if "@" in address}
        return plain_address(addresses.pop()) if len(addresses) == 1 else None
    except (ValueError, RecursionError):
        return None
