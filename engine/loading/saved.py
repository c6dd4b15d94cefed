"""Text files as people save them: order files, the config and scenario files."""

import codecs
import re
import unicodedata

from engine.loading.files import DataError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")

_DOUBLE, _SINGLE = '"\u201c\u201d\u201e', "'\u2018\u2019\u201a"
_TOML_PIECE = re.compile(
    "|".join(
        (
            r'''#.*|"""(?s:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"''',
            r"""'''(?s:.)*?'{3,5}|'[^'\n]*'""",
            rf"[{_DOUBLE}]{{3}}(?P<long>(?s:.)*?)[{_DOUBLE}]{{3}}",
            rf"[{_DOUBLE}](?P<basic>.*?)[{_DOUBLE}](?=\s*(?:[,\]}}#=.]|$))",
            rf"[{_SINGLE}](?P<literal>.*?)[{_SINGLE}](?=\s*(?:[,\]}}#=.]|$))",
            r"(?P<space>[\u00a0\u202f\u200b\ufeff])|(?P<minus>[\u2013\u2212])",
        )
    ),
    re.MULTILINE,
)
"""Sound comments and strings come first, so that nothing in them is touched."""
_MENDED = {"long": '"""{}"""', "basic": '"{}"', "literal": "'{}'", "space": " ", "minus": "-"}


def is_document(data: bytes) -> bool:
    return data.startswith(_DOCUMENTS)


def marked_encoding(data: bytes) -> str | None:
    """By the byte-order mark, or by the zero bytes of UTF-16 that has none."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:4:2] == b"\0\0" or data[1:4:2] == b"\0\0":
        return "utf-16-le" if data[0] else "utf-16-be"
    return None


def likely_encoding(data: bytes) -> str:
    """Windows-1252 only if no part of the text is UTF-8 beyond ASCII."""
    return marked_encoding(data) or (
        "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
    )


def saved_text(data: bytes, name: str) -> str:
    """With plain line ends and no byte-order mark. Raises DataError."""
    if is_document(data):
        raise DataError(name, "", "This is a word processor's file. Save it as plain text.")
    encoding = likely_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        problem = f"This is not {encoding.upper()} text. Save the file with the encoding UTF-8."
        raise DataError(name, f"line {line}", problem) from None
    return re.sub("\r\n?", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def saved_toml(data: bytes, name: str) -> str:
    """As `saved_text`, with the quotes and spaces that an editor made smart put back."""
    return _TOML_PIECE.sub(_mended, unicodedata.normalize("NFC", saved_text(data, name)))


def _mended(piece: re.Match[str]) -> str:
    return _MENDED[piece.lastgroup].format(piece[piece.lastgroup]) if piece.lastgroup else piece[0]
