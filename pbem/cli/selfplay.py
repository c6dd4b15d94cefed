"""`selfplay`: games between computer players, with no mail."""

from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.progress import Progress

from engine.forces import Side
from pbem.catalog import check_has_gas
from pbem.cli.common import AsJson, Chemical, catalog_of, print_json, print_table
from pbem.failure import Failure
from pbem.selfplay import play_games

Who = Annotated[
    Literal["bot", "easy", "random", "plain", "auto"],
    typer.Option(
        help="Which computer player. `plain` thinks as `bot` does, but writes only what its report "
        "invites; `auto` answers one question at a time."
    ),
]


def selfplay(
    ctx: typer.Context,
    scenario: Annotated[
        str | None, typer.Option(metavar="ID", show_default="the first of `pbem scenarios`")
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="How many to play.")] = 1,
    seed: Annotated[
        int, typer.Option(metavar="N", help="That of the first game; the others count on from it.")
    ] = 1,
    nato: Who = "bot",
    pact: Who = "bot",
    standing: Annotated[
        Literal["default", "ask", "auto"],
        typer.Option(help="Start both sides with `ask everything` or `auto everything`."),
    ] = "default",
    chemical: Chemical = False,
    as_json: AsJson = False,
) -> None:
    catalog, errors = catalog_of(ctx), Console(stderr=True, markup=False, soft_wrap=True)
    files = catalog.files(scenario or catalog.ids()[0])
    if chemical:
        check_has_gas(catalog.scenario(scenario or catalog.ids()[0]))
    players = {Side.NATO: nato, Side.PACT: pact}
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as progress:
        bar = progress.add_task("Playing", total=games)
        seeds = range(seed, seed + games)
        series = play_games(
            files, seeds, players, standing, lambda _: progress.advance(bar), chemical=chemical
        )
    totals = series.totals()
    if as_json:
        print_json(totals)
    else:
        print_table((), ((name.replace("_", " "), _in_words(n)) for name, n in totals.items()))
    for game in series.failed:
        errors.print(f"seed {game.seed}: {game.error}", highlight=False, emoji=False)
    if series.failed:
        again = f"--seed {series.failed[0].seed} --games 1"
        raise Failure(
            f"{len(series.failed)} of {games} games failed", f"{again} plays the first again"
        )


def _in_words(total: object) -> object:
    if isinstance(total, dict):
        return ", ".join(f"{name} {number}" for name, number in total.items())
    return total
