"""The headers and parts of a mail as text."""

import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

import webencodings

from pbem.text_files import unlabelled_text

_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]|\x1b\[[0-9;]{0,20}[mK]")
"""What a database cannot store, and the colour codes in text pasted from a terminal."""
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def decode_text(data: bytes, label: str | None = None) -> str:
    """Decode as a browser does: by the byte-order mark, else by the label, else as UTF-8."""
    text, _ = webencodings.decode(data, webencodings.lookup(label or "") or webencodings.UTF8)
    return _tidied(text)


def _tidied(text: str) -> str:
    """The text with plain line ends, and without what is not text."""
    return _NOT_TEXT.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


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
    """Decode the encoded words in a header (RFC 2047)."""
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return value
    return "".join(
        piece if isinstance(piece, str) else decode_text(piece, label) for piece, label in pieces
    )


def message_ids(text: str) -> tuple[str, ...]:
    """The Message-IDs in a text that are safe to write into a header."""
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
    """The text of a part. Programs give the labels ASCII and Latin-1 to what they do not know."""
    data, encoding = part_bytes(part), webencodings.lookup(parameter(part, "charset"))
    if encoding and encoding.name != "windows-1252":
        text = decode_text(data, encoding.name)
    else:
        text = _tidied(unlabelled_text(data))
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
