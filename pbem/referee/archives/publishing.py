"""Keeping the web site of finished games in `site_dir` up to date."""

import logging
import time
from collections.abc import Iterator

from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.archives.exporting import archived_tournament, game_archive, players_of
from pbem.referee.games.endings import result_of, secrets_open
from pbem.referee.games.game_log import log_of
from pbem.referee.games.terms import terms_of
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables import GameRow, TournamentRow
from pbem.web.replay.folder import Listing, Site, TournamentPage

log = logging.getLogger(__name__)

_SECONDS = 20
"""How long one run goes on starting replays, since the other chores are waiting."""


def keep_site(database: Database, config: Config) -> None:
    """Write the pages that are out of date. If a game fails, raise Failure after the rest."""
    if config.site_dir is None:
        return
    site = Site(config.site_dir, config.cache_dir)
    with database.reading() as db:
        editions = {row.id: (f"{row.name}.html", _edition(db, row)) for row in _public_games(db)}
    deadline = time.monotonic() + _SECONDS
    games: list[Listing] = []
    failed: list[str] = []
    for game_id, (page, edition) in editions.items():
        listing = site.listing(page)
        if time.monotonic() < deadline and not site.is_current(page, edition):
            began = time.monotonic()
            try:
                with database.reading() as db:
                    game = game_archive(db, db.get_one(GameRow, game_id))
                listing = site.write_game(game, page, edition)
            except (StoreTrouble, OSError):
                raise
            except Exception as error:  # One game must not keep the others from the site.
                log.error("the site lacks %s: %s", page, type(error).__name__)
                failed.append(page)
                listing, deadline = None, deadline + time.monotonic() - began
        games += [listing] if listing else []
    with database.reading() as db:
        contests = list(_contests(db, games))
    site.finish(games, contests)
    if failed:
        raise Failure(f"the site lacks {', '.join(failed)}")


def _public_games(db: Session) -> Iterator[GameRow]:
    """The finished games that anyone may see, the latest first."""
    over = select(GameRow).where(col(GameRow.awaited).is_(None)).order_by(col(GameRow.id).desc())
    return (
        row for row in db.exec(over) if secrets_open(db, row) and terms_of(db, row.id).observers
    )


def _contests(db: Session, games: list[Listing]) -> Iterator[TournamentPage]:
    """The tournaments that have begun, the latest first."""
    replays = {game.name: game for game in games}
    for row in db.exec(select(TournamentRow).order_by(col(TournamentRow.id).desc())).all():
        tournament = archived_tournament(db, row)
        if tournament.pairings:
            names = (pairing.game for pairing in tournament.pairings)
            shown = {name: replays[name] for name in names if name in replays}
            yield TournamentPage(f"{row.name}.html", tournament, shown)


def _edition(db: Session, row: GameRow) -> object:
    """A value that changes whenever a finished game's page must be written again."""
    remarks = [(entry.id, entry.name, entry.text, entry.detail) for entry in log_of(db, row.id)]
    return row.created_at, players_of(db, row), result_of(db, row.id), remarks
