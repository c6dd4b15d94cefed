"""The command tables. A command is added to its module's COMMANDS, which is listed here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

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
from pbem.referee.commands.callers import PersonCall, for_former_players, for_seats
from pbem.referee.commands.table import Command, Query
from pbem.referee.commands.wordings import IN_A_GAME, IN_THE_LOBBY, Wordings

_Entry = TypeVar("_Entry", bound=Command[Any] | Query[Any])


def _worded(wordings: Wordings, entries: Iterable[_Entry]) -> tuple[_Entry, ...]:
    return tuple(replace(each, wordings=wordings.get(each.words, ())) for each in entries)


_FOR_PEOPLE: tuple[Command[PersonCall], ...] = (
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
PERSON_COMMANDS = _worded(IN_THE_LOBBY, _FOR_PEOPLE)
"""The commands of a mail with a person's lobby token."""

_ALSO_FOR_SEATS = (*lobby.COMMANDS, *profile.COMMANDS, *profile.FORGETTING, *tournaments.COMMANDS)

_FOR_SEATS = help.with_help(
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
SEAT_COMMANDS = _worded(IN_A_GAME, _FOR_SEATS)
"""The commands of a mail with a seat's token."""

_MODERATORS = (*moderating.MODERATOR_COMMANDS, *tournaments.MODERATOR_COMMANDS)

FINDING_A_GAME = (*challenging.COMMANDS, *lobby.WATCHING, *tournaments.ENTERING)
"""The commands that take a reply to a finished game to the lobby."""

AFTER_A_GAME = (
    *_worded(IN_THE_LOBBY, (help.IN_LOBBY, *lobby.COMMANDS, *rule.COMMANDS, *profile.COMMANDS)),
    *_worded(IN_THE_LOBBY, (*FINDING_A_GAME, *tournaments.ASKING)),
    *map(moderating.refused_from_a_seat, _MODERATORS),
    *_worded(IN_A_GAME, [for_former_players(chat.SAY)]),
)
"""The commands of such a reply. It bears only a seat's token, so it cannot moderate."""
