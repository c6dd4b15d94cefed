"""Opening a host's database, unless it has gone missing or an older copy has taken its place.

A small file beside the config remembers how far the database had got.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, func, select

from pbem.config import Config
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.store.database import Database, StoreTrouble, backend_for, store_trouble
from pbem.store.memos import Signer, Start, leave_memo, restores
from pbem.store.schema import revision_of
from pbem.store.tables import GameRow, InboxRow, MemoRow
from pbem.value import Value


class WrongDatabase(StoreTrouble):
    """The database is not the one that this referee has been using."""


class Bookmark(Value):
    """How far a database has got."""

    identity: str
    counts: tuple[int, ...]
    """The numbers of restores, mails, games and memos. Compared in that order, they never fall."""
    last_memo: str | None

    @classmethod
    def of(cls, db: Session) -> "Bookmark":
        highest = (db.exec(select(func.max(t.id))).one() or 0 for t in (InboxRow, GameRow, MemoRow))
        last = db.exec(select(MemoRow.code).order_by(col(MemoRow.id).desc()).limit(1)).first()
        return cls(identity=Signer(db).code(), counts=(len(restores(db)), *highest), last_memo=last)

    @property
    def used(self) -> bool:
        return any(self.counts)


def missing(name: str, sign: str) -> WrongDatabase:
    return WrongDatabase(
        f"the database {name} is missing or empty, but {sign}. Put it back, or correct `database` "
        "in the config, or run `pbem restore FILE` with the latest backup. "
        "To give up all its games instead, run `pbem start-afresh`"
    )


def outdated(name: str, sign: str) -> WrongDatabase:
    return WrongDatabase(
        f"the database {name} is an older copy: {sign}. Put the newest one back. Or else run "
        "`pbem backup FILE`, move the database away and run `pbem restore FILE`, which catches up"
    )


@contextmanager
def open_database(
    config: Config, *, create: bool = True, even_outdated: bool = False
) -> Iterator[Database]:
    """Open the host's database, or with `create` make his first. Raises WrongDatabase."""
    mark, before = read_bookmark(config), "this referee has used one before"
    if name := _name_if_blank(config.database):
        if mark.used if mark else _has_lock_files(config.database):
            raise missing(name, before)
        if not create:
            raise WrongDatabase(
                f"there is no database {name}, so no `pbem serve` is running on it: "
                "start one, or run `pbem restore FILE` if you have a backup"
            )
    with closing(Database(config.database)) as database:
        with database.reading() as db:
            found = Bookmark.of(db)
        if mark and mark.used and not found.used:
            raise missing(database.backend.name, before)
        if mark and mark.identity == found.identity and found.counts < mark.counts:
            if not even_outdated:
                raise outdated(database.backend.name, "this referee had got further with it")
            yield database
            return
        write_bookmark(config, database)
        try:
            yield database
        finally:
            with suppress(StoreTrouble):
                write_bookmark(config, database)


def start_afresh(config: Config) -> None:
    """Accept an empty database in place of a lost one. Raises Failure if it is in use."""
    with closing(Database(config.database)) as database:
        with database.transaction() as db:
            if Bookmark.of(db).used:
                raise Failure(
                    f"the database {database.backend.name} is in use, and this command deletes "
                    "nothing: move it away first, or set `database` to a new one"
                )
            leave_memo(db, Start())
        write_bookmark(config, database)


def read_bookmark(config: Config) -> Bookmark | None:
    with suppress(OSError, ValueError):
        return Bookmark.model_validate_json(_path(config).read_bytes())
    return None


def write_bookmark(config: Config, database: Database) -> None:
    """Record how far the database has got. In a read-only folder, locks and memos must do."""
    with database.reading() as db:
        mark = Bookmark.of(db)
    if mark != read_bookmark(config):
        with suppress(OSError):
            write_whole(_path(config), mark.model_dump_json().encode(), private=True)


def _path(config: Config) -> Path:
    return config.home / f".database-of-{config.address.replace('/', '_')}"


def _has_lock_files(where: Path | str) -> bool:
    return isinstance(where, Path) and any(where.with_name(f"{where.name}.locks").glob("*"))


def _name_if_blank(where: Path | str) -> str | None:
    """The database's name if it has no tables. It makes none, and no file."""
    if isinstance(where, Path):
        return None if where.exists() and where.stat().st_size else str(where)
    backend = backend_for(where)
    try:
        with backend.reader.connect() as connection:
            return None if revision_of(connection, backend.name) else backend.name
    except DBAPIError as error:
        raise store_trouble(backend, error) from error
    finally:
        backend.writer.dispose()
