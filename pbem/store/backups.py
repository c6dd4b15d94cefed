"""Copies of the database: backups, which are always SQLite files, and trials of an upgrade."""

import re
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, MetaData
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel, select

from pbem.failure import Failure
from pbem.files import check_new, drafting
from pbem.store.database import Database, backend_for, store_trouble
from pbem.store.schema import revision_of, upgrade
from pbem.store.tables import GameRow, InboxRow, TournamentRow

_ROWS_AT_ONCE = 100
_MOST_IN_A_SCHEMA = 500
_LONGEST_DEFINITION = 5000
_TABLE = re.compile(r"CREATE TABLE ")
_PLAIN_INDEX = re.compile(r'CREATE (UNIQUE )?INDEX [\w" ]+\([\w", ]+\)')
_COMPUTED = re.compile(r"\b(AS|CHECK)\b|\bDEFAULT\s*\(|/\*|--", re.IGNORECASE)


def write_backup(database: Database, path: Path) -> None:
    """Copy one moment of a database that stays in use. The file appears whole or not at all."""
    check_new(path)
    with drafting(path) as draft, closing(Database(draft)) as backup:
        copy_tables(database, backup)


def open_copy(backup: Path, folder: Path) -> Database:
    """A copy in `folder` of a backup, brought up to date. Raises Failure if it is not one."""
    if not (stat.S_ISREG(backup.stat().st_mode) and _is_sound(backup)):
        raise Failure(f"{backup} is damaged, or was not made by `pbem backup`: try another")
    copy = folder / backup.name
    shutil.copyfile(backup, copy)
    return Database(copy)


def _is_sound(backup: Path) -> bool:
    """Whether a file is an intact backup. The schema goes first: a view could run for ever."""
    try:
        uri = f"{backup.absolute().as_uri()}?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            schema = connection.execute("SELECT type, sql FROM sqlite_master").fetchall()
            if len(schema) > _MOST_IN_A_SCHEMA or not all(_is_plain(*each) for each in schema):
                return False
            connection.execute("SELECT * FROM alembic_version, seat LIMIT 1")
            return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False


def _is_plain(kind: str, sql: str | None) -> bool:
    """Whether this is a table or an index that computes nothing."""
    if sql is None:
        return kind == "index"
    if len(sql) > _LONGEST_DEFINITION:
        return False
    return bool(_PLAIN_INDEX.fullmatch(sql) or (_TABLE.match(sql) and not _COMPUTED.search(sql)))


def copy_tables(source: Database, target: Database) -> None:
    """Copy all rows in one transaction. Raises Failure unless the target is empty."""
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
    if any(
        db.exec(select(table.id).limit(1)).first() for table in (GameRow, InboxRow, TournamentRow)
    ):
        raise Failure(
            f"the database {database.backend.name} is in use: restore into a new one, "
            "by moving it away or setting `database`"
        )


@contextmanager
def upgraded_copy(where: Path | str) -> Iterator[Database]:
    """Give a temporary copy of a database, migrated to this version. Raises Failure."""
    if isinstance(where, Path) and not where.exists():
        raise Failure(f"there is no database {where}: name the running referee's config with -c")
    source = backend_for(where)
    with tempfile.TemporaryDirectory(prefix="pbem-upgrade-") as folder:
        path = Path(folder) / "copy.db"
        target = backend_for(path)
        try:
            with source.reader.connect() as old:
                if revision := revision_of(old, source.name):
                    upgrade(target, revision)
                    with target.writer.begin() as new:
                        _copy_by_reflection(old, new)
        except DBAPIError as error:
            raise store_trouble(source, error) from error
        finally:
            for engine in (source.reader, target.reader, target.writer):
                engine.dispose()
        with closing(Database(path)) as copy:
            yield copy


def _copy_by_reflection(old: Connection, new: Connection) -> None:
    """Copy the rows by the old database's own tables, which this version's may no longer match."""
    theirs, ours = MetaData(), MetaData()
    theirs.reflect(old)
    ours.reflect(new)
    new.exec_driver_sql("PRAGMA foreign_keys=OFF")
    for name, table in ours.tables.items():
        new.execute(table.delete())
        query = theirs.tables[name].select().execution_options(yield_per=_ROWS_AT_ONCE)
        for rows in old.execute(query).mappings().partitions():
            new.execute(table.insert(), [dict(row) for row in rows])
