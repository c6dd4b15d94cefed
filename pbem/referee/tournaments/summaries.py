"""How a tournament stands, for anyone's eyes. The fields are the keys of `--json`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from sqlmodel import Session, col, select

from pbem.clocks.control import DAY
from pbem.referee.games.names import find_game
from pbem.referee.games.tournament_records import Tournament, boards_of, load
from pbem.referee.tournaments.deadlines import round_end
from pbem.results import Ending
from pbem.store.tables import PersonRow, TournamentRow
from pbem.tournaments.matches import MatchGame
from pbem.tournaments.rounds import finished
from pbem.tournaments.standings import match_points, standings
from pbem.tournaments.state import TournamentState

Status = Literal["open", "playing", "between rounds", "over"]


@dataclass(frozen=True)
class Pairing:
    """One game of a round, or a bye, or a match that is still bidding for sides."""

    round: int
    nato: str
    pact: str | None = None
    """The Pact's player, or None for a bye."""
    bidding: bool = False
    """The sides are not settled yet."""
    game: str | None = None
    """The game's name. None if there is no game, as after a forfeit before it began."""
    handicap: int = 0
    result: str | None = None
    """`nato`, `pact`, `draw`, or `void` if both forfeited."""
    ending: str | None = None


@dataclass(frozen=True)
class Place:
    """A player's line in the standings."""

    place: int
    name: str
    points: float
    opposition: float
    margin: int
    wins: int
    draws: int
    losses: int
    withdrawn: bool


@dataclass(frozen=True)
class Summary:
    """A tournament's settings, standings and pairings."""

    name: str
    format: str
    sides: str
    scenarios: list[str]
    length_days: int
    pace: str
    entry: str
    moderators: list[str]
    status: Status
    round: int
    rounds: int | None
    """How many rounds it has, or None while that depends on who enters."""
    ends: str | None
    """When the round that is being played ends."""
    seed: str | None
    """The seed of its lots. It is hidden until round 1, lest a player choose his own lot."""
    standings: list[Place]
    pairings: list[Pairing]
    held: str | None
    """Why it waits for the host after a restore, if it does."""


def summarise(db: Session, row: TournamentRow, tournament: Tournament) -> Summary:
    event, status = tournament.event, _status(tournament.event)
    rounds = event.round_count if event.rounds else event.swiss_rounds
    return Summary(
        name=row.name,
        format=event.format,
        sides=event.sides,
        scenarios=[plan.scenario for plan in event.plans],
        length_days=event.plans[0].length // DAY,
        pace="automatic" if tournament.automatic else "manual",
        entry="invited" if tournament.invited_only else "open",
        moderators=[db.get_one(PersonRow, person).shown for person in tournament.moderators],
        status=status,
        round=len(event.rounds),
        rounds=len(event.rounds) if status == "over" else rounds,
        ends=round_end(db, tournament).isoformat() if status == "playing" else None,
        seed=event.seed if event.rounds else None,
        standings=list(_places(event)),
        pairings=list(_pairings(db, row, event)),
        held=row.hold_reason,
    )


def summarise_all(db: Session) -> list[Summary]:
    """The summaries of all tournaments, the newest first."""
    rows = db.exec(select(TournamentRow).order_by(col(TournamentRow.id).desc())).all()
    return [summarise(db, row, load(db, row)) for row in rows]


def game_name(db: Session, event: TournamentState, game: MatchGame) -> str:
    """The name for a new game of the present round. A mirrored pair ends in a and b."""
    matches = enumerate(event.rounds[-1].matches, 1)
    number, games = next((n, match.games) for n, match in matches if game in match.games)
    letter = "ab"[games.index(game)] if len(games) > 1 else ""
    name = f"{event.name}-r{len(event.rounds)}-{number}{letter}"
    names = (f"{name}-{tries}" if tries > 1 else name for tries in count(1))
    return next(name for name in names if not find_game(db, name))


def _status(event: TournamentState) -> Status:
    if not event.rounds:
        return "open"
    return "over" if finished(event) else "between rounds" if event.rounds[-1].over else "playing"


def _places(event: TournamentState) -> Iterator[Place]:
    for row in standings(event):
        entrant = row.entrant
        matches = (match for match in event.matches_of(entrant.number) if match.over)
        scores = [match_points(event, match, entrant.number) for match in matches]
        yield Place(
            place=row.place,
            name=entrant.person.name,
            points=float(row.points),
            opposition=float(row.opposition),
            margin=row.margin,
            wins=scores.count(1),
            draws=scores.count(0.5),
            losses=scores.count(0),
            withdrawn=entrant.withdrawn,
        )


def _pairings(db: Session, row: TournamentRow, event: TournamentState) -> Iterator[Pairing]:
    made = {(board.round, board.entrant): game.name for board, game in boards_of(db, row)}
    names = {entrant.number: entrant.person.name for entrant in event.entrants}
    for number, round_ in enumerate(event.rounds, 1):
        for match in round_.matches:
            if match.bidding:
                yield Pairing(number, names[match.pair[0]], names[match.pair[1]], bidding=True)
            for game in match.games:
                name = made.get((number, game.nato))
                yield Pairing(
                    number,
                    names[game.nato],
                    names[game.pact],
                    game=name if name or game.result else game_name(db, event, game),
                    handicap=game.handicap,
                    result=_result(game),
                    ending=game.result.ending if game.result else None,
                )
        yield from (Pairing(number, names[entrant]) for entrant in round_.byes)


def _result(game: MatchGame) -> str | None:
    if game.result is None:
        return None
    return game.result.winner or ("void" if game.result.ending is Ending.DOUBLE_FORFEIT else "draw")
