"""What a mail shows, before it is given addresses and headers."""

from dataclasses import dataclass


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
