"""Limits on the answers to mail with no token, whose senders may be forged."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.mail.addresses import mailbox_of
from pbem.referee.context import DAY, Context
from pbem.store.tables import OutboxRow

WELCOME = "lobby/welcome"
MOST_STRANGERS = 50
"""How many strangers are answered in a day. Any more are a flood."""

_TO_STRANGER = {DAY: 4, 7 * DAY: 6, 30 * DAY: 10}
_TO_TRUSTED = {DAY: 10, 30 * DAY: 40}
_HOUR = timedelta(hours=1)
_MOST_IN_FLOOD = 8
"""How many strangers are answered in an hour of a flood."""
_MOST_ALIKE = 3
"""How many of those may come from one domain, or have the same words."""


class WelcomeAllowance:
    """The welcomes that one mailbox may have. They are counted by their topics in the outbox."""

    def __init__(self, context: Context, address: str, *, trusted: bool) -> None:
        """An address is `trusted` if it is a member's, or the receiving server vouches for it."""
        self._context, self._address, self._trusted = context, address, trusted
        self._about = f"{'trusted' if trusted else 'doubtful'} {mailbox_of(address)}"
        self._limits = _TO_TRUSTED if trusted else _TO_STRANGER
        self._times = [time for time, _ in self._sent(self._about, max(self._limits))]

    def spent_until(self, *, after_one_more: bool = False) -> datetime | None:
        """When the mailbox may next be answered, unless that is now."""
        now = self._context.time
        times = sorted([*self._times, now] if after_one_more else self._times)
        ends = (times[-most] + span for span, most in self._limits.items() if len(times) >= most)
        return max((end for end in ends if end > now), default=None)

    def place_for(self, words: str) -> str | None:
        """What the welcome's topic is to be about. None if a flood leaves no room for it.

        A flood's mails are mostly alike, so some places each hour are kept for those that differ.
        """
        if self._trusted or len(self._sent("doubtful", DAY)) < MOST_STRANGERS:
            return self._about
        letters = "".join(filter(str.isalpha, words.lower()))
        marks = [_digest(self._address.rpartition("@")[2]), _digest(letters)]
        others = [t.split()[-2:] for _, t in self._sent("doubtful", _HOUR) if " flood " in t]
        alike = max(sum(mark in other for other in others) for mark in marks)
        if len(others) >= _MOST_IN_FLOOD or alike >= _MOST_ALIKE or marks in others:
            return None
        return " ".join((self._about, "flood", *marks))

    def _sent(self, about: str, within: timedelta) -> Sequence[tuple[datetime, str]]:
        rows = select(OutboxRow.created_at, OutboxRow.topic).where(
            col(OutboxRow.topic).startswith(f"{WELCOME} {about}"),
            col(OutboxRow.created_at) > self._context.time - within,
        )
        return self._context.db.exec(rows).all()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
