"""`health`, `backup`, `restore` and `start-afresh`."""

import logging
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, print_json, store_memos_now
from pbem.failure import Failure
from pbem.files import check_new

File = Annotated[Path, typer.Argument(metavar="FILE")]


def health(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Say whether the daemon is at work. For monitors: the status is 0 only if it is."""
    from pbem.referee.upkeep.health import Health, check_health
    from pbem.store.database import StoreTrouble
    from pbem.store.opening import open_database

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


def backup(ctx: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Copy the database to a new file, even while the daemon runs."""
    from pbem.store.backups import write_backup
    from pbem.store.opening import open_database

    check_new(file)
    with open_database(config_of(ctx), create=False, even_outdated=True) as database:
        write_backup(database, file)
    if as_json:
        print_json({"file": str(file)})
    else:
        print(f"Wrote {file}. It holds both sides' secrets, so keep it private.")


def restore(ctx: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Fill an empty database from a backup, and catch up from newer mail in the mailbox."""
    from pbem.daemon.transports import transports
    from pbem.referee.upkeep.restoring.restore import restore
    from pbem.store.database import Database

    config = config_of(ctx)
    logging.getLogger("pbem").addHandler(logging.NullHandler())  # The summary says it all.
    mailbox, _ = transports(config, config.home)
    with closing(Database(config.database)) as database:
        restored = restore(file, database, config, mailbox)
        store_memos_now(database, config)
    if as_json:
        print_json(asdict(restored))
        return
    print(f"Games restored: {restored.games}. Newer mails replayed: {restored.mails}.")
    if restored.missing:
        print(f"Newer mails that have gone from the mailbox: {restored.missing}.")
    for name in restored.held:
        print(f"{name} is held: `pbem game show {name}` says why.")
    for name in restored.held_tournaments:
        print(f"The tournament {name} is held: `pbem tournament standings {name}` says why.")
    if lost := ", ".join(restored.lost):
        print(f"These began after the backup, and are lost: {lost}.")
    if count := restored.lost_changes:
        print(f"Your later commands on people and the lobby are lost ({count}): repeat them.")
    if players := ", ".join(restored.unknown_players):
        print(f"These wrote to games that the backup may be too old to hold: {players}.")
    if restored.before_memos:
        print("The backup is from a release that left no memos. If you ran a command that changed")
        print("a game, a tournament or a person after it and before upgrading, repeat that now.")
    print("Start `pbem serve`, which tells the players.")


def start_afresh(ctx: typer.Context) -> None:
    """Give up a database that is lost, and begin again with an empty one."""
    from pbem.store import opening

    opening.start_afresh(config_of(ctx))
    print("The referee now has an empty database. Replies to its earlier games no longer count.")
