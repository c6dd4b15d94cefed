"""The manual, as text."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
PAGES = {
    str(path.relative_to(ROOT)): path
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md")))
}
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language=None):
    return [text for kind, text in _BLOCK.findall(text_of(page)) if language in (None, kind)]


def prose(page):
    return _BLOCK.sub("", text_of(page))


def spans(page):
    """What stands between backticks in the running text."""
    return [" ".join(span.split()) for span in re.findall("`([^`]+)`", prose(page))]


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
