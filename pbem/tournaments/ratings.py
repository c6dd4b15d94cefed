"""Ratings across games, worked out afresh from the results so that corrections count."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from openskill.models import PlackettLuce, PlackettLuceRating

from engine.forces import Side

NEWCOMER = 1000
_POINTS_PER_UNIT = 40
_DOUBT_OF_A_SIDE = 25 / 6


@dataclass(frozen=True)
class RatedGame:
    scenario: str
    nato: str
    pact: str
    winner: Side | None
    bid: bool = False
    """Whether bidding had already evened the sides."""


@dataclass(frozen=True)
class Rating:
    key: str
    rating: int
    doubt: int
    """The uncertainty of the rating, as one standard deviation."""
    games: int


def ratings(games: Iterable[RatedGame]) -> list[Rating]:
    """Rate the players, best first, from games given in the order of their ending.

    A scenario's side is rated as its player's partner, so a win with the stronger counts less.
    """
    model = PlackettLuce()
    players: dict[str, PlackettLuceRating] = defaultdict(model.rating)
    sides: dict[tuple[str, Side], PlackettLuceRating] = defaultdict(
        lambda: model.rating(sigma=_DOUBT_OF_A_SIDE)
    )
    counts: Counter[str] = Counter()
    for game in games:
        seats = {Side.NATO: game.nato, Side.PACT: game.pact}
        teams = [
            [players[key]] if game.bid else [players[key], sides[game.scenario, side]]
            for side, key in seats.items()
        ]
        rated = model.rate(teams, ranks=[float(game.winner is side.enemy) for side in seats])
        for (side, key), team in zip(seats.items(), rated, strict=True):
            players[key] = team[0]
            if not game.bid:
                sides[game.scenario, side] = team[1]
        counts.update(seats.values())
    found = [
        Rating(
            key,
            NEWCOMER + round(_POINTS_PER_UNIT * (skill.mu - model.mu)),
            round(_POINTS_PER_UNIT * skill.sigma),
            counts[key],
        )
        for key, skill in players.items()
    ]
    return sorted(found, key=lambda each: (-each.rating, each.key))
