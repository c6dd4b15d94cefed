"""`site`: turning archives into web pages."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from pbem.archive.reader import read_archive
from pbem.cli.common import AsJson, Trust, print_json
from pbem.web.replay.build import build_site


def site(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Archives.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the pages.")],
    show_secrets: Annotated[
        bool, typer.Option("--show-secrets", help="Show both sides of a game that is not over.")
    ] = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    with Console(stderr=True).status("Reading the archives") as status:
        archives = [read_archive(file, trusted=trust) for file in files]
        built = build_site(
            archives,
            out,
            lambda name: status.update(Text(f"Drawing {name}")),
            show_secrets=show_secrets,
        )
    for game in built.games:
        if game.result is None:
            warning = f"{game.name} is not over, and its page shows secrets: do not publish it"
            print("pbem:", warning, file=sys.stderr)
    if as_json:
        games = [{"name": game.name, "page": str(built.replay(game))} for game in built.games]
        print_json({"index": str(built.index), "games": games})
    else:
        count = len(built.games)
        print(f"The site has {count} game{'' if count == 1 else 's'}. Open {built.index}")
