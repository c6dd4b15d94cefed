"""Bringing a database's tables up to date."""

from threading import Lock

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from pbem.failure import Failure
from pbem.store.backend import Backend

_ALEMBIC = Lock()
"""Lets one migration run at a time, since alembic keeps it in globals."""


def upgrade(backend: Backend, to: str | None = None) -> None:
    """Run the missing migrations, all or none. Raises Failure for a strange database."""
    to = to or _known()[0]
    with backend.reader.connect() as connection:
        if revision_of(connection, backend.name) == to:
            return
    with _ALEMBIC, backend.writer.begin() as connection:
        backend.lock_schema(connection)
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, to)


def revision_of(connection: Connection, name: str) -> str | None:
    """A database's migration number, or None if it is empty. Raises Failure for a strange one."""
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and inspect(connection).get_table_names():
        raise Failure(f"{name} is another program's database: set `database` to a new one")
    if current is not None and current not in _known():
        raise Failure(f"{name} was written by a newer pbem (format {current}): upgrade pbem")
    return current


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "pbem.store:migrations")
    return config


def _known() -> list[str]:
    """The numbers of this version's migrations, the newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]
