"""The options and the output that the commands share."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from pbem.catalog import Catalog
from pbem.config import FILE_NAME, Config, load_config
from pbem.failure import ExplainedError, Failure
from pbem.mail.addresses import plain_address

if TYPE_CHECKING:
    from pbem.referee.context import Context
    from pbem.store.database import Database

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Chemical = Annotated[
    bool, typer.Option("--chemical", help="Play an Advanced scenario with chemical weapons.")
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Fix the dice. They can then be guessed, and the game says so."),
]


def config_path(ctx: typer.Context) -> Path:
    return Path(ctx.obj or FILE_NAME)


def config_of(ctx: typer.Context) -> Config:
    return load_config(config_path(ctx))


@contextmanager
def database_of(config: Config, *, stores_times: bool = False) -> Iterator["Database"]:
    """Open the database for one command, and put the memos that it leaves into the mailbox.

    A command that `stores_times` is refused while the system date is behind.
    """
    from pbem.referee.upkeep.system_date import check_date
    from pbem.store.opening import Bookmark, open_database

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


def store_memos_now(database: "Database", config: Config) -> None:
    """If this fails, the daemon stores them before it tells anyone of the change."""
    from pbem.daemon.transports import transports
    from pbem.referee.upkeep.memo_keeping import store_hosts_memos

    with suppress(ExplainedError):
        store_hosts_memos(database, config, transports(config, config.home)[0])


@contextmanager
def in_lobby(ctx: typer.Context) -> Iterator["Context"]:
    """A transaction for what belongs to no one game."""
    from pbem.referee.context import Context
    from pbem.store.database import game_lane

    config = config_of(ctx)
    with (
        database_of(config, stores_times=True) as database,
        database.transaction(game_lane(None)) as db,
    ):
        yield Context(db, config)


def address_from(text: str) -> str:
    try:
        return plain_address(text)
    except ValueError as error:
        raise Failure(str(error)) from error


def catalog_of(ctx: typer.Context) -> Catalog:
    """For commands that need no config: the host's scenarios count if there is one."""
    if ctx.obj is None and not config_path(ctx).exists():
        return Catalog()
    return Catalog(config_of(ctx).scenario_dirs)


def print_json(thing: object) -> None:
    print(json.dumps(thing, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False, show_header=bool(headings))
    for row in rows:
        table.add_row(*map(str, row))
    # Wide, so that no name or hash is cut short to fit.
    Console(markup=False, highlight=False, emoji=False, width=1000).print(table)
