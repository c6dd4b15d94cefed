"""`upgrade`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, database_of, print_json
from pbem.failure import Failure


def upgrade(
    ctx: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Try it on a copy, and change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring the database up to this version, if every live game will go on under it."""
    from pbem.referee.upkeep.upgrades import prospects
    from pbem.store.upgrade_check import upgraded_copy

    config = config_of(ctx)
    with upgraded_copy(config.database) as copy:
        games = prospects(copy)
    stranded = [game for game in games if game.problem]
    if not (check or stranded):
        with database_of(config):
            pass
    if as_json:
        print_json({"ok": not stranded, "games": [asdict(game) for game in games]})
    else:
        for game in games:
            goes_on = "goes on, under corrected rules" if game.rules_changed else "goes on"
            print(game.name, f"would be held: {game.problem}" if game.problem else goes_on)
        if not stranded:
            state = "Nothing was changed." if check else "The database is up to date."
            print(f"Live games: {len(games)}, and none would be held. {state}")
    if stranded:
        names = ", ".join(game.name for game in stranded)
        raise Failure(f"this version cannot play {names}: keep the old one until they are over")
