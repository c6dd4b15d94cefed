"""What a command acts on: a seat, or a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.referee.commands.reader import Command, Errand, Refused
from pbem.referee.open_game import OpenGame
from pbem.referee.people import person_for
from pbem.referee.post import InReplyTo, Post
from pbem.reports.letters import Body
from pbem.store.tables.games import Seat
from pbem.store.tables.people import PersonRow


@dataclass(frozen=True)
class Call:
    post: Post
    seat: Seat
    prompt: InReplyTo
    sitting: OpenGame | None
    """None while the game is held."""

    def answer(self, body: Body) -> None:
        self.post.to_seat(self.seat, body, self.prompt)


@dataclass(frozen=True)
class PersonCall:
    post: Post
    person: PersonRow
    prompt: InReplyTo
    game_id: int | None
    """The game in whose lane it runs. None in the lobby's."""
    table: Sequence["Command[PersonCall]"]
    claimed: list[str] = field(default_factory=list)

    def answer(self, body: Body) -> None:
        self.post.to_person(self.person, body, self.prompt)

    def claim(self, thing: str) -> None:
        """All lines are checked before any runs, so no two may act on one thing."""
        if thing in self.claimed:
            raise Refused("An earlier line of this mail deals with that", "Drop one of them.")
        self.claimed.append(thing)

    def check_lane(self) -> None:
        """For a command that changes the lobby."""
        if self.game_id is not None:
            raise Refused("This cannot share a mail with a command on a game", "Send it alone.")

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(command.topic for command in self.table))


def for_seats(command: Command[PersonCall], table: Sequence[Command[PersonCall]]) -> Command[Call]:
    """The same command in a reply to a report. Its answer comes from the lobby."""

    def prepare(call: Call, rest: str) -> Errand:
        assert call.seat.address is not None
        person = person_for(call.post.db, call.seat.address)
        as_person = PersonCall(call.post, person, call.prompt, call.seat.game_id, table)
        return command.prepare(as_person, rest)

    words, takes = command.words, command.takes
    return Command(
        words, takes, command.topic, command.help, prepare, bare=command.bare, query=command.query
    )
