"""What a bounce says failed. It holds a report and its token, so none of its text is kept."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message

from flufl.bounce import all_failures

from pbem.mail.addresses import Tag, find_tags, plain_address
from pbem.mail.decoding import header, message_ids, part_text, raw_headers
from pbem.mail.parsing import parse

logging.getLogger("flufl.bounce").addHandler(logging.NullHandler())

_LOOKED_AT = 50_000
"""Bytes or characters. A notice stands at the top, and the library is slow on long mail."""
_MOST = 20
_RETURNED_HEADER = re.compile(r"(?im)^[> ]{0,9}(message-id|reply-to|subject):\s{0,9}(.*)")
_STATUS = re.compile(r"(?<![0-9.])[45]\.[0-7]\.[0-9]{1,3}(?!\.?[0-9])")
_DELAY = re.compile(r"delay|warning|still being retried|could not send message for", re.I)


@dataclass(frozen=True)
class Bounce:
    """Anyone can write one: believe it only if an id or a tag is of a mail that was sent."""

    failed: bool
    """False if the mail is only delayed, or was delivered."""
    message_ids: tuple[str, ...]
    tags: tuple[Tag, ...]
    recipients: tuple[str, ...]
    status: str
    """Such as "5.1.1" (RFC 3463), or empty."""


def named_failures(raw: bytes) -> tuple[frozenset[bytes], frozenset[bytes]]:
    """The addresses that a notice in any server's own words gives as delayed, and as failed."""
    try:
        delayed, failed = all_failures(parse(raw[:_LOOKED_AT]))
    except Exception:  # Its many detectors expect sound mail.
        return frozenset(), frozenset()
    return delayed, failed


def read_bounce(message: Message, raw: bytes) -> Bounce:
    parts = list(message.walk())
    texts = (part_text(part) for part in parts if part.get_content_maintype() == "text")
    text = "\n".join(each[:_LOOKED_AT] for each in texts)[: 2 * _LOOKED_AT]
    returned = [(name.lower(), value) for name, value in _RETURNED_HEADER.findall(text)] + [
        (name, header(part, name))
        for part in parts[1:]
        for name in ("message-id", "reply-to", "subject")
    ]
    ids = message_ids(
        " ".join(value for name, value in returned if name == "message-id")
        + " ".join(raw_headers(message, "In-Reply-To"))
    )
    tagged = " ".join(value for name, value in returned if name != "message-id")
    failed, recipients, status = _by_report(parts) or _by_words(message, raw, text)
    found = _STATUS.search(status)
    return Bounce(
        failed=failed,
        message_ids=ids[:_MOST],
        tags=tuple(dict.fromkeys(find_tags(tagged, tagged)))[:_MOST],
        recipients=_addresses(recipients)[:_MOST] if failed else (),
        status=found[0] if found else "",
    )


def _by_report(parts: list[Message]) -> tuple[bool, list[str], str] | None:
    """RFC 3464."""
    blocks = [part for part in parts if "Action" in part]
    if not blocks:
        return None
    failed = [block for block in blocks if header(block, "Action").lower().startswith("fail")]
    names = ("Original-Recipient", "Final-Recipient")
    recipients = [header(block, name).rpartition(";")[2] for block in failed for name in names]
    return bool(failed), recipients, header((failed or blocks)[0], "Status")


def _by_words(message: Message, raw: bytes, text: str) -> tuple[bool, list[str], str]:
    listed = list(filter(None, header(message, "X-Failed-Recipients").split(",")))
    named = sorted(address.decode("ascii", "replace") for address in named_failures(raw)[1])
    delayed = _DELAY.search(header(message, "Subject")) is not None
    return bool(listed) or (bool(named) and not delayed), listed or named, text


def _addresses(texts: list[str]) -> tuple[str, ...]:
    found = []
    for text in texts:
        with suppress(ValueError):
            found.append(plain_address(text.strip(" <>")))
    return tuple(dict.fromkeys(found))
