"""Bytes to text, however they are labelled."""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from engine.loading.saved import likely_encoding, marked_encoding

_MEANT = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso-8859-8-i": "iso-8859-8",
    "ks_c_5601-1987": "cp949",
    "macintosh": "mac-roman",
    "shift_jis": "cp932",
    "unicode-1-1-utf-7": "utf-7",
    "windows-31j": "cp932",
    "windows-874": "cp874",
    "x-mac-roman": "mac-roman",
}
_DISBELIEVED = frozenset(
    {"ascii", "iso8859-1", "cp1252", "idna", "punycode", "unicode-escape", "raw-unicode-escape"}
)
"""The labels that programs give to whatever they do not know, and codecs that are no charsets."""
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def decode_text(data: bytes, label: str | None = None) -> str:
    """Go by the byte-order mark, else the label, else the bytes. Never fails."""
    text = None if marked_encoding(data) or not label else _as_labelled(data, label.lower())
    if text is None:
        text = data.decode(likely_encoding(data), errors="replace")
    return _UNSTORABLE.sub("", text.lstrip("\ufeff")).replace("\r\n", "\n").replace("\r", "\n")


def _as_labelled(data: bytes, label: str) -> str | None:
    try:
        codec = codecs.lookup(_MEANT.get(label, label)).name
        return None if codec in _DISBELIEVED else data.decode(codec)
    except (LookupError, ValueError):
        return None


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def raw_headers(message: Message, name: str) -> list[str]:
    """Each header of that name on one line, with its encoded words left as they are."""
    return [
        " ".join(decode_text(value.encode("utf-8", "surrogateescape")).split())
        for key, value in message.raw_items()
        if key.lower() == name.lower()
    ]


def header(message: Message, name: str) -> str:
    """The first header of that name, decoded; empty if there is none."""
    return decoded_words(next(iter(raw_headers(message, name)), ""))


def decoded_words(value: str) -> str:
    """RFC 2047."""
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return value
    return "".join(
        piece if isinstance(piece, str) else decode_text(piece, label) for piece, label in pieces
    )


def message_ids(text: str) -> tuple[str, ...]:
    """Those that are safe to write into a header."""
    return tuple(dict.fromkeys(id_ for id_ in _MESSAGE_ID.findall(text) if "=?" not in id_))


def parameter(part: Message, name: str) -> str:
    """A parameter of the Content-Type, in lower case; empty if it is missing or mangled."""
    found = re.search(rf';\s*{name}\s*=\s*"?([^";\s]*)', header(part, "Content-Type").lower())
    return found[1] if found else ""


def part_bytes(part: Message) -> bytes:
    # The library leaves a part undecoded if there is any space around the encoding's name.
    if "Content-Transfer-Encoding" in part:
        name = header(part, "Content-Transfer-Encoding").partition(";")[0].strip('" ')
        part.replace_header("Content-Transfer-Encoding", name)
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def part_text(part: Message) -> str:
    text = decode_text(part_bytes(part), parameter(part, "charset"))
    if parameter(part, "format") == "flowed":
        return _unflow(text, delete_space=parameter(part, "delsp") == "yes")
    return text


def _unflow(text: str, *, delete_space: bool) -> str:
    """Join the lines that the sender's program broke (RFC 3676)."""
    lines: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        signature = words == "-- "
        flows = words.endswith(" ") and not signature
        if flows and delete_space:
            words = words[:-1]
        if depth == open_depth and not signature:
            lines[-1].append(words)
        else:
            lines.append([">" * depth, words])
        open_depth = depth if flows else None
    return "\n".join(map("".join, lines))
