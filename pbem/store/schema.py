"""Bringing a database's tables up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from pbem.failure import Failure


def upgrade(connection: Connection, path: Path) -> None:
    """Run the missing migrations in the caller's transaction. Raises Failure for a strange file."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "pbem.store:migrations")
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and inspect(connection).get_table_names():
        raise Failure(f"{path} is another program's database: set `database` to a new file")
    if current is not None and current not in known:
        raise Failure(f"{path} was written by a newer pbem (format {current}): upgrade pbem")
    if current != known[0]:
        command.upgrade(config, "head")
