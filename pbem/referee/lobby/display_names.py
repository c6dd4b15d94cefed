"""Display names."""

import re
import unicodedata
from zoneinfo import ZoneInfo

from sqlmodel import Session

from pbem.clocks.times import show_moment
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.people import name_key, person_called
from pbem.reports.letters import Notice
from pbem.store.tables import PersonRow

_LONGEST_NAME = 30
_RESERVED = re.compile(
    "(the)?((easy)?(bot|computer)|easy|host|referee|moderator|nato|pact|you|anyone|bye)"
    "|player[0-9]*"
)
_LIKE_A_LINK = re.compile(r"\w\w\.\w\w")


def checked_name(db: Session, person: PersonRow, text: str) -> str:
    """The text as a display name. Raises Failure if it is taken, or could be a link."""
    name = " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split()).strip('"')
    plain = all(unicodedata.category(c)[0] in "LMN" or c in " .'-_" for c in name)
    if not (plain and name[:1].isalpha() and len(name) <= _LONGEST_NAME):
        raise Failure(
            "that cannot be a name",
            f"begin with a letter, and use up to {_LONGEST_NAME} letters, digits, spaces and . ' "
            "- _",
        )
    if _LIKE_A_LINK.search(name):
        raise Failure("that name looks like a link", "put a space after the full stop")
    if _RESERVED.fullmatch(name_key(name)) or person_called(db, name) not in (None, person):
        raise Failure("that name is taken", "choose another")
    return name


def set_name(person: PersonRow, name: str) -> None:
    person.name, person.name_key = name, name_key(name)


def profile_notice(context: Context, person: PersonRow) -> Notice:
    time = show_moment(context.time, ZoneInfo(person.zone))
    facts = {"name": person.shown, "zone": person.zone, "time": time}
    return Notice("lobby/profile", facts=facts | {"challenges": person.takes_challenges})
