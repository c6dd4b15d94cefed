"""`health` and `upgrade`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, print_json
from pbem.cli.database import database_of
from pbem.failure import Failure
from pbem.referee.upkeep.health import Health, check_health
from pbem.referee.upkeep.upgrades import upgrade_outlooks
from pbem.store.backups import upgraded_copy
from pbem.store.database import StoreTrouble
from pbem.store.opening import open_database


def health(ctx: typer.Context, as_json: AsJson = False) -> None:
    config = config_of(ctx)
    try:
        with open_database(config, create=False) as database:
            found = check_health(database, config)
    except StoreTrouble as trouble:
        found = Health(ok=False, problems=(str(trouble),), warnings=())
    if as_json:
        print_json(asdict(found))
    else:
        for warning in found.warnings:
            print(f"Warning: {warning}")
        if found.ok:
            print("The referee is at work.")
    if not found.ok:
        raise Failure("; ".join(found.problems))


def upgrade(
    ctx: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Try it on a copy, and change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    config = config_of(ctx)
    with upgraded_copy(config.database) as copy:
        games = upgrade_outlooks(copy)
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
