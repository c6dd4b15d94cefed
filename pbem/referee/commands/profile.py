"""The commands on a person's own record: name, time zone, token, and being forgotten."""

import re
from functools import partial
from zoneinfo import ZoneInfo

from pbem.clocks.times import read_zone
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, nothing_follows, passes, trimmed
from pbem.referee.forgetting.leaving import commitments
from pbem.referee.lobby.display_names import checked_name, profile_notice, set_name
from pbem.referee.token_renewal import renew_person_token
from pbem.reports.letters import Notice


def _name(call: PersonCall, rest: str) -> Action:
    name = checked_name(call.context.db, call.person, uncommented(rest))

    def rename() -> None:
        set_name(call.person, name)
        call.answer(profile_notice(call.context, call.person))

    return rename


def _zone_in(_: PersonCall, rest: str) -> ZoneInfo:
    return read_zone(re.sub("(?i)^(?:is|to) | time(?: ?zone)?$", "", trimmed(rest)))


def _zone(call: PersonCall, rest: str) -> Action:
    zone = _zone_in(call, rest)

    def move() -> None:
        call.person.zone = zone.key
        call.answer(profile_notice(call.context, call.person))

    return move


COMMANDS = (
    Command(
        "display name",
        "NAME",
        "profile",
        "Sets the name that others see in games, lists and standings, in place of your address.",
        _name,
        verbatim=True,
    ),
    Command(
        "time zone",
        "ZONE",
        "profile",
        "Shows your deadlines in that zone. Name its city, as in `time zone Europe/Berlin`.",
        _zone,
        fits=passes(_zone_in),
    ),
    Command("timezone", "ZONE", "profile", "The same.", _zone),
)
RENEW: Command[PersonCall] = Command(
    "renew token",
    "",
    "token",
    "Replaces the secret token in your mails from the lobby. Use it if someone else has seen "
    "one of them. Each of your games has a token of its own, which this leaves alone.",
    lambda call, _: partial(renew_person_token, call.context, call.person, call.in_reply_to),
)


def _forget(call: PersonCall, _: str, *, for_good: bool) -> Action:
    if names := commitments(call.context.db, call.person.address):
        raise Failure(
            f"you still play in {', '.join(names)}",
            "finish, resign or withdraw there first, so that nobody is left waiting",
        )

    def leave() -> None:
        call.person.leaving |= for_good
        name = "forgotten" if for_good else "forgetting"
        call.answer(Notice(name, facts={"address": call.person.address}))

    return leave


FORGETTING = (
    Command(
        "forget me",
        "",
        "forget",
        "Says what would be removed. It changes nothing.",
        partial(_forget, for_good=False),
        meant=nothing_follows,
    ),
    Command(
        "forget me for good",
        "",
        "forget",
        "Removes your name, your address and your stored mails. Your finished games stay.",
        partial(_forget, for_good=True),
    ),
)
