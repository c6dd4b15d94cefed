"""The state of a tournament. It holds sealed bids, so it is never mailed or exported."""

from collections.abc import Iterator
from datetime import timedelta
from enum import StrEnum
from hashlib import sha256
from typing import Self

from pydantic import model_validator

from pbem.failure import Failure
from pbem.results import Scale
from pbem.tournaments.matches import Match, Sides
from pbem.value import UtcTime, Value

MOST_ENTRANTS = 128


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"


class Person(Value):
    key: str
    """What the referee knows him by. It is never shown."""
    name: str


class Entrant(Value):
    number: int
    """The place, from 1, in the order of sign-up, and from the first round in the seeding."""
    person: Person
    rating: int
    withdrawn: bool = False
    predecessors: tuple[Person, ...] = ()


class RoundPlan(Value):
    scenario: str
    scale: Scale
    length: timedelta

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not timedelta(days=1) <= self.length <= timedelta(days=365):
            raise Failure("that length of a round is out of range", "give from 1 to 365 days")
        return self


class Round(Value):
    plan: RoundPlan
    ends: UtcTime
    matches: tuple[Match, ...]
    byes: tuple[int, ...] = ()

    @property
    def over(self) -> bool:
        return all(match.over for match in self.matches)

    def match_of(self, entrant: int) -> Match | None:
        return next((match for match in self.matches if entrant in match.pair), None)


class TournamentState(Value):
    """One tournament: its rules, its entrants and its rounds so far."""

    name: str
    format: Format
    sides: Sides
    plans: tuple[RoundPlan, ...]
    """A plan for each round. With more rounds than plans, they are used again."""
    seed: str
    """The seed for drawing lots."""
    swiss_rounds: int | None = None
    """The rounds of a Swiss, or None for as many as a knockout would take."""
    last_round: int | None = None
    """The final round, if the tournament has been cut short."""
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.plans:
            raise Failure("a tournament needs a scenario", "name one, or one for each round")
        if self.swiss_rounds is not None and self.format is not Format.SWISS:
            raise Failure(f"a {self.format}'s rounds follow from its entries", "give no number")
        if self.swiss_rounds is not None and self.swiss_rounds < 1:
            raise Failure("a tournament needs a round", "give 1 or more")
        return self

    @property
    def active(self) -> list[int]:
        return [entrant.number for entrant in self.entrants if not entrant.withdrawn]

    @property
    def round_count(self) -> int:
        """The rounds planned for this many entrants. Withdrawals can end a tournament sooner."""
        if self.last_round:
            return self.last_round
        size = len(self.entrants)
        all_play_all, halvings = size - 1 + size % 2, (size - 1).bit_length()
        match self.format:
            case Format.ROUND_ROBIN:
                return all_play_all
            case Format.KNOCKOUT:
                return halvings
            case Format.SWISS:
                return min(self.swiss_rounds or halvings, all_play_all)

    def entrant(self, number: int) -> Entrant:
        return self.entrants[number - 1]

    def find(self, key: str) -> Entrant:
        for entrant in self.entrants:
            if entrant.person.key == key:
                return entrant
        raise Failure(f"{key} is not entered in {self.name}", "check the address")

    def matches_of(self, entrant: int) -> Iterator[Match]:
        return (match for round_ in self.rounds if (match := round_.match_of(entrant)))

    def byes_of(self, entrant: int) -> int:
        return sum(entrant in round_.byes for round_ in self.rounds)

    def lot(self, purpose: str, number: int) -> str:
        """Draw a repeatable lot for an entrant. The lower lot wins."""
        return sha256(f"{self.seed} {purpose} {number}".encode()).hexdigest()
