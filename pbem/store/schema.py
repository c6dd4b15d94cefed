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
"""It keeps the migration in hand in globals."""


def upgrade(backend: Backend) -> None:
    """Run the missing migrations, all or none. Raises Failure for a strange database."""
    config = Config()
    config.set_main_option("script_location", "pbem.store:migrations")
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    with backend.reader.connect() as connection:
        if _revision(connection, backend.name, known) == known[0]:
            return
    with _ALEMBIC, backend.writer.begin() as connection:
        backend.lock_schema(connection)
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _revision(connection: Connection, name: str, known: list[str]) -> str | None:
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and inspect(connection).get_table_names():
        raise Failure(f"{name} is another program's database: set `database` to a new one")
    if current is not None and current not in known:
        raise Failure(f"{name} was written by a newer pbem (format {current}): upgrade pbem")
    return current
