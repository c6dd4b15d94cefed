"""Which commands go with which token. To add some, list their module's table here."""

from pbem.referee.commands import (
    addresses,
    agreements,
    archives,
    asking,
    challenging,
    explaining,
    forgetting,
    leave,
    moderating,
    profile,
    takebacks,
    talk,
    tokens,
    tournaments,
    watching,
)
from pbem.referee.commands.call import for_seats

PERSON_COMMANDS = (
    asking.HELP,
    *asking.COMMANDS,
    *challenging.COMMANDS,
    *watching.COMMANDS,
    *explaining.COMMANDS,
    *profile.COMMANDS,
    profile.RENEW,
    *forgetting.COMMANDS,
    *moderating.COMMANDS,
    *tournaments.COMMANDS,
)
"""Those that go with a person's own token."""

SEAT_COMMANDS = (
    *talk.COMMANDS,
    *leave.COMMANDS,
    *agreements.COMMANDS,
    *addresses.COMMANDS,
    *archives.COMMANDS,
    *tokens.COMMANDS,
    *takebacks.COMMANDS,
    *explaining.COMMANDS,
    *map(moderating.refused_from_a_seat, moderating.MODERATOR_COMMANDS),
    *(for_seats(command, PERSON_COMMANDS) for command in (*asking.COMMANDS, *profile.COMMANDS)),
    *(for_seats(command, PERSON_COMMANDS) for command in forgetting.COMMANDS),
    *(for_seats(command, PERSON_COMMANDS) for command in tournaments.COMMANDS),
)
"""Those that a seated player may write."""
