"""The terms on which a game is played."""

import re
from typing import Self

from pydantic import model_validator
from sqlmodel import Session

from pbem.clocks.control import DAY, PRESETS, Expiry, TimeControl, preset
from pbem.clocks.times import read_duration, show_duration
from pbem.failure import Failure
from pbem.reports.game_status import TermsInWords
from pbem.store.tables import TermsRow
from pbem.value import Value

_MOST_HANDICAP = 1000
_OTHER_NAMES = {
    "nato": "americans?|usa?|allies|blue",
    "pact": "warsaw pact|soviets?|russians?|ussr|wp|reds?",
}


class Terms(Value):
    """What is agreed before a game starts: its clock, what is allowed, and any handicap."""

    clock: TimeControl = PRESETS["friendly"]
    auto: bool = True
    takebacks: bool = True
    observers: bool = True
    chemical: bool = False
    handicap: int = 0
    """Victory points that are added to NATO's margin."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.auto and self.clock.expiry is Expiry.COMPUTER:
            raise Failure(
                "without `auto`, the computer cannot move when time runs out",
                "choose wait, standing or forfeit",
            )
        if abs(self.handicap) > _MOST_HANDICAP:
            raise Failure("that handicap is out of range", f"give at most {_MOST_HANDICAP} points")
        return self


USUAL_TERMS = Terms()


def with_plain_sides(text: str) -> str:
    """The text in lower case, with `nato` and `pact` for people's other names for the sides."""
    text = text.lower()
    for side, names in _OTHER_NAMES.items():
        text = re.sub(
            rf"(?<!\S)(?<!called )(?:the )?(?:{side}|{names})(?: side)?(?!\S)", side, text
        )
    return text


def read_terms(
    clock: str | None = None,
    bank: str | None = None,
    increment: str | None = None,
    leave: str | None = None,
    expiry: str | None = None,
    **others: bool | int,
) -> Terms:
    """Build terms from a preset clock and the changes to it. Raises Failure."""
    control = changed_clock(preset(clock or "friendly"), bank, increment, leave, expiry)
    return USUAL_TERMS.but(clock=control, **others)


def changed_clock(
    clock: TimeControl,
    bank: str | None = None,
    increment: str | None = None,
    leave: str | None = None,
    expiry: str | None = None,
) -> TimeControl:
    lengths = {"bank": bank, "increment": increment}
    changes: dict[str, object] = {
        name: read_duration(text) for name, text in lengths.items() if text is not None
    }
    if leave is not None:
        changes["leave_days"], rest = divmod(read_duration(leave), DAY)
        if rest:
            raise Failure("leave is counted in whole days", 'give it as "14 days"')
    if expiry is not None:
        if expiry.lower() not in list(Expiry):
            raise Failure(f"there is no expiry {expiry!r}", f"choose {', '.join(Expiry)}")
        changes["expiry"] = expiry.lower()
    return clock.but(**changes)


def terms_of(db: Session, game_id: int) -> Terms:
    with db.no_autoflush:
        row = db.get(TermsRow, game_id)
    return Terms.model_validate_json(row.terms) if row else USUAL_TERMS


def terms_in_words(terms: Terms) -> TermsInWords:
    """The terms as templates/parts/terms.j2 shows them."""
    clock = terms.clock
    return TermsInWords(
        bank=show_duration(clock.bank) if clock.bank else None,
        increment=show_duration(clock.increment) if clock.increment else None,
        leave_days=clock.leave_days,
        expiry=clock.expiry.value,
        **terms.model_dump(exclude={"clock"}),
    )
