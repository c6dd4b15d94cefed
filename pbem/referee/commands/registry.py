"""The two command tables. A command is added to its module's COMMANDS, which is listed here."""

from pbem.referee.commands import (
    addresses,
    challenging,
    chat,
    clock_and_leave,
    help,
    lobby,
    moderating,
    profile,
    queries,
    resign_draw_pause,
    rule,
    takebacks,
    tournaments,
)
from pbem.referee.commands.callers import for_seats

PERSON_COMMANDS = (
    help.IN_LOBBY,
    *lobby.COMMANDS,
    *challenging.COMMANDS,
    *lobby.WATCHING,
    *rule.COMMANDS,
    *profile.COMMANDS,
    profile.RENEW,
    *profile.FORGETTING,
    *moderating.COMMANDS,
    *tournaments.COMMANDS,
)
"""The commands of a mail with a person's lobby token."""

_ALSO_FOR_SEATS = (*lobby.COMMANDS, *profile.COMMANDS, *profile.FORGETTING, *tournaments.COMMANDS)

SEAT_COMMANDS = help.with_help(
    (
        *queries.COMMANDS,
        *chat.COMMANDS,
        *clock_and_leave.COMMANDS,
        *resign_draw_pause.COMMANDS,
        *addresses.COMMANDS,
        *takebacks.COMMANDS,
        *rule.COMMANDS,
        *map(moderating.refused_from_a_seat, moderating.MODERATOR_COMMANDS),
        *(for_seats(command, PERSON_COMMANDS) for command in _ALSO_FOR_SEATS),
    )
)
"""The commands of a mail with a seat's token."""
