"""The commands `export` and `import`, which move games between the database and archives."""

from dataclasses import asdict
from typing import Annotated

import typer

from engine.forces import Side
from pbem.archive.format import Archive, GameArchive
from pbem.archive.reader import read_archive
from pbem.archive.writer import archive_bytes
from pbem.cli.common import AsJson, File, Trust, config_of, print_json
from pbem.cli.database import database_of
from pbem.failure import Failure
from pbem.files import check_new, write_whole
from pbem.referee.archives.exporting import archive_called
from pbem.referee.archives.importing import import_game
from pbem.referee.games.summaries import summarise

Player = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Or `bot` or `easy`. Needed for an unfinished game."),
]


def export(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    file: File,
    side: Annotated[Side | None, typer.Option(help="Only what this side may know.")] = None,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="The tournament, if a game has its name.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    check_new(file)
    with database_of(config_of(ctx)) as database, database.reading() as db:
        archive, secret = archive_called(db, name, side, tournament=tournament)
    data, games = archive_bytes(archive), [game.header.name for game in archive.games]
    write_whole(file, data, private=secret)
    if as_json:
        print_json({"file": str(file), "bytes": len(data), "games": games, "secret": secret})
    elif archive.tournament:
        print(f"Wrote {file}, with the standings. Finished games in it: {len(games)}.")
    else:
        print(f"Wrote {file}." + " It holds secrets of a live game, so keep it private." * secret)


def import_(
    ctx: typer.Context,
    file: File,
    nato: Player = None,
    pact: Player = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which game, if the archive has several.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What to call it here.")
    ] = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    config = config_of(ctx)
    chosen = _chosen(read_archive(file, trusted=trust), game)
    name = name or chosen.header.name
    with database_of(config, stores_times=True) as database:
        import_game(database, config, chosen, name, {Side.NATO: nato, Side.PACT: pact})
        summary = summarise(database, name)
    if as_json:
        print_json(asdict(summary))
    else:
        print(f"Imported {name}." + " `pbem serve` sends the reports." * bool(summary.awaited))


def _chosen(archive: Archive, name: str | None) -> GameArchive:
    names = [game.header.name for game in archive.games]
    found = [n for n, each in enumerate(names) if name is None or each.lower() == name.lower()]
    if len(found) != 1:
        held = ", ".join(names) or "none"
        raise Failure(f"choose one of the archive's games with --game: it holds {held}")
    return archive.games[found[0]]
