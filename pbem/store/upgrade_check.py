"""Trying the migrations on a copy, while an older version goes on using the database."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, MetaData
from sqlalchemy.exc import DBAPIError

from pbem.failure import Failure
from pbem.store.database import Database, backend_for, store_trouble
from pbem.store.schema import revision_of, upgrade

_ROWS_AT_ONCE = 100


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
                        _copy(old, new)
        except DBAPIError as error:
            raise store_trouble(source, error) from error
        finally:
            for engine in (source.reader, target.reader, target.writer):
                engine.dispose()
        with closing(Database(path)) as copy:
            yield copy


def _copy(old: Connection, new: Connection) -> None:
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
