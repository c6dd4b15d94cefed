"""How much time a game allows."""

from datetime import timedelta
from enum import StrEnum
from typing import Self

from pydantic import model_validator

from pbem.failure import Failure
from pbem.value import Value

DAY = timedelta(days=1)
YEAR = 365 * DAY


class Expiry(StrEnum):
    """What happens when a player's time runs out."""

    WAIT = "wait"
    STANDING = "standing"
    """Standing orders and defaults answer."""
    COMPUTER = "computer"
    FORFEIT = "forfeit"


class TimeControl(Value):
    bank: timedelta | None = None
    """Each side's time at the start, or None for no deadlines."""
    increment: timedelta = timedelta()
    """The time that both sides gain as each game turn begins.

    It goes by turns because they are no secret, and no player can make more of them.
    """
    leave_days: int = 14
    expiry: Expiry = Expiry.WAIT

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.bank is None and (self.increment or self.expiry is not Expiry.WAIT):
            raise Failure("this clock never runs out", 'give it a time bank, such as "14 days"')
        if self.bank is not None and not DAY <= self.bank <= YEAR:
            raise Failure("that time bank is out of range", "give from 1 to 365 days")
        if not timedelta() <= self.increment <= YEAR:
            raise Failure("that increment is out of range", "give from 0 to 365 days")
        if not 0 <= self.leave_days <= YEAR.days:
            raise Failure("that allowance of leave is out of range", "give from 0 to 365 days")
        return self


PRESETS = {
    "friendly": TimeControl(leave_days=90),
    "tournament": TimeControl(bank=14 * DAY, increment=7 * DAY, expiry=Expiry.FORFEIT),
}


def preset(name: str) -> TimeControl:
    if control := PRESETS.get(name.lower()):
        return control
    raise Failure(f"there is no clock {name!r}", f"choose {' or '.join(PRESETS)}")
