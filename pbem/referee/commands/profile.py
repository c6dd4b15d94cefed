"""A person's display name, time zone and token."""

from pbem.clocks.times import read_zone
from pbem.language.cleaning import uncommented
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command
from pbem.referee.lobby.display_names import checked_name, profile_notice, set_name
from pbem.referee.token_renewal import renew_person_token


def _name(call: PersonCall, rest: str) -> Action:
    name = checked_name(call.context.db, call.person, uncommented(rest))

    def rename() -> None:
        set_name(call.person, name)
        call.answer(profile_notice(call.context, call.person))

    return rename


def _zone(call: PersonCall, rest: str) -> Action:
    zone = read_zone(uncommented(rest))

    def move() -> None:
        call.person.zone = zone.key
        call.answer(profile_notice(call.context, call.person))

    return move


def _renew(call: PersonCall, _: str) -> Action:
    def renew() -> None:
        renew_person_token(call.context, call.person, call.in_reply_to)

    return renew


COMMANDS = (
    Command(
        "display name",
        "NAME",
        "profile",
        "Sets the name that others see in games, lists and standings, in place of your address.",
        _name,
    ),
    Command(
        "time zone",
        "ZONE",
        "profile",
        "Shows your deadlines in that zone. Name its city, as in `time zone Europe/Berlin`.",
        _zone,
    ),
    Command("timezone", "ZONE", "profile", "The same.", _zone),
)
RENEW = Command(
    "renew token",
    "",
    "token",
    "Replaces the secret token in your mails from the lobby. Use it if someone else has seen "
    "one of them. Each of your games has a token of its own, which this leaves alone.",
    _renew,
)
