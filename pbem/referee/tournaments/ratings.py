"""Ratings, from all the rated games on this server."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from engine.forces import Side
from pbem.referee.games.terms import terms_of
from pbem.referee.moderating.takebacks import unrated_games
from pbem.results import Ending, Result
from pbem.store.tables import EndingRow, GameRow, PersonRow, Seat, Submission
from pbem.tournaments.ratings import RatedGame, ratings


@dataclass(frozen=True)
class Rated:
    """A player's line in the rating list. The fields are the keys of `pbem ratings --json`."""

    place: int
    name: str
    rating: int
    doubt: int
    games: int


def rating_list(db: Session) -> dict[int, Rated]:
    """The ratings by person's id, the best first."""
    found = {}
    for place, each in enumerate(ratings(_rated_games(db)), 1):
        person = db.get_one(PersonRow, int(each.key))
        found[person.id] = Rated(place, person.shown, each.rating, each.doubt, each.games)
    return found


def _rated_games(db: Session) -> Iterator[RatedGame]:
    people = dict(db.exec(select(PersonRow.address, PersonRow.id)).all())
    nato, pact = aliased(Seat), aliased(Seat)
    ended = (
        select(EndingRow, GameRow.scenario_id, nato.address, pact.address)
        .join(GameRow, col(GameRow.id) == EndingRow.game_id)
        .join(nato, (col(nato.game_id) == GameRow.id) & (col(nato.side) == Side.NATO))
        .join(pact, (col(pact.game_id) == GameRow.id) & (col(pact.side) == Side.PACT))
        .where(~col(GameRow.guessable), col(GameRow.id).not_in(unrated_games(db)))
        .order_by(col(EndingRow.at), col(GameRow.id))
    )
    for ending, scenario, *addresses in db.exec(ended).all():
        keys = [str(people[address]) for address in addresses if address in people]
        result, game_id = Result.model_validate_json(ending.result), ending.game_id
        if len(set(keys)) == 2 and _contested(db, game_id, result):
            evened = terms_of(db, game_id).handicap != 0
            yield RatedGame(scenario, keys[0], keys[1], result.winner, bid=evened)


def _contested(db: Session, game_id: int, result: Result) -> bool:
    if result.ending is Ending.DOUBLE_FORFEIT:
        return False
    if result.ending in (Ending.PLAYED, Ending.RESIGNED, Ending.AGREED):
        return True
    movers = select(Submission.side).where(Submission.game_id == game_id).distinct()
    return set(db.exec(movers)) >= set(Side)
