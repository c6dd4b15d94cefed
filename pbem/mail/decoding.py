"""Bytes to text, however they are labelled.

Messages are parsed under the `compat32` policy, which survives headers that crash the default one.
"""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_MEANT = {
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "latin-1": "cp1252",
    "windows-874": "cp874",
    "gb2312": "gb18030",
}
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def decode_text(data: bytes, label: str | None = None) -> str:
    """Go by the byte-order mark, else the label, else UTF-8, else Windows-1252. Never fails."""
    marked = [codec for mark, codec in _MARKS if data.startswith(mark)]
    labelled = [_MEANT.get(label.lower(), label)] if label else []
    for codec in (*marked, *labelled, "utf-8"):
        try:
            text = data.decode(codec)
            break
        except (LookupError, ValueError):
            continue
    else:
        text = data.decode("cp1252", errors="replace")
    return _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def raw_headers(message: Message, name: str) -> list[str]:
    """Each header of that name on one line, with its encoded words left as they are."""
    return [
        " ".join(decode_text(value.encode("utf-8", "surrogateescape")).split())
        for key, value in message.raw_items()
        if key.lower() == name.lower()
    ]


def header(message: Message, name: str) -> str:
    """The first header of that name, decoded; empty if there is none."""
    value = next(iter(raw_headers(message, name)), "")
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return value
    return "".join(
        piece if isinstance(piece, str) else decode_text(piece, label) for piece, label in pieces
    )


def message_id(message: Message, name: str) -> str | None:
    """The first id in that header, if it is safe to write into another."""
    found = _MESSAGE_ID.search(" ".join(raw_headers(message, name)))
    return found[0] if found and "=?" not in found[0] else None


def parameter(part: Message, name: str) -> str:
    """A parameter of the Content-Type, in lower case; empty if it is missing or mangled."""
    found = re.search(rf';\s*{name}\s*=\s*"?([^";\s]*)', header(part, "Content-Type").lower())
    return found[1] if found else ""


def part_text(part: Message) -> str:
    data = part.get_payload(decode=True)
    text = decode_text(data if isinstance(data, bytes) else b"", parameter(part, "charset"))
    if parameter(part, "format") == "flowed":
        return _unflow(text, delete_space=parameter(part, "delsp") == "yes")
    return text


def _unflow(text: str, *, delete_space: bool) -> str:
    """Join the lines that the sender's program broke (RFC 3676)."""
    lines: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        signature = words == "-- "
        flows = words.endswith(" ") and not signature
        if flows and delete_space:
            words = words[:-1]
        if depth == open_depth and not signature:
            lines[-1] += words
        else:
            lines.append(">" * depth + words)
        open_depth = depth if flows else None
    return "\n".join(lines)
