"""Backups. Whatever the database, one is an SQLite file of the same tables."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlmodel import Session, SQLModel, select

from pbem.failure import Failure
from pbem.files import check_new, drafting
from pbem.store.database import Database
from pbem.store.tables.games import GameRow
from pbem.store.tables.mail import InboxRow

_ROWS_AT_ONCE = 100


def write_backup(database: Database, path: Path) -> None:
    """One moment of the database, which stays in use. The file appears whole or not at all."""
    check_new(path)
    with drafting(path) as draft, closing(Database(draft)) as backup:
        copy_tables(database, backup)


def open_copy(backup: Path, folder: Path) -> Database:
    """A copy in `folder` of a backup, brought up to date. Raises Failure if it is not one."""
    copy = folder / backup.name
    shutil.copyfile(backup, copy)
    try:
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("SELECT * FROM alembic_version, seat LIMIT 1")
            sound = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        sound = False
    if not sound:
        raise Failure(f"{backup} is damaged, or was not made by `pbem backup`: try another")
    return Database(copy)


def copy_tables(source: Database, target: Database) -> None:
    """In one transaction. Raises Failure unless the target is empty."""
    tables = SQLModel.metadata.sorted_tables
    with source.reading() as old, target.transaction() as new:
        check_empty(target, new)
        for table in reversed(tables):
            new.exec(table.delete())
        for table in tables:
            query = table.select().execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in old.connection().execute(query).mappings().partitions():
                new.connection().execute(table.insert(), [dict(row) for row in rows])
            target.backend.count_on(new.connection(), table)


def check_empty(database: Database, db: Session) -> None:
    if any(db.exec(select(table.id).limit(1)).first() for table in (GameRow, InboxRow)):
        raise Failure(
            f"the database {database.backend.name} is in use: restore into a new one, "
            "by moving it away or setting `database`"
        )
