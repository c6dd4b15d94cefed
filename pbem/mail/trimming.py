"""Lighter forms of a mail, for a server that refuses its size or content."""

from email import message_from_bytes, policy
from enum import IntEnum

from pbem.mail.compose import wire_bytes


class Trim(IntEnum):
    """How much of a mail is left out, for a server that refuses its size or content."""

    WHOLE = 0
    NO_ATTACHMENTS = 1
    TEXT_ALONE = 2


def as_plain_text(data: bytes, text: str) -> bytes:
    """A mail with the same headers, whose whole body is `text`."""
    message = message_from_bytes(data, policy=policy.default)
    message.clear_content()
    message.set_content(text, cte="quoted-printable")
    return wire_bytes(message)
