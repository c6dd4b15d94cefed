"""What an answer to `rule` says, as facts for its template."""

from collections.abc import Sequence
from dataclasses import asdict

from pbem.handbook.entries import Entry, entries, parts_of, rulings

Facts = dict[str, object]


def explained(entry: Entry) -> Facts:
    """A chapter or a section with its parts. A sub-rule is shown first within its section."""
    whole = _titled(entry)
    parts = parts_of(whole.number)
    shown = {whole.number, *(part.number for part in parts if not part.title)}
    return {
        "number": whole.number,
        "title": whole.title,
        "text": whole.text,
        "asked": None if whole is entry else asdict(entry),
        "parts": [asdict(part) for part in parts if part is not entry],
        "rulings": [asdict(each) for each in rulings() if shown.intersection(each.numbers)],
        "orders": whole.orders,
        "see": listed([entries()[number] for number in (*whole.see, whole.parent) if number]),
    }


def listed(found: Sequence[Entry]) -> list[Facts]:
    return [{"number": entry.number, "title": _titled(entry).title} for entry in found]


def _titled(entry: Entry) -> Entry:
    return entries()[entry.parent] if entry.parent and not entry.title else entry
