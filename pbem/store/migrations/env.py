"""Run by alembic, on the connection that `pbem.store.schema.upgrade` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
