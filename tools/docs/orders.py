"""Makes docs/reference/orders.md from the help. Run it with `python -m tools.docs.orders`."""

import textwrap
from pathlib import Path

from pbem.language import reader
from pbem.language.help import Entry, crib, sections

PATH = Path(__file__).parents[2] / "docs/reference/orders.md"

INTRODUCTION = """\
Every order that the referee takes. `help WORD` by mail sends the entry of that name. In the forms,
capitals are blanks to fill, `[brackets]` may be left out, `...` repeats and `|` offers a choice.
Numbers in parentheses are rules. The examples are from scenario 20.1, and those of the
Advanced Game from 31.6."""

LIMITS = f"""\
A mail may have {reader.MOST_CHARACTERS:,} characters of text and {reader.MOST_LINES:,} lines, not
counting blank lines and comments. An order may have {reader.LONGEST_LINE:,} characters. Reading
stops after {reader.MOST_ERRORS} errors."""


def manual():
    rows = (f"| `{line.form}` | {line.meaning} |" for line in crib())
    blocks = [
        "<!-- Made from pbem/language/help*.toml by `python -m tools.docs.orders`. -->",
        "# Orders",
        _filled(INTRODUCTION),
        "\n".join(["| Order | Does |", "|---|---|", *rows]),
    ]
    for section in sections(advanced=True):
        index = ", ".join(f"[{entry.word}](#{entry.word})" for entry in section.entries)
        blocks += [f"## {section.title}", _filled(index)]
        blocks += [block for entry in section.entries for block in _entry(entry)]
    return "\n\n".join([*blocks, "## Limits", _filled(LIMITS)]) + "\n"


def _entry(entry: Entry):
    yield f"### {entry.word}"
    if entry.forms:
        yield "\n".join(f"- `{form}`" for form in entry.forms)
    yield from map(_filled, entry.text)
    if entry.examples != entry.forms:
        yield "\n".join(["```", *entry.examples, "```"])


def _filled(paragraph):
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)


if __name__ == "__main__":
    PATH.write_text(manual(), encoding="utf-8")
