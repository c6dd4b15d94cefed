"""An HTML part as the plain text that a mail program would have written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import lxml.html
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml.etree import ParserError, iterwalk
from lxml.html import HtmlElement

from pbem.mail.limits import DEEPEST_HTML
from pbem.mail.reading.doubts import check_limit
from pbem.mail.reading.quotes import SIGNATURE_MARK

# Unicode keeps these for a program's own use.
_OPEN, _CLOSE, _CUT, _SIGNATURE, _STRUCK = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
_MARKS = re.compile(f"[{_OPEN}-{_STRUCK}]")

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""The control characters that lxml reads but refuses to be given."""
_QUOTE_CLASSES = re.compile("yahoo_quoted|protonmail_quote|tutanota_quote")
_START_OF_QUOTE = re.compile(
    "divRplyFwdMsg|mail-editor-reference-message-container|OLK_SRC_BODY_SECTION|zwchr"
)
_INDENT = re.compile(r"border: ?(?:none|medium)(?!.*border-left)", re.DOTALL)
"""The style of a blockquote with no bar, which Gmail's button for indenting writes."""
_KEPT_STYLE = re.compile(r"display: ?(?:none|block)|white-space: ?pre(?:-wrap|-line)?")
_BLOCKS = frozenset({"blockquote", "dd", "dt", "li", "ol", "table", "tr", "ul"})
_CELLS = frozenset({"td", "th"})
_UNSEEN = frozenset({"head", "script", "style", "title"})


@dataclass(frozen=True)
class Page:
    """The text of one part of a mail."""

    text: str
    """The plain text, in which quoted lines start with `>`."""
    struck: tuple[str, ...] = ()
    """The lines, outside quotes, in which something is crossed out."""
    is_wrapped: bool = False
    """The mail program may have broken its long lines, as it does in plain text."""


def read_html(html: str) -> Page:
    """Turn HTML into plain text, with its quotes marked. Raises Doubtful."""
    # As bytes, because lxml refuses a str that declares an encoding.
    parser = lxml.html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # The parser drops what follows these, and mail programs do write after them.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    try:
        tree = lxml.html.document_fromstring(html.encode(), parser=parser)
    except ParserError:
        return Page("")
    for element in list(_elements(tree)):
        _simplify(element)
    text = Inscriptis(tree, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    lines = list(_marked_lines(text))
    struck = (line for line in lines if _STRUCK in line and not line.startswith(">"))
    return Page(_MARKS.sub("", "\n".join(lines)), tuple(_MARKS.sub("", line) for line in struck))


def _elements(tree: HtmlElement) -> Iterator[HtmlElement]:
    depth = 0
    for event, element in iterwalk(tree, events=("start", "end")):
        depth += 1 if event == "start" else -1
        check_limit(DEEPEST_HTML, depth, "html_too_deep")
        if event == "start":
            yield element


def _simplify(element: HtmlElement) -> None:
    """Leave nothing that indents or sets side by side, and mark what `_marked_lines` needs."""
    tag, style = element.tag, element.get("style", "").lower()
    quote = _is_quote(element, style)
    cut = _START_OF_QUOTE.search(element.get("id", "")) is not None
    element.attrib.clear()
    if kept := _KEPT_STYLE.findall(style):
        element.set("style", ";".join(kept))
    if tag in _UNSEEN:
        element.clear(keep_tail=True)
    elif tag in _BLOCKS or quote or cut:
        element.tag = "div"
    elif tag in _CELLS:
        element.tag = "span"
        element.append(_holding("span", " "))
    if element.text in (SIGNATURE_MARK, "--\xa0"):
        element.text = _SIGNATURE
    if tag in ("s", "del", "strike") or "line-through" in style:
        _open_with(element, "span", _STRUCK)
    if quote or cut:
        element.attrib.clear()  # A hidden quote is a quote still.
        _open_with(element, "div", _CUT if cut else _OPEN)
    if quote and not cut:
        element.append(_holding("div", _CLOSE))


def _is_quote(element: HtmlElement, style: str) -> bool:
    if element.tag == "blockquote":
        return element.get("type") == "cite" or "class" in element.attrib or not _is_indent(style)
    return element.get("name") == "quote" or bool(_QUOTE_CLASSES.search(element.get("class", "")))


def _is_indent(style: str) -> bool:
    return "40px" in style and _INDENT.search(style[:500]) is not None


def _holding(tag: str, text: str) -> HtmlElement:
    element = lxml.html.Element(tag)
    element.text = text
    return element


def _open_with(element: HtmlElement, tag: str, mark: str) -> None:
    first = _holding(tag, mark)
    first.tail, element.text = _CONTROLS.sub(" ", element.text or ""), None
    element.insert(0, first)


def _marked_lines(text: str) -> Iterator[str]:
    depth, cut = 0, False
    for line in text.split("\n"):
        if _OPEN in line or _CLOSE in line or _CUT in line:
            depth = max(0, depth + line.count(_OPEN) - line.count(_CLOSE))
            cut = cut or _CUT in line
            yield ""
        elif depth or cut:
            yield f"> {line}"
        else:
            yield SIGNATURE_MARK if line.strip() == _SIGNATURE else line
