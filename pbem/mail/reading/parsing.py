"""Bytes to a tree of parts, stopping at the first limit that is passed.

The `compat32` policy is used, as it survives headers that crash the default one.
"""

import re
from contextlib import suppress
from email.message import Message
from email.parser import BytesParser
from typing import Any

import webencodings
from asn1crypto.cms import ContentInfo

from pbem.mail import limits
from pbem.mail.decoding import part_bytes
from pbem.mail.reading.doubts import Doubt, Doubtful, check_limit

_BLANK_LINE = re.compile(rb"\n\r?\n|\r\r")
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
# The library takes quadratic time over long headers, above all those with parameters.
_LONGEST_HEADER = 10_000
_LONGEST_CONTENT_HEADER = 2_000


def as_sent(raw: bytes) -> bytes:
    """A mail without the byte-order mark and blank lines that a text editor puts before it."""
    with suppress(UnicodeError):
        text, _ = webencodings.decode(raw, webencodings.UTF8, "surrogateescape")
        raw = text.encode("utf-8", "surrogateescape")
    return raw.lstrip(b"\r\n") if re.match(rb"[\r\n]+[!-9;-~]+:", raw) else raw


def head_of(raw: bytes) -> bytes:
    return _BLANK_LINE.split(raw[: limits.LARGEST_HEADERS], maxsplit=1)[0].rstrip()


def parse_head(raw: bytes) -> Message:
    """Parse a mail's headers alone. It never fails."""
    return BytesParser(_Part).parsebytes(head_of(raw), headersonly=True)


def parse(raw: bytes) -> Message:
    """Parse a whole mail. Raises Doubtful if it is over a limit, or encrypted."""
    return _Parser().parse(raw, 0)


class _Part(Message):
    parser: "_Parser | None" = None
    depth = 0

    def set_raw(self, name: str, value: str) -> None:
        if self.parser:
            self.parser.count_header(len(name) + len(value))
        content = name.lower().startswith("content-")
        super().set_raw(name, value[: _LONGEST_CONTENT_HEADER if content else _LONGEST_HEADER])

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        check_limit(limits.DEEPEST_PART, payload.depth, "too_deep")
        super().attach(payload)

    def get_boundary(self, failobj: Any = None) -> Any:
        try:
            return super().get_boundary(failobj)
        except (TypeError, ValueError):  # Mangled RFC 2231 parameters.
            return failobj


class _Parser:
    """Parses one mail and counts it against the limits, with whatever is signed inside it."""

    def __init__(self) -> None:
        self._lines = self._parts = self._headers = 0

    def parse(self, raw: bytes, depth: int) -> Message:
        check_limit(limits.LARGEST_MAIL, len(raw), "too_large")
        check_limit(limits.DEEPEST_PART, depth, "too_deep")
        self._lines += raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
        check_limit(limits.MOST_MAIL_LINES, self._lines, "too_many_lines")
        message: Message = BytesParser(lambda **_: self._new_part(depth)).parsebytes(raw)
        for part in list(message.walk()):
            if isinstance(part, _Part) and part.get_content_type() in _SMIME:
                self._open_signed(part)
        return message

    def count_header(self, length: int) -> None:
        self._headers += length + len(": \r\n")
        check_limit(limits.LARGEST_HEADERS, self._headers, "too_many_headers")

    def _new_part(self, depth: int) -> _Part:
        check_limit(limits.MOST_PARTS, self._parts, "too_many_parts")
        self._parts += 1
        part = _Part()
        part.parser, part.depth = self, depth
        return part

    def _open_signed(self, part: _Part) -> None:
        """Unwrap the text that Outlook puts inside its signature. The signature is not checked."""
        content = _signed_content(part_bytes(part))
        if content is None:
            raise Doubtful(Doubt("encrypted"))
        part.replace_header("Content-Type", "multipart/signed")
        part.set_payload([self.parse(content, part.depth + 1)])


def _signed_content(data: bytes) -> bytes | None:
    try:
        wrapper = ContentInfo.load(data)
        if wrapper["content_type"].native != "signed_data":
            return None
        content = wrapper["content"]["encap_content_info"]["content"].native
    except Exception:  # The library has no error of its own for damaged input.
        return None
    return content if isinstance(content, bytes) else None
