"""`game new`, `game list`, `game show` and `game resume`."""

from dataclasses import asdict
from typing import Annotated

import typer

from engine.forces import Side
from pbem.catalog import Catalog
from pbem.cli.common import AsJson, Chemical, Seed, config_of, print_json, print_table
from pbem.cli.database import database_of
from pbem.referee.games.releasing import release
from pbem.referee.games.starting import start_game
from pbem.referee.games.summaries import Summary, summarise, summarise_all
from pbem.referee.games.terms import read_terms

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME")]
Player = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Or `bot` or `easy`, for the computer.")
]


def _time(words: str) -> object:
    return typer.Option(metavar="TIME", help=words)


@app.command()
def new(
    ctx: typer.Context,
    name: Name,
    scenario: Annotated[str, typer.Option(metavar="ID", help="See `pbem scenarios`.")],
    nato: Player,
    pact: Player,
    seed: Seed = None,
    chemical: Chemical = False,
    clock: Annotated[
        str, typer.Option(metavar="PRESET", help="`friendly` (no deadlines) or `tournament`.")
    ] = "friendly",
    bank: Annotated[str | None, _time('Each side\'s time, such as "14 days".')] = None,
    increment: Annotated[str | None, _time("Added to each bank every game turn.")] = None,
    leave: Annotated[str | None, _time("Each player's leave, in whole days.")] = None,
    expiry: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="When time runs out: wait, standing, computer, forfeit."),
    ] = None,
    no_auto: Annotated[bool, typer.Option("--no-auto", help="Forbid `auto`.")] = False,
    no_takebacks: Annotated[
        bool, typer.Option("--no-takebacks", help="Forbid take-backs.")
    ] = False,
    no_observers: Annotated[bool, typer.Option("--no-observers", help="Forbid observers.")] = False,
    handicap: Annotated[
        int, typer.Option(metavar="N", help="Victory points for NATO; below 0, for the Pact.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Start a game. Both sides get a first report."""
    config = config_of(ctx)
    allowed = {"auto": not no_auto, "takebacks": not no_takebacks, "observers": not no_observers}
    terms = read_terms(
        clock, bank, increment, leave, expiry, chemical=chemical, handicap=handicap, **allowed
    )
    files = Catalog(config.scenario_dirs).files(scenario)
    with database_of(config, stores_times=True) as database:
        players = {Side.NATO: nato, Side.PACT: pact}
        start_game(database, config, name, files, players, seed, terms=terms)
        summary = summarise(database, name)
    if as_json:
        print_json(asdict(summary))
    else:
        print(f"Started {name}. `pbem serve` sends the first reports.")
        if summary.guessable:
            print("Its dice can be guessed from --seed, and the players are told so.")


@app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the games."""
    with database_of(config_of(ctx)) as database:
        games = summarise_all(database)
    if as_json:
        print_json([asdict(game) for game in games])
    elif games:
        rows = ((g.name, g.scenario, g.nato, g.pact, g.turn, _state(g)) for g in games)
        print_table(("Game", "Scenario", "NATO", "Pact", "Turn", "State"), rows)
    else:
        print("There are no games yet: `pbem game new` starts one.")


@app.command()
def show(ctx: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Show how a game stands, without its secrets."""
    with database_of(config_of(ctx)) as database:
        game = summarise(database, name)
    if as_json:
        print_json(asdict(game))
        return
    facts = [
        ("Game", game.name),
        ("Scenario", game.scenario),
        ("NATO", game.nato),
        ("Pact", game.pact),
        ("Turn", game.turn),
        ("State", _state(game)),
        *([("Ending", game.ending)] if game.ending else []),
        ("Terms", _terms(game)),
        ("Seed hash", game.seed_hash + (" (guessable)" if game.guessable else "")),
    ]
    print_table((), facts)
    for problem in game.problems:
        print(f"Problem: {problem}")


@app.command()
def resume(ctx: typer.Context, name: Name) -> None:
    """Let a held game go on from where it stands."""
    config = config_of(ctx)
    with database_of(config, stores_times=True) as database:
        release(database, config, name)
    print(f"{name} goes on. `pbem serve` tells the players.")


def _terms(game: Summary) -> str:
    terms = game.terms
    clock = f"bank {terms.bank}, increment {terms.increment or 'none'}, expiry {terms.expiry}"
    others = {
        "no auto": not terms.auto,
        "no take-backs": not terms.takebacks,
        "no observers": not terms.observers,
        "chemical": terms.chemical,
        f"handicap {terms.handicap}": terms.handicap,
    }
    words = [clock if terms.bank else "no deadlines", f"leave {terms.leave_days} days"]
    return ", ".join(words + [name for name, holds in others.items() if holds])


def _state(game: Summary) -> str:
    if game.status == "playing":
        return f"awaits {game.awaited}"
    return f"over: {result_in_words(game.result)}" if game.result else game.status


def result_in_words(result: str) -> str:
    return {"nato": "NATO won", "pact": "the Pact won"}.get(result, "a draw")
