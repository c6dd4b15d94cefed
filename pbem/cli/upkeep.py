"""`health`, `backup` and `restore`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, config_path, database_of, print_json
from pbem.failure import Failure

File = Annotated[Path, typer.Argument(metavar="FILE")]


def health(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether the daemon is at work. For monitors: the status is 0 only if it is."""
    from pbem.referee.health import Health, check_health
    from pbem.store.database import StoreTrouble

    config = config_of(context)
    try:
        with database_of(config) as database:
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


def backup(context: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Copy the database to a new file, even while the daemon runs."""
    from pbem.store.backups import write_backup

    with database_of(config_of(context)) as database:
        write_backup(database, file)
    if as_json:
        print_json({"file": str(file)})
    else:
        print(f"Wrote {file}. It holds both sides' secrets, so keep it private.")


def restore(context: typer.Context, file: File, as_json: AsJson = False) -> None:
    """Fill an empty database from a backup, and catch up from newer mail in the mailbox."""
    from pbem.daemon.transports import transports
    from pbem.referee.restore import restore

    config = config_of(context)
    mailbox, _ = transports(config, config_path(context).parent)
    with database_of(config) as database:
        restored = restore(file, database, config, mailbox)
    if as_json:
        print_json(asdict(restored))
        return
    print(f"Games restored: {restored.games}. Newer mails replayed: {restored.mails}.")
    if restored.missing:
        print(f"Newer mails that have gone from the mailbox: {restored.missing}.")
    for name in restored.held:
        print(f"{name} is held: `pbem game show {name}` says why.")
    if players := ", ".join(restored.unknown_players):
        print(f"These wrote to games that the backup may be too old to hold: {players}.")
    print("Start `pbem serve`, which tells the players.")
