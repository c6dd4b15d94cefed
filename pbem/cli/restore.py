"""`restore`: filling an empty database from a backup."""

import logging
from contextlib import closing
from dataclasses import asdict

import typer

from pbem.cli.common import AsJson, File, config_of, print_json
from pbem.cli.database import store_memos_now
from pbem.daemon.transports import transports
from pbem.referee.upkeep.restoring.restore import restore as restore_backup
from pbem.store.database import Database


def restore(ctx: typer.Context, file: File, as_json: AsJson = False) -> None:
    config = config_of(ctx)
    logging.getLogger("pbem").addHandler(logging.NullHandler())  # The summary says it all.
    mailbox, _ = transports(config, config.home)
    with closing(Database(config.database)) as database:
        restored = restore_backup(file, database, config, mailbox)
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
