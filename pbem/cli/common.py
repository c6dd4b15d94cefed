"""The options and the output that the commands share."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from pbem.catalog import Catalog
from pbem.config import FILE_NAME, Config, load_config

if TYPE_CHECKING:
    from pbem.store.database import Database

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Chemical = Annotated[
    bool, typer.Option("--chemical", help="Play an Advanced scenario with chemical weapons.")
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Fix the dice. They can then be guessed, and the game says so."),
]


def config_path(context: typer.Context) -> Path:
    return Path(context.obj or FILE_NAME)


def config_of(context: typer.Context) -> Config:
    return load_config(config_path(context))


def database_of(config: Config) -> "closing[Database]":
    from pbem.store.database import Database

    return closing(Database(config.database))


def catalog_of(context: typer.Context) -> Catalog:
    """For commands that need no config: the host's scenarios count if there is one."""
    if context.obj is None and not config_path(context).exists():
        return Catalog()
    return Catalog(config_of(context).scenario_dirs)


def print_json(thing: object) -> None:
    print(json.dumps(thing, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False, show_header=bool(headings))
    for row in rows:
        table.add_row(*map(str, row))
    # Wide, so that no name or hash is cut short to fit.
    Console(markup=False, highlight=False, emoji=False, width=1000).print(table)
