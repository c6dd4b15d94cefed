"""What the lobby's mails list, as facts for their templates."""

from sqlmodel import Session, col, select

from pbem.catalog import Catalog
from pbem.config import Config
from pbem.referee.context import Context
from pbem.referee.games.terms import terms_of
from pbem.referee.lobby.challenges import challenge_facts, standing
from pbem.referee.lobby.observers import player_names, watched_by
from pbem.referee.people import is_member
from pbem.store.tables import ChallengeRow, GameRow, PersonRow, Seat

Facts = dict[str, object]

_MOST_LISTED = 30
"""The longest list of open games, of games to watch, or of one's own finished games."""


def lobby_facts(
    context: Context, person: PersonRow, topics: list[str], scenarios: list[Facts]
) -> Facts:
    """The facts for the lobby's overview. Load `scenarios`, which is slow, before any write."""
    return games_facts(context, person) | {
        "name": person.shown,
        "zone": person.zone,
        "topics": topics,
        "scenarios": scenarios,
    }


def scenario_facts(config: Config) -> list[Facts]:
    return [
        {"id": it.id, "title": it.title, "summary": it.summary}
        | {"turns": len(it.turns), "advanced": it.advanced, "teaches": bool(it.lessons)}
        for it in Catalog(config.scenario_dirs).sound_scenarios()
    ]


def games_facts(context: Context, person: PersonRow) -> Facts:
    """A person's games and challenges. No turn is given, as it could betray an unseen move."""
    his = col(ChallengeRow.challenger_id) == person.id
    challenges = {
        "received": standing(context, ChallengeRow.opponent_id == person.id),
        "made": standing(context, his),
        "open": standing(context, ~his, col(ChallengeRow.opponent_id).is_(None))[-_MOST_LISTED:],
    }
    games: Facts = {
        "own": _own_games(context.db, person),
        "others": _other_games(context.db, person) if is_member(context.db, person) else [],
    }
    for key, rows in challenges.items():
        games[key] = [challenge_facts(context, row) for row in rows]
    return games


def _own_games(db: Session, person: PersonRow) -> list[Facts]:
    seated = select(GameRow, Seat.side).join(Seat).where(Seat.address == person.address)
    games = db.exec(seated.order_by(col(GameRow.id).desc())).all()
    over = [game for game in games if not game[0].awaited][:_MOST_LISTED]
    return [
        _game_facts(db, row) | {"side": side, "awaited": row.awaited, "held": bool(row.hold)}
        for row, side in [game for game in games if game[0].awaited] + over
    ]


def _other_games(db: Session, person: PersonRow) -> list[Facts]:
    """Other people's games: those that he watches, then live ones, the newest first."""
    watched = watched_by(db, person)
    own = select(Seat.game_id).where(Seat.address == person.address)
    order = (col(GameRow.id).not_in(watched), col(GameRow.awaited).is_(None), -col(GameRow.id))
    rows = select(GameRow).where(col(GameRow.id).not_in(own)).order_by(*order).limit(_MOST_LISTED)
    return [
        _game_facts(db, row) | {"watched": row.id in watched}
        for row in db.exec(rows).all()
        if terms_of(db, row.id).observers
    ]


def _game_facts(db: Session, row: GameRow) -> Facts:
    players = {str(side): name for side, name in player_names(db, row).items()}
    return {"name": row.name, "scenario": row.scenario_id, "result": row.result, **players}
