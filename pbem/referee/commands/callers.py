"""What a command is given: the seat or the person who sent it, and a way to answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self, cast

from pbem.failure import Failure
from pbem.referee.commands.table import Action, Command
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.open_game import OpenGame
from pbem.referee.people import person_for
from pbem.reports.letters import Body
from pbem.store.tables import PersonRow, Seat


@dataclass(frozen=True)
class SeatCall:
    """The seat that sent a command, and the mail to answer."""

    context: Context
    seat: Seat
    in_reply_to: InReplyTo
    open_game: OpenGame | None
    """The seat's game, or None while it is held."""
    reason: str = ""
    """What follows `because` on the line in hand."""
    in_game: ClassVar[bool] = True

    def giving(self, reason: str) -> Self:
        return replace(self, reason=reason)

    @property
    def game(self) -> OpenGame:
        """The seat's game, for a command that never runs while it is held."""
        assert self.open_game is not None
        return self.open_game

    def answer(self, body: Body) -> None:
        self.context.mail_seat(self.seat, body, self.in_reply_to)


@dataclass(frozen=True)
class PersonCall:
    """The person who sent a command to the lobby, and the mail to answer."""

    context: Context
    person: PersonRow
    in_reply_to: InReplyTo
    game_id: int | None
    """The game in whose lane it runs. None in the lobby's."""
    table: Sequence["Command[PersonCall]"]
    claimed: list[str] = field(default_factory=list)
    seat: Seat | None = None
    """His seat in the finished game to whose mail he replies, if he does."""
    reason: str = ""
    """What follows `because` on the line in hand."""
    in_game: ClassVar[bool] = False

    def giving(self, reason: str) -> Self:
        return replace(self, reason=reason)

    def answer(self, body: Body) -> None:
        self.context.mail_person(self.person, body, self.in_reply_to)

    def claim(self, thing: str) -> None:
        """Refuse a second line that acts on `thing`, since all are checked before any runs."""
        if thing in self.claimed:
            raise Failure("an earlier line of this mail deals with that", "drop one of them")
        self.claimed.append(thing)

    def check_lane(self) -> None:
        """Refuse a command that changes the lobby if its mail runs in a game's lane."""
        if self.game_id is not None:
            raise Failure("this cannot share a mail with a command on a game", "send it alone")

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(command.topic for command in self.table))


def for_seats(
    command: Command[PersonCall], table: Sequence[Command[PersonCall]]
) -> Command[SeatCall]:
    """A lobby command made fit for a reply to a report. Its answer comes from the lobby."""

    def as_person(call: SeatCall) -> PersonCall:
        assert call.seat.address is not None
        person = person_for(call.context.db, call.seat.address)
        return PersonCall(call.context, person, call.in_reply_to, call.seat.game_id, table)

    return replace(
        cast("Command[SeatCall]", command),
        prepare=lambda call, rest: command.prepare(as_person(call), rest),
        fits=lambda call, rest: command.fits(as_person(call), rest),
    )


def for_former_players(command: Command[SeatCall]) -> Command[PersonCall]:
    """A seat's command made fit for a reply to a finished game that is handled in the lobby."""

    def prepare(call: PersonCall, rest: str) -> Action:
        assert call.seat is not None
        return command.prepare(SeatCall(call.context, call.seat, call.in_reply_to, None), rest)

    return replace(cast("Command[PersonCall]", command), prepare=prepare)
