"""Which commands go with which token. To add some, list their module's table here."""

from pbem.referee.commands import (
    addresses,
    agreements,
    archives,
    challenging,
    chat,
    forgetting,
    leave,
    lobby,
    moderating,
    profile,
    rule,
    takebacks,
    tokens,
    tournaments,
    watching,
)
from pbem.referee.commands.callers import for_seats

PERSON_COMMANDS = (
    lobby.HELP,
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
"""Those that go with a person's own token."""

SEAT_COMMANDS = (
    *chat.COMMANDS,
    *leave.COMMANDS,
    *agreements.COMMANDS,
    *addresses.COMMANDS,
    *archives.COMMANDS,
    *tokens.COMMANDS,
    *takebacks.COMMANDS,
    *rule.COMMANDS,
    *map(moderating.refused_from_a_seat, moderating.MODERATOR_COMMANDS),
    *(for_seats(command, PERSON_COMMANDS) for command in (*lobby.COMMANDS, *profile.COMMANDS)),
    *(for_seats(command, PERSON_COMMANDS) for command in forgetting.COMMANDS),
    *(for_seats(command, PERSON_COMMANDS) for command in tournaments.COMMANDS),
)
"""Those that a seated player may write."""
