"""Opening the database for a command."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from pbem.cli.common import config_of
from pbem.config import Config
from pbem.failure import ExplainedError
from pbem.referee.context import Context
from pbem.referee.upkeep.system_date import check_date
from pbem.store.database import Database, game_lane
from pbem.store.opening import Bookmark, open_database


@contextmanager
def database_of(config: Config, *, stores_times: bool = False) -> Iterator[Database]:
    """Open the database for one command, and put the memos that it leaves into the mailbox.

    A command that `stores_times` is refused while the system date is behind.
    """
    with open_database(config) as database:
        if stores_times:
            check_date(database)
        with database.reading() as db:
            before = Bookmark.of(db).last_memo
        yield database
        with database.reading() as db:
            changed = Bookmark.of(db).last_memo != before
        if changed:
            store_memos_now(database, config)


def store_memos_now(database: Database, config: Config) -> None:
    """Put the memos in the mailbox. If that fails, the daemon does so before it sends any news."""
    # These load slowly, and a command that changes nothing does not need them.
    from pbem.daemon.transports import transports
    from pbem.referee.upkeep.mailbox_memos import store_hosts_memos

    with suppress(ExplainedError):
        store_hosts_memos(database, config, transports(config, config.home)[0])


@contextmanager
def in_lobby(ctx: typer.Context) -> Iterator[Context]:
    """Run a transaction for what belongs to no one game."""
    config = config_of(ctx)
    with (
        database_of(config, stores_times=True) as database,
        database.transaction(game_lane(None)) as db,
    ):
        yield Context(db, config)
