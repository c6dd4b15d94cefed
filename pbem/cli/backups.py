"""`backup` and `start-afresh`."""

import typer

from pbem.cli.common import AsJson, File, config_of, print_json
from pbem.files import check_new
from pbem.store import opening
from pbem.store.backups import write_backup
from pbem.store.opening import open_database


def backup(ctx: typer.Context, file: File, as_json: AsJson = False) -> None:
    check_new(file)
    with open_database(config_of(ctx), create=False, even_outdated=True) as database:
        write_backup(database, file)
    if as_json:
        print_json({"file": str(file)})
    else:
        print(f"Wrote {file}. It holds both sides' secrets, so keep it private.")


def start_afresh(ctx: typer.Context) -> None:
    opening.start_afresh(config_of(ctx))
    print("The referee now has an empty database. Replies to its earlier games no longer count.")
