"""The two command tables. A command is added to its module's COMMANDS, which is listed here."""

from pbem.referee.commands import (
    addresses,
    agreements,
    archives,
    challenging,
    chat,
    forgetting,
    help,
    leave,
    lobby,
    moderating,
    profile,
    queries,
    rule,
    takebacks,
    tokens,
    tournaments,
    watching,
)
from pbem.referee.commands.callers import for_seats

PERSON_COMMANDS = (
    help.IN_LOBBY,
    *lobby.COMMANDS,
    *challenging.COMMANDS,
    *watching.COMMANDS,
    *rule.COMMANDS,
    *profile.COMMANDS,
    profile.RENEW,
    *forgetting.COMMANDS,
    *moderating.COMMANDS,
    *tournaments.COMMANDS,
)
"""The commands of a mail with a person's lobby token."""

SEAT_COMMANDS = help.with_help(
    (
        *queries.COMMANDS,
        *chat.COMMANDS,
        *leave.COMMANDS,
        *agreements.COMMANDS,
        *addresses.COMMANDS,
        *archives.COMMANDS,
        *tokens.COMMANDS,
        *takebacks.COMMANDS,
        *rule.COMMANDS,
        *map(moderating.refused_from_a_seat, moderating.MODERATOR_COMMANDS),
        *(
            for_seats(command, PERSON_COMMANDS)
            for module in (lobby, profile, forgetting, tournaments)
            for command in module.COMMANDS
        ),
    )
)
"""The commands of a mail with a seat's token."""
