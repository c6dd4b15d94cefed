"""Two entrants' meeting in a round: its games, its bids for sides, and who won it."""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from engine.forces import Side
from pbem.failure import Failure
from pbem.results import Ending, Result
from pbem.value import Value

Pair = tuple[int, int]
"""Entrants' numbers, with NATO first once sides are given."""

HIGHEST_BID = 99


class Sides(StrEnum):
    """The way in which a tournament gives out the sides."""

    BALANCED = "balanced"
    MIRRORED = "mirrored"
    BID = "bid"


class Bid(Value):
    """The victory points that an entrant would give his opponent to play a side."""

    entrant: int
    side: Side
    points: int

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 <= self.points <= HIGHEST_BID:
            raise Failure("that bid is out of range", f"bid from 0 to {HIGHEST_BID} victory points")
        return self


class MatchGame(Value):
    nato: int
    pact: int
    handicap: int = 0
    """The victory points that are added to NATO's margin."""
    result: Result | None = None

    def side_of(self, entrant: int) -> Side:
        return Side.NATO if entrant == self.nato else Side.PACT

    def won_by(self, entrant: int) -> bool:
        return self.result is not None and self.result.winner is self.side_of(entrant)

    def margin(self, entrant: int) -> int:
        margin = self.result.margin if self.result else 0
        return margin if entrant == self.nato else -margin


class Match(Value):
    """The meeting of two entrants in a round, which has one game or a mirrored pair."""

    pair: Pair
    bids: tuple[Bid, ...] = ()
    """The bids for sides, which are secret while `bidding`."""
    games: tuple[MatchGame, ...] = ()

    @classmethod
    def between(cls, pair: Pair, sides: Sides) -> Self:
        one, other = pair
        games = (MatchGame(nato=one, pact=other), MatchGame(nato=other, pact=one))
        count = {Sides.BID: 0, Sides.BALANCED: 1, Sides.MIRRORED: 2}[sides]
        return cls(pair=pair, games=games[:count])

    @property
    def bidding(self) -> bool:
        return not self.games

    @property
    def over(self) -> bool:
        """Whether every game has a result. Until then the secrets of all of them stay closed."""
        return not self.bidding and all(game.result for game in self.games)

    @property
    def lost_by_both(self) -> bool:
        endings = {game.result.ending if game.result else None for game in self.games}
        return endings == {Ending.DOUBLE_FORFEIT}

    def opponent(self, entrant: int) -> int:
        return self.pair[1] if entrant == self.pair[0] else self.pair[0]

    def margin(self, entrant: int) -> int:
        return sum(game.margin(entrant) for game in self.games)

    def points(self, entrant: int) -> float:
        """An entrant's score: 1, a half or 0. A level mirrored pair goes to the better margin."""
        if self.lost_by_both:
            return 0
        lead = sum(g.won_by(entrant) - g.won_by(self.opponent(entrant)) for g in self.games)
        if not lead and len(self.games) > 1:
            lead = self.margin(entrant)
        return 1 if lead > 0 else 0 if lead < 0 else 0.5

    def with_bid(self, bid: Bid) -> Self:
        """Add a bid, in place of the entrant's earlier one. The second entrant's bid opens both."""
        if not self.bidding:
            raise Failure("the sides in this match are settled, so it takes no bids")
        bids = (*(each for each in self.bids if each.entrant != bid.entrant), bid)
        match = self.but(bids=bids)
        return match.with_bids_opened() if len(bids) == len(self.pair) else match

    def with_bids_opened(self) -> Self:
        """Settle the sides. The higher bid takes its side, and pays only if both wanted it."""
        if not self.bidding:
            return self
        game = MatchGame(nato=self.pair[0], pact=self.pair[1])
        if self.bids:
            best = max(self.bids, key=lambda b: (b.points, game.side_of(b.entrant) is b.side))
            contested = sum(bid.side is best.side for bid in self.bids) > 1
            price, other = best.points if contested else 0, self.opponent(best.entrant)
            if best.side is Side.NATO:
                game = MatchGame(nato=best.entrant, pact=other, handicap=-price)
            else:
                game = MatchGame(nato=other, pact=best.entrant, handicap=price)
        return self.but(games=(game,))
