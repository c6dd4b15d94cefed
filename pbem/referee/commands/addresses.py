"""The commands on a seat's addresses and its token, by which its mail is recognised."""

import re
from functools import partial

from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.referee.address_changes import (
    TIME_TO_STOP,
    VALID_FOR,
    adopt,
    change_with_code,
    drop_invitations,
    forget,
    invitations_today,
    invite,
)
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Action, Command, check_no_doubt, trimmed
from pbem.referee.people import may_approach
from pbem.referee.seats import further_addresses, may_write
from pbem.referee.token_renewal import renew_seat_token
from pbem.reports.letters import Notice

MOST_ADDRESSES = 5
"""The most further addresses that a seat may have, confirmed or not."""
_MOST_REQUESTS_A_DAY = 3
_IDLE_AFTER_ADDRESS = re.compile(
    r"\([^()]*\)|\b(?:too|also|as well|now|from now on|to (?:play|join)|(?:to|for) a game)\b",
    re.IGNORECASE,
)


def _ask(call: SeatCall, rest: str, *, takes_over: bool) -> Action:
    address, context = address_in(rest), call.context
    if is_own(address, context.config.address):
        raise Failure("that is the referee's own address")
    if address == call.seat.address:
        raise Failure("your reports go to that address already")
    if not takes_over and may_write(context.db, call.seat, address):
        raise Failure("you may write from that address already")
    others = [row for row in further_addresses(context.db, call.seat) if row.address != address]
    if len(others) >= MOST_ADDRESSES:
        raise Failure(
            f"you have {MOST_ADDRESSES} further addresses, which is the limit",
            "`list addresses` shows them, and `remove address` drops one",
        )
    if invitations_today(context, call.seat) >= _MOST_REQUESTS_A_DAY:
        raise Failure(
            f"you have asked for a new address {_MOST_REQUESTS_A_DAY} times today",
            "look in its junk folder, or try again tomorrow",
        )
    if not may_approach(context.db, address):
        raise Failure(
            "that address has had the one mail that the referee sends a stranger",
            "answer that mail. Or write `help` from there, answer the welcome, and ask again",
        )

    def ask() -> None:
        if may_approach(context.db, address):  # An earlier line may have used it up.
            invite(context, call.seat, address, takes_over=takes_over)
        if not takes_over:
            _show(call)

    return ask


def _allow(call: SeatCall, rest: str) -> Action:
    change = change_with_code(call.context, call.seat, trimmed(rest).lower())
    if change is None:
        raise Failure(
            "no change of address is waiting with that code",
            "copy the line from the answer to `change address`, or send that again",
        )

    def allow() -> None:
        change.old_agrees = True
        if change.new_agrees:
            adopt(call.context, change, None)
        else:
            _show(call)

    return allow


def _remove(call: SeatCall, rest: str) -> Action:
    address = address_in(rest)
    if address == call.seat.address:
        raise Failure("your reports go to that address", "`change address` sends them elsewhere")
    if address not in [row.address for row in further_addresses(call.context.db, call.seat)]:
        raise Failure("that is not one of your addresses", "`list addresses` shows them")

    def remove() -> None:
        forget(call.context.db, call.seat, address)
        _show(call)

    return remove


def _show(call: SeatCall) -> None:
    further = [
        {
            "address": row.address,
            "confirmed": row.token is None,
            "takes_over": row.takes_over,
            "allowed": row.old_agrees,
        }
        for row in further_addresses(call.context.db, call.seat)
    ]
    facts = {"address": call.seat.address, "further": further, "days": VALID_FOR.days}
    call.answer(Notice("addresses", facts=facts))


def address_in(rest: str) -> str:
    """The one address in a line, even if written as `a@example.org<mailto:a@example.org>`."""
    check_beside_addresses(rest)
    words = re.split(r'mailto:|[ <>\[\](),;"]', rest.partition(" #")[0].lower())
    try:
        (address,) = {plain_address(word.rstrip(".!?")) for word in words if "@" in word}
    except ValueError:
        raise Failure("the line needs one mail address, such as me@example.org") from None
    return address


def check_beside_addresses(rest: str) -> None:
    """Refuse words that may change what a line asks. A name may stand before an address."""
    text = rest.partition(" #")[0]
    check_no_doubt(text)
    after = text.rpartition("@")[2].partition(" ")[2] if "@" in text else ""
    if word := re.search(r"\w+", _IDLE_AFTER_ADDRESS.sub("", after[:200])):
        raise Failure(
            f"the referee cannot tell what {word[0][:30]!r} means here",
            "end the line with the address",
        )


def _renew(call: SeatCall, _: str) -> Action:
    def renew() -> None:
        stopped = drop_invitations(call.context.db, call.seat)
        renew_seat_token(call.context, call.seat, call.in_reply_to, stopped=stopped)

    return renew


COMMANDS: tuple[Command[SeatCall], ...] = (
    Command(
        "add address",
        "ADDRESS",
        "address",
        "Lets you write from that address too, once you have confirmed it from there. "
        "Reports still go to the first one only.",
        partial(_ask, takes_over=False),
    ),
    Command(
        "change address",
        "ADDRESS",
        "address",
        "Moves this game to that address, once you have confirmed it from there and allowed it "
        f"from here. If this one is silent for {TIME_TO_STOP.days} days, the new one can do it "
        "alone. The old one then no longer counts.",
        partial(_ask, takes_over=True),
    ),
    Command(
        "allow change",
        "CODE",
        "address",
        "Allows a change of address. The code is in the answer to `change address`.",
        _allow,
        alone=True,
    ),
    Command("remove address", "ADDRESS", "address", "Drops an address that you added.", _remove),
    Command(
        "list addresses",
        "",
        "address",
        "Shows your addresses in this game.",
        lambda call, _: partial(_show, call),
        read_only=True,
    ),
    Command(
        "renew token",
        "",
        "token",
        "Replaces the secret token that your replies carry. Use it if someone else has seen one "
        "of your reports. Replies to earlier mails then no longer count, and a change of address "
        "that is under way is stopped.",
        _renew,
    ),
)
