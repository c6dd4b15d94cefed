from datetime import UTC, datetime, timedelta

from engine.forces import Side
from pbem.results import Ending, Result
from pbem.tournaments.entries import enter
from pbem.tournaments.rounds import record, start_round
from pbem.tournaments.state import Person, RoundPlan, TournamentState

NOW = datetime(2027, 1, 1, tzinfo=UTC)
SCALE = ((6, "marginal"), (11, "tactical"), (16, "decisive"))
PLANS = [RoundPlan(scenario=id_, scale=SCALE, length=timedelta(90)) for id_ in ("20.1", "20.2")]


def key(number):
    return f"p{number}@example.org"


def signed_up(format_, size, sides="balanced", **settings):
    """Player N is seed N."""
    event = TournamentState(
        name="Cup", format=format_, sides=sides, plans=PLANS, seed="s", **settings
    )
    for n in range(1, size + 1):
        event = enter(event, Person(key=key(n), name=f"P{n}"), rating=-n)
    return event


def begun(*args, **settings):
    return start_round(signed_up(*args, **settings), NOW)


def by(margin):
    winner = None if abs(margin) < 6 else Side.NATO if margin > 0 else Side.PACT
    return Result(ending=Ending.PLAYED, winner=winner, margin=margin)


def play_round(event, result_of):
    for match in event.rounds[-1].matches:
        for game in match.games:
            if not game.result:
                event = record(event, len(event.rounds), game.nato, result_of(game))
    return event


def favourite_wins(game):
    return by(8 if game.nato < game.pact else -8)
