"""What the referee takes from a mail: who sent it, to which seat, and his own words."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import getaddresses

from pbem.language.reader import is_surely_order
from pbem.mail.addresses import Tag, find_tags, plain_address
from pbem.mail.compose import is_own_id
from pbem.mail.decoding import decode_text, header, message_ids, one_line, raw_headers
from pbem.mail.limits import LARGEST_MAIL
from pbem.mail.reading.automatic_mail import Kind, is_surely_automatic, kind_by_form, kind_by_words
from pbem.mail.reading.bounces import Bounce, read_bounce
from pbem.mail.reading.doubts import Doubt, Doubtful
from pbem.mail.reading.own_text import Known, own_words
from pbem.mail.reading.parsing import as_sent, head_of, parse, parse_head
from pbem.mail.reading.parts import contents_of
from pbem.mail.reading.quote_headings import Marks

_RECIPIENT_HEADERS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
_LONGEST_SUBJECT = 200
_MOST_RECIPIENTS = 20
_GREETINGS = 3
"""How many lines of prose a person may put above his orders."""
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


@dataclass(frozen=True)
class Incoming:
    """A mail that has come in, as the referee reads it."""

    kind: Kind
    sender: str | None
    """The sender's address. None unless there is one From header with one address."""
    recipients: tuple[str, ...]
    """The addresses in To and Cc, less those that bear a token."""
    tags: tuple[Tag, ...]
    subject: str
    message_id: str | None
    in_reply_to: str | None
    parent: str | None
    """The referee's own id of the mail that this one answers, whatever id the provider gave it."""
    date: str
    """The Date header as it was written. It tells mails apart, and is no proof of time."""
    authentication: str
    """The topmost Authentication-Results."""
    headers: str
    text: str = ""
    """The sender's own words and any order file. Empty for a robot, and if there is a doubt."""
    unread: tuple[str, ...] = ()
    """Lines that he typed in the quote or the signature, which never run."""
    doubt: Doubt | None = None
    bounce: Bounce | None = None


def read_mail(
    raw: bytes, *, oversized: bool = False, recall: Callable[[Incoming], Known] | None = None
) -> Incoming:
    """Read a mail. Of an `oversized` one, only the headers are read.

    `recall` is given the mail as its headers show it, and tells what was sent to its sender.
    """
    raw = as_sent(raw)
    head = parse_head(raw)
    mail = _by_headers(head, raw)
    known = recall(mail) if recall else _known_from_headers(mail, head)
    # A relay or an odd subject can make a player's own mail look automatic.
    is_players = known.is_player and not is_surely_automatic(head) and "List-Post" not in head
    try:
        if oversized:
            raise Doubtful(Doubt("too_large", most=LARGEST_MAIL))
        return _with_body(mail, parse(raw), known, is_players=is_players)
    except Doubtful as error:
        if mail.kind is Kind.ORDERS or is_players:
            return replace(mail, kind=Kind.ORDERS, doubt=error.doubt)
        return replace(mail, bounce=read_bounce(head)) if mail.kind is Kind.BOUNCE else mail


def _known_from_headers(mail: Incoming, head: Message) -> Known:
    """What is known with no database to ask: the recipients are taken for the referee."""
    recipients = _ADDRESS.findall(" ".join(raw_headers(head, "To")).lower())
    addresses = tuple(re.sub(r"\+.*@", "@", address) for address in recipients[:5])
    return Known(Marks(addresses, subject=mail.subject))


def _by_headers(head: Message, raw: bytes) -> Incoming:
    def ids(name: str) -> tuple[str, ...]:
        return message_ids(" ".join(raw_headers(head, name)))

    nearest_first = (*ids("In-Reply-To"), *reversed(ids("References")))
    return Incoming(
        kind=kind_by_form(head),
        sender=_sender(head),
        recipients=_recipients(head),
        tags=_tags(head),
        subject=one_line(header(head, "Subject"))[:_LONGEST_SUBJECT],
        message_id=next(iter(ids("Message-ID")), None),
        in_reply_to=next(iter(ids("In-Reply-To")), None),
        parent=next(filter(is_own_id, nearest_first), None),
        date=header(head, "Date"),
        authentication=next(iter(raw_headers(head, "Authentication-Results")), ""),
        headers=decode_text(head_of(raw)),
    )


def _with_body(mail: Incoming, message: Message, known: Known, *, is_players: bool) -> Incoming:
    kind = kind_by_form(message)
    if kind is Kind.ORDERS or (is_players and not is_surely_automatic(message)):
        words = own_words(contents_of(message), known, mail.parent)
        if kind is Kind.ORDERS or _opens_with_orders(words.own, known):
            kind = kind_by_words(words.own)
        if kind is Kind.ORDERS:
            return replace(
                mail, kind=kind, text=words.own, unread=words.unread, parent=words.parent
            )
    bounce = read_bounce(message) if kind is Kind.BOUNCE else None
    return replace(mail, kind=kind, bounce=bounce)


def _opens_with_orders(text: str, known: Known) -> bool:
    """Whether a text starts with orders. An away message has them only in what it repeats."""
    lines = [line for line in text.split("\n") if line][: _GREETINGS + 1]
    return any(is_surely_order(line) or known.is_command(line) for line in lines)


def _recipients(head: Message) -> tuple[str, ...]:
    named = " ".join(value for name in ("To", "Cc") for value in raw_headers(head, name))
    found = dict.fromkeys(_ADDRESS.findall(named.lower()))
    return tuple(address for address in found if not find_tags(address, ""))[:_MOST_RECIPIENTS]


def _tags(head: Message) -> tuple[Tag, ...]:
    recipients = [value for name in _RECIPIENT_HEADERS for value in raw_headers(head, name)]
    return find_tags(" ".join(recipients), header(head, "Subject"))


def _sender(head: Message) -> str | None:
    """The one address in From. A name may hold an unquoted comma, bracket or @."""
    senders = raw_headers(head, "From")
    if len(senders) != 1:
        return None
    unquoted = re.sub(r'"(?:\\.|[^"\\])*"', "", senders[0]).lower()
    name, bracket, address = unquoted.removesuffix(">").rpartition("<")
    if bracket and set(_ADDRESS.findall(name)) <= {address}:
        with suppress(ValueError):
            return plain_address(address)
    try:
        addresses = {address.lower() for _, address in getaddresses(senders) if "@" in address}
        return plain_address(addresses.pop()) if len(addresses) == 1 else None
    except (ValueError, RecursionError):
        return None
