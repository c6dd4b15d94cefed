"""The options and the output that the commands share."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from pbem.catalog import Catalog
from pbem.config import FILE_NAME, Config, load_config
from pbem.failure import Failure
from pbem.mail.addresses import plain_address

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Chemical = Annotated[
    bool, typer.Option("--chemical", help="Play an Advanced scenario with chemical weapons.")
]
File = Annotated[Path, typer.Argument(metavar="FILE")]
Trust = Annotated[
    bool, typer.Option("--trust", help="Read a game of any length, however long that takes.")
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Fix the dice. They can then be guessed, and the game says so."),
]


def config_path(ctx: typer.Context) -> Path:
    return Path(ctx.obj or FILE_NAME)


def config_of(ctx: typer.Context) -> Config:
    return load_config(config_path(ctx))


def address_from(text: str) -> str:
    try:
        return plain_address(text)
    except ValueError as error:
        raise Failure(str(error)) from error


def catalog_of(ctx: typer.Context) -> Catalog:
    """The scenarios for a command that needs no config, with the host's own if there is one."""
    if ctx.obj is None and not config_path(ctx).exists():
        return Catalog()
    return Catalog(config_of(ctx).scenario_dirs)


def print_json(thing: object) -> None:
    print(json.dumps(thing, indent=2, default=datetime.isoformat))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False, show_header=bool(headings))
    for row in rows:
        table.add_row(*map(str, row))
    # Wide, so that no name or hash is cut short to fit.
    Console(markup=False, highlight=False, emoji=False, width=1000).print(table)
