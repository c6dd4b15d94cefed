"""Text files as people save them: order files, the config and scenario files."""

import re
import unicodedata
from importlib.resources.abc import Traversable
from math import inf

from charset_normalizer import from_bytes

from engine.loading.files import DataError, DataFile
from engine.loading.limits import LARGEST_FILE, check_lines, check_size

_RANK = {
    "utf_8": 0,
    "utf_16": 0,
    "utf_32": 0,
    "cp1252": 1,
    "utf_16_le": 2,
    "utf_16_be": 2,
    "latin_1": 3,
}
"""The encodings that are read, the likeliest first. The library's ranking misreads passwords."""
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")

_DOUBLE, _SINGLE = '"\u201c\u201d\u201e', "'\u2018\u2019\u201a"
_TOML_PIECE = re.compile(
    "|".join(
        (
            r'''#.*|"""(?s:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"''',
            r"""'''(?s:.)*?'{3,5}|'[^'\n]*'""",
            rf"[{_DOUBLE}]{{3}}(?P<long>(?s:.)*?)[{_DOUBLE}]{{3}}",
            rf"[{_DOUBLE}](?P<basic>.*?)[{_DOUBLE}](?=\s*(?:[,\]}}#=.]|$))",
            rf"[{_SINGLE}](?P<literal>.*?)[{_SINGLE}](?=\s*(?:[,\]}}#=.]|$))",
            r"(?P<space>[\u00a0\u202f\u200b\ufeff])|(?P<minus>[\u2013\u2212])",
            rf"[{_DOUBLE}{_SINGLE}].*",
        )
    ),
    re.MULTILINE,
)
"""Sound comments and strings come first, so that nothing in them is touched.

A quote that is never closed takes the rest of its line or file, which is so searched only once.
"""
_MENDED = {"long": '"""{}"""', "basic": '"{}"', "literal": "'{}'", "space": " ", "minus": "-"}


def is_document(data: bytes) -> bool:
    """Whether these are the bytes of a word processor's file or a PDF."""
    return data.startswith(_DOCUMENTS)


def unlabelled_text(data: bytes) -> str:
    """Bytes as text, when nothing says what their encoding is. Never fails."""
    found = from_bytes(data, cp_isolation=list(_RANK), threshold=inf, preemptive_behaviour=False)
    return str(min(found, key=lambda text: ("\0" in str(text), _RANK[text.encoding])))


def small_file(file: Traversable) -> bytes:
    """Read a file of settings. Raises OSError, and DataError if it is too large for one."""
    with file.open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    check_size(len(data), str(file))
    return data


def saved_text(data: bytes, name: str) -> str:
    """The text of a file, with plain line ends. Raises DataError if it is not plain text."""
    text = unlabelled_text(data)
    if is_document(data) or "\0" in text:
        raise DataError(name, "", "This is not plain text. Save it as plain text, in UTF-8.")
    return re.sub("\r\n?", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def saved_toml(data: bytes, name: str) -> str:
    """The text of a TOML file, with the quotes and spaces that an editor made smart put back."""
    text = saved_text(data, name)
    check_lines(DataFile(name, text))
    return _TOML_PIECE.sub(_mended, unicodedata.normalize("NFC", text))


def _mended(piece: re.Match[str]) -> str:
    return _MENDED[piece.lastgroup].format(piece[piece.lastgroup]) if piece.lastgroup else piece[0]
