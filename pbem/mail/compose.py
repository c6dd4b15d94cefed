"""Building the bytes of a mail, whole or trimmed."""

import hashlib
import re
import secrets
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP, EmailPolicy
from email.utils import format_datetime
from enum import IntEnum

from pbem.mail.addresses import domain_of, plain_address
from pbem.mail.decoding import message_ids, one_line


@dataclass(frozen=True)
class Attachment:
    """A file that goes with a mail."""

    filename: str
    mime_type: str
    data: bytes


@dataclass(frozen=True)
class Rendered:
    """The subject, text, HTML and files of a mail."""

    subject: str
    text: str
    html: str
    inline: tuple[Attachment, ...] = ()
    """Pictures that the HTML shows as `cid:FILENAME`."""
    attachments: tuple[Attachment, ...] = ()


_LONGEST_HEADER = 200
_FILE_HERE = b"=_file"
"""Stands for a file's data. No text can hold it, since quoted-printable escapes every `=`."""


class _WirePolicy(EmailPolicy):
    """Folds only the headers that hold words, whose encoded words must be short (RFC 2047).

    At 78 columns a long Message-ID would be folded into encoded words, which breaks the thread.
    """

    def fold_binary(self, name: str, value: str) -> bytes:
        if name in ("From", "Subject") and not value.isascii():
            return SMTP.clone(max_line_length=76).fold_binary(name, value)
        return super().fold_binary(name, value)


_WIRE = _WirePolicy(linesep="\r\n", max_line_length=998)


@dataclass(frozen=True)
class Heading:
    """What goes in the headers of an outgoing mail."""

    sender: str
    sender_name: str
    recipient: str
    reply_to: str
    date: datetime
    message_id: str
    references: tuple[str, ...]
    """The ids above this mail in its thread, its parent last."""
    is_answer: bool
    """Whether it answers a mail from the recipient."""
    verdict: str | None = None
    """What became of the mail that it answers: accepted, proposed or refused."""


def new_message_id(address: str) -> str:
    """A wholly random Message-ID, which tells nothing of the mail to anyone else."""
    return f"<{secrets.token_hex(12)}@{domain_of(address)}>"


def is_own_id(message_id: str) -> bool:
    """Whether an id has the form of the referee's own, with or without a report's mark."""
    return re.match(r"<[0-9a-f]{24}(?:\.[0-9a-f]{12})?@", message_id) is not None


def compose(heading: Heading, content: Rendered) -> bytes:
    """Build the bytes of a mail. Raises ValueError if an address is not a plain one."""
    message = EmailMessage()
    message["From"] = Address(_header_text(heading.sender_name), addr_spec=heading.sender)
    message["To"] = plain_address(heading.recipient)
    message["Reply-To"] = plain_address(heading.reply_to)
    message["Subject"] = _header_text(content.subject)
    message["Date"] = format_datetime(heading.date)
    message["Message-ID"] = heading.message_id
    if references := message_ids(" ".join(heading.references)):
        message["In-Reply-To"] = references[-1]
    # Some providers replace the Message-ID. Replies and bounces still bring this copy back.
    message["References"] = " ".join((*references, heading.message_id))
    message["Auto-Submitted"] = "auto-replied" if heading.is_answer else "auto-generated"
    message["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    if heading.verdict:
        message["X-Pbem-Verdict"] = heading.verdict
    message.set_content(content.text, cte="quoted-printable")
    _add_html(message, content, heading.message_id.strip("<>"))
    for file in content.attachments:
        kind, subtype = file.mime_type.split("/")
        params = {"charset": "utf-8"} if kind == "text" else {}
        message.add_attachment(b"", kind, subtype, filename=file.filename, params=params)
    _set_boundaries(message, heading.message_id)
    return _with_files(message, [*content.inline, *content.attachments])


def _with_files(message: EmailMessage, files: Sequence[Attachment]) -> bytes:
    """The bytes of a mail, with each file's data in the empty part that was added for it.

    The library would encode and write the data line by line, which takes as long as a picture.
    """
    for part in message.walk():
        if part.get("Content-Transfer-Encoding") == "base64":
            part.set_payload(_FILE_HERE.decode())
    first, *rests = wire_bytes(message).split(b"\r\n\r\n" + _FILE_HERE)
    pieces = [first]
    for file, rest in zip(files, rests, strict=True):
        coded = b64encode(file.data)
        lines = [coded[start : start + 76] for start in range(0, len(coded), 76)]
        pieces += [b"\r\n".join([b"", b"", *lines, b""]), rest]
    return b"".join(pieces)


def wire_bytes(message: EmailMessage) -> bytes:
    return message.as_bytes(policy=_WIRE)


def _add_html(message: EmailMessage, content: Rendered, unique: str) -> None:
    # Some programs show the wrong picture when two mails of a thread share a Content-ID.
    ids = {picture.filename: f"{picture.filename}.{unique}" for picture in content.inline}
    html = content.html
    for name, content_id in ids.items():
        html = html.replace(f'src="cid:{name}"', f'src="cid:{content_id}"')
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    *_, html_part = message.iter_parts()
    for picture in content.inline:
        html_part.add_related(
            b"",
            *picture.mime_type.split("/"),
            cid=f"<{ids[picture.filename]}>",
            filename=picture.filename,
            disposition="inline",
        )


def _set_boundaries(message: EmailMessage, message_id: str) -> None:
    """Give the parts boundaries with `=_`, which no encoded part holds, to spare a search."""
    unique = hashlib.sha256(message_id.encode()).hexdigest()[:16]
    for depth, part in enumerate(part for part in message.walk() if part.is_multipart()):
        part.set_boundary(f"=_{depth}_{unique}")


def _header_text(text: str) -> str:
    """The text as one line, with nothing that would decode to a break and a new header."""
    return one_line(text).replace("=?", "= ?")[:_LONGEST_HEADER]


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
