"""`demo`: a whole game by mail between two computer players."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from pbem.catalog import check_has_gas
from pbem.cli.common import AsJson, Chemical, Seed, catalog_of, print_json
from pbem.cli.game import result_in_words
from pbem.demo.game import play_demo
from pbem.demo.mail_pages import write_pages, write_replay


def demo(
    ctx: typer.Context,
    scenario: Annotated[
        str | None, typer.Option(metavar="ID", show_default="the first of `pbem scenarios`")
    ] = None,
    seed: Seed = None,
    chemical: Chemical = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to leave the pages.")] = Path(
        "demo"
    ),
    as_json: AsJson = False,
) -> None:
    catalog = catalog_of(ctx)
    scenario = scenario or catalog.ids()[0]
    files, played = catalog.files(scenario), catalog.scenario(scenario)
    if chemical:
        check_has_gas(played)
    turns = len(played.turns)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("Starting the mail servers", total=turns)

        def show(turn: int, mails: int) -> None:
            words = f"{played.title}: turn {turn} of {turns}, {mails} mails"
            progress.update(bar, completed=turn - 1, description=words)

        game = play_demo(files, seed, out / "mail", show, chemical=chemical)
        progress.update(bar, completed=turns, description=f"{played.title}: drawing the replay")
        replay = write_replay(out, game)
    assert game.header.result is not None
    result = game.header.result.winner or "draw"
    index = write_pages(out, played.title, result_in_words(result), replay)
    if as_json:
        pages = {"index": str(index), "replay": str(replay)}
        print_json({"scenario": played.id, "result": result, **pages})
    else:
        print(f"The game is over: {result_in_words(result)}. To read its mails, open {index}")
        print(f"To watch its replay, open {replay}")
